import pytest

from pbem.rulesets.boragonet.events import Destroyed, Moved, Reinforced, Shot
from pbem.rulesets.boragonet.state import NO_TASK
from tests.support.boragonet import Battlefield

MISSES = [20, 20, 20]


def one_attack(rolls, attacker=None, kind="infantry", city=False, **defender):
    """Sirocco's armour attacks once; Bora's unit holds."""
    game = Battlefield(water=[(5, 6)] if kind == "squadron" else [])
    if city:
        game.city("Kyiv", (5, 6), "bora")
    game.add("sirocco", "armour", (5, 5), **attacker or {})
    game.add("bora", kind, (5, 6), **defender)
    game.dice.script("attack", "sirocco", 1, rolls=rolls)
    game.play(ticks=1, sirocco="ATTACK U1 5,6", bora="HOLD U1")
    return game


def test_armour_rolling_1_6_7_leaves_infantry_at_att_2_and_str_8():
    game = one_attack([1, 6, 7])
    assert (game.unit("bora").att, game.unit("bora").strength) == (2, 8)
    assert (game.unit("sirocco").mov_tenths, game.unit("sirocco").xp) == (40, 0)


def test_veteran_armour_needs_8_against_shaken_infantry_in_a_city():
    game = one_attack([8, 8, 2, 5], {"tl": 3, "xp": 1}, city=True, ml=4)
    assert game.events(Shot)[0].odds.needs == 8
    assert (game.unit("bora").strength, game.unit("sirocco").xp) == (6, 2)


@pytest.mark.parametrize(
    ("attacker", "defender", "needs"),
    [
        ({}, {"kind": "armour", "city": True}, 6),
        ({}, {"kind": "squadron"}, 6),
        ({"ml": 3}, {"xp": 2}, 2),
        ({}, {"tl": 12}, 1),
        ({"tl": 20, "att": 3}, {}, 18),
    ],
    ids=["no cover for armour", "into water", "both sides count", "at least 1", "at most 18"],
)
def test_the_number_needed(attacker, defender, needs):
    assert one_attack(MISSES, attacker, **defender).events(Shot)[0].odds.needs == needs


def test_ones_never_take_the_last_att():
    assert one_attack([1, 1, 1]).unit("bora").att == 1


@pytest.mark.parametrize(
    ("rolls", "before", "after"), [([6, 9, 9], 0, 1), ([2, 2, 2], 0, 1), ([6, 9, 9], 3, 3)]
)
def test_a_kill_earns_one_xp_up_to_three(rolls, before, after):
    game = one_attack(rolls, {"xp": before}, strength=1)
    assert (game.unit("bora"), game.unit("sirocco").xp) == (None, after)


def test_two_armours_at_str_1_destroy_each_other():
    game = Battlefield()
    game.add("sirocco", "armour", (5, 5), strength=1)
    game.add("bora", "armour", (5, 6), strength=1)
    game.dice.script("attack", "sirocco", 1, rolls=[6, 9, 9])
    game.dice.script("attack", "bora", 1, rolls=[2, 9, 9])
    game.play(sirocco="ATTACK U1 5,6", bora="ATTACK U1 5,5")
    assert (game.unit("sirocco"), game.unit("bora"), len(game.events(Destroyed))) == (None, None, 2)


def test_all_who_hit_share_a_kill():
    game = Battlefield()
    game.add("bora", "armour", (4, 4), strength=2)
    for number, (at, first) in enumerate([((4, 3), 5), ((4, 5), 5), ((5, 4), 19)], 1):
        game.add("sirocco", "armour", at)
        game.dice.script("attack", "sirocco", number, rolls=[first, 20, 20])
    game.play(bora="HOLD U1")
    assert [unit.xp for unit in game["sirocco"].units] == [1, 1, 0]


