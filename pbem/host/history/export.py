"""Exports a game as one JSON file, with everything needed to replay it but none of its mail."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct

from pbem.core.dice import seed_hash
from pbem.core.errors import PbemError
from pbem.core.ruleset import Outcome, Seat
from pbem.core.text import decode, tidy
from pbem.host.site import memos
from pbem.host.site.files import written_whole
from pbem.host.site.lookup import require_started
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site, is_site_file
from pbem.store.games import Game
from pbem.store.history import Change, Entry, Kind

FORMAT = 1
_LARGEST = 2_000_000_000
_OPENING = re.compile(
    rb'\{"format":\d+,"game":"[^"]+","ruleset":"[^"]+","turn":\d+,'
    rb'"seed":"\w{64}","seed_hash":"\w{64}","record":\['
)
_LONGEST_OPENING = 1_000

Number = Annotated[int, Meta(ge=0, le=1_000_000)]
Word = Annotated[str, Meta(pattern=r"^[\w.+!-]{1,64}\Z")]
Hex = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]


class Step(Struct, frozen=True, kw_only=True):
    """One entry of a game's history, such as a turn or an edit, as it appears in an export."""

    kind: Kind
    turn: Number
    attempt: Number
    undone: bool
    release: Word
    rules_version: Number
    snapshot_format: Annotated[int, Meta(ge=1)]
    seats: list[Seat]
    bots: dict[str, str]
    orders: dict[str, list[str]]
    orders_hash: Hex  # shows a changed order even if the turn's result is the same
    changes: list[Change]
    corrected: list[Word] = []
    outcome: Outcome
    winners_hash: Hex | None = None  # shows changed winners, even of an ending by hand
    scenario: str = ""  # of the setup
    snapshot: Raw


class Heading(Struct, frozen=True, kw_only=True):
    format: int
    game: Word
    ruleset: Word
    turn: Number
    seed: Hex
    seed_hash: Hex


class _Export(Heading, frozen=True):
    record: list[Step]


class _AnyFormat(Struct):
    format: Annotated[int, Meta(ge=1)]


def hash_of_orders(orders: Mapping[str, Sequence[str]]) -> str:
    return sha256(json.dumps(orders, sort_keys=True).encode()).hexdigest()


def hash_of_winners(game: str, outcome: Outcome) -> str:
    return sha256(json.dumps([game, outcome.winners]).encode()).hexdigest()


def record_of(site: Site, game: Game) -> tuple[Heading, Iterator[Step]]:
    """Reads a game's record for an export or a replay, and returns its heading and its steps."""
    require_started(game)
    entries = site.store.history.of(game.name)
    site.store.history.latest_id(game.name, 0)  # raises an error if the record is missing
    heading = Heading(
        format=FORMAT,
        game=game.name,
        ruleset=game.ruleset,
        turn=max(entry.turn for entry in entries if not entry.undone),
        seed=game.seed.hex(),
        seed_hash=seed_hash(game.seed),
    )
    # A stored state never changes, so the steps can be read without locking the site.
    return heading, _steps(site, entries)


def _steps(site: Site, entries: Sequence[Entry]) -> Iterator[Step]:
    for entry in entries:
        scenario = memos.SCENARIO.get(site.store, entry.game) if entry.kind == "setup" else None
        yield Step(
            kind=entry.kind,
            turn=entry.turn,
            attempt=entry.attempt,
            undone=entry.undone,
            release=entry.release,
            rules_version=entry.rules_version,
            snapshot_format=entry.format,
            seats=entry.seats,
            bots=entry.bots,
            orders=entry.orders,
            orders_hash=hash_of_orders(entry.orders),
            changes=entry.changes,
            corrected=entry.corrected,
            outcome=entry.outcome,
            winners_hash=hash_of_winners(entry.game, entry.outcome),
            scenario=scenario or "",
            snapshot=Raw(site.store.history.snapshot(entry)),
        )


def write_export(site: Site, game: Game, target: Path) -> None:
    """Writes the game's record to the file `target`, with one line for each step."""
    heading, steps = record_of(site, game)
    with written_whole(target, _check_target) as partial, partial.open("wb") as file:
        file.writelines(export_lines(site, heading, steps))
    site.log(f"{game.name}: exported to {target.absolute()}.")


def export_lines(site: Site, heading: Heading, steps: Iterable[Step]) -> Iterator[bytes]:
    yield msgspec.json.encode(heading).removesuffix(b"}") + b',"record":['
    for number, step in enumerate(steps):
        site.show_progress(f"Exporting turn {step.turn}")
        yield (b",\n" if number else b"\n") + msgspec.json.encode(step)
    yield b"\n]}\n"


def _check_target(target: Path) -> None:
    """Checks that `target` is safe to write: a new file, an empty file or an earlier export."""
    if is_site_file(target):
        raise Refusal("not_an_export", path=target)
    if target.is_file():
        with target.open("rb") as file:
            opening = file.read(_LONGEST_OPENING)
        if not opening or _OPENING.match(opening):
            return
    if target.exists():
        raise Refusal("not_an_export", path=target)


def read_export(path: Path) -> tuple[Heading, list[Step]]:
    try:
        if path.stat().st_size > _LARGEST:
            raise PbemError(f"{path} is over {_LARGEST // 10**9} GB. Is it the right file?")
        data = path.read_bytes()
    except OSError as error:
        raise PbemError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if not data.startswith(b'{"'):  # an editor has saved it
        data = decode(data).encode()
    try:
        found = msgspec.json.decode(data, type=_AnyFormat).format
        if found > FORMAT:
            raise PbemError(
                f"{path} is in export format {found}, and this pbem reads only up to {FORMAT}. "
                "Upgrade pbem."
            )
        export = msgspec.json.decode(data, type=_Export)
    except (ValueError, RecursionError) as error:
        raise PbemError(
            f"{path} is not a whole export of a game ({tidy(str(error)[:200])}). Get a fresh one "
            "from `pbem export`."
        ) from None
    return export, export.record
