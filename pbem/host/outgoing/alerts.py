"""Tells the GM of problems, through alerts and alarms.

An alert is one mail to the GM. An alarm is stored, and shows in `pbem status` until it is cleared.
Their wording is in templates/host/alerts*.toml.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec import structs

from pbem.core.errors import PbemError
from pbem.host.outgoing.gm_wording import for_mail, without_shell_advice
from pbem.host.outgoing.queue import Draft, Kind, draft, send
from pbem.host.outgoing.rate_limits import Allowance, left_today
from pbem.host.site import memos
from pbem.host.site.gms import find_gm, gm_addresses, plays_anywhere, seats_played
from pbem.host.site.log import LOG_FILE, append_to_log
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.mail.settings import Outage
from pbem.store.database import DamagedRow, StoreError

_A_DAY_ON_ONE_TOPIC = 3
_OUTLAST_A_GAME = ("bounce", "mail_refused", "mail_waits", "cannot_draw")
# A GM who plays in a game reads the text of only these alerts about it. Any other is veiled.
_NAME_NO_RIVAL = (
    *("turn_held", "stalled", "game_full", "cannot_start", "settings_broken", "rules_changed"),
    *("schedule_bursts", "reports_hang"),
)
# A GM who plays in any game does not read the text of these alerts about the whole site.
_MAY_NAME_ANY_PLAYER = (
    *("mail_missed", "spam_missed", "not_replayed", "mail_waits", "outbox_damaged"),
    *("answers_refused", "account_bounce", "stranger_bounce"),
)


class Topic(NamedTuple):
    """What an alert or alarm is about: a code such as "bounce", and perhaps a game and a player."""

    code: str
    game: str = ""
    player: str = ""
    detail: str = ""  # such as a turn, where each one deserves its own alert

    @property
    def key(self) -> str:
        return ":".join(self)

    @staticmethod
    def from_key(key: str) -> "Topic":
        return Topic(*key.split(":", 3))


def title_of(site: Site, topic: Topic) -> str:
    return site.templates().phrase("alerts", topic.code, **topic._asdict())


def _text(site: Site, topic: Topic, facts: dict[str, object]) -> str:
    return site.templates().phrase("alerts", f"{topic.code}_text", **topic._asdict(), **facts)


def tell_gm(
    site: Site,
    topic: Topic,
    text: str = "",
    a_day: int = _A_DAY_ON_ONE_TOPIC,
    **facts: object,
) -> None:
    """Logs an alert and mails it to the GM."""
    text = text or _text(site, topic, facts)
    site.log(f"{title_of(site, topic)}: {text}")
    _mail_alert(site, topic, text, a_day)


def _mail_alert(
    site: Site, topic: Topic, text: str, a_day: int = _A_DAY_ON_ONE_TOPIC, *, is_alarm: bool = False
) -> bool:
    """Mails an alert to the GMs who may read it, and returns whether any mail was queued."""
    # Each topic has its own daily limit.
    allowance = Allowance(f"gm:{topic.key}", a_day)
    readers = _readers(site, topic)
    if not is_alarm:  # that a rival has done something is itself a secret, and nothing is broken
        readers = [address for address in readers if not _is_about_a_rival(site, topic, address)]
    if not readers or left_today(site, allowance) <= 0:
        return False
    for address in readers:
        mail = _draft_for_gm(site, Kind.ALERT, topic, address, text)
        send(site, mail, [address], allowance=allowance.key if address == readers[0] else "")
    return True


def _readers(site: Site, topic: Topic) -> list[str]:
    if topic.code == "gm_bounce":  # the alert would only bounce too
        return []
    try:
        return gm_addresses(site, topic.game)
    except DamagedRow:
        return [site.settings.gm] if site.settings.gm else []


def _is_about_a_rival(site: Site, topic: Topic, address: str) -> bool:
    own = seats_played(site, topic.game, address) if topic.player else []
    return bool(own) and topic.player not in own


def _as_shown_to(site: Site, topic: Topic, address: str, text: str) -> tuple[str, str]:
    """Returns an alert's title and text for one GM. A GM who also plays is shown no secrets."""
    veiled = Topic("veiled", topic.game)
    if _is_about_a_rival(site, topic, address):
        return title_of(site, veiled), _text(site, veiled, {})
    if topic.game:
        plays = bool(seats_played(site, topic.game, address))
        is_secret = plays and topic.code not in _NAME_NO_RIVAL
    else:
        is_secret = topic.code in _MAY_NAME_ANY_PLAYER and plays_anywhere(site, address)
    return title_of(site, topic), _text(site, veiled, {}) if is_secret else text


def _draft_for_gm(site: Site, page: str, topic: Topic, address: str, text: str = "") -> Draft:
    """Drafts an alert's mail for one GM."""
    title, text = _as_shown_to(site, topic, address, text)
    if _runs_by_mail(site, topic, address):
        head, body = for_mail(title, topic.game), for_mail(text, topic.game, topic.player)
        lines = list(dict.fromkeys([*head.lines, *body.lines]))
        text = without_shell_advice(body.text) if lines else body.text
        facts = {"topic": head.text, "text": text, "name": topic.game, "lines": lines}
        mail = draft(site, f"gm-{page}", at=site.now, **facts)
    else:
        mail = draft(site, page, topic=title, text=text, folder=site.folder.absolute(), at=site.now)
    return structs.replace(mail, kind=Kind.ALERT)


