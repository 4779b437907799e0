"""Works out the summary in a commander's report, using only what their view holds."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from pbem.core.grids.hexes import distance
from pbem.rulesets.boragonet.events import AnyEvent, Badge, Destroyed, Shot
from pbem.rulesets.boragonet.rules import TICKS, Rules
from pbem.rulesets.boragonet.state import (
    NEUTRAL,
    NO_TASK,
    City,
    Commander,
    Guard,
    Hold,
    Sighting,
    Unit,
    cities_of,
)

_PRIZES_LISTED = 4


class Fight(Struct):
    """A summary of one unit's fighting: its enemies, its kills, and damage dealt and taken."""

    unit: Badge  # where it last fought
    foes: list[Badge] = []
    dealt: int = 0
    taken: int = 0
    kills: list[Badge] = []
    lost: bool = False


class Threat(Struct, frozen=True):
    city: str
    enemies: int
    garrisoned: bool


class Jam(Struct, frozen=True):
    """A city that cannot build, because a unit stands in it with no orders to leave."""

    city: str
    # The unit's owner and number.
    owner: str
    number: int


class Prize(Struct, frozen=True, order=True):
    """A neutral city that the player could capture.

    `hexes` is the distance from the city to the player's nearest unit. `number` identifies that
    unit.
    """

    hexes: int
    city: str
    number: int


class Briefing(Struct, frozen=True):
    level: int
    tp_to_next_level: int
    # A forecast of next turn's rp:
    income: int
    supply: int
    building: int
    balance: int
    fights: list[Fight]
    threats: list[Threat]
    jams: list[Jam]
    idle: list[int]
    prizes: list[Prize]


def brief(
    rules: Rules,
    me: Commander,
    all_cities: Sequence[City],
    friends: Sequence[Unit],
    sightings: Sequence[Sighting],
    events: Sequence[AnyEvent],
) -> Briefing:
    """Works out the summary for a commander's report: income, costs, threats and so on."""
    cities = cities_of(all_cities, me.handle)
    economy, level = rules.economy, rules.level(me.tp)
    income = TICKS * economy.city_yield * len(cities)
    supply = TICKS * economy.supply * len(me.units)
    building = economy.unit_cost * len(me.queue)
    # `friends` holds all the units of the alliance.
    held = {unit.at for unit in friends}
    threats = [
        Threat(city.name, near, city.at in held)
        for city in cities
        if (near := sum(distance(s.at, city.at) <= rules.combat.sight for s in current(sightings)))
    ]
    return Briefing(
        level=level,
        tp_to_next_level=level * rules.research.level_tp - me.tp,
        income=income,
        supply=supply,
        building=building,
        balance=me.rp + income - supply - me.research - building,
        fights=_fights(me.handle, events),
        threats=threats,
        jams=jams(me, cities, friends),
        idle=[unit.number for unit in me.units if unit.task == NO_TASK],
        prizes=_prizes(me, cities_of(all_cities, NEUTRAL)),
    )


def current(sightings: Iterable[Sighting]) -> list[Sighting]:
    """Returns only the sightings of enemies that were still in sight when the turn ended."""
    return [sighting for sighting in sightings if sighting.tick == TICKS]


def jams(me: Commander, cities: Iterable[City], friends: Iterable[Unit]) -> list[Jam]:
    staying = {u.at: u for u in friends if u.aboard is None and isinstance(u.task, Guard | Hold)}
    wanted = {plan.at for plan in me.queue}
    return [
        Jam(city.name, *staying[city.at].key)
        for city in cities
        if city.at in wanted and city.at in staying
    ]


def _prizes(me: Commander, neutral: Iterable[City]) -> list[Prize]:
    prizes = [
        min(Prize(distance(unit.at, city.at), city.name, unit.number) for unit in me.units)
        for city in neutral
        if me.units
    ]
    return sorted(prizes)[:_PRIZES_LISTED]


def _fights(handle: str, events: Sequence[AnyEvent]) -> list[Fight]:
    deaths = {(e.tick, _name(e.unit)) for e in events if isinstance(e, Destroyed)}
    fights: dict[int, Fight] = {}
    for shot in (event for event in events if isinstance(event, Shot)):
        fired = shot.unit.owner == handle
        own, foe = (shot.unit, shot.target) if fired else (shot.target, shot.unit)
        if own.owner != handle:
            continue
        fight = fights.setdefault(own.number, Fight(own))
        fight.unit = own
        if _name(foe) not in map(_name, fight.foes):
            fight.foes.append(foe)
        fatal = shot.hits > 0 and (shot.tick, _name(shot.target)) in deaths
        if fired:
            fight.dealt += shot.hits
            if fatal and _name(foe) not in map(_name, fight.kills):
                fight.kills.append(foe)
        else:
            fight.taken += shot.hits
            fight.lost |= fatal
    return [fights[number] for number in sorted(fights)]


def _name(unit: Badge) -> tuple[str, int]:
    return unit.owner, unit.number
