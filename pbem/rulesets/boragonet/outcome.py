"""Ranks the alliances, and says who has won."""

from collections import Counter

from msgspec import Struct

from pbem.core.ruleset import Outcome
from pbem.rulesets.boragonet.state import State


class Standing(Struct, frozen=True):
    alliance: str
    cities: int
    commanders: dict[str, int]  # the cities of each


def standings(state: State) -> list[Standing]:
    """Ranks the alliances, most cities first. Tied alliances keep their order in world.toml."""
    held = Counter(city.owner for city in state.cities)
    rows = []
    for name in state.rules.world.alliances:
        members = {
            c.handle: held[c.handle] for c in state.commanders.values() if c.alliance == name
        }
        rows.append(Standing(name, sum(members.values()), members))
    return sorted(rows, key=lambda row: -row.cities)


def is_over(state: State) -> bool:
    return state.turn >= state.rules.settings.last_turn


def outcome(state: State) -> Outcome:
    """Returns the scores, and the winners if the game is over."""
    rows = standings(state)
    scores = {handle: row.cities for row in rows for handle in row.commanders}
    over = is_over(state)
    return Outcome(scores, over=over, winners=tuple(rows[0].commanders) if over else ())
