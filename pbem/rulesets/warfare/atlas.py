"""Warfare's part of the atlas: the pieces, the fights, and the orders that a nation can give."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import get_args

from pbem.core import atlas
from pbem.core.atlas import AMOUNT, PLACE, Amount, Choices, Journey, Menu, Option, Step, words
from pbem.core.grids.routes import spread
from pbem.rulesets.warfare.check import rehearsal
from pbem.rulesets.warfare.events import Fight, Throws
from pbem.rulesets.warfare.forecast import odds_of
from pbem.rulesets.warfare.land import City, Land, Piece, Square, Unit, as_text
from pbem.rulesets.warfare.picture import SHAPES
from pbem.rulesets.warfare.rules import PAID_FROM, Fund, Quality, Thing
from pbem.rulesets.warfare.steps.movement import is_blocked
from pbem.rulesets.warfare.turn import Turn
from pbem.rulesets.warfare.view import View

_FURTHEST = 12  # squares, and so turns, for which routes are given
_FURTHEST_TARGET = 5


def _id(piece: Piece) -> str:
    return f"{piece.owner} {piece.name}" if isinstance(piece, Unit) else as_text(piece.at)


def survey(view: View) -> atlas.Survey:
    pieces: list[Piece] = [*view.chart.cities, *view.chart.units]
    return atlas.Survey(
        pieces=[_piece(view, piece) for piece in pieces],
        battles=[
            _battle(view, e, following)
            for e, following in zip_longest(view.events, view.events[1:])
            if isinstance(e, Fight)
        ],
        summary=words("summary", view=view),
        news=words("news", view=view),
    )


def _piece(view: View, piece: Piece) -> atlas.Piece:
    is_own, number = piece.owner == view.player, piece.name if isinstance(piece, Unit) else ""
    name = words("piece", owner="" if is_own else piece.owner, kind=piece.kind, number=number)
    route = view.routes.get(number) if is_own else None
    note = words("route", route=route) if route else ""
    return atlas.Piece(_id(piece), name, as_text(piece.at), SHAPES[piece.kind], piece.owner, note)


def _battle(view: View, fight: Fight, following: object) -> atlas.Battle:
    """Describes a fight as a Battle for the atlas.

    Pass the next event as `following`, since it may hold the fight's dice.
    """
    # Only the two nations that fought are told the dice.
    throws = following.throws if isinstance(following, Throws) else []
    return atlas.Battle(
        as_text(fight.at),
        words("battle_title", e=fight),
        rounds=[words("battle_round", e=fight, throw=throw) for throw in throws],
        ending=words("event", e=fight, view=view),
    )


def choices(view: View) -> Choices:
    if view.nations[view.player].fell_to:
        return Choices()
    turn, land = rehearsal(view, [])[0], Land(view.chart)
    units, routes = {}, list[dict[str, Step]]()
    for unit in land.units(view.player):
        tree, held_up = _tree(view, land, unit)
        journey = Journey(
            label=words("move"),
            order=f"MOVE {unit.name} TO {PLACE}",
            routes=len(routes),
            details=held_up,
        )
        routes.append(tree)
        options = [*_strikes(turn, land, unit), *_approaches(view, turn, land, unit, held_up)]
        if unit.name in view.routes:
            options.append(Option(label=words("halt"), order=f"HALT {unit.name}"))
        units[_id(unit)] = Menu(
            options=options, journeys=[journey], idle=unit.name not in view.routes
        )
    for fort in (city for city in land.cities(view.player) if city.kind == "fort"):
        units[_id(fort)] = Menu(options=[*_strikes(turn, land, fort), *_unfortifying(land, fort)])
    return Choices(
        purse=_purse(view),
        units=units,
        places=_building(view, land),
        general=[*_points(view)],
        routes=routes,
    )


def _tree(view: View, land: Land, unit: Unit) -> tuple[dict[str, Step], dict[str, atlas.Text]]:
    """Finds the unit's routes for the atlas. Returns two dicts, both keyed by square.

    The first holds the last step of the route to each square. The second holds a warning if another
    piece stands on that route.
    """

    def exits(at: Square) -> list[tuple[Square, int]]:
        near = land.around[at].values() if land.is_open(at) else ()
        return [(to, 1) for to in near if to not in land.lakes and not is_blocked(land, unit, to)]

    tree: dict[str, Step] = {}
    held_up: dict[str, atlas.Text] = {}
    # This finds the same routes as `Land.route`.
    for at, steps, before in spread(unit.at, exits):
        if steps > _FURTHEST:
            break
        if steps:
            # Only a route's last step is stored. Follow the steps back to get the whole route.
            tree[as_text(at)] = Step(as_text(before), view.turn + steps)
            if as_text(before) in held_up:
                held_up[as_text(at)] = held_up[as_text(before)]
            elif isinstance(land.pieces.get(at), Unit):
                held_up[as_text(at)] = words("held_up", square=as_text(at))
            elif at in land.pieces:
                held_up[as_text(at)] = words("garrisons")
    return tree, held_up


def _strikes(turn: Turn, land: Land, piece: Piece) -> Iterator[Option]:
    verb = "PREACH" if piece.kind == "priest" else "ATTACK"
    who = piece.name if isinstance(piece, Unit) else as_text(piece.at)
    for direction, at in land.around[piece.at].items():
        if (target := land.pieces.get(at)) and (odds := odds_of(turn, piece, target)):
            yield Option(
                label=words(verb.lower(), target=target),
                order=f"{verb} {who} {direction}",
                group=words("group_strike"),
                detail=words("reason", reason=odds),
                target=as_text(at),
            )


def _approaches(
    view: View, turn: Turn, land: Land, unit: Unit, held_up: dict[str, atlas.Text]
) -> Iterator[Option]:
    """Yields atlas options that move the unit next to a nearby enemy."""
    for target in land.pieces.values():
        odds = odds_of(turn, unit, target)
        if odds and 1 < land.distance(unit.at, target.at) <= _FURTHEST_TARGET:
            way = land.route(unit.at, target.at)[:-1]
            # The way to a square in `held_up` may be blocked.
            if way and len(way) <= _FURTHEST and as_text(way[-1]) not in held_up:
                yield Option(
                    label=words("approach", target=target),
                    order=f"MOVE {unit.name} TO {as_text(way[-1])}",
                    group=words("group_approach"),
                    detail=words("reason", reason=odds),
                    target=as_text(target.at),
                    route=[as_text(at) for at in (unit.at, *way)],
                    arrives=view.turn + len(way),
                )


def _unfortifying(land: Land, fort: City) -> Iterator[Option]:
    for direction, at in land.around[fort.at].items():
        if land.is_empty(at):
            yield Option(
                label=words("unfortify", square=as_text(at)),
                order=f"UNFORTIFY {as_text(fort.at)} {direction}",
                group=words("group_unfortify"),
                target=as_text(at),
            )


def _purse(view: View) -> dict[str, atlas.Resource]:
    points = {"unallocated": view.ledger.unallocated}
    points |= {fund: view.ledger.of(fund) for fund in get_args(Fund)}
    purse = {key: atlas.Resource(words("points", fund=key), have) for key, have in points.items()}
    foundings = atlas.Resource(words("foundings"), view.rules.founding.per_turn, minor=True)
    return purse | {"foundings": foundings}


def _building(view: View, land: Land) -> dict[str, list[Option]]:
    regular = [city.at for city in land.cities(view.player) if city.kind == "city"]
    sites: dict[Thing, list[Square]] = {
        "army": view.muster_sites,
        "priest": view.muster_sites,
        "city": view.city_sites if view.rules.founding.per_turn else [],
        "fort": regular,
        "monument": regular,
    }
    options: dict[str, list[Option]] = {}
    for thing, squares in sites.items():
        cost: dict[str, int] = {PAID_FROM[thing]: view.rules.prices.of(thing)}
        if thing == "city":
            cost["foundings"] = 1
        for at in map(as_text, squares):
            label, order = words("build", thing=thing), f"BUILD {thing} AT {at}"
            option = Option(label=label, order=order, group=words("group_build"), cost=cost)
            options.setdefault(at, []).append(option)
    return options


def _points(view: View) -> Iterator[Option]:
    group, qualities = words("group_points"), view.rules.qualities
    for fund in get_args(Fund) if view.ledger.unallocated else ():
        yield Option(
            label=words("allocate", fund=fund),
            order=f"ALLOCATE {AMOUNT} TO {fund.upper()}",
            group=group,
            detail=words(f"allocate_{fund}"),
            cost={"unallocated": 1, fund: -1},
            amount=Amount(1, view.ledger.unallocated, view.ledger.unallocated),
        )
    for quality in get_args(Quality):
        if view.ledger.of(quality) < qualities.highest:
            label = words("raise", quality=quality, level=view.ledger.of(quality) + 1)
            cost = {"unallocated": qualities.price}
            yield Option(label=label, order=f"RAISE {quality}", group=group, cost=cost)
