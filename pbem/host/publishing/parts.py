"""Defines `Part`, a group of public files that are drawn together, and functions to make one."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from pbem import __version__
from pbem.host.outgoing.alerts import Topic
from pbem.host.outgoing.tries import attempt
from pbem.host.site import memos
from pbem.host.site.derived import derive
from pbem.host.site.site import Site
from pbem.store.games import Game

CANNOT_PUBLISH = Topic("cannot_publish")  # of the alarm, and of the tries that hung
CANNOT_LIST = Topic("cannot_list_pages")


class Part(NamedTuple):
    """A group of public files that are drawn together.

    They are drawn again whenever `facts` changes.
    """

    names: Sequence[str]  # paths in the published folder
    facts: object  # anything that JSON can hold
    draw: Callable[[], Mapping[str, bytes]]  # by name. It must keep to the site's time limit


def one_file(
    site: Site, game: Game | None, name: str, facts: object, draw: Callable[[], bytes]
) -> Part:
    """Makes a `Part` for the single file `name`, which is redrawn whenever `facts` changes."""
    path = f"games/{game.name}/{name}" if game else name
    topic = CANNOT_PUBLISH._replace(game=game.name if game else "")
    return Part([path], facts, lambda: {path: attempt(site, topic, draw)})


def stamp_of(site: Site, facts: object) -> str:
    """A hash that changes when a public file must be drawn again."""
    style = __version__, site.settings.address, memos.TEMPLATES_CHECKED.get(site.store)
    return derive(site, "page", style, facts).hex()[:16]


def render_page(site: Site, game: Game | None, name: str, /, **context: object) -> bytes:
    """Renders templates/pages/NAME.html."""
    templates = site.templates(game.ruleset if game else "")
    facts = {"game": game.name if game else "", "address": site.settings.address}
    return templates.render(f"pages/{name}.html", **facts, **context).encode()
