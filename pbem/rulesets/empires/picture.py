"""Describes how to draw the board, with a card for each place."""

from collections.abc import Iterable, Mapping

from pbem.core.events import seen_by_everyone
from pbem.core.picture import Layer, Mark, Picture, Point, Shape, Terrain, Tile
from pbem.core.public import PublicView
from pbem.core.ruleset import Notices
from pbem.core.seating import leaders
from pbem.rulesets.empires.events import Battle
from pbem.rulesets.empires.rules import HOME, NEUTRAL, Rules
from pbem.rulesets.empires.state import Board, State, theatres
from pbem.rulesets.empires.view import View

_COLUMNS = 2
_TERRAINS = {
    "inland": Terrain("inland", "#dfe3b4", "hills", "^"),
    "coast": Terrain("coast", "#bfe0dc", "ripples", "~"),
    "overseas": Terrain("overseas", "#f3dfae", "palms", "o"),
    "home": Terrain("home", "#e2dcd0", "grass", "."),
}
# Shades that the colour-blind can tell apart. A power with another handle gets any colour.
_COLOURS = {
    "red": "#d53e00",
    "blue": "#0072b2",
    "green": "#009e73",
    "yellow": "#f0e442",
    "purple": "#b06aa7",
    "orange": "#e69f00",
}


def picture(view: View) -> Picture:
    names = {handle: power.name for handle, power in view.powers.items()}
    battles = [event.theatre for event in view.events if isinstance(event, Battle)]
    return _draw(view.rules, view.board, view.turn, names, view.player, battles)


def public_view(state: State, notices: Notices) -> PublicView:
    """Returns what observers see: the whole board, since none of it is secret."""
    names = {handle: power.name for handle, power in state.powers.items()}
    events = seen_by_everyone(notices)
    battles = [event.theatre for event in events if isinstance(event, Battle)]
    drawn = _draw(state.rules, state.board, state.turn, names, battles=battles)
    return PublicView(turn=state.turn, names=names, events=events, picture=drawn)


def world_picture(state: State) -> Picture:
    names = {handle: power.name for handle, power in state.powers.items()}
    return _draw(state.rules, state.board, state.turn, names)


def cards(board: Board) -> dict[str, Point]:
    """Returns the column and row at which each place's card is drawn."""
    anyone_home = any(there.armies or there.fleets for there in board[HOME].values())
    places = [*theatres(board), HOME] if anyone_home else theatres(board)
    return {place: (n % _COLUMNS, n // _COLUMNS) for n, place in enumerate(places)}


def _draw(
    rules: Rules,
    board: Board,
    turn: int,
    names: Mapping[str, str],
    viewer: str = "",
    battles: Iterable[str] = (),
) -> Picture:
    tiles, marks = [], []
    for place, at in cards(board).items():
        present = board[place]
        ahead = leaders({p: (there.tokens,) for p, there in present.items() if p != NEUTRAL})
        owner = ahead[0] if len(ahead) == 1 else ""
        if place == HOME:
            tiles.append(Tile(at, "home", label="At home"))
        else:
            first, second = rules.theatres[place].prizes
            label = f"{place} {first}/{second}"
            tiles.append(Tile(at, rules.theatres[place].kind, owner, label=label))
        for power, there in present.items():
            stacks: dict[Shape, int] = {
                "token": there.tokens,
                "army": there.armies,
                "fleet": there.fleets,
            }
            marks += [Mark(at, shape, power, str(n)) for shape, n in stacks.items() if n]
        if place in battles:
            marks.append(Mark(at, "battle"))
    return Picture(
        title=f"The theatres after turn {turn}" if turn else "The theatres at the start",
        grid="cards",
        terrains=_TERRAINS,
        sides=names,
        layers=[Layer("", tiles, marks)],
        viewer=viewer,
        words={"token": "control token"},
        colours=_COLOURS,
    )
