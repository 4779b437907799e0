import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.core.text import decode, split_lines, tidy


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_is_read_in_whatever_encoding_an_editor_chose(encoding):
    assert decode("NAME A1 “Élan”".encode(encoding)) == "NAME A1 “Élan”"


@given(st.binary())
def test_any_bytes_give_text_that_can_be_stored(data):
    text = decode(data)
    assert text.encode().decode() == text


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\u2028", "\x85"])
def test_lines_end_as_on_any_system(end):
    assert split_lines(end.join(["a", "", "b"])) == ["a", "", "b"]
    assert split_lines(end.join(["a", "b", ""])) == ["a", "b"]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("  MOVE\tA1\u00a0\u00a0N ", "MOVE A1 N"),
        ("“King’s” «Own»", '"King\'s" "Own"'),
        ("north–east −3", "north-east -3"),
        ("\ufeffMO\u00adVE\u200b \u202eA1\x00", "MOVE A1"),
        ("ＭＯＶＥ　Ａ１ １２，７", "MOVE A1 12,7"),
        ("E\u0301lan", "Élan"),
        ("one\r\ntwo", "one two"),
        ("10²", "10^2"),
    ],
)
def test_what_a_word_processor_did_to_a_line_is_undone(typed, plain):
    assert tidy(typed) == plain


@given(st.text(st.characters(exclude_categories=())))
def test_a_tidy_line_is_one_line_that_can_be_stored(text):
    line = tidy(text)
    assert len(line.splitlines()) <= 1
    assert line.encode().decode() == " ".join(line.split())
