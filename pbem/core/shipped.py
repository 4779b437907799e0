"""Where a package keeps its grammar, templates and tables."""

from importlib.resources import files
from pathlib import Path


def shipped(folder: str, package: str = "pbem") -> Path:
    """The folder inside an installed package, or beside the package in a checkout."""
    home = Path(str(files(package)))
    return home / folder if (home / folder).is_dir() else home.parent / folder
