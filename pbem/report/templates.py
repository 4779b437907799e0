"""Finds and renders templates: a site's own first, then the ruleset's, then pbem's."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import get_args

from jinja2 import FunctionLoader, Template, TemplateNotFound, TemplateSyntaxError, pass_context
from jinja2.runtime import Context
from msgspec import Struct

from pbem.core.errors import PbemError, did_you_mean
from pbem.core.events import Event, Reason
from pbem.core.prebuilt import data_file, file_name, prebuilt_data
from pbem.core.ruleset import AnyRuleset
from pbem.core.shipped import shipped
from pbem.core.text import decode
from pbem.report.columns import oneline
from pbem.report.outline import as_one_line, as_text, read_outline
from pbem.report.sandbox import Dialect, Sandbox, Trusted, Unchecked, defuse_values, dialect_of

# Joins a phrasebook's name to one of its keys, to name that entry as a template.
_ENTRY = "::"
_BOOK_DIALECTS: dict[str, Dialect] = {
    "atlas": "outline",
    "events": "outline",
    "reasons": "outline",
    "refusals": "text",
    "alerts": "text",
}
# A game's folder may hold these though it ships none; they then replace those of shared/.
_LAYOUTS = ("report.txt", "report.html", "report.css", "gm.txt")
_SUFFIXES = (".txt", ".html", ".css", ".md", ".jinja", ".toml", ".in")
# These are rendered before there is a site, so no site's file can replace them.
_BEFORE_ANY_SITE = ("host/demo/", "host/pbem.toml.in")


class Phrase(Struct, frozen=True):
    source: str
    path: Path


def _read(path: Path) -> str:
    text = decode(path.read_bytes()).replace("\xa0", " ")  # as pasted from a web page
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # A space after a tag on a line of its own would leave a blank line in the page.
    return re.sub(r"(?m)^([ \t]*\{%.*%\})[ \t]+$", r"\1", text) if "%} " in text else text


def _phrases(path: Path) -> dict[str, Phrase]:
    try:
        entries = prebuilt_data("tomllib", text := _read(path)) or tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise PbemError(f"{path}: {error}.") from None
    for key, source in entries.items():
        if not isinstance(source, str):
            raise PbemError(f"{path}, line {_line_of(path, key)}: {key} must be quoted text.")
    return {key: Phrase(source, path) for key, source in entries.items()}


def _line_of(path: Path, key: str) -> int:
    """Returns the number of the line on which the value of `key` begins in a TOML file."""
    text = _read(path)
    found = re.search(
        rf"^[ \t\[\"']*{re.escape(key)}\b(.*?=\s*(\"\"\"|''')\n)?", text, re.MULTILINE
    )
    return text.count("\n", 0, found.end()) + 1 if found else 1


def _shipped_folders(ruleset: AnyRuleset | None) -> list[Path]:
    packages = dict.fromkeys([ruleset.package, "pbem"] if ruleset else ["pbem"])
    return [shipped("templates", package) for package in packages]


class _Library:
    """The templates in a list of folders. If two folders have the same file, the first is used."""

    def __init__(self, folders: Sequence[Path], game: str, kind: type[Sandbox] = Sandbox) -> None:
        self._folders = folders
        self._kind = kind
        self._game = game
        self._sandboxes: dict[Dialect, Sandbox] = {}
        self._paths: dict[str, Path | None] = {}
        self._books: dict[str, dict[str, Phrase]] = {}
        self._compiled: dict[str, Template] = {}

    def find(self, name: str) -> Path | None:
        if name not in self._paths:
            inside = ".." not in Path(name).parts and not Path(name).is_absolute()
            paths = (folder / name for folder in self._folders if inside)
            self._paths[name] = next(filter(Path.is_file, paths), None)
        return self._paths[name]

    def book(self, name: str) -> dict[str, Phrase]:
        """Loads a group of short templates, and returns {key: template}.

        For example, `book("alerts")` reads the alerts*.toml files.
        """
        if name not in self._books:
            self._books[name] = {
                key: phrase
                # A site's own entries come last, so they override the shipped ones.
                for folder in reversed(self._folders)
                for part in ("shared", "host", self._game)
                for path in sorted((folder / part).glob(f"{name}*.toml"))
                for key, phrase in _phrases(path).items()
            }
        return self._books[name]

    def _source(self, name: str) -> tuple[str, str, None] | None:
        book, _, key = name.partition(_ENTRY)
        if key:
            phrase = self.book(book).get(key)
            return (phrase.source, f"{phrase.path}{_ENTRY}{key}", None) if phrase else None
        path = self.find(name)
        return (_read(path), str(path), None) if path else None

    def sandbox(self, dialect: Dialect) -> Sandbox:
        if dialect not in self._sandboxes:
            filters: dict[str, Callable[..., object]] = {"say": self.say, "why": self.why}
            if dialect == "outline":
                filters = {"say": _with_view(self._outline_event), "why": self._outline_reason}
            self._sandboxes[dialect] = self._kind(dialect, FunctionLoader(self._source), filters)
        return self._sandboxes[dialect]

    def template(self, name: str) -> Template:
        if name not in self._compiled:
            book, _, key = name.partition(_ENTRY)
            dialect = _BOOK_DIALECTS[book] if key else dialect_of(name)
            self._compiled[name] = self.sandbox(dialect).get_template(name)
        return self._compiled[name]

    def render(self, name: str, context: Mapping[str, object]) -> str:
        return defuse_values(self.template(name).render(context))

    def _phrase(self, name: str, context: Mapping[str, object]) -> Trusted:
        return Trusted(self.template(name).render(context).strip())

    def _outline_event(self, event: Event, view: object, brief: bool = False) -> Trusted:
        context = {"e": event, "view": view, "brief": brief}
        return self._phrase(f"events{_ENTRY}{type(event).__name__}", context)

    def _outline_reason(self, reason: Reason) -> Trusted:
        return self._phrase(f"reasons{_ENTRY}{reason.code}", reason.facts)

    def say(self, event: Event, view: object = None) -> str:
        blocks = read_outline(self._outline_event(event, view))
        return blocks[0].text if [b.kind for b in blocks] == ["paragraph"] else as_text(blocks)

    def why(self, reason: Reason) -> str:
        return as_one_line(self._outline_reason(reason))


def _with_view(
    say: Callable[[Event, object, bool], Trusted],
) -> Callable[[Context, Event], Trusted]:
    @pass_context
    def say_in_context(context: Context, event: Event) -> Trusted:
        return say(event, context.get("view"), context.get("brief", False))

    return say_in_context


def _fault(error: Exception, folder: Path) -> str:
    """Returns a message for a template error, naming the file and line that probably caused it."""
    if isinstance(error, PbemError):
        return str(error)
    import traceback

    frames = [(f.filename, f.lineno or 1) for f in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, TemplateSyntaxError):
        frames.append((error.filename or "", error.lineno))
    # `folder` holds the site's own templates.
    ours = [frame for frame in frames if Path(frame[0]).is_relative_to(folder)]
    source, line = ours[-1] if ours else (str(folder), 0)
    path, _, key = source.partition(_ENTRY)
    if isinstance(error, TimeoutError):
        line = 0  # it is the line of the compiled code
    elif key:
        line += _line_of(Path(path), key) - 1
    cause = error.message if isinstance(error, TemplateSyntaxError) else str(error)
    if isinstance(error, TemplateNotFound):
        cause = f"there is no template {error.name}"
    return f"{path}{f', line {line}' if line else ''}: {oneline(cause).rstrip('.')}."


class Templates:
    """Renders the templates of the host and of one ruleset.

    If a site's own template is broken, pbem's is used instead and the error is added to `faults`.
    """

    def __init__(
        self,
        ruleset: AnyRuleset | None = None,
        overrides: Path | None = None,
        in_time: Callable[[Callable[[], str]], str] = lambda work: work(),
    ) -> None:
        """Sets up the templates. `overrides` is the folder of the site's own templates.

        The site's templates are rendered through `in_time`, which must raise TimeoutError if one
        takes too long.
        """
        self._in_time = in_time
        self.ruleset = ruleset
        self.faults: list[str] = []
        game, folders = ruleset.name if ruleset else "shared", _shipped_folders(ruleset)
        self._shipped = _Library(folders, game, Unchecked)
        self._overrides = overrides if overrides and overrides.is_dir() else None
        self._site = _Library([self._overrides, *folders], game) if self._overrides else None

    def _with_fallback(self, work: Callable[[_Library], str]) -> str:
        if self._site is None or self._overrides is None:
            return work(self._shipped)
        try:
            return self._in_time(partial(work, self._site))
        except Exception as error:  # a template can raise anything
            if isinstance(error, TimeoutError):
                self._site = None  # or each mail of this command might take as long
            text = work(self._shipped)
            fault = f"{_fault(error, self._overrides)} The shipped wording was used in its place."
            if fault not in self.faults:
                self.faults.append(fault)
            return text

    def has(self, name: str) -> bool:
        return (self._site or self._shipped).find(name) is not None

    def render(self, name: str, /, **context: object) -> str:
        return self._with_fallback(lambda library: library.render(name, context))

    def render_first(self, names: Sequence[str], /, **context: object) -> str:
        """Renders the first of the named templates that exists, or returns "" if none does."""

        def work(library: _Library) -> str:
            return next((library.render(name, context) for name in names if library.find(name)), "")

        return self._with_fallback(work)

    def say(self, event: Event, view: object = None) -> str:
        return self._with_fallback(lambda library: library.say(event, view))

    def why(self, reason: Reason) -> str:
        return self._with_fallback(lambda library: library.why(reason))

    def phrase(self, book: str, key: str, /, **facts: object) -> str:
        """Renders the short template `key` from a phrasebook, as one line.

        `book` names the phrasebook. For example, "events" means the files events*.toml.
        """
        return oneline(self.render(f"{book}{_ENTRY}{key}", **facts))

    def outline(self, book: str, key: str, facts: Mapping[str, object]) -> str:
        """Renders the template `key` from the phrasebook `book`, keeping its line breaks.

        Markup, such as "##" for a section, is left in the text.
        """
        return self._with_fallback(lambda library: library.render(f"{book}{_ENTRY}{key}", facts))

    def unworded(self) -> list[str]:
        """Lists the kinds of event that have no template in the ruleset's events*.toml."""
        union = self.ruleset.event_type if self.ruleset else None
        kinds = [kind.__name__ for kind in get_args(union) or filter(None, [union])]
        return [kind for kind in kinds if kind not in self._shipped.book("events")]

    def reason_codes(self) -> list[str]:
        return list(self._shipped.book("reasons"))


