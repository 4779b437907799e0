"""Tells each faction which foreign armies came into sight, moved or went out of sight."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec import structs

from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.events.war import ArmySighted
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.state import GARRISON, WILD, Army, Faction, LastSeen, SeenArmy
from pbem.rulesets.eggplant.turn import Turn


class Sightings:
    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._crossed_by: dict[Place, list[str]] = defaultdict(list)
        for key, tracks in turn.tracks.items():
            for track in tracks:
                self._crossed_by[track.at].append(key)

    def report(
        self, faction: Faction, sight: Collection[Place], seen_before: Sequence[SeenArmy]
    ) -> None:
        """Tells a faction which foreign armies have appeared, moved or gone since last turn.

        It also updates the faction's memory of armies that are now out of sight.
        """
        before = {army.key: army for army in seen_before}
        now = {army.key: army for army in faction.knows.armies}
        passing = {key for place in sight for key in self._crossed_by.get(place, ())}
        lost: list[LastSeen] = []
        for key in sorted({*before, *now, *passing}):
            tracks = [track for track in self._turn.tracks.get(key, ()) if track.at in sight]
            sighting = self._sighting(before.get(key), tracks, now.get(key))
            if sighting and self._is_news(faction, sighting.army):
                self._turn.tell(sighting, faction.id)
            if sighting and not sighting.in_sight and sighting.army.owner != faction.id:
                when = self._turn.number if tracks else self._turn.number - 1
                lost.append(LastSeen(sighting.army, when))
        earlier = [
            seen
            for seen in faction.knows.out_of_sight
            if seen.army.key not in now and seen.army.key not in passing
        ]
        faction.knows.out_of_sight = self._remembered([*earlier, *lost], sight)

    def _remembered(self, armies: Sequence[LastSeen], sight: Collection[Place]) -> list[LastSeen]:
        """Returns the out-of-sight armies that the faction should go on remembering."""
        turns = self._turn.rules.settings.turns_armies_remembered
        looked_for = (
            structs.replace(s, has_left=True) if s.army.at in sight else s for s in armies
        )
        # An old sighting is forgotten only once the army is known to have left.
        return [
            seen
            for seen in looked_for
            if turns and not (seen.has_left and self._turn.number - seen.turn > turns)
        ]

    def _sighting(
        self, before: SeenArmy | None, tracks: Sequence[Army], now: SeenArmy | None
    ) -> ArmySighted | None:
        """Returns an event if a foreign army appeared, moved or went out of sight."""
        if before and now and before.at == now.at and not tracks:
            return None
        # Describe the army as it was last seen. What happened to it later is secret.
        army = now or (forces.as_seen(self._turn.rules, tracks[-1]) if tracks else before)
        assert army
        path = tuple(track.at for track in tracks) or ((now.at,) if now else ())
        return ArmySighted(army, path, before.at if before else "", in_sight=now is not None)

    def _is_news(self, faction: Faction, army: SeenArmy) -> bool:
        """Whether the faction should be told about this army's moves."""
        if army.owner in WILD:
            region = faction.knows.regions.get(army.at)
            # Garrisons and the guards of ruins never move.
            return army.owner != GARRISON and not (region and region.ruin)
        return army.owner != faction.id
