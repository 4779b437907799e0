"""Warns about the useless parts of a scenario, such as an event after the last turn."""

from collections.abc import Iterator

from pbem.rulesets.eggplant.rules.entries import Ownable
from pbem.rulesets.eggplant.state import State


def slips(state: State) -> Iterator[str]:
    rules = state.rules
    last_turn = rules.settings.last_turn
    for event in state.aimed:
        if event.turn > last_turn:
            yield (
                f"The event of turn {event.turn} will never strike, as the last turn is "
                f"{last_turn}. Give it an earlier turn."
            )
    for name, element in rules.troops.elements.items():
        if (element.building or element.only_for) and not element.raised_by:
            yield f'Nobody can recruit {name}. Give it a line such as raised_by = ["land"].'
    entries: list[tuple[str, Ownable]] = [
        *rules.buildings.items(),
        *rules.classes.items(),
        *rules.troops.elements.items(),
    ]
    owners = [name for f in state.factions.values() for name in (f.id, *f.races)]
    for name, entry in entries:
        if entry.enabled and entry.only_for and not entry.is_for(owners):
            yield (
                f"{name} is only for {', '.join(entry.only_for)}, and nobody here has that race "
                "or handle. Check the spelling in only_for."
            )
