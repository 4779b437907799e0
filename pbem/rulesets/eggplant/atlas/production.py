"""What can be built, recruited and hired in each of a faction's regions."""

from collections.abc import Iterable, Iterator
from itertools import count

from msgspec import structs

from pbem.core.atlas import AMOUNT, Amount, Option, words
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.atlas.trial import Trial, written
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.factions.prerequisites import what_it_lacks
from pbem.rulesets.eggplant.map.counting import counted_towns, why_not_counted
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import FORT, MONEY, TOWN, troops
from pbem.rulesets.eggplant.state import Work
from pbem.rulesets.eggplant.steps import queueing


def by_place(trial: Trial) -> dict[Place, list[Option]]:
    me, land = trial.me, trial.turn.land[trial.me.id]
    leader = me.characters.get(me.leader)
    sites = [*land, *([leader.at] if leader and not me.capital else [])]
    options = {at: _affordable_first(trial, _buildings(trial, at)) for at in sites}
    taken = {*me.armies, *lookup.queued_units(me)}
    numbers = (f"A{n}" for n in count(1) if f"A{n}" not in taken)
    for at in trial.turn.towns(me):
        options[at] = [*_recruits(trial, at, next(numbers)), *options[at], *_hires(trial, at)]
    for work in me.queue:
        label, group = words("cancel", work=work), words("group_queue")
        if (cost := trial.cost_of(orders.Cancel(work.id))) is not None:
            cancel = Option(label=label, order=f"CANCEL {work.id}", group=group, cost=cost)
            options.setdefault(work.at, []).append(cancel)
    return options


def _work_for(trial: Trial, order: queueing.Production) -> Work | None:
    """Returns the item that the order would add to the queue.

    Returns None if the order would fail, or if the item needs something first, such as a town.
    """
    turn, me = trial.turn, trial.me
    length = len(me.queue)
    turn.waiting[me.id] = [order]
    queueing.extend_queues(turn)
    if len(me.queue) == length:
        return None
    work = me.queue.pop()
    return None if what_it_lacks(turn, me, work) else work


def _cost(work: Work) -> dict[str, int]:
    return {name: amount for name, amount in {MONEY: work.cost, **work.resources}.items() if amount}


def _affordable_first(trial: Trial, options: Iterable[Option]) -> list[Option]:
    def is_too_dear(option: Option) -> bool:
        return any(amount > trial.means[name] for name, amount in option.cost.items())

    return sorted(options, key=is_too_dear)


def _buildings(trial: Trial, at: Place) -> Iterator[Option]:
    rules = trial.view.rules
    towns = counted_towns(trial.turn.state, trial.turn.land[trial.me.id])
    uncounted = why_not_counted(rules, trial.turn.regions, at, towns)
    defences = {TOWN: rules.battle.defence.town, FORT: rules.battle.defence.fort}
    for name, building in rules.buildings.items():
        for verb, kind in (("BUILD", orders.Build), ("UPGRADE", orders.UpgradeBuilding)):
            if work := _work_for(trial, kind(name, at)):
                yield Option(
                    label=words("building_label", name=name, level=work.level),
                    order=f"{verb} {written(name)} AT {at}",
                    group=words("group_build"),
                    detail=words(
                        "building",
                        building=building,
                        defence=defences.get(name, 0),
                        warning=name == TOWN and uncounted,
                    ),
                    cost=_cost(work),
                )


def _recruits(trial: Trial, at: Place, new_army: str) -> Iterator[Option]:
    """Yields the atlas's RECRUIT options for one town."""
    recruits = _affordable_first(trial, _elements(trial, at))
    land = [option for option in recruits if option.group == words("group_reinforce")]
    group = words("group_recruit", army=new_army)
    # Naming the new army lets the player give it orders in the turn when it appears.
    for option in land:
        yield structs.replace(option, order=f"{option.order} INTO {new_army}", group=group)
    if _has_standing_army(trial, at):
        yield from land
    yield from (option for option in recruits if option not in land)


def _has_standing_army(trial: Trial, at: Place) -> bool:
    """Whether the town has a land army that is staying there, for recruits to join."""
    elements = trial.view.rules.troops.elements
    return any(
        not any(elements[stack.design.element].ship for stack in army.stacks)
        for army in trial.me.armies.values()
        if army.at == at and not (army.route or army.goal or army.agenda)
    )


def _elements(trial: Trial, at: Place) -> Iterator[Option]:
    rules, me = trial.view.rules, trial.me
    for name in dict.fromkeys([*me.designs, *forces.open_elements(rules, me)]):
        work = _work_for(trial, orders.Recruit(1, name, at))
        if not (work and work.design):
            continue
        cost, element = _cost(work), rules.troops.elements[work.design.element]
        affordable = min(
            [orders.MOST_RECRUITS, *(trial.means[what] // n for what, n in cost.items())]
        )
        yield Option(
            label=name,
            order=f"RECRUIT {AMOUNT} {written(name)} AT {at}",
            group=words("group_ships" if element.ship else "group_reinforce"),
            detail=words(
                "recruit",
                ts=troops.troop_strength(rules.troops, work.design),
                upkeep=troops.upkeep(rules.troops, work.design),
                element=element,
            ),
            cost=cost,
            amount=Amount(1, max(affordable, 1), 1),
        )


def _hires(trial: Trial, at: Place) -> Iterator[Option]:
    for name, kind in trial.view.rules.classes.items():
        if work := _work_for(trial, orders.Hire(name, at)):
            yield Option(
                label=name,
                order=f"HIRE {written(name)} AT {at}",
                group=words("group_hire"),
                detail=words("hire", kind=kind),
                cost=_cost(work),
            )
