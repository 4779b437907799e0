import pytest

from pbem.rulesets.boragonet.events import Blocked, CityTaken, Drowned, Moved
from pbem.rulesets.boragonet.state import NO_TASK
from tests.support.boragonet import Battlefield, column

STRAIT = [(x, 6) for x in range(16)]


def test_marching_infantry_spends_its_saved_mov_and_then_slows_down():
    game = Battlefield()
    game.add("sirocco", "infantry", (5, 0))
    game.play(sirocco="MOVE U1 TO 5,15")
    assert game.events(Moved)[0].ticks == [1, 2, 3, 5, 8]
    assert (game.unit("sirocco").at, game.unit("sirocco").mov_tenths) == ((5, 5), 7)


@pytest.mark.parametrize(
    ("goal", "trail"),
    [
        ("5,2", [(4, 3), (5, 2)]),  # N before NE
        ("6,4", [(5, 3), (6, 4)]),  # NE before SE
        ("5,5", [(5, 4), (5, 5)]),  # SE before S
        ("3,5", [(4, 5), (3, 5)]),  # S before SW
        ("2,4", [(3, 4), (2, 4)]),  # SW before NW
        ("3,2", [(4, 3), (3, 2)]),  # N before NW
    ],
)
def test_equal_routes_are_chosen_clockwise_from_north(goal, trail):
    game = Battlefield()
    game.add("sirocco", "armour", (4, 4))
    game.play(sirocco=f"MOVE U1 TO {goal}")
    assert game.events(Moved)[0].trail == [(4, 4), *trail]


def test_a_route_goes_round_water_and_the_unit_then_guards():
    game = Battlefield(water=[(4, 5)])
    game.add("sirocco", "armour", (4, 4))
    game.play(sirocco="MOVE U1 TO 4,6")
    assert game.events(Moved)[0].trail == [(4, 4), (5, 4), (5, 5), (4, 6)]
    assert game.unit("sirocco").task == NO_TASK


def test_directions_may_lead_back_to_where_they_began():
    game = Battlefield()
    game.add("sirocco", "armour", (4, 4))
    game.play(sirocco="MOVE U1 N N S S")
    assert game.events(Moved)[0].trail == [(4, 4), (4, 3), (4, 2), (4, 3), (4, 4)]


def test_a_unit_passes_over_friends_and_pays_for_each_hex():
    game = Battlefield()
    game.add("sirocco", "armour", (5, 5))
    game.add("sirocco", "infantry", (5, 6))
    game.add("ostro", "infantry", (5, 7))
    game.play(ticks=1, sirocco="MOVE U1 TO 5,12")
    assert (game.unit("sirocco").at, game.unit("sirocco").mov_tenths) == ((5, 8), 20)


def test_a_unit_waits_until_it_has_the_mov_to_pass_a_friend():
    game = Battlefield()
    game.add("sirocco", "infantry", (5, 5), mov_tenths=0)
    game.add("ostro", "infantry", (5, 6))
    game.play(sirocco="MOVE U1 S S")
    assert game.events(Moved)[0].ticks == [7]


@pytest.mark.parametrize(
    ("others", "order"),
    [
        ([("ostro", 6)], "MOVE U1 S"),
        ([("bora", 6)], "MOVE U1 S S"),
        ([("ostro", 6), ("ostro", 7), ("ostro", 8)], "MOVE U1 S S S S"),
    ],
    ids=["ending on a friend", "passing an enemy", "further than its full mov"],
)
def test_a_blocked_unit_waits_pays_nothing_and_is_reported(others, order):
    game = Battlefield()
    game.add("sirocco", "infantry", (5, 5))
    for owner, y in others:
        game.add(owner, "infantry", (5, y), att=0)
    game.play(sirocco=order)
    assert (game.unit("sirocco").at, game.unit("sirocco").mov_tenths) == ((5, 5), 30)
    assert [event.order for event in game.events(Blocked)] == [order]


def test_a_hex_must_be_empty_as_the_step_begins():
    game = Battlefield()
    game.add("sirocco", "armour", (5, 6))
    game.add("sirocco", "armour", (5, 5))
    game.play(sirocco="MOVE U1 S\nMOVE U2 S")
    assert [event.ticks for event in game.events(Moved)] == [[1], [2]]
    assert game.events(Blocked) == []


def test_east_wins_the_lot_for_a_city_and_south_pays_nothing():
    game = Battlefield()
    game.city("Prague", (5, 5))
    game.add("sirocco", "infantry", (5, 6), att=0)
    game.add("bora", "infantry", (5, 4))
    game.dice.script("rival alliances", 5, 5, rolls=[2])

    game.play(ticks=1, sirocco="MOVE U1 TO Prague", bora="MOVE U1 TO Prague")

    assert game.owner_of("Prague") == "bora"
    assert (game.unit("sirocco").at, game.unit("sirocco").mov_tenths) == ((5, 6), 30)


def test_among_allies_the_shortest_step_wins_and_then_a_lot():
    game = Battlefield()
    game.add("sirocco", "armour", (5, 7))
    game.add("sirocco", "armour", (5, 6))
    game.add("ostro", "armour", (5, 4))
    game.dice.script("rival units", 5, 5, rolls=[2])
    game.play(ticks=1, sirocco="MOVE U1 N N\nMOVE U2 N", ostro="MOVE U1 S")
    assert game.unit("ostro").at == (5, 5)


