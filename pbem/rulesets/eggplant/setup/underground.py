"""Makes the underground: cave systems that wind outwards from their entrances."""

from pbem.core.dice import Stream
from pbem.core.grids import hexes
from pbem.core.grids.hexes import Hex
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.setup import surface
from pbem.rulesets.eggplant.setup.homes import Draft

# Digging goes on from one of the last few regions dug, which makes tunnels rather than halls.
_RECENT = 4


def dig(rules: Rules, dice: Stream, draft: Draft, regions: int) -> None:
    """Digs caves until the underground has `regions` regions."""

    def is_water(at: Hex) -> bool:
        return rules.terrain[draft.above[at]].medium == "water"

    def excavate(at: Hex) -> None:
        draft.below[at] = surface.CAVERN if is_water(at) else surface.UNDERGROUND

    free = dice.shuffled(
        at for at in draft.above if at not in draft.fixed and at not in draft.below
    )
    heights = [at for at in free if draft.above[at] in (surface.HILL, surface.MOUNTAIN)]
    wanted = max(len(draft.above) // rules.world.regions_per_cave, 1)
    sinkholes = [at for at in free if is_water(at)][: wanted // 4 + 1]
    for mouth in [*sinkholes, *heights[:wanted]][: max(regions - len(draft.below), 0)]:
        excavate(mouth)
        draft.caves[mouth] = None

    systems = [[mouth] for mouth in draft.caves]
    for system in systems:  # a home's hall is dug onwards from its walls
        system += [at for at in hexes.within(system[0], 2) if at in draft.below]
    while systems and len(draft.below) < regions:
        system = dice.choice(systems)
        start = dice.choice(system[-_RECENT:])
        rock = [at for at in hexes.neighbours(start) if at in draft.above and at not in draft.below]
        if rock:
            excavate(onward := dice.choice(rock))
            system.append(onward)
        else:
            system.remove(start)
            systems = [other for other in systems if other]
