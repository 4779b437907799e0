"""The orders SPY, PROPAGANDA, STEAL and ASSASSINATE (Section 7), and SWAY (a house rule)."""

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.events import intrigue as events
from pbem.rulesets.eggplant.factions import dossier, lookup
from pbem.rulesets.eggplant.factions.characters import skill
from pbem.rulesets.eggplant.intrigue.persuasion import hatred, persuade, why_not_persuade
from pbem.rulesets.eggplant.intrigue.stealth import on_guard, raise_alarm, reveal
from pbem.rulesets.eggplant.map.sight import in_plain_sight
from pbem.rulesets.eggplant.orders.matching import find, look_up
from pbem.rulesets.eggplant.rolls import Roll, quick_contest, roll_against, target
from pbem.rulesets.eggplant.rules import MONEY, WEALTH
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.state import Character, Effect, Faction
from pbem.rulesets.eggplant.turn import Turn

_SANCTUARY = "Sanctuary"


def _why_not_act(turn: Turn, spy: Character) -> Reason | None:
    if spy.army:
        return because("not_alone", character=spy.id, army=spy.army)
    return because("was_seen", character=spy.id) if spy.key in turn.exposed else None


def _why_not_in_town(turn: Turn, spy: Character) -> Reason | None:
    region = turn.regions[spy.at]
    if not (region.town and region.owner) or turn.friendly(spy.owner, spy.at):
        return because("not_in_rival_town", character=spy.id)
    return _why_not_act(turn, spy)


def _town_owner(turn: Turn, spy: Character) -> Faction:
    return turn.state.factions[turn.regions[spy.at].owner]


def _roll(turn: Turn, spy: Character, name: str, host: Faction, **modifiers: int) -> Roll:
    needed = target(skill(turn.rules, spy, name), Corruption=host.corruption, **modifiers)
    return roll_against(turn.dice("spying", spy.key), needed)


def _risk_discovery(turn: Turn, spy: Character, roll: Roll, host: Faction) -> None:
    if roll.verdict == "critical failure":
        reveal(turn, spy, host)


def _within_harm_limit(turn: Turn, host: Faction, harm: str, most: int) -> bool:
    """Records one spy attack on a faction, and returns whether the limit allows it.

    Each kind of `harm`, such as "theft", is allowed `most` times a turn per victim.
    """
    turn.harm_suffered[host.id, harm] += 1
    return turn.harm_suffered[host.id, harm] <= most


def why_not_spy(turn: Turn, spy: Character, order: orders.Spy) -> Reason | None:
    return _why_not_in_town(turn, spy) or dossier.why_not_ask(
        turn.rules, _town_owner(turn, spy).id, order.topic
    )


def gather_information(turn: Turn, spy: Character, order: orders.Spy) -> None:
    host = _town_owner(turn, spy)
    ours = turn.state.factions[spy.owner]
    penalties = {name: hatred(ours, name, host.race) for name in ("Diplomacy", "Intimidation")}
    best = max(penalties, key=lambda name: skill(turn.rules, spy, name) - penalties[name])
    roll = _roll(turn, spy, best, host, Racial_Enemy=-penalties[best])
    turn.tell(events.Inquired(spy.id, best, host.id, roll), spy.owner)
    if roll.succeeded:
        secrets = dossier.compile_dossier(turn, host)
        turn.tell(dossier.answer(turn.rules, host.id, secrets, order.topic), spy.owner)
    _risk_discovery(turn, spy, roll, host)


def why_not_agitate(turn: Turn, spy: Character, order: orders.Propaganda) -> Reason | None:
    if reason := _why_not_in_town(turn, spy):
        return reason
    capital = _town_owner(turn, spy).capital  # "" where the check cannot know
    return because("not_their_capital", place=spy.at) if capital not in ("", spy.at) else None


def spread_propaganda(turn: Turn, spy: Character, order: orders.Propaganda) -> None:
    host = _town_owner(turn, spy)
    roll = _roll(
        turn, spy, "Propaganda", host, Stability=-host.level(TraitName.POPULATION_STABILITY)
    )
    most = turn.rules.settings.most_propaganda_suffered
    worked = roll.succeeded and _within_harm_limit(turn, host, "propaganda", most)
    turn.tell(events.Agitated(spy.id, host.id, roll, worked), spy.owner)
    if worked:
        turn.shift_morale(host, -turn.rules.intrigue.spies.morale_lost)
        turn.tell(events.Unrest(host.morale), host.id)
    _risk_discovery(turn, spy, roll, host)


def why_not_steal(turn: Turn, spy: Character, order: orders.Steal) -> Reason | None:
    loot = look_up(order.loot, [MONEY, *turn.rules.goods], "resource")
    return loot if isinstance(loot, Reason) else _why_not_in_town(turn, spy)


