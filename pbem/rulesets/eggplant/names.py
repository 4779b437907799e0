"""Lists the names that a faction can use in orders, such as its armies and towns.

grammar/eggplant.toml refers to the names by their kind, such as "building".
"""

from collections.abc import Iterator, Sequence

from pbem.core.parsing.orders import Order
from pbem.core.parsing.values import SEVERAL, Name
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.orders.matching import find, is_unit
from pbem.rulesets.eggplant.state import GARRISON, WILD
from pbem.rulesets.eggplant.view import View


def names(view: View, given: Sequence[Order]) -> Iterator[Name]:
    yield from _in_the_rules(view)
    yield from _own(view)
    yield from _places(view)
    yield from _foreigners(view)
    yield from _offers(view)
    yield from _made_by(view, given)


def reword(view: View, text: str) -> str:
    """Rewrites the text to use the GM's own names for troops, buildings and so on."""
    return view.rules.in_own_words(text)


def _in_the_rules(view: View) -> Iterator[Name]:
    rules = view.rules
    rituals = [name for name, ritual in rules.magic.rituals.items() if ritual.enabled]
    tables = {
        "building": list(rules.buildings),
        "element": list(rules.troops.elements),
        "troop": [*view.faction.designs, *rules.troops.elements],
        "terrain": list(rules.terrain),
        "class": list(rules.classes),
        "goods": list(rules.goods),
        "skill": list(rules.characters.skills),
        "ability": list(rules.abilities),
        "ritual": [*rituals, *(f"Dispel {name}" for name in rituals)],
    }
    yield from ((kind, name, name) for kind, table in tables.items() for name in table)
    for grade in rules.troops.qualities:
        yield from (("quality", f"{grade}{noun}", grade) for noun in ("", " troops", " quality"))
    for grade in rules.troops.equipment:
        for called in (f"{grade} equipment", f"equipment {grade}", f"{grade} gear"):
            yield "equipped", called, grade


def _own(view: View) -> Iterator[Name]:
    me = view.faction
    for army in me.armies.values():
        yield "army_role", "army", army.id
        yield "army_name", army.name, army.id
    if me.armies:
        for called in ("all armies", "all my armies", "every army"):
            yield "army_role", called, SEVERAL.join(me.armies)
    if len(me.armies) == 2:
        yield "army_role", "both armies", SEVERAL.join(me.armies)
    for character in me.characters.values():
        yield "character_name", character.name, character.id
        if character.kind != "Leader" or not me.leader:
            yield "character_role", character.kind, character.id
    if me.leader:
        yield "character_role", "leader", me.leader
    for work in me.queue:
        yield "queued", work.what, work.id
    yield from _next_levels(view)
    for town in view.towns:
        there = (character for character in me.characters.values() if character.at == town.at)
        yield from (("post", f"{character.id} {town.name}", town.name) for character in there)
        yield from (("town_role", called, town.name) for called in ("town", "city"))
        if town.at == me.capital:
            yield from (("town_role", called, town.name) for called in ("capital", "home"))


def _next_levels(view: View) -> Iterator[Name]:
    """Yields the phrases that a player may use for an upgrade, such as "Farm to level 2"."""
    levels: dict[str, set[int]] = {}
    for region in view.knows.regions.values():
        if region.owner == view.faction.id:
            for building, level in region.buildings.items():
                levels.setdefault(building, set()).add(level)
    for building, (level, *others) in levels.items():
        # "Farm to level 2" is offered only if all the faction's farms are at level 1.
        if not others:
            yield "upgrade_role", f"{building} to level {level + 1}", building


def _places(view: View) -> Iterator[Name]:
    for region in view.knows.regions.values():
        if region.ruin:
            yield "ruin_role", "ruin", "ruin"
        if region.town:
            yield "town", region.town.name, region.town.name
            if region.owner != view.faction.id:
                yield "foreign_town", region.town.name, region.town.name


def _foreigners(view: View) -> Iterator[Name]:
    for rival in view.rivals:
        yield from (("faction", called, rival.id) for called in (rival.id, rival.name))
    for army in view.knows.armies:
        by_owner = (army.owner, "enemy army")
        if army.owner not in WILD:
            owned = _by_owner(army.owner, army.id, "army")
            ways = (*by_owner, army.name, *owned)
            yield from (("foreign_army", called, army.key) for called in ways)
            yield from (("placed_army_role", f"{way} at {army.at}", army.key) for way in owned)
        elif army.owner != GARRISON:  # an order names these by their place
            yield from (("foreign_army", called, army.at) for called in by_owner)
    for seen in view.knows.characters:
        for called in (seen.name, *_by_owner(seen.owner, seen.id, seen.kind)):
            yield "foreigner", called, f"{seen.owner}.{seen.id}"
    for held in view.captives:
        if held.captor == view.faction.id:
            for called in ("prisoner", held.name, *_by_owner(held.owner, held.id, held.kind)):
                yield "captive", called, f"{held.owner}.{held.id}"


def _offers(view: View) -> Iterator[Name]:
    """Yields the ways to name an offer, such as "the deal" or "offer 3 from abysia"."""
    for offer in view.faction.offers:
        nouns = ["offer", "deal", f"offer {offer.number}"]
        if offer.pact:
            nouns += [offer.pact, f"{offer.pact} offer", f"offer of {offer.pact}"]
        for noun in nouns:
            by_sender = (f"{noun} {link} {offer.by}" for link in ("from", "with"))
            for called in (noun, f"{offer.by}'s {noun}", f"{offer.by} {noun}", *by_sender):
                yield "offer_role", called, str(offer.number)


def _by_owner(owner: str, number: str, kind: str) -> list[str]:
    """Lists ways to name a foreign unit by its owner, such as "abysia's spy" or "abysian army"."""
    adjective = f"{owner}n" if owner.endswith("a") else f"{owner}ian"
    parts = (number, kind, f"{kind} {number}")
    return [f"{whose} {part}" for whose in (owner, f"{owner}'s", adjective) for part in parts]


def _made_by(view: View, given: Sequence[Order]) -> Iterator[Name]:
    units = [*view.faction.armies.values(), *view.faction.characters.values()]
    numbers = {getattr(unit, "name", ""): getattr(unit, "id", "") for unit in units}
    for order in given:
        if isinstance(order, orders.MakeDesign):
            yield "troop", order.name, order.name
        elif isinstance(order, orders.Hire) and order.number:
            yield "character_role", order.kind, order.number
        elif isinstance(order, orders.Rename):
            who = numbers.get(find(order.who, filter(None, numbers)) or order.who, order.who)
            if is_unit(who, "A") or is_unit(who, "C"):
                yield "army_name" if is_unit(who, "A") else "character_name", order.name, who
            else:
                yield "town", order.name, order.name
