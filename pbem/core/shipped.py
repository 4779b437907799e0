"""Finds a package's data folders, such as its grammar, templates and tables."""

from importlib import import_module
from pathlib import Path


def shipped(folder: str, package: str = "pbem") -> Path:
    """Returns the path of a data folder that comes with the package."""
    home = Path(str(import_module(package).__file__)).parent
    # The folder is inside an installed package, but beside the package in a checkout.
    return home / folder if (home / folder).is_dir() else home.parent / folder
