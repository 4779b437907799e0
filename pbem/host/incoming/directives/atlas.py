"""#atlas: mails the player their atlas, with a link if the atlas is published.

`#atlas ALWAYS` attaches it to every report, until `#atlas STOP`.
"""

from pbem.host.incoming.auth import PLAYER, Request
from pbem.host.incoming.directive import Directive
from pbem.host.incoming.header import Block, as_name, words_of
from pbem.host.outgoing.queue import Kind
from pbem.host.players import atlas_mail
from pbem.host.players.atlas_links import mail_link_again
from pbem.host.site.refusal import Refusal

_ALWAYS, _STOP = "always", "stop"
_MEANINGS = {_ALWAYS: _ALWAYS, "on": _ALWAYS, _STOP: _STOP, "off": _STOP, "never": _STOP}


def _read_arguments(block: Block, text: str) -> Block:
    words = [word for word in map(as_name, words_of(text)) if word != "please"]
    if len(words) > 1 or not _MEANINGS.keys() >= set(words):
        return block.faulted("bad-arguments")
    return block.with_arguments(*(_MEANINGS[word] for word in words))


def _handle(request: Request) -> None:
    site, game, player, words = request.site, request.game, request.player, request.block.arguments
    atlas_mail.require_map(game)
    request.incoming.log(f"#atlas for {player.handle} in {game.name}")
    if words:
        atlas_mail.set_with_reports(site, player, wanted=_ALWAYS in words)
    always = atlas_mail.comes_with_reports(site, game.name, player.handle)
    if game.phase == "forming" and not words:
        raise Refusal("atlas_before_start", game=game.name)
    if game.phase == "forming" or _STOP in words:
        request.answer("atlas-chosen", always=always)
    else:
        atlas_mail.withdraw_unsent(site, player, request.recipients)
        request.answer(Kind.ATLAS, always=always)
        mail_link_again(site, game, player)


ATLAS = Directive(
    name="atlas",
    usage="#atlas GAME PLAYER PASSWORD [ALWAYS|STOP]",
    summary="a map to tap out orders on; add ALWAYS for every turn",
    place=75,
    sender=PLAYER,
    read_arguments=_read_arguments,
    handler=_handle,
)
