"""The eight examples of the Struggle of Empires combat sheet, and the house rules round them."""

import pytest

from pbem.rulesets.empires.events import Battle
from tests.support.empires import Empires


def attack(dice, *, orders=None, **forces):
    """The first power named attacks the second in Straits."""
    attacker, defender, *_ = forces
    game = Empires().put("Straits", **forces)
    game.throws(attacker, dice)
    typed = dict(orders or {})
    typed[attacker] = f"ATTACK {defender} IN Straits / {typed.get(attacker, '')}"
    return game.play(**typed)


def totals(game, combat="land"):
    (battle,) = game.events("red", Battle)
    clash = getattr(battle, combat)
    return clash and (clash.attacker.total, clash.defender.total)


def left(game, *powers):
    """Each power's pieces, and its unrest."""
    return [(game.at("Straits", power), game.view(power).unrest) for power in powers]


def test_example_1_the_loser_gives_up_an_army_and_the_token():
    game = attack("5 3; 2 2", red="2A", green="1A 1T")
    assert totals(game) == (4, 1)
    assert left(game, "red", "green") == [("2A 1T", 0), ("", 1)]


def test_example_2_an_undefended_token_rolls_and_can_kill_its_attacker():
    game = attack("3 3; 4 2", blue="1A", yellow="1T")
    assert totals(game) == (1, 2)
    assert left(game, "blue", "yellow") == [("", 1), ("1T", 0)]


def test_example_3_a_tie_costs_each_side_an_army_and_the_token_stays():
    game = attack("6 4; 3 1", red="2A", green="2A 1T")
    assert totals(game) == (4, 4)
    assert left(game, "red", "green") == [("1A", 1), ("1A 1T", 1)]


def test_example_4_an_unopposed_fleet_gives_support_and_a_loss_with_no_unit_is_ignored():
    game = attack("2 1; 5 3", blue="1A 1F", yellow="1T")
    assert (totals(game, "sea"), totals(game)) == (None, (3, 2))
    assert left(game, "blue", "yellow") == [("1A 1F 1T", 0), ("", 0)]


def test_example_5_the_token_is_taken_though_a_defender_remains():
    game = attack("4 2; 5 4", red="2A", green="2A 1T")
    assert totals(game) == (4, 3)
    assert left(game, "red", "green") == [("2A 1T", 0), ("1A", 1)]


def test_example_6_losing_with_a_natural_7_costs_two_armies():
    game = attack("4 3; 5 1", blue="2A 1F", yellow="1A 1T")
    assert totals(game) == (4, 5)
    assert left(game, "blue", "yellow") == [("1F", 2), ("1A 1T", 0)]


def test_example_7_a_natural_7_costs_even_the_winner_an_army():
    game = attack("5 2; 2 1", red="3A", green="2A 1T")
    assert totals(game) == (6, 3)
    assert left(game, "red", "green") == [("2A 1T", 1), ("1A", 1)]


def test_example_8_after_a_tie_at_sea_the_token_is_taken_with_no_attacker_left():
    game = attack("2 1; 6 5; 4 3; 4 4", blue="1A 1F", yellow="1A 1F 1T")
    assert (totals(game, "sea"), totals(game)) == ((2, 2), (2, 1))
    assert left(game, "blue", "yellow") == [("1T", 2), ("", 2)]


def test_a_fleet_does_not_take_a_second_loss_on_land():
    game = attack("4 3; 5 1", blue="1A 1F", yellow="1A 1T")
    assert totals(game) == (3, 5)
    assert left(game, "blue", "yellow") == [("1F", 1), ("1A 1T", 0)]


def test_a_defender_who_declines_battle_at_sea_concedes_support():
    decline = {"yellow": "NAVY DECLINE IN Straits"}
    game = attack("2 2; 4 4", blue="1A 1F", yellow="1A 1F 1T", orders=decline)
    assert (totals(game, "sea"), totals(game)) == (None, (2, 1))
    assert left(game, "blue", "yellow") == [("1A 1F 1T", 0), ("1F", 1)]


def test_an_army_does_not_take_a_second_loss_at_sea_and_the_winner_there_has_support():
    game = attack("4 3; 6 2; 1 1; 1 1", red="3A 1F", green="1A 1F 1T")
    assert (totals(game, "sea"), totals(game)) == ((2, 5), (3, 2))
    assert left(game, "red", "green") == [("3A 1T", 1), ("1F", 1)]


def test_support_won_at_sea_holds_though_no_fleet_survives_the_victory():
    game = attack("6 1; 2 2; 1 1; 1 1", red="1A 1F", green="1A 2F 1T")
    assert (totals(game, "sea"), totals(game)) == ((6, 2), (2, 1))
    assert left(game, "red", "green") == [("1A 1T", 1), ("1F", 2)]


