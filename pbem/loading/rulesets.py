"""Finds a ruleset through its Python entry point, and loads the ruleset's tables and grammar."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

from msgspec import to_builtins

from pbem.core.errors import PbemError, did_you_mean, either
from pbem.core.parsing.orders import OrderParser
from pbem.core.ruleset import AnyRuleset
from pbem.core.shipped import shipped
from pbem.loading.toml_files import Data, convert, overlay, read_toml

_GROUP = "pbem.rulesets"


def installed() -> list[str]:
    from importlib.metadata import entry_points

    return sorted(entry_points(group=_GROUP).names)


@cache
def find_ruleset(name: str) -> AnyRuleset:
    # pbem's own are looked for first, as reading the entry points would slow every command.
    if name.isalpha() and find_spec(own := f"{_GROUP}.{name.lower()}"):
        return cast(AnyRuleset, import_module(own).RULESET)
    from importlib.metadata import entry_points

    for entry in entry_points(group=_GROUP, name=name.lower()):
        return cast(AnyRuleset, entry.load())
    hint = did_you_mean(name, installed()) or f" Choose {either(installed())}."
    raise PbemError(f"No ruleset called '{name}' is installed.{hint}")


def tables_folder(ruleset: AnyRuleset) -> Path:
    return shipped("games", ruleset.package) / ruleset.name


@cache
def _shipped_tables(folder: Path) -> Data:
    tables: Data = {}
    for path in sorted(folder.glob("*.toml")):
        tables = overlay(tables, read_toml(path))
    return tables


def _variant_tables(ruleset: AnyRuleset, variant: str) -> Data:
    variants = {path.stem: path for path in sorted(tables_folder(ruleset).glob("variants/*.toml"))}
    if variant.lower() not in variants:
        remedy = f"Choose {either(variants)}" if variants else "It has none, so leave that out"
        raise PbemError(f"{ruleset.title} has no variant '{variant}'. {remedy}.")
    return read_toml(variants[variant.lower()])


def load_rules(
    ruleset: AnyRuleset,
    overrides: Mapping[str, Any] | None = None,
    variant: str = "",
    source: str = "The rule tables",
) -> Any:
    """Loads the shipped rule tables, then applies a variant's changes and the GM's `overrides`.

    `source` is the file name to show in error messages.
    """
    tables = _shipped_tables(tables_folder(ruleset))
    if variant:
        tables = overlay(tables, _variant_tables(ruleset, variant))
    return convert(overlay(tables, overrides or {}), ruleset.rules_type, source)


def changed_rules(rules: Any, file: Path | None, settings: Mapping[str, int]) -> Any:
    """Returns `rules` with the changes in the TOML `file` applied, and then those in `settings`."""
    tables = read_toml(file) if file else {}
    if isinstance(tables.get("rules"), dict):  # game.toml puts the tables under [rules]
        tables = overlay(tables.pop("rules"), tables)
    if known := {key: value for key, value in settings.items() if hasattr(rules.settings, key)}:
        tables = overlay(tables, {"settings": known})
    if not tables:
        return rules
    source = str(file or "The settings")
    return convert(overlay(to_builtins(rules, str_keys=True), tables), type(rules), source)


def sample_orders(ruleset: AnyRuleset) -> list[str]:
    """Reads the example orders in games/NAME/orders.txt, which receipts show after a mistake."""
    path = tables_folder(ruleset) / "orders.txt"
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return [order for line in lines if (order := line.partition(";")[0].strip())]


_parsers: dict[str, OrderParser] = {}


def parser_for(ruleset: AnyRuleset) -> OrderParser:
    """The ruleset's parser, built once per process."""
    if ruleset.name not in _parsers:
        grammar = shipped("grammar", ruleset.package) / f"{ruleset.name}.lark"
        wordings = (shipped("grammar") / "common.toml", grammar.with_suffix(".toml"))
        _parsers[ruleset.name] = OrderParser(
            grammar.read_text("utf-8"),
            ruleset.language,
            [str(grammar.parent), str(shipped("grammar"))],
            sample_orders(ruleset),
            [path for path in wordings if path.exists()],
        )
    return _parsers[ruleset.name]
