"""#orders, #amend and #check: the player files orders, changes them, or only has them checked."""

from datetime import datetime
from functools import partial

from pbem.host.incoming.auth import PLAYER, Request
from pbem.host.incoming.dating import act_when_written, await_resending, note_date
from pbem.host.incoming.directive import Directive
from pbem.host.incoming.header import Rival, read_turn
from pbem.host.orders.submit import Receipt, Submission, submit, summary_for_log
from pbem.host.outgoing.queue import Kind


def take_orders(request: Request) -> None:
    block, incoming, next_turn = request.block, request.incoming, request.game.next_turn
    rivals = [r for r in block.rivals if (r.turn or next_turn) == (block.turn or next_turn)]
    if any(rival.is_above and rival.is_divided for rival in rivals):
        incoming.log(f"#{block.directive} under a rule or a header is passed over as older")
        return
    receipt = act_when_written(request, partial(_submit, request))
    if not receipt:
        return
    incoming.log(f"#{block.directive} {summary_for_log(request.player, receipt)}")
    _note_rivals(request, rivals, receipt)
    request.answer(Kind.RECEIPT, receipt=receipt)
    if receipt.result == "outdated":
        await_resending(request)


def _submit(request: Request, written: datetime) -> Receipt:
    site, game, player, block = request.site, request.game, request.player, request.block
    submission = Submission(
        directive=block.directive,
        lines=block.lines,
        written=written,
        arrived=request.incoming.received.arrived,
        turn=block.turn,
        closed=block.closed,
        passwords=(block.password, *request.gm_passwords),
    )
    receipt = submit(site, game, player, submission)
    if receipt.result == "outdated":
        note_date(request, "dated-too-early")
    elif receipt.result == "filed" and site.store.filings.any_written_after(
        game.name, receipt.turn, player.handle, written
    ):
        note_date(request, "dated-before-amendment")
    return receipt


def _note_rivals(request: Request, rivals: list[Rival], receipt: Receipt) -> None:
    """If the mail held several blocks for this turn, adds a note saying which one counts."""
    replaces = receipt.result == "filed" and not receipt.amends
    undivided = [rival for rival in rivals if not rival.is_divided]
    if any(not rival.is_above and rival.directive == "orders" for rival in undivided):
        request.block = request.block.noting("block-below")
    elif replaces and any(rival.is_above for rival in undivided):
        request.block = request.block.noting("block-above")
    if len(undivided) < len(rivals):
        request.block = request.block.noting("old-block-below")


ORDERS = Directive(
    name="orders",
    usage="#orders GAME PLAYER PASSWORD [turn N]",
    summary='replace your orders; add "turn 5" for a later turn',
    place=10,
    sender=PLAYER,
    body="lines",
    read_arguments=read_turn,
    handler=take_orders,
)


AMEND = Directive(
    name="amend",
    usage="#amend GAME PLAYER PASSWORD [turn N]",
    summary="add to your orders",
    place=20,
    sender=PLAYER,
    body="lines",
    read_arguments=read_turn,
    shares_subject_with="orders",
    handler=take_orders,
)


CHECK = Directive(
    name="check",
    usage="#check GAME PLAYER PASSWORD [turn N]",
    summary="try orders without filing them",
    place=30,
    sender=PLAYER,
    body="lines",
    read_arguments=read_turn,
    handler=take_orders,
)
