"""The GM's report, which shows the whole state and the whole map."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cached_property

import msgspec
from msgspec import Struct, structs

from pbem.core.events import Event
from pbem.core.picture import Picture
from pbem.report.facts import MAP_CID, Facts
from pbem.report.maps.text import draw_whole_text
from pbem.report.report import LARGEST_HTML, gm_report
from pbem.report.schema import FORMAT
from pbem.report.templates import Templates


class GmReport:
    def __init__(
        self, templates: Templates, state: Struct, events: Sequence[Event], facts: Facts
    ) -> None:
        self._templates = templates
        self._state = state
        self._events = events
        self._facts = structs.replace(facts, player="", name="")
        self.stem = f"{facts.game}-gm-{facts.turn}"

    @cached_property
    def _picture(self) -> Picture | None:
        ruleset = self._templates.ruleset
        return ruleset.world_picture(self._state) if ruleset and ruleset.world_picture else None

    @property
    def subject(self) -> str:
        return self._templates.render("shared/gm-subject.txt", facts=self._facts).strip()

    @cached_property
    def summary(self) -> str:
        """The text report without its map."""
        return gm_report(self._templates, self._state, self._events, self._facts)

    @property
    def text(self) -> str:
        drawn = draw_whole_text(self._picture) if self._picture else ""
        return f"{self.summary}\n{drawn}\n" if drawn else self.summary

    @property
    def json(self) -> bytes:
        facts = self._facts
        whole = {"format": FORMAT, "game": facts.game, "turn": facts.turn, "state": self._state}
        return msgspec.json.encode(whole)

    @cached_property
    def png(self) -> bytes | None:
        return self.draw_map()

    def draw_map(self) -> bytes | None:
        from pbem.report.maps.png import draw_png  # Pillow is slow to import

        return draw_png(self._picture) if self._picture else None

    def _html(self, image: str) -> str:
        context = {"title": self.subject, "image": image if self._picture else ""}
        return self._templates.render("shared/gm.html", text=self.summary, **context)

    @property
    def html(self) -> str:
        """The HTML for a mail. The map comes first, so it shows even if the text is clipped."""
        return self._html(f"cid:{MAP_CID}")

    @property
    def overflow(self) -> str | None:
        return self.page if len(self.summary) > LARGEST_HTML else None

    @property
    def page(self) -> str:
        return self._html(f"data:image/png;base64,{b64encode(self.png or b'').decode()}")