def prebuild_templates() -> Iterator[tuple[str, str]]:
    """Compiles the templates into Python files that ship with pbem.

    Yields each file as (name, text).
    """
    from jinja2.meta import find_referenced_templates

    home = shipped("templates")
    library = _Library([home], "shared")
    for text in map(_read, sorted(home.rglob("*.toml"))):
        yield data_file(tomllib.loads(text), "tomllib", text)
    waiting = list(_shipped_sources(home))
    for dialect, name, source in waiting:
        sandbox = library.sandbox(dialect)
        yield file_name("jinja2", dialect, name, source), sandbox.compile(source, name, raw=True)
        # What a template imports or includes is compiled in that template's dialect.
        for other in filter(None, find_referenced_templates(sandbox.parse(source))):
            path = library.find(other)
            if path and (dialect, other, _read(path)) not in waiting:
                waiting.append((dialect, other, _read(path)))


def _shipped_sources(home: Path) -> Iterator[tuple[Dialect, str, str]]:
    """Yields (dialect, name, text) for each template that comes with pbem.

    The dialect is the output format, such as "html". Each phrase in a file such as events.toml
    counts as one template.
    """
    for path in sorted(home.rglob("*")):
        name, book = path.relative_to(home).as_posix(), path.stem.partition("-")[0]
        if path.suffix == ".toml" and book in _BOOK_DIALECTS:
            for key, phrase in _phrases(path).items():
                yield _BOOK_DIALECTS[book], f"{book}{_ENTRY}{key}", phrase.source
        elif path.suffix in (".txt", ".html", ".css", ".jinja"):
            yield dialect_of(name), name, _read(path)


