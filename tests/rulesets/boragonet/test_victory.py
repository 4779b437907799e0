import pytest

from pbem.rulesets.boragonet import RULESET
from pbem.rulesets.boragonet.events import WarEnded
from tests.support.boragonet import Battlefield


def after_turn(turn, **cities):
    game = Battlefield()
    for x, (owner, count) in enumerate(cities.items()):
        for y in range(count):
            game.city(f"{owner}{y}", (x, y), owner)
    game.state.turn = turn - 1
    game.play()
    return game


@pytest.mark.parametrize(
    ("cities", "winner"),
    [
        ({"zephyr": 16, "bora": 16, "sirocco": 15, "boreas": 8}, "east"),
        ({"boreas": 9, "zephyr": 9, "bora": 9, "sirocco": 9}, "south"),
        ({"boreas": 9, "zephyr": 9}, "west"),
        ({"sirocco": 9, "boreas": 5, "mistral": 5}, "north"),
    ],
)
def test_most_cities_win_and_ties_go_south_east_west_north(cities, winner):
    game = after_turn(33, **cities)
    members = {c.handle for c in game.state.commanders.values() if c.alliance == winner}
    assert set(RULESET.outcome(game.state).winners) == members
    assert [event.alliance for event in game.events(WarEnded)] == [winner]


def test_nobody_is_out_or_has_won_before_the_end_of_turn_33():
    outcome = RULESET.outcome(after_turn(32, bora=16).state)
    assert (outcome.over, outcome.winners, outcome.out) == (False, (), ())
    assert (outcome.scores["levante"], outcome.scores["sirocco"]) == (16, 0)


def test_a_commander_without_cities_plays_on_and_can_win_one():
    game = Battlefield()
    game.city("Kyiv", (5, 5), "bora")
    game.add("sirocco", "infantry", (5, 7))
    game.play(sirocco="MOVE U1 TO Kyiv")
    assert game.owner_of("Kyiv") == "sirocco"
