"""Everything that a program may rely on, a line each. Run this module to add what is new to
surface.txt; it never takes a line away: `python -m tests.released.surface`."""

import dataclasses
from pathlib import Path

import click
from msgspec import inspect

import pbem
from pbem.cli import main
from pbem.host.directives import WITH_PASSWORD, WITHOUT_PASSWORD
from pbem.host.export import Heading, Step
from pbem.host.rulesets import find_ruleset, parser_for, sample_orders
from pbem.host.settings import GameSettings, SiteSettings
from pbem.host.status import GameStatus, WaitingMail

PINNED = Path(__file__).with_name("surface.txt")
RULESETS = ("eggplant", "boragonet", "warfare", "empires")


def keys(shape, path):
    """The path of every key in a type's JSON or TOML. An event's is marked with its tag."""
    match shape:
        case inspect.Metadata():
            yield from keys(shape.type, path)
        case inspect.UnionType():
            for option in shape.types:
                yield from keys(option, path)
        case inspect.StructType():
            tagged = f"{path}<{shape.tag}>" if shape.tag else path
            yield f"{tagged}: {' '.join(sorted(field.encode_name for field in shape.fields))}"
            for field in shape.fields:
                yield from keys(field.type, f"{tagged}.{field.encode_name}")
        case inspect.DictType():
            yield from keys(shape.value_type, f"{path}.*")
        case inspect.CollectionType():
            yield from keys(shape.item_type, f"{path}[]")
        case inspect.TupleType():
            for item in shape.item_types:
                yield from keys(item, f"{path}[]")


def parameters(command):
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    yield from (f"argument-{n}" for n in range(1, len(arguments) + 1))
    for option in command.params:
        if isinstance(option, click.Option):
            choices = getattr(option.type, "choices", ())
            yield from option.opts
            yield from (f"{option.opts[0]}={choice}" for choice in choices)


def surface():
    """Lines of the form `where: word word`, or `where:` alone."""
    context = click.Context(main)
    yield f"pbem: {' '.join(parameters(main))}"
    for name in main.list_commands(context):
        yield f"pbem {name}: {' '.join(parameters(main.get_command(context, name)))}"
    yield f"directives: {' '.join([*WITH_PASSWORD, *WITHOUT_PASSWORD])}"
    yield f"pbem.__all__: {' '.join(pbem.__all__)}"
    yield f"pbem.Ruleset: {' '.join(field.name for field in dataclasses.fields(pbem.Ruleset))}"
    records = {
        "pbem.toml": SiteSettings,
        "game.toml": GameSettings,
        "status": GameStatus,
        "outbox": WaitingMail,
        "export": Heading,
        "export step": Step,
    }
    for ruleset in map(find_ruleset, RULESETS):
        records[f"{ruleset.name} view"] = ruleset.view_type
        parser = parser_for(ruleset)
        yield f"{ruleset.name} keywords: {' '.join(parser.keywords)}"
        for order in sample_orders(ruleset):
            yield f"{ruleset.name} order {parser.parse(order.removeprefix('@')).text}:"
    for name, record in records.items():
        yield from keys(inspect.type_info(record), name)


def facts(lines):
    found = set()
    for line in lines:
        where, _, words = line.rpartition(":")
        found |= {(where, word) for word in ["", *words.split()]}
    return found


def pinned():
    return facts(PINNED.read_text("utf-8").splitlines())


if __name__ == "__main__":
    merged = {}
    for where, word in sorted(pinned() | facts(surface())):
        merged.setdefault(where, []).append(word)
    PINNED.write_text("".join(f"{w}:{' '.join(words)}\n" for w, words in merged.items()), "utf-8")