def check_overrides(folder: Path, rulesets: Iterable[AnyRuleset]) -> list[str]:
    """Lists the faults in a site's templates that can be found without rendering them."""
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix in _SUFFIXES and path.is_file() and not path.name.startswith(".")
    ]
    if not paths:
        return []
    games = list(rulesets)
    homes = list(dict.fromkeys(h for game in [*games, None] for h in _shipped_folders(game)))
    known = [name for home in homes for name in _replaceable_names(home)]
    known += [f"{game.name}/{layout}" for game in games for layout in _LAYOUTS]
    faults: list[str] = []
    sources = {}
    for path in paths:
        try:
            sources[path] = _read(path)
            faults += _faults_of(path, folder, homes)
        except (OSError, PbemError) as error:
            faults.append(_fault(error, folder))
    for path in sources:
        name = path.relative_to(folder).as_posix()
        if name not in known and not any(name in source for source in sources.values()):
            hint = did_you_mean(name, known) or " Rename or remove it."
            faults.append(f"{path} replaces no shipped template.{hint}")
    return faults


def _replaceable_names(home: Path) -> list[str]:
    names = (path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file())
    return [name for name in names if not name.startswith(_BEFORE_ANY_SITE)]


def _faults_of(path: Path, folder: Path, homes: Sequence[Path]) -> Iterator[str]:
    name = path.relative_to(folder).as_posix()
    library = _Library(homes, path.parent.name)
    sources = {str(path): _read(path)}
    if path.suffix == ".toml":
        phrases = _phrases(path)
        sources = {f"{path}{_ENTRY}{key}": phrase.source for key, phrase in phrases.items()}
        keys = library.book(path.stem.partition("-")[0])
        for key in phrases:
            if key not in keys:
                hint = did_you_mean(key, keys)
                yield f"{path}, line {_line_of(path, key)}: there is no entry {key}.{hint}"
    for filename, source in sources.items():
        try:
            library.sandbox(dialect_of(name)).compile(source, name, filename)
        except TemplateSyntaxError as error:
            yield _fault(error, folder)
