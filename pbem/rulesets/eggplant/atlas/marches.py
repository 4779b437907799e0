"""Works out where each unit can go, when it would arrive, and its odds against enemies there."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import structs

from pbem.core.atlas import PATH, Journey, Option, Step, Text, words
from pbem.core.events import Reason
from pbem.core.grids.routes import spread
from pbem.rulesets.eggplant.armies import travel
from pbem.rulesets.eggplant.atlas.trial import Trial
from pbem.rulesets.eggplant.forecast import intelligence
from pbem.rulesets.eggplant.forecast.encounters import Encounters, may_still_exist
from pbem.rulesets.eggplant.forecast.outlook import MOST_TURNS
from pbem.rulesets.eggplant.places import Place, direction
from pbem.rulesets.eggplant.state import GARRISON, WILD, Army, Character, LastSeen, Region
from pbem.rulesets.eggplant.steps import routing
from pbem.rulesets.eggplant.steps.conquest import why_not_take
from pbem.rulesets.eggplant.steps.routing import Unit

# Odds are given for battles that are this near, until they have taken ten receipts' work.
_TURNS_TO_BATTLE = 3
_MOST_WORK = 40_000


class _March(NamedTuple):
    """A unit's progress along a route: which turn it is, and where it has gone in that turn."""

    turn: int
    stretch: tuple[Place, ...] = ()  # the regions entered in that turn, up to its last foothold
    afloat: tuple[Place, ...] = ()  # those entered since, in which it cannot stop

    def on_to(
        self, place: Place, gait: travel.Gait, regions: Mapping[Place, Region]
    ) -> "_March | None":
        """Extends the march by one step, into `place`. Returns None if the unit cannot go there."""
        onward = (*self.afloat, place)
        if not gait.can_stop(regions[place]):
            furthest = max(gait.rules.movement.speeds.values())
            return self._replace(afloat=onward) if len(onward) < furthest else None
        for turn, stretch in ((self.turn, self.stretch + onward), (self.turn + 1, onward)):
            if travel.regions_covered(gait, regions, stretch) == len(stretch):
                return _March(turn, stretch)
        return None


