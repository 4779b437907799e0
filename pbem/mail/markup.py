"""Converts the HTML of a mail into the lines of text that a reader would see.

It builds no tree of tags, because hostile HTML could make that take quadratic time or memory.
"""

import re
from collections import Counter
from html import unescape
from typing import NamedTuple

from pbem.core.text import split_lines
from pbem.mail.limits import MOST_LINES, MOST_TAGS, OverLimit
from pbem.mail.lines import Boundary, Line
from pbem.mail.struck import struck_out

_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(?P<unseen>script|style|title)\b(?! ?/>).*?(?:</(?P=unseen)\s*>|\Z)"
    r"|<(?P<closes>/?)(?P<tag>[a-z][^\s/>]*)"
    r"""(?P<attributes>(?:[^>=]+|=\s?"[^"]*"|=\s?'[^']*'|=){0,200})[^>]*>?"""
    r"|<[!?][^>]*>?",
    re.IGNORECASE | re.DOTALL,
)
_BLOCKS = re.compile(r"div|p|pre|blockquote|li|[oud]l|d[dt]|tr|table|h[1-6]|section|article|center")
_QUOTE = re.compile(r"yahoo_quoted|zmail_extra|type=.?cite")
_INDENT = re.compile(r"border: ?(none|0)")
_ORIGINAL_FOLLOWS = re.compile(r"divrplyfwdmsg|border-top: ?solid #(e1e1e1|b5c4df)")
_SIGNATURE = re.compile(r"""(class|id)=["']?[\w -]{0,60}signature""")
_KEEPS_LINES = re.compile(r"white-space: ?(pre|break-spaces)")
_ZERO = r"\s*:\s*0+(?:\.0*)?(?![.\d])"
_HIDDEN = re.compile(
    rf"display\s*:\s*none|visibility\s*:\s*(hidden|collapse)|mso-hide\s*:\s*all|opacity{_ZERO}"
    r"|(?<![\w-])color\s*:\s*transparent"
)
_STRUCK = re.compile(r"text-decoration(-line)?\s*:[^;]{0,60}line-through")
_NO_SIZE = re.compile(f"font-size{_ZERO}")
_QUOTED_VALUE = re.compile("'[^']*'" + '|"[^"]*"')
_CLASSES = re.compile(r"""\bclass\s?=\s?(?:["']([^"']*)|(\S*))""")
_CLASS_SELECTOR = re.compile(r"(?:^|[\s,>])\w*\.([\w-]+)\s*(?=,|$)")
# Most elements have none of these, and so need no closer look.
_MEANINGFUL = ("blockquote", "pre", "del", "template")
_CLUE = re.compile(f":|hidden|{_QUOTE.pattern}")
_NEVER_CLOSED = frozenset(("img", "input", "meta", "link", "col", "wbr", "area", "base", "source"))
_CLOSED_BY_THE_NEXT = frozenset(("p", "li", "tr", "td", "th"))
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_ENDLESS_NUMBER = re.compile(r"&#[0-9]{10,};?")  # int() refuses some of these


class _Element(NamedTuple):
    tag: str
    quoted: bool = False
    keeps_lines: bool = False
    left_out: bool = False  # struck out or hidden
    no_size: bool = False  # unlike those, this is undone by an inner element's own size


def html_lines(html: str) -> list[Line]:
    page = _Page()
    position = 0
    for count, markup in enumerate(_MARKUP.finditer(html)):
        if count >= MOST_TAGS:
            raise OverLimit(f"{MOST_TAGS:,} HTML tags")
        page.write(html[position : markup.start()])
        position = markup.end()
        if markup["closes"]:
            page.close(markup["tag"].lower())
        elif markup["tag"]:
            page.open(markup["tag"].lower(), markup["attributes"].lower())
        elif (markup["unseen"] or "").lower() == "style":
            page.read_style_sheet(markup[0].lower())
    page.write(html[position:])
    page.end_line()
    return page.lines


