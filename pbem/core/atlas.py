"""The records in an atlas: the map, what the player knows, and the possible orders.

The atlas's web page gets only these records, as JSON with every field present. A *place* is a
tile's coordinates, such as "12,7u" (see `Picture.place`).
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from pbem.core.picture import Picture, Shape

# The gaps in an order's text, which the page fills.
AMOUNT, PLACE, PATH = "{amount}", "{place}", "{path}"


class Phrase(Struct, frozen=True):
    """Text that is still to be rendered: a template's key in atlas.toml, and its variables."""

    key: str
    # The template can use only these facts, so equal phrases need to be rendered only once.
    facts: Mapping[str, object] = {}


def words(key: str, /, **facts: object) -> Phrase:
    return Phrase(key, facts)


# One line of words. A ruleset may give a Phrase; the page always gets plain text.
Text = str | Phrase
# Lines of words, which the page gets joined by "\n". A line is a marker, a tab and its text:
#   "##" and "###" a heading     ">" a paragraph     "!" a warning
#   "-" a bullet                 "--" a bullet under the last one
#   "=" a figure: its label, value and remark, with tabs between them
#   "|" a table's row, with tabs between its cells. The first of a run is the table's head
#   "|=" a row of totals         "|>" a remark under a row
# No text holds a tab or a line break of its own. An empty note is "".
Note = str | Phrase


class Region(Struct, frozen=True, gc=False):
    """What an atlas says about one map tile, apart from the units and towns on the tile."""

    title: Text  # "Forest", or a card's name
    note: Note = ""
    seen: int | None = None  # the turn of the last look at it; None while it is in sight


class Piece(Struct, frozen=True, gc=False):
    """A unit or a town in the atlas. It is listed under its tile, and can be found by name."""

    id: str  # unique in its frame, and the same from turn to turn where the game allows
    name: Text  # "A1 First Legion"
    at: str  # a place
    shape: Shape
    owner: str = ""  # a key of `Picture.sides`; anything else is neutral
    note: Note = ""
    seen: int | None = None  # the turn in which it was there; None if it is there now


class Battle(Struct, frozen=True):
    at: str  # a place
    title: Text
    opening: Note = ""  # who fought, and with what
    rounds: Sequence[Note] = ()  # may be empty, for a battle of one blow or one seen from afar
    ending: Note = ""


class Survey(Struct, frozen=True, kw_only=True):
    """The optional details that an atlas shows with the map: regions, pieces, battles and news."""

    regions: Mapping[str, Region] = {}  # by place; a tile with no entry has only its terrain
    pieces: Sequence[Piece] = ()
    battles: Sequence[Battle] = ()  # of this turn
    summary: Note = ""  # how the viewer stands
    news: Note = ""  # what happened in this turn


class Frame(Survey, frozen=True, kw_only=True):
    """What an atlas shows of one turn, as seen by a player, the public or the GM."""

    turn: int
    picture: Picture


class Resource(Struct, frozen=True):
    """Something that orders use up, such as money. The atlas keeps a running total of it."""

    name: Text
    have: int  # what this turn's orders can draw on
    prefix: str = ""  # written before an amount, like "$"
    remark: Text = ""  # "after income and upkeep"
    # Whether to show it only once an order draws on it, like the armies in one theatre.
    minor: bool = False
    singular: Text = ""  # its name after the number 1, if that differs


class Amount(Struct, frozen=True):
    least: int
    most: int
    usual: int  # the one to start from


class Option(Struct, frozen=True, kw_only=True):
    """One order that a player can pick in the atlas."""

    label: Text  # "Farm"
    order: str  # its exact text. It holds "{amount}" if, and only if, `amount` is given
    group: Text = ""  # a heading, such as "Build"; the options of a group come together
    detail: Text = ""  # what it does and how long it takes, or an attack's odds
    # By key of `Choices.purse`, and for each one of the amount. What is gained is negative.
    cost: Mapping[str, int] = {}
    # What must be in the purse, once all orders are counted, though this one does not use it up.
    needs: Mapping[str, int] = {}
    amount: Amount | None = None
    # For an order aimed at a place, or at an enemy there: offer it when the unit has been picked
    # and that place is tapped.
    target: str = ""
    # The places on the way, with both ends. It may stop beside the target.
    route: Sequence[str] = ()
    arrives: int | None = None  # the turn in which it reaches the end of that route
    # An order replaces any earlier one with the same slot, unless that is "". Rulesets leave it
    # out: it is filled in from `Order.slot`.
    slot: str = ""


