import pytest

from pbem.rulesets.boragonet.events import Accounts, BuildDropped, Built, LevelReached, Unsupplied
from tests.support.boragonet import Battlefield, column


def with_rome(**options):
    game = Battlefield(**options)
    game.city("Rome", (5, 5), "sirocco")
    return game


def test_three_cities_pay_for_four_units_and_a_thousand_of_research():
    game = Battlefield(rp=0)
    for y, name in enumerate(["Rome", "Bari", "Naples"]):
        game.city(name, (1, 3 * y), "sirocco")
    for at in column(8, range(4)):
        game.add("sirocco", "infantry", at)

    game.play(sirocco="RESEARCH 1000")

    assert Accounts("sirocco", 3000, 400, 1000, 0, 1600) in game.events(Accounts)
    assert [game[name].tp for name in ("sirocco", "ostro", "libeccio", "bora")] == [
        2000,
        1000,
        1000,
        0,
    ]


def test_a_city_pays_a_hundred_in_each_tick():
    game = with_rome(rp=0)
    game.play(ticks=3)
    assert game["sirocco"].rp == 300


def test_three_allies_who_each_spend_five_thousand_reach_level_two():
    game = with_rome()
    game.play(sirocco="RESEARCH 5000", ostro="RESEARCH 5000", libeccio="RESEARCH 5000")
    reached = {(e.commander, e.level, e.tick) for e in game.events(LevelReached)}
    assert reached == {("sirocco", 2, 10), ("ostro", 2, 10), ("libeccio", 2, 10)}

    game.play(sirocco="BUILD infantry AT Rome")

    assert (game.unit("sirocco").tl, game.unit("sirocco").att) == (2, 4)


def test_research_does_not_raise_units_in_the_field():
    game = Battlefield()
    game.add("sirocco", "infantry", (5, 5))
    game["sirocco"].tp = 19_999
    game.play(sirocco="RESEARCH 10")
    assert (game.view().briefing.level, game.unit("sirocco").tl) == (2, 1)


def test_research_takes_only_what_is_left_after_supply():
    game = with_rome(rp=0)
    game.add("sirocco", "infantry", (1, 1))
    game.play(sirocco="RESEARCH 5000")
    assert (game["sirocco"].rp, game["sirocco"].tp, game.unit("sirocco").ml) == (0, 1800, 5)


@pytest.mark.parametrize(
    ("kind", "level", "ratings"),
    [
        ("infantry", 1, (3, 10, 3)),
        ("squadron", 1, (2, 6, 7)),
        ("armour", 1, (3, 6, 5)),
        ("armour", 2, (4, 6, 5)),
        ("armour", 3, (4, 7, 5)),
        ("armour", 4, (4, 7, 6)),
        ("armour", 5, (5, 7, 6)),
        ("armour", 6, (5, 8, 6)),
        ("armour", 7, (5, 8, 7)),
        ("armour", 8, (6, 8, 7)),
        ("armour", 9, (6, 9, 7)),
        ("armour", 15, (6, 9, 7)),
    ],
)
def test_a_unit_is_built_to_its_owners_level_and_rests_up_in_a_turn(kind, level, ratings):
    game = with_rome(water=[(5, 6)])
    game["sirocco"].tp = (level - 1) * 20_000
    game.play(sirocco=f"BUILD {kind} AT Rome")
    game.play()
    unit = game.unit("sirocco")
    assert (unit.att, unit.strength, unit.mov_tenths / 10) == ratings


def test_a_new_unit_costs_a_thousand_and_has_full_morale_but_no_mov_or_xp():
    game = with_rome(rp=900)
    game.play(ticks=1, sirocco="BUILD armour AT Rome")
    unit = game.unit("sirocco")
    assert (game["sirocco"].rp, unit.mov_tenths, unit.xp, unit.ml) == (0, 0, 0, 5)


def test_mov_refills_in_exactly_one_supplied_turn():
    game = Battlefield()
    game.add("sirocco", "armour", (5, 5), mov_tenths=0)
    game.play(ticks=9)
    assert game.unit("sirocco").mov_tenths == 45
    game.play(ticks=1)
    assert game.unit("sirocco").mov_tenths == 50


def test_with_250_rp_and_three_units_tick_nine_supplies_only_the_first():
    game = Battlefield(rp=250)
    for at in column(5, range(3)):
        game.add("sirocco", "infantry", at, mov_tenths=0)

    game.play()

    assert [unit.mov_tenths for unit in game["sirocco"].units] == [27, 24, 24]
    assert [unit.ml for unit in game["sirocco"].units] == [3, 3, 3]
    assert game.events(Unsupplied) == [Unsupplied("sirocco", [1, 2, 3])]


