"""Writes and deletes files in the folder of public pages.

The folder holds a list of the files that pbem wrote. pbem never touches anybody else's files.
"""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from pbem.host.site.refusal import Refusal

LIST_FILE = ".pbem-files.json"
_PARTIAL_FILE = ".pbem-partial"
_UNWRITTEN = ""


class _List(Struct):
    site: str
    stamps: dict[str, str] = {}  # by each file's path. A file is out of date once its stamp differs


class PublicFolder:
    def __init__(self, path: Path, site: str) -> None:
        """Opens or creates the folder.

        `site` is this site's id. A folder that belongs to another site is refused.
        """
        self.path = path
        self.changed = False
        with _errors_worded(path):
            path.mkdir(parents=True, exist_ok=True)
            self._list = self._read_list(site)
        self._saved = dict(self._list.stamps)

    def _read_list(self, site: str) -> _List:
        file = self.path / LIST_FILE
        if not file.exists():
            return _List(site)
        try:
            found = msgspec.json.decode(file.read_bytes(), type=_List)
        except ValueError:
            raise Refusal("publish_list_damaged", path=file) from None
        if found.site != site:
            raise Refusal("publish_folder_taken", path=self.path)
        if not all(map(self._is_inside, found.stamps)):
            raise Refusal("publish_list_damaged", path=file)
        return found

    @staticmethod
    def _is_inside(name: str) -> bool:
        path = Path(name)
        return bool(path.parts) and not path.anchor and ".." not in path.parts

    def is_current(self, name: str, stamp: str) -> bool:
        return self._list.stamps.get(name) == stamp and (self.path / name).is_file()

    def keep_only(self, names: Collection[str]) -> None:
        """Deletes each file that pbem wrote and that is not in `names`."""
        for name in [name for name in self._list.stamps if name not in names]:
            with _errors_worded(self.path / name):
                (self.path / name).unlink(missing_ok=True)
            # Also delete any folder that is now empty.
            with suppress(OSError):
                for parent in Path(name).parents[:-1]:
                    (self.path / parent).rmdir()
            del self._list.stamps[name]
            self.changed = True

    def claim(self, names: Collection[str]) -> None:
        """Adds `names` to the list of pbem's own files.

        Call it before writing the files, so that a crash cannot leave a file off the list.
        """
        new = [name for name in names if name not in self._list.stamps]
        for name in new:
            # An existing file that is not on the list belongs to somebody else.
            if os.path.lexists(self.path / name):
                raise Refusal("publish_file_in_the_way", path=self.path / name)
        self._list.stamps |= dict.fromkeys(new, _UNWRITTEN)
        self.save_list()

    def write(self, files: Mapping[str, bytes], stamp: str) -> None:
        """Writes the files that have changed. Records `stamp` for every file, changed or not."""
        # Sorted, so that modification times cannot show which player owns which atlas.
        for name, data in sorted(files.items()):
            target = self.path / name
            with _errors_worded(target):
                if not (target.is_file() and target.read_bytes() == data):
                    self._replace(target, data)
                    self.changed = True
            self._list.stamps[name] = stamp

    def save_list(self) -> None:
        if self._list.stamps != self._saved:
            with _errors_worded(self.path):
                data = msgspec.json.encode(self._list, order="sorted")
                self._replace(self.path / LIST_FILE, data)
            self._saved = dict(self._list.stamps)

    def _replace(self, target: Path, data: bytes) -> None:
        """Writes a file atomically, so that a web server never sends half of it."""
        partial = self.path / _PARTIAL_FILE
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        partial.write_bytes(data)
        partial.replace(target)


@contextmanager
def _errors_worded(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal("publish_cannot_write", path=path, why=error.strerror) from None
