"""Defines the mail directives, such as #orders and #join. Related ones share a file.

Every `Directive` in this folder is added to `DIRECTIVES` automatically.
"""

from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules

from pbem.host.incoming.directive import Directive, Table


def find_directives(folders: Iterable[str]) -> Table:
    modules = [import_module(f"{__name__}.{found.name}") for found in iter_modules(folders)]
    values = [value for module in modules for value in vars(module).values()]
    return Table(value for value in values if isinstance(value, Directive))


DIRECTIVES = find_directives(__path__)
