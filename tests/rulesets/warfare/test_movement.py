"""Step 4 of a turn of Warfare."""

import pytest

from tests.support.warfare import Warfare


def squares(game, text):
    return [game.at(at) for at in text.split()]


@pytest.mark.parametrize(
    ("direction", "square"),
    [
        ("N", "0,0"), ("NE", "1,0"), ("east", "1,1"), ("south-east", "1,2"),
        ("s", "0,2"), ("Southwest", "23,2"), ("W", "23,1"), ("north west", "23,0"),
    ],
)  # fmt: skip
def test_a_unit_moves_one_square_in_any_of_eight_directions_and_the_map_wraps(direction, square):
    game = Warfare().put(asmark="A1 0,1").play(asmark=f"MOVE A1 {direction}")
    assert (game.at("0,1"), game.at(square)) == ("", "asmark A1")


@pytest.mark.parametrize("kind", ["city", "monument"])
def test_an_army_that_enters_its_own_city_is_used_up_and_makes_it_a_fort(kind):
    game = Warfare().put(asmark=f"A1 7,4 / {kind} 6,4").play(asmark="MOVE A1 W")
    assert squares(game, "7,4 6,4") == ["", "asmark fort"]


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ("MOVE A1 W", "shut"),
        ("MOVE A1 E", "shut"),
        ("MOVE A1 S", "lake"),
        ("MOVE P1 S", "shut"),
        ("MOVE A2 N", "over_the_edge"),
        ("MOVE A2 E", "shut"),
    ],
)
def test_a_move_into_a_lake_a_shut_city_or_off_the_map_is_dropped(order, reason):
    game = Warfare().put(asmark="A1 5,4 / fort 6,4 / P1 2,1 / city 2,2 / A2 8,0")
    chart = game.put(brimland="city 9,0").flood("5,5").state.chart
    game.play(asmark=order)
    assert (game.state.chart, game.failures("asmark")) == (chart, [reason])


def test_two_units_bound_for_one_square_stay_and_so_does_a_follower():
    game = Warfare().put(asmark="A1 7,1 / A2 6,1", brimland="A1 9,1")
    game.play(asmark="MOVE A1 E / MOVE A2 E", brimland="MOVE A1 W")
    assert squares(game, "6,1 7,1 8,1 9,1") == ["asmark A2", "asmark A1", "", "brimland A1"]


def test_two_armies_bound_for_their_own_city_both_stay():
    game = Warfare().put(asmark="A1 7,1 / city 8,1 / A2 9,1").play(asmark="MOVE A1 E / MOVE A2 W")
    assert squares(game, "7,1 8,1 9,1") == ["asmark A1", "asmark city", "asmark A2"]


def test_units_cannot_trade_places_in_a_pair_or_a_ring():
    game = Warfare().put(asmark="A1 7,1 / A2 0,0 / A3 1,0 / A4 1,1", brimland="A1 8,1")
    chart = game.state.chart
    game.play(asmark="MOVE A1 E / MOVE A2 E / MOVE A3 S / MOVE A4 NW", brimland="MOVE A1 W")
    assert game.state.chart == chart


@pytest.mark.parametrize("orders", ["MOVE A1 E / MOVE A2 E", "MOVE A2 E / MOVE A1 E"])
def test_a_column_follows_a_unit_that_really_leaves(orders):
    game = Warfare().put(asmark="A1 7,1 / A2 6,1", brimland="P1 8,1")
    game.play(asmark=orders, brimland="MOVE P1 E")
    assert squares(game, "6,1 7,1 8,1 9,1") == ["", "asmark A2", "asmark A1", "brimland P1"]


def test_a_unit_built_this_turn_is_in_the_way():
    game = Warfare().put(asmark="A1 10,4").play(asmark="MOVE A1 E", brimland="BUILD army AT 11,4")
    assert squares(game, "10,4 11,4") == ["asmark A1", "brimland A1"]


def test_an_army_moves_or_attacks_but_not_both_and_the_last_order_counts():
    game = Warfare().put(asmark="A1 8,1", brimland="city 9,1")
    game.play(asmark="ATTACK A1 E / MOVE A1 N")
    assert squares(game, "8,0 9,1") == ["asmark A1", "brimland city"]


def walk(game, order, turns):
    """Where Asmark's only unit is after each turn, with no orders after the first."""
    return [
        game.play(asmark="" if turn else order).view("asmark").chart.units[0].at
        for turn in range(turns)
    ]


def test_a_route_stands_and_breaks_ties_clockwise_from_north():
    game = Warfare().put(asmark="P1 0,7")
    assert walk(game, "MOVE P1 TO 4,7", 5) == [(1, 6), (2, 5), (3, 6), (4, 7), (4, 7)]
    assert game.view("asmark").routes == {}


def test_a_route_goes_round_lakes_and_cities():
    game = Warfare().put(asmark="A1 7,0 / city 8,1").flood("8,0")
    assert walk(game, "MOVE A1 TO 9,0", 4) == [(7, 1), (8, 2), (9, 1), (9, 0)]


def test_a_route_takes_the_short_way_round_the_world():
    assert walk(Warfare().put(asmark="A1 1,0"), "MOVE A1 TO 22,3", 3) == [(0, 1), (23, 2), (22, 3)]


def test_a_route_to_an_enemy_city_ends_beside_it():
    game = Warfare().put(asmark="A1 9,1")
    assert walk(game, "MOVE A1 TO 12,4", 3) == [(10, 2), (11, 3), (11, 3)]
    assert (game.view("asmark").routes, game.failures("asmark")) == ({}, [])


def test_a_route_to_the_armys_own_city_fortifies_it():
    game = Warfare().put(asmark="A1 6,0 / city 8,2").play(asmark="MOVE A1 TO 8,2").play()
    assert (game.at("8,2"), game.view("asmark").routes) == ("asmark fort", {})


def test_a_route_waits_for_a_unit_in_its_way():
    game = Warfare().put(asmark="A1 6,0", brimland="A1 7,1").play(asmark="MOVE A1 TO 8,2")
    assert (game.at("6,0"), game.failures("asmark")) == ("asmark A1", ["blocked"])
    assert "in the way at 7,1. The route still stands." in game.reads("asmark")
    assert game.play(brimland="MOVE A1 E").at("7,1") == "asmark A1"


@pytest.mark.parametrize("order", ["HALT A1", "ATTACK A1 N", "MOVE A1 N"])
def test_any_new_order_ends_a_route(order):
    game = Warfare().put(asmark="A1 6,0").play(asmark="MOVE A1 TO 9,3")
    assert game.view("asmark").routes["A1"].way == [(8, 2), (9, 3)]
    assert game.play(asmark=order).view("asmark").routes == {}


def test_a_route_dies_with_its_unit_and_is_not_inherited_with_the_name():
    game = Warfare().put(asmark="A1 6,0", brimland="A1 8,1").military(asmark=3, brimland=1)
    game.throws("brimland", "20; 1 1 1")
    game.play(asmark="MOVE A1 TO 9,3", brimland="ATTACK A1 W").play(asmark="BUILD army AT 5,4")
    assert game.play().at("5,4") == "asmark A1"


def test_a_route_to_a_square_off_the_map_is_refused():
    game = Warfare().put(asmark="A1 6,4").play(asmark="MOVE A1 TO 6,9")
    assert (game.failures("asmark"), game.at("6,4")) == (["off_map"], "asmark A1")
