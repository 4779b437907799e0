"""Makes a new site, or restores one from a backup."""

from contextlib import closing, suppress
from pathlib import Path

from msgspec import Struct

from pbem.core.errors import did_you_mean, either
from pbem.host.admin.backup import unpack_files
from pbem.host.site import memos
from pbem.host.site.addresses import checked_address
from pbem.host.site.files import FILE_MODE, FOLDER_MODE, make_folder, write_private
from pbem.host.site.refusal import Refusal
from pbem.host.site.settings import SITE_FILE
from pbem.host.site.site import DATABASE_FILE, Site, founded, open_site
from pbem.host.turns.deadline import pause_quietly
from pbem.mail.providers import PROVIDERS, Provider, provider_for
from pbem.report.templates import Templates
from pbem.store import Store
from pbem.store.schema import format_of, is_current, migrate

PASSWORD_FILE = "mailbox-password"


class NewSite(Struct, frozen=True):
    restored: bool  # from a backup
    provider: Provider | None  # whose ready settings a new site was given
    paused: list[str]  # games


def is_new_site(folder: Path) -> bool:
    return not any((folder / name).exists() for name in (SITE_FILE, DATABASE_FILE))


def is_whole_site(folder: Path) -> bool:
    return all((folder / name).exists() for name in (SITE_FILE, DATABASE_FILE))


def _find_provider(name: str, address: str) -> Provider | None:
    if name and name.lower() not in PROVIDERS:
        hint = did_you_mean(name, PROVIDERS) or f" Choose {either(PROVIDERS)}."
        raise Refusal("unknown_provider", name=name, hint=hint)
    return PROVIDERS[name.lower()] if name else provider_for(address)


def init_site(folder: Path, address: str = "", gm: str = "", provider: str = "") -> NewSite:
    """Creates a site's missing files. It never overwrites a file.

    If the folder's database is a backup, the site is restored from it.
    """
    address, gm = (checked_address(text) if text else "" for text in (address, gm))
    preset = _find_provider(provider, address)
    if preset and not address:
        raise Refusal("provider_needs_address")
    settings, database = folder / SITE_FILE, folder / DATABASE_FILE
    if is_whole_site(folder):
        raise Refusal("site_exists", folder=folder.absolute(), settings=settings)
    is_new = is_new_site(folder)
    make_folder(folder)
    if not any(folder.iterdir()):
        with suppress(OSError):  # it may be somebody else's; the files are private in any case
            folder.chmod(FOLDER_MODE)
    restored = database.exists() and _restore(folder)
    if not database.exists():
        write_private(database, b"")
        with closing(Store(database).db) as db:
            migrate(db)
    if not settings.exists():
        facts = {"address": address, "gm": gm, "provider": preset, "password_file": PASSWORD_FILE}
        write_private(settings, Templates().render("host/pbem.toml.in", **facts).encode())
    with open_site(folder) as site:
        founded(site)
        site.log("The site was restored from a backup." if restored else "The site was made.")
        if restored:
            memos.RESTORED.set(site.store, site.now)
            _pause_overdue_games(site)
        paused = [game.name for game in site.store.games.running() if game.paused]
    return NewSite(restored, preset if is_new else None, paused)


def _pause_overdue_games(site: Site) -> None:
    """After a restore, pauses each game whose deadline has passed."""
    # The overdue turn may have run after the backup was made, so the mailbox may hold orders for
    # later turns. Without the pause, orders that give no turn number would go to the wrong turn.
    for game in site.store.games.running():
        if not game.paused and game.deadline and game.deadline <= site.now:
            pause_quietly(site, game)
            site.log(f"{game.name}: paused, as turn {game.next_turn} was due before the restore.")


def _restore(folder: Path) -> bool:
    (folder / DATABASE_FILE).chmod(FILE_MODE)
    store = Store(folder / DATABASE_FILE)
    with closing(store.db):
        if format_of(store.db) < 1:
            raise Refusal("cannot_restore", path=store.db.path)
        is_current(store.db)  # raises an error if a newer pbem wrote it
        return unpack_files(store, folder)
