"""Step 12. Global enchantments take effect. Priests who have Holy Path detect relics."""

from collections.abc import Mapping
from functools import partial

from pbem.core.events import because
from pbem.core.grids import hexes
from pbem.rulesets.eggplant.events.magic import EnchantmentEnded, EnchantmentHolds, RelicsSensed
from pbem.rulesets.eggplant.places import (
    DOWN,
    UP,
    Place,
    around,
    distance,
    hex_of,
    is_underground,
    map_order,
    other_level,
)
from pbem.rulesets.eggplant.rules import RELICS
from pbem.rulesets.eggplant.rules.magic_and_events import Enchantment
from pbem.rulesets.eggplant.state import Effect, Faction
from pbem.rulesets.eggplant.steps.rituals import spent
from pbem.rulesets.eggplant.turn import Turn

HOLY_PATH = "Holy Path"


def apply_enchantments(turn: Turn) -> None:
    for faction in turn.factions:
        for name in list(faction.enchantments):
            _keep_up(turn, faction, name, turn.rules.magic.enchantments[name])


def _keep_up(turn: Turn, faction: Faction, name: str, spell: Enchantment) -> None:
    if any(amount > faction.stock.get(goods, 0) for goods, amount in spell.upkeep.items()):
        faction.enchantments.remove(name)
        turn.announce(EnchantmentEnded(name, faction.id, ""))
        return
    turn.book(faction, because("upkeep_of", what=name), goods=spent(spell.upkeep))
    affect(turn, faction, name, spell.caster, turns=1)
    for other in turn.factions:
        if not turn.allied(faction.id, other.id):
            affect(turn, other, name, spell.rivals, turns=1)
    turn.announce(EnchantmentHolds(name, faction.id, spell.caster, spell.rivals))


def affect(
    turn: Turn, faction: Faction, cause: str, modifiers: Mapping[str, int], turns: int
) -> None:
    """Raises or lowers the faction's wealth, food or resources for `turns` turns."""
    for attribute, amount in modifiers.items():
        faction.effects.append(Effect(f"the {cause}", attribute, amount, turn.number + turns))


def sense_relics(turn: Turn) -> None:
    priests = [c for f in turn.factions for c in f.characters.values() if HOLY_PATH in c.qualities]
    if not priests:
        return
    relics = (place for place, deposit in turn.state.deposits.items() if deposit == RELICS)
    sources = sorted(relics, key=map_order)  # of those equally near, the first is sensed
    for priest in priests:
        surveys = turn.state.factions[priest.owner].knows.surveys
        hidden = [place for place in sources if surveys.get(place) != RELICS]
        if hidden:
            nearest = min(hidden, key=partial(distance, priest.at))
            sensed = RelicsSensed(priest.id, priest.name, _bearing(priest.at, nearest))
            turn.tell(sensed, priest.owner)


def _bearing(here: Place, there: Place) -> str:
    if here == there:
        return ""
    if there == other_level(here):
        return UP if is_underground(here) else DOWN
    gaps = [_gap_squared(place, there) for place in around(here)]
    return hexes.DIRECTIONS[gaps.index(min(gaps))]


def _gap_squared(a: Place, b: Place) -> int:
    """Returns the square of the straight-line distance between two places.

    The distance is measured in half hexes.
    """
    (ax, ay), (bx, by) = hex_of(a), hex_of(b)
    # Measuring in half hexes makes the square a whole number.
    return 3 * (ax - bx) ** 2 + (2 * (ay - by) + ax % 2 - bx % 2) ** 2
