from pbem.core.events import (
    EVERYONE,
    Notice,
    Noticeboard,
    OrderFailed,
    because,
    seen_by,
    seen_by_everyone,
)

PUBLIC, SHARED, SECRET = (OrderFailed(text, because("late")) for text in "abc")
NOTICES = [Notice(("ulm", "ermor"), SHARED), Notice(EVERYONE, PUBLIC), Notice(("ulm",), SECRET)]


def test_a_player_sees_their_own_events_and_the_public_ones_in_order():
    assert seen_by(NOTICES, "ermor") == [SHARED, PUBLIC]


def test_a_handle_that_is_part_of_another_sees_nothing_of_theirs():
    assert seen_by(NOTICES, "ul") == [PUBLIC]


def test_the_public_sees_only_public_events():
    assert seen_by_everyone(NOTICES) == [PUBLIC]


def test_a_noticeboard_gives_each_reader_their_own_and_the_public_events_once_and_in_order():
    audiences = [("ulm",), EVERYONE, ("ermor", "ulm", "ulm"), ("ermor",), EVERYONE, ("ulm",)]
    board = Noticeboard(Notice(audience, n) for n, audience in enumerate(audiences))

    assert seen_by(board, "ulm") == [0, 1, 2, 4, 5]
    assert seen_by(board, "abysia") == [1, 4]
