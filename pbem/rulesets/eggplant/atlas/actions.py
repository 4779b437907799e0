"""Lists, for the atlas, the orders that a unit can be given where it stands."""

from collections.abc import Iterator

from msgspec import structs

from pbem.core.atlas import Option, words
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.armies import travel
from pbem.rulesets.eggplant.atlas.trial import Trial, written
from pbem.rulesets.eggplant.factions import dossier
from pbem.rulesets.eggplant.factions.characters import skill
from pbem.rulesets.eggplant.places import around, direction
from pbem.rulesets.eggplant.rules import FOOD, MONEY, WEALTH
from pbem.rulesets.eggplant.state import Army, Character
from pbem.rulesets.eggplant.steps import intrigue, routing
from pbem.rulesets.eggplant.steps.conquest import why_not_take
from pbem.rulesets.eggplant.steps.routing import Unit

_DEEDS = {**intrigue.SPYCRAFT, **intrigue.ERRANDS, **intrigue.TEACHING, **intrigue.STUDYING}


def is_idle(trial: Trial, unit: Unit) -> bool:
    """Whether the unit has nothing to do. A character who rides with an army is not idle."""
    if unit.route or unit.goal or unit.agenda or unit.key in trial.turn.actions:
        return False
    return not (unit.intent or unit.supports) if isinstance(unit, Army) else not unit.army


def _option(key: str, order: str, group: str, /, **facts: object) -> Option:
    """Makes one choice for the atlas's menu of orders.

    `key`, such as "scout", says which label and description to take from atlas.toml.
    """
    label, detail = words(key, **facts), words(f"{key}_detail", **facts)
    return Option(label=label, order=order, group=words(f"group_{group}"), detail=detail)


def _of_any_unit(trial: Trial, unit: Unit) -> Iterator[Option]:
    gait = travel.gait_of(trial.turn.rules, trial.me, unit)
    if routing.chart_of(trial.turn, trial.me).scouting_way(gait, unit.at):
        yield _option("scout", f"SCOUT {unit.id}", "march")
    if not is_idle(trial, unit) and not (isinstance(unit, Character) and unit.army):
        yield _option("halt", f"HALT {unit.id}", "march")


def of_army(trial: Trial, army: Army) -> Iterator[Option]:
    yield from _of_any_unit(trial, army)
    if not (army.route or army.goal or army.agenda):  # or it would be done where the route ends
        if not why_not_take(trial.turn, structs.replace(army, intent="claim"), army.at):
            yield _option("claim", f"CLAIM {army.id}", "here")
        if not why_not_take(trial.turn, structs.replace(army, intent="raze", razing=""), army.at):
            yield _option("raze", f"RAZE {army.id} ALL", "here")
    for other in trial.me.armies.values():
        if other.at == army.at and other is not army and other.id in trial.numbered:
            yield _option("merge", f"MERGE {army.id} INTO {other.id}", "here", army=other.id)
    for place in (at for at in around(army.at) if at in trial.turn.regions):
        order = f"SUPPORT {army.id} {direction(army.at, place)}"
        yield structs.replace(_option("support", order, "support", place=place), target=place)


def of_character(trial: Trial, c: Character) -> list[Option]:
    options = list(_of_any_unit(trial, c))
    for army in trial.me.armies.values():
        if army.at == c.at and army.id != c.army and army.id in trial.numbered:
            options.append(_option("join", f"JOIN {c.id} {army.id}", "march", army=army.id))
    if c.army:
        options.append(_option("leave", f"LEAVE {c.id}", "march", army=c.army))
    for order, option in (*_errands(trial, c), *_spying(trial, c), *_lessons(trial, c)):
        if not _DEEDS[type(order)].why_not(trial.turn, c, order):
            is_priced = (
                isinstance(order, orders.Study) and order.subject in trial.turn.rules.abilities
            )
            cost = trial.cost_of(order) if is_priced else {}
            options.append(structs.replace(option, cost=cost or {}))
    return [*options, *_rituals(trial, c)]


Candidates = Iterator[tuple[orders.Action, Option]]


def _best_persuasion(trial: Trial, c: Character) -> tuple[str, int]:
    rules = trial.turn.rules
    levels = {name: skill(rules, c, name) for name in rules.intrigue.persuasion.skills}
    return max(levels.items(), key=lambda item: item[1])


def _errands(trial: Trial, c: Character) -> Candidates:
    yield orders.Speak(c.id), _option("speak", f"SPEAK {c.id}", "here")
    yield orders.Prospect(c.id), _option("prospect", f"PROSPECT {c.id}", "here")
    yield orders.Explore(c.id), _option("explore", f"EXPLORE {c.id}", "here")
    name, level = _best_persuasion(trial, c)
    text = f"NEGOTIATE {c.id} BY {written(name)}"
    yield orders.Negotiate(c.id, name), _option("negotiate", text, "here", skill=name, level=level)


def _spying(trial: Trial, c: Character) -> Candidates:
    for topic in (WEALTH, FOOD, dossier.TOWNS, dossier.ARMY):
        text = f"SPY {c.id} ON {written(topic)}"
        yield orders.Spy(c.id, topic), _option("spy", text, "spy", topic=topic)
    yield orders.Propaganda(c.id), _option("propaganda", f"PROPAGANDA {c.id}", "spy")
    yield orders.Steal(c.id, MONEY), _option("steal", f"STEAL {c.id} {MONEY}", "spy")
    name, level = _best_persuasion(trial, c)
    for seen in (seen for seen in trial.view.knows.characters if seen.at == c.at):
        key = f"{seen.owner}.{seen.id}"
        text = f"ASSASSINATE {c.id} {key}"
        yield orders.Assassinate(c.id, key), _option("assassinate", text, "spy", victim=seen)
        text = f"SWAY {c.id} {key} BY {written(name)}"
        option = _option("sway", text, "spy", victim=seen, skill=name, level=level)
        yield orders.Sway(c.id, key, name), option


def _lessons(trial: Trial, c: Character) -> Candidates:
    rules = trial.turn.rules
    for name in (*rules.characters.skills, *rules.abilities):
        text = f"STUDY {c.id} {written(name)}"
        option = _option("study", text, "study", skill=name, level=c.skills.get(name, 0))
        yield orders.Study(c.id, name), option
    for pupil in (other for other in trial.me.characters.values() if other.at == c.at):
        for name in c.skills:
            text = f"TEACH {c.id} {pupil.id} {written(name)}"
            facts = {"pupil": pupil.id, "skill": name, "level": pupil.skills.get(name, 0)}
            yield orders.Teach(c.id, pupil.id, name), _option("teach", text, "teach", **facts)


def _rituals(trial: Trial, c: Character) -> Iterator[Option]:
    """Yields an option for each ritual that the character can cast where he stands."""
    for name, ritual in trial.turn.rules.magic.rituals.items():
        # Rituals aimed at another place are not offered. The player must type those orders.
        is_known = ritual.quality in c.qualities and not ritual.sends
        if is_known and (cost := trial.cost_of(orders.Cast(c.id, name))) is not None:
            text = f"CAST {c.id} {written(name)}"
            option = _option("cast", text, "cast", name=name, summons=ritual.summons)
            yield structs.replace(option, cost=cost)
