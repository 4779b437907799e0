"""The combat chapter of Struggle for Jotnjordh, and the house rules round it."""

import pytest

from pbem.rulesets.warfare.events import Fight, Spoils, Throws
from tests.support.warfare import Warfare

STRIKE = "ATTACK A1 E"


def facing(target, attacker="A1"):
    """Asmark at 8,1, with something of Brimland's to its east. Both have cultural power 2."""
    game = Warfare().put(asmark=f"{attacker} 8,1", brimland=f"{target} 9,1")
    return game.ledger("asmark", culture=0).ledger("brimland", culture=0)


def after(game, dice, orders=STRIKE):
    game.throws("asmark", dice)
    game.play(asmark=orders)
    return game.at("8,1"), game.at("9,1")


def test_an_army_that_beats_an_army_kills_it_and_moves_in():
    game = facing("A1").military(asmark=3, brimland=2)
    assert after(game, "10 5 3; 9 8") == ("", "asmark A1")


def test_equal_sums_are_thrown_again_and_a_beaten_attacker_dies():
    game = facing("A1").military(asmark=1, brimland=1)
    assert after(game, "7; 7; 2; 3") == ("", "brimland A1")
    assert game.events("asmark", Throws)[0].throws == [([7], [7]), ([2], [3])]


def test_an_army_that_beats_a_priests_cultural_power_kills_him_and_moves_in():
    assert after(facing("P1").military(asmark=2, brimland=5), "9 9; 8 9") == ("", "asmark A1")


def test_an_army_that_loses_to_a_priest_changes_sides_and_takes_the_lowest_free_number():
    game = facing("P1").military(asmark=2).put(brimland="A1 14,8 / A3 15,8")
    assert after(game, "4 5; 6 6") == ("brimland A2", "brimland P1")


@pytest.mark.parametrize("kind", ["city", "monument"])
def test_an_unfortified_city_is_destroyed_without_a_throw(kind):
    game = facing(kind)
    assert after(game, "") == ("", "asmark A1")
    assert game.view("brimland").ledger.nationalism == 4


@pytest.mark.parametrize(
    ("dice", "squares", "nationalism"),
    [
        ("20 15 5; 10 10 10 11", ("", "brimland fort"), 5),
        ("20 15 7; 10 10 10 11", ("", "asmark A1"), 4),
    ],
)
def test_a_fort_defends_with_double_power_and_the_loser_is_destroyed(dice, squares, nationalism):
    game = facing("fort").military(asmark=3, brimland=2)
    assert after(game, dice) == squares
    assert game.view("brimland").ledger.nationalism == nationalism


def test_a_garrison_attacks_undoubled_and_leaves_a_regular_city_when_it_dies():
    game = facing("A1", "fort").military(asmark=2, brimland=2)
    assert after(game, "3 4; 5 5", "ATTACK 8,1 E") == ("asmark city", "brimland A1")


def test_a_garrison_that_wins_moves_in_as_an_army():
    game = facing("A1", "fort").military(asmark=2, brimland=2)
    assert after(game, "9 9; 5 5", "ATTACK 8,1 E") == ("asmark city", "asmark A1")


def test_a_garrison_that_finds_no_enemy_stays_in_its_fort():
    assert after(facing("A1", "fort"), "", "ATTACK 8,1 W") == ("asmark fort", "brimland A1")


def test_a_converted_garrison_looks_for_room_clockwise_from_north():
    game = facing("P1", "fort").military(asmark=1).flood("8,0").put(asmark="A1 9,0")
    assert after(game, "1; 6 6", "ATTACK 8,1 E") == ("asmark city", "brimland P1")
    assert game.at("9,2") == "brimland A1"


def test_a_converted_garrison_with_nowhere_to_stand_dies():
    game = facing("P1", "fort").military(asmark=1).flood("7,0 8,0 9,0 7,1 7,2 8,2 9,2")
    after(game, "1; 6 6", "ATTACK 8,1 E")
    assert [unit.name for unit in game.view("asmark").chart.units] == ["P1"]
    assert game.events("dovre", Fight)[0].result == "died"


