"""A map as a ruleset describes it; `pbem.report` draws it as a picture and as text."""

from msgspec import Struct


class Picture(Struct, frozen=True):
    title: str
