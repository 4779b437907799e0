"""Step 5. Pays for each faction's queue, within its towns' spending limits."""

from collections import Counter

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant.factions import economy
from pbem.rulesets.eggplant.factions.economy import Limits
from pbem.rulesets.eggplant.factions.prerequisites import is_founding, what_it_lacks
from pbem.rulesets.eggplant.places import Place, distance
from pbem.rulesets.eggplant.state import Faction, Work
from pbem.rulesets.eggplant.turn import Turn


def pay_for_queue(turn: Turn, faction: Faction) -> None:
    """Pays for the queued items in order, skipping any that cannot be paid for."""
    if not faction.queue:
        return
    rules = turn.rules
    room = {at: economy.limits(rules, faction, at, turn.regions[at]) for at in turn.towns(faction)}
    founders = Limits(army=0, construction=rules.economy.founding_limit)
    hired = 0
    for work in faction.queue:
        work.held_up = what_it_lacks(turn, faction, work)
        if work.held_up or work.ready == work.count:
            continue
        limits = founders if is_founding(turn, faction, work) else _limits_of_payer(work, room)
        if limits is None:
            work.held_up = because("needs_a_town")
        elif work.kind == "character" and hired >= rules.economy.characters_a_turn:
            work.held_up = because("one_character_a_turn")
        else:
            work.held_up = _pay(turn, faction, work, limits)
            if work.kind == "character":
                hired += work.ready


def _limits_of_payer(work: Work, room: dict[Place, Limits]) -> Limits | None:
    """Finds the town that pays for a queued item, and returns what it may still spend."""
    # A town pays for its own work. Elsewhere, the order may name the town that pays.
    if work.at in room or work.payer in room:
        return room[work.at if work.at in room else work.payer]
    # Otherwise the nearest town that can still spend pays.
    nearest = sorted(room, key=lambda town: distance(town, work.at))
    with_room = (town for town in nearest if room[town].construction >= work.cost - work.paid)
    with_some = (town for town in nearest if room[town].construction)
    return room[next(with_room, None) or next(with_some, nearest[0])] if room else None


def _pay(turn: Turn, faction: Faction, work: Work, limits: Limits) -> Reason | None:
    """Pays as much as possible for a queued item. Returns the reason if some is unpaid."""
    limit = limits.construction if work.kind == "building" else limits.army
    goods: Counter[str] = Counter()
    money = 0
    held_up = None
    while work.ready < work.count and not held_up:
        held_up = _supply(faction, work, goods)
        if held_up:
            break
        instalment = min(work.cost - work.paid, faction.treasury - money, limit - money)
        work.paid += instalment
        money += instalment
        if work.paid == work.cost:
            work.ready, work.paid, work.supplied = work.ready + 1, 0, {}
        else:
            held_up = because("over_limit" if money == limit else "short_of_money", money=work.owed)
    if work.kind == "building":
        limits.construction -= money
    else:
        limits.army -= money
    cause = because("work", work=work.id, what=work.what)
    turn.book(faction, cause, -money, {name: -amount for name, amount in goods.items()})
    return held_up


def _supply(faction: Faction, work: Work, spent: Counter[str]) -> Reason | None:
    """Reserves resources for the next building, character or troop element in `work`.

    It adds the amounts to `spent` and `work.supplied`, and returns any shortage. The caller must
    subtract `spent` from the faction's stock.
    """
    lacking = None
    for name, needed in work.resources.items():
        had = work.supplied.get(name, 0)
        taken = min(needed - had, faction.stock.get(name, 0) - spent[name])
        spent[name] += taken
        work.supplied[name] = had + taken
        if had + taken < needed and not lacking:
            missing = needed * (work.count - work.ready) - had - taken
            lacking = because("short_of_resource", amount=missing, what=name)
    return lacking
