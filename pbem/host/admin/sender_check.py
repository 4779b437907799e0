"""Checks, for `pbem doctor`, that the `verified_by` setting would not refuse genuine mail."""

from collections import Counter
from collections.abc import Iterable

from pbem.core.errors import PbemError
from pbem.host.site.settings import SITE_FILE
from pbem.host.site.site import Site
from pbem.mail import headers, mime
from pbem.mail.addresses import canonical
from pbem.mail.limits import HEAD_BYTES
from pbem.mail.verdicts import Verdict, provider_of, verdict_on

_MOST_READ = 200


def check_verified_by(site: Site, fetched: Iterable[bytes]) -> str:
    """Checks that the `verified_by` setting would accept the senders of recent mail.

    Returns a sentence for the GM if the check passes.
    """
    trusted = site.settings.verified_by
    verdicts: dict[str, list[Verdict]] = {}
    for raw in (*site.store.inbox.latest(_MOST_READ, HEAD_BYTES), *fetched):
        head = mime.parse_head(raw)
        # A message that fails DMARC is ignored.
        if not (verdict := verdict_on(head)).failed:
            verdicts.setdefault(canonical(headers.sender(head)), []).append(verdict)
    vouched = {who for who, each in verdicts.items() if any(v.vouches(trusted) for v in each)}
    if not vouched:
        raise PbemError(_why_none_passed(trusted, [v for each in verdicts.values() for v in each]))
    players = {canonical(a) for p in site.store.players.with_addresses() for a in p.addresses}
    if refused := sorted((players & verdicts.keys()) - vouched):
        raise PbemError(
            f"No recent message from {', '.join(refused)} has a DKIM or DMARC pass from {trusted}, "
            f"so their orders are refused. Give them other addresses, or remove verified_by."
        )
    return f"{trusted} vouches for the senders of recent mail."


def _why_none_passed(trusted: str, verdicts: list[Verdict]) -> str:
    others = Counter(provider_of(v.server) for v in verdicts if v.server and not v.is_from(trusted))
    if others and not any(verdict.is_from(trusted) for verdict in verdicts):
        return (
            f'Your server signs its checks as "{others.most_common(1)[0][0]}", so all orders would '
            f"be refused. Set verified_by in {SITE_FILE} to that."
        )
    return (
        f"No message so far has a DKIM or DMARC pass from {trusted}, so orders may all be refused. "
        "Write to the mailbox from an account at another provider, and run this again. If it "
        f"still fails, remove verified_by from {SITE_FILE}."
    )
