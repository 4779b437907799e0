"""Sends all the mail that is due, over one SMTP connection.

A mail goes last if its report or its recipient has caused trouble before.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from itertools import islice

from pbem.host.delivery.budget import next_batch
from pbem.host.delivery.drawing import (
    Maps,
    draw_alone,
    draw_together,
    game_with_later_deadline,
)
from pbem.host.delivery.rate import count_message, has_room_this_minute
from pbem.host.delivery.troubles import review_troubles, tell_of_hangs
from pbem.host.outgoing.alerts import Topic, explain, watched
from pbem.host.outgoing.reports import unsent_reports
from pbem.host.outgoing.site_templates import report_template_faults
from pbem.host.outgoing.tries import TookTooLong, failed_tries, forget_tries
from pbem.host.outgoing.undelivered import (
    batch_hang_topic,
    described,
    drop,
    note_accepted,
    report_hang_topic,
    retry_later,
)
from pbem.host.site import memos
from pbem.host.site.lookup import living_players
from pbem.host.site.site import Site
from pbem.host.turns.deadline import move_deadline
from pbem.mail.settings import MailError
from pbem.store.database import DamagedRow, StoreError
from pbem.store.games import Game
from pbem.store.outbox import Outgoing

Transport = Callable[[str, str, bytes], None]

_DRAWN_TOGETHER = 8
_MOST_HANGS = 2  # of one game's reports in a round; its others then wait for the next round
_MOST_REFUSED_IN_A_ROW = 5  # recipients, before we stop pressing a server that may have blocked us


def send_due(site: Site) -> None:
    """Sends the mail that is due, and updates the alarms about unsent mail."""
    sending = _Round(site)
    if (batch := next_batch(site, sending.tried)) and has_room_this_minute(site):
        from pbem.mail.send import connect

        smtp, address = site.settings.smtp, site.settings.address
        with watched(site, Topic("cannot_send")), connect(smtp, site.folder, address) as server:
            sending.drain(batch, server.send)
    if not sending.is_drained:
        review_troubles(site)


class _Round:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.tried: set[int] = set()
        self.is_drained = False
        self._any_went = False
        self._broke_off = memos.SENDING_BROKE_OFF.get(site.store) or []
        self._drawn: dict[int, bytes] = {}
        self._maps: Maps = {}  # of the next reports, being painted while others are sent
        self._game_of_maps = ""
        self._drawn_alone: set[int] = set()
        self._hangs: Counter[str] = Counter()
        # Refused for no clear reason since mail last went. That may be about them, or about us.
        self._doubted: list[tuple[Outgoing, str]] = []

    def drain(self, batch: list[Outgoing], transport: Transport) -> None:
        site = self.site
        while batch and has_room_this_minute(site):
            try:
                self._send_batch(batch, transport)
            finally:
                self._take_maps()
            self._stop_if_blocked(most=_MOST_REFUSED_IN_A_ROW if self._any_went else 2)
            self._blame_the_doubted()
            report_template_faults(site)
            tell_of_hangs(site)
            review_troubles(site, is_connected=True)  # which may queue alerts
            batch = next_batch(site, self.tried)
        self.is_drained = True
        if self._broke_off and not batch:
            memos.SENDING_BROKE_OFF.forget(site.store)

    def _send_batch(self, batch: list[Outgoing], transport: Transport) -> None:
        """Sends a batch of mail.

        It stops early at the per-minute limit, or if drawing a group of reports takes too long.
        """
        batch.sort(key=self._suspicion)
        for place, mail in enumerate(batch):
            self.site.show_progress(f"Sending mail: {len(self.tried)} done")
            if not has_room_this_minute(self.site):
                return
            is_with_others = mail.id in self._maps or self._is_drawn_with_others(mail)
            if is_with_others and not self._draw_ahead(batch[place:]):
                return
            self.tried.add(mail.id)
            if raw := self._drawn.pop(mail.id, None) or self._draw_alone(mail):
                self._send(mail, raw, transport)

    def _suspicion(self, mail: Outgoing) -> tuple[int, int, int]:
        """A sort key that puts a mail last if its report or its recipient has caused trouble."""
        broke_off = (
            self._broke_off.index(mail.recipient) if mail.recipient in self._broke_off else -1
        )
        if mail.entry is None:
            return 0, 0, broke_off
        together = failed_tries(self.site, batch_hang_topic(mail.game))
        return failed_tries(self.site, report_hang_topic(mail)), together, broke_off

    def _is_drawn_with_others(self, mail: Outgoing) -> bool:
        is_begun = mail.id in self._drawn or mail.id in self._drawn_alone
        return mail.entry is not None and not is_begun and not any(self._suspicion(mail)[:2])

    def _draw_ahead(self, coming: list[Outgoing]) -> bool:
        """Draws the next few reports of one game, ready to send. Returns False on a timeout."""
        game, begun = coming[0].game, self._take_maps()
        reports = (m for m in coming if m.game == game and self._is_drawn_with_others(m))
        group = list(islice(reports, _DRAWN_TOGETHER))
        following = list(islice(reports, _DRAWN_TOGETHER))
        try:
            messages, self._maps = draw_together(self.site, group, begun, following)
            self._drawn |= messages
            self._game_of_maps = game
        except TookTooLong:
            return False
        except StoreError:
            raise
        except Exception:  # it comes up again, for the report that has it
            self._drawn_alone.update(mail.id for mail in group)
        return True

    def _take_maps(self) -> Maps:
        """Returns the maps that background threads have been drawing for the next reports.

        Leaves `self._maps` empty.
        """
        maps, self._maps = self._maps, {}
        if maps:
            # `draw_together` counted a try in case the painting killed the process. It did not.
            forget_tries(self.site, batch_hang_topic(self._game_of_maps))
        return maps

    def _draw_alone(self, mail: Outgoing) -> bytes | None:
        site = self.site
        if mail.entry is not None and self._hangs[mail.game] >= _MOST_HANGS:
            return None
        try:
            return draw_alone(site, mail)
        except StoreError:
            raise
        except Exception as error:
            if isinstance(error, TookTooLong):
                self._hangs[mail.game] += 1
            retry_later(site, mail, explain(site, error), "drawing")
            return None

    def _send(self, mail: Outgoing, raw: bytes, transport: Transport) -> None:
        from pbem.mail.send import Refused

        site = self.site
        try:
            transport(site.settings.address, mail.recipient, raw)
        except Refused as refusal:
            if refusal.final:
                drop(site, mail, str(refusal), refusal.blame)
            elif refusal.blame == "unclear" and not mail.tries:
                self._doubted.append((mail, str(refusal)))
                self._stop_if_blocked(most=_MOST_REFUSED_IN_A_ROW)
            else:
                retry_later(site, mail, str(refusal), refusal.blame)
        except MailError as error:
            if self._any_went and mail.recipient in self._broke_off:
                retry_later(site, mail, str(error), "unclear")
            self._put_last([mail.recipient])
            raise
        else:
            self._any_went = True
            _settle_sent(site, mail)
            self._blame_the_doubted()
        finally:
            count_message(site)

    def _stop_if_blocked(self, most: int) -> None:
        """Raises an error if the server seems to have blocked our account, so that we stop."""
        from pbem.mail.send import taking_no_mail

        recipients = list(dict.fromkeys(mail.recipient for mail, _ in self._doubted))
        # Many unexplained refusals in a row suggest a blocked account.
        if len(recipients) >= most:
            why = self._doubted[-1][1]
            # These recipients were refused before, and other mail has got through since. So the
            # fault is theirs, and sending goes on.
            if self._any_went and set(recipients) <= set(self._broke_off):
                self._blame_the_doubted()
                return
            self._put_last(recipients)
            raise taking_no_mail(self.site.settings.smtp, why)

    def _blame_the_doubted(self) -> None:
        for mail, why in self._doubted:
            retry_later(self.site, mail, why, "unclear")
        self._doubted.clear()

    def _put_last(self, recipients: list[str]) -> None:
        others = [recipient for recipient in self._broke_off if recipient not in recipients]
        memos.SENDING_BROKE_OFF.set(self.site.store, [*others, *recipients])


def _settle_sent(site: Site, mail: Outgoing) -> None:
    with site.transaction():
        mail.sent = site.now
        site.store.outbox.settle(mail, "sent")
        site.log(f"Sent {described(mail)}.")
        with suppress(DamagedRow):  # which has an alarm of its own, and must not undo this
            note_accepted(site, mail)
            if (game := game_with_later_deadline(site, mail)) and game.deadline:
                _put_deadline_off(site, game, game.deadline, mail.player)


def _put_deadline_off(site: Site, game: Game, deadline: datetime, reader: str) -> None:
    """Postpones the deadline because a report went out late.

    The players whose reports showed the old deadline are told of the new one.
    """
    site.log(f"{game.name}: a report left late; the deadline is now {deadline:%F %R} UTC.")
    informed = {reader, *(mail.player for mail in unsent_reports(site, game))}
    others = [player for player in living_players(site, game) if player.handle not in informed]
    move_deadline(site, game, deadline, others)
