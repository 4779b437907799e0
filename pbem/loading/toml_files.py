"""Reads TOML settings and rule tables into typed records, and explains any mistake in them."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from pbem.core.errors import PbemError, closest, did_you_mean
from pbem.core.text import decode, split_lines, tidy

T = TypeVar("T")
Data = dict[str, Any]

LARGEST_FILE = 10_000_000

# What copying from a terminal, or from a Markdown page, may bring along.
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_FENCE = r"(?m)^[ \t]*```\w*"
_MAY_BE_THOUSANDS = r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}"
_REMEDIES_BY_VALUE = (
    ("true|yes|on", "On that line write true, in small letters and without quotes."),
    ("false|no|off", "On that line write false, in small letters and without quotes."),
    (
        r"[0-9]{1,3}, ?[0-9]{1,2}u?",
        'Put a place in double quotes, such as "3,2". Write a number in plain digits, such as 1.5.',
    ),
    (
        r"[-+$€£]?[0-9][0-9,.' ]*(%|[a-z]{1,7})?",
        "Write that number in plain digits, such as 200000 or 1.5: no commas, spaces, units or "
        "leading zeros. If it is text, put it in double quotes.",
    ),
)
# How to write what msgspec expected, by the start of its message.
_REMEDIES_BY_TYPE = (
    ("Expected `array", 'Write it in brackets even if there is only one, such as ["this"].'),
    ("Expected `int`, got `str`", "Write plain digits, such as 200000, with no quotes or units."),
    ("Expected `str`, got", "Put it in double quotes."),
    ("Object missing", "Add that key."),
)


class UnknownKey(PbemError):
    """The error for a TOML key that is not allowed in its table."""

    def __init__(self, source: str, table: str, key: str, remedy: str) -> None:
        super().__init__(f"{source} has an unknown key, {table}{key}.{remedy}")
        # The table's path, such as "map.", or "" for the top level of the file.
        self.table = table
        self.key = key


def read_text(path: Path, largest: int = LARGEST_FILE) -> str:
    """Reads a text file that a person wrote, in whatever encoding their editor used."""
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise PbemError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > largest:
        raise PbemError(f"{path} is over {largest // 10**6} MB. Is it the right file?")
    text = _COLOUR_CODE.sub("", decode(data))
    if text.lstrip().startswith("```") and text.rstrip().endswith("```"):
        return re.sub(_FENCE, "", text)  # the lines stay, so that errors give the right numbers
    return text


def read_toml(path: Path) -> Data:
    return parse_toml(read_text(path), str(path))[0]


def parse_toml(text: str, source: str) -> tuple[Data, str]:
    """Parses TOML, and returns (the data, the text with any repairs that it needed)."""
    lines = split_lines(text)
    try:
        return _parse(lines), "\n".join(lines)
    except (ValueError, RecursionError):
        lines = [tidy(line) for line in lines]  # a word processor's quotes and spaces
    try:
        return _parse(lines), "\n".join(lines)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)|at end of document", str(error))
        line = lines[int(place[1] or 0) - 1] if place else ""
        remedy = _remedy(line, str(error))
        if sum(each.count('"""') for each in lines) % 2:
            remedy = 'A text that begins with """ may lack the """ that ends it. Add that.'
        raise PbemError(f"{source} is not valid TOML: {error}. {remedy}") from None


def _parse(lines: list[str]) -> Data:
    # A number such as 200.000 stays text until it is known whether a whole number is wanted.
    def number(text: str) -> float | str:
        return text if re.fullmatch(_MAY_BE_THOUSANDS, text) else float(text)

    return tomllib.loads("\n".join(lines), parse_float=number)


def _remedy(line: str, error: str) -> str:
    """Returns advice on fixing a line that is not valid TOML."""
    # Never quote the line, which might hold a password.
    if re.search("overwrite|twice", error) and re.match(r"\[\w+\]", line):
        return "That heading is there twice. Merge the two; or, for a list, write each in [[ ]]."
    if re.search("overwrite|twice", error):
        return "That is set twice. Remove one of them."
    if re.match(r";|//", line):
        return "Start a comment with #."
    if "=" not in line and not line.startswith(("[", "]", '"', "'")):
        return "Write a setting as name = value, and start a comment with #."
    if re.match(r"\[?\w+ \w[\w ]*[=\]]", line):
        return "Join the words of a name with _, or put it in double quotes."
    bare = re.sub(r'"[^"]*"', '""', line)
    if re.search(r"[.{,] ?\w+ \w[\w ]*[=\].]", bare):
        return "Put a name that has a space in double quotes."
    if bare.count("{") > bare.count("}"):
        return "Keep all that is between { and } on one line."
    value = line.partition("=")[2].partition("#")[0].strip().lower()
    for pattern, remedy in _REMEDIES_BY_VALUE:
        if re.fullmatch(pattern, value):
            return remedy
    return "Mend that line; text goes in double quotes, or in single ones if it holds a backslash."


def folded(key: str) -> str:
    """Normalises a key for comparison: "Last Turn" and "last-turn" both become "last_turn"."""
    return re.sub("[ -]", "_", key.strip().casefold())


def overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Data:
    """A copy of `base` with `changes` applied. Tables are merged by key, ignoring letter case."""
    merged = dict(base)
    known = {folded(key): key for key in base}
    for written, value in changes.items():
        key = known.get(folded(written), written)
        both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = overlay(merged[key], value) if both_tables else value
    return merged


