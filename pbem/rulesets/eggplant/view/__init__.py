"""What one player may know. Reports, maps, JSON, the order check and bots read only this."""

from typing import TYPE_CHECKING

from msgspec import structs

from pbem.core.events import seen_by
from pbem.core.ruleset import Notices
from pbem.rulesets.eggplant.armies import forces, travel
from pbem.rulesets.eggplant.events.economy import Booked
from pbem.rulesets.eggplant.factions import economy, prices
from pbem.rulesets.eggplant.map.counting import counted_towns
from pbem.rulesets.eggplant.map.hidden import as_seen_by
from pbem.rulesets.eggplant.orders.matching import unit_number
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.state import (
    Army,
    Character,
    Faction,
    Knowledge,
    Offer,
    Region,
    State,
)
from pbem.rulesets.eggplant.view.records import (
    Captive,
    Facts,
    Forecast,
    OwnArmy,
    OwnFaction,
    OwnTown,
    Rival,
)

if TYPE_CHECKING:
    from pbem.rulesets.eggplant.view.digest import Digest


class View(Facts):
    def digest(self) -> "Digest":
        """Works out the totals and warnings that report templates use."""
        from pbem.rulesets.eggplant.view.digest import Digest  # only reports need it

        return Digest(self)


def view(state: State, notices: Notices, player: str) -> View:
    rules, faction = state.rules, state.factions[player]
    knows = _knowledge(state, faction)
    land = {at: region for at, region in knows.regions.items() if region.owner == player}
    events = seen_by(notices, player)
    return View(
        turn=state.turn,
        width=state.width,
        height=state.height,
        faction=_own_faction(rules, faction),
        land=list(land),
        towns=_own_towns(state, faction, land),
        forecast=_forecast(rules, faction, land),
        knows=knows,
        rivals=[
            _rival(faction, other) for other in state.factions.values() if other is not faction
        ],
        captives=_captives(state, player),
        ledger=[event for event in events if isinstance(event, Booked)],
        events=[event for event in events if not isinstance(event, Booked)],
        offers_made=_offers_made(state, player),
        prices=prices.price_list(rules, faction.demand),
        domination=state.domination,
        ending=state.ending,
        rules=rules,
    )


def _knowledge(state: State, faction: Faction) -> Knowledge:
    """Returns what the faction knows, adding any unseen region where it has a unit."""
    knows = faction.knows
    units: list[Army | Character] = [*faction.armies.values(), *faction.characters.values()]
    # A GM's edit can put a unit on land that the faction has never seen.
    new = {
        unit.at: as_seen_by(state.rules, faction, state.regions[unit.at], unit.at)
        for unit in units
        if unit.at not in knows.regions
    }
    if not new:
        return knows
    last_seen = knows.last_seen | dict.fromkeys(new, state.turn)
    return structs.replace(knows, regions=knows.regions | new, last_seen=last_seen)


def _own_faction(rules: Rules, faction: Faction) -> OwnFaction:
    armies, characters = faction.armies, faction.characters
    fields = {name: getattr(faction, name) for name in OwnFaction.__struct_fields__}
    fields["armies"] = {n: _own_army(rules, armies[n]) for n in sorted(armies, key=unit_number)}
    fields["characters"] = {n: characters[n] for n in sorted(characters, key=unit_number)}
    return OwnFaction(**fields)


def _own_army(rules: Rules, army: Army) -> OwnArmy:
    return OwnArmy(
        **structs.asdict(army),
        ts=forces.strength(rules, army.stacks),
        upkeep=forces.upkeep(rules, army.stacks),
        speed=travel.army_gait(rules, army.stacks).speed,
    )


def _own_towns(state: State, faction: Faction, land: dict[Place, Region]) -> list[OwnTown]:
    rules, counted = state.rules, counted_towns(state, land)
    towns = [
        OwnTown(at, region.town.name, economy.limits(rules, faction, at, region), at in counted)
        for at, region in land.items()
        if region.town
    ]
    return sorted(towns, key=lambda town: (town.at != faction.capital, town.name))


def _forecast(rules: Rules, faction: Faction, land: dict[Place, Region]) -> Forecast:
    attributes = economy.attributes(rules, faction, land)
    upkeep = economy.army_upkeep(rules, faction) + economy.building_upkeep(rules, land)
    return Forecast(attributes, economy.income(rules, attributes.wealth), upkeep)


def _rival(me: Faction, other: Faction) -> Rival:
    mine, theirs = me.stances.get(other.id, "neutral"), other.stances.get(me.id, "neutral")
    return Rival(other.id, other.name, other.race, other.destroyed, mine, theirs)


def _captives(state: State, player: str) -> list[Captive]:
    return [
        Captive(c.owner, c.id, c.name, c.kind, p.captor, p.held_at if p.captor == player else "")
        for p in state.prisoners
        if player in (p.captor, (c := p.character).owner)
    ]


def _offers_made(state: State, player: str) -> list[Offer]:
    standing = (offer for faction in state.factions.values() for offer in faction.offers)
    return [structs.replace(offer, number=0) for offer in standing if offer.by == player]
