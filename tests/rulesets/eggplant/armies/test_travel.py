"""How an army's numbers bear on the way that it moves."""

import pytest

from pbem.rulesets.eggplant.armies.travel import army_gait
from tests.support.battles import MI, world


def gait(troops):
    game = world("ermor")
    return army_gait(game.state.rules, game.army("ermor", "7,7", troops).stacks)


# Foot troops move 2 and mounted ones 3. One element of Mounts carries one of infantry.
@pytest.mark.parametrize(
    ("troops", "speed"),
    [({MI: 1}, 2), ({MI: 9}, 2), ({MI: 2, "Mounts": 2}, 3), ({MI: 3, "Mounts": 2}, 2)],
)
def test_infantry_rides_only_if_there_are_mounts_for_all(troops, speed):
    assert gait(troops).speed == speed


# A Cog has room for five elements of infantry.
@pytest.mark.parametrize(("infantry", "sails"), [(5, True), (6, False)])
def test_an_army_sails_only_if_there_is_room_for_all(infantry, sails):
    assert gait({MI: infantry, "Cog": 1}).crosses_water is sails
