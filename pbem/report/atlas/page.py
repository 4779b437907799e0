"""Makes the atlas as one HTML file, which holds its own script, styles and data."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template

import msgspec

from pbem.core.atlas import Atlas
from pbem.report.atlas.scripts import joined
from pbem.report.maps.art import ICONS, MOTIFS, Stroke
from pbem.report.maps.colours import PALETTE
from pbem.report.maps.legend import SITES, UNITS

WEB = Path(__file__).parent / "web"
_STYLES = ("page.css", "map/map.css", "panels/panels.css")


def atlas_page(atlas: Atlas) -> str:
    """Returns an atlas as an HTML page.

    The caller must first turn each `Phrase` in the atlas into text, with `Wording.worded`.
    """
    title = " · ".join(filter(None, [atlas.name, atlas.game, f"turn {atlas.latest.turn}"]))
    return page(title, atlas)


def page(title: str, data: object, entry: Path = WEB / "main.js", *, fetches: bool = False) -> str:
    """Returns a self-contained HTML page that runs the JavaScript module `entry`.

    `data` is put in the page as JSON. The module gets it by calling `embedded("data")`.
    """
    script, style = joined(entry), "".join(map(_read, _STYLES))
    # Block the network. With `fetches`, the page may call its own web server.
    policy = [
        "default-src 'none'",
        f"script-src {_hash(script)}",
        f"style-src {_hash(style)}",
        "img-src data:",  # the empty icon, which stops a browser from asking the site for one
        *(["connect-src 'self'"] if fetches else []),
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",  # no string can be made into markup
    ]
    return Template(_read("page.html")).substitute(
        policy="; ".join(policy),
        title=escape(title),
        style=style,
        art=_art(),
        data=_json(data),
        script=script,
    )


@cache
def _read(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _json(value: object) -> str:
    """Encodes a value as JSON that is safe to put inside an HTML element."""
    # A "<" in the value could close the element.
    return msgspec.json.encode(value).decode().replace("<", r"\u003c")


@cache
def _art() -> str:
    """Returns the PNG map's icons, terrain patterns and colours as JSON, for web/map/art.js."""
    return _json(
        {
            "icons": {shape: _paths(strokes) for shape, strokes in ICONS.items()},
            "motifs": {motif: _paths(strokes) for motif, strokes in MOTIFS.items()},
            "palette": PALETTE,
            "sites": SITES,
            "units": UNITS,
        }
    )


def _paths(strokes: Sequence[Stroke]) -> list[tuple[str, str]]:
    return [
        (
            ink,
            "M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in points) + ("" if ink == "line" else "Z"),
        )
        for ink, points in strokes
    ]
