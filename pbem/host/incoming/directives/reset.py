"""#reset: a new password for a player who has lost theirs."""

from pbem.host.incoming.auth import ANYONE, OpenRequest
from pbem.host.incoming.directive import Directive
from pbem.host.incoming.header import Block, no_arguments, read_seat, words_of
from pbem.host.players.accounts import RESETS_A_DAY, reset_password


def _read_arguments(block: Block, text: str) -> Block:
    block, words = read_seat(block, words_of(text))
    return no_arguments(block, " ".join(words))


def _handle(request: OpenRequest) -> None:
    """Mails a new password to the seat's addresses."""
    site, incoming, block = request.site, request.incoming, request.block
    game = site.store.games.get(block.game)
    player = site.store.players.get(block.game, block.player)
    by_owner = sent = False
    if game and player:
        by_owner = bool(incoming.registered(player)) and incoming.standing != "doubtful"
        if by_owner or incoming.may_mail_another_player():
            sent = reset_password(site, game, player, by_owner=by_owner, thread=incoming.thread)
    incoming.log(f"#reset: a new password was {'sent' if sent else 'not sent'}")
    # A stranger gets this answer whether or not the seat exists, and so cannot learn who plays.
    if not (sent and by_owner):
        request.answer("reset-asked", a_day=RESETS_A_DAY)


RESET = Directive(
    name="reset",
    usage="#reset GAME PLAYER",
    summary="a new password, sent to the player's own address",
    place=150,
    sender=ANYONE,
    read_arguments=_read_arguments,
    handler=_handle,
)
