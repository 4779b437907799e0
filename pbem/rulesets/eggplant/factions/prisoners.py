"""Characters who have been caught. They are held in their captor's nearest town."""

from pbem.rulesets.eggplant.events.land import Freed, PrisonerPassed
from pbem.rulesets.eggplant.factions.dossier import compile_dossier
from pbem.rulesets.eggplant.places import Place, distance
from pbem.rulesets.eggplant.state import Character, Faction, Prisoner
from pbem.rulesets.eggplant.turn import Turn


def capture(turn: Turn, character: Character, captor: Faction) -> None:
    """Makes a character the captor's prisoner. The caller must tell the players about it."""
    knew = compile_dossier(turn, turn.state.factions[character.owner])
    turn.remove_character(character)
    character.army = ""
    character.drop_orders()
    jail = min(turn.towns(captor), key=lambda town: distance(town, character.at), default="")
    turn.state.prisoners.append(Prisoner(character, captor.id, jail or character.at, knew))


def set_free(turn: Turn, prisoner: Prisoner) -> None:
    """Frees a prisoner, who returns to his faction's capital."""
    turn.state.prisoners.remove(prisoner)
    character = prisoner.character
    home = turn.state.factions[character.owner]
    character.at = home.capital or prisoner.held_at
    home.characters[character.id] = character
    turn.tell(Freed(character.key, character.name), home.id, prisoner.captor)


def hand_over_prisoners(turn: Turn, town: Place, to: str) -> None:
    """Passes a town's prisoners to the town's new owner, `to`.

    The new owner's own and allied characters go free. If `to` is empty, everybody goes free.
    """
    for prisoner in [p for p in turn.state.prisoners if p.held_at == town]:
        if to and not turn.allied(to, prisoner.character.owner):
            held, former = prisoner.character, prisoner.captor
            prisoner.captor = to
            turn.tell(PrisonerPassed(held.key, held.name, former, to), held.owner, former, to)
        else:
            set_free(turn, prisoner)
