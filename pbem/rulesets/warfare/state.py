"""The state of a Warfare game, as it is stored between turns."""

from msgspec import Struct

from pbem.rulesets.warfare.land import Chart, Square
from pbem.rulesets.warfare.rules import Fund, Quality, Rules


class Ledger(Struct, forbid_unknown_fields=True):
    """A nation's secret numbers: its points, health and nationalism."""

    unallocated: int
    warfare: int
    economy: int
    culture: int
    health: int
    nationalism: int

    def of(self, figure: Fund | Quality) -> int:
        value: int = getattr(self, figure)
        return value

    def add(self, figure: Fund | Quality, amount: int) -> None:
        setattr(self, figure, self.of(figure) + amount)


class Nation(Struct, forbid_unknown_fields=True):
    name: str
    ledger: Ledger
    goals: dict[str, Square] = {}  # where each travelling unit is going, by its name
    conquests: int = 0
    fell_to: str = ""


class State(Struct, forbid_unknown_fields=True):
    rules: Rules
    turn: int
    nations: dict[str, Nation]
    chart: Chart

    @property
    def living(self) -> dict[str, Nation]:
        return {handle: nation for handle, nation in self.nations.items() if not nation.fell_to}
