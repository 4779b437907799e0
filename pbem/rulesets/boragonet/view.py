"""What a commander may know: the map, the allies' full details, and enemies in sight."""

from msgspec import Struct

from pbem.core.events import seen_by
from pbem.core.ruleset import Notices
from pbem.rulesets.boragonet.chart import chart_of
from pbem.rulesets.boragonet.digest import Briefing, brief
from pbem.rulesets.boragonet.events import AnyEvent
from pbem.rulesets.boragonet.outcome import Standing, standings
from pbem.rulesets.boragonet.rules import Rules
from pbem.rulesets.boragonet.state import City, Commander, Sighting, State, Unit


class View(Struct, frozen=True):
    rules: Rules
    turn: int
    terrain: tuple[str, ...]
    cities: list[City]
    standings: list[Standing]
    me: Commander
    allies: list[Commander]
    sightings: list[Sighting]
    events: list[AnyEvent]
    briefing: Briefing

    @property
    def friends(self) -> list[Unit]:
        return [unit for commander in (self.me, *self.allies) for unit in commander.units]

    @property
    def ports(self) -> list[str]:
        chart = chart_of(self.terrain, self.cities)
        return [city.name for city in self.cities if chart.is_coast(city.at)]

    @property
    def alliance_of(self) -> dict[str, str]:
        return {handle: row.alliance for row in self.standings for handle in row.commanders}


def view(state: State, notices: Notices, player: str) -> View:
    me = state.commanders[player]
    members = [c for c in state.commanders.values() if c.alliance == me.alliance]
    friends = [unit for member in members for unit in member.units]
    sightings = state.sightings[me.alliance]
    events = seen_by(notices, player)
    return View(
        rules=state.rules,
        turn=state.turn,
        terrain=state.terrain,
        cities=[City(city.name, city.at, city.owner) for city in state.cities],
        standings=standings(state),
        me=me,
        allies=[member for member in members if member is not me],
        sightings=sightings,
        events=events,
        briefing=brief(state.rules, me, state.cities, friends, sightings, events),
    )