class Step(Struct, frozen=True, array_like=True, gc=False):
    """One step of a route. To keep the JSON small, it is stored as a list of its fields."""

    # To trace a route, start at its end and follow `before`.
    before: str  # the place that it comes from
    arrives: int | None  # the turn, for a route that ends here; None if none may end here
    word: str = ""  # this step in an order's path, such as "NE"


class Journey(Struct, frozen=True, kw_only=True):
    """A movement order offered in the atlas. The player taps the map to choose the destination."""

    label: Text  # "Move here"
    # Its exact text, once "{place}" is replaced by the place, and "{path}" by the words of the
    # route's steps, first to last, with spaces between them.
    order: str
    routes: int  # an index into `Choices.routes`
    only: Sequence[str] | None = None  # the places that it is offered for; None means all
    # By place: the odds of a battle there, or why the unit may not arrive when its Step says.
    details: Mapping[str, Text] = {}
    slot: str = ""  # as in Option


class Menu(Struct, frozen=True, kw_only=True):
    """The orders that the atlas offers for one of the player's units."""

    options: Sequence[Option] = ()
    journeys: Sequence[Journey] = ()
    idle: bool = False  # it will do nothing unless it is given an order


class Choices(Struct, frozen=True, kw_only=True):
    """All the orders that the atlas offers a player for the coming turn."""

    purse: Mapping[str, Resource] = {}
    units: Mapping[str, Menu] = {}  # by `Piece.id`, in the order to step through them
    places: Mapping[str, Sequence[Option]] = {}  # by place: building, recruiting and the like
    general: Sequence[Option] = ()  # those that belong to no unit or place
    # Trees of routes, each by place. Follow `before` back from a place until it is not a key:
    # that is where the unit stands. Units that start together and move alike share a tree.
    routes: Sequence[Mapping[str, Step]] = ()


class Line(Struct, frozen=True):
    text: str  # as it is to be mailed, with "@" before an order that repeats
    slot: str = ""  # as in Option


class Form(Struct, frozen=True, kw_only=True):
    """The text and details that the atlas needs to write a player's orders as an email."""

    turn: int  # that the orders are for
    opening: str  # "#orders vale ermor PASSWORD turn 4"
    closing: str  # "#end"
    placeholder: str  # the word of `opening` that the player types their password over
    address: str  # the host's; "" if it has none
    subject: str
    deadline: str  # in words; "" if there is none
    lines: Sequence[Line]  # to start from: the orders on file, or else those that repeat
    on_file: bool  # whether `lines` have been filed for this turn


# How to make one JSON value from another, the old one. It is one of:
#   {"is": value}           the new value, whole
#   {"keys": {key: patch}}  the old object, with these keys patched or added; null removes a key
#   {"items": [part, ...]}  a list, made of parts in order. [start, end] is that slice of the old
#                           list; a patch makes one item, from the old item at the same index
Patch = dict[str, Any]


class Atlas(Struct, frozen=True, kw_only=True):
    """All the data for one atlas page. In a game's replay, `choices` and `form` are None."""

    game: str
    title: str  # the ruleset's
    player: str = ""  # the viewer's handle; "" for the public or the GM
    name: str = ""  # the viewer's name
    latest: Frame
    # The turns before it, newest first. Each patch makes a frame from the frame after it.
    earlier: Sequence[Patch] = ()
    choices: Choices | None = None  # None also for a ruleset that offers none
    form: Form | None = None  # None if no orders are wanted


class Atlases(Struct, frozen=True, kw_only=True):
    """A ruleset's functions for turning a player's view into the contents of an atlas."""

    survey: Callable[[Any], Survey]  # called for every turn that is shown
    choices: Callable[[Any], Choices] | None = None  # called for the latest turn alone
