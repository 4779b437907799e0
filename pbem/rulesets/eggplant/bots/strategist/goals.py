"""Scores a field army's possible goals: take a town, defend a town, or beat an army."""

from collections.abc import Iterator, Mapping
from math import ceil, inf
from typing import Literal, NamedTuple

from msgspec import structs

from pbem.rulesets.eggplant.battle.lineup import Ground
from pbem.rulesets.eggplant.bots.strategist import odds
from pbem.rulesets.eggplant.bots.strategist.odds import Party
from pbem.rulesets.eggplant.bots.strategist.roads import Roads, barred_towns
from pbem.rulesets.eggplant.bots.strategist.situation import A_MARCH, ACADEMY, Situation
from pbem.rulesets.eggplant.places import Place, around, distance
from pbem.rulesets.eggplant.state import GARRISON, WILD, SeenArmy, SeenTroops
from pbem.rulesets.eggplant.view.records import OwnArmy

Aim = Literal["take", "besiege", "land", "hold", "fight"]

_RAIDERS_WORTH = 0.15
_WORTH_CHASING = 0.25  # of the strength of its greatest army
_TURNS_OF_CHASE = 2  # it goes after no army that is further off
_DELAYED_WORTH = 0.6  # of a town that takes a siege or a landing first
_CLOSE_CALL = 0.85  # with a lower chance, its commander takes risks


class Goal(NamedTuple):
    worth: float
    aim: Aim
    at: Place
    route: list[Place]
    is_close: bool = False


