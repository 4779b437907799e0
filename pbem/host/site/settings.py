"""Defines the settings that a GM writes: pbem.toml for the site, and game.toml for each game."""

import re
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, field

from pbem.core.numbers import LargeCount
from pbem.core.ruleset import Table
from pbem.host.site.schedule import Schedule
from pbem.loading.toml_files import convert, overlay, read_toml
from pbem.mail.addresses import is_address
from pbem.mail.settings import Imap, Smtp

SITE_FILE = "pbem.toml"
_SECURE_URL = (
    r"(?i)(?:https://[^\s/#?<>]+|http://(?:localhost|127\.0\.0\.1)(?::\d+)?)(?:/[^\s#?<>]*)?"
)


class Limits(Table, frozen=True):
    """The [limits] table of pbem.toml. A limit of 0 means no limit."""

    messages_a_day: LargeCount = 400
    messages_a_minute: LargeCount | None = None  # None leaves it to the provider's preset
    answers_an_hour: LargeCount = 30
    seconds_a_task: Annotated[float, Meta(ge=0, le=86_400)] = 120


class Commands(Table, frozen=True):
    """The [commands] table of pbem.toml: shell commands to run, such as after each turn."""

    # No other file may set a command, since other files may come from a stranger.
    after_turn: str = ""
    after_tick: str = ""
    after_publish: str = ""
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 300  # seconds


class Publish(Table, frozen=True):
    """The [publish] table of pbem.toml."""

    folder: str = ""  # that each tick keeps up to date
    url: str = ""  # at which that folder is served

    def __post_init__(self) -> None:
        if self.url and not re.fullmatch(_SECURE_URL, self.url):
            raise ValueError(
                "url must be like https://example.org/games, as browsers decrypt only over https"
            )


class SiteSettings(Table, frozen=True):
    address: str = ""
    gm: str = ""
    verified_by: str = ""
    imap: Imap = field(default_factory=Imap)
    smtp: Smtp = field(default_factory=Smtp)
    limits: Limits = field(default_factory=Limits)
    commands: Commands = field(default_factory=Commands)
    publish: Publish = field(default_factory=Publish)

    def __post_init__(self) -> None:
        for key, address in (("address", self.address), ("gm", self.gm)):
            if address and not is_address(address):
                raise ValueError(f"{key} must be a bare email address, such as name@example.org")
        if self.smtp.host and not self.address:
            raise ValueError("address must be set, as mail is sent from it")


class Hosting(Table, frozen=True):
    open: bool = False
    blurb: Annotated[str, Meta(max_length=1000)] = ""
    observers: LargeCount = 0  # at most
    offer_abandoned_seats: bool = True
    start_at: LargeCount = 0  # people
    join_until_turn: LargeCount = 0
    early_turns: bool = False
    early_minutes: Annotated[int, Meta(ge=0, le=60 * 24 * 366)] = 30
    reminder_hours: LargeCount = 24
    away_days: Annotated[int, Meta(ge=0, le=366)] = 7
    anonymous_press: bool = True
    rankings: bool = False
    any_sender: bool = False
    hold_for_silence: LargeCount = 1  # periods
    grace_hours: Annotated[float, Meta(ge=0, le=24 * 366)] = 0
    bot_after_missed: LargeCount | None = None  # turns; None leaves it to the ruleset
    gm_report: bool = False
    publish: bool = False


class GameSettings(Table, frozen=True):
    ruleset: str
    schedule: Schedule
    variant: str = ""
    scenario: str = ""  # a file in the game's folder
    bots: LargeCount = 0
    hosting: Hosting = field(default_factory=Hosting)
    settings: dict[str, Any] = field(default_factory=dict)
    rules: dict[str, Any] = field(default_factory=dict)

    @property
    def overrides(self) -> dict[str, Any]:
        """The game's changes to its ruleset's rule tables, from [rules] and [settings]."""
        return overlay(self.rules, {"settings": self.settings} if self.settings else {})


def game_file(folder: Path, game: str) -> Path:
    return folder / "games" / game / "game.toml"


def load_site_settings(folder: Path) -> SiteSettings:
    path = folder / SITE_FILE
    return convert(read_toml(path), SiteSettings, str(path))


def load_game_settings(folder: Path, game: str) -> GameSettings:
    path = game_file(folder, game)
    return convert(read_toml(path), GameSettings, str(path))
