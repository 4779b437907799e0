from collections import Counter

import pytest

from pbem.core.errors import PbemError
from pbem.rulesets.eggplant.events.magic import (
    OrdealFaced,
    RaidersCame,
    RaidersPlundered,
    RandomEvent,
)
from pbem.rulesets.eggplant.events.war import BattleFought
from tests.rulesets.eggplant.view.reading import report_of
from tests.support.battles import MI, TEMPLATES, worded
from tests.support.eggplant import Scenario, calm_rules

KINDS = calm_rules().events.kinds


def sure_of(name, *, turn=10, dispersal=30, **faction):
    """A game in which no other event can happen, and this one does whenever it can."""
    kinds = {other: {"weight": int(other == name)} for other in KINDS}
    game = Scenario(events={"chance": 100, "kinds": kinds, "dispersal": dispersal})
    game.state.turn = turn - 1
    game.faction("ermor", **faction)
    return game


def quiet_turn(game):
    game.state.rules = calm_rules()
    return game.play_turn()


@pytest.mark.parametrize("name", KINDS)
def test_every_event_can_happen_and_is_worded(name):
    game = sure_of(name, morale=-2, land={"plains": 1})
    game.character("ermor")
    game.character("ermor")

    ermor = game.play_turn().view("ermor")

    assert worded(ermor, RandomEvent).startswith(KINDS[name].story)
    assert all(TEMPLATES.say(event, ermor.view) for event in ermor.events)


def test_good_and_bad_events_weigh_the_same_while_morale_holds():
    weights = Counter()
    for kind in KINDS.values():
        weights[kind.good] += kind.weight * (kind.highest_morale is None)

    assert len(KINDS) >= 12
    assert weights[True] == weights[False]


def test_nothing_that_can_kill_comes_in_a_factions_first_five_turns():
    for name in [name for name, kind in KINDS.items() if kind.ordeal or kind.raiders]:
        game = sure_of(name, turn=25, joined=20, morale=-3, land={"plains": 1})
        game.character("ermor")
        game.character("ermor")

        assert not game.play_turn().view("ermor").all(RandomEvent), name


@pytest.mark.parametrize(("roll", "events"), [([25, 1], 1), ([26], 0)])
def test_a_faction_has_one_chance_in_four_of_an_event(roll, events):
    game = Scenario(events={})
    game.faction("ermor")
    game.dice.script("event", "ermor", rolls=roll)

    assert len(game.play_turn().view("ermor").all(RandomEvent)) == events


def test_merchants_add_two_wealth_for_three_turns():
    game = sure_of("Merchants").play_turn()
    assert worded(game.view("ermor"), RandomEvent).endswith("For 3 turns: Wealth +2.")

    for _ in range(4):
        quiet_turn(game)

    assert game.view("ermor").faction.treasury == 2 * 240_000 + 3 * 280_000


def test_corruption_changes_within_the_factions_own_range():
    game = sure_of("Graft", corruption=1, traits={"Corruption Shift": -1})

    changes = [game.play_turn().view("ermor").event(RandomEvent).corruption for _ in range(2)]

    assert (changes, game.view("ermor").faction.corruption) == ([1, 0], 2)


def test_a_loss_takes_no_more_than_there_is():
    ermor = sure_of("Spoilage", stock={"wood": 1}).play_turn().view("ermor")

    assert ermor.event(RandomEvent).goods == {"food": -3, "wood": -1}
    assert ermor.faction.stock["wood"] == 0


def test_plague_tests_the_fortitude_of_everyone_in_a_town():
    game = sure_of("Plague")
    for place in ("2,2", "2,2", "5,5"):
        game.character("ermor", place)
    game.dice.script("event", "ermor", rolls=[1, 1, 1, 15, 14])

    ermor = game.play_turn().view("ermor")

    assert [faced.roll.target.total for faced in ermor.all(OrdealFaced)] == [14, 14]
    assert (list(ermor.faction.characters), ermor.faction.leader) == (["C2", "C3"], "C2")


def test_temptation_tests_a_followers_will_and_corruption_weakens_it():
    game = sure_of("Temptation", corruption=1)
    game.character("ermor")
    game.character("ermor")
    game.dice.script("event", "ermor", rolls=[1, 1, 1, 12])

    ermor = game.play_turn().view("ermor")

    assert worded(ermor, OrdealFaced) == (
        "Ermorb (C2), Will: rolled 12 against 11 (10, event +2, corruption -1), "
        "and left your service."
    )
    assert list(ermor.faction.characters) == ["C1"]
    brief = " ".join(report_of(ermor.view).text.split())
    assert "Ermorb (C2) faced a test of Will, and left your service." in brief


@pytest.mark.parametrize(
    ("habitat", "terrain", "troops"),
    [("land", "plains", {MI: 2}), ("aquatic", "reef", {"Aquatic Warriors": 2})],
)
def test_volunteers_are_troops_that_the_faction_could_raise(habitat, terrain, troops):
    game = sure_of("Volunteers", habitat=habitat)
    game.region("2,2", terrain=terrain)

    assert game.play_turn().view("ermor").troops("A1") == troops


@pytest.mark.parametrize(("morale", "battles"), [(-1, 0), (-2, 1)])
def test_rebels_rise_at_low_morale_and_attack_the_town_in_the_same_turn(morale, battles):
    game = sure_of("Revolt", morale=morale)
    game.army("ermor", "2,2", {MI: 5})

    fought = game.play_turn().view("ermor").all(BattleFought)

    assert [(e.principals, e.battle.defence) for e in fought] == [
        (("rebels", "ermor"), 4)
    ] * battles


def test_unopposed_bandits_claim_nothing_but_plunder_until_they_break_up():
    game = sure_of("Bandits", land={"plains": 1}).play_turn()
    place = game.view("ermor").event(RaidersCame).at
    (band,) = game.state.wild

    for roll in (31, 30):
        game.dice.script("dispersal", band, rolls=[roll])
        assert quiet_turn(game).view("ermor").event(RaidersPlundered).money == 20_000

    assert (game.state.wild, game.state.regions[place].owner) == ({}, "ermor")
    assert game.view("ermor").faction.treasury == 3 * 240_000 - 40_000


def test_the_guards_of_a_ruin_neither_plunder_nor_break_up():
    game = sure_of("Festival", dispersal=100)
    game.region("5,5", ruin=True, owner="ermor")
    game.army("monsters", "5,5", {"Skeletons": 2})

    assert not game.play_turn().view("ermor").all(RaidersPlundered)
    assert game.state.wild


def test_a_gm_can_add_an_event_and_a_slip_in_it_is_named():
    def with_comet(goods):
        kinds = {name: {"weight": 0} for name in KINDS}
        kinds["Comet"] = {"story": "A comet falls.", "weight": 1, "goods": {goods: 3}}
        return Scenario(events={"chance": 100, "kinds": kinds})

    game = with_comet("mithril")
    game.faction("ermor")

    assert game.play_turn().view("ermor").faction.stock["mithril"] == 3
    with pytest.raises(PbemError, match="Did you mean mithril"):
        with_comet("mythril")
