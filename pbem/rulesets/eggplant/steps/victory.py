"""Decides whether the game is over, and counts down to a win by domination."""

from itertools import combinations

from pbem.rulesets.eggplant.events.dealings import Dominates, DominationBroken
from pbem.rulesets.eggplant.events.land import GameOver
from pbem.rulesets.eggplant.map.counting import counted_towns
from pbem.rulesets.eggplant.rules import Settings
from pbem.rulesets.eggplant.state import Domination, Ending
from pbem.rulesets.eggplant.steps import bargains
from pbem.rulesets.eggplant.turn import Turn

# The living factions of each team, by the first of them. A faction with no team is a side alone.
Sides = dict[str, list[str]]


def end_game_if_over(turn: Turn) -> None:
    sides = _sides(turn)
    towns = {
        head: sum(len(counted_towns(turn.state, turn.land[handle])) for handle in side)
        for head, side in sides.items()
    }
    if len(towns) > 1:
        _follow_domination(turn, _dominant(turn.rules.settings, towns))
    turn.state.ending = _with_teammates(turn, _ending(turn, sides, towns))
    if turn.state.ending:
        turn.announce(GameOver(turn.state.ending))
    elif lead := turn.state.domination:
        turn.announce(Dominates(lead.faction, towns[lead.faction], lead.wins_on - turn.number))


def _sides(turn: Turn) -> Sides:
    sides: Sides = {}
    for faction in turn.factions:
        if not faction.destroyed:
            head = next((other for other in faction.teammates if other in sides), faction.id)
            sides.setdefault(head, []).append(faction.id)
    return sides


def _with_teammates(turn: Turn, ending: Ending | None) -> Ending | None:
    """Returns the ending with the winners' teammates added, even destroyed ones."""
    if not ending:
        return None
    factions = turn.state.factions
    teams = ((handle, *factions[handle].teammates) for handle in ending.winners)
    return Ending(tuple(handle for team in teams for handle in team), ending.how)


def _dominant(settings: Settings, towns: dict[str, int]) -> str:
    """Returns the faction that dominates the game, or "" if none does."""
    if not settings.domination_turns:
        return ""
    first, second, *_ = sorted(towns, key=lambda handle: -towns[handle])
    is_far_ahead = towns[first] * 100 >= towns[second] * settings.domination_percent
    return first if is_far_ahead and towns[first] >= settings.domination_towns else ""


def _follow_domination(turn: Turn, dominant: str) -> None:
    state, needed = turn.state, turn.rules.settings.domination_turns
    if state.domination and state.domination.faction != dominant:
        former = state.factions[state.domination.faction]
        turn.announce(DominationBroken(former.id, needed - former.turns_dominant))
        state.domination = None
    if dominant:
        faction = state.factions[dominant]
        if not state.domination:  # a peace offered before this news would shield it for a turn
            bargains.let_lapse(turn, [offer for offer in faction.offers if offer.pact])
        faction.turns_dominant += 1
        turns_left = needed - faction.turns_dominant
        state.domination = Domination(dominant, turn.number + turns_left)


def _ending(turn: Turn, sides: Sides, towns: dict[str, int]) -> Ending | None:
    """Returns who wins and how, if the game ends this turn.

    `towns` is each surviving side's number of towns.
    """
    settings, domination = turn.rules.settings, turn.state.domination
    living = [handle for side in sides.values() for handle in side]
    all_allied = all(turn.allied(a, b) for a, b in combinations(living, 2))
    few_enough = len(living) * 100 <= len(turn.state.factions) * settings.largest_winning_alliance
    if len(towns) <= 1 or (all_allied and few_enough):
        return Ending(tuple(towns), "last standing")

    owners = {turn.regions[p].owner if p in turn.regions else "" for p in settings.places_to_win}
    for head, side in sides.items():
        if owners and owners <= set(side):
            return Ending((head,), "places held")

    holdings = {
        head: (towns[head], sum(len(turn.land[handle]) for handle in side))
        for head, side in sides.items()
    }
    best = max(holdings.values())
    leaders = tuple(handle for handle, held in holdings.items() if held == best)
    if 0 < settings.towns_to_win <= best[0]:
        return Ending(leaders, "towns held")
    if domination and turn.number >= domination.wins_on:
        return Ending((domination.faction,), "domination")
    return Ending(leaders, "last turn") if turn.number >= settings.last_turn else None
