"""Writing files that only their owner may read, since a site holds passwords and secrets."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pbem.core.errors import PbemError

FILE_MODE = 0o600
FOLDER_MODE = 0o700


def make_folder(path: Path) -> None:
    try:
        for folder in (*reversed(path.parents), path):
            if not folder.is_dir():
                folder.mkdir(FOLDER_MODE)
    except OSError as error:
        raise PbemError(f"Cannot make {path}: {error.strerror}. Choose another place.") from None


def write_private(path: Path, data: bytes) -> None:
    make_folder(path.parent)
    try:
        path.touch(FILE_MODE)
        path.write_bytes(data)
    except OSError as error:
        raise PbemError(f"Cannot write {path}: {error.strerror}. Check the place.") from None


@contextmanager
def written_whole(target: Path, check: Callable[[Path], None]) -> Iterator[Path]:
    """Yields a private temporary file to write. Afterwards that file replaces `target`.

    `check` should raise an error if `target` must not be replaced.
    """
    try:
        target = Path(os.path.realpath(target)) if target.is_symlink() else target
        check(target)
        partial = target.with_name(f"{target.name}.{os.urandom(4).hex()}.partial")
        partial.touch(FILE_MODE, exist_ok=False)
        try:
            yield partial
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise PbemError(f"Cannot write {target}: {error.strerror}. Check the path.") from None
