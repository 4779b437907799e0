"""Handles the reply in which a GM confirms or cancels the commands that await confirmation."""

import re

from pbem.host.incoming.auth import Incoming
from pbem.host.incoming.confirmations import codes_in
from pbem.host.incoming.gm.commands import Desk
from pbem.host.incoming.gm.obeying import refuse_reply
from pbem.host.incoming.gm.sender import is_genuine, require_fresh
from pbem.host.site.refusal import Refusal
from pbem.mail.addresses import same
from pbem.store.gms import HeldCommands

_NO = re.compile(r"(?i)\b(no|nope|not|cancel|stop|wait|abort|never|don.?t)\b")
# A robot's "Confirmation of receipt" or "Go to our help pages" must not pass.
_YES = re.compile(
    r"(?i)\W*(?:(?:yes|yep|yeah|ok|okay|sure|go ahead|do it|confirm[0-9a-f]{12})\b"
    r"|(?:y|go|go on|please do|(?:i )?confirm(?:ed)?)\W*(?:$|confirm|thank|please))"
)


def take_gm_reply(incoming: Incoming, *, has_blocks: bool) -> bool:
    """Handles a GM's yes or no to the commands that are waiting to be confirmed.

    Returns True if the message needs no further answer.
    """
    held = _find_held(incoming)
    if not held:
        return False
    site, said = incoming.site, _first_typed_line(incoming)
    is_no = not said.startswith("#") and _NO.search(said)
    # Only a yes or an empty reply confirms, so an out-of-office notice does not.
    is_yes = not is_no and (_YES.match(said) or not (said or has_blocks))
    if has_blocks and not (is_yes or is_no):
        return False
    try:
        require_fresh(incoming, held.code)
        if is_no:
            site.store.gms.forget(held)
        if not is_yes:
            raise Refusal("gm_cancelled" if is_no else "gm_unsure")
    except Refusal as refusal:
        incoming.log("it does not confirm the GM's commands")
        desk = Desk(site, held.game, held.address, incoming.directives)
        refuse_reply(desk, refusal, incoming.thread)
    else:
        held.confirmed, held.thread = True, incoming.thread
        site.store.gms.hold(held)
    return not has_blocks


def _find_held(incoming: Incoming) -> HeldCommands | None:
    for code in codes_in(incoming.message) if is_genuine(incoming) else ():
        held = incoming.site.store.gms.held(code, incoming.site.now)
        if held and same(held.address, incoming.message.sender):
            return held
    return None


def _first_typed_line(incoming: Incoming) -> str:
    for line in next(iter(incoming.message.readings), ()):
        if line.starts == "signature":
            break
        if line.text.strip() and not line.quoted:
            return line.text.strip()
    return ""
