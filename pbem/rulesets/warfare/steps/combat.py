"""Step 5: attacks (as in Struggle for Jotnjordh) and priests' sermons (a house rule)."""

from collections import deque

from msgspec import structs

from pbem.core.events import because
from pbem.rulesets.warfare.events import Enlisted, Fall, Fight, Spoils, Throws
from pbem.rulesets.warfare.figures import Powers
from pbem.rulesets.warfare.land import City, Piece, Square, Unit, as_text
from pbem.rulesets.warfare.orders import Attack, Preach, Sally
from pbem.rulesets.warfare.rules import Rules
from pbem.rulesets.warfare.turn import Command, Turn

UNDEFENDED = ("city", "monument")


def aimed_attacks(turn: Turn, nation: str) -> list[tuple[Command, Square]]:
    """Lists a nation's attacks and sermons in the order written, each with its target square.

    An order that aims off the map is recorded as failed.
    """
    return [
        (command, square)
        for command in turn.commands[nation]
        if isinstance(command.order, Attack | Sally | Preach)
        and (square := turn.square_ahead(command, command.order.direction))
    ]


def fight(turn: Turn) -> None:
    """Carries out all attacks and sermons, with the nations taking turns."""
    nations = turn.dice("lot").shuffled(turn.state.living)
    queues = [deque(aimed_attacks(turn, nation)) for nation in nations]
    while any(queues):
        for queue in queues:
            _strike_next(turn, queue)


def _strike_next(turn: Turn, queue: deque[tuple[Command, Square]]) -> None:
    while queue:
        (piece, order), square = queue.popleft()
        if turn.land.pieces.get(piece.at) is not piece:
            turn.fail(piece.owner, order, because("struck_first"))
            continue
        target = turn.land.pieces.get(square)
        if target is None or target.owner == piece.owner:
            turn.fail(piece.owner, order, because("no_enemy", square=as_text(square)))
        elif not isinstance(order, Preach):
            _attack(turn, piece, target)
        elif target.kind in UNDEFENDED:
            _preach(turn, piece, target)
        else:
            turn.fail(piece.owner, order, because("no_audience", square=as_text(square)))
        return


def defence(rules: Rules, powers: Powers, target: Piece) -> int:
    """Returns how many dice the target throws to defend itself against an army."""
    if target.kind == "priest":
        return powers.cultural
    times = {"army": 1, "fort": rules.combat.fort, "capital": rules.combat.capital}
    return powers.military * times.get(target.kind, 0)


def _throw(
    turn: Turn, piece: Piece, attack: int, target: Piece, defend: int
) -> tuple[bool, Throws]:
    """Throws both sides' dice, and returns whether the attacker won and what was thrown."""

    def pool(nation: str, dice: int) -> list[int]:
        # Each side has its own stream, so that its number of dice changes no other rolls.
        stream = turn.dice("combat", piece.owner, *piece.at, nation)
        return [stream.die(turn.rules.combat.die) for _ in range(dice)]

    record = Throws(piece.owner, target.owner, [])
    # After a tie, both throw again (house rule).
    while True:
        ours, theirs = pool(piece.owner, attack), pool(target.owner, defend)
        record.throws.append((ours, theirs))
        if sum(ours) != sum(theirs):
            return sum(ours) > sum(theirs), record


def _attack(turn: Turn, piece: Piece, target: Piece) -> None:
    attacker, defender = piece.owner, target.owner
    won, throws = True, None
    if dice := defence(turn.rules, turn.powers[defender], target):
        won, throws = _throw(turn, piece, turn.powers[attacker].military, target, dice)
    turn.remove(piece)
    if isinstance(piece, City):
        turn.land.put(City(attacker, "city", piece.at))
    refuge = _square_for_convert(turn, piece) if target.kind == "priest" else None
    turn.announce(
        Fight(
            attacker,
            "garrison" if isinstance(piece, City) else "army",
            piece.at,
            defender,
            target.kind,
            target.at,
            "won" if won else "converted" if refuge else "died",
        )
    )
    if throws:
        turn.tell(throws, attacker, defender)
    if won:
        _overrun(turn, piece, target)
    elif refuge:
        _enlist(turn, defender, refuge)


def _square_for_convert(turn: Turn, piece: Piece) -> Square | None:
    """Finds an empty square for an attacker whom a priest has converted."""
    squares = (piece.at, *turn.land.around[piece.at].values())
    return next(filter(turn.land.is_empty, squares), None)


def _enlist(turn: Turn, nation: str, at: Square, came_from: Square | None = None) -> None:
    name = turn.land.free_name(nation, "army")
    turn.land.put(Unit(nation, "army", at, name, came_from))
    turn.tell(Enlisted(name, at), nation)


def _overrun(turn: Turn, piece: Piece, target: Piece) -> None:
    turn.remove(target)
    if isinstance(piece, Unit):
        turn.land.put(structs.replace(piece, at=target.at, came_from=piece.at))
    else:
        _enlist(turn, piece.owner, target.at, came_from=piece.at)
    if target.kind == "capital":
        _end_nation(turn, target.owner, piece.owner)
    elif isinstance(target, City):
        turn.cities_lost[target.owner] += 1


def _end_nation(turn: Turn, loser: str, victor: str) -> None:
    for unit in turn.land.units(loser):
        turn.remove(unit)
    cities = turn.land.cities(loser)
    for city in cities:
        turn.land.put(City(victor, "fort" if city.kind == "fort" else "city", city.at))
    fallen, heir = turn.state.nations[loser], turn.state.nations[victor]
    lost = fallen.ledger
    spoils = Spoils(lost.unallocated, lost.economy, lost.warfare * turn.rules.combat.spoils // 100)
    heir.ledger.unallocated += spoils.unallocated
    heir.ledger.economy += spoils.economy
    heir.ledger.warfare += spoils.warfare
    heir.conquests += 1
    lost.unallocated = lost.economy = lost.warfare = lost.culture = 0
    fallen.fell_to = victor
    turn.announce(Fall(loser, victor, len(cities)))
    turn.tell(spoils, victor)


def _preach(turn: Turn, priest: Piece, city: Piece) -> None:
    ours, theirs = priest.owner, city.owner
    won, throws = _throw(
        turn, priest, turn.powers[ours].cultural, city, turn.powers[theirs].cultural
    )
    turn.announce(
        Fight(ours, "priest", priest.at, theirs, city.kind, city.at, "won" if won else "died")
    )
    turn.tell(throws, ours, theirs)
    if won:
        turn.land.put(structs.replace(city, owner=ours))
        turn.cities_lost[theirs] += 1
    else:
        turn.remove(priest)