class _Page:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._words: list[str] = []
        self._open = [_Element("")]
        self._open_tags: Counter[str] = Counter()
        self._rest_is_quoted = False
        self._starts: Boundary = ""
        self._under_rule = False
        self._strikes_open = 0
        self._classes_left_out: set[str] = set()

    def read_style_sheet(self, sheet: str) -> None:
        """Records which CSS classes strike out or hide text."""
        # With `@media`, a class may hide text on only some screens, so we treat the text as shown.
        may_hide = "@media" not in sheet
        for rule in sheet.split("}"):
            selectors, _, style = rule.rpartition("{")
            if _STRUCK.search(style) or (may_hide and _HIDDEN.search(style)):
                self._classes_left_out.update(_CLASS_SELECTOR.findall(selectors[-200:]))

    def write(self, source: str) -> None:
        if not source:
            return
        element = self._open[-1]
        if not element.keeps_lines:
            source = _WHITE_SPACE.sub(" ", source)
            if not self._words or self._words[-1].endswith(" "):
                source = source.lstrip(" ")
            if not source:
                return
        rows = split_lines(unescape(_ENDLESS_NUMBER.sub("", source)) + "\n")
        if self._strikes_open or element.left_out or element.no_size:
            rows = list(map(struck_out, rows))
        self._words += filter(None, rows[:1])
        for row in rows[1:]:
            self.end_line(even_if_empty=True)
            self._words += filter(None, [row])

    def open(self, tag: str, attributes: str) -> None:
        if tag in _CLOSED_BY_THE_NEXT and self._open[-1].tag == tag:
            self.close(tag)
        if tag in ("br", "hr"):
            self.end_line(even_if_empty=tag == "br")
            self._under_rule |= tag == "hr"
        elif tag in ("s", "strike"):  # as in a browser, these outlast the element that they are in
            self._strikes_open += 1
        elif _BLOCKS.fullmatch(tag):
            self.end_line()
            self._under_rule |= "border-top" in attributes
            if _ORIGINAL_FOLLOWS.search(attributes):
                self._rest_is_quoted, self._starts = True, "quote"
            elif _SIGNATURE.search(attributes):
                self._starts = "signature"
            self._push(tag, attributes)
        elif tag not in _NEVER_CLOSED:
            if tag in ("td", "th"):
                self.write(" ")
            sets_size = "font-size" in attributes
            if tag == "span" or sets_size or self._open_tags[tag] or self._omits(tag, attributes):
                self._push(tag, attributes)

    def _omits(self, tag: str, attributes: str) -> bool:
        """Whether the HTML element strikes out or hides its contents."""
        if tag in ("del", "template"):
            return True
        if ":" in attributes and (_STRUCK.search(attributes) or _HIDDEN.search(attributes)):
            return True
        if "hidden" in attributes:
            names = _QUOTED_VALUE.sub("", attributes).replace("=", "= ").split()
            if "hidden" in names or "hidden=" in names:
                return True
        classes = _CLASSES.search(attributes) if self._classes_left_out else None
        names = (classes[1] or classes[2] or "").split() if classes else []
        return not self._classes_left_out.isdisjoint(names)

    def _push(self, tag: str, attributes: str) -> None:
        outer = self._open[-1]
        self._open_tags[tag] += 1
        if tag not in _MEANINGFUL and not self._classes_left_out and not _CLUE.search(attributes):
            self._open.append(_Element(tag, *outer[1:]))
            return
        # The indent button of webmail makes a blockquote too, but one with no bar beside it.
        indents = _INDENT.search(attributes) and "border-left" not in attributes
        quotes = (tag == "blockquote" and not indents) or bool(_QUOTE.search(attributes))
        self._open.append(
            _Element(
                tag,
                outer.quoted or quotes,
                outer.keeps_lines or tag == "pre" or bool(_KEEPS_LINES.search(attributes)),
                outer.left_out or self._omits(tag, attributes),
                bool(_NO_SIZE.search(attributes)) if "font-size" in attributes else outer.no_size,
            )
        )

    def close(self, tag: str) -> None:
        if tag in ("s", "strike"):
            self._strikes_open = max(self._strikes_open - 1, 0)
        if not self._open_tags[tag]:
            return
        if _BLOCKS.fullmatch(tag):
            self.end_line()
        closed = ""
        while closed != tag:
            closed = self._open.pop().tag
            self._open_tags[closed] -= 1

    def end_line(self, even_if_empty: bool = False) -> None:
        if len(self.lines) >= MOST_LINES:
            raise OverLimit(f"{MOST_LINES:,} lines")
        if self._words or even_if_empty:
            quoted = self._rest_is_quoted or self._open[-1].quoted
            self.lines.append(Line("".join(self._words), quoted, self._starts, self._under_rule))
            self._words, self._starts, self._under_rule = [], "", False
