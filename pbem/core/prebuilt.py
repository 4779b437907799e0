"""Finds the templates and parse tables that were compiled when the wheel was built.

A file's name is a hash of its source and the library version, so an outdated file is never used.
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
    """Returns the code that was prebuilt from `sources` for this version of `library`, if any."""
    name = file_name(library, *sources)
    try:
        return SourceFileLoader(name, f"{FOLDER}/{name}").get_code(name)
    except FileNotFoundError:
        return None


def data_file(data: object, library: str, *sources: str) -> tuple[str, str]:
    """Returns (name, text) of a Python file that holds `data`, for `prebuilt_data` to load."""
    return file_name(library, *sources), f"DATA = {data!r}\n"


def prebuilt_data(library: str, *sources: str) -> Any:
    """Loads the data that was prebuilt from `sources` for this version of `library`, if any."""
    names: dict[str, Any] = {}
    if code := prebuilt_code(library, *sources):
        exec(code, names)
    return names.get("DATA")
