"""Setup, points, power, building, income and victory in Warfare."""

import pytest

from pbem.rulesets.warfare import RULESET
from pbem.rulesets.warfare.events import Gift
from pbem.rulesets.warfare.land import Land
from pbem.rulesets.warfare.state import Ledger
from tests.support.table_top import TableTop
from tests.support.warfare import Warfare


@pytest.mark.parametrize("players", range(2, 7))
def test_each_nation_gets_a_sector_a_capital_and_an_army_to_its_north(players):
    view = TableTop(RULESET, players).view("asmark")
    capitals = {city.owner: city.at for city in view.chart.cities}
    assert (view.chart.width, view.chart.height) == (8 * players, 9)
    assert sorted(capitals.values()) == [(8 * i + 4, 4) for i in range(players)]
    assert {u.owner: (u.at[0], u.at[1] + 1) for u in view.chart.units} == capitals
    assert view.ledger == Ledger(10, warfare=20, economy=10, culture=10, health=5, nationalism=5)


def test_nations_are_seated_by_lot():
    charts = [TableTop(RULESET, 2, seed).state.chart for seed in range(8)]
    assert {Land(chart).pieces[4, 4].owner for chart in charts} == {"asmark", "brimland"}


@pytest.mark.parametrize(("seed", "lakes"), [(1, 6), (2, 6), (3, 40), (4, 40)])
def test_sectors_have_the_same_lakes_none_beside_a_capital_and_none_cutting_land_off(seed, lakes):
    overrides = {} if lakes == 6 else {"sector": {"lakes": lakes}}
    chart = TableTop(RULESET, 2, seed, **overrides).state.chart
    west = {(x, y) for x, y in chart.lakes if x < 8}
    assert len(west) == lakes
    assert set(chart.lakes) == west | {(x + 8, y) for x, y in west}
    assert not any(3 <= x <= 5 and 3 <= y <= 5 for x, y in west)
    dry = {(x, y) for x in range(16) for y in range(9)} - set(chart.lakes)
    reached, shifts = {(4, 4)}, (-1, 0, 1)
    for _ in dry:
        reached = dry & {((x + a) % 16, y + b) for x, y in reached for a in shifts for b in shifts}
    assert reached == dry


def test_a_starting_nation_has_powers_4_and_3_and_building_an_army_weakens_it():
    game = Warfare()
    assert (game.view("asmark").powers.military, game.view("asmark").powers.cultural) == (4, 3)
    view = game.play(asmark="BUILD army AT 5,5").view("asmark")
    assert (game.at("5,5"), view.ledger.warfare, view.powers.military) == ("asmark A1", 10, 3)


@pytest.mark.parametrize(
    ("warfare", "health", "nationalism", "power"),
    [(0, 1, 1, 1), (29, 5, 5, 4), (30, 7, 3, 5), (30, 3, 9, 6), (500, 10, 10, 20)],
)
def test_military_power_is_rounded_down_and_kept_within_1_to_20(
    warfare, health, nationalism, power
):
    game = Warfare().ledger("asmark", warfare=warfare, health=health, nationalism=nationalism)
    assert game.view("asmark").powers.military == power


def test_cultural_power_gains_one_for_each_monument():
    game = Warfare().ledger("asmark", culture=30, nationalism=8)
    game.put(asmark="monument 6,4 / monument 2,4")
    assert game.view("asmark").powers.cultural == 6 + 2


def test_allocations_raises_and_gifts_go_in_the_order_written_and_are_cut():
    game = Warfare().play(
        asmark="RAISE health / ALLOCATE 2 TO culture / RAISE nationalism / ALLOCATE 9 TO economy"
    )
    assert game.view("asmark").ledger == Ledger(10, 20, 13, 12, health=6, nationalism=5)
    assert game.failures("asmark") == ["cannot_pay", "cut_to_points"]


