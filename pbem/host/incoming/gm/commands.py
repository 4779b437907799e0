"""The commands that a GM can send in a #gm block.

Each calls the same action as its shell command, and returns text for the answer.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct, structs

from pbem.host.admin import status
from pbem.host.admin.turns import require_next
from pbem.host.history.correct import correct
from pbem.host.history.rollback import plan_rollback, roll_back
from pbem.host.incoming.correspondence import correspondence
from pbem.host.incoming.directive import Table
from pbem.host.incoming.gm import arguments as read
from pbem.host.incoming.gm.arguments import Arguments
from pbem.host.incoming.moments import read_deadline
from pbem.host.players import announcements
from pbem.host.players.new_game import start_game
from pbem.host.players.seats import replace_player
from pbem.host.site.gms import seats_played
from pbem.host.site.locks import orders_are_locked
from pbem.host.site.lookup import find_game, find_player
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.host.turns import deadline
from pbem.host.turns.ending import end_by_gm
from pbem.host.turns.run import run_turn
from pbem.store.games import Game, Player

_LONGEST_PAGE = 60_000  # characters


class Command(Struct, frozen=True):
    """One command from a #gm block, parsed into its verb and arguments."""

    number: int  # of its line in the block
    line: str  # as typed, with no password in it
    verb: str
    arguments: Arguments
    orders: tuple[str, ...] = ()  # of a correction


@dataclass
class Desk:
    """The context for running the commands that a GM sends by mail.

    It holds the site, the game's name and the GM's address.
    """

    site: Site
    name: str
    address: str
    directives: Table

    @property
    def game(self) -> Game:
        return find_game(self.site, self.name)

    @property
    def plays(self) -> bool:
        return bool(seats_played(self.site, self.name, self.address))

    def page(self, name: str, **context: object) -> str:
        return self.site.templates().render(f"host/terminal/{name}.txt", **context).strip()

    def standing(self) -> str:
        """Describes the game's current turn and deadline, for the answer to the GM."""
        site, game = self.site, self.game
        if game.phase == "forming":
            return Refusal("not_started", game=game.name).worded(site.templates())
        locked = orders_are_locked(site, game)
        # This must hold no secrets, since the GM may also be a player.
        return self.page("standing", status=status.game_status(site, game), locked=locked)

    def mailed(self, send: Callable[[], list[Player]]) -> str:
        """Calls `send`, which mails some players, and returns a sentence that says who got mail."""
        # A GM who plays is given no names, as they would show which seats are bots.
        if not self.plays:
            return self.page("mailed", readers=send(), offline=False)
        try:
            send()
        except Refusal as refusal:
            if refusal.code != "bots_get_no_mail":
                raise
        return self.page("mailed-unnamed")


def _help(desk: Desk, command: Command) -> str:
    facts = {"game": desk.name, "address": desk.site.settings.address}
    return desk.site.templates().render("host/gm-commands.txt", **facts).strip()


def _status(desk: Desk, command: Command) -> str:
    if desk.plays:
        return desk.standing()
    (game,) = status.game_statuses(desk.site, desk.name)
    # The troubles of the site and of its other games may name their players.
    own = {each.title: each.text for each in game.troubles if each.game == desk.name}
    facts = structs.replace(status.site_status(desk.site), failures=own, waiting=0)
    return desk.page("status", games=[game], in_detail=True, **structs.asdict(facts))


def _deadline(desk: Desk, command: Command) -> str:
    site, game, given = desk.site, desk.game, command.arguments
    deadline.set_deadline(site, game, read_deadline(site, game, given.time), given.text)
    return desk.standing()


def _extend(desk: Desk, command: Command) -> str:
    given = command.arguments
    until = read_deadline(desk.site, desk.game, given.time) if given.time else None
    deadline.extend(desk.site, desk.game, given.hours, until, given.text)
    return desk.standing()


def _pause(desk: Desk, command: Command) -> str:
    deadline.pause(desk.site, desk.game, command.arguments.text)
    return desk.standing()


def _resume(desk: Desk, command: Command) -> str:
    deadline.resume(desk.site, desk.game, reopen=command.arguments.reopen)
    return desk.standing()


def _resend(desk: Desk, command: Command) -> str:
    given = command.arguments
    return desk.mailed(lambda: announcements.resend(desk.site, desk.game, given.player, given.turn))


def _announce(desk: Desk, command: Command) -> str:
    return desk.mailed(lambda: announcements.announce(desk.site, desk.game, command.arguments.text))


def _tell(desk: Desk, command: Command) -> str:
    player, text = command.arguments.player, command.arguments.text
    return desk.mailed(lambda: [announcements.tell_player(desk.site, desk.game, player, text)])


