"""Sets up Jinja to escape the values printed in emails and web pages.

Text from a player must never become HTML, report markup or a directive such as `#orders`. If a
reply quoted such a directive, the host might obey it.
"""

import re
from collections.abc import Callable, Mapping, MutableMapping
from types import BuiltinMethodType, CodeType, FunctionType, MethodType
from typing import Any, Literal

from jinja2 import BaseLoader, BytecodeCache, Environment, StrictUndefined, Undefined, nodes
from jinja2.bccache import Bucket
from jinja2.runtime import Context, Macro
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from pbem.core.prebuilt import prebuilt_code
from pbem.report import columns, filters

Dialect = Literal["outline", "text", "html", "verbatim"]

# Stand-ins that keep a printed value from being read as markup: GUARD goes before its leading
# punctuation, BAR replaces | and HASH replaces #. They are undone once the markup has been read.
GUARD, BAR, HASH = "\x02", "\x03", "\x04"
_LINE_BREAKS = "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_DIRECTION_OVERRIDES = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_CONTROLS: dict[int, str | None] = {
    **dict.fromkeys([*range(9), *range(14, 32), *range(127, 160), *_DIRECTION_OVERRIDES]),
    **dict.fromkeys(map(ord, _LINE_BREAKS), "\n"),
}
_HASH = re.compile("[#＃﹟]")
# A line up to its last hash ahead of any letter: readers skip quote marks, bullets and numbers.
_LEADING_HASHES = re.compile(r"(?:\W|[\d_])*[#＃﹟]")
_LEADING_VALUE_HASHES = rf"(?m)^(?:[^\w\n]|[\d_])*{HASH}"

_FILTERS: tuple[Callable[..., object], ...] = (
    filters.money, filters.signed, filters.number, filters.plural, filters.listed, filters.place,
    filters.words, filters.sentence, filters.working, filters.explain, filters.when, filters.kind,
    filters.only, filters.without,
    columns.wrap, columns.flow, columns.oneline, columns.table, columns.markdown_table,
)  # fmt: skip


class Trusted(str):
    """Text from a template or macro that is already safe, and must not be escaped again."""

    __slots__ = ()


def defuse_line_starts(text: str) -> str:
    """Turns `#` at the start of a line into ♯, so that a quoted line is never a directive."""
    if "#" not in text and text.isascii():
        return text
    lines = text.split("\n")
    for number, line in enumerate(lines):
        if ("#" in line or not line.isascii()) and (start := _LEADING_HASHES.match(line)):
            lines[number] = _HASH.sub("♯", start[0]) + line[start.end() :]
    return "\n".join(lines)


def defuse_values(text: str) -> str:
    """Turns each HASH placeholder back into `#`.

    At the start of a line it uses the look-alike ♯ instead.
    """
    # A real `#` there could be obeyed as a directive if a reply quotes the line.
    if HASH in text:
        text = re.sub(_LEADING_VALUE_HASHES, lambda start: start[0].replace(HASH, "♯"), text)
    return text.replace(HASH, "#")


def _printable(value: object) -> str:
    text = str(value)
    return text if text.isprintable() else text.replace("\r\n", "\n").translate(_CONTROLS)


def _into_outline(value: object) -> object:
    if type(value) is Trusted:
        return value
    text = str(value)
    if text.isalnum():
        return text
    if not text.isprintable():
        text = _printable(text.replace(BAR, "|")).replace("\n", " ")
    if "|" in text:
        text = text.replace("|", BAR)
    return text if text[:1].isalnum() else GUARD + text


def _into_text(value: object) -> object:
    if type(value) is Trusted:
        return value
    return _HASH.sub(HASH, _printable(str(value).replace(HASH, "#")))


def _into_html(value: object) -> object:
    if isinstance(value, Markup):
        return value
    # A reply wraps the quoted page afresh, but never at a no-break space.
    return defuse_line_starts(_printable(value)).replace(" #", "\xa0#")


_ESCAPERS: Mapping[Dialect, Callable[[object], object] | None] = {
    "outline": _into_outline,
    "text": _into_text,
    "html": _into_html,
    "verbatim": None,
}


def dialect_of(name: str) -> Dialect:
    if name.endswith((".jinja", ".toml", "/form.txt")):
        return "outline"
    if name.endswith(".html"):
        return "html"
    return "text" if name.endswith(".txt") else "verbatim"


