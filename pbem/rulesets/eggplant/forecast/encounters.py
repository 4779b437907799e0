"""Adds known foreign armies to a player's forecast, and estimates the battles."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from pbem.core.dice import Dice
from pbem.core.events import Reason, because
from pbem.rulesets.eggplant.armies import travel
from pbem.rulesets.eggplant.battle.lineup import Held
from pbem.rulesets.eggplant.battle.odds import battles_between, ground_of, work_of_a_battle
from pbem.rulesets.eggplant.battle.question import Party
from pbem.rulesets.eggplant.factions.characters import as_officer
from pbem.rulesets.eggplant.forecast import intelligence
from pbem.rulesets.eggplant.forecast.journeys import units_of
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.state import WILD, Army, Character, Faction, LastSeen
from pbem.rulesets.eggplant.steps import routing, sides
from pbem.rulesets.eggplant.turn import Turn
from pbem.rulesets.eggplant.view import View

# A battle is fought a few times, and if the result varies, many times. A receipt's work is bounded.
_FEW, _MANY = 10, 50
_MOST_WORK = 4_000  # battles, times the stacks and characters in each


def may_still_exist(turn: Turn, seen: LastSeen) -> bool:
    return seen.army.owner in WILD or not turn.state.factions[seen.army.owner].destroyed


class Encounters:
    def __init__(self, view: View, me: Faction, most_work: int = _MOST_WORK) -> None:
        self._view, self._me = view, me
        self._not_yet_placed = intelligence.last_seen_in(view)
        self._placed: dict[str, LastSeen] = {}  # by key
        self._work_left = most_work
        self.unseen: set[Place] = set()  # the regions that were guessed at
        self.uncertain: set[Place] = set()  # those, and the battlefields

    def add_what_lies_ahead(self, turn: Turn) -> None:
        """Adds to the forecast the regions and foreign armies that lie on the units' routes."""
        furthest = max(turn.rules.movement.speeds.values()) + 1
        for unit in units_of(self._me):
            for place in (unit.at, *unit.route[:furthest]):
                if place not in turn.regions:
                    gait = travel.gait_of(turn.rules, self._me, unit)
                    if guess := routing.chart_of(turn, self._me).guessed(gait).get(place):
                        turn.regions[place] = guess
                        self.unseen.add(place)
                        self.uncertain.add(place)
                for seen in self._not_yet_placed.pop(place, ()):
                    if may_still_exist(turn, seen):
                        self._place(turn, seen)

    def _place(self, turn: Turn, seen: LastSeen) -> Army:
        army = seen.army
        self._placed[army.key] = seen
        stacks = intelligence.guess_stacks(turn.rules, army)
        return turn.add_army(Army(army.owner, army.id, army.at, stacks))

    def fight(self, turn: Turn) -> dict[str, Reason | None]:
        """Estimates each of the faction's battles, and removes the side likelier to lose.

        Returns {army id: odds} for the faction's armies that fight.
        """
        foes: dict[Place, list[Army]] = defaultdict(list)
        for place in dict.fromkeys(army.at for army in self._me.armies.values()):
            for army in turn.armies_at(place):
                if army.key in self._placed and turn.hostile(self._me.id, army.owner, place):
                    foes[place].append(army)
        fighters: dict[str, Reason | None] = {}
        for place, enemies in foes.items():
            own = [army for army in self._me.armies.values() if army.at == place]
            # Only the first army in each battle gets the odds. The others get None.
            fighters |= dict.fromkeys(army.id for army in own)
            support = [army for army in self._me.armies.values() if army.supports == place]
            odds = fighters[own[0].id] = self._odds(turn, place, [*own, *support], enemies)
            self.uncertain.add(place)
            for army in own:
                keys = [army.key, *(rider.key for rider in turn.riders(army))]
                turn.setbacks |= dict.fromkeys(keys, because("fought"))
            for army in own if 0 <= int(odds.facts["chance"]) < 50 else enemies:
                turn.remove_army(army)
        return fighters

    def odds_if_attacking(
        self, turn: Turn, army: Army, place: Place, foes: Sequence[LastSeen], *joiners: Character
    ) -> Reason:
        """Forecasts the odds if the army attacked `foes` with no help from other armies.

        `joiners` are extra officers for the army. As a side effect, the foes are added to `turn` as
        armies.
        """
        enemies = [self._place(turn, seen) for seen in foes]
        return self._odds(turn, place, [army], enemies, *joiners)

    def _odds(
        self, turn: Turn, place: Place, own: list[Army], enemies: list[Army], *joiners: Character
    ) -> Reason:
        seen = [self._placed[army.key] for army in enemies]
        ours, theirs = Party("ours", "theirs"), Party("theirs", "ours")
        intelligence.enlist_own(ours, self._me, own)
        ours.officers += [as_officer(joiner, self._me) for joiner in joiners]
        for sighting in seen:
            intelligence.enlist_seen(theirs, self._view, sighting.army)
        ours.friendly = turn.friendly(self._me.id, place)
        theirs.friendly = turn.friendly(enemies[0].owner, place)
        camps = sides.Camp([self._me.id], own), sides.Camp([enemies[0].owner], enemies)
        return because(
            "ahead_battle",
            armies=", ".join(army.id for army in own),
            enemies=", ".join(dict.fromkeys(intelligence.label(s.army) for s in seen)),
            ts=sum(sighting.army.ts for sighting in seen),
            place=place,
            turn=turn.number,
            age=self._view.turn - min(sighting.turn for sighting in seen),
            chance=self._chance(turn, place, camps, ours, theirs),
        )

    def _chance(
        self, turn: Turn, place: Place, camps: tuple[sides.Camp, sides.Camp], *parties: Party
    ) -> int:
        """Returns the player's chance of winning the battle, in percent, by simulating it.

        The player's side must come first in `camps` and `parties`. Returns -1 if the forecast is
        too near its limit on simulated battles.
        """
        work = work_of_a_battle(*parties)
        # One forecast may simulate only so many battles.
        if self._work_left < work * _MANY:
            return -1
        region, defender = turn.regions[place], sides.defender(turn, place, camps)
        held: Held = "field" if defender else "nobody"
        defence = None
        if defender and sides.holds_town(turn, place, defender.principal):
            held, defence = intelligence.walls_of(turn.rules, region)
        ground = ground_of(turn.rules, region.terrain, held, defence)
        we_defend = defender is camps[0]
        attacker, holder = reversed(parties) if we_defend else parties
        battles = battles_between(turn.rules, attacker, holder, ground, Dice(b"forecast", place))
        our_side = 1 if we_defend else 0
        wins = (battle.sides[our_side].fate == "wins" for battle in battles)
        results = list(islice(wins, _FEW))
        if len(set(results)) > 1:
            results += islice(wins, _MANY - _FEW)
        self._work_left -= work * len(results)
        return 100 * sum(results) // len(results)
