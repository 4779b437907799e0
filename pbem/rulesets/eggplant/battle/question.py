"""Reads a player's description of a battle, so that the battle's odds can be estimated.

games/eggplant/odds.txt shows the format.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from pbem.core.errors import PbemError, did_you_mean
from pbem.core.parsing.orders import OrderParser
from pbem.core.text import split_lines, tidy
from pbem.rulesets.eggplant.battle.lineup import HEALING, SERMON, Force, Held, Officer, Side
from pbem.rulesets.eggplant.orders import SetPlan
from pbem.rulesets.eggplant.orders.matching import find
from pbem.rulesets.eggplant.orders.plan import Plan
from pbem.rulesets.eggplant.rules.troops import AVERAGE, BASIC, Design, TroopRules

MOST_LINES = 200
LONGEST_LINE = 200
MOST_STACKS = 20
MOST_OFFICERS = 5
MOST_IN_A_STACK = 100_000

_SKILLS = ("Strategy", "Leadership", "Intelligence Analysis", "Martial Skill", "Fortitude")
_FOR_A_DESIGN = " Write a design as its element and grades: 'Medium Infantry TROOPS Good'."
_USUAL_FORTITUDE = 10
_PLAN_WORDS = "plan|open|winning|losing|retreat|risk|day|night|pursue|hold|desperate"
_SIDE_WORDS = ("CHARACTER", "PLAN", "NO WAY OUT", "LANDING", "MONSTERS", "RACIAL ENEMY")
_GROUND_WORDS = ("ATTACKER", "DEFENDER", "TERRAIN", "TOWN", "FORT", "ENCOUNTER", "FRIENDLY")


@dataclass
class Party:
    """One side in an imagined battle, built up line by line from a player's description."""

    name: str
    enemy: str
    stacks: dict[Design, int] = field(default_factory=dict)
    officers: list[Officer] = field(default_factory=list)
    plan_words: str = ""
    plan: Plan = field(default_factory=Plan)
    hatred: int = 0
    way_out: bool = True
    landing: bool = False
    monsters: bool = False
    friendly: bool = False
    # These two are set by a real army. With no `race`, the side's `name` is used instead.
    race: str = ""
    racial_enemies: dict[str, int] = field(default_factory=dict)

    def add_troops(self, design: Design, count: int) -> None:
        self.stacks[design] = self.stacks.get(design, 0) + count

    def side(self, *, afloat: bool, enemy_race: str = "") -> Side:
        hated = {enemy_race or self.enemy: self.hatred} if self.hatred else {}
        force = Force(
            tuple(sorted(self.stacks.items(), key=lambda stack: stack[0].name)),
            tuple(self.officers),
            self.plan,
            race=self.race or self.name,
            racial_enemies=self.racial_enemies | hated,
            landed=self.landing,
            afloat=afloat,
        )
        way_out = self.way_out and not self.monsters
        return Side((force,), way_out, self.friendly, self.monsters, not self.monsters)


class Question:
    _HOW_TO_NAME_ARMIES = " Only #odds in a running game can name armies, so list what they hold."

    def __init__(
        self, text: str, troops: TroopRules, terrains: Iterable[str], parser: OrderParser
    ) -> None:
        self._troops, self._terrains, self._parser = troops, list(terrains), parser
        self._party: Party | None = None
        self.attacker = Party("attacker", "defender")
        self.defender = Party("defender", "attacker")
        self.terrain = "plains" if "plains" in self._terrains else next(iter(self._terrains))
        self.held: Held = "field"
        self.defence: int | None = None

        lines = [line for line in split_lines(text) if line.strip()]
        if len(lines) > MOST_LINES:
            raise PbemError(f"A battle may take at most {MOST_LINES} lines; send a shorter one.")
        for line in lines:
            if words := _plain(line):
                try:
                    if len(words) > LONGEST_LINE:
                        raise PbemError(
                            f"a line may hold at most {LONGEST_LINE} characters; shorten it."
                        )
                    self._read(words)
                except PbemError as error:
                    raise PbemError(f"In '{words[:60]}': {error}") from None
        self._complete()

    def _complete(self) -> None:
        for party in (self.attacker, self.defender):
            if not party.stacks:
                raise PbemError(
                    f"The {party.name} has no troops. Write {party.name.upper()} on a line, "
                    "and under it lines such as '10 Medium Infantry'."
                )

    def _read(self, line: str) -> None:
        if found := re.fullmatch(r"(?:the )?(attack|defend)ers?(?: (.+))?", line):
            self._party = self.attacker if found[1] == "attack" else self.defender
            if found[2]:
                self._read(found[2])
        elif found := re.fullmatch(r"(?:in )?(?:an? )?(town|fort)(?: (\d\d?))?", line):
            self.held = "town" if found[1] == "town" else "fort"
            self.defence = int(found[2]) if found[2] else None
        elif line == "encounter":
            self.held, self.defence = "nobody", None
        elif line.startswith("terrain ") or find(line, self._terrains):
            self.terrain = _one_of(line.removeprefix("terrain "), self._terrains, "terrain")
        elif self._party is None:
            hint = did_you_mean(line.split()[0], _GROUND_WORDS)
            raise PbemError(f"this must come under a line that says ATTACKER or DEFENDER.{hint}")
        else:
            self._read_for(self._party, line)

    def _read_for(self, party: Party, line: str) -> None:
        if found := re.fullmatch(r"(\d+)(?: ?[x×])? (.+)", line):
            self._add_troops(party, int(found[1]), found[2])
        elif found := re.fullmatch(r"(?:character|commander)\b(.*)", line):
            _add_officer(party, found[1])
        elif re.match(rf"({_PLAN_WORDS})\b", line):
            party.plan_words += " " + re.sub(r"^plan\b( a\d+\b)?", "", line)
            order = self._parser.parse(tidy(f"PLAN A1 {party.plan_words}"))
            assert isinstance(order, SetPlan)
            party.plan = order.plan
        elif found := re.fullmatch(r"racial enemy(?: (\d))?", line):
            party.hatred = int(found[1] or 1)
        elif line == "no way out":
            party.way_out = False
        elif line in ("landing", "monsters", "friendly"):
            setattr(party, line, True)
        else:
            hint = did_you_mean(line.split()[0], _SIDE_WORDS + _GROUND_WORDS)
            remedy = hint or (
                " Troops are written as '10 Medium Infantry', and a commander as 'CHARACTER "
                f"Strategy 12'.{self._HOW_TO_NAME_ARMIES}"
            )
            raise PbemError(f"this is not part of a battle.{remedy}")

    def _add_troops(self, party: Party, count: int, words: str) -> None:
        if not 0 < count <= MOST_IN_A_STACK:
            raise PbemError(f"give from 1 to {MOST_IN_A_STACK:,} elements.")
        party.add_troops(self._design_for(party, words), count)
        if len(party.stacks) > MOST_STACKS:
            raise PbemError(f"a side may have at most {MOST_STACKS} kinds of troops; drop some.")

    def _design_for(self, party: Party, words: str) -> Design:
        return _design(self._troops, words, party)


