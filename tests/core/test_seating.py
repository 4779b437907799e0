import pytest

from pbem.core.errors import PbemError
from pbem.core.ruleset import Seat, Wish
from pbem.core.seating import leaders, seat_from_list

NAMES = {"red": "Red Empire", "blue": "Blue Empire", "green": "Green Empire"}
RED, BLUE, GREEN = (Seat(handle, name) for handle, name in NAMES.items())


def test_a_player_with_no_wish_gets_the_first_free_side():
    assert seat_from_list(NAMES, [RED, GREEN], Wish()) == BLUE


@pytest.mark.parametrize("wanted", ["green", " GREEN", "green\u00a0empire"])
def test_a_side_is_chosen_by_handle_or_name_however_it_is_typed(wanted):
    assert seat_from_list(NAMES, [], Wish(wanted)) == GREEN


@pytest.mark.parametrize(
    ("taken", "wish", "message"),
    [
        ([RED], Wish("red"), "Red Empire is taken. Choose blue or green."),
        ([], Wish("gren"), "Did you mean green?"),
        ([BLUE], Wish("mauve"), "Choose red or green."),
        ([RED, BLUE, GREEN], Wish(), "All 3 seats are taken"),
        ([], Wish(sheet="NAME Mine"), "leave the faction sheet out"),
    ],
)
def test_a_wish_that_cannot_be_met_says_what_can(taken, wish, message):
    with pytest.raises(PbemError) as refusal:
        seat_from_list(NAMES, taken, wish)
    assert message in str(refusal.value)


def test_leaders_are_all_who_share_the_best_rank():
    assert leaders({"a": (2, 1), "b": (2, 0), "c": (2, 1), "d": (1, 9)}) == ("a", "c")
    assert leaders({}) == ()
