"""The house rules of Empires, step by step. A power's idle turn brings 8 gold and costs 6."""

import pytest

from pbem.rulesets.empires.events import Battle, Gift, Income, Revolt, WarScored
from tests.support.empires import Empires


def test_a_power_starts_with_its_forces_at_home_and_every_theatre_neutral():
    game = Empires()
    red = game.view("red")
    assert (red.gold, red.unrest, red.powers["red"].vp, game.at("Home", "red")) == (
        10,
        0,
        0,
        "4A 2F",
    )
    theatres = ["Marches", "Uplands", "Lowlands", "Straits", "Amber", "Spice"]
    assert [game.at(theatre, "neutral") for theatre in theatres] == ["4T"] * 6


@pytest.mark.parametrize("players", [2, 3])
def test_a_small_game_leaves_out_uplands_and_amber(players):
    game = Empires(players)
    assert list(game.view("red").board) == ["Home", "Marches", "Lowlands", "Straits", "Spice"]
    assert game.at("Spice", "neutral") == f"{players}T"


def test_new_units_cost_3_and_4_and_may_move_at_once():
    game = Empires().put("Home", red="")
    game.play(red="MOVE 2 armies FROM home TO Marches / BUILD 2 armies / BUILD 1 fleet")
    assert (game.at("Home", "red"), game.at("Marches", "red")) == ("1F", "2A")
    assert game.view("red").gold == 10 - 6 - 4 + 8 - 3


def test_spending_goes_in_the_order_written_and_is_cut_to_the_gold_left():
    game = Empires().play(red="GIVE 3 TO blue / BUILD 9 armies / BUILD 1 fleet")
    assert game.at("Home", "red") == "6A 2F"
    assert game.failures("red") == ["short_of_gold", "short_of_gold"]


def test_taxes_come_before_spending_and_three_is_the_most():
    game = Empires().play(red="BUILD 4 fleets / TAX 2 / TAX 2")
    assert (game.at("Home", "red"), game.view("red").unrest) == ("4A 6F", 3 + 2)
    assert game.failures("red") == ["too_many_taxes"]


@pytest.mark.parametrize(
    ("gold", "unrest", "done"), [(30, 5, 2), (30, 1, 1), (7, 5, 1), (3, 5, 0), (30, 0, 0)]
)
def test_reforms_cost_4_each_and_are_cut_to_two_or_to_the_gold_or_the_unrest(gold, unrest, done):
    red = Empires().purse("red", gold=gold, unrest=unrest).play(red="REFORM 3").view("red")
    assert (red.gold, red.unrest) == (gold - 4 * done + 2, unrest - done)


def test_a_gift_arrives_with_income_and_only_its_two_sides_know():
    game = Empires().play(red="GIVE 5 TO blue", blue="BUILD 4 armies")
    assert game.at("Home", "blue") == "7A 2F"
    assert (game.view("red").gold, game.view("blue").gold) == (5 + 2, 1 + 5 + 8 - 9)
    assert [len(game.events(power, Gift)) for power in ("red", "blue", "green")] == [1, 1, 0]


def test_disbanding_saves_upkeep_and_brings_no_unrest():
    red = Empires().play(red="DISBAND 9 armies IN home").view("red")
    assert (red.gold, red.unrest) == (10 + 8 - 2, 0)


def test_four_units_move_in_a_turn_and_fleets_go_first():
    game = Empires().play(red="MOVE 4 armies FROM home TO Spice / MOVE 1 fleet FROM home TO Spice")
    assert game.at("Spice", "red") == "3A 1F"
    assert game.failures("red") == ["too_many_moves"]


def test_no_unit_moves_twice():
    game = Empires().put("Marches", red="1A")
    game.play(red="MOVE 1 army FROM home TO Marches / MOVE 2 armies FROM Marches TO Uplands")
    assert (game.at("Marches", "red"), game.at("Uplands", "red")) == ("1A", "1A")


def test_an_army_cannot_land_overseas_once_the_fleet_has_left_but_may_stay_or_leave():
    game = Empires().put("Spice", red="2A 1F", blue="1F")
    game.play(
        red="MOVE 1 army FROM home TO Spice / MOVE 1 army FROM Spice TO home"
        " / MOVE 1 fleet FROM Spice TO Amber"
    )
    assert (game.at("Spice", "red"), game.at("Home", "red")) == ("1A", "5A 2F")
    assert game.failures("red") == ["no_fleet_overseas"]


def test_rivals_share_a_theatre_freely():
    move = "MOVE 2 armies FROM home TO Marches"
    game = Empires().play(red=move, blue=move)
    assert (game.at("Marches", "red"), game.at("Marches", "blue")) == ("2A", "2A")
    assert game.events("red", Battle) == []


def test_the_first_two_attacks_count_and_cost_2_each_and_a_slip_is_not_one_of_them():
    game = Empires().put("Marches", red="6A").put("Home", red="")
    game.throws("red", "1 1; 1 1; 1 1; 1 1")
    game.play(red="ATTACK neutral IN Marsh / " + "ATTACK neutral IN Marches / " * 3)
    assert game.at("Marches", "red") == "6A 2T"
    assert game.failures("red") == ["no_such_place", "too_many_attacks"]
    assert game.view("red").gold == 10 - 4 + 8 + 2 - 6


def test_first_attacks_go_by_lot_and_second_attacks_in_reverse():
    game = Empires(3).put("Marches", red="4A", blue="4A", green="4A", neutral="9T")
    game.draw_lots(game.state.powers, ["blue", "green", "red"])
    game.play(**dict.fromkeys(game.state.powers, "ATTACK neutral IN Marches / " * 2))
    attackers = [battle.land.attacker.power for battle in game.events("red", Battle)]
    assert attackers == ["blue", "green", "red", "red", "green", "blue"]