@pytest.mark.parametrize("kind", ["city", "monument", "capital"])
def test_a_city_without_a_garrison_cannot_attack(kind):
    at = "4,4" if kind == "capital" else "8,4"
    game = Warfare().put(asmark=f"{kind} {at}", brimland="A1 5,4 / A2 9,4")
    assert game.play(asmark=f"ATTACK {at} E").failures("asmark") == ["no_fort"]


def siege(players=3):
    game = Warfare(players).put(
        asmark="A1 11,4", brimland="monument 14,4 / fort 14,6 / city 14,2 / P1 13,8 / A1 15,8"
    )
    game.military(asmark=5).ledger("asmark", unallocated=0, economy=0)
    return game.ledger("brimland", unallocated=7, economy=12, warfare=9, health=0)


def test_a_capital_defends_with_fourfold_power():
    game = siege()
    game.throws("asmark", "12 12 12 12 10; 20 19 10 10")
    game.play(asmark=STRIKE)
    assert (game.at("11,4"), game.at("12,4")) == ("", "brimland capital")


def test_with_its_capital_a_nation_ends_and_the_victor_takes_its_cities_and_points():
    game = siege()
    game.throws("asmark", "12 12 12 12 12; 20 19 10 10")
    game.play(asmark=STRIKE)
    squares = [game.at(at) for at in ("12,4", "14,4", "14,6", "14,2", "13,8", "15,8")]
    assert squares == ["asmark A1", "asmark city", "asmark fort", "asmark city", "", ""]
    assert game.events("asmark", Spoils) == [Spoils(unallocated=7, economy=12, warfare=4)]
    ledger = game.view("asmark").ledger
    assert (ledger.unallocated, ledger.economy, ledger.warfare) == (7 + 10 + 3 * 2, 12, 34)
    assert ledger.culture == 10
    outcome = game.outcome()
    assert (outcome.out, outcome.over, outcome.scores["asmark"]) == (("brimland",), False, 4 + 5)


def test_the_last_nation_wins_at_once():
    game = siege(players=2)
    game.throws("asmark", "20 20 20 20 20; 1 1 1 1")
    outcome = game.play(asmark=STRIKE).outcome()
    assert (outcome.over, outcome.winners) == (True, ("asmark",))


def test_a_fort_that_has_changed_hands_loses_its_order_and_the_fallen_give_none():
    game = siege(players=3).put(dovre="A1 15,6")
    game.draw_lots(game.state.nations, ["asmark", "brimland", "dovre"])
    game.throws("asmark", "20 20 20 20 20; 1 1 1 1")
    game.play(asmark=STRIKE, brimland="ATTACK 14,6 E")
    assert (game.at("14,6"), game.at("15,6")) == ("asmark fort", "dovre A1")
    game.play(brimland="ALLOCATE 1 TO warfare", asmark="GIVE 1 TO brimland")
    assert (game.view("brimland").events, game.failures("asmark")) == ([], ["no_such_nation"])


def test_a_priest_who_wins_takes_the_city_and_stays_where_he_is():
    game = facing("city", "P1").ledger("brimland", nationalism=1)
    assert after(game, "6 6; 11", "PREACH P1 E") == ("asmark P1", "asmark city")
    assert game.view("brimland").ledger.nationalism == 0


def test_a_monument_adds_to_its_own_defence_and_is_won_as_it_stands():
    game = facing("monument", "P1")
    assert after(game, "6 6; 1 1 1", "PREACH P1 E") == ("asmark P1", "asmark monument")


def test_a_priest_who_loses_dies():
    assert after(facing("city", "P1"), "6 6; 6 7", "PREACH P1 E") == ("", "brimland city")


@pytest.mark.parametrize("target", ["fort", "A1", "P1"])
def test_a_priest_cannot_preach_at_a_fort_or_a_unit(target):
    game = facing(target, "P1")
    assert after(game, "", "PREACH P1 E") == ("asmark P1", f"brimland {target}")
    assert game.failures("asmark") == ["no_audience"]


def test_an_army_escapes_an_attack_by_moving():
    game = facing("A1").play(asmark=STRIKE, brimland="MOVE A1 E")
    assert (game.at("8,1"), game.at("9,1"), game.events("asmark", Fight)) == ("asmark A1", "", [])


