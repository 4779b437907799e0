"""Lists the steps of a turn in `STEPS`, and runs them in order.

check.py uses the same list to check a player's orders.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from pbem.core.dice import Dice
from pbem.core.events import Notice
from pbem.core.ruleset import Orders
from pbem.rulesets.eggplant.armies import raiders
from pbem.rulesets.eggplant.intrigue import analysis, interrogation, searching, stealth
from pbem.rulesets.eggplant.map import sight
from pbem.rulesets.eggplant.state import Faction, State
from pbem.rulesets.eggplant.steps import (
    accounts,
    agendas,
    bargains,
    battles,
    briefing,
    closing,
    conquest,
    construction,
    enchantments,
    gifts,
    income,
    intrigue,
    market,
    movement,
    opening,
    organising,
    payments,
    queueing,
    random_events,
    recruitment,
    rituals,
    sendings,
    sieges,
    stances,
    stand_ins,
    upkeep,
    victory,
)
from pbem.rulesets.eggplant.turn import Turn

BEFORE, AFTER = 0, 15  # house rules that come before step 1 or after step 14


class Step(NamedTuple):
    number: int  # in Appendix D; a house rule has the number of the step that it goes with
    run: Callable[[Turn], None]
    rehearsed: bool  # whether the order check runs it too
    stand_in: Callable[[Turn], None] | None = None  # what the check runs instead, if anything


def each_faction(*parts: Callable[[Turn, Faction], None]) -> Callable[[Turn], None]:
    """Makes a step that calls each function in `parts` for one faction, then for the next."""

    def run(turn: Turn) -> None:
        for faction in turn.factions:
            for part in parts:
                part(turn, faction)

    return run


# Stored games are verified by replaying them, so the order must not change.
STEPS = (
    Step(BEFORE, opening.begin_turn, rehearsed=True),
    Step(BEFORE, each_faction(opening.rejoin_names_with_then), rehearsed=True),
    Step(BEFORE, bargains.accept_offers, rehearsed=False, stand_in=stand_ins.check_acceptances),
    Step(BEFORE, stances.rule_out_forbidden_wars, rehearsed=True),
    Step(BEFORE, opening.obey_instant_orders, rehearsed=True),
    Step(BEFORE, organising.organise, rehearsed=True),
    Step(1, gifts.send_gifts, rehearsed=True),
    Step(
        2,
        each_faction(income.collect_income, market.trade),
        rehearsed=False,
        stand_in=each_faction(market.trade),  # after the income that the check expects
    ),
    Step(3, each_faction(upkeep.pay_in_kind, upkeep.pay_in_money), rehearsed=True),
    Step(4, construction.construct_buildings, rehearsed=True),
    Step(5, recruitment.recruit_troops, rehearsed=True),
    Step(5, opening.appoint_newcomers, rehearsed=True),
    Step(5, queueing.extend_queues, rehearsed=True),  # BUILD, UPGRADE, RECRUIT and HIRE
    Step(5, each_faction(payments.pay_for_queue), rehearsed=True),
    Step(5, organising.organise, rehearsed=True),  # again, for the units that have just appeared
    Step(5, briefing.brief_units, rehearsed=True),
    Step(6, rituals.cast_rituals, rehearsed=True),
    Step(6, briefing.brief_summoned_armies, rehearsed=True),
    Step(7, battles.fight_magical_battles, rehearsed=False),
    Step(7, agendas.stop_after_setbacks, rehearsed=False),
    Step(8, stealth.contest_stealth, rehearsed=False),
    Step(8, intrigue.carry_out_spying, rehearsed=False, stand_in=stand_ins.check_spying),
    Step(8, interrogation.deal_with_prisoners, rehearsed=True),
    Step(8, intrigue.run_errands, rehearsed=False, stand_in=stand_ins.check_errands),
    Step(8, intrigue.hold_lessons, rehearsed=True),
    Step(9, movement.move_to_friendly_land, rehearsed=False),
    Step(
        10,
        movement.move_other_troops,
        rehearsed=False,
        stand_in=each_faction(stand_ins.check_routes),
    ),
    Step(10, searching.prospect_on_the_way, rehearsed=False),
    Step(10, agendas.arrive, rehearsed=False, stand_in=each_faction(stand_ins.check_agendas)),
    Step(10, partial(organising.organise, last_chance=True), rehearsed=True),
    Step(10, conquest.provoke_garrisons, rehearsed=False),
    Step(11, battles.fight_battles, rehearsed=False),
    Step(11, conquest.claim_and_raze, rehearsed=False),
    Step(11, sieges.lay_sieges, rehearsed=False),
    Step(12, enchantments.apply_enchantments, rehearsed=False),
    Step(12, enchantments.sense_relics, rehearsed=False),
    Step(13, raiders.plunder_and_disperse, rehearsed=False),
    Step(13, random_events.strike_aimed_events, rehearsed=False),
    Step(13, random_events.draw_random_events, rehearsed=False),
    Step(14, battles.fight_event_battles, rehearsed=False),
    Step(AFTER, sendings.report_sendings, rehearsed=False),
    Step(AFTER, stances.make_declarations, rehearsed=True),
    Step(AFTER, each_faction(stances.forget_old_peaces), rehearsed=False),
    Step(AFTER, bargains.send_offers, rehearsed=False, stand_in=stand_ins.check_offers),
    Step(AFTER, accounts.keep_accounts, rehearsed=False),
    Step(AFTER, each_faction(closing.expire_effects, closing.destroy_if_fallen), rehearsed=False),
    Step(AFTER, each_faction(closing.choose_successor), rehearsed=False),
    Step(AFTER, each_faction(analysis.find_hidden_buildings), rehearsed=False),
    Step(AFTER, each_faction(analysis.trace_armies), rehearsed=False),
    Step(AFTER, sight.look_around, rehearsed=False),
    Step(AFTER, agendas.close_agendas, rehearsed=False),
    Step(
        AFTER,
        victory.end_game_if_over,
        rehearsed=False,
        stand_in=each_faction(stand_ins.check_crowding),
    ),
)


def resolve(state: State, orders: Orders, dice: Dice) -> tuple[State, list[Notice[Any]]]:
    turn = Turn(state.copy(), orders, dice)
    for step in STEPS:
        step.run(turn)
    return turn.state, turn.notices