@pytest.mark.parametrize(
    ("owner", "after"), [("", "sirocco"), ("bora", "sirocco"), ("ostro", "ostro")]
)
@pytest.mark.parametrize("kind", ["infantry", "armour", "squadron"])
def test_any_unit_takes_a_city_that_is_not_an_allys_by_stopping_in_it(kind, owner, after):
    game = Battlefield(water=[(5, 6)] if kind == "squadron" else [])
    game.city("Prague", (5, 5), owner)
    game.add("sirocco", kind, (5, 6))
    game.play(sirocco="MOVE U1 TO Prague")
    assert (game.unit("sirocco").at, game.owner_of("Prague")) == ((5, 5), after)
    assert len(game.events(CityTaken, "zephyr")) == (owner != after)


def test_a_squadron_sails_through_a_city_from_one_sea_to_another():
    game = Battlefield(water=[(5, 4), (5, 6)])
    game.city("Kiel", (5, 5), "ostro")
    game.add("sirocco", "squadron", (5, 4))
    game.play(sirocco="MOVE U1 TO 5,6")
    assert game.unit("sirocco").at == (5, 6)


def test_a_brigade_crosses_an_allys_squadron_for_two_mov():
    game = Battlefield(water=STRAIT)
    game.add("sirocco", "infantry", (5, 5))
    game.add("ostro", "squadron", (5, 6))
    game.play(ticks=1, sirocco="MOVE U1 S S")
    assert (game.unit("sirocco").at, game.unit("sirocco").mov_tenths) == ((5, 7), 10)


def test_a_brigade_may_not_cross_two_water_hexes_or_board_an_allys_squadron():
    game = Battlefield(water=[(5, 6), (5, 7)])
    game.add("sirocco", "infantry", (5, 5))
    game.add("ostro", "squadron", (5, 7))
    game.add("ostro", "squadron", (5, 6))
    game.play(sirocco="MOVE U1 S S S\nBOARD U1 U2\nMOVE U1 S")
    assert game.failures() == ["too_wide", "no_unit", "is_water"]
    assert game.unit("sirocco").at == (5, 5)


def test_one_step_may_not_cross_two_straits():
    game = Battlefield(water=[(5, 6), (5, 8)])
    game.add("sirocco", "armour", (5, 5))
    for kind, y in [("squadron", 6), ("infantry", 7), ("squadron", 8)]:
        game.add("ostro", kind, (5, y))
    game.play(sirocco="MOVE U1 S S S S")
    assert game.unit("sirocco").at == (5, 5)


def test_a_brigade_waits_on_the_shore_for_its_bridge():
    game = Battlefield(water=STRAIT)
    game.add("sirocco", "infantry", (5, 5))
    game.add("ostro", "squadron", (8, 6))
    game.play(sirocco="MOVE U1 S S", ostro="MOVE U1 TO 5,6")
    assert game.events(Moved)[1].ticks == [4]
    assert game.unit("sirocco").at == (5, 7)


def test_a_brigade_walks_to_its_ship_boards_sails_and_lands_in_a_city():
    game = Battlefield(water=column(5, range(6, 12)))
    game.city("Valletta", (5, 12))
    game.add("sirocco", "infantry", (5, 3))
    game.add("sirocco", "squadron", (5, 6))
    game.play(sirocco="BOARD U1 U2")
    assert (game.unit("sirocco").aboard, game.events(Moved)[0].ticks) == (2, [1, 2, 3])

    game.play(sirocco="MOVE U2 TO 5,11\nLAND U1 AT Valletta")

    assert game.events(CityTaken) == [CityTaken(6, "sirocco", "", "Valletta")]
    assert (game.unit("sirocco").aboard, game.unit("sirocco").at) == (None, (5, 12))


def test_a_brigade_that_boards_as_its_ship_sails_goes_with_it():
    game = Battlefield(water=column(5, range(6, 12)))
    game.add("sirocco", "squadron", (5, 6))
    game.add("sirocco", "infantry", (5, 5))
    game.play(sirocco="MOVE U1 TO 5,9\nBOARD U2 U1")
    assert (game.unit("sirocco", 2).aboard, game.unit("sirocco", 2).at) == (1, (5, 9))


def test_a_squadron_carries_only_one_brigade():
    game = Battlefield(water=STRAIT)
    game.add("sirocco", "squadron", (5, 6))
    game.add("sirocco", "infantry", (5, 5))
    game.add("sirocco", "armour", (5, 7))
    game.dice.script("rival units", 5, 6, rolls=[2])
    game.play(sirocco="BOARD U2 U1\nBOARD U3 U1")
    assert [unit.aboard for unit in game["sirocco"].units] == [None, None, 1]
    assert game.failures() == ["laden"]


def test_cargo_does_not_fight_and_sinks_with_its_ship():
    game = Battlefield(water=STRAIT)
    game.add("sirocco", "squadron", (5, 6), strength=1)
    game.add("sirocco", "armour", (5, 6), aboard=1)
    game.add("bora", "infantry", (5, 5))
    game.dice.script("attack", "bora", 1, rolls=[6, 20, 20])

    game.play(sirocco="HOLD U1")

    assert (game["sirocco"].units, game.unit("bora").strength) == ([], 10)
    assert (len(game.events(Drowned)), game.events(Drowned, "bora")) == (1, [])
