"""One player's report as text, HTML, JSON and a map. Each format is made only when asked for."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from pbem.core.events import Event
from pbem.core.picture import Picture
from pbem.core.ruleset import AnyRuleset
from pbem.report.columns import oneline
from pbem.report.facts import MAP_CID, Facts
from pbem.report.form import PHONE_WIDTH, TEXT_WIDTH, bare_form, mailto, order_form, repeating
from pbem.report.maps.text import draw_text, draw_whole_text
from pbem.report.outline import Block, as_text, read_outline, shortened
from pbem.report.sandbox import Trusted
from pbem.report.schema import report_json
from pbem.report.templates import Templates

# Gmail clips a page at about 102,000 bytes, counted after its transfer encoding.
LARGEST_HTML = 80_000
_ENTRIES_TO_A_SECTION = (150, 80, 40, 20, 10, 4)


def _ruleset(templates: Templates) -> AnyRuleset:
    assert templates.ruleset, "a report needs the templates of a ruleset"
    return templates.ruleset


def _layout(templates: Templates, name: str, /, **context: object) -> str:
    ruleset = _ruleset(templates)
    names = (f"{ruleset.name}/{name}", f"shared/{name}")
    return templates.render_first(names, title=ruleset.title, **context)


class Report:
    def __init__(self, templates: Templates, view: Struct, facts: Facts) -> None:
        self._templates = templates
        self._view = view
        self._facts = facts
        self.stem = f"{facts.game}-{facts.player}-{facts.turn}"

    def _render(self, name: str, /, **context: object) -> str:
        return _layout(self._templates, name, view=self._view, facts=self._facts, **context)

    @cached_property
    def _picture(self) -> Picture | None:
        describe = _ruleset(self._templates).picture
        picture = describe(self._view) if describe else None
        return picture if picture and any(layer.tiles for layer in picture.layers) else None

    @cached_property
    def _blocks(self) -> list[Block]:
        parts = map(self._render, ("opening.jinja", "report.jinja"))
        return [block for part in parts for block in read_outline(part)]

    @cached_property
    def _comments(self) -> str:
        return self._render("form.txt", repeating=repeating)

    def _form(self, width: int) -> str:
        return order_form(self._facts, self._comments, width) if self._facts.wants_orders else ""

    @cached_property
    def subject(self) -> str:
        return oneline(self._render("subject.txt"))

    @cached_property
    def text(self) -> str:
        draw = draw_whole_text if self._facts.full else draw_text
        body = as_text(self._blocks, draw(self._picture) if self._picture else "")
        return self._render("report.txt", body=Trusted(body), form=Trusted(self._form(TEXT_WIDTH)))

    @cached_property
    def json(self) -> bytes:
        return report_json(self._view, self._facts)

    @cached_property
    def png(self) -> bytes | None:
        return self.draw_map()

    def draw_map(self) -> bytes | None:
        """Draws the map as a PNG, or returns None if there is no map.

        In threads, use this instead of `png`, which lets only one thread draw at a time.
        """
        from pbem.report.maps.png import draw_png  # Pillow is slow to import

        return draw_png(self._picture) if self._picture else None

    def _html(self, blocks: Sequence[Block], form: str, image: str, attachment: str = "") -> str:
        import css_inline

        page = self._render(
            "report.html",
            blocks=blocks,
            form=form,
            mailto=mailto(self._facts),
            image=image if self._picture else "",
            attachment=attachment,
            style=self._render("report.css"),
        )
        return css_inline.inline(page, keep_at_rules=True, load_remote_stylesheets=False)

    @cached_property
    def _fitted(self) -> tuple[str, bool]:
        """Returns the report as HTML that fits in a mail, and whether it had to be shortened."""
        image, form = f"cid:{MAP_CID}", self._form(PHONE_WIDTH)
        page = self._html(self._blocks, form, image)
        if len(page.encode()) <= LARGEST_HTML:
            return page, False
        # A large form drops its comments to leave room for the news. It keeps every order.
        if len(form) > LARGEST_HTML // 4:
            form = bare_form(self._facts)
        for most in _ENTRIES_TO_A_SECTION:
            page = self._html(shortened(self._blocks, most), form, image, f"{self.stem}.html")
            if len(page.encode()) <= LARGEST_HTML:
                break
        return page, True

    @property
    def html(self) -> str:
        return self._fitted[0]

    @property
    def overflow(self) -> str | None:
        """Returns the full report as an HTML attachment, or None if it all fits in the mail."""
        return self.page if self._fitted[1] else None

    @cached_property
    def page(self) -> str:
        """The whole report as one HTML file, with the map embedded."""
        image = f"data:image/png;base64,{b64encode(self.png or b'').decode()}"
        return self._html(self._blocks, self._form(PHONE_WIDTH), image)


def gm_report(templates: Templates, state: Struct, events: Sequence[Event], facts: Facts) -> str:
    context = {"state": state, "events": events, "facts": facts}
    parts = (_layout(templates, name, **context) for name in ("opening.jinja", "gm.jinja"))
    body = as_text(block for part in parts for block in read_outline(part))
    return _layout(templates, "gm.txt", body=Trusted(body), **context)
