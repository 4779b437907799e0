from pbem.report.facts import Facts
from pbem.report.report import Report
from pbem.report.templates import Templates
from pbem.rulesets.boragonet import RULESET
from tests.support.boragonet import Battlefield

TEMPLATES = Templates(RULESET)


def report(game):
    """Sirocco's text report, on one line."""
    facts = Facts(game="europe", player="sirocco", turn=game.state.turn)
    return " ".join(Report(TEMPLATES, game.view(), facts).text.split())


def test_a_battle_is_summed_up_and_each_own_roll_is_shown_with_its_working():
    game = Battlefield()
    game.city("Kyiv", (5, 6), "bora")
    game.add("sirocco", "armour", (5, 5))
    game.add("bora", "infantry", (5, 6), strength=2, att=1)
    game.dice.script("attack", "sirocco", 1, rolls=[4, 5, 2])
    game.dice.script("attack", "bora", 1, rolls=[6])

    game.play(sirocco="ADVANCE U1 TO Kyiv")

    text = report(game)
    assert "You took Kyiv from Bora." in text
    assert "against Bora's infantry U1: dealt 2, took 1. The enemy was destroyed." in text
    assert "1 U1 Bora U1 4 (6+6-6-2) 4 5 2 2" in text


def test_what_needs_a_decision_comes_before_the_news():
    game = Battlefield(rp=0)
    game.city("Rome", (5, 5), "sirocco")
    game.city("Prague", (5, 1))
    game.add("sirocco", "infantry", (5, 5))
    game.add("bora", "armour", (5, 8))
    game["bora"].rp = 500

    game.play(sirocco="BUILD armour AT Rome\nRESEARCH 1000\nMOVE U1 TO Prag")

    attention = report(game).partition("THE WAR")[0]
    for line in (
        "There is no city called Prag. Did you mean Prague?",
        "Rome has 1 enemy unit within 3 hexes.",
        "would take 1,100 rp more than you will have.",
        "Rome cannot build until U1 leaves it.",
        "Awaiting orders: U1.",
        "Still neutral: Prague (4 hexes from U1).",
    ):
        assert line in attention


def test_the_forecast_is_what_a_quiet_turn_then_brings():
    game = Battlefield(rp=0)
    game.city("Rome", (5, 5), "sirocco")
    game.add("sirocco", "infantry", (1, 1))
    game.play(sirocco="RESEARCH 200")
    assert "In hand after 700 1,400" in report(game)
    game.play()
    assert game["sirocco"].rp == 1400


def test_the_map_numbers_own_units_and_leaves_out_unseen_enemies():
    game = Battlefield()
    game.add("sirocco", "armour", (5, 5))
    game.add("ostro", "infantry", (6, 5))
    game.add("bora", "infantry", (5, 8))
    game.add("bora", "infantry", (14, 14))
    game.play()
    marks = RULESET.picture(game.view()).layers[0].marks
    assert [(mark.at, mark.owner, mark.label) for mark in marks] == [
        ((5, 5), "sirocco", "U1"),
        ((6, 5), "south", ""),
        ((5, 8), "east", ""),
    ]
