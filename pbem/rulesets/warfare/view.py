"""What one nation knows: the map, all scores, and its own statistics and routes."""

from msgspec import Struct, structs

from pbem.core.events import seen_by
from pbem.core.ruleset import Notices
from pbem.rulesets.warfare import figures
from pbem.rulesets.warfare.events import AnyEvent
from pbem.rulesets.warfare.land import Chart, Land, Piece, Square
from pbem.rulesets.warfare.outcome import score
from pbem.rulesets.warfare.rules import Rules, Thing
from pbem.rulesets.warfare.state import Ledger, State
from pbem.rulesets.warfare.steps.building import unfit_site
from pbem.rulesets.warfare.steps.movement import way_to


class Standing(Struct, frozen=True):
    name: str
    score: int
    income: int
    conquests: int
    fell_to: str


class Route(Struct, frozen=True):
    goal: Square
    way: list[Square]  # the squares ahead, on today's map


class Contact(Struct, frozen=True):
    """An enemy piece that stands next to one of the nation's own pieces."""

    own: Square
    direction: str
    owner: str
    kind: str
    at: Square


class View(Struct, frozen=True):
    rules: Rules
    turn: int
    player: str
    ledger: Ledger
    powers: figures.Powers  # worked out from the ledger above
    routes: dict[str, Route]
    nations: dict[str, Standing]
    chart: Chart
    contacts: list[Contact]
    muster_sites: list[Square]
    city_sites: list[Square]
    events: list[AnyEvent]


def view(state: State, notices: Notices, player: str) -> View:
    rules, own, land = state.rules, state.nations[player], Land(state.chart)
    pieces: list[Piece] = [*land.cities(player), *land.units(player)]
    return View(
        rules=rules,
        turn=state.turn,
        player=player,
        ledger=structs.replace(own.ledger),
        powers=figures.powers(rules, own.ledger, land.cities(player)),
        routes={
            unit.name: Route(goal, way_to(land, unit, goal))
            for unit in land.units(player)
            if (goal := own.goals.get(unit.name))
        },
        nations={handle: _standing(state, land, handle) for handle in state.nations},
        chart=state.chart,
        contacts=[
            Contact(piece.at, direction, enemy.owner, enemy.kind, at)
            for piece in pieces
            for direction, at in land.around[piece.at].items()
            if (enemy := land.pieces.get(at)) and enemy.owner != player
        ],
        muster_sites=_sites(rules, land, player, "army", 1),
        city_sites=_sites(rules, land, player, "city", rules.founding.distance),
        events=seen_by(notices, player),
    )


def _standing(state: State, land: Land, handle: str) -> Standing:
    nation, cities = state.nations[handle], land.cities(handle)
    points, income = score(state.rules, nation, cities), figures.income(state.rules, cities)
    return Standing(nation.name, points, income, nation.conquests, nation.fell_to)


def _sites(rules: Rules, land: Land, player: str, thing: Thing, reach: int) -> list[Square]:
    near = {city.at for city in land.cities(player)}
    for _ in range(reach):
        near = {square for at in near for square in land.around[at].values()}
    return [at for at in sorted(near) if not unfit_site(rules, land, player, thing, at)]
