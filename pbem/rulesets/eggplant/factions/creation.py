"""Creates a faction from its sheet, which lists its race and traits (Section 6)."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from pbem.core.dice import Stream
from pbem.core.errors import PbemError, did_you_mean, either
from pbem.core.ruleset import Seat, Wish
from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.factions.prerequisites import can_live
from pbem.rulesets.eggplant.factions.sheets import RANDOM, Sheet, read_sheet
from pbem.rulesets.eggplant.orders.matching import find
from pbem.rulesets.eggplant.rules import FOOD, MONEY, Rules
from pbem.rulesets.eggplant.rules.traits import SUBJECTS, TraitName, name_and_subject
from pbem.rulesets.eggplant.rules.troops import Habitat
from pbem.rulesets.eggplant.state import WILD, Faction

# Words that already mean something where a handle can stand.
_RESERVED = (*WILD, "all", "anonymous", "draw", "gazette", "gm", "team", "to", "turn")
_HANDLE = re.compile("[a-z]{2}[a-z0-9]{0,18}")
# Latin letters that are not a plain letter with an accent.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øđðłħŧıŋə", "oddlhtine", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)


def premade_handles(rules: Rules, *, by_request: bool = True) -> list[str]:
    """Lists the handles of the premade factions."""
    names = (
        name for name, premade in rules.factions.items() if by_request or not premade.by_request
    )
    return [_handle_from(name) for name in names]


def seat(rules: Rules, taken: Sequence[Seat], wish: Wish) -> Seat:
    """Makes a new player's seat from his faction sheet, or else from a premade faction."""
    handles = [other.handle for other in taken]
    if wish.sheet.strip():
        return _seat_by_sheet(rules, handles, wish.sheet)
    if not rules.factions:
        raise PbemError("This game has no premade factions. Send a sheet.")
    free = [name for name in rules.factions if _handle_from(name) not in handles]
    if wish.faction:
        name = find(wish.faction, rules.factions)
        choice = f" Choose {either(free)}, or send a sheet." if free else " Send a sheet."
        if not name:
            hint = did_you_mean(wish.faction, rules.factions)
            raise PbemError(f"There is no premade faction '{wish.faction}'.{hint or choice}")
        if name not in free:
            raise PbemError(f"{name} is taken.{choice}")
    else:
        times_taken = Counter(other.sheet for other in taken)
        usual = [name for name, premade in rules.factions.items() if not premade.by_request]
        unused = (name for name in usual if name in free)
        name = next(unused, "") or min(usual or rules.factions, key=lambda name: times_taken[name])
    _sheet_of(rules, name)  # a GM's own premade faction may be faulty
    if name in free:
        return Seat(_handle_from(name), name, sheet=name)
    number = next(n for n in range(2, len(taken) + 3) if f"{_handle_from(name)}{n}" not in handles)
    return Seat(f"{_handle_from(name)}{number}", f"{name} {number}", sheet=name)


def _handle_from(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_PLAIN_LETTERS)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    plain = re.sub(r"\w*[^\W\0-\x7f]\w*", " ", plain)  # part of a word would be unreadable
    plain = plain.encode("ascii", "ignore").decode()
    words = [word for word in re.findall("[a-z]{2}[a-z0-9]*", plain) if word != "the"]
    return words[0][:20] if words else ""


def is_handle(word: str) -> bool:
    return bool(_HANDLE.fullmatch(word)) and word not in _RESERVED


def _seat_by_sheet(rules: Rules, handles: Sequence[str], text: str) -> Seat:
    sheet = read_sheet(rules, text)
    handle = sheet.handle or _handle_from(sheet.name)
    faults = list(sheet.faults)
    if not sheet.name:
        faults.append("The faction needs a name: add a line such as 'Name: Tarth'.")
    elif not is_handle(handle):
        faults.append("Add a line such as 'Handle: tarth', with one short word of letters a to z.")
    elif handle in handles:
        faults.append(f"'{handle}' is taken. Add a line 'Handle:' with another one-word name.")
    faults += _faults_of_traits(rules, sheet) + _faults_of_race(rules, sheet)
    if not sheet.faults:  # with a line unread, the total would mislead
        faults += _faults_of_sum(rules, sheet)
    if faults:
        raise PbemError("\n".join([_describe_total(rules, sheet), *faults]))
    return Seat(handle, sheet.name, sheet=text)


