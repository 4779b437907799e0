"""Our lexer must cut every line as Lark's own contextual lexer does."""

from random import Random

import pytest
from lark import Lark, Token, UnexpectedInput

from pbem.core.parsing import tables
from pbem.core.parsing.lexer import Lexer
from pbem.core.shipped import shipped
from pbem.loading.rulesets import find_ruleset, sample_orders

ODD_WORDS = ["tower", "a1,", "1,2u", "5k", '"x y"', '"', "é", "to.", "n-", "?", "A1", "then", ""]


def cut(lark, line, tokens):
    """The line's tokens, and then the column of its fault if it has one."""
    parser, found = lark.parse_interactive(line), []
    try:
        for kind, text, column in tokens(line, parser):
            parser.feed_token(Token(kind, text, column))
            found.append((kind, text, column))
    except UnexpectedInput as error:
        found.append(error.pos_in_stream)
    return found


def by_lark(line, parser):
    tokens = parser.lexer_thread.lex(parser.parser_state)
    return ((token.type, token.value, token.start_pos) for token in tokens)


def both_cuts(grammar, lines, monkeypatch):
    def build():
        return tables._analyse(grammar, [str(shipped("grammar"))], None)

    lark, keywords = build()
    lexer = Lexer(lark, keywords)
    monkeypatch.setattr(tables, "Lark", lambda text, **how: Lark(text, **how | {"lexer": "auto"}))
    contextual, _ = build()
    assert contextual.options.lexer == "contextual"
    return (
        [cut(lark, line, lexer.tokens) for line in lines],
        [cut(contextual, line, by_lark) for line in lines],
    )


@pytest.mark.parametrize("game", ["eggplant", "boragonet", "warfare", "empires"])
def test_sound_and_garbled_orders_are_cut_as_lark_cuts_them(game, monkeypatch):
    random, lines = Random(1), sample_orders(find_ruleset(game))
    known = [word for line in lines for word in line.split()] + ODD_WORDS * 5
    for words in [line.split() for line in lines * 20]:
        at = random.randrange(len(words) + 1)
        words[at : at + random.randrange(2)] = [random.choice(known)]
        lines.append(random.choice([str, str.lower, str.title])(" ".join(words)))
    grammar = (shipped("grammar") / f"{game}.lark").read_text("utf-8")
    ours, larks = both_cuts(grammar, lines, monkeypatch)
    assert ours == larks


def test_a_literal_beats_a_pattern_that_matches_the_same_text(monkeypatch):
    grammar = 'order: "BID" (X | NAME)+\nX: "x"\nNAME: /[a-z]+/\n%ignore " "'
    ours, larks = both_cuts(grammar, ["bid x xy"], monkeypatch)
    assert ours == larks == [[("BID", "bid", 0), ("X", "x", 4), ("NAME", "xy", 6)]]
