"""Reads a faction sheet: the lines in which a player describes the faction that he wants."""

import re
from dataclasses import dataclass, field

from pbem.core.errors import PbemError, did_you_mean, either
from pbem.core.text import split_lines, tidy
from pbem.rulesets.eggplant.orders.matching import find
from pbem.rulesets.eggplant.rules import FOOD, MONEY, Rules
from pbem.rulesets.eggplant.rules.traits import TraitName

RANDOM = "random"
MOST_LINES = 100
LONGEST_LINE = 400
LONGEST_NAME = 40

_KEYS = {
    "name": "name",
    "faction": "name",
    "handle": "handle",
    "race": "race",
    "races": "race",
    "leader": "leader",
    "starting leader": "leader",
    "terrain": "terrain",
    "starting terrain": "terrain",
    "trait": "traits",
    "traits": "traits",
    "spend": "spend",
}
_ENTRY = re.compile(rf"({'|'.join(sorted(_KEYS, key=len, reverse=True))})(?: ?[:=] ?| )(.*)", re.I)
_OTHER_WORDS = {"woods": "forest", "island": "island/beach", "beach": "island/beach", "gold": MONEY}
_PRICE_TAG = re.compile(r"\[[+-]?[0-9]+\]")  # as the rule book writes them: Militarism 2 [4]
_BULLET = re.compile(r"^(?:[•·> ]|-(?![0-9])|[0-9]{1,2}[.)] )*")
_FULL_LINE = 50
_DASH_BEFORE_LEVEL = re.compile(r"-+ +(?=[0-9])")
_LEVEL = re.compile(r"(?<![\w-])[+-]?[0-9]{1,6}(?![\w-])")


@dataclass
class Sheet:
    name: str = ""
    handle: str = ""
    race: str = ""
    other_races: list[str] = field(default_factory=list)
    leader: str = ""
    terrain: str = ""
    traits: list[tuple[str, str, int]] = field(default_factory=list)  # name, about what, level
    spent: dict[str, int] = field(default_factory=dict)  # unspent points, by what they become
    faults: list[str] = field(default_factory=list)  # of the lines that could not be read


def read_sheet(rules: Rules, text: str) -> Sheet:
    """Parses a faction sheet, collecting every fault so that the player can fix them together."""
    lines = {n: line for n, line in enumerate(map(tidy, split_lines(text)), 1) if line}
    if len(lines) > MOST_LINES or any(len(line) > LONGEST_LINE for line in lines.values()):
        raise PbemError(
            f"A faction sheet has at most {MOST_LINES} lines of {LONGEST_LINE} characters."
        )
    sheet, first = Sheet(), min(lines, default=0)
    for number, line in _unwrapped(rules, lines).items():
        try:
            _read_line(rules, sheet, line, is_first=number == first)
        except PbemError as fault:
            sheet.faults.append(f"Line {number} of the sheet: {fault}")
    return sheet


def _unwrapped(rules: Rules, lines: dict[int, str]) -> dict[int, str]:
    """Rejoins a list of traits that a mail program has broken over several lines."""
    whole: dict[int, str] = {}
    start = 0  # the first line of a list that may go on, or 0
    for number, line in lines.items():
        text = _BULLET.sub("", line)
        entry = _ENTRY.fullmatch(text.replace("*", ""))
        if start and not entry and text[:1] not in ";#":
            # The break may have come in the middle of a trait's name.
            begins_trait = _trait_named(rules, text) and not whole[start].lower().endswith(" rare")
            whole[start] += f"; {text}" if begins_trait else f" {text}"
        else:
            whole[number] = line
            start = number if entry and _KEYS[entry[1].lower()] == "traits" else 0
        if len(line) < _FULL_LINE:
            start = 0
    return whole


def _read_line(rules: Rules, sheet: Sheet, line: str, *, is_first: bool) -> None:
    text = _BULLET.sub("", tidy(_PRICE_TAG.sub("", line).replace("*", "")))
    if not text or text[0] in ";#":
        return
    entry = _ENTRY.fullmatch(text)
    key, value = (_KEYS[entry[1].lower()], entry[2]) if entry else ("", text)
    if key == "traits":  # here a semicolon separates traits
        _read_traits(rules, sheet, value.split(";"))
        return
    value, *remarks = (part.strip(" .") for part in value.split(";"))
    if key == "spend":
        for part in re.split(r",| and ", value):
            _read_spending(rules, sheet, part)
    elif key == "race" and rules.start.most_races > 1:
        _read_races(rules, sheet, value)
    elif key:
        _set(sheet, key, _detail(rules, key, value.strip('" ')))
    elif is_first and _PRICE_TAG.search(line) and not _trait_named(rules, value):
        _set(sheet, "name", _detail(rules, "name", value))  # the rule book's heading: Ermor [12]
    elif value.lower() not in ("traits:", "traits"):
        # Here a semicolon starts a comment, unless another trait follows it.
        _read_traits(rules, sheet, [value, *(r for r in remarks if _trait_named(rules, r))])


def _read_traits(rules: Rules, sheet: Sheet, lists: list[str]) -> None:
    faults = []
    for trait in ",".join(lists).split(","):
        try:
            if trait.strip(" ."):
                _read_trait(rules, sheet, trait)
        except PbemError as fault:
            faults.append(str(fault))
    if faults:
        raise PbemError(" ".join(faults))


