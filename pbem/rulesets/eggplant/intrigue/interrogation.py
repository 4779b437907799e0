"""What a faction may do with its prisoners."""

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.events.intrigue import Executed, Inquired
from pbem.rulesets.eggplant.factions import dossier, prisoners
from pbem.rulesets.eggplant.orders.matching import find
from pbem.rulesets.eggplant.rolls import roll_against, target
from pbem.rulesets.eggplant.state import Character, Faction, Prisoner
from pbem.rulesets.eggplant.turn import Turn

INTERROGATION = "Interrogation"


def _prisoner_named(turn: Turn, captor: str, name: str) -> Prisoner | Reason:
    held = {
        label: prisoner
        for prisoner in turn.state.prisoners
        if prisoner.captor == captor
        for label in (prisoner.character.name, prisoner.character.key)
    }
    found = name if name in held else find(name, held)
    return held[found] if found else because("no_such_prisoner", name=name)


def _question(
    turn: Turn, captor: str, asker: Character | None, order: orders.Interrogate
) -> Reason | None:
    """Questions a prisoner, or returns why he cannot be questioned."""
    prisoner = _prisoner_named(turn, captor, order.prisoner)
    if isinstance(prisoner, Reason):
        return prisoner
    key, handle = prisoner.character.key, prisoner.character.owner
    if reason := dossier.why_not_ask(turn.rules, handle, order.topic):
        return reason
    if asker and INTERROGATION not in asker.skills:
        return because("lacks_skill", character=asker.id, skill=INTERROGATION)
    if asker and asker.at != prisoner.held_at:
        return because("held_elsewhere", prisoner=key, place=prisoner.held_at)
    if key in turn.questioned:
        return because("already_questioned", prisoner=key)
    turn.questioned.add(key)
    level = asker.skills[INTERROGATION] if asker else turn.rules.intrigue.spies.authorities
    roll = roll_against(turn.dice("interrogation", key), target(level))
    turn.tell(Inquired(asker.id if asker else "", INTERROGATION, key, roll), captor)
    if roll.succeeded:
        # A prisoner knows only what was true when he was captured.
        turn.tell(dossier.answer(turn.rules, handle, prisoner.knew, order.topic), captor)
    return None


def _release(turn: Turn, faction: Faction, order: orders.Release) -> Reason | None:
    prisoner = _prisoner_named(turn, faction.id, order.prisoner)
    if isinstance(prisoner, Reason):
        return prisoner
    prisoners.set_free(turn, prisoner)
    return None


def _execute(turn: Turn, faction: Faction, order: orders.Execute) -> Reason | None:
    prisoner = _prisoner_named(turn, faction.id, order.prisoner)
    if isinstance(prisoner, Reason):
        return prisoner
    turn.state.prisoners.remove(prisoner)
    character = prisoner.character
    turn.tell(Executed(character.key, character.name, faction.id), faction.id, character.owner)
    return None


def deal_with_prisoners(turn: Turn) -> None:
    """Carries out INTERROGATE, then RELEASE and EXECUTE."""
    for faction, asker, order in turn.acting(orders.Interrogate):
        if reason := _question(turn, faction.id, asker, order):
            turn.fail(faction.id, order, reason)
    # If an order names no questioner, the local authorities ask the questions.
    turn.obey({orders.Interrogate: lambda turn, faction, o: _question(turn, faction.id, None, o)})
    turn.obey({orders.Release: _release, orders.Execute: _execute})
