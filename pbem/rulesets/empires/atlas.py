"""Describes Empires' places, pieces, battles and possible orders for the atlas."""

from collections.abc import Iterator
from typing import get_args

from msgspec import structs

from pbem.core import atlas
from pbem.core.atlas import AMOUNT, Amount, Choices, Menu, Option, Piece, Resource, Survey, words
from pbem.rulesets.empires.check import rehearsal
from pbem.rulesets.empires.events import Battle
from pbem.rulesets.empires.forecast import odds_of
from pbem.rulesets.empires.orders import Attack
from pbem.rulesets.empires.picture import cards
from pbem.rulesets.empires.rules import HOME, NEUTRAL, Force
from pbem.rulesets.empires.state import theatres
from pbem.rulesets.empires.view import View

_FORCES: tuple[Force, ...] = get_args(Force)
_PLURALS = {"army": "armies", "fleet": "fleets"}
_ARMIES_RATED = 4  # an attack's odds are given for this many sizes of army


def _places(view: View) -> dict[str, str]:
    return {name: f"{x},{y}" for name, (x, y) in cards(view.board).items()}


def _stack(force: Force, place: str) -> str:
    """Returns the atlas's key for the armies or fleets in a place, such as "army Home"."""
    return f"{force} {place}"


def _leaving(force: Force, place: str) -> dict[str, int]:
    """Returns how much to subtract from the atlas's unit counts when a unit leaves a place.

    For example, {"army Home": 1} means one army fewer at Home.
    """
    # The total of "unmoved" units stops a unit from arriving and leaving in one turn.
    unmoved = {} if place == HOME else {f"unmoved {_stack(force, place)}": 1}
    return {_stack(force, place): 1} | unmoved


def survey(view: View) -> Survey:
    places = _places(view)
    return Survey(
        regions={
            at: atlas.Region(
                name, words("card", theatre=view.rules.theatres.get(name), there=view.board[name])
            )
            for name, at in places.items()
        },
        pieces=[
            Piece(
                f"{power} {_stack(force, name)}",
                words("stack", power=power, count=there.count(force), force=force, place=name),
                at,
                force,
                power,
            )
            for name, at in places.items()
            for power, there in view.board[name].items()
            for force in _FORCES
            if there.count(force)
        ],
        battles=[_battle(e, places[e.theatre]) for e in view.events if isinstance(e, Battle)],
        summary=words("summary", view=view),
        news=words("events", events=view.events, view=view),
    )


def _battle(e: Battle, at: str) -> atlas.Battle:
    clashes = [(e.sea, "fleet"), (e.land, "army")]
    return atlas.Battle(
        at,
        words("battle_title", e=e),
        rounds=[words("battle_round", fought=c, force=force) for c, force in clashes if c],
        ending=words("battle_ending", e=e),
    )


def choices(view: View) -> Choices:
    me, places = view.player, _places(view)
    units = {
        f"{me} {_stack(force, name)}": Menu(
            options=[*_moves(view, force, name), *_disbanding(view, force, name)], idle=name == HOME
        )
        for name in places
        for force in _FORCES
        if view.board[name][me].count(force)
    }
    # What is built this turn can move at once, though it is not yet on the board to be picked.
    from_home = [move for force in _FORCES for move in _moves(view, force, HOME)]
    in_theatres = {
        places[name]: [
            *(
                structs.replace(move, target="", route=(), group=words("group_from_home"))
                for move in from_home
                if move.target == places[name]
            ),
            *_attacks(view, name),
            *_stances(view, name),
        ]
        for name in theatres(view.board)
    }
    return Choices(purse=_purse(view), units=units, places=in_theatres, general=[*_at_home(view)])


def _purse(view: View) -> dict[str, Resource]:
    limits = view.rules.limits
    purse = {
        "gold": Resource(words("gold"), view.gold, remark=words("gold_remark")),
        "moves": Resource(words("moves"), limits.moves, minor=True, singular=words("one_move")),
        "attacks": Resource(
            words("attacks"), limits.attacks, minor=True, singular=words("one_attack")
        ),
    }
    for name, present in view.board.items():
        for force in _FORCES:
            count = present[view.player].count(force)
            for key in _leaving(force, name):
                is_unmoved = key != _stack(force, name)
                title = words("forces_in", forces=_PLURALS[force], place=name, unmoved=is_unmoved)
                one = words("forces_in", forces=force, place=name, unmoved=is_unmoved)
                purse[key] = Resource(title, count, minor=True, singular=one)
    return purse