def _read_races(rules: Rules, sheet: Sheet, text: str) -> None:
    named = [part.strip('" ') for part in re.split(r"(?i)[,&+/]|\band\b", text)]
    first, *others = dict.fromkeys(
        _detail(rules, "race", n) for n in [*filter(None, named)] or [""]
    )
    if len(others) >= rules.start.most_races:
        raise PbemError(f"a faction has at most {rules.start.most_races} races. Name fewer.")
    _set(sheet, "race", first)
    sheet.other_races = others


def _set(sheet: Sheet, key: str, value: str) -> None:
    if getattr(sheet, key) not in ("", value):
        raise PbemError(f"the {key} is given twice. Keep one.")
    setattr(sheet, key, value)


def _detail(rules: Rules, key: str, value: str) -> str:
    if not 0 < len(value) <= LONGEST_NAME:
        raise PbemError(f"the {key} must have from 1 to {LONGEST_NAME} characters.")
    if key == "leader":
        return _one_of(value, list(rules.settings.first_leaders), "first leader")
    if key == "terrain":
        return "" if value.lower() in (RANDOM, "any") else _about(rules, "terrain", value)
    if key == "race":
        return _about(rules, "race", value)
    return value.lower() if key == "handle" else value


def _one_of(word: str, options: list[str], what: str) -> str:
    found = find(word, options) or find(_OTHER_WORDS.get(word.lower(), word), options)
    if not found:
        hint = did_you_mean(word, options) or f" Choose {either(options)}."
        raise PbemError(f"'{word}' is not a {what}.{hint}")
    return found


def _about(rules: Rules, kind: str, word: str) -> str:
    if kind == "race":
        if len(word) > LONGEST_NAME:
            raise PbemError(f"a race's name has at most {LONGEST_NAME} characters.")
        return find(word, [*rules.world.races, *rules.world.water_races]) or word.lower()
    if kind == "terrain":
        return _one_of(word, list(rules.terrain), kind)
    rare = kind == "rare resource"
    return _one_of(word, [name for name, r in rules.resources.items() if r.rare == rare], kind)


def _trait_named(rules: Rules, text: str) -> str:
    words = text.lower().replace("favoured", "favored")
    return max(
        (name for name in rules.traits if words.startswith(name.lower())), key=len, default=""
    )


def _read_trait(rules: Rules, sheet: Sheet, text: str) -> None:
    text = tidy(re.sub("[():=]", " ", text).strip(" ."))
    text = re.sub("(?i)^favoured", "favored", text)
    name = _trait_named(rules, text)
    if not name:
        words = re.split(" [+-]?[0-9]", text)[0]
        options = [*rules.traits, *(f"{key.title()}:" for key in dict.fromkeys(_KEYS.values()))]
        hint = did_you_mean(words, options) or f" The traits are {either(rules.traits)}."
        raise PbemError(f"'{words}' is not a trait.{hint}")
    trait, rest = rules.traits[name], re.sub("(?i)\\blevel\\b", "", text[len(name) :])
    # A dash before a level is its sign if the trait can be negative, and otherwise punctuation.
    rest = _DASH_BEFORE_LEVEL.sub(" -" if trait.levels == "signed" else " ", rest)
    rest = re.sub(r"(?<!\w)- |\+ ", " ", rest)
    levels = [int(level) for level in _LEVEL.findall(rest)]
    about = tidy(_LEVEL.sub("", rest))
    is_rare = find(about, (n for n, r in rules.resources.items() if r.rare))
    if name == TraitName.PRODUCER and is_rare and TraitName.RARE_PRODUCER in rules.traits:
        name = TraitName.RARE_PRODUCER  # as the rule book writes it
        trait = rules.traits[name]
    if len(levels) > 1 or (trait.levels == "none" and levels not in ([], [1])):
        raise PbemError(f"{name} takes {'no' if trait.levels == 'none' else 'one'} level.")
    if about and not trait.about:
        raise PbemError(f"'{about}' cannot follow {name}. Put each trait on a line of its own.")
    if trait.if_random is not None and about.lower() in ("", RANDOM):
        about = RANDOM
    elif trait.about and not about:
        raise PbemError(f"{name} needs a {trait.about} in brackets after it.")
    elif trait.about:
        about = _about(rules, trait.about, about)
    if about != RANDOM and any((name, about) == taken[:2] for taken in sheet.traits):
        raise PbemError(f"{name} is taken twice. Keep one line, with the level that you want.")
    sheet.traits.append((name, about, levels[0] if levels else 1))


def _read_spending(rules: Rules, sheet: Sheet, text: str) -> None:
    points = _LEVEL.findall(text)
    what = tidy(re.sub(r"(?i)\b(points?|on|as|for)\b", "", _LEVEL.sub("", text)))
    if len(points) != 1 or int(points[0]) < 0 or not what:
        raise PbemError("write the points and what they buy, such as 'Spend: 2 on money'.")
    common = [name for name, resource in rules.resources.items() if not resource.rare]
    goods = _one_of(what, [MONEY, FOOD, *common], "thing that points can buy")
    sheet.spent[goods] = sheet.spent.get(goods, 0) + int(points[0])
