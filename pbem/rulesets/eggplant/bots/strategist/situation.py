"""`Situation` holds the strategist bot's knowledge and orders for this turn."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count, pairwise

from pbem.core.dice import Dice
from pbem.rulesets.eggplant.armies import travel
from pbem.rulesets.eggplant.factions.prerequisites import terrains_for
from pbem.rulesets.eggplant.orders.matching import unit_number
from pbem.rulesets.eggplant.places import Place, direction, distance
from pbem.rulesets.eggplant.rules import TOWN
from pbem.rulesets.eggplant.rules.strategist import Weights
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.state import GARRISON, WILD, Character, SeenArmy, Stack
from pbem.rulesets.eggplant.view import View
from pbem.rulesets.eggplant.view.records import OwnArmy

Unit = OwnArmy | Character

# An army's number is the bot's only memory of what it was raised for.
FIRST_PIONEER, FIRST_GARRISON = 40, 50
SCOUT_BOAT = "A39"
ACADEMY = "War Academy"
A_MARCH = 2  # the regions that foot cover in a turn
_TURNS_A_SIGHTING_HOLDS = 3
_A_HOST = 20  # TS


class Situation:
    def __init__(self, view: View, dice: Dice, weights: Weights, *, caretaker: bool) -> None:
        self.view, self.rules, self.me = view, view.rules, view.faction
        self.regions = view.knows.regions
        self.dice, self.weights, self.caretaker = dice, weights, caretaker
        self.orders: list[str] = []
        self.towns = [town.at for town in view.towns]
        self.foreign_towns = [
            at for at, region in self.regions.items() if region.town and region.owner != self.me.id
        ]
        self.buildings = Counter(name for at in view.land for name in self.regions[at].buildings)
        self.buildings.update(work.what for work in self.me.queue if work.kind == "building")
        self.is_homeless = not self.towns and all(work.what != TOWN for work in self.me.queue)
        self.favored = [
            name
            for name in self.rules.terrain
            if f"{TraitName.FAVORED_TERRAIN} ({name})" in self.me.traits
        ]
        self._numbers = {SCOUT_BOAT, *self.me.armies, *(work.unit for work in self.me.queue)}
        self._read_rivals()
        self._read_foreign_armies()
        self._read_own_armies()

        # What the campaign has settled, for the judgements that follow it.
        self.hosts: list[OwnArmy] = []  # the armies that have a commander, strongest first
        self.columns: list[OwnArmy] = []  # those that have none
        self.ends_at: dict[str, Place] = {}  # where each unit with a march will end the turn
        self.posts: dict[str, str] = {}  # the army that each commander rides with
        self.pledged = 0  # the money that characters will spend
        self.berths_wanted: dict[Place, int] = {}  # the room on ships that a host waits for

    def _read_rivals(self) -> None:
        self.enemies: list[str] = []
        self.allies: list[str] = []
        self.strangers: set[str] = set()
        for rival in self.view.rivals:
            if rival.destroyed:
                continue
            if "enemy" in (rival.my_stance, rival.their_stance):
                self.enemies.append(rival.id)
            elif rival.my_stance == rival.their_stance == "ally":
                self.allies.append(rival.id)
            else:
                self.strangers.add(rival.id)

    def _read_foreign_armies(self) -> None:
        knows = self.view.knows
        remembered = [
            seen.army
            for seen in knows.out_of_sight
            if not seen.has_left
            and (
                self.view.turn - seen.turn <= _TURNS_A_SIGHTING_HOLDS
                or self.regions[seen.army.at].town
                or self.regions[seen.army.at].ruin
            )
        ]
        # An army that has just slipped out of sight cannot be far away.
        self.lurking = [
            seen.army
            for seen in knows.out_of_sight
            if seen.has_left and seen.turn >= self.view.turn - 1 and seen.army.owner in self.enemies
        ]
        self.foreign_armies = [*knows.armies, *remembered]
        self.armies_at: dict[Place, list[SeenArmy]] = defaultdict(list)
        for army in self.foreign_armies:
            self.armies_at[army.at].append(army)
        self.foes = [army for army in self.foreign_armies if self.is_foe(army.owner)]
        self.invaders = [army for army in self.foes if army.owner not in WILD] + self.lurking
        self.warlords_seen = {(c.owner, c.at) for c in knows.characters if c.kind == "Warlord"}
        self.dangers = {army.at for army in self.foes}
        self.dangers.update(
            at for at, region in self.regions.items() if region.ruin and not self.in_sight(at)
        )

    def _read_own_armies(self) -> None:
        self.pioneers: list[OwnArmy] = []
        self.garrisons: dict[Place, OwnArmy] = {}
        self.field_armies: list[OwnArmy] = []
        for army in self.me.armies.values():
            number = unit_number(army.id)
            if army.id == SCOUT_BOAT and not army.ts:
                continue
            if FIRST_PIONEER <= number < FIRST_GARRISON:
                self.pioneers.append(army)
            elif number >= FIRST_GARRISON and army.at in self.towns:
                if self.garrisons.setdefault(army.at, army) is not army:
                    self.field_armies.append(army)
            else:
                self.field_armies.append(army)

    def say(self, order: str) -> None:
        self.orders.append(order)

    def is_foe(self, owner: str) -> bool:
        return owner in self.enemies or (owner in WILD and owner != GARRISON)

    def in_sight(self, place: Place) -> bool:
        return self.view.knows.last_seen[place] == self.view.turn

    def medium(self, place: Place) -> str:
        return self.rules.terrain[self.regions[place].terrain].medium

    def is_ship(self, stack: Stack) -> bool:
        return self.rules.troops.elements[stack.design.element].ship

    def strategy_at(self, place: Place) -> int:
        """The best Strategy skill among the bot's characters at the place, or 0."""
        present = (c for c in self.me.characters.values() if c.at == place)
        return max((c.skills.get("Strategy", 0) for c in present), default=0)

    def end_of(self, unit: Unit) -> Place:
        return self.ends_at.get(unit.id, unit.at)

    def ground_for(self, building: str) -> list[str]:
        return terrains_for(self.rules, building, self.me.habitat, self.me.home_terrain)

    def staff(self, kind: str) -> int:
        """Counts the bot's characters of class `kind`, including those queued to be hired."""
        serving = sum(character.kind == kind for character in self.me.characters.values())
        return serving + sum(work.what == kind for work in self.me.queue)

    def invaders_near(self, place: Place, regions: int) -> list[SeenArmy]:
        """Lists enemy factions' armies within a distance of `regions` from the place."""
        # Raiders are left out, because they never move.
        return [army for army in self.invaders if distance(army.at, place) <= regions]

    def threats_to(self, town: Place, regions: int) -> list[SeenArmy]:
        """Lists the foreign armies near the town that might attack it."""
        # Besides enemies, a large neutral army counts once it has left its own land, provided that
        # its owner is free to declare war.
        return self.invaders_near(town, regions) + [
            army
            for army in self.view.knows.armies
            if army.owner in self.strangers
            and distance(army.at, town) <= min(regions, A_MARCH + 1)
            and army.ts >= _A_HOST
            and self.regions[army.at].owner != army.owner
            and self.me.peace_until.get(army.owner, 0) <= self.view.turn + 1
        ]

    def new_army(self, lowest: int = 1) -> str:
        number = next(f"A{n}" for n in count(lowest) if f"A{n}" not in self._numbers)
        self._numbers.add(number)
        return number

    def gait(self, unit: Unit) -> travel.Gait:
        if isinstance(unit, Character):
            return travel.character_gait(self.rules, self.me.habitat, self.favored)
        return self.gait_of(unit.stacks)

    def gait_of(self, stacks: Iterable[Stack]) -> travel.Gait:
        return travel.army_gait(self.rules, list(stacks), self.favored)

    def march(self, unit: Unit, route: list[Place], gait: travel.Gait | None = None) -> None:
        """Sends the unit along a route, or halts it if the route is empty."""
        if route:
            # Record how far the unit will get this turn.
            covered = travel.regions_covered(gait or self.gait(unit), self.regions, route)
            self.ends_at[unit.id] = [unit.at, *route][covered]
        if route != unit.route or unit.agenda or unit.goal:
            steps = " ".join(direction(a, b) for a, b in pairwise([unit.at, *route]))
            self.say(f"MOVE {unit.id} {steps}" if route else f"HALT {unit.id}")