def _moves(view: View, force: Force, source: str) -> Iterator[Option]:
    rules, places = view.rules, _places(view)
    count = view.board[source][view.player].count(force)
    to_be_built = view.gold // rules.prices.of(force) if source == HOME else 0
    most = min(count + to_be_built, rules.limits.moves)
    for goal in places if most else ():
        kind = "home" if goal == HOME else rules.theatres[goal].kind
        if goal == source or (force, kind) == ("fleet", "inland"):
            continue
        arriving = {} if goal == HOME else {_stack(force, goal): -1}
        needs_a_fleet = (force, kind) == ("army", "overseas")
        yield Option(
            label=words("move", forces=_PLURALS[force], place=goal),
            order=f"MOVE {AMOUNT} {_PLURALS[force]} FROM {source} TO {goal}",
            group=words("group_move"),
            detail=words("move_overseas") if needs_a_fleet else "",
            cost={"moves": 1} | _leaving(force, source) | arriving,
            needs={_stack("fleet", goal): 1} if needs_a_fleet else {},
            amount=Amount(1, most, 1),
            target=places[goal],
            route=[places[source], places[goal]] if source in places else (),
            arrives=view.turn + 1,
        )


def _disbanding(view: View, force: Force, place: str) -> Iterator[Option]:
    yield Option(
        label=words("disband"),
        order=f"DISBAND {AMOUNT} {_PLURALS[force]} IN {place}",
        group=words("group_here"),
        detail=words("disband_detail", upkeep=view.rules.economy.upkeep),
        cost=_leaving(force, place),
        amount=Amount(1, view.board[place][view.player].count(force), 1),
    )


def _attacks(view: View, theatre: str) -> Iterator[Option]:
    turn = rehearsal(view, [])[0]
    ours = turn.board[theatre][view.player]
    fewest = max(ours.armies, 1)
    for power, there in view.board[theatre].items():
        if there.tokens and power != view.player:
            chances = {}
            for armies in range(fewest, fewest + _ARMIES_RATED):
                ours.armies = armies
                chances[armies] = odds_of(turn, view.player, Attack(power, theatre)).facts["chance"]
            yield Option(
                label=words("attack", power=power),
                order=f"ATTACK {power} IN {theatre}",
                group=words("group_attack"),
                detail=words("attack_detail", chances=chances),
                cost={"gold": view.rules.prices.attack, "attacks": 1},
                needs={_stack("army", theatre): 1},
            )


def _stances(view: View, theatre: str) -> Iterator[Option]:
    present, group = view.board[theatre], words("group_stance")
    if present[view.player].fleets:
        fights = theatre in view.declines
        order = f"NAVY {'FIGHT' if fights else 'DECLINE'} IN {theatre}"
        yield Option(label=words("navy", fights=fights), order=order, group=group)
    for power, there in present.items() if present[view.player].armies else ():
        if power not in (view.player, NEUTRAL) and (there.armies or there.tokens):
            yield Option(
                label=words("aid", power=power), order=f"AID {power} IN {theatre}", group=group
            )


def _at_home(view: View) -> Iterator[Option]:
    rules, group = view.rules, words("group_home")
    for force in _FORCES:
        price = rules.prices.of(force)
        yield Option(
            label=words("build", forces=_PLURALS[force]),
            order=f"BUILD {AMOUNT} {_PLURALS[force]}",
            group=group,
            detail=words("build_detail", upkeep=rules.economy.upkeep),
            cost={"gold": price, _stack(force, HOME): -1},
            amount=Amount(1, max(view.gold // price, 1), 1),
        )
    if rules.limits.taxes:
        yield Option(
            label=words("tax"),
            order=f"TAX {AMOUNT}",
            group=group,
            detail=words("tax_detail", unrest=rules.unrest.per_tax),
            cost={"gold": -rules.economy.tax},
            amount=Amount(1, rules.limits.taxes, 1),
        )
    if reforms := min(rules.limits.reforms, -(-view.unrest // rules.unrest.per_reform)):
        yield Option(
            label=words("reform"),
            order=f"REFORM {AMOUNT}",
            group=group,
            detail=words("reform_detail", unrest=rules.unrest.per_reform),
            cost={"gold": rules.prices.reform},
            amount=Amount(1, reforms, 1),
        )