def test_infantry_fires_on_the_first_armour_to_arrive_but_not_on_the_second():
    game = Battlefield()
    game.add("bora", "infantry", (5, 5))
    game.add("sirocco", "armour", (5, 3))
    game.add("sirocco", "armour", (5, 8))
    game.dice.script("automatic fire", "bora", 1, rolls=[2, 3, 20])

    game.play(ticks=2, sirocco="MOVE U1 S\nMOVE U2 N N", bora="HOLD U1")

    assert [(unit.at, unit.strength) for unit in game["sirocco"].units] == [
        ((5, 4), 4),
        ((5, 6), 6),
    ]
    assert game.unit("bora").mov_tenths == 30


def test_a_lot_picks_one_of_several_arrivals():
    game = Battlefield()
    game.add("bora", "infantry", (5, 5), mov_tenths=0)
    game.add("sirocco", "armour", (5, 3))
    game.add("sirocco", "armour", (5, 7))
    game.dice.script("arrival", "bora", 1, rolls=[2])
    game.play(ticks=1, sirocco="MOVE U1 S\nMOVE U2 N")
    assert [(shot.target.number, shot.automatic) for shot in game.events(Shot)] == [(2, True)]


def test_two_units_that_step_up_to_each_other_both_fire():
    game = Battlefield()
    game.add("sirocco", "armour", (5, 3), strength=1)
    game.add("bora", "armour", (5, 6), strength=1)
    game.dice.script("automatic fire", "sirocco", 1, rolls=[6, 9, 9])
    game.dice.script("automatic fire", "bora", 1, rolls=[6, 9, 9])
    game.play(sirocco="MOVE U1 S", bora="MOVE U1 N")
    assert (game.unit("sirocco"), game.unit("bora")) == (None, None)


def test_a_landing_draws_fire():
    game = Battlefield(water=[(5, 3)])
    game.add("sirocco", "squadron", (5, 3))
    game.add("sirocco", "armour", (5, 3), aboard=1)
    game.add("bora", "infantry", (5, 5))
    game.play(ticks=1, sirocco="LAND U2 AT 5,4")
    assert [shot.target.number for shot in game.events(Shot)] == [2]


@pytest.mark.parametrize(
    ("order", "targets", "at"),
    [
        ("", [2], (4, 4)),
        ("GUARD U1", [2], (4, 4)),
        ("ADVANCE U1 NW", [2], (4, 4)),
        ("ATTACK U1 4,5", [1], (4, 4)),
        ("HOLD U1", [], (4, 4)),
        ("MOVE U1 NW", [], (3, 3)),
    ],
)
def test_to_fight_is_to_attack_the_weakest_enemy_beside(order, targets, at):
    game = Battlefield()
    game.add("sirocco", "armour", (4, 4))
    game.add("bora", "infantry", (4, 5), att=0)
    game.add("bora", "infantry", (5, 4), att=0, strength=9)
    game.play(ticks=1, sirocco=order)
    assert [shot.target.number for shot in game.events(Shot)] == targets
    assert game.unit("sirocco").at == at


def test_a_lot_picks_between_equally_weak_enemies():
    game = Battlefield()
    game.add("sirocco", "armour", (4, 4))
    game.add("bora", "infantry", (4, 3), att=0)
    game.add("zephyr", "infantry", (4, 5), att=0)
    game.dice.script("target", "sirocco", 1, rolls=[2])
    game.play(ticks=1)
    assert [shot.target.owner for shot in game.events(Shot)] == ["zephyr"]


def test_a_unit_attacks_once_a_tick_while_it_has_the_mov():
    game = Battlefield()
    game.add("sirocco", "infantry", (5, 5))
    game.add("bora", "infantry", (5, 6), att=0)
    game.dice.script("attack", "sirocco", 1, rolls=MISSES * 5)
    game.play()
    assert [shot.tick for shot in game.events(Shot)] == [1, 2, 3, 5, 8]


@pytest.mark.parametrize(("verb", "ticks"), [("ADVANCE U1 TO", [1, 2, 4]), ("ATTACK U1", [1, 2])])
def test_an_advance_goes_on_after_a_kill_but_an_attack_ends_there(verb, ticks):
    game = Battlefield()
    game.add("sirocco", "armour", (5, 2))
    game.add("bora", "infantry", (5, 5), att=0, strength=1)
    game.dice.script("attack", "sirocco", 1, rolls=[3, 20, 20])
    game.play(sirocco=f"{verb} 5,5")
    assert (game.events(Moved)[0].ticks, game.unit("sirocco").task) == (ticks, NO_TASK)