def test_each_quality_rises_once_a_turn_and_no_higher_than_10():
    game = Warfare().ledger("asmark", unallocated=30, health=10)
    game.play(asmark="RAISE health / RAISE nationalism / RAISE nationalism")
    assert game.view("asmark").ledger == Ledger(35, 20, 10, 10, health=10, nationalism=6)


def test_a_gift_arrives_with_income_and_only_its_two_sides_know():
    game = Warfare().play(asmark="GIVE 4 TO brimland", brimland="ALLOCATE 14 TO warfare")
    brimland = game.view("brimland").ledger
    assert (brimland.warfare, brimland.unallocated) == (30, 14)
    assert game.view("asmark").ledger.unallocated == 16
    assert [len(game.events(nation, Gift)) for nation in game.state.nations] == [1, 1, 0]


@pytest.mark.parametrize(
    ("order", "built", "funds"),
    [
        ("BUILD army AT 7,5", "asmark A1", (10, 20, 10)),
        ("BUILD priest AT 3,3", "asmark P1", (20, 20, 0)),
        ("BUILD fort AT 6,4", "asmark fort", (10, 20, 10)),
        ("BUILD monument AT 6,4", "asmark monument", (20, 0, 10)),
        ("BUILD city AT 8,3", "asmark city", (20, 10, 10)),
    ],
)
def test_each_thing_is_paid_for_from_its_own_fund_with_this_turns_points(order, built, funds):
    game = Warfare().put(asmark="city 6,4").play(asmark=f"{order} / ALLOCATE 10 TO economy")
    ledger = game.view("asmark").ledger
    assert game.at(order.split()[-1]) == built
    assert (ledger.warfare, ledger.economy, ledger.culture) == funds


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ("BUILD army AT 7,8", "no_city_beside"),
        ("BUILD army AT 11,4", "no_city_beside"),
        ("BUILD army AT 4,3 / MOVE A1 N", "not_empty"),
        ("BUILD priest AT 4,5", "lake"),
        ("BUILD army AT 24,4", "off_map"),
        ("BUILD army AT 5,5 AS A1", "name_taken"),
        ("BUILD fort AT 4,4", "no_regular_city"),
        ("BUILD fort AT 2,4", "no_regular_city"),
        ("BUILD fort AT 9,4", "no_regular_city"),
        ("BUILD monument AT 6,4", "no_regular_city"),
        ("BUILD city AT 5,5", "beside_a_city"),
        ("BUILD city AT 8,3", "beside_a_city"),
        ("BUILD city AT 4,7", "too_far_to_found"),
        ("UNFORTIFY 6,4 E / MOVE P1 N", "not_empty"),
        ("UNFORTIFY 2,4 E", "no_fort"),
    ],
)
def test_a_line_with_a_bad_site_is_refused_and_costs_nothing(order, reason):
    game = Warfare().put(asmark="A1 4,3 / P1 7,4 / monument 2,4 / fort 6,4", brimland="city 9,4")
    game.flood("4,5").ledger("asmark", economy=20).play(asmark=order)
    ledger = game.view("asmark").ledger
    assert game.failures("asmark") == [reason]
    assert (ledger.warfare, ledger.economy, ledger.culture) == (20, 20, 10)


def test_this_turns_new_city_can_neither_raise_an_army_nor_be_fortified():
    game = Warfare().play(asmark="BUILD city AT 6,4 / BUILD army AT 7,4 / BUILD fort AT 6,4")
    assert (game.at("6,4"), game.at("7,4")) == ("asmark city", "")
    assert game.view("asmark").ledger.warfare == 20


def test_lines_that_reuse_a_square_or_cannot_be_paid_or_found_a_second_city_are_dropped():
    game = Warfare().ledger("asmark", economy=20, warfare=15)
    game.play(
        asmark="BUILD army AT 5,4 / BUILD priest AT 5,4 / BUILD army AT 3,4"
        " / BUILD city AT 4,6 / BUILD city AT 4,2"
    )
    assert game.failures("asmark") == ["site_used", "cannot_pay", "too_many_cities"]


