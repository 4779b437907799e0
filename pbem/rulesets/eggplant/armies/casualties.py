"""Handles an army's losses: drowns troops left without ships, and removes an empty army."""

from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.battle.cargo import overboard
from pbem.rulesets.eggplant.events.land import CharacterDrowned, Drowned
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.state import Army
from pbem.rulesets.eggplant.turn import Turn


def at_sea(turn: Turn, place: Place) -> bool:
    return turn.rules.terrain[turn.regions[place].terrain].medium == "water"


def after_losses(turn: Turn, army: Army) -> None:
    """Drowns troops that have lost their ships, and removes the army if no troops are left."""
    if at_sea(turn, army.at):
        _drown_cargo(turn, army)
    if not army.stacks:
        break_up(turn, army)


def break_up(turn: Turn, army: Army) -> None:
    """Removes an army. If it is a land faction's army at sea, the characters with it drown."""
    riders = turn.riders(army)
    turn.remove_army(army)
    if riders and at_sea(turn, army.at) and turn.state.factions[army.owner].habitat == "land":
        for character in riders:
            turn.remove_character(character)
            turn.tell(CharacterDrowned(character.id, character.name), army.owner)


def _drown_cargo(turn: Turn, army: Army) -> None:
    stacks = {stack.design: stack for stack in army.stacks}
    drowned = overboard(turn.rules.troops, [(s.design, s.count) for s in army.stacks])
    for design, count in drowned.items():
        forces.remove_troops(army, stacks[design], count)
        turn.tell(Drowned(army.id, design.name, count), army.owner)
