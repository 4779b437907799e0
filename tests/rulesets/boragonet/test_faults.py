import pytest

from pbem.rulesets.boragonet import RULESET
from pbem.rulesets.boragonet.state import Land, Piece, Travel
from tests.support.boragonet import Battlefield


@pytest.mark.parametrize(
    ("part", "field", "value", "fault"),
    [
        ("state", "terrain", ("..", "."), "must be a square"),
        ("state", "sightings", {}, "Sightings must be listed"),
        ("city", "at", (8, 8), "Rome must stand on land"),
        ("city", "owner", "nemo", "not a commander"),
        ("commander", "alliance", "centre", "four alliances"),
        ("commander", "rp", -1, "may not be negative"),
        ("commander", "queue", [Piece(number=5, kind="armour", at=(1, 1))], "outside their cities"),
        ("unit", "at", (8, 8), "cannot stand at 8,8"),
        ("unit", "at", (4, 4), "2 units share the hex 4,4"),
        ("unit", "number", 2, "used twice"),
        ("unit", "strength", 11, "strength from 1 to 10"),
        ("unit", "owner", "bora", "must have the owner"),
        ("unit", "aboard", 2, "aboard a squadron"),
        ("unit", "task", Travel("MOVE U1 TO 8,8", (8, 8), False), "cannot do"),
        ("unit", "task", Land("LAND U1 AT 3,4", (3, 4)), "cannot do"),
    ],
)
def test_a_bad_edit_is_named(part, field, value, fault):
    game = Battlefield(water=[(8, 8)])
    game.city("Rome", (2, 2), "sirocco")
    game.add("sirocco", "infantry", (3, 3))
    game.add("sirocco", "armour", (4, 4))
    parts = {
        "state": game.state,
        "city": game.state.cities[0],
        "commander": game["sirocco"],
        "unit": game.unit("sirocco"),
    }
    setattr(parts[part], field, value)
    (found,) = RULESET.faults(game.state)
    assert fault in found