def price(rules: Rules, name: str, about: str, level: int) -> int:
    trait = rules.traits[name]
    if about == RANDOM and trait.if_random is not None:
        return trait.if_random
    if trait.by_level:
        return trait.by_level[min(max(level, 1), len(trait.by_level)) - 1]
    return trait.points * level


def points_of(rules: Rules, sheet: Sheet) -> int:
    return sum(price(rules, *trait) for trait in sheet.traits)


def _label(name: str, about: str) -> str:
    return f"{name} ({about})" if about else name


def _describe_total(rules: Rules, sheet: Sheet) -> str:
    parts = []
    for name, about, level in sheet.traits:
        shown_level = "" if rules.traits[name].levels == "none" else f" {level}"
        parts.append(f"{_label(name, about)}{shown_level} [{price(rules, name, about, level)}]")
    parts += [f"{what} [{points}]" for what, points in sheet.spent.items()]
    total = points_of(rules, sheet) + sum(sheet.spent.values())
    bought = ", ".join(parts) or "nothing"
    return f"The sheet comes to {total} of {rules.settings.points} points: {bought}."


def _faults_of_traits(rules: Rules, sheet: Sheet) -> list[str]:
    faults = []
    for name, times in Counter(name for name, _, _ in sheet.traits).items():
        trait = rules.traits[name]
        most = min(trait.most_times or times, len(trait.choices) or times)
        if times > most:
            faults.append(f"Take {name} no more than {'once' if most == 1 else f'{most} times'}.")
    for name, about, level in sheet.traits:
        choices, (lowest, highest) = rules.traits[name].choices, rules.levels_of(name)
        if choices and about != RANDOM and not find(about, choices):
            faults.append(f"In this game, {name} can be only {either(choices)}.")
        if not lowest <= level <= highest:
            faults.append(f"Give {_label(name, about)} a level from {lowest} to {highest}.")
    rare = sum(resource.rare for resource in rules.resources.values())
    if sum(name == TraitName.STARTING_RARE_RESOURCE for name, _, _ in sheet.traits) > rare:
        faults.append(f"There are only {rare} rare resources to start with. Take fewer.")
    return faults


def _faults_of_race(rules: Rules, sheet: Sheet) -> list[str]:
    names = {name for name, _, _ in _with_effects(rules, sheet)}
    if {TraitName.AQUATIC_RACE, TraitName.AMPHIBIOUS_RACE} <= names:
        return ["A race is Aquatic or Amphibious, not both. Keep one."]
    habitat = _habitat(rules, sheet)
    if not sheet.terrain or can_live(habitat, rules.terrain[sheet.terrain]):
        return []
    remedy = "take Amphibious Race" if habitat == "aquatic" else "take Aquatic or Amphibious Race"
    return [f"This race cannot live in {sheet.terrain}. Choose another terrain, or {remedy}."]


def _faults_of_refunds(rules: Rules, sheet: Sheet) -> list[str]:
    refunded = -sum(min(price(rules, *trait), 0) for trait in sheet.traits)
    most = rules.settings.most_points_refunded
    fault = (
        f"Its drawbacks give back {refunded} points, and the most is {most}. Take fewer of them."
    )
    return [fault] if refunded > most else []


def _faults_of_sum(rules: Rules, sheet: Sheet) -> list[str]:
    settings, faults = rules.settings, _faults_of_refunds(rules, sheet)
    unspent = settings.points - points_of(rules, sheet)
    over = sum(sheet.spent.values()) - unspent
    if over > 0:
        faults.append(f"That is {over} too many. Drop a trait or lower a level.")
    elif unspent > settings.most_points_as_goods:
        faults.append(
            f"At most {settings.most_points_as_goods} points can become money, food or resources. "
            f"Spend at least {unspent - settings.most_points_as_goods} more on traits."
        )
    return faults


