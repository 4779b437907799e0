"""Runs rows for the checkout and for an earlier commit in turns, on the same worlds and orders."""

import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path
from statistics import median_high

from benchmarks import rows, worlds
from benchmarks.bench import Bench, Cost
from pbem.host.site.site import open_site

CHECKOUT = Path(__file__).parent.parent

# Run in the earlier commit's source, so it may use only the names that every release has.
_BUILD_WORLD = """
import sys
from pathlib import Path
from benchmarks.bench import Bench, Sizes
from benchmarks.rows import _site_of_games
turn, factions, games = map(int, sys.argv[2:])
bench = Bench(Path(sys.argv[1]), None, Sizes(middle_turn=turn))
print(_site_of_games(bench, factions, games) if games > 1 else bench.world(factions))
"""


def _output(*words: object, folder: Path = CHECKOUT) -> bytes:
    return subprocess.check_output(list(map(str, words)), cwd=folder)


def unpack(commit: str, folder: Path) -> None:
    with tarfile.open(fileobj=BytesIO(_output("git", "archive", commit))) as archive:
        archive.extractall(folder, filter="data")


def install(source: Path, environment: Path) -> str:
    """Builds a wheel and installs it in an environment of its own. Returns that one's Python."""
    print(f"Installing {source}...", file=sys.stderr)
    python = environment / "bin" / "python"
    if not python.exists():
        _output(sys.executable, "-m", "venv", environment)
    _output(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", source)
    return str(python)


@dataclass
class Pair:
    earlier: Bench
    current: Bench
    source: Path  # of the earlier commit

    def world(self, factions: int, games: int = 1) -> Path:
        """A site that the earlier commit has made, upgraded. That commit is given the original."""
        arguments = self.earlier.originals, self.current.sizes.middle_turn, factions, games
        printed = _output(sys.executable, "-c", _BUILD_WORLD, *arguments, folder=self.source)
        original = Path(printed.decode().strip())

        def upgrade(folder: Path) -> None:
            with open_site(shutil.copytree(original, folder)):
                pass

        return self.current.kept(original.name, upgrade)

    def compare(self, title: str, measure: Callable[[Bench], Cost]) -> str:
        """Takes the two in turns, so that a slow minute affects both alike."""
        runs = [(measure(self.earlier), measure(self.current)) for _ in range(self.current.repeats)]
        before, now = (
            Cost(*map(median_high, zip(*c, strict=True))) for c in zip(*runs, strict=True)
        )
        return (
            f"  {title}: x{now.seconds / before.seconds:.3f} by the clock, "
            f"x{now.cpu / before.cpu:.3f} by CPU; {now} against {before}"
        )


def set_up(bench: Bench, commit: str, scratch: Path) -> Pair:
    """Installs both versions. Only the upgraded worlds, which go in `scratch`, are never kept."""
    commit = _output("git", "rev-parse", "--short=7", f"{commit}^{{commit}}").decode().strip()
    home = bench.folder.absolute() / commit
    source = bench.kept(f"{commit}/source", partial(unpack, commit)).absolute()
    earlier = replace(bench, folder=scratch, originals=home / "worlds")
    current = replace(bench, folder=scratch)
    earlier.python = install(source, home / "environment")
    current.python = install(CHECKOUT, home.with_name("environment"))
    return Pair(earlier, current, source)


def _each_world(pair: Pair, measures: dict[str, Callable[..., Cost]]) -> Iterator[str]:
    for world in map(pair.world, (pair.current.sizes.usual, pair.current.sizes.large)):
        yield worlds.describe(world)
        for title, measure in measures.items():
            yield pair.compare(title, partial(measure, world=world))


def text(pair: Pair) -> Iterator[str]:
    measures = {"as two commands": rows.text_turn, "in one process": rows.text_turn_in_one_process}
    return _each_world(pair, measures)


def tick(pair: Pair) -> Iterator[str]:
    return _each_world(pair, {"whole tick": rows.whole_tick})


def mail(pair: Pair) -> Iterator[str]:
    sizes = pair.current.sizes
    for factions in (sizes.usual, sizes.large):
        games = sizes.mails // factions
        measure = partial(rows.answer_mail, world=pair.world(factions, games))
        yield pair.compare(f"{games * factions:,} players in {games} games", measure)


def help_(pair: Pair) -> Iterator[str]:
    yield pair.compare("pbem --help", lambda bench: bench.timed("--help"))


ROWS: dict[str, Callable[[Pair], Iterator[str]]] = {
    "text": text,
    "tick": tick,
    "mail": mail,
    "help": help_,
}
