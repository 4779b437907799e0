"""Converts a rule book from Markdown to HTML.

HTML tags in the Markdown are shown as plain text. The result loads no other files.
"""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markupsafe import Markup


def markdown_as_html(text: str) -> Markup:
    reader = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    tokens = reader.parse(text)
    anchors: set[str] = set()
    for token, following in pairwise(tokens):
        if token.type == "heading_open" and (anchor := _anchor(following.content)) not in anchors:
            anchors.add(anchor)
            token.attrSet("id", anchor)
        elif token.type == "table_open":
            token.attrSet("tabindex", "0")  # a wide one scrolls, and keys must be able to scroll it
    return Markup(reader.renderer.render(tokens, reader.options, {}))


def _anchor(title: str) -> str:
    """Returns the HTML id that links use for a heading: "Turn Order" gives "turn-order"."""
    return re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