def test_an_attack_strikes_whichever_enemy_has_come_onto_the_square():
    game = Warfare().put(asmark="A1 8,1", dovre="A1 10,1").military(asmark=1, dovre=1)
    game.throws("asmark", "2; 1")
    assert game.play(asmark=STRIKE, dovre="MOVE A1 W").at("9,1") == "asmark A1"


def test_an_army_does_not_attack_its_own_side():
    game = Warfare().put(asmark="A1 8,1 / city 9,1").play(asmark=STRIKE)
    assert (game.at("9,1"), game.failures("asmark")) == ("asmark city", ["no_enemy"])


def test_a_fort_built_this_turn_defends_with_the_power_left_after_paying_for_it():
    game = facing("city").military(asmark=1, brimland=3)
    game.throws("asmark", "20; 6 5 5 5")
    assert game.play(asmark=STRIKE, brimland="BUILD fort AT 9,1").at("9,1") == "brimland fort"


def test_spoils_do_not_change_a_nations_power_until_the_next_turn():
    game = siege().ledger("brimland", warfare=60, nationalism=1)
    game.put(asmark="A2 8,1", dovre="A1 9,1").military(dovre=1)
    game.throws("asmark", "9 9 9 9 9; 1 1 1 1; 1 1 1 1 1; 4")
    game.play(asmark="ATTACK A1 E / ATTACK A2 E")
    assert (game.at("9,1"), game.view("asmark").powers.military) == ("asmark A2", 8)


def test_nations_take_turns_by_lot_with_one_blow_each_in_the_order_written():
    game = Warfare(2).put(
        asmark="A1 8,0 / A2 8,2 / A3 8,4 / city 1,0 / city 1,2",
        brimland="A1 0,0 / A2 0,2 / city 9,0 / city 9,2 / city 9,4",
    )
    game.draw_lots(game.state.nations, ["brimland", "asmark"])
    game.play(
        asmark="ATTACK A3 E / ATTACK A1 E / ATTACK A2 E", brimland="ATTACK A2 E / ATTACK A1 E"
    )
    squares = [fight.at for fight in game.events("asmark", Fight)]
    assert squares == [(1, 2), (9, 4), (1, 0), (9, 0), (9, 2)]


def test_a_dead_armys_order_is_lost_and_does_not_pass_to_a_convert_with_its_number():
    game = Warfare(2).put(asmark="A1 8,1 / A2 8,6", brimland="A1 9,1 / P1 9,6 / A2 0,0")
    game.military(asmark=1, brimland=1).ledger("brimland", culture=0).put(asmark="city 7,7")
    game.draw_lots(game.state.nations, ["asmark", "brimland"])
    game.throws("asmark", "20; 1; 1; 9 9")
    game.play(asmark="ATTACK A1 E / ATTACK A2 E", brimland="ATTACK A2 S / ATTACK A1 SW")
    assert (game.at("8,6"), game.at("7,7")) == ("brimland A1", "asmark city")
    assert game.failures("brimland") == ["no_enemy", "struck_first"]


def test_everyone_learns_who_won_but_only_the_two_sides_see_the_dice():
    game = facing("A1").military(asmark=1, brimland=1)
    after(game, "2; 1")
    assert [len(game.events(nation, Fight)) for nation in game.state.nations] == [1, 1, 1]
    assert [len(game.events(nation, Throws)) for nation in game.state.nations] == [1, 1, 0]


def test_the_published_chances_are_near_a_count_by_hand():
    # Of the 8,000 throws of two dice against one, 1,140 lose and 190 are thrown again.
    exact = (8000 - 1140 - 190) / (8000 - 190)
    assert Warfare().state.rules.combat.rough_chance(2, 1) == pytest.approx(exact, abs=0.01)


def test_one_nations_power_shifts_no_other_nations_dice():
    def first_throws(brimlands_power):
        game = facing("A1").put(asmark="A2 16,1", dovre="A1 17,1")
        game.military(brimland=brimlands_power).play(asmark=f"{STRIKE} / ATTACK A2 E")
        (ours, _), elsewhere = (event.throws[0] for event in game.events("asmark", Throws))
        return ours, elsewhere

    assert first_throws(1) == first_throws(5)
