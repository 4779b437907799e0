"""Describes the regions, units, towns and battles that a faction knows about, for the atlas."""

from collections.abc import Iterator

from msgspec import structs

from pbem.core import atlas
from pbem.core.atlas import Battle, Piece, Survey, words
from pbem.core.picture import Shape
from pbem.rulesets.eggplant.events.war import BattleFought, BattleSeen
from pbem.rulesets.eggplant.forecast import intelligence
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.state import GARRISON, Region
from pbem.rulesets.eggplant.steps.sieges import town_defence
from pbem.rulesets.eggplant.view import View


def survey(view: View) -> Survey:
    return Survey(
        regions={at: _region(view, at, region) for at, region in view.knows.regions.items()},
        pieces=[*_own_units(view), *_coming_units(view), *_towns(view), *_strangers(view)],
        battles=list(_battles(view)),
        summary=words("summary", view=view),
        news=words("news", view=view),
    )


def _earlier(view: View, turn: int) -> int | None:
    return turn if turn < view.turn else None


def _region(view: View, at: Place, region: Region) -> atlas.Region:
    note = words(
        "region",
        region=structs.replace(region, town=None, coast=False),
        terrain=view.rules.terrain[region.terrain],
        in_the_open=not region.town,
        deposit=view.knows.surveys.get(at, False),
        queue=[work for work in view.faction.queue if work.at == at],
    )
    title = words("terrain", name=region.terrain)
    return atlas.Region(title, note, _earlier(view, view.knows.last_seen[at]))


def _own_units(view: View) -> Iterator[Piece]:
    me = view.faction
    for army in me.armies.values():
        note = words("army", army=army, race=me.race)
        yield Piece(army.id, f"{army.id} {army.name}".strip(), army.at, "army", me.id, note)
    for c in me.characters.values():
        note = words("character", c=c, leads=c.id == me.leader)
        yield Piece(c.id, f"{c.id} {c.name}", c.at, "person", me.id, note)


def _coming_units(view: View) -> Iterator[Piece]:
    """Yields an atlas Piece for each new army or character that will appear next turn."""
    me = view.faction
    numbers = {*me.armies, *me.characters, ""}
    # These units appear early in the turn, so the player can already give them orders.
    for work in me.queue:
        if work.ready and work.unit not in numbers:
            numbers.add(work.unit)
            shape: Shape = "army" if work.design else "person"
            name, note = words("coming_name", work=work), words("coming", work=work)
            yield Piece(work.unit, name, work.at, shape, me.id, note)


def _towns(view: View) -> Iterator[Piece]:
    me, own = view.faction, {town.at: town for town in view.towns}
    for at, region in view.knows.regions.items():
        if town := region.town:
            wins = 0 if region.owner else me.talks.get(at, 0)
            is_capital = at == me.capital
            facts = {"owner": region.owner, "own": own.get(at), "capital": is_capital, "wins": wins}
            note = words("town", town=town, defence=town_defence(view.rules, region), **facts)
            seen = _earlier(view, view.knows.last_seen[at])
            shape: Shape = "capital" if is_capital else "town"
            yield Piece(at, town.name, at, shape, region.owner, note, seen)


def _strangers(view: View) -> Iterator[Piece]:
    for seen in intelligence.sightings(view):
        army = seen.army
        if seen.has_left and army.owner == GARRISON:  # a garrison never marches, so it is no more
            continue
        name = f"{intelligence.label(army)} {army.name}".strip()
        note = words("foreign_army", army=army, has_left=seen.has_left)
        yield Piece(army.key, name, army.at, "army", army.owner, note, _earlier(view, seen.turn))
    for c in view.knows.characters:
        key = f"{c.owner}.{c.id}"
        yield Piece(key, f"{key} {c.name}", c.at, "person", c.owner, words("stranger", c=c))


def _battles(view: View) -> Iterator[Battle]:
    for e in view.events:
        if isinstance(e, BattleFought):
            names, numbered = e.principals, enumerate(e.battle.rounds, 1)
            yield Battle(
                e.at,
                words("battle_title", e=e, reader=view.faction.id),
                opening=words("battle_opening", e=e),
                rounds=[
                    words("battle_round", played=r, number=n, names=names) for n, r in numbered
                ],
                ending=words("battle_ending", e=e),
            )
        elif isinstance(e, BattleSeen):
            yield Battle(e.at, words("battle_seen", e=e), ending=words("event", e=e))