def _runs_by_mail(site: Site, topic: Topic, address: str) -> bool:
    try:
        return find_gm(site, topic.game, address) is not None
    except DamagedRow:
        return False


def warn_gm(site: Site, topic: Topic, text: str = "", **facts: object) -> None:
    """Like `tell_gm`, and shows the alert on the terminal too."""
    text = text or _text(site, topic, facts)
    site.warnings.append(f"{title_of(site, topic)}: {text}")
    tell_gm(site, topic, text)


def raise_alarm(site: Site, topic: Topic, why: str) -> None:
    """Opens an alarm, prints it as a warning, and marks the tick as failed."""
    site.failed = True
    site.warnings.append(f"{title_of(site, topic)}: {why}")
    note_trouble(site, topic, why)


def warn_of_trouble(site: Site, topic: Topic, text: str = "", **facts: object) -> None:
    """Records an alarm, and prints a warning if the alarm is new.

    Unlike `raise_alarm`, this does not mark the tick as failed.
    """
    text = text or _text(site, topic, facts)
    if not has_alarm(site, topic):
        site.warnings.append(f"{title_of(site, topic)}: {text}")
    note_trouble(site, topic, text)


def note_trouble(site: Site, topic: Topic, text: str = "", **facts: object) -> None:
    """Opens or updates an alarm, which lasts until `clear_alarm`. The GM is mailed just once."""
    store, text = site.store, text or _text(site, topic, facts)
    with site.transaction():
        is_new = not has_alarm(site, topic)
        if is_new:
            site.log(f"{title_of(site, topic)}: {text}")
        if is_new or memos.ALARM_UNTOLD.get(store, topic.key):
            if _mail_alert(site, topic, text, is_alarm=True):
                memos.ALARM_UNTOLD.forget(store, topic.key)
            else:
                memos.ALARM_UNTOLD.set(store, True, topic.key)
        memos.ALARM.set(store, text, topic.key)


def has_alarm(site: Site, topic: Topic) -> bool:
    return memos.ALARM.get(site.store, topic.key) is not None


def clear_alarm(site: Site, topic: Topic) -> None:
    """Ends the topic's alarm, and mails an all-clear if the GM was told of it."""
    if not has_alarm(site, topic):
        return
    with site.transaction():
        if not memos.ALARM_UNTOLD.get(site.store, topic.key):
            for address in _readers(site, topic):
                send(site, _draft_for_gm(site, "all-clear", topic, address), [address])
        for memo in (memos.ALARM, memos.ALARM_UNTOLD, memos.TRIES):
            memo.forget(site.store, topic.key)
        site.log(f"{title_of(site, topic)}: no longer so.")


def open_alarms(site: Site) -> dict[Topic, str]:
    """Returns the text of every current alarm, keyed by its topic."""
    stored = memos.ALARM.by_name(site.store)
    return {Topic.from_key(key): why for key, why in stored.items()}


def clear_alarms(site: Site, is_past: Callable[[Topic], bool]) -> None:
    for topic in filter(is_past, open_alarms(site)):
        clear_alarm(site, topic)


def clear_alarms_of(site: Site, game: str) -> None:
    """Clears the alarms of a game that has ended. Alarms about its undelivered mail stay open."""
    clear_alarms(site, lambda topic: topic.game == game and topic.code not in _OUTLAST_A_GAME)


def explain(site: Site, error: Exception, *, may_hold_secrets: bool = False) -> str:
    """The text that explains an error to the GM. For a bug, this also logs the traceback."""
    if isinstance(error, Refusal):
        return error.worded(site.templates())
    if isinstance(error, PbemError | DamagedRow):
        return str(error)
    import traceback

    if may_hold_secrets:  # log where it was raised, and not what it says
        details = ["Traceback:\n", *traceback.format_tb(error.__traceback__), type(error).__name__]
    else:
        details = traceback.format_exception(error)
    append_to_log(site.folder, "".join(details).splitlines())
    return site.templates().phrase("alerts", "bug", error=type(error).__name__, log=LOG_FILE)


@contextmanager
def watched(site: Site, topic: Topic) -> Iterator[None]:
    """Runs a `with` block, and turns an exception into an alarm for the GM.

    If the block succeeds, the alarm is cleared.
    """
    try:
        yield
    except StoreError:
        raise  # an alarm could not be stored either
    except Exception as error:
        # A new outage that will soon be retried is only logged.
        if isinstance(error, Outage) and site.will_retry and not has_alarm(site, topic):
            site.had_outage = site.failed = True
            site.log(f"Will try again shortly: {error}")
        else:
            raise_alarm(site, topic, explain(site, error) or type(error).__name__)
    else:
        clear_alarm(site, topic)