def test_an_attacker_goes_round_a_friend_to_reach_its_target():
    game = Battlefield()
    game.add("sirocco", "armour", (4, 2))
    game.add("ostro", "infantry", (4, 3), att=0)
    game.add("bora", "infantry", (4, 4), att=0)
    game.play(ticks=3, sirocco="ATTACK U1 4,4")
    assert [shot.unit.at for shot in game.events(Shot)] == [(5, 3)]


@pytest.mark.parametrize(
    ("fights", "rp", "before", "after"),
    [
        (True, 100, 4, 3),
        (False, 99, 4, 2),
        (True, 99, 4, 1),
        (False, 100, 4, 5),
        (False, 100, 5, 5),
        (True, 0, 1, 0),
    ],
)
def test_morale_falls_with_combat_and_hunger_and_otherwise_rises(fights, rp, before, after):
    game = Battlefield(rp=rp)
    game.add("sirocco", "infantry", (5, 5), ml=before, att=1)
    game.add("bora", "infantry", (5, 6 if fights else 12), ml=before)
    game.play(bora="HOLD U1")
    assert [game.unit("sirocco").ml, game.unit("bora").ml] == [after, after]


def test_a_full_brigade_of_tl_3_reinforces_a_battered_one_to_4_and_11():
    game = Battlefield()
    game.add("sirocco", "infantry", (5, 5), tl=3)
    game.add("sirocco", "infantry", (5, 6), att=2, strength=4)
    game.play(ticks=1, sirocco="REINFORCE U2 FROM U1")
    giver, receiver = game["sirocco"].units
    assert (receiver.att, receiver.strength, receiver.tl) == (4, 11, 3)
    assert (giver.att, giver.strength, giver.mov_tenths, giver.task) == (2, 4, 20, NO_TASK)


def test_a_giver_walks_over_lowers_no_level_and_is_gone_once_it_has_given_all():
    game = Battlefield()
    game.add("sirocco", "armour", (5, 2), strength=2)
    game.add("sirocco", "armour", (5, 5), tl=2, strength=3)
    game.play(sirocco="REINFORCE U2 FROM U1")
    assert [(unit.number, unit.strength, unit.tl) for unit in game["sirocco"].units] == [(2, 5, 2)]
    assert [(event.tick, event.giver_spent) for event in game.events(Reinforced)] == [(3, True)]


def test_the_lower_numbered_giver_reinforces_first():
    game = Battlefield()
    game.add("sirocco", "armour", (5, 4))
    game.add("sirocco", "armour", (5, 6))
    game.add("sirocco", "armour", (5, 5), strength=2)
    game.play(sirocco="REINFORCE U3 FROM U2\nREINFORCE U3 FROM U1")
    assert [unit.strength for unit in game["sirocco"].units] == [2, 6, 6]


def test_a_laden_squadron_keeps_its_last_str():
    game = Battlefield(water=[(5, 5), (5, 6)])
    game.add("sirocco", "squadron", (5, 5), strength=2)
    game.add("sirocco", "squadron", (5, 6), strength=1)
    game.add("sirocco", "infantry", (5, 5), aboard=1)
    game.play(sirocco="REINFORCE U2 FROM U1")
    assert [unit.strength for unit in game["sirocco"].units] == [1, 2, 10]


def test_a_task_lapses_when_the_unit_to_be_reinforced_is_destroyed():
    game = Battlefield()
    game.add("sirocco", "armour", (5, 0))
    game.add("sirocco", "armour", (5, 9), strength=1)
    game.add("bora", "armour", (5, 10))
    game.dice.script("attack", "bora", 1, rolls=[2, 20, 20])
    game.play(sirocco="REINFORCE U2 FROM U1\nHOLD U2")
    assert (game.failures(), game.unit("sirocco").task) == (["no_unit"], NO_TASK)
