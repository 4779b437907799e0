"""Brings the published folder up to date, drawing only what has changed."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from pbem.host.outgoing.alerts import clear_alarms, watched
from pbem.host.outgoing.site_templates import check_site_templates, report_template_faults
from pbem.host.players.atlas_links import linked_players, mail_new_links
from pbem.host.publishing.folder import PublicFolder
from pbem.host.publishing.game_pages import front_page, game_pages
from pbem.host.publishing.parts import CANNOT_LIST, CANNOT_PUBLISH, Part, stamp_of
from pbem.host.publishing.replay import replay_pages
from pbem.host.publishing.sealed import opening_page, sealed_atlases
from pbem.host.site import memos
from pbem.host.site.derived import derive
from pbem.host.site.lookup import read_settings, settings_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import TEMPLATES_FOLDER, Site
from pbem.store.games import Game

_PRIVATE_FOLDERS = ("games", TEMPLATES_FOLDER, "set-aside")


def publish_afresh(site: Site, path: Path) -> list[Game]:
    """Resets the count of failed tries at publishing, then publishes the pages.

    This gives another chance to pages that hung or crashed too often while being drawn.
    """
    for key in memos.TRIES.by_name(site.store):
        if key.startswith(f"{CANNOT_PUBLISH.code}:"):
            memos.TRIES.forget(site.store, key)
    return publish(site, path)


def publish(site: Site, path: Path) -> list[Game]:
    """Brings the public pages in `path` up to date, and returns the games that are published.

    It also mails players any new links to their atlases.
    """
    require_apart(site, path)
    check_site_templates(site)
    folder = PublicFolder(path, derive(site, "public folder").hex()[:16])
    games, parts = _plan(site, folder)
    shared = [front_page(site, games), *([opening_page(site)] if site.settings.publish.url else [])]
    try:
        wanted = chain(shared, *parts.values())
        # Delete what should no longer be public first, in case the drawing fails.
        folder.keep_only({name for part in wanted for name in part.names})
        clear_alarms(site, lambda t: t.code == CANNOT_PUBLISH.code and t.game not in ("", *parts))
        with watched(site, CANNOT_PUBLISH):
            _draw(site, folder, shared)
        for game in games:
            _publish_game(site, folder, game, parts[game.name])
    finally:
        folder.save_list()
        if folder.changed and site.settings.commands.after_publish:
            owed = memos.UPLOAD_OWED.get(site.store)
            upload = memos.Upload(str(path.absolute()), owed.changes + 1 if owed else 1)
            memos.UPLOAD_OWED.set(site.store, upload)
    report_template_faults(site)
    return games


def require_apart(site: Site, path: Path) -> None:
    """Refuses to publish to `path` if that would put the site's private files on the web."""
    public, home = path.resolve(), site.folder.resolve()
    if home.is_relative_to(public) or any(
        public.is_relative_to(home / n) for n in _PRIVATE_FOLDERS
    ):
        raise Refusal("publish_folder_is_private", path=path, example=site.folder / "public")


def _plan(site: Site, folder: PublicFolder) -> tuple[list[Game], dict[str, list[Part]]]:
    """Returns the games to publish, and the `Part`s (groups of files) that each one needs."""
    games, parts = [], {}
    for game in site.store.games.all():
        # A game that fails here gets an alarm, and is left out.
        with watched(site, CANNOT_LIST._replace(game=game.name)):
            if _is_published(site, game):
                parts[game.name] = list(_parts_of(site, game, folder))
                games.append(game)
    return games, parts


def _is_published(site: Site, game: Game) -> bool:
    """Whether the game's settings ask for it to be published."""
    # read_settings raises an error if game.toml is broken. Once a game is over, no other code would
    # report that mistake.
    read = read_settings if game.phase == "over" else settings_of
    return read(site, game).hosting.publish


def _parts_of(site: Site, game: Game, folder: PublicFolder) -> Iterator[Part]:
    yield from game_pages(site, game)
    if game.phase == "over":
        yield from replay_pages(site, game)
    if players := linked_players(site, game):
        yield sealed_atlases(site, game, players, folder)


def _publish_game(site: Site, folder: PublicFolder, game: Game, parts: Sequence[Part]) -> None:
    with watched(site, CANNOT_PUBLISH._replace(game=game.name)):
        _draw(site, folder, parts)
        clear_alarms(
            site, lambda topic: (topic.code, topic.game) == (CANNOT_PUBLISH.code, game.name)
        )
        mail_new_links(site, game)


def _draw(site: Site, folder: PublicFolder, parts: Sequence[Part]) -> None:
    folder.claim([name for part in parts for name in part.names])
    for part in parts:
        stamp = stamp_of(site, part.facts)
        if not all(folder.is_current(name, stamp) for name in part.names):
            with site.busy(f"Publishing {part.names[0]}"):
                folder.write(part.draw(), stamp)
