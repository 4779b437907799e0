"""Makes a Lark parser for a grammar. To start quickly, it uses prebuilt parse tables."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lark import Lark, Transformer
from lark.grammar import Rule
from lark.lexer import PatternRE, TerminalDef
from msgspec import to_builtins

from pbem.core.prebuilt import data_file, prebuilt_data

_KEYWORD = "[A-Z][A-Z-]*"
KEYWORD_LETTER = r"[\w'.-]"  # a keyword cannot end just before one of these

Keywords = dict[str, str]  # the word of each terminal that is a keyword


def make_parser(
    grammar: str, import_paths: Sequence[str], builder: Transformer[Any, Any]
) -> tuple[Lark, Keywords]:
    tables = prebuilt_data("lark", *_sources(grammar, import_paths))
    if tables is None:
        return _analyse(grammar, import_paths, builder)
    # This is how Lark's own stand-alone parsers start. Its public `load` wants a pickle.
    lark = Lark._load_from_dict(tables["data"], tables["memo"], transformer=builder)
    return lark, tables["keywords"]


def prebuild_tables(grammar: str, import_paths: Sequence[str]) -> tuple[str, str]:
    """Builds the parse tables as a Python file for the wheel. Returns (file name, text)."""
    lark, keywords = _analyse(grammar, import_paths, None)
    data, memo = lark.memo_serialize([TerminalDef, Rule])
    data["options"] |= {"edit_terminals": None, "import_paths": []}
    tables = to_builtins({"data": data, "memo": memo, "keywords": keywords}, enc_hook=str)
    return data_file(tables, "lark", *_sources(grammar, import_paths))


def _sources(grammar: str, import_paths: Sequence[str]) -> list[str]:
    """Returns the text of the grammar, and the text of every file that the grammar might import."""
    folders = map(Path, dict.fromkeys(import_paths))
    files = [path for folder in folders for path in sorted(folder.glob("*.lark"))]
    return [grammar, *(path.read_text("utf-8", "replace") for path in files)]


def _analyse(
    grammar: str, import_paths: Sequence[str], builder: Transformer[Any, Any] | None
) -> tuple[Lark, Keywords]:
    keywords: Keywords = {}

    def make_keyword(terminal: TerminalDef) -> None:
        """Makes a keyword match in any letter case, and only as a whole word."""
        word = terminal.pattern.value
        if terminal.pattern.type == "str" and re.fullmatch(_KEYWORD, word):
            keywords[str(terminal.name)] = word
            # Without the lookahead, TOWER could be read as TO WER.
            terminal.pattern = PatternRE(f"{word}(?!{KEYWORD_LETTER})", flags=("i",))
            terminal.priority = 2

    lark = Lark(
        grammar,
        start="order",
        parser="lalr",
        lexer="basic",  # the quickest to build; lexer.py is used instead
        transformer=builder,
        import_paths=list(import_paths),
        edit_terminals=make_keyword,
    )
    return lark, keywords
