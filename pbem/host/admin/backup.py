"""Backs up a site to one file: a copy of the database, with the settings and templates added."""

from contextlib import closing
from pathlib import Path

from pbem.core.text import decode
from pbem.host.admin.commands import with_commands_off
from pbem.host.site import memos
from pbem.host.site.files import write_private, written_whole
from pbem.host.site.refusal import Refusal
from pbem.host.site.settings import SITE_FILE
from pbem.host.site.site import TEMPLATES_FOLDER, Site, is_site_file
from pbem.host.site.snapshots import Position
from pbem.loading.rulesets import installed
from pbem.store import Store
from pbem.store.database import DamagedRow, StoreError
from pbem.store.memos import file_has_memo

_PATTERNS = (
    SITE_FILE,
    "games/*/*.toml",
    "games/*/*-tiles.png",
    "games/*/*.[tT][mM][xXjJ]",
    f"{TEMPLATES_FOLDER}/**/*",
)


def back_up(site: Site, target: Path) -> None:
    """Writes a backup of the site to `target`, and checks it for damage."""
    with written_whole(target, _check_target) as partial:
        site.store.db.copy_to(partial)
        try:
            with closing((copy := Store(partial)).db):
                _pack_files(site, copy)
                with site.busy("Checking the backup"):
                    check_for_damage(copy)
        except (DamagedRow, StoreError) as error:
            damage = str(error).replace(str(partial), str(site.store.db.path))
            kept = _keep_damaged(partial, target)
            raise Refusal("backup_of_damage", damage=damage, path=target, kept=kept) from None
    site.log(f"The site was backed up to {target.absolute()}.")


def _pack_files(site: Site, copy: Store) -> None:
    with copy.db.transaction():
        for path in (path for pattern in _PATTERNS for path in site.folder.glob(pattern)):
            if path.is_file():
                name = path.relative_to(site.folder).as_posix()
                memos.PACKED_FILE.set(copy, path.read_bytes(), name)


def check_for_damage(store: Store) -> None:
    """Reads the whole database and each running game's state, and raises an error on any damage."""
    store.check()
    for game in store.games.running():
        if game.ruleset in installed():
            entry = store.history.get(store.history.latest_id(game.name, game.turn))
            _ = Position(store, game.ruleset, entry).snapshot


def _keep_damaged(partial: Path, target: Path) -> Path | None:
    """Renames a damaged backup to TARGET.damaged if it can, and returns the new path."""
    # It is worth keeping, because some of its games may be sound.
    kept = target.with_name(f"{target.name}.damaged")
    if kept.exists() and not _is_replaceable(kept):
        return None
    return partial.replace(kept)


def _check_target(target: Path) -> None:
    if target.is_dir():
        raise Refusal("backup_is_folder", path=target, example=target / "backup.db")
    if is_site_file(target):
        raise Refusal("backup_is_site_file", path=target)
    if target.exists() and not _is_replaceable(target):
        raise Refusal("not_a_backup", path=target)


def _is_replaceable(path: Path) -> bool:
    """Whether the file may be overwritten: it is either empty or an earlier backup."""
    if not path.is_file():
        return False
    # A backup is recognised by the copy of pbem.toml inside it.
    return not path.stat().st_size or file_has_memo(path, memos.PACKED_FILE.key + SITE_FILE)


def unpack_files(store: Store, folder: Path) -> bool:
    """Moves the files stored in a backup into `folder`, and returns whether there were any."""
    files = memos.PACKED_FILE.by_name(store)
    for name, data in files.items():
        path = folder / name
        if path.resolve().is_relative_to(folder.resolve()) and not path.exists():
            # The [commands] and [publish] tables of pbem.toml are commented out.
            write_private(
                path, _without_commands(data) if _is_site_settings(path, folder) else data
            )
        memos.PACKED_FILE.forget(store, name)
    return bool(files)


def _is_site_settings(path: Path, folder: Path) -> bool:
    return str(path.resolve()).casefold() == str(folder.resolve() / SITE_FILE).casefold()


def _without_commands(settings: bytes) -> bytes:
    text = decode(settings)
    changed = with_commands_off(text)
    return settings if changed == text else changed.encode()
