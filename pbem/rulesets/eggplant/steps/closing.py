"""After step 14. Ends temporary effects, destroys fallen factions and replaces lost leaders."""

from pbem.rulesets.eggplant.events.land import (
    FactionDestroyed,
    Homeless,
    NewLeader,
)
from pbem.rulesets.eggplant.factions import prisoners
from pbem.rulesets.eggplant.factions.characters import can_lead_troops
from pbem.rulesets.eggplant.state import Faction
from pbem.rulesets.eggplant.turn import Turn


def expire_effects(turn: Turn, faction: Faction) -> None:
    faction.effects = [effect for effect in faction.effects if effect.last_turn > turn.number]


def destroy_if_fallen(turn: Turn, faction: Faction) -> None:
    if _has_fallen(turn, faction):
        _destroy(turn, faction)


def choose_successor(turn: Turn, faction: Faction) -> None:
    if not faction.leader and faction.characters:
        heir = max(faction.characters.values(), key=lambda c: c.skills.get("Leadership", 0))
        faction.leader = heir.id
        turn.tell(NewLeader(heir.id, heir.name), faction.id)


def _has_fallen(turn: Turn, faction: Faction) -> bool:
    """Counts the faction's turns without a town, and returns whether it must now be destroyed."""
    faction.turns_without_town = 0 if faction.capital else faction.turns_without_town + 1
    if faction.capital:
        return False
    turns_left = turn.rules.settings.turns_without_town - faction.turns_without_town
    # A faction with no town lasts a few turns (a house rule), but only while one of its characters
    # can lead troops.
    if turns_left > 0 and any(map(can_lead_troops, faction.characters.values())):
        turn.tell(Homeless(turns_left), faction.id)
        return False
    return True


def _destroy(turn: Turn, faction: Faction) -> None:
    state = turn.state
    for place in list(turn.land[faction.id]):
        turn.change(place, owner="")
    for army in list(faction.armies.values()):
        turn.remove_army(army)
    state.prisoners = [p for p in state.prisoners if p.character.owner != faction.id]
    for prisoner in [p for p in state.prisoners if p.captor == faction.id]:
        prisoners.set_free(turn, prisoner)
    for other in state.factions.values():
        other.stances.pop(faction.id, None)
        other.peace_until.pop(faction.id, None)
        other.offers = [offer for offer in other.offers if faction.id not in (offer.by, offer.to)]
    faction.characters, faction.stances = {}, {}
    faction.queue, faction.kept_orders, faction.enchantments = [], [], []
    faction.leader, faction.destroyed = "", True
    turn.announce(FactionDestroyed(faction.id, faction.name))