def _plain(line: str) -> str:
    """The line in lower case, without its comment, bullet and punctuation."""
    text = re.split("[;#]", tidy(line[: LONGEST_LINE * 10]), maxsplit=1)[0].lower()
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    return " ".join(re.sub(r'^[-•·] +|[,:=*_()"]|\.$', " ", text.strip()).split())


def _one_of(words: str, names: Iterable[str], what: str, advice: str = "") -> str:
    if name := find(words, names):
        return name
    hint = did_you_mean(words, names) or f" The rule book lists them.{advice}"
    raise PbemError(f"there is no {what} called '{words}'.{hint}")


def _cut(words: str, pattern: str) -> tuple[str, str]:
    """Removes the first match of `pattern` from `words`, and returns (the rest, the match)."""
    found = re.search(rf"(?<!\S)(?:{pattern})(?!\S)", words, re.IGNORECASE)
    if not found:
        return words, ""
    return " ".join((words[: found.start()] + words[found.end() :]).split()), found[0]


def _cut_grade(words: str, keyword: str, grades: Mapping[str, object]) -> tuple[str, str]:
    """Cuts a grade such as "good troops" from `words`. Returns (the rest, the grade or "")."""
    names = "|".join(map(re.escape, grades))
    rest, phrase = _cut(words, f"{keyword} (?:{names})|(?:{names}) {keyword}")
    return rest, find(phrase.replace(keyword, ""), grades) or ""


def _design(rules: TroopRules, words: str, party: Party) -> Design:
    words, troops = _cut_grade(words, "troops", rules.qualities)
    words, equipment = _cut_grade(words, "equipment", rules.equipment)
    if not troops:
        words, bare = _cut(words, "|".join(map(re.escape, rules.qualities)))
        troops = find(bare, rules.qualities) or ""
    extras = []
    for extra in (*rules.features, "Fanatic"):
        words, found = _cut(words, re.escape(extra))
        extras += [extra] if found else []
    if re.search(r"\d", words):
        raise PbemError("give each kind of troops a line of its own.")
    element = _one_of(_cut(words, "with")[0], rules.elements, "element", _FOR_A_DESIGN)
    details = [troops and f"{troops} troops", equipment and f"{equipment} equipment", *extras]
    return Design(
        name=", ".join([element, *filter(None, details)]),
        element=element,
        troops=troops or AVERAGE,
        equipment=equipment or BASIC,
        features=tuple(extra for extra in extras if extra in rules.features),
        race=party.race or party.name,
        fanatic_against=(party.enemy,) if "Fanatic" in extras else (),
    )


def _add_officer(party: Party, words: str) -> None:
    if len(party.officers) == MOST_OFFICERS:
        raise PbemError(f"a side may have at most {MOST_OFFICERS} characters; keep the best.")
    qualities = []
    for quality in (HEALING, SERMON):
        words, found = _cut(words, quality)
        qualities += [quality] if found else []
    skills = {}
    while words := words.strip():
        pair = re.match(r"(\D+?) ?(\d\d?)(?!\d)", words)
        if not pair:
            raise PbemError("write each skill with its level, as in 'CHARACTER Strategy 12'.")
        if not (skill := find(pair[1], _SKILLS)):
            hint = did_you_mean(pair[1], _SKILLS) or f" Use {', '.join(_SKILLS)}."
            raise PbemError(f"'{pair[1]}' is not a skill that counts in battle.{hint}")
        skills[skill] = int(pair[2])
        words = words[pair.end() :]
    number = len(party.officers) + 1
    fortitude = skills.pop("Fortitude", _USUAL_FORTITUDE)
    party.officers.append(Officer(f"C{number}", skills, fortitude, number, tuple(qualities)))
