"""What every command that changes a site does around its own work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from pbem.host.site import Site


@contextmanager
def changing(folder: Path) -> Iterator["Site"]:
    """Waits for the site's lock; afterwards sends what is waiting, and prints any warnings.

    Trouble with mail does not fail the command: its work is saved, and must not be done twice.
    """
    from pbem.host.outbox import send_waiting
    from pbem.host.site import open_site

    with open_site(folder) as site:
        try:
            yield site
            send_waiting(site)
        finally:
            print_warnings(site)


@contextmanager
def reading(folder: Path) -> Iterator["Site"]:
    from pbem.host.site import open_site

    with open_site(folder, write=False) as site:
        yield site
        print_warnings(site)


def print_warnings(site: "Site") -> None:
    for warning in dict.fromkeys(site.warnings):
        click.echo(warning, err=True)


def print_json(value: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(value), indent=2))


def print_page(site: "Site", name: str, **context: object) -> None:
    click.echo(site.templates().render(f"host/terminal/{name}.txt", **context).rstrip())