def test_when_two_attack_the_last_neutral_token_the_later_attack_lapses_for_free():
    game = Empires(2).put("Marches", red="1A", blue="1A", neutral="1T")
    game.draw_lots(game.state.powers, ["blue", "red"])
    game.throws("blue", "1 1; 1 1")
    game.play(red="ATTACK neutral IN Marches", blue="ATTACK neutral IN Marches")
    assert game.at("Marches", "blue") == "1A 1T"
    assert (game.failures("red"), game.view("red").gold) == (["no_token"], 10 + 8 - 7)


def test_an_attack_lapses_without_gold_or_once_the_last_army_is_dead():
    game = Empires().put("Marches", red="1A", blue="1A").purse("blue", gold=1)
    game.throws("red", "1 1; 6 2")
    game.play(red="ATTACK neutral IN Marches / " * 2, blue="ATTACK neutral IN Marches")
    assert (game.failures("red"), game.failures("blue")) == (["no_army"], ["attack_unpaid"])
    assert (game.view("red").gold, game.view("blue").gold) == (10 - 2 + 2, 1 + 1)


@pytest.mark.parametrize(
    ("theatre", "gold", "first", "second"),
    [
        ("Marches", 1, 6, 3),
        ("Uplands", 1, 5, 2),
        ("Lowlands", 2, 5, 3),
        ("Straits", 2, 4, 2),
        ("Amber", 3, 3, 1),
        ("Spice", 3, 2, 1),
    ],
)
def test_each_theatre_pays_its_gold_and_its_prizes(theatre, gold, first, second):
    game = Empires().put(theatre, red="2T", blue="1T").before_turn(4).play()
    assert game.view("red").gold == 10 + 2 + 2 * gold
    assert game.outcome().scores == {"red": 2 + first, "blue": 1 + second, "green": 0, "yellow": 0}


def test_each_gold_short_of_upkeep_is_one_unrest():
    game = Empires().purse("red", gold=0).put("Spice", red="1T").put("Home", red="11A 2F").play()
    (income,) = game.events("red", Income)
    assert (income.budget.base + income.budget.tokens, income.budget.upkeep) == (11, 13)
    assert (game.view("red").gold, game.view("red").unrest) == (0, 2)


def test_at_12_unrest_a_token_turns_neutral_where_the_power_has_most_the_higher_row_in_a_tie():
    game = Empires().purse("red", unrest=12).purse("blue", unrest=11)
    game.put("Marches", red="1T", blue="1T").put("Lowlands", red="2T").put("Spice", red="2T").play()
    assert game.events("green", Revolt) == [Revolt("red", "Lowlands")]
    assert (game.at("Lowlands", "red"), game.at("Lowlands", "neutral")) == ("1T", "5T")
    assert (game.view("red").unrest, game.view("blue").unrest) == (8, 11)


def test_a_revolt_with_no_token_to_take_still_spends_unrest():
    game = Empires().purse("red", unrest=13).play()
    assert (game.events("red", Revolt), game.view("red").unrest) == ([], 9)


def test_tied_runners_up_take_no_prize_and_unrest_costs_points_and_is_halved():
    game = Empires().put("Marches", red="2T", blue="1T", green="1T").purse("red", unrest=5)
    game.before_turn(4).play()
    assert game.outcome().scores == {"red": 6, "blue": 1, "green": 1, "yellow": 0}
    assert game.view("red").unrest == 2
    assert game.events("blue", WarScored)[0].scores[0].unrest == 5


def test_tied_leaders_each_take_the_second_prize_and_nobody_else_takes_one():
    game = Empires().put("Marches", red="2T", blue="2T", green="1T").before_turn(8).play()
    assert game.outcome().scores == {"red": 5, "blue": 5, "green": 1, "yellow": 0}


def test_prizes_go_only_to_powers_that_hold_a_token():
    game = Empires(2).put("Marches", red="1T", blue="3A", neutral="5T").before_turn(4).play()
    assert game.outcome().scores == {"red": 7, "blue": 0}


@pytest.mark.parametrize(("last", "scorings"), [(12, [4, 8, 12]), (6, [4, 6]), (1, [1])])
def test_wars_are_scored_every_four_turns_and_when_the_game_ends(last, scorings):
    game, scored = Empires(settings={"last_turn": last}), []
    while not game.outcome().over:
        scored += [game.state.turn for _ in game.play().events("red", WarScored)]
    assert scored == scorings


@pytest.mark.parametrize(
    ("red", "winners"),
    [
        ({"vp": 12, "unrest": 4, "gold": 0}, ("red",)),
        ({"vp": 9, "unrest": 0, "gold": 0}, ("red",)),
        ({"vp": 10, "unrest": 2, "gold": 11}, ("red",)),
        ({"vp": 10, "unrest": 2, "gold": 10}, ("red", "blue")),
        ({"vp": 11, "unrest": 4, "gold": 99}, ("blue",)),
    ],
)
def test_most_points_wins_then_least_unrest_then_most_gold(red, winners):
    game = Empires(2).purse("red", **red).purse("blue", vp=10, unrest=2).before_turn(12).play()
    assert (game.outcome().winners, game.outcome().out) == (winners, ())


def test_a_power_that_sends_nothing_stays_put_defends_and_collects():
    game = Empires().put("Marches", red="1A", blue="2A 1T")
    game.throws("red", "1 1; 1 1")
    game.play(red="ATTACK blue IN Marches")
    assert (game.at("Marches", "blue"), game.view("blue").gold) == ("2A 1T", 10 + 8 + 1 - 8)