@pytest.mark.parametrize(
    ("red", "decliners", "expected"),
    [("3A", [], (3, 2)), ("3A 1F", ["red"], (3, 2)), ("3A 1F", ["red", "green"], (3, 1))],
    ids=["unopposed defender", "attacker declines", "both decline"],
)
def test_the_defender_has_support_if_only_its_fleet_will_fight(red, decliners, expected):
    orders = dict.fromkeys(decliners, "NAVY DECLINE IN Straits")
    game = attack("1 1; 1 1", red=red, green="1A 1F 1T", orders=orders)
    assert (totals(game, "sea"), totals(game)) == (None, expected)


def test_a_fleet_that_would_decline_still_gives_support_when_unopposed():
    game = attack("1 1; 1 1", red="1A 1F", green="1T", orders={"red": "NAVY DECLINE IN Straits"})
    assert totals(game) == (2, 0)


def test_a_third_powers_fleet_opposes_nobody():
    assert totals(attack("1 1; 1 1", red="1A 1F", green="1T", blue="3F")) == (2, 0)


def test_a_defenders_natural_7_costs_it_an_army_though_it_wins():
    game = attack("1 1; 6 1", red="1A", green="2A 1T")
    assert left(game, "red", "green") == [("", 1), ("1A 1T", 1)]


def test_a_neutral_token_rolls():
    game = attack("1 1; 6 2", red="2A", neutral="4T")
    assert totals(game) == (2, 4)
    assert (game.at("Straits", "red"), game.at("Straits", "neutral")) == ("1A", "4T")


def test_a_naval_stance_stands_until_it_is_changed():
    game = Empires().play(red="NAVY DECLINE IN Spice / NAVY DECLINE IN Straits").play()
    assert game.view("red").declines == ["Spice", "Straits"]
    assert game.play(red="NAVY FIGHT IN Spice").view("red").declines == ["Straits"]


AID = {"blue": "AID green IN Straits"}


def test_aid_adds_at_most_two_armies_and_shares_a_defeat():
    game = attack("6 2; 2 1", red="2A", green="1A 1T", blue="3A", orders=AID)
    assert totals(game) == (6, 4)
    assert left(game, "red", "green", "blue") == [("2A 1T", 0), ("", 1), ("2A", 1)]


def test_aid_loses_nothing_to_a_tie_or_to_its_friends_natural_7():
    game = attack("3 1; 4 3", red="2A", green="2A 1T", blue="1A", orders=AID)
    assert totals(game) == (4, 4)
    assert left(game, "green", "blue") == [("1T", 2), ("1A", 0)]


def test_aid_joins_an_attack_on_land_but_not_at_sea():
    game = attack("3 1; 1 1; 1 1; 1 1", green="1A 1F", red="1F 1T", blue="2A 2F", orders=AID)
    assert (totals(game, "sea"), totals(game)) == ((3, 1), (4, 0))


def test_aid_is_not_given_against_the_giver():
    assert totals(attack("1 1; 1 1", green="1A", blue="2A 1T", orders=AID)) == (1, 2)


def test_aid_is_void_where_the_giver_has_ordered_an_attack():
    orders = {"blue": "AID green IN Straits / ATTACK yellow IN Straits"}
    game = attack("1 1; 1 1", red="2A", green="1A 1T", blue="2A", orders=orders)
    assert totals(game) == (2, 1)
    assert game.failures("blue") == ["aid_void", "no_token"]


def test_the_last_aid_written_for_a_theatre_counts():
    orders = {"blue": "AID green IN Straits / AID red IN Straits"}
    assert totals(attack("1 1; 1 1", red="1A", green="1T", blue="2A", orders=orders)) == (3, 0)


def test_aid_joins_every_combat_of_its_turn_and_none_of_the_next():
    game = Empires().put("Straits", red="6A", green="3T", blue="2A")
    game.throws("red", "1 1; 1 1; 1 1; 1 1")
    game.play(red="ATTACK green IN Straits / ATTACK green IN Straits", **AID)
    assert [battle.land.defender.total for battle in game.events("red", Battle)] == [2, 1]
    game.put("Straits", blue="2A").throws("red", "1 1; 1 1")
    assert totals(game.play(red="ATTACK green IN Straits")) == (6, 0)


def test_the_published_chances_match_a_count_by_hand():
    # The differences 0 to 5 come up 6, 10, 8, 6, 4 and 2 times in 36, so 256 in 1,296 are ties.
    combat = Empires().state.rules.combat
    assert combat.chance(0) == (1296 - 256) / 2 / 1296
    assert combat.chance(1) == (520 + 256) / 1296
    assert combat.chance(6) == 1


def test_a_defenders_naval_stance_shifts_no_roll_on_land():
    def land_dice(stance):
        game = Empires().put("Straits", blue="4A 1F", yellow="1A 1F 2T")
        twice = "ATTACK yellow IN Straits / ATTACK yellow IN Straits"
        game.play(blue=twice, yellow=f"NAVY {stance} IN Straits")
        return [(e.land.attacker.dice, e.land.defender.dice) for e in game.events("red", Battle)]

    first, second = land_dice("FIGHT")
    assert land_dice("DECLINE") == [first, second]
    assert first != second