def _orders(desk: Desk, command: Command) -> str:
    given = command.arguments
    lines = status.filed_orders(desk.site, desk.game, given.player, given.turn)
    return "\n".join(lines) or "(none)"


def _mail(desk: Desk, command: Command) -> str:
    given, game = command.arguments, desk.game
    turn = game.next_turn if given.turn is None else given.turn
    items = correspondence(desk.site, game, given.player, turn, desk.directives)
    page = desk.page("mail", items=items)
    if len(page) > _LONGEST_PAGE:
        raise Refusal("gm_page_too_long")
    return page


def _check_start(desk: Desk, command: Command) -> None:
    if desk.game.phase != "forming":
        raise Refusal("started_already", game=desk.name)


def _start(desk: Desk, command: Command) -> str:
    start_game(desk.site, desk.name)
    return desk.standing()


def _check_run(desk: Desk, command: Command) -> None:
    named = command.arguments.turn
    require_next(desk.game, desk.game.next_turn if named is None else named)


def _run(desk: Desk, command: Command) -> str:
    _check_run(desk, command)
    game = run_turn(desk.site, desk.name)
    return desk.page("turn", status=status.game_status(desk.site, game), offline=False)


def _replace(desk: Desk, command: Command) -> str:
    site, game, email = desk.site, desk.game, command.arguments.email
    player = find_player(site, game, command.arguments.player)
    replace_player(site, game, player, email, "")  # the password goes to the new player alone
    page = desk.page("replaced", player=player)
    return f"{page}\n{desk.standing()}" if game.phase == "over" else page


def _rollback(desk: Desk, command: Command) -> str:
    game, given = desk.game, command.arguments
    plan = plan_rollback(desk.site, game)
    if given.turn not in (None, plan.turn):
        raise Refusal("gm_other_turn", turn=plan.turn, named=given.turn)
    roll_back(desk.site, game, plan, given.text)
    return desk.standing()


def _correct(desk: Desk, command: Command) -> str:
    site, game, given = desk.site, desk.game, command.arguments
    orders = correct(site, game, find_player(site, game, given.player), command.orders, given.text)
    return f"{desk.page('corrected', orders=orders)}\n\n{desk.standing()}"


def _end(desk: Desk, command: Command) -> str:
    end_by_gm(desk.site, desk.game, command.arguments.winners, command.arguments.text)
    return desk.standing()


@dataclass(frozen=True)
class Verb:
    usage: str
    read: Callable[[str], Arguments]
    act: Callable[[Desk, Command], str]
    takes: Literal["", "note", "words", "orders"] = ""  # what may go on over further lines
    is_confirmed: bool = False
    is_barred_to_players: bool = False
    # Refuses before a reply is asked for. Without one, `act` is tried and undone.
    check: Callable[[Desk, Command], None] | None = None


VERBS = {
    verb.usage.split()[0]: verb
    for verb in (
        Verb("help", read.nothing, _help),
        Verb("status", read.nothing, _status),
        Verb("deadline 2030-01-31 18:00 note: REASON", read.for_deadline, _deadline, "note"),
        Verb("extend 24 hours note: REASON", read.for_extend, _extend, "note"),
        Verb("pause note: REASON", read.for_pause, _pause, "note"),
        Verb("resume reopen", read.for_resume, _resume),
        Verb("resend PLAYER turn 3", read.player_and_turn, _resend),
        Verb("announce YOUR WORDS", read.for_announce, _announce, "words"),
        Verb("tell PLAYER YOUR WORDS", read.for_tell, _tell, "words"),
        Verb("orders PLAYER turn 3", read.for_orders, _orders, is_barred_to_players=True),
        Verb("mail PLAYER turn 3", read.player_and_turn, _mail, is_barred_to_players=True),
        Verb("start", read.nothing, _start, is_confirmed=True, check=_check_start),
        Verb("run turn 3", read.for_run, _run, is_confirmed=True, check=_check_run),
        Verb(
            "replace PLAYER EMAIL, or: replace PLAYER bot",
            read.for_replace,
            _replace,
            is_confirmed=True,
            is_barred_to_players=True,
        ),
        Verb("rollback note: REASON", read.for_rollback, _rollback, "note", is_confirmed=True),
        Verb(
            "correct PLAYER note: REASON",
            read.for_correct,
            _correct,
            "orders",
            is_confirmed=True,
            is_barred_to_players=True,
        ),
        Verb("end winner PLAYER note: REASON", read.for_end, _end, "note", is_confirmed=True),
    )
}
