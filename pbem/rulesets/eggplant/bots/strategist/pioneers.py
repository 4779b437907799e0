"""Gives orders to pioneers, the small armies that claim useful land and undefended towns."""

from pbem.rulesets.eggplant.bots.strategist.roads import roads_of, way_to
from pbem.rulesets.eggplant.bots.strategist.situation import Situation
from pbem.rulesets.eggplant.map.counting import why_not_counted
from pbem.rulesets.eggplant.places import Place, around, distance, is_underground
from pbem.rulesets.eggplant.rules import FOOD, TOWN
from pbem.rulesets.eggplant.view.records import OwnArmy

_TURNS_AFIELD = 3
_REGIONS_AFIELD = 4  # from the nearest town
_WELL_FED = 12  # the Food at which the store seldom runs out
_TURNS_TO_REPAY = 30  # it opens no mine with fewer left
_EMPTY_TOWN, _MINE, _SOURCE, _TOWN_SITE, _LOOKOUT = 10, 3, 1.5, 1, 0.3


def _food(now: Situation) -> int:
    coming = sum(work.what == "Farm" for work in now.me.queue)
    return now.view.forecast.attributes.food.total + coming + now.me.stock.get(FOOD, 0) // 10


def sources_wanted(now: Situation) -> list[str]:
    """The buildings that the bot needs for food and common resources, most pressing first."""
    staples = sorted(("Lumber Mill", "Quarry"), key=lambda name: now.buildings[name])
    extra = 1 if now.me.habitat == "aquatic" else 0
    most = min(now.weights.sources + extra, 1 + now.view.turn // 6)
    wanted = ["Farm"] if _food(now) < _WELL_FED else []
    wanted += [name for name in staples if now.buildings[name] < most]
    if not now.buildings["Iron Mine"]:
        wanted.append("Iron Mine")
    return [name for name in wanted if name in now.rules.buildings]


def mine_for(now: Situation, place: Place) -> str:
    """Names the building that would mine the region's deposit, or "" if none would pay."""
    deposit, region = now.view.knows.surveys.get(place), now.regions[place]
    if not deposit or now.view.turn + _TURNS_TO_REPAY > now.rules.settings.last_turn:
        return ""
    for name, building in now.rules.buildings.items():
        if building.deposit == deposit and name not in region.buildings:
            # A second source of the same goods adds only 1 to the roll.
            is_new = not now.buildings[name] and (
                deposit in now.view.prices or deposit == "raw mana"
            )
            if (is_new or deposit not in now.rules.resources) and region.terrain in now.ground_for(
                name
            ):
                return name
    return ""


def is_town_site(now: Situation, place: Place) -> bool:
    """Whether the bot could build a town here, and the town would count towards victory."""
    towns = now.towns + [work.at for work in now.me.queue if work.what == TOWN]
    medium = now.medium(place)
    if now.me.habitat == "aquatic":
        # Any army can reach the shore, so it builds there only once no more water towns count.
        in_water = sum(now.medium(town) == "water" for town in towns)
        has_enough = 0 < now.rules.settings.counted_sheltered_towns <= in_water
        is_habitable = medium == ("shore" if has_enough else "water")
    else:
        is_habitable = medium != "water"
    is_free = is_habitable and not now.regions[place].town
    return is_free and not why_not_counted(now.rules, now.regions, place, towns)


def claim_land(now: Situation) -> None:
    if now.pioneers:
        survey = _Survey(now)
        for pioneer in now.pioneers:
            survey.send(pioneer)


class _Survey:
    def __init__(self, now: Situation) -> None:
        self.now = now
        self.taken: set[Place] = set()
        self.terrains: set[str] = set()
        for name in sources_wanted(now):
            ground = now.ground_for(name)
            own = (now.regions[at] for at in now.view.land)
            if not any(r.terrain in ground and name not in r.buildings for r in own):
                self.terrains.update(ground)
        self.needs_site = not any(is_town_site(now, at) for at in now.view.land)
        self.watched = {beside for at in now.view.land for beside in around(at)}
        self.can_feed_more = _food(now) > _WELL_FED

    def send(self, pioneer: OwnArmy) -> None:
        now, roads = self.now, roads_of(self.now, pioneer)
        best, goal = 0.0, ""
        for place, turns in roads.within(_TURNS_AFIELD):
            merit = self._worth(place) / (1.5 + turns) * (1.2 if place in pioneer.route[-1:] else 1)
            if merit > best:
                best, goal = merit, place
        if goal:
            self.taken.update([goal])
            self.watched.update(around(goal))
            now.march(pioneer, roads.route_to(goal))
            if now.end_of(pioneer) == goal:
                now.say(f"CLAIM {pioneer.id}")
        elif not pioneer.route:
            now.march(pioneer, way_to(now, pioneer, now.towns) or [])

    def _worth(self, place: Place) -> float:
        now, region = self.now, self.now.regions[place]
        is_free = not region.owner or region.owner in now.enemies
        if not is_free or place in now.dangers or place in self.taken:
            return 0
        if region.town:
            return _EMPTY_TOWN if region.owner and place not in now.armies_at else 0
        worth = len(region.buildings) * _SOURCE + (_MINE if mine_for(now, place) else 0)
        from_town = min((distance(place, town) for town in now.towns), default=0)
        if from_town > _REGIONS_AFIELD:
            return worth / 2
        if region.terrain in self.terrains:
            worth += _SOURCE
        if self.needs_site and is_town_site(now, place):
            worth += _TOWN_SITE * min(remoteness(now, place), 8) / 8
        if self.can_feed_more and place not in self.watched and not is_underground(place):
            worth += _LOOKOUT * sum(at not in self.watched for at in around(place)) / 6
        return worth / (1 + from_town / 10)


def remoteness(now: Situation, place: Place) -> int:
    """Returns the distance from the place to the nearest known town that a rival owns."""
    owned = (at for at in now.foreign_towns if now.regions[at].owner)
    return min((distance(place, at) for at in owned), default=now.view.width)
