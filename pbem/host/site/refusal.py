"""Defines `Refusal`, the exception that an action raises when it will not do what was asked."""

from typing import TYPE_CHECKING

from pbem.core.errors import PbemError

if TYPE_CHECKING:
    from pbem.report.templates import Templates


class Refusal(PbemError):
    """The exception that an action raises when it refuses a request and changes nothing."""

    def __init__(self, code: str, /, **facts: object) -> None:
        super().__init__(code)
        # templates/host/refusals*.toml holds the message for each code.
        self.code = code
        self.facts = facts

    def worded(self, templates: "Templates") -> str:
        return templates.phrase("refusals", self.code, **self.facts)

    def __str__(self) -> str:
        """The message from pbem's built-in templates, for use when no site is open."""
        from pbem.report.templates import Templates

        return self.worded(Templates())
