"""Finds the templates and parse tables that were compiled when the wheel was built.

A file's name is a hash of the source text and the library version, so an outdated file is never
used. If no file matches, as in a checkout, the source is compiled when needed.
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
    """Returns the code that was compiled from these sources when the wheel was built.

    Returns None if there is no such code for this version of the library.
    """
    name = file_name(library, *sources)
    try:
        return SourceFileLoader(name, f"{FOLDER}/{name}").get_code(name)
    except FileNotFoundError:
        return None


def data_file(data: object, library: str, *sources: str) -> tuple[str, str]:
    """Returns the name and text of a Python file that holds `data`, to ship in the wheel.

    `library` built the data from the texts in `sources`. To read it back, pass the same library and
    sources to `prebuilt_data`.
    """
    return file_name(library, *sources), f"DATA = {data!r}\n"


def prebuilt_data(library: str, *sources: str) -> Any:
    """Loads the data that was prebuilt from `sources` and shipped with pbem.

    Returns None if there is none for this version of `library`.
    """
    names: dict[str, Any] = {}
    if code := prebuilt_code(library, *sources):
        exec(code, names)
    return names.get("DATA")
