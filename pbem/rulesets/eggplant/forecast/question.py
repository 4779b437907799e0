"""Answers #odds in a running game, where the question may name known armies and places."""

import re

from msgspec import structs

from pbem.core.dice import Dice
from pbem.core.errors import PbemError, did_you_mean
from pbem.core.events import Reason, because
from pbem.core.parsing.orders import OrderParser
from pbem.rulesets.eggplant.battle.odds import Odds, answer
from pbem.rulesets.eggplant.battle.question import Party, Question
from pbem.rulesets.eggplant.check import imagine
from pbem.rulesets.eggplant.forecast import intelligence
from pbem.rulesets.eggplant.orders.matching import find, same_name
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules.troops import Design
from pbem.rulesets.eggplant.state import GARRISON, WILD, Army, LastSeen
from pbem.rulesets.eggplant.view import View

# A line reaches `_read` in lower case, with spaces for its commas.
_PLACE = r"(\d{1,4}) (\d{1,4})(u?)"
_ARMY = r"(?:(?!and )([^\W\d_][\w-]*?)(?:'s)?(?:\. ?| ))??a(\d{1,5})"
_ARMIES = re.compile(rf"{_ARMY}(?: (?:and )?{_ARMY})*")

_BETWEEN_TROOPS = re.compile(r" (?:and )?(?=\d+ ?[x×]? \D)")  # in a list, as a report gives it


def odds_in_game(view: View, text: str, parser: OrderParser, dice: Dice) -> Odds:
    question = InformedQuestion(text, view, parser)
    return structs.replace(answer(view.rules, question, dice), notes=tuple(question.notes))