def test_unfortifying_is_free_and_puts_an_army_beside_a_regular_city():
    game = Warfare().put(asmark="fort 6,4").play(asmark="UNFORTIFY 6,4 NE")
    assert (game.at("6,4"), game.at("7,3")) == ("asmark city", "asmark A1")
    assert game.view("asmark").ledger.warfare == 20


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("BUILD army AT 7,1", "BUILD priest AT 7,1"),
        ("UNFORTIFY 6,1 E", "BUILD army AT 7,1"),
        ("BUILD city AT 6,6", "BUILD city AT 7,7"),
    ],
)
def test_nations_that_choose_one_square_or_touching_cities_both_fail_and_are_refunded(ours, theirs):
    game = Warfare().put(asmark="fort 6,1", brimland="city 8,1 / city 9,7")
    chart = game.state.chart
    game.play(asmark=ours, brimland=theirs)
    assert game.state.chart == chart
    for nation in "asmark", "brimland":
        ledger = game.view(nation).ledger
        assert (ledger.warfare, ledger.economy, ledger.culture) == (20, 10, 10)
        assert game.failures(nation) == ["site_disputed"]


def test_a_unit_takes_the_name_it_is_given_or_the_lowest_that_nobody_asked_for():
    game = Warfare().put(asmark="A2 0,0").play(asmark="BUILD army AT 5,4 / BUILD army AT 3,4 AS A1")
    assert (game.at("5,4"), game.at("3,4")) == ("asmark A3", "asmark A1")


def test_what_is_built_takes_no_orders_until_next_turn():
    game = Warfare().put(asmark="city 6,4", brimland="A1 7,4")
    game.play(asmark="BUILD army AT 3,4 AS A1 / MOVE A1 W / BUILD fort AT 6,4 / ATTACK 6,4 E")
    assert (game.at("3,4"), game.at("6,4")) == ("asmark A1", "asmark fort")
    assert game.failures("asmark") == ["no_unit", "no_fort"]


def test_income_and_score_count_each_kind_of_city_and_idle_points_pile_up():
    game = Warfare().put(asmark="monument 2,4 / fort 6,4 / city 4,6").play().play()
    assert game.view("asmark").ledger.unallocated == 10 + 2 * (10 + 5 + 2 + 2)
    assert game.outcome().scores["asmark"] == 3 + 1 + 1 + 1


def test_each_enemy_army_beside_the_capital_costs_one_health_down_to_none():
    game = Warfare().put(asmark="A1 4,3", brimland="A1 5,4 / P1 5,5 / A2 6,4", dovre="A1 3,3")
    assert [game.play().view("asmark").ledger.health for _ in range(3)] == [3, 1, 0]


@pytest.mark.parametrize(
    ("asmark", "culture", "winners"),
    [
        ("monument 6,4", 0, ("asmark",)),
        ("city 6,4", 11, ("asmark",)),
        ("city 6,4", 10, ("asmark", "brimland")),
        ("city 6,4", 9, ("brimland",)),
    ],
)
def test_after_turn_24_the_best_score_wins_and_then_the_most_points(asmark, culture, winners):
    game = Warfare().put(asmark=asmark, brimland="city 14,4").ledger("asmark", culture=culture)
    game.state.turn = 22
    assert not game.play().outcome().over
    assert game.play().outcome().winners == winners


def test_two_cities_founded_in_one_turn_may_not_touch():
    game = Warfare(founding={"per_turn": 2}).ledger("asmark", economy=30)
    game.play(asmark="BUILD city AT 6,4 / BUILD city AT 6,5 / BUILD city AT 6,6")
    assert game.failures("asmark") == ["beside_a_city"]
    assert [game.at(at) for at in ("6,4", "6,5", "6,6")] == ["asmark city", "", "asmark city"]
