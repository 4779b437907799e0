"""Checks who sent a directive, and builds the request object for the directive's handler."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import structs

from pbem.host.incoming.directive import Denial, Sender, Table
from pbem.host.incoming.guesses import Lane, count_guess, is_throttled
from pbem.host.incoming.header import Block, read_login
from pbem.host.incoming.notes import noted_for_block, noted_for_message
from pbem.host.outgoing.queue import Draft, draft
from pbem.host.outgoing.rate_limits import answer_player
from pbem.host.outgoing.unproved import Asker, Standing, answer_unproved
from pbem.host.site.gms import gm_passwords_in
from pbem.host.site.lookup import settings_of
from pbem.host.site.masking import without
from pbem.host.site.passwords import is_password
from pbem.host.site.site import Site
from pbem.mail.addresses import same
from pbem.mail.message import Message
from pbem.store.games import Game, Player
from pbem.store.inbox import Received
from pbem.store.throttled import DAMAGED, ThrottledBlock

_MOST_ANSWERS_WITHOUT_PASSWORD = 3  # to one message
_MOST_REFERENCES = 10
_ORDERS = ("orders", "amend")


@dataclass
class Incoming:
    """A message that is being handled."""

    site: Site
    received: Received
    message: Message
    directives: Table
    released: ThrottledBlock | None = None  # the block at hand, if it has waited to be checked
    _answers: list[Draft] = field(default_factory=list)
    _wrong_logins: set[tuple[str, str, str]] = field(default_factory=set)
    _has_mailed_another_player: bool = False

    @property
    def thread(self) -> list[str]:
        message = self.message
        if not message.message_id:
            return []
        return [*message.references[-_MOST_REFERENCES:], message.message_id]

    @cached_property
    def seats(self) -> list[Player]:
        """The seats, in any game, that the sender's address is registered for."""
        seats = [p for p in self.site.store.players.with_addresses() if self.registered(p)]
        return sorted(seats, key=lambda player: self.message.sender not in player.addresses)

    def registered(self, player: Player) -> list[str]:
        """Returns [address] if the message came from one of the player's addresses, else []."""
        return [address for address in player.addresses if same(address, self.message.sender)][:1]

    @cached_property
    def standing(self) -> Standing:
        verdict, outbox = self.message.verdict, self.site.store.outbox
        for message_id in self.message.references[-_MOST_REFERENCES:]:
            ours = outbox.with_message_id(message_id)
            if ours and same(ours.recipient, self.message.sender):
                return "replying"
        if verdict.failed or not is_verified(self):
            return "doubtful"
        return "vouched" if verdict.passed else "unproved"

    def gm_passwords_of(self, addresses: Iterable[str]) -> set[str]:
        """Searches the message for the password of any GM whose address is in `addresses`."""
        lines = (line.text for reading in self.message.readings for line in reading)
        return gm_passwords_in(self.site, lines, addresses)

    @cached_property
    def senders_gm_passwords(self) -> set[str]:
        return self.gm_passwords_of([self.message.sender])

    def lane(self, player: Player) -> Lane:
        sender = self.standing if self.registered(player) else "elsewhere"
        return Lane(player.game, player.handle, sender)

    def check_password(self, player: Player, password: str) -> Denial | None:
        """Checks a player's password, and counts a wrong one as a guess.

        Returns None if it is right, and otherwise the reason for denying it.
        """
        login, lane = (player.game, player.handle, password), self.lane(player)
        if login in self._wrong_logins:
            return "password"
        # A password from #reset is too hard to guess, so it works even when throttled.
        if is_password(password, player.reset_hash):
            return None
        has_queued = self.released and self.released.lane != DAMAGED
        if not has_queued and is_throttled(self.site, lane):
            return "throttled"
        if is_password(password, player.password_hash):
            return None
        # Orders that waited are not lost because their sender has changed the password meanwhile.
        waited = self.released
        if waited and waited.directive in _ORDERS and is_password(password, waited.password_hash):
            return None
        if password:
            self._wrong_logins.add(login)
            count_guess(self.site, lane)
        return "password"

    def answer(self, mail: Draft) -> None:
        """Answers a sender who gave no valid password, if the limits on such answers allow it."""
        if mail in self._answers or len(self._answers) >= _MOST_ANSWERS_WITHOUT_PASSWORD:
            return
        self._answers.append(mail)
        if self.received.spam and not self.seats:
            self.log("not answered, as it is in a spam folder and its sender may be forged")
            return
        mail = noted_for_message(self.site, mail, self.message, is_player=bool(self.seats))
        mail = starred(mail, self.senders_gm_passwords)
        (address,) = self.registered(self.seats[0]) if self.seats else [self.message.sender]
        asker = Asker(address, bool(self.seats), self.standing)
        if (result := answer_unproved(self.site, mail, asker, self.thread)) != "sent":
            self.log(f"its answer is {result}, as the day's limit of answers is reached")

    def may_mail_another_player(self) -> bool:
        """Whether this message may cause us to mail a player who did not send it.

        Only the first call for a message can return True. For spam, it always returns False.
        """
        is_first = not self._has_mailed_another_player
        self._has_mailed_another_player = True
        return is_first and not self.received.spam

    def log(self, what: str) -> None:
        what = without(what, self.senders_gm_passwords)
        self.site.log(f"Message {self.received.id} from {self.message.sender or 'nobody'}: {what}.")


