"""Teaching, study at a building, and the leader's speeches."""

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.events.intrigue import Learnt, Spoke
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.factions.characters import skill
from pbem.rulesets.eggplant.orders.matching import find, look_up, same_name
from pbem.rulesets.eggplant.rolls import roll_against, target
from pbem.rulesets.eggplant.rules import RELICS
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.state import Character
from pbem.rulesets.eggplant.turn import Turn


def why_not_speak(turn: Turn, speaker: Character, order: orders.Speak) -> Reason | None:
    faction = turn.state.factions[speaker.owner]
    if speaker.id != faction.leader:
        return because("not_the_leader", character=speaker.id)
    if speaker.at not in turn.towns(faction):
        return because("not_in_own_town", character=speaker.id)
    return None


def speak(turn: Turn, leader: Character, order: orders.Speak) -> None:
    """Makes the leader's speech: a Leadership roll that raises morale if it succeeds."""
    faction = turn.state.factions[leader.owner]
    needed = target(
        skill(turn.rules, leader, "Leadership"),
        morale=-abs(faction.morale),
        Stability=-faction.level(TraitName.POPULATION_STABILITY),
    )
    roll = roll_against(turn.dice("speech", faction.id), needed)
    if roll.succeeded:
        turn.shift_morale(faction, turn.rules.intrigue.lessons.morale_from_speech)
    turn.tell(Spoke(leader.id, roll, faction.morale), faction.id)


def _improve(turn: Turn, pupil: Character, name: str, teacher: str, teachers_level: int) -> None:
    first = min(turn.rules.intrigue.lessons.first_level, teachers_level)
    pupil.skills[name] = pupil.skills[name] + 1 if name in pupil.skills else first
    turn.tell(Learnt(pupil.id, name, pupil.skills[name], teacher), pupil.owner)


def why_not_teach(turn: Turn, teacher: Character, order: orders.Teach) -> Reason | None:
    pupil = lookup.character_named(turn.state.factions[teacher.owner], order.pupil)
    name = look_up(order.skill, turn.rules.characters.skills, "skill")
    if isinstance(pupil, Reason):
        return pupil
    if isinstance(name, Reason):
        return name
    if pupil is teacher:
        return because("same_unit")
    if pupil.at != teacher.at:
        return because("not_together", first=teacher.id, second=pupil.id)
    if teacher.skills.get(name, 0) <= pupil.skills.get(name, 0):
        return because("nothing_to_teach", teacher=teacher.id, pupil=pupil.id, skill=name)
    action = turn.actions.get(pupil.key)
    # A STUDY of the same skill only says that he attends.
    attends = action is None or (
        isinstance(action, orders.Study) and same_name(action.subject, name)
    )
    if pupil.route or not attends or pupil.key in turn.pupils:
        return because("pupil_busy", pupil=pupil.id)
    return None


def teach(turn: Turn, teacher: Character, order: orders.Teach) -> None:
    pupil = lookup.character_named(turn.state.factions[teacher.owner], order.pupil)
    name = find(order.skill, teacher.skills)
    assert name and isinstance(pupil, Character)
    turn.pupils.add(pupil.key)
    turn.actions.pop(pupil.key, None)
    _improve(turn, pupil, name, teacher.id, teacher.skills[name])


def _schools(turn: Turn, student: Character) -> dict[str, int]:
    """Returns the buildings that the student may study at, as {name: level}."""
    return (
        turn.land[student.owner][student.at].buildings
        if student.at in turn.land[student.owner]
        else {}
    )


def _best_school(turn: Turn, student: Character, name: str) -> tuple[int, str]:
    buildings = turn.rules.buildings
    levels = [
        (buildings[school].teaches.get(name, 0), school) for school in _schools(turn, student)
    ]
    return max(levels, default=(0, ""))


def why_not_study(turn: Turn, student: Character, order: orders.Study) -> Reason | None:
    rules = turn.rules
    name = look_up(order.subject, [*rules.characters.skills, *rules.abilities], "skill or ability")
    if isinstance(name, Reason):
        return name
    if name in rules.abilities:
        return _why_not_learn_ability(turn, student, name)
    level, school = _best_school(turn, student, name)
    if not level:
        return because("no_school", skill=name, place=student.at)
    if level <= student.skills.get(name, 0):
        return because("nothing_to_teach", teacher=f"The {school}", pupil=student.id, skill=name)
    return None


def awaited_school(turn: Turn, student: Character, order: orders.Study) -> str | None:
    """Returns the name of the queued building that a STUDY order must wait for, or None."""
    rules = turn.rules
    name = find(order.subject, [*rules.characters.skills, *rules.abilities])
    if not (name and rules.settings.patient_orders):
        return None
    reason = why_not_study(turn, student, order)
    if not reason or reason.code not in ("no_school", "nothing_to_teach", "no_temple"):
        return None
    for work in turn.state.factions[student.owner].queue:
        if work.kind == "building" and work.at == student.at:
            if name in rules.abilities:
                is_temple = work.what == rules.intrigue.lessons.temple
                serves = is_temple and work.level >= rules.abilities[name]
            else:
                serves = rules.buildings[work.what].teaches.get(name, 0) > student.skills.get(
                    name, 0
                )
            if serves:
                return work.what
    return None


def _why_not_learn_ability(turn: Turn, student: Character, name: str) -> Reason | None:
    abilities, lessons = turn.rules.abilities, turn.rules.intrigue.lessons
    level = abilities[name]
    if name in student.qualities:
        return because("already_knows", character=student.id, ability=name)
    if _schools(turn, student).get(lessons.temple, 0) < level:
        return because("no_temple", ability=name, building=lessons.temple, level=level)
    if level > 1 and all(abilities.get(known) != level - 1 for known in student.qualities):
        return because("needs_lower_ability", ability=name, level=level - 1)
    if turn.state.factions[student.owner].stock.get(RELICS, 0) < lessons.relics_per_level * level:
        return because("needs_relics", ability=name, amount=lessons.relics_per_level * level)
    return None


def study(turn: Turn, student: Character, order: orders.Study) -> None:
    rules, lessons = turn.rules, turn.rules.intrigue.lessons
    name = find(order.subject, [*rules.characters.skills, *rules.abilities])
    assert name
    if name in rules.abilities:
        cost = {RELICS: -lessons.relics_per_level * rules.abilities[name]}
        turn.book(turn.state.factions[student.owner], because("lesson", subject=name), goods=cost)
        student.qualities.append(name)
        turn.tell(Learnt(student.id, name, None, f"the {lessons.temple}"), student.owner)
    else:
        level, school = _best_school(turn, student, name)
        _improve(turn, student, name, f"the {school}", level)
