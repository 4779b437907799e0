"""Base classes for the entries of the rule tables, such as buildings and troops."""

from collections.abc import Iterable

from pbem.core.ruleset import Table


class Entry(Table, frozen=True, kw_only=True):
    """An item in the rule tables, such as a terrain or a trait, that a GM can switch off."""

    enabled: bool = True


class Ownable(Entry, frozen=True, kw_only=True):
    """A table entry, such as a building, that may be limited to certain races or factions."""

    only_for: tuple[str, ...] = ()  # races and handles; empty for everybody

    def is_for(self, names: Iterable[str]) -> bool:
        """Whether a faction may buy this entry. `names` holds the faction's handle and races."""
        owners = {owner.strip().casefold() for owner in self.only_for}
        return self.enabled and (not owners or any(name.casefold() in owners for name in names))