def convert(data: Mapping[str, Any], kind: type[T], source: str) -> T:
    """Converts TOML data to a record of type `kind`. `source` is the file name for errors."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError:
        pass
    try:
        return msgspec.convert(
            _respelt(data, inspect.type_info(kind), "", source), kind, strict=False
        )
    except msgspec.ValidationError as error:
        raise _conversion_error(error, "", source) from None


def _respelt(value: Any, shape: inspect.Type, path: str, source: str) -> Any:
    """Returns the TOML data with its spelling corrected to match the record type `shape`.

    For example, the key "Last Turn" becomes "last_turn".
    """
    match shape, value:
        case inspect.Metadata(
            type=inspect.StrType(pattern=str(pattern)), extra={"remedy": remedy}
        ), str() if not re.search(pattern, value):
            raise PbemError(f"{source}: {path[:-1]} is '{value[:40]}'. {remedy}")
        case inspect.Metadata(type=inner), _:
            return _respelt(value, inner, path, source)
        case inspect.UnionType(types=(inner, inspect.NoneType())), _:
            return _respelt(value, inner, path, source)
        case inspect.StructType(fields=fields), dict():
            return _respelt_table(value, {f.encode_name: f.type for f in fields}, path, source)
        case inspect.DictType(value_type=inner), dict():
            return {name: _entry(value, name, inner, path, source) for name in value}
        case inspect.ListType(item_type=inner) | inspect.VarTupleType(item_type=inner), list():
            return [_respelt(v, inner, f"{path[:-1]}[{n}].", source) for n, v in enumerate(value)]
        case inspect.TupleType(item_types=inners), list() if len(inners) == len(value):
            return [_respelt(*pair, path, source) for pair in zip(value, inners, strict=True)]
        case inspect.IntType(), str() if re.fullmatch(_MAY_BE_THOUSANDS, value.strip()):
            raise PbemError(
                f"{source}: {path[:-1]} is {value}, which is ambiguous: the dot may mark thousands "
                f"or a fraction. Write a whole number, such as {value.replace('.', '')}."
            )
        case inspect.LiteralType(values=choices), str():
            spelt = {str(choice).casefold(): choice for choice in choices}
            if value.strip().casefold() not in spelt:
                allowed = ", ".join(map(str, choices))
                raise PbemError(f"{source}: {path[:-1]} is '{value}'. Use one of {allowed}.")
            return spelt[value.strip().casefold()]
    return value


def _entry(table: Data, name: str, shape: inspect.Type, path: str, source: str) -> Any:
    """Checks one row of a table, and returns it with the spelling of its keys corrected."""
    path = f"{path}{name}."
    value = _respelt(table[name], shape, path, source)
    # Check the row by itself, because msgspec's errors do not say which row is at fault.
    if isinstance(shape, inspect.StructType):
        try:
            msgspec.convert(value, shape.cls, strict=False)
        except msgspec.ValidationError as error:
            remedy = ""
            if value is False and "enabled" in shape.cls.__struct_fields__:
                remedy = f'To switch it off, write "{name}".enabled = false.'
            elif str(error).startswith("Object missing"):
                # A misspelt name makes a new row, which then lacks its required keys.
                remedy = _remedy_for_new_row(name, table)
            raise _conversion_error(error, path, source, remedy) from None
    return value


def _remedy_for_new_row(name: str, names: Iterable[str]) -> str:
    """Returns a hint if the row's `name` looks like a typo for one of `names`."""
    meant = closest(name, (other for other in names if other != name))
    return f"Add that key if it is new, or correct its name if you meant {meant}." if meant else ""


def _respelt_table(table: Data, fields: dict[str, inspect.Type], path: str, source: str) -> Data:
    result = {}
    for written, value in table.items():
        key = folded(written)
        if key not in fields:
            hint = did_you_mean(key, fields) or f" The keys here are {', '.join(fields)}."
            raise UnknownKey(source, path, written, hint)
        if key in result:
            raise PbemError(f"{source} sets {path}{key} twice. Remove one of them.")
        result[key] = _respelt(value, fields[key], f"{path}{key}.", source)
    return result


_TYPE_NAMES = {
    "`int`": "a whole number",
    "`float`": "a fraction",
    "`str`": "text in quotes",
    "`bool`": "true or false",
    "`array`": "a list in brackets",
    "`object`": "a table",
}


def in_plain_words(problem: str) -> str:
    """Rewords one of msgspec's error messages for a person."""
    problem = problem.replace(" | null`", "`")
    for name, phrase in _TYPE_NAMES.items():
        problem = problem.replace(name, phrase)
    return problem.replace("Object missing required field", "it needs").rstrip(".")


def _conversion_error(
    error: msgspec.ValidationError, path: str, source: str, remedy: str = ""
) -> PbemError:
    problem, _, where = str(error).partition(" - at `$.")
    remedies = (text for start, text in _REMEDIES_BY_TYPE if problem.startswith(start))
    remedy = remedy or next(remedies, "Correct it and try again.")
    problem = in_plain_words(problem)
    if where := (path + where).rstrip("`."):
        problem = f"in {where}, {problem[:1].lower()}{problem[1:]}"
    if problem.endswith("?"):  # it ends with a suggestion
        return PbemError(f"{source}: {problem}")
    return PbemError(f"{source}: {problem}. {remedy}")
