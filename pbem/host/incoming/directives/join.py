"""#join: asks for a seat in a game."""

from pbem.core.ruleset import Wish
from pbem.host.incoming.auth import ANYONE, OpenRequest, is_verified
from pbem.host.incoming.directive import Directive
from pbem.host.incoming.header import Block, read_game, words_of
from pbem.host.players import signup
from pbem.host.site.passwords import password_as_read
from pbem.host.site.refusal import Refusal

_LONGEST_FACTION = 60


def _read_arguments(block: Block, text: str) -> Block:
    block, words = read_game(block, words_of(text))
    return block.with_arguments(*map(password_as_read, words))


def _handle(request: OpenRequest) -> None:
    site, incoming, block = request.site, request.incoming, request.block
    game = signup.find_open_game(site, block.game, incoming.message.sender)
    if not is_verified(incoming):
        raise Refusal("sender_not_verified")
    wish = Wish(" ".join(block.arguments)[:_LONGEST_FACTION], "\n".join(block.lines))
    offer = signup.offer_for(site, game, incoming.message.sender, wish)
    incoming.log(f"#join {game.name} awaits a reply")
    incoming.answer(signup.draft_offer(site, game, offer))


JOIN = Directive(
    name="join",
    usage="#join GAME",
    summary="",
    place=140,
    sender=ANYONE,
    body="optional",
    read_arguments=_read_arguments,
    refusals_are_secret=True,
    handler=_handle,
)
