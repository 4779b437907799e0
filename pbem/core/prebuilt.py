"""Finds the templates and parse tables that were compiled when the wheel was built.

Each is stored in a Python file. The file's name is a hash of the source text and the version of the
library that compiled it. If either changes, no file matches, so the source is compiled when it is
needed. A checkout has no such files, and always compiles its sources.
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
    """Returns (file name, text) for a Python file that stores `data` in the wheel.

    `sources` are the texts that `library` made the data from. Give the same ones to `prebuilt_data`
    to read the data back.
    """
    return file_name(library, *sources), f"DATA = {data!r}\n"


def prebuilt_data(library: str, *sources: str) -> Any:
    """Returns the data made from `sources` when the pbem package was built.

    Returns None if the package has no such data for this version of `library`.
    """
    names: dict[str, Any] = {}
    if code := prebuilt_code(library, *sources):
        exec(code, names)
    return names.get("DATA")
