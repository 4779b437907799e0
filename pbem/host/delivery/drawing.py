"""Turns an outbox row into a message to send, and renders its report if it has one.

Drawing maps is slow, so several reports are rendered at once, in threads. After a hang or a crash,
they are rendered one by one to find the faulty report.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple

from msgspec import structs

from pbem.host.outgoing.alerts import Topic, watched
from pbem.host.outgoing.queue import Kind, draft
from pbem.host.outgoing.reports import draw_queued
from pbem.host.outgoing.tries import MOST_TRIES, attempt, count_try, failed_tries
from pbem.host.outgoing.undelivered import batch_hang_topic, report_hang_topic
from pbem.host.site.lookup import find_game, local_deadline
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site, wall_clock
from pbem.host.turns.deadline import after_late_report
from pbem.store.games import Game
from pbem.store.outbox import Outgoing

if TYPE_CHECKING:
    from pbem.mail.compose import Letter
    from pbem.report.gm import GmReport
    from pbem.report.public import PublicReport
    from pbem.report.report import Report

PAINTER = "painter"  # the name of each thread
_PAINTERS = 2

Maps = dict[int, Future[bytes | None]]  # that threads have begun to paint, by id in the outbox


def draw_together(
    site: Site, mails: list[Outgoing], begun: Maps, following: list[Outgoing]
) -> tuple[dict[int, bytes], Maps]:
    """Renders the reports in `mails`, and starts drawing maps for the next batch.

    Returns (messages for `mails`, unfinished maps for `following`), both keyed by outbox id. Pass
    the unfinished maps to the next call as `begun`.
    """
    topic = batch_hang_topic(mails[0].game)

    def work() -> tuple[dict[int, bytes], list[_Drawn]]:
        drawn = [_Drawn.of(site, mail) for mail in mails]
        maps = begun | _paint([each for each in drawn if each.mail.id not in begun])
        messages = {
            each.mail.id: _composed(site, each, maps[each.mail.id].result) for each in drawn
        }
        return messages, [_Drawn.of(site, mail) for mail in following]

    messages, to_paint = attempt(site, topic, work)
    if to_paint:
        # The threads paint while the messages are sent, and may kill the process. So the painting
        # counts as a try until the caller calls `forget_tries`.
        count_try(site, topic)
    return messages, _paint(to_paint)


def draw_alone(site: Site, mail: Outgoing) -> bytes:
    """Turns one row of the outbox into a message to send."""
    from pbem.mail.compose import compose

    if mail.kind == Kind.ATLAS:
        from pbem.host.delivery.atlases import asked_for

        return compose(structs.replace(_letter(site, mail), attachments=(asked_for(site, mail),)))
    if mail.entry is None:
        return compose(_letter(site, mail))
    # If a report keeps hanging or crashing, the last try leaves out the map and the HTML.
    is_last_try = failed_tries(site, report_hang_topic(mail)) == MOST_TRIES - 1

    def work() -> bytes:
        drawn = _Drawn.of(site, mail)
        return _composed(site, drawn, _no_map if is_last_try else drawn.report.draw_map)

    return attempt(site, report_hang_topic(mail), work)


def game_with_later_deadline(site: Site, mail: Outgoing) -> Game | None:
    """Returns a copy of the game with a later deadline, if `mail` is a late report.

    Otherwise it returns None. The copy is not saved.
    """
    if mail.kind != Kind.REPORT:
        return None
    game = find_game(site, mail.game)
    # The later deadline gives the players the usual time for their orders.
    return after_late_report(site, game) if mail.turn == game.turn else None


class _Drawn(NamedTuple):
    mail: Outgoing
    report: "Report | GmReport | PublicReport"
    game: Game  # with the deadline that the report gives

    @staticmethod
    def of(site: Site, mail: Outgoing) -> "_Drawn":
        game = game_with_later_deadline(site, mail)
        if game and (deadline := local_deadline(site, game)):
            # This notice is queued after the report has gone, where no try is counted.
            draft(site, Kind.NEW_DEADLINE, game, turn=game.next_turn, deadline=deadline)
        report = draw_queued(site, mail, game)
        assert report, "only reports are drawn"
        return _Drawn(mail, report, game or find_game(site, mail.game))


def _paint(drawn: list[_Drawn]) -> Maps:
    """Starts drawing the reports' maps in threads, and returns a future for each map."""
    paintings: Maps = {each.mail.id: Future() for each in drawn}
    waiting = deque(zip(drawn, paintings.values(), strict=True))

    def paint() -> None:
        with suppress(IndexError):  # none is left
            while True:
                each, painting = waiting.popleft()
                try:
                    painting.set_result(each.report.draw_map())
                except Exception as error:
                    painting.set_exception(error)

    # Not a thread for each map: every thread keeps the memory that it has used.
    for _ in range(min(_PAINTERS, len(drawn))):
        # Daemon threads, because a ThreadPoolExecutor would wait for ever if a map hung.
        Thread(target=paint, name=PAINTER, daemon=True).start()
    return paintings


def _no_map() -> None:
    raise Refusal("map_hangs")


def _letter(site: Site, mail: Outgoing) -> "Letter":
    from pbem.mail.compose import Letter

    return Letter(
        sender=site.settings.address,
        to=mail.recipient,
        subject=mail.subject,
        text=mail.text,
        message_id=mail.message_id,
        date=wall_clock(),
        in_reply_to=mail.thread[-1] if mail.thread else "",
        references=tuple(mail.thread),
    )


def _composed(site: Site, drawn: _Drawn, get_map: Callable[[], bytes | None]) -> bytes:
    from pbem.host.delivery.atlases import for_report
    from pbem.mail.compose import Attachment, compose
    from pbem.report.facts import MAP_CID

    mail, report, game = drawn
    letter = structs.replace(_letter(site, mail), subject=report.subject, text=report.text)
    files = []
    if mail.player:  # the GM's would be the whole state
        files.append(Attachment(f"{report.stem}.json", "application/json", report.json))
    with watched(site, Topic("plain_report", mail.game, mail.player)):
        report.png = png = get_map()
        images = (Attachment(MAP_CID, "image/png", png),) if png else ()
        letter = structs.replace(letter, html=report.html, images=images)
        if whole := report.overflow:
            files.append(Attachment(f"{report.stem}.html", "text/html", whole.encode()))
    if letter.html:  # a report that goes as plain text is in trouble enough
        files += for_report(site, mail, game)
    return compose(structs.replace(letter, attachments=tuple(files)))