class InformedQuestion(Question):
    _HOW_TO_NAME_ARMIES = " Name an army as 'A1' or 'abysia.A3', and a place as 'AT 9,4'."

    def __init__(self, text: str, view: View, parser: OrderParser) -> None:
        self._view, self._me = view, imagine(view).factions[view.faction.id]
        self._sightings = intelligence.sightings(view)
        self._enlisted: set[tuple[str, str]] = set()
        self._owners: dict[str, str] = {}  # of each party's first army, by the party's name
        self._place: Place = ""
        self._defenders_place: Place = ""
        self._typed_terrain = self._typed_walls = False
        self.notes: list[Reason] = []
        super().__init__(text, view.rules.troops, view.rules.terrain, parser)

    def _read(self, line: str) -> None:
        """Reads one line of an #odds question, such as "A1 against abysia.A3"."""
        self._typed_terrain |= line.startswith("terrain ") or bool(find(line, self._terrains))
        self._typed_walls |= bool(re.fullmatch(r"(in )?(an? )?(town|fort)( \d+)?|encounter", line))
        if place := self._place_named(line.removeprefix("at ").removeprefix("in ")):
            self._place = place
        elif line.startswith("at "):
            towns = [r.town.name for r in self._view.knows.regions.values() if r.town]
            hint = did_you_mean(line[3:], towns) or " Write a town's name, or a place such as 9,4."
            raise PbemError(f"you know of no such place.{hint}")
        elif found := re.fullmatch(r"(?:attacker )?(.+?) (?:vs?\.?|against|attacks) (.+)", line):
            super()._read(f"attacker {found[1]}")
            super()._read(f"defender {found[2]}")
        elif (found := re.fullmatch(r"(.+) at (.+)", line)) and self._place_named(found[2]):
            self._read(found[1])
            self._read(found[2])
        else:
            super()._read(line)

    def _place_named(self, words: str) -> Place:
        regions = self._view.knows.regions
        if found := re.fullmatch(_PLACE, words):
            place = f"{int(found[1])},{int(found[2])}{found[3]}"
            if place not in regions:
                raise PbemError(f"you have not seen {place}. Give its TERRAIN instead.")
            return place
        return next(
            (at for at, r in regions.items() if r.town and same_name(r.town.name, words)), ""
        )

    def _read_for(self, party: Party, line: str) -> None:
        if _ARMIES.fullmatch(line) and not line.startswith("plan "):
            owner = self._me.id
            for found in re.finditer(rf"(?<!\S){_ARMY}(?!\S)", line):
                owner = found[1] or owner
                self._add_army(party, owner, f"A{int(found[2])}")
        elif named := [a for a in self._me.armies.values() if a.name and same_name(a.name, line)]:
            self._add_own(party, named[0])
        elif seen := [s for s in self._sightings if s.army.name and same_name(s.army.name, line)]:
            self._add_seen(party, seen[0])
        elif line[0].isdigit() and not find(line.partition(" ")[2], self._me.designs):
            for troops in _BETWEEN_TROOPS.split(line):
                super()._read_for(party, troops)
        elif line not in (GARRISON, f"the {GARRISON}"):  # whoever holds the place, as by default
            super()._read_for(party, line)

    def _add_army(self, party: Party, owner: str, number: str) -> None:
        if owner in (self._me.id, "my", "army"):
            if number not in self._me.armies:
                raise PbemError(f"you have no army {number}.")
            self._add_own(party, self._me.armies[number])
            return
        known = {intelligence.label(s.army).lower(): s for s in self._sightings}
        if not (seen := known.get(f"{owner}.{number}".lower())):
            names = [intelligence.label(s.army) for s in known.values() if s.army.owner not in WILD]
            hint = did_you_mean(f"{owner}.{number}", names) or " List its troops instead."
            raise PbemError(f"you have not seen {owner}.{number} lately.{hint}")
        self._add_seen(party, seen)

    def _add_own(self, party: Party, army: Army) -> None:
        self._note_army(party, army.owner, army.id, army.at)
        intelligence.enlist_own(party, self._me, [army])

    def _add_seen(self, party: Party, seen: LastSeen) -> None:
        army = seen.army
        self._note_army(party, army.owner, army.id, army.at)
        intelligence.enlist_seen(party, self._view, army)
        self.notes.append(
            because(
                "odds_sighting",
                army=intelligence.label(army),
                place=army.at,
                ts=army.ts,
                age=self._view.turn - seen.turn,
            )
        )

    def _note_army(self, party: Party, owner: str, number: str, at: Place) -> None:
        if (owner, number) in self._enlisted:
            raise PbemError(f"{number} is in this battle already; name it once.")
        self._enlisted.add((owner, number))
        self._owners.setdefault(party.name, owner)
        if party is self.defender:
            self._defenders_place = self._defenders_place or at

    def _design_for(self, party: Party, words: str) -> Design:
        if name := find(words, self._me.designs):
            party.race = party.race or self._me.race
            return self._me.designs[name]
        try:
            return super()._design_for(party, words)
        except PbemError:
            if hint := did_you_mean(words, self._me.designs):
                raise PbemError(f"you have no design called '{words}'.{hint}") from None
            raise

    def _complete(self) -> None:
        if self._place and not self.defender.stacks:
            self._add_holders(self._place)
        if place := self._place or self._defenders_place:
            self._take_ground(place)
        if any(note.code == "odds_sighting" for note in self.notes):
            self.notes.append(because("odds_guesses", skill=intelligence.GUESSED_SKILL))
        super()._complete()

    def _add_holders(self, place: Place) -> None:
        """Makes the defending side from the armies that were last seen at the place."""
        attacker = self._owners.get(self.attacker.name, self._me.id)
        allies = {r.id for r in self._view.rivals if r.my_stance == r.their_stance == "ally"}
        friends = {attacker, *allies} if attacker == self._me.id else {attacker}
        if attacker != self._me.id:
            for army in [army for army in self._me.armies.values() if army.at == place]:
                self._add_own(self.defender, army)
        for seen in intelligence.last_seen_in(self._view).get(place, ()):
            if seen.army.owner not in friends:
                self._add_seen(self.defender, seen)
        if not self.defender.stacks:
            raise PbemError(f"You know of no defenders at {place}. List some under DEFENDER.")

    def _take_ground(self, place: Place) -> None:
        """Sets the battle in `place`, and adds a note that says so."""
        region = self._view.knows.regions[place]
        holder = region.owner or GARRISON
        if not self._typed_terrain:
            self.terrain = region.terrain
        if not self._typed_walls and holder != self._owners.get(self.attacker.name):
            self.held, self.defence = intelligence.walls_of(self._view.rules, region)
        for party in (self.attacker, self.defender):
            party.friendly |= self._owners.get(party.name) == holder
        age = self._view.turn - self._view.knows.last_seen[place]
        town = region.town.name if region.town else ""
        self.notes.insert(0, because("odds_place", place=place, town=town, age=age))
