"""Finds the templates and parse tables that were compiled when the wheel was built.

Each compiled file is named by a hash of its source and of the library's version. If either changes,
the name changes, so an outdated file is never used.
"""

import sys
from functools import cache
from hashlib import sha256
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

FOLDER = Path(__file__).parent.parent / "_prebuilt"


@cache
def _version(library: str) -> str:
    if library in sys.stdlib_module_names:
        return ""
    if stated := vars(import_module(library)).get("__version__"):
        return str(stated)
    from importlib.metadata import version  # slow to import

    return version(library)


def file_name(library: str, *sources: str) -> str:
    made_from = "\0".join([_version(library), *sources])
    return f"{library}_{sha256(made_from.encode()).hexdigest()[:24]}.py"


def prebuilt_code(library: str, *sources: str) -> CodeType | None:
    """Loads precompiled code from pbem's wheel, or returns None if there is no match.

    The code must have been built from the texts in `sources`, such as a template. It must also have
    been built with the version of `library` that is installed now.
    """
    name = file_name(library, *sources)
    try:
        return SourceFileLoader(name, f"{FOLDER}/{name}").get_code(name)
    except FileNotFoundError:
        return None


def data_file(data: object, library: str, *sources: str) -> tuple[str, str]:
    """Turns `data` into a Python file that `prebuilt_data` can load. Returns (name, text)."""
    return file_name(library, *sources), f"DATA = {data!r}\n"


def prebuilt_data(library: str, *sources: str) -> Any:
    """Loads the data that was prebuilt from `sources` for this version of `library`, if any."""
    names: dict[str, Any] = {}
    if code := prebuilt_code(library, *sources):
        exec(code, names)
    return names.get("DATA")