class Marches:
    def __init__(self, trial: Trial) -> None:
        self._view, self._turn, self._me = trial.view, trial.turn, trial.me
        self._chart = routing.chart_of(self._turn, self._me)
        self._foes: dict[Place, list[LastSeen]] = {}  # with garrisons, which fight if provoked
        self._hostile: set[Place] = set()
        for place, sightings in intelligence.last_seen_in(trial.view).items():
            for seen in (seen for seen in sightings if may_still_exist(self._turn, seen)):
                if self._turn.hostile(self._me.id, seen.army.owner, place):
                    self._hostile.add(place)
                elif seen.army.owner != GARRISON:
                    continue
                self._foes.setdefault(place, []).append(seen)
        self._encounters = Encounters(self._view, self._me, _MOST_WORK)
        self._odds: dict[tuple[str, Place, bool], Reason] = {}
        self._trees: dict[str, dict[Place, Step]] = {}
        self.routes: list[dict[Place, Step]] = []

    def journeys(self, unit: Unit) -> list[Journey]:
        tree = self._tree(unit)
        if tree not in self.routes:
            self.routes.append(tree)
        routes, move = self.routes.index(tree), f"MOVE {unit.id} {PATH}"
        if not isinstance(unit, Army):
            return [Journey(label=words("move"), order=move, routes=routes)]
        claimant = structs.replace(unit, intent="claim")
        ends = {at: step.arrives for at, step in tree.items() if step.arrives}
        claims = [at for at in ends if not why_not_take(self._turn, claimant, at)]
        battles = {
            at: self._battle(unit, at, turn) for at, turn in ends.items() if at in self._foes
        }
        return [
            Journey(
                label=words("move"),
                order=move,
                routes=routes,
                details={at: odds for at, odds in battles.items() if at in self._hostile},
            ),
            Journey(
                label=words("move_and_claim"),
                order=f"{move} THEN CLAIM",
                routes=routes,
                only=claims,
                details={at: odds for at, odds in battles.items() if at in claims},
            ),
        ]

    def attacks(self, army: Army) -> Iterator[Option]:
        """Yields an ATTACK option for each visible hostile army that this army can soon reach."""
        tree = self._tree(army)
        for place in (at for at in tree if at in self._hostile):
            quarry = routing.quarry_in_sight(self._turn, self._me, place)
            if not quarry or not self._turn.hostile(self._me.id, quarry.owner, place):
                continue
            # The option shows the route that the army would really take.
            course = routing.plan_chase(self._turn, self._me, army, place)
            if isinstance(course, Reason) or course.route[-1:] != [place]:
                continue
            arrives = self._arrival(army, course.route)
            if arrives and arrives <= self._view.turn + _TURNS_TO_BATTLE:
                is_wild = quarry.owner in WILD  # so it never moves
                yield Option(
                    label=words("attack" if is_wild else "chase", name=intelligence.label(quarry)),
                    order=f"ATTACK {army.id} {place if is_wild else quarry.key}",
                    group=words("group_attack"),
                    detail=self._battle(army, place, arrives),
                    target=place,
                    route=[army.at, *course.route],
                    arrives=arrives,
                )

    def _battle(self, army: Army, place: Place, turn: int) -> Text:
        """Describes how the army would fare if it attacked the place alone in the given turn."""
        foes = self._foes[place]
        # For a battle many turns away, give only the enemy's strength.
        if turn > self._view.turn + _TURNS_TO_BATTLE:
            return words("far_battle", ts=sum(seen.army.ts for seen in foes))
        odds = self._odds_of(army, place, turn)
        if commander := self._commander_at_hand(army):
            led = self._odds_of(army, place, turn, commander)
            return words("battle_if_led", odds=odds, name=commander.id, chance=led.facts["chance"])
        return words("reason", reason=odds)

    def _odds_of(self, army: Army, place: Place, turn: int, *joiners: Character) -> Reason:
        key, foes = (army.id, place, bool(joiners)), self._foes[place]
        if key not in self._odds:
            self._odds[key] = self._encounters.odds_if_attacking(
                self._turn, army, place, foes, *joiners
            )
        odds = self._odds[key]
        return Reason(odds.code, odds.facts | {"turn": turn})

    def _commander_at_hand(self, army: Army) -> Character | None:
        """Returns a character who could join the army here and improve its command, or None."""
        riders = self._turn.riders(army)
        loose = [c for c in self._me.characters.values() if c.at == army.at and not c.army]
        strategists = [c for c in (*riders, *loose) if "Strategy" in c.skills]
        best = max(strategists, key=lambda c: c.skills["Strategy"], default=None)
        return best if best and not best.army else None

    def _tree(self, unit: Unit) -> dict[Place, Step]:
        if unit.id not in self._trees:
            self._trees[unit.id] = self._grow_tree(unit)
        return self._trees[unit.id]

    def _grow_tree(self, unit: Unit) -> dict[Place, Step]:
        """Finds the unit's quickest known route to each place.

        Returns {place: the last step of the route to it}.
        """
        regions, gait = self._turn.regions, travel.gait_of(self._turn.rules, self._me, unit)
        closed = self._chart.closed if isinstance(unit, Army) else ()
        # An army's route may end in an enemy's region, but never passes through one.
        dead_ends = self._hostile | self._chart.dangers if isinstance(unit, Army) else ()
        marches = {unit.at: _March(self._view.turn + 1)}

        def ways_on(here: Place) -> Iterator[tuple[Place, int]]:
            if here == unit.at or (here in marches and here not in dead_ends):
                for there in travel.exits(regions, here):
                    if there not in closed and not gait.obstacle(regions[here], regions[there]):
                        yield there, max(gait.effort(regions[there].terrain))

        tree = {}
        for place, _, before in spread(unit.at, ways_on):
            march = place != unit.at and marches[before].on_to(place, gait, regions)
            if march and march.turn <= self._view.turn + MOST_TURNS:
                marches[place] = march
                arrives = None if march.afloat else march.turn
                # A march is written as directions, so the unit takes exactly the route shown.
                tree[place] = Step(before, arrives, direction(before, place))
        return tree

    def _arrival(self, army: Army, route: Sequence[Place]) -> int | None:
        """Returns the turn in which the army would arrive, or None if it might not get there."""
        regions, gait = self._turn.regions, travel.gait_of(self._turn.rules, self._me, army)
        if any(at not in regions for at in route) or not self._hostile.isdisjoint(route[:-1]):
            return None
        march: _March | None = _March(self._view.turn + 1)
        for place in route:
            march = march and march.on_to(place, gait, regions)
        return march.turn if march else None