def test_a_queued_unit_waits_until_it_can_be_paid_for():
    game = with_rome(rp=350)
    game.play(sirocco="BUILD infantry AT Rome")
    assert [event.tick for event in game.events(Built)] == [7]


def test_the_queue_skips_an_occupied_city_and_stands_until_it_is_free():
    game = with_rome()
    game.city("Bari", (9, 9), "sirocco")
    game.add("sirocco", "infantry", (5, 5))
    game.play(sirocco="BUILD armour AT Rome\nBUILD infantry AT Bari")
    assert [(e.city, e.unit.number) for e in game.events(Built)] == [("Bari", 3)]

    game.play(sirocco="MOVE U1 N")

    assert [(e.city, e.unit.number, e.tick) for e in game.events(Built)] == [("Rome", 2, 2)]


def test_with_rp_for_one_unit_the_first_queued_appears():
    game = with_rome(rp=800)
    game.city("Bari", (9, 9), "sirocco")
    game.play(ticks=1, sirocco="BUILD armour AT Bari\nBUILD infantry AT Rome")
    assert [event.city for event in game.events(Built)] == ["Bari"]


def test_a_numbered_recruit_takes_up_its_task_even_if_that_was_written_first():
    game = with_rome()
    game.play(sirocco="MOVE U9 S S\nBUILD armour AT Rome AS U9")
    assert game.unit("sirocco", 9).at == (5, 7)


def test_an_unnumbered_recruit_leaves_alone_a_number_claimed_further_down():
    game = with_rome()
    game.play(ticks=0, sirocco="BUILD armour AT Rome\nBUILD infantry AT Rome AS U1")
    assert [(p.number, p.kind) for p in game["sirocco"].queue] == [(2, "armour"), (1, "infantry")]


def test_the_number_of_a_lost_unit_is_not_handed_out_again():
    game = with_rome()
    game.play(sirocco="BUILD armour AT Rome")
    game.play(sirocco="DISBAND U1\nBUILD infantry AT Rome")
    assert [unit.number for unit in game["sirocco"].units] == [2]


def test_cancel_clears_what_was_queued_before_it():
    game = with_rome()
    game.play(sirocco="BUILD armour AT Rome\nCANCEL Rome\nBUILD infantry AT Rome")
    assert [unit.kind for unit in game["sirocco"].units] == ["infantry"]
    assert game["sirocco"].queue == []


def test_a_lost_city_drops_its_queue():
    game = with_rome(rp=100)
    game.add("bora", "armour", (5, 6))
    game.play(sirocco="BUILD armour AT Rome", bora="MOVE U1 N N")
    assert game.events(BuildDropped) == [BuildDropped("sirocco", 1, "armour", "Rome")]
    assert (game["sirocco"].queue, game["sirocco"].rp, game["bora"].rp) == ([], 200, 900)


def test_a_gift_cannot_be_passed_on_in_the_same_turn():
    game = with_rome(rp=500)
    game.play(
        sirocco="GIVE 400 TO ostro\nGIVE 200 TO libeccio\nGIVE Rome TO ostro",
        ostro="GIVE 600 TO libeccio\nGIVE Rome TO libeccio",
    )
    assert game.failures("sirocco") == ["short_of_rp"]
    assert game.failures("ostro") == ["short_of_rp", "not_your_city"]
    assert [game[name].rp for name in ("sirocco", "ostro", "libeccio")] == [100, 1900, 500]


def test_a_city_can_build_in_the_turn_that_it_is_given():
    game = Battlefield()
    game.city("Rome", (5, 5), "ostro")
    game.play(sirocco="BUILD armour AT Rome", ostro="GIVE Rome TO sirocco")
    assert game.unit("sirocco").at == (5, 5)


def test_a_disbanded_unit_draws_no_supply():
    game = Battlefield(rp=500)
    game.add("sirocco", "infantry", (5, 5))
    game.play(sirocco="DISBAND U1")
    assert (game["sirocco"].units, game["sirocco"].rp) == ([], 500)


def test_a_missed_turn_leaves_tasks_and_research_running():
    game = Battlefield()
    game.add("sirocco", "infantry", (5, 0))
    game.play(sirocco="MOVE U1 TO 5,15\nRESEARCH 100")
    game.play()
    assert (game.unit("sirocco").at, game["sirocco"].tp) == ((5, 8), 400)
