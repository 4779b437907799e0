"""Players that are programs. They see a view and write orders, as people do."""

from pbem.core.dice import Dice
from pbem.rulesets.eggplant import travel
from pbem.rulesets.eggplant.view import View


def builder(view: View, dice: Dice) -> str:
    """Raises a company, claims the land round about, and farms it."""
    me, regions = view.faction, view.knows.regions
    lines = []
    if not me.armies and not me.queue and me.capital:
        troops = "Aquatic Warriors" if me.habitat == "aquatic" else "Medium Infantry"
        lines.append(f"RECRUIT 3 {troops} AT {me.capital}")
    for army in me.armies.values():
        gait = travel.army_gait(view.rules, army.stacks)
        open_land = [
            place
            for place in travel.exits(regions, army.at)
            if not (regions[place].owner or regions[place].town or regions[place].ruin)
            and gait.can_enter(regions[army.at], regions[place])
        ]
        if open_land:
            lines += [f"MOVE {army.id} TO {dice('march').choice(open_land)}", f"CLAIM {army.id}"]
    queued = [work.at for work in me.queue]
    for place in view.land:
        farmland = regions[place].terrain in view.rules.buildings["Farm"].terrains
        if farmland and not regions[place].buildings and place not in queued:
            lines.append(f"BUILD Farm AT {place}")
    return "\n".join(lines)
