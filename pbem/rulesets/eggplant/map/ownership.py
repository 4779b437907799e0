"""Applies the effects of a region changing owner or losing a building."""

from collections.abc import Iterable, Mapping

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant.events.economy import WorkLost
from pbem.rulesets.eggplant.events.land import CapitalFell, TownFell
from pbem.rulesets.eggplant.factions.prisoners import hand_over_prisoners
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import TOWN
from pbem.rulesets.eggplant.state import Army, Faction, Region, Work
from pbem.rulesets.eggplant.turn import Turn


def town_name(region: Region) -> str:
    return region.town.name if region.town else ""


def hand_over(turn: Turn, place: Place, to: str) -> None:
    """Gives a region and its buildings to the faction `to`, or to nobody if `to` is empty.

    In that region, the old owner loses its prisoners and queued work.
    """
    before = turn.regions[place]
    turn.change(place, owner=to)
    if before.owner:
        loser = turn.state.factions[before.owner]
        _drop_works(turn, loser, place, salvaged=before.town is None)
        if before.town:
            _lose_town(turn, loser, place, to)
    if to and before.town and not turn.state.factions[to].capital:
        turn.state.factions[to].capital = place


def cede(turn: Turn, place: Place, to: str) -> None:
    """Gives a region to another faction peacefully."""
    region = turn.regions[place]
    # Remember the first giver: the town will count towards victory only for that faction.
    if region.town and not turn.rules.settings.ceded_towns_count:
        turn.state.ceded.setdefault(place, region.owner)
    hand_over(turn, place, to)


def announce_fall(turn: Turn, before: Region, victor: Army) -> None:
    """Tells everybody that a town was taken or razed, if the game has `public_news` on."""
    if before.town and turn.rules.settings.public_news:
        razed = victor.intent == "raze"
        # The news does not say where the town is.
        turn.announce(TownFell(before.town.name, before.owner, victor.owner, razed))


def destroy_buildings(turn: Turn, place: Place, names: Iterable[str]) -> dict[str, int]:
    """Destroys the named buildings, and returns {name: level} for every building lost.

    Destroying a Town also destroys every building that needs a town.
    """
    before, names = turn.regions[place], list(names)
    gone = {
        name: level
        for name, level in before.buildings.items()
        if name in names or (TOWN in names and turn.rules.buildings[name].in_town)
    }
    left = {name: level for name, level in before.buildings.items() if name not in gone}
    turn.change(place, buildings=left, town=before.town if TOWN in left else None)
    if TOWN in gone:
        turn.state.ceded.pop(place, None)
    if TOWN in gone and before.owner:
        owner = turn.state.factions[before.owner]
        _drop_works(turn, owner, place, salvaged=False)
        _lose_town(turn, owner, place, "")
    return gone


def salvage(
    turn: Turn, faction: Faction, cause: Reason, money: int, goods: Mapping[str, int]
) -> None:
    """Refunds a fixed percentage of `money` and `goods` to the faction."""
    percent = turn.rules.economy.salvage_percent
    saved = {name: amount * percent // 100 for name, amount in goods.items()}
    turn.book(faction, cause, money * percent // 100, saved)


def cancel_work(turn: Turn, faction: Faction, work: Work) -> None:
    faction.queue.remove(work)
    goods = {n: cost * work.ready + work.supplied.get(n, 0) for n, cost in work.resources.items()}
    cause = because("cancelled", work=work.id, what=work.what)
    salvage(turn, faction, cause, work.cost * work.ready + work.paid, goods)


def _drop_works(turn: Turn, faction: Faction, place: Place, *, salvaged: bool) -> None:
    for work in [work for work in faction.queue if work.at == place]:
        turn.tell(WorkLost(work.id, work.what, place), faction.id)
        if salvaged:
            cancel_work(turn, faction, work)
        else:
            faction.queue.remove(work)


def _lose_town(turn: Turn, faction: Faction, place: Place, to: str) -> None:
    hand_over_prisoners(turn, place, to)
    for work in faction.queue:
        if work.payer == place:
            work.payer = ""
    if faction.capital == place:
        faction.capital = next(iter(turn.towns(faction)), "")
        turn.shift_morale(faction, -turn.rules.morale.lost_with_capital)
        successor = town_name(turn.regions[faction.capital]) if faction.capital else ""
        turn.tell(CapitalFell(place, successor, faction.morale), faction.id)
