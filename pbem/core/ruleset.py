"""Defines `Ruleset`, and the records that pass between a ruleset and the host."""

from __future__ import annotations  # or every command would work out `Ruleset`'s many types

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from pbem.core.atlas import Atlases
from pbem.core.dice import Dice
from pbem.core.events import Event, Notice, Reason
from pbem.core.parsing.orders import Language, Order, OrderParser
from pbem.core.picture import Picture
from pbem.core.public import PublicView

Rules = TypeVar("Rules", bound=Struct)
State = TypeVar("State", bound=Struct)
View = TypeVar("View", bound=Struct)

Notices = Sequence[Notice[Any]]

LONGEST_EVENT_TEXT = 2_000


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """Base class for a table read from TOML.

    To reject a bad value, a subclass raises ValueError in `__post_init__`.
    """


class Seats(Struct, frozen=True):
    fewest: int
    most: int
    usual: int
    # Whether `start` seats bots until there are `usual` players.
    filled_by_bots: bool = False


class Wish(Struct, frozen=True):
    """The faction that a new player asks for. An empty Wish means that any faction will do."""

    faction: str = ""
    sheet: str = ""  # a faction of the player's own design


class Seat(Struct, frozen=True):
    handle: str  # one lower-case word
    name: str
    team: str = ""
    sheet: str = ""  # whatever else `setup` needs to know, in a format of the ruleset's choice


class Problem(Struct, frozen=True):
    index: int  # of the order, among those that were checked
    reason: Reason


class Forecast(Struct, frozen=True):
    """A prediction of what a player's orders will do, made only from what the player knows."""

    problems: list[Problem]  # the same that `check` finds
    outlook: list[Reason]  # the lines of the receipt, worded like any other reason


class Outcome(Struct, frozen=True):
    scores: dict[str, int]  # so far; the host keeps them secret unless the game shows rankings
    out: tuple[str, ...] = ()
    over: bool = False
    winners: tuple[str, ...] = ()


class Tally(Struct, frozen=True):
    """One player's figures for one turn, which `pbem simulate` adds up."""

    levels: dict[str, int]  # amounts that grow, such as towns or treasury
    incidents: tuple[str, ...] = ()  # mishaps, such as hunger or bankruptcy
    built: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()
    standing: tuple[int, ...] = ()  # the greatest leads; if there is none, the score does


class AimedEvent(Struct, frozen=True):
    """An event that the GM has scheduled for a given turn, instead of leaving it to chance."""

    turn: int
    name: str = ""  # empty if it is only the text
    player: str = ""  # empty if it strikes all
    text: str = ""  # told in place of the event's own story


class BotRoles(Struct, frozen=True):
    """Says which kinds of bot a ruleset uses for empty seats and for absent players."""

    seated: tuple[str, ...]  # dealt in turn to the bots' seats; the first takes a vacated one
    caretaker: str  # plays for absent players


