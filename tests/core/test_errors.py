import pytest

from pbem.core.errors import closest, did_you_mean, either

WORDS = ["TO", "AT", "MOVE", "RECRUIT", "Mage Tower"]


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        ("ot", "TO"),
        ("mvoe", "MOVE"),
        ("mov", "MOVE"),
        ("nove", "MOVE"),
        ("reccruit", "RECRUIT"),
        ("MAGETOWER", "Mage Tower"),
        ("thanks", ""),
        ("A1", ""),
        ("", ""),
    ],
)
def test_a_slip_is_matched_to_the_word_that_was_meant(slip, meant):
    assert closest(slip, WORDS) == meant


def test_a_hint_is_a_sentence_or_nothing():
    assert did_you_mean("mvoe", WORDS) == " Did you mean MOVE?"
    assert did_you_mean("thanks", WORDS) == ""


def test_alternatives_are_listed_as_a_person_lists_them():
    assert [either("a"), either("ab"), either("abc")] == ["a", "a or b", "a, b or c"]