def steal(turn: Turn, spy: Character, order: orders.Steal) -> None:
    """Rolls a spy's attempt to steal money or goods from the town that he is in."""
    rules, host = turn.rules.intrigue.spies, _town_owner(turn, spy)
    loot = find(order.loot, turn.rules.goods) or MONEY
    roll = _roll(turn, spy, "Stealth", host, recent_thefts=-on_guard(turn, spy.at))
    points = max(roll.margin, 0) if roll.succeeded else 0
    if loot == MONEY:
        amount = min(points * rules.money_per_point, host.treasury)
    else:
        amount = min(points * rules.goods_per_point, host.stock.get(loot, 0))
    if amount and not _within_harm_limit(
        turn, host, "theft", turn.rules.settings.most_thefts_suffered
    ):
        amount = 0

    turn.tell(events.Stole(spy.id, host.id, roll, loot, amount), spy.owner)
    if amount:
        money, goods = (amount, 0) if loot == MONEY else (0, amount)
        thief = turn.state.factions[spy.owner]
        turn.book(thief, because("stolen_from", faction=host.id), money, {loot: goods})
        turn.book(host, because("theft"), -money, {loot: -goods})
        turn.tell(events.Robbed(spy.at, loot, amount), host.id)
        raise_alarm(turn, spy.at)
        if money:
            host.effects.append(Effect("theft", WEALTH, -rules.wealth_lost, turn.number + 1))
    _risk_discovery(turn, spy, roll, host)


def _victim(turn: Turn, spy: Character, name: str) -> Character | None:
    """Finds the named character in the spy's region. Skips allies and hidden characters."""
    present = {
        label: other
        for faction in turn.factions
        for other in faction.characters.values()
        if other.at == spy.at and in_plain_sight(turn, other)
        if not turn.allied(spy.owner, faction.id)
        for label in (other.name, other.key)
    }
    found = name if name in present else find(name, present)
    return present[found] if found else None


def why_not_assassinate(
    turn: Turn, spy: Character, order: orders.Assassinate | orders.Sway
) -> Reason | None:
    if reason := _why_not_act(turn, spy):
        return reason
    seen = _victim(turn, spy, order.victim)
    return None if seen else because("nobody_there", name=order.victim, place=spy.at)


def assassinate(turn: Turn, spy: Character, order: orders.Assassinate) -> None:
    """Rolls an assassination: a Quick Contest of Martial Skill in which the loser may die."""
    victim = _victim(turn, spy, order.victim)
    assert victim
    dice = turn.dice("spying", spy.key)
    skills = (target(skill(turn.rules, fighter, "Martial Skill")) for fighter in (spy, victim))
    contest = quick_contest(dice, *skills)
    sanctuary = None
    if contest.margin > 0 and _SANCTUARY in victim.qualities:
        sanctuary = roll_against(dice, target(turn.rules.intrigue.spies.sanctuary_saves_on))
    outcome: events.Fate = "killed" if contest.margin > 0 else "died"
    if contest.margin == 0 or (sanctuary and sanctuary.margin >= 0):
        outcome = "draw"

    turn.tell(events.Struck(spy.id, victim.key, contest, sanctuary, outcome), spy.owner)
    known = "" if outcome == "killed" else spy.key
    attack = events.Attacked(victim.id, victim.name, contest, sanctuary, outcome, known)
    turn.tell(attack, victim.owner)
    if outcome == "draw":
        reveal(turn, spy, turn.state.factions[victim.owner])
    else:
        turn.remove_character(victim if outcome == "killed" else spy)


def why_not_sway(turn: Turn, spy: Character, order: orders.Sway) -> Reason | None:
    if reason := why_not_persuade(turn, order) or why_not_assassinate(turn, spy, order):
        return reason
    victim = _victim(turn, spy, order.victim)
    if victim and turn.state.factions[victim.owner].leader == victim.id:
        return because("leaders_are_loyal")
    return None


def sway(turn: Turn, spy: Character, order: orders.Sway) -> None:
    victim = _victim(turn, spy, order.victim)
    assert victim
    ours, theirs = turn.state.factions[spy.owner], turn.state.factions[victim.owner]
    contest = persuade(turn, spy, order, victim.race, victim.will, Corruption=theirs.corruption)
    decisive = turn.rules.intrigue.persuasion.sway_margin
    number = lookup.unused_character_number(turn, ours) if contest.margin >= decisive else ""
    turn.tell(events.Swayed(spy.id, victim.key, contest, number), spy.owner)
    if number:
        turn.tell(events.Defected(victim.id, victim.name), theirs.id)
        turn.remove_character(victim)
        victim.owner, victim.id, victim.army = ours.id, number, ""
        victim.drop_orders()
        ours.characters[number] = victim
    elif contest.margin <= -decisive:
        reveal(turn, spy, theirs)