class Appraisal:
    """Weighs the possible goals of one field army."""

    def __init__(
        self, now: Situation, host: OwnArmy, appetite: Mapping[str, float], start: Place = ""
    ) -> None:
        self.now, self.weights, self.host, self.appetite = now, now.weights, host, appetite
        self.start = start or host.at
        self.gait = now.gait(host)
        self.party = odds.own_party(now, host.stacks, now.strategy_at(host.at))

    def best(self, taken: set[Place]) -> Goal | None:
        """Returns the army's best goal, or None if all are worthless. Skips places in `taken`."""
        now, weights = self.now, self.weights
        towns = [at for at in now.foreign_towns if at not in taken and self._appetite_for(at)]
        prizes = {at: self._appetite_for(at) * town_worth(now, at) for at in towns}
        threatened = [at for at in now.towns if now.threats_to(at, 2 * A_MARCH)]
        places = {*towns, *threatened, *(army.at for army in now.foes)} - taken
        beaches = self._beaches(towns)
        roads = Roads(now, self.gait, self.start, self._stops())
        at_stake = (town_worth(now, at) * weights.defence_worth for at in threatened)
        richest = max([0, *prizes.values(), *at_stake]) * weights.persistence
        best, worth = None, 0.0
        weighed: set[Place] = set()
        for place, turns in roads.within(weights.horizon) if places else ():
            delay = max(ceil(turns), 1) - 1 + turns / 10  # the fraction favours the nearer of two
            nearness = weights.patience / (weights.patience + delay)
            # Nearer places come first, so the search can stop once no further one could be better.
            has_enough = worth >= richest * nearness or len(weighed) >= weights.towns_weighed
            if has_enough and turns > _TURNS_OF_CHASE:
                break
            if place not in places and place not in beaches:
                continue
            if self.host.route and distance(place, self.host.route[-1]) <= 1:
                nearness *= weights.persistence
            route = roads.route_to(place)
            goals: list[Goal] = []
            if place in places and prizes.get(place, inf) * nearness > worth:
                goals += self._goals_at(place, route, turns)
            if place in beaches and route and prizes[beaches[place]] * nearness > worth:
                goals += self._landings(beaches[place], route)
            for goal in goals:
                if goal.at in prizes:
                    weighed.add(goal.at)
                if goal.worth * nearness > worth:
                    worth = goal.worth * nearness
                    best = goal._replace(worth=worth)
        return best

    def _appetite_for(self, town: Place) -> float:
        if owner := self.now.regions[town].owner:
            return self.appetite.get(owner, 0)
        return 0 if self.now.me.talks.get(town) else 1  # its envoy is winning the town over

    def _beaches(self, towns: list[Place]) -> dict[Place, Place]:
        """Finds the places where a fleet could land troops, and maps each to the town beside it."""
        now = self.now
        if not self.gait.has_ships or now.me.habitat == "aquatic":
            return {}
        return {
            beach: town
            for town in towns
            for beach in around(town)
            if beach in now.regions and "water" not in (now.medium(beach), now.medium(town))
            if beach not in now.dangers and not now.regions[beach].town
        }

    def _stops(self) -> set[Place]:
        """Returns the places that the army's route must not pass through."""
        now, overrun = self.now, self.now.rules.movement.overrun
        # The route may pass through an enemy that is weak enough to be overrun.
        weak = {army.at for army in now.foes if army.ts * overrun <= self.host.ts}
        strong = {army.at for army in now.foes if army.ts * overrun > self.host.ts}
        shunned = {
            place
            for army in now.invaders
            if distance(army.at, self.start) > 1 and self._would_lose_to(army)
            for place in around(army.at)
        }
        return (now.dangers - weak) | strong | shunned | barred_towns(now)

    def _would_lose_to(self, army: SeenArmy) -> bool:
        enemy = odds.seen_party(self.now, [army])
        return odds.chance(self.now, enemy, self.party, Ground()) > self.weights.least_chance

    def _goals_at(self, place: Place, route: list[Place], turns: float) -> Iterator[Goal]:
        now = self.now
        from_the_sea = now.medium([self.start, self.start, *route][-2]) == "water"
        party = self.party._replace(landing=from_the_sea and bool(route))
        if place in now.towns:
            yield Goal(self._worth_of_holding(place, turns), "hold", place, route)
        if now.regions[place].town and place not in now.towns:
            if not self._is_too_late(place, turns):
                yield self._assault(party, place, route)
        elif foes := [army for army in now.armies_at.get(place, ()) if now.is_foe(army.owner)]:
            yield self._fight(party, foes, route, turns)

    def _is_too_late(self, town: Place, turns: float) -> bool:
        """Whether the bot would lose the game before this army could storm the town.

        `turns` is the length of the army's march.
        """
        left = turns_left_to_take(self.now, town)
        soonest = 2 if self.now.regions[town].owner in self.now.strangers else 1  # to declare war
        return left is not None and max(turns, soonest) > left

    def _landings(self, town: Place, route: list[Place]) -> Iterator[Goal]:
        assault = self._assault(self.party, town, route)
        if assault.aim == "take":
            yield Goal(assault.worth * _DELAYED_WORTH, "land", town, route)

    def _gamble(self, chance: float, prize: float) -> float:
        if chance < self.weights.least_chance:
            return 0
        return chance * prize - (1 - chance) * self.weights.defeat_cost * min(prize, 1)

    def _assault(self, party: Party, town: Place, route: list[Place]) -> Goal:
        """Returns a goal to storm the town, or to besiege it if storming is too risky."""
        now = self.now
        owner = now.regions[town].owner
        holders = [a for a in now.armies_at.get(town, ()) if a.owner == (owner or GARRISON)]
        if not holders and not now.in_sight(town):
            holders = [self._supposed_garrison(town)]
        relief = [
            army
            for army in [*now.foreign_armies, *now.lurking]
            if army.owner == owner and army not in holders and distance(army.at, town) <= A_MARCH
        ]

        def chance_on(ground: Ground) -> float:
            alone, helped = (
                odds.chance(now, party, odds.seen_party(now, side), ground) if side else 1
                for side in (holders, holders + relief)
            )
            return alone + (helped - alone) * self.weights.relief

        ground = odds.ground_at(now, town, walls=True)
        prize = self._appetite_for(town) * town_worth(now, town) * self._safety(town, ground)
        chance = chance_on(ground)
        is_last_chance = turns_left_to_take(now, town) is not None
        if is_last_chance and chance >= self.weights.forlorn_chance:  # a defeat costs it nothing
            return Goal(chance * prize, "take", town, route, chance < _CLOSE_CALL)
        can_besiege = owner and self.host.ts > sum(army.ts for army in holders)
        if chance >= self.weights.least_chance or not can_besiege:
            return Goal(self._gamble(chance, prize), "take", town, route, chance < _CLOSE_CALL)
        least = min(ground.defence, now.rules.settings.least_besieged_defence)
        chance = chance_on(structs.replace(ground, defence=least))
        return Goal(self._gamble(chance, prize) * _DELAYED_WORTH, "besiege", town, route)

    def _safety(self, town: Place, ground: Ground) -> float:
        """Returns how safe the town would be from counter-attack once taken. 1 is fully safe."""
        near = [a for a in self.now.invaders_near(town, 2 * A_MARCH) if a.at != town]
        if not near:
            return 1
        strongest = odds.seen_party(self.now, [max(near, key=lambda army: army.ts)])
        return 1 - self.weights.exposure * odds.chance(self.now, strongest, self.party, ground)

    def _supposed_garrison(self, town: Place) -> SeenArmy:
        now, owner = self.now, self.now.regions[town].owner
        usual = now.rules.world.garrisons.get("water" if now.medium(town) == "water" else "land")
        troops = tuple(SeenTroops(name, name, most) for name, (_, most) in (usual or {}).items())
        if owner:
            ts = self.weights.unseen_garrison * (2 if ACADEMY in now.regions[town].buildings else 1)
            return SeenArmy(owner, "", town, ts, troops)
        ts = sum(now.rules.troops.elements[t.element].ts * t.count for t in troops)
        return SeenArmy(GARRISON, "", town, ts, troops)

    def _worth_of_holding(self, town: Place, turns: float) -> float:
        """Scores sending this army to defend the town. `turns` is how long the march takes."""
        now = self.now
        invaders = now.threats_to(town, 2 * A_MARCH)
        if not invaders:
            return 0
        strongest = max(invaders, key=lambda army: army.ts)
        warning = max(ceil(distance(strongest.at, town) / A_MARCH), 1)
        if strongest.owner in now.strangers:  # it must declare war first
            warning += 1
        turns_late = max(ceil(turns) - warning, 0)
        if turns_late > 1:
            return 0
        enemy, ground = odds.seen_party(now, invaders), odds.ground_at(now, town, walls=True)
        garrison = odds.own_party(now, now.garrisons[town].stacks if town in now.garrisons else [])
        together = self.party._replace(troops=self.party.troops + garrison.troops)
        falls, falls_anyway = (odds.chance(now, enemy, s, ground) for s in (garrison, together))
        # A great host is not tied down by a small raid, or by an army that stays at home.
        urgency = min(sum(army.ts for army in invaders) * 3 / max(self.host.ts, 1), 1)
        if now.regions[strongest.at].town or strongest.owner in now.strangers or turns_late:
            urgency /= 2
        saved = (falls - falls_anyway) * town_worth(now, town) * self.weights.defence_worth
        return max(saved * urgency - falls_anyway * self.weights.defeat_cost / 2, 0)

    def _fight(self, party: Party, foes: list[SeenArmy], route: list[Place], turns: float) -> Goal:
        now, place = self.now, foes[0].at
        greatest = max((army.ts for army in now.field_armies), default=0)
        size = sum(army.ts for army in foes) / max(self.host.ts, greatest, 1)
        prize = 0.0
        if all(army.owner in WILD for army in foes):
            is_a_nuisance = now.regions[place].owner == now.me.id or now.regions[place].ruin
            prize = _RAIDERS_WORTH if is_a_nuisance and turns <= 1 else 0
        elif turns <= _TURNS_OF_CHASE and now.in_sight(place) and size >= _WORTH_CHASING:
            prize = min(size, 1.5) * self.weights.army_worth
            if turns <= 1:  # to drive it off also saves the town that it threatens
                prize += max(
                    (
                        self._worth_of_holding(town, 0)
                        for town in now.towns
                        if distance(town, place) <= 2 * A_MARCH
                    ),
                    default=0,
                )
        if not prize:
            return Goal(0, "fight", place, route)
        ground = odds.ground_at(now, place, walls=False)
        # A chase may run into any army that is near its quarry.
        others = [[army] for army in now.invaders_near(place, A_MARCH)]
        chance = min(
            odds.chance(now, party, odds.seen_party(now, side), ground) for side in [foes, *others]
        )
        return Goal(self._gamble(chance, prize), "fight", place, route, chance < _CLOSE_CALL)


def turns_left_to_take(now: Situation, town: Place) -> int | None:
    """Returns how many turns the bot has left to take the town, or None if there is no hurry."""
    if now.is_homeless:
        return now.rules.settings.turns_without_town - now.me.turns_without_town
    lead = now.view.domination
    if lead and lead.faction == now.regions[town].owner:
        left = lead.wins_on - now.view.turn
        return left if left <= now.weights.last_stand else None
    return None


def town_worth(now: Situation, town: Place) -> float:
    """Returns how much the bot values taking or holding a town. An ordinary town is worth 1."""
    # The bot assumes that a town with a War Academy is a capital.
    is_capital = town == now.me.capital or ACADEMY in now.regions[town].buildings
    # The bot's last town is worth double. So is any town once the bot has none.
    is_last_hope = now.towns in ([], [town])
    return (now.weights.capital_worth if is_capital else 1) * (2 if is_last_hope else 1)
