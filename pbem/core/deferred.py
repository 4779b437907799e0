"""Speeds up start-up by importing parts of a package only when they are first used."""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any


class Deferred:
    """Speeds up start-up by importing things only when they are first used.

    Each thing is named by a `path` of the form "module:name", inside `package`.
    """

    def __init__(self, package: str) -> None:
        self._package = package

    def load(self, path: str) -> Any:
        module, _, name = path.partition(":")
        return getattr(import_module(f"{self._package}.{module}"), name)

    def __call__(self, path: str) -> Callable[..., Any]:
        """Returns a wrapper that imports the function at `path` only when it is called."""

        def stand_in(*arguments: Any, **keywords: Any) -> Any:
            return self.load(path)(*arguments, **keywords)

        stand_in.__module__, stand_in.__name__ = f"{self._package}.{path}".split(":")
        return stand_in

    def table(self, path: str) -> Mapping[str, Any]:
        """Returns a stand-in for the dict at `path`, which is imported only on first use."""
        return _Table(lambda: self.load(path))

    def record(self, path: str) -> Any:
        """Returns a stand-in that imports the record at `path` when one of its fields is read."""
        return _Record(lambda: self.load(path))


class _Record:
    def __init__(self, load: Callable[[], object]) -> None:
        self._load = load

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # as when `copy` looks for its hooks
            raise AttributeError(name)
        return getattr(self._load(), name)


class _Table(Mapping[str, Any]):
    def __init__(self, load: Callable[[], Mapping[str, Any]]) -> None:
        self._load = load

    def __getitem__(self, key: str) -> Any:
        return self._load()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._load())

    def __len__(self) -> int:
        return len(self._load())