class _Compiled(BytecodeCache):
    """A cache of compiled templates, either shipped in the wheel or compiled by this process."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def get_bucket(
        self, environment: Environment, name: str, filename: str | None, source: str
    ) -> Bucket:
        bucket = super().get_bucket(environment, name, filename, source)
        if not bucket.code and (code := prebuilt_code("jinja2", self._dialect, name, source)):
            bucket.code = code.replace(co_filename=filename or name)  # for errors to name
        return bucket

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


_COMPILED = {dialect: _Compiled(dialect) for dialect in _ESCAPERS}


class Sandbox(SandboxedEnvironment):
    _safe_to_call: frozenset[type] = frozenset()

    def __init__(
        self,
        dialect: Dialect,
        loader: BaseLoader,
        more_filters: Mapping[str, Callable[..., object]],
    ) -> None:
        super().__init__(
            loader=loader,
            undefined=StrictUndefined,
            autoescape=dialect == "html",
            finalize=_ESCAPERS[dialect],
            # An outline ignores blank lines, and trimming would join a marker to the line above.
            trim_blocks=dialect != "outline",
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            cache_size=-1,  # keeps every template, in a plain dict
            bytecode_cache=_COMPILED[dialect],
            optimized=False,  # folding constants costs more than it saves
        )
        self.filters.update({function.__name__: function for function in _FILTERS})
        self.filters.update(more_filters)
        self.globals["zip"] = zip
        self._allowed: set[tuple[type, str]] = set()

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        """Parses a template. For speed, it rewrites `{{ a if b }}` as `{{ a if b else "" }}`."""
        if not self.extensions:  # added only now, as a compiled template needs none
            self.add_extension("jinja2.ext.do")
            self.add_extension("jinja2.ext.loopcontrols")
        template = super()._parse(source, name, filename)
        for output in template.find_all(nodes.Output):
            for value in output.nodes:
                if isinstance(value, nodes.CondExpr) and value.expr2 is None:
                    # This prints the same text as Jinja's undefined value, which is slower to make.
                    value.expr2 = nodes.Const("", environment=self)
        return template

    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """Returns the template's globals as a plain dict."""
        # Every render copies the globals, and copying Jinja's usual ChainMap is slow.
        return {**self.globals, **(d or {})}

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Gets an attribute for a template, if the sandbox allows it."""
        # The safety check is slow, so remember which attributes it allowed for each type.
        key = type(obj), attribute
        if key in self._allowed:
            try:
                return getattr(obj, attribute)
            except AttributeError:
                pass
        value = super().getattr(obj, attribute)
        # The sandbox hands back a stand-in for what it refuses, and a wrapper for `str.format`.
        if not (isinstance(value, Undefined) or attribute.startswith(("format", "_"))):
            self._allowed.add(key)
        return value

    def getitem(self, obj: Any, argument: Any) -> Any:
        """Looks up `obj[argument]` for a template."""
        # Filters such as `map` and `groupby` read a record's fields here. `getattr` is quicker.
        if type(argument) is str and (isinstance(obj, tuple) or not hasattr(obj, "__getitem__")):
            return self.getattr(obj, argument)
        return super().getitem(obj, argument)

    def call(
        self,
        context: Context,
        function: Any,
        /,
        *args: Any,
        _loop_vars: object = None,  # Jinja adds these two, for functions that take the context
        _block_vars: object = None,
        **kwargs: Any,
    ) -> Any:
        """Runs a function or macro that a template calls. Marks a macro's output `Trusted`."""
        if type(function) is Macro:
            result = function(context.eval_ctx, *args, **kwargs)
            return Trusted(result) if type(result) is str else result
        # Skip the sandbox's slow checks for types of function that are known to be safe.
        if type(function) in self._safe_to_call:
            return function(*args, **kwargs)
        return super().call(
            context, function, *args, _loop_vars=_loop_vars, _block_vars=_block_vars, **kwargs
        )


class Unchecked(Sandbox):
    """A Jinja environment that skips the sandbox's checks, to render pbem's own templates faster.

    It still escapes printed values. Never use it for a site's own templates.
    """

    _safe_to_call = frozenset([BuiltinMethodType, FunctionType, MethodType])
    getattr = Environment.getattr
