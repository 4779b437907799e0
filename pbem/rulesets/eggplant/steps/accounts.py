"""Keeps each faction's record of what its rivals have done (a house rule).

The record is made only from events that the faction saw.
"""

from collections.abc import Iterator

from pbem.core.events import EVERYONE, Event
from pbem.rulesets.eggplant.events import dealings, economy, intrigue, land, war
from pbem.rulesets.eggplant.intrigue.stealth import on_guard
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.state import Deed, Deeds
from pbem.rulesets.eggplant.turn import Turn


def keep_accounts(turn: Turn) -> None:
    """Adds this turn's deeds, such as attacks, to each faction's record of its rivals."""
    if not turn.rules.settings.rival_accounts:
        return
    factions = turn.state.factions
    for notice in turn.notices:
        for reader in notice.seen_by if notice.seen_by != EVERYONE else ():
            for rival, deed in _deeds(turn, reader, notice.event):
                if rival != reader and rival in factions:
                    account = factions[reader].accounts.setdefault(rival, {})
                    so_far = account.get(deed, Deeds(0, 0))
                    # A deed counts once a turn, except that every town taken counts.
                    if so_far.last_turn < turn.number or deed == "town":
                        account[deed] = Deeds(so_far.times + 1, turn.number)


def _deeds(turn: Turn, reader: str, event: Event) -> Iterator[tuple[str, Deed]]:
    match event:
        case land.Declared(stance="enemy"):
            yield event.by, "war"
        case war.BattleFought():
            yield from ((rival, "attack") for rival in _attackers(reader, event))
        case land.RegionLost():
            yield event.to, "town" if event.town else "land"
        case land.Razed():
            yield event.by, "land"
        case intrigue.Spotted() | intrigue.Unmasked() if _is_own_town(turn, reader, event.at):
            yield _owner(event.character), "theft" if on_guard(turn, event.at) else "spying"
        case intrigue.Attacked():
            yield _owner(event.assassin), "killing"
        case intrigue.Executed():
            yield event.by, "killing"
        case dealings.Betrayed():
            yield event.by, "broken word"
        case dealings.BargainFailed():
            yield event.offer.by, "broken word"
        case dealings.BargainStruck():
            yield from ((party, "bargain") for party in (event.offer.by, event.offer.to))
        case economy.Gifted():
            yield event.giver, "gift"


def _attackers(reader: str, fought: war.BattleFought) -> set[str]:
    """Returns the factions that attacked the faction `reader` in the battle."""
    first, second = ({force.faction for force in side.forces} for side in fought.battle.sides)
    if fought.battle.defender == "nobody":
        # Each side counts as having attacked the other.
        return second if reader in first else first
    return first if reader in second else set()


def _is_own_town(turn: Turn, reader: str, place: Place) -> bool:
    return place in turn.land[reader] and turn.regions[place].town is not None


def _owner(unit: str) -> str:
    return unit.partition(".")[0]
