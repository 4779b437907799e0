from pbem.core.events import EVERYONE, Notice, OrderFailed, because, seen_by, seen_by_everyone

PUBLIC, SHARED, SECRET = (OrderFailed(text, because("late")) for text in "abc")
NOTICES = [Notice(("ulm", "ermor"), SHARED), Notice(EVERYONE, PUBLIC), Notice(("ulm",), SECRET)]


def test_a_player_sees_their_own_events_and_the_public_ones_in_order():
    assert seen_by(NOTICES, "ermor") == [SHARED, PUBLIC]


def test_a_handle_that_is_part_of_another_sees_nothing_of_theirs():
    assert seen_by(NOTICES, "ul") == [PUBLIC]


def test_the_public_sees_only_public_events():
    assert seen_by_everyone(NOTICES) == [PUBLIC]