def starred(mail: Draft, passwords: set[str]) -> Draft:
    subject, text = without(mail.subject, passwords), without(mail.text, passwords)
    return structs.replace(mail, subject=subject, text=text)


@dataclass
class OpenRequest:
    """A directive that needs no password, such as #help, with the message that it came in."""

    incoming: Incoming
    block: Block

    @property
    def site(self) -> Site:
        return self.incoming.site

    def answer(self, kind: str, **context: object) -> None:
        """Answers the sender with templates/host/KIND.txt."""
        self.incoming.answer(draft(self.site, kind, None, **context))


@dataclass
class Request(OpenRequest):
    """A directive from a player whose password and address have been accepted."""

    game: Game
    player: Player

    @property
    def recipients(self) -> list[str]:
        return self.incoming.registered(self.player) or self.player.addresses

    @cached_property
    def gm_passwords(self) -> set[str]:
        """If the player is also a GM, finds their GM passwords in the message."""
        return self.incoming.gm_passwords_of(self.player.addresses)

    def answer(self, kind: str, **context: object) -> None:
        """Answers the player with templates/host/KIND.txt."""
        mail = draft(self.site, kind, self.game, player=self.player.handle, **context)
        mail = noted_for_block(self.site, mail, self.block, self.incoming.message)
        mail = starred(mail, self.gm_passwords)
        answer_player(self.site, self.player, mail, self.recipients, self.incoming.thread)


def authenticate(incoming: Incoming, block: Block) -> OpenRequest | Denial:
    """Checks who sent a block. Returns a request for its handler, or why it is denied."""
    if incoming.site.store.games.damage_of(block.game):
        return "damaged"
    return incoming.directives[block.directive].sender.admit(incoming, block)


def _admit_player(incoming: Incoming, block: Block) -> Request | Denial:
    site = incoming.site
    game = site.store.games.get(block.game)
    player = site.store.players.get(block.game, block.player)
    if not (game and player):
        return "seat"
    may_write = incoming.registered(player) or settings_of(site, game).hosting.any_sender
    if denial := incoming.check_password(player, block.password):
        # A block that would be refused whatever its password has no need to wait.
        return "seat" if denial == "throttled" and not may_write else denial
    if not may_write:
        return "sender"
    if not is_verified(incoming):
        return "unverified"
    return Request(incoming, block, game, player)


def is_verified(incoming: Incoming) -> bool:
    """Whether the sender is genuine, according to the mail server in `verified_by`.

    Returns True if the site does not use that setting.
    """
    server = incoming.site.settings.verified_by
    return not server or incoming.message.verdict.vouches(server)


ANYONE = Sender(has_password=False, read_login=lambda block, text: (block, text), admit=OpenRequest)
PLAYER = Sender(has_password=True, read_login=read_login, admit=_admit_player)
