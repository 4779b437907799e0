"""Makes a seat for each faction that a scenario lists."""

from pbem.core.errors import PbemError, did_you_mean
from pbem.core.ruleset import Seat
from pbem.core.scenario import Key, Mistake, known
from pbem.core.text import tidy
from pbem.rulesets.eggplant.factions import creation
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.setup.scenario.records import Faction, Scenario


def handle_of(listed: Faction) -> str:
    return tidy(listed.handle).lower()


def cast(scenario: Scenario, rules: Rules) -> list[Seat]:
    seats: dict[str, Seat] = {}
    premades = dict(zip(creation.premade_handles(rules), rules.factions, strict=True))
    for number, listed in enumerate(scenario.factions):
        key, handle = ("factions", number), handle_of(listed)
        if not creation.is_handle(handle):
            text = f"'{handle[:40]}' cannot be a handle. Use another short word of letters a to z."
            raise Mistake((*key, "handle"), text)
        if handle in seats:
            raise Mistake((*key, "handle"), f"{handle} is listed twice. Give one another handle.")
        sheet = _sheet(rules, key, listed, premades)
        name = tidy(listed.name) or premades.get(handle) or handle.capitalize()
        seats[handle] = Seat(handle, name, tidy(listed.team).lower(), sheet)
    teams = {seat.team for seat in seats.values()}
    if len(teams) == 1 and "" not in teams and not scenario.other_factions:
        raise Mistake(("factions", 0, "team"), "All are in one team. Give it a rival.")
    return list(seats.values())


def _sheet(rules: Rules, key: Key, listed: Faction, premades: dict[str, str]) -> str:
    """Returns the text of the faction's sheet, or the name of the premade faction it uses."""
    handle = handle_of(listed)
    if listed.sheet and listed.premade:
        raise Mistake((*key, "premade"), "Give a faction `premade` or `sheet`, not both.")
    if listed.sheet:
        key, sheet = (*key, "sheet"), listed.sheet
    elif listed.premade:
        sheet = known((*key, "premade"), "premade faction", listed.premade, rules.factions)
        key = ("rules", "factions", sheet, "sheet")
    elif handle in premades:
        key, sheet = ("rules", "factions", premades[handle], "sheet"), premades[handle]
    else:
        raise Mistake(
            (*key, "handle"),
            f"{handle} is no premade faction.{did_you_mean(handle, premades)} For a new one, add "
            'a `sheet`, or a line such as premade = "Ermor".',
        )
    try:
        faults = creation.faults_of_sheet(rules, sheet)
    except PbemError as error:
        faults = [str(error)]
    if faults:
        raise Mistake(key, f"The sheet of {handle} is faulty. {' '.join(faults)}")
    return sheet