class Scenarios(Struct, frozen=True, kw_only=True):
    """The functions that a ruleset supplies to support scenarios.

    They raise `Mistake` if a scenario is faulty.
    """

    kind: type[Table]  # a subclass of `pbem.core.scenario.Scenario`
    # Makes the world, from the scenario and the arguments of `Ruleset.setup`.
    setup: Callable[[Any, Any, Sequence[Seat], Dice], Any]
    # A starting state and its seats as a scenario, without the changes to the tables.
    describe: Callable[[Any, Sequence[Seat]], Any]
    # The seats that the scenario lists, given the rules. With none, players are seated as usual.
    cast: Callable[[Any, Any], list[Seat]] = lambda scenario, rules: []
    # A sentence for each unfair or cut-off start in a new world, drawn or generated.
    warnings: Callable[[Any], list[str]] = lambda state: []
    # The rules as a GM would write them, if reading them changes their form.
    as_written: Callable[[Any], Any] = lambda rules: rules


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Ruleset(Generic[Rules, State, View]):
    """A game's rules, as the functions and facts that the host needs in order to run it.

    Its files are grammar/NAME.lark, games/NAME/ and templates/NAME/ inside `package`.
    """

    name: str
    title: str
    package: str
    # Raise this when the same orders and dice would give another result. `verify` relies on it.
    version: int = 1
    # Each upgrades a snapshot, as decoded JSON, by one format. The format is 1 + their number.
    migrations: Sequence[Callable[[dict[str, Any]], dict[str, Any]]] = ()
    # For a ruleset that tells more of the same turn than it once did: an event as it was told
    # then, or None if it was not. With it, `verify` can still check the older turns.
    as_first_released: Callable[[Event], Event | None] | None = None

    seats: Seats
    turn_hours: int
    missed_turns_before_bot: int = 2
    language: Language

    rules_type: type[Rules]  # games/NAME/*.toml, merged
    state_type: type[State]  # holds its own copy of the rules
    view_type: type[View]
    event_type: Any  # the union of its events

    # Gives a new player's seat, from the seats taken and their wish, or raises PbemError.
    seat: Callable[[Rules, Sequence[Seat], Wish], Seat]
    setup: Callable[[Rules, Sequence[Seat], Dice], State]
    check: Callable[[View, Sequence[Any]], list[Problem]]
    resolve: Callable[[State, Mapping[str, Sequence[Any]], Dice], tuple[State, list[Notice[Any]]]]
    view: Callable[[State, Notices, str], View]
    outcome: Callable[[State], Outcome]
    # Bots by temperament; each returns order text.
    bots: Mapping[str, Callable[[View, Dice], str]]

    # The bots that these rules call for. Without it all are seated, and the first is caretaker.
    choose_bots: Callable[[Rules], BotRoles] | None = None
    # Warnings about a seat that was granted, such as a likely slip in its sheet.
    seat_warnings: Callable[[Rules, Seat], list[Reason]] | None = None
    # The names that the player knows or that these orders make, for reading loose wordings.
    # Each is (its kind, what it is called, what an order writes for it).
    names: Callable[[View, Sequence[Any]], Iterable[tuple[str, str, str]]] | None = None
    # Picks from the orders' problems those that nothing could put right. Such a line is not filed.
    hopeless: Callable[[View, Sequence[Any], Sequence[Problem]], list[Problem]] | None = None
    # Puts an example order or a piece of the language's advice into this game's own names.
    reword: Callable[[View, str], str] | None = None
    picture: Callable[[View], Picture] | None = None
    world_picture: Callable[[State], Picture] | None = None
    # What the atlas tells of the picture, and the orders that it offers. Without it, just the map.
    atlas: Atlases | None = None
    # What observers are shown. Without it they get the gazette alone.
    public_view: Callable[[State, Notices], PublicView] | None = None
    # Checks a state that the GM has edited, and returns a sentence for each inconsistency.
    faults: Callable[[State], list[str]] | None = None
    # Works out what follows from a sound edit, such as what each player now sees. It is given the
    # states before and after the edit, changes neither, and returns the state to keep.
    after_edit: Callable[[State, State], State] | None = None
    # Returns the state with the event to come, which no view may show, or raises PbemError.
    aim_event: Callable[[State, AimedEvent], State] | None = None
    # Adds a new player to a running game. Without it, newcomers can only take over a seat.
    join: Callable[[State, Seat, Dice], State] | None = None
    # Answers a question about odds with a record, which odds.txt then words.
    odds: Callable[[Rules, str, OrderParser, Dice], Struct] | None = None
    # The same for a player in a running game, who may name what their view holds.
    odds_in_game: Callable[[View, str, OrderParser, Dice], Struct] | None = None
    # Checks orders and looks ahead to what they will bring. Receipts use it in place of `check`.
    forecast: Callable[[View, Sequence[Any]], Forecast] | None = None
    # Writes random but well-formed orders, to measure bots against and to look for crashes.
    random_orders: Callable[[View, Dice], str] | None = None
    tally: Callable[[State, Notices], dict[str, Tally]] | None = None
    buildable: Callable[[Rules], Sequence[str]] | None = None
    # The handles that a wish may name. `pbem simulate` rotates them among the seats.
    factions: Callable[[Rules], Sequence[str]] | None = None
    # Those of them that it deals to these temperaments, if some bots cannot play them all.
    factions_for_bots: Callable[[Rules, Sequence[str]], Sequence[str]] | None = None
    # Lets a GM prepare the world. Its shipped scenarios are games/NAME/scenarios/*.toml.
    scenarios: Scenarios | None = None

    @property
    def format(self) -> int:
        return 1 + len(self.migrations)

    def bot_roles(self, rules: Rules) -> BotRoles:
        if self.choose_bots:
            return self.choose_bots(rules)
        return BotRoles(tuple(self.bots), next(iter(self.bots)))


AnyRuleset = Ruleset[Any, Any, Any]
Orders = Mapping[str, Sequence[Order]]


def clone(state: State) -> State:
    """A deep copy of the state, for `resolve` to change. It is far quicker than `copy.deepcopy`."""
    return msgspec.msgpack.decode(msgspec.msgpack.encode(state), type=type(state))