def _with_effects(rules: Rules, sheet: Sheet) -> list[tuple[str, str, int]]:
    """Lists the sheet's traits as (name, subject, level), plus the traits that they grant."""
    traits = list(sheet.traits)
    # A trait invented by the GM works by granting levels in built-in traits.
    for name, about, level in sheet.traits:
        for label, each in rules.traits[name].effects.items():
            effect, subject = name_and_subject(label)
            subject = (subject.lower() or about) if effect in SUBJECTS else ""
            traits.append((effect, subject, each * level))
    return traits


def broken_limits(rules: Rules, premade: str) -> list[str]:
    """Describes each way in which a premade faction exceeds the limits on points or traits."""
    sheet, pool = read_sheet(rules, rules.factions[premade].sheet), rules.settings.points
    total = points_of(rules, sheet) + sum(sheet.spent.values())
    over = [f"It costs {total} points, and the pool is {pool}."] if total > pool else []
    return over + _faults_of_refunds(rules, sheet) + _faults_of_traits(rules, sheet)


def _habitat(rules: Rules, sheet: Sheet) -> Habitat:
    names = [name for name, _, _ in _with_effects(rules, sheet)]
    if TraitName.AQUATIC_RACE in names:
        return "aquatic"
    return "amphibious" if TraitName.AMPHIBIOUS_RACE in names else "land"


def faults_of_sheet(rules: Rules, text: str) -> list[str]:
    """Lists the faults in a faction sheet, without checking its point totals.

    `text` is a sheet that the GM wrote, or the name of a premade faction.
    """
    sheet = read_sheet(rules, rules.factions[text].sheet if text in rules.factions else text)
    return sheet.faults + _faults_of_race(rules, sheet)


def _sheet_of(rules: Rules, text: str) -> Sheet:
    if text not in rules.factions:
        return read_sheet(rules, text)
    if faults := faults_of_sheet(rules, text):
        raise PbemError(f"The rule table factions.{text} is faulty. {' '.join(faults)}")
    return read_sheet(rules, rules.factions[text].sheet)


def _rare_choices(rules: Rules) -> Sequence[str]:
    trait = rules.traits.get(TraitName.STARTING_RARE_RESOURCE)
    rare = [name for name, resource in rules.resources.items() if resource.rare]
    return trait.choices if trait and trait.choices else rare


def new_faction(rules: Rules, seat: Seat, dice: Stream) -> tuple[Faction, str]:
    """Creates a seat's faction, with no land yet. Also returns its first leader's class."""
    sheet = _sheet_of(rules, seat.sheet)
    habitat = _habitat(rules, sheet)
    races = rules.world.water_races if habitat == "aquatic" else rules.world.races
    faction = Faction(seat.handle, seat.name, sheet.race or races[0], habitat)
    faction.other_races = sheet.other_races
    homes = [name for name, t in rules.terrain.items() if can_live(habitat, t) and not t.dark]
    faction.home_terrain = sheet.terrain or dice.choice(homes)

    traits = _with_effects(rules, sheet)
    chosen = [about for name, about, _ in traits if name == TraitName.STARTING_RARE_RESOURCE]
    others = dice.shuffled(name for name in _rare_choices(rules) if name not in chosen)
    for name, about, level in traits:
        if level:
            label = _label(name, others.pop() if about == RANDOM and others else about)
            faction.traits[label] = faction.traits.get(label, 0) + level
    faction.corruption = faction.level(TraitName.CORRUPTION_SHIFT)

    start = rules.start
    spent = Counter(sheet.spent)
    unspent = min(
        rules.settings.points - points_of(rules, sheet), rules.settings.most_points_as_goods
    )
    # Points that the sheet says nothing of become money.
    money_points = spent.pop(MONEY, 0) + max(unspent - sum(sheet.spent.values()), 0)
    faction.treasury = start.money + money_points * start.money_per_point
    stock = Counter({what: points * start.goods_per_point for what, points in spent.items()})
    faction.stock = dict(Counter({FOOD: start.food}) + stock)

    designs = rules.factions[seat.sheet].designs if seat.sheet in rules.factions else {}
    for name, design in designs.items():
        faction.designs[name] = forces.racial_design(
            faction, name, design.element, troops=design.troops, equipment=design.equipment
        )
    return faction, sheet.leader or rules.settings.first_leaders[0]
