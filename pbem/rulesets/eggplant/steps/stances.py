"""After step 14. Carries out DECLARE, which begins and ends wars (a house rule)."""

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.events.dealings import Betrayed, PeaceAgreed
from pbem.rulesets.eggplant.events.land import Declared, PeaceMade, WarBegan
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.state import Faction, Stance
from pbem.rulesets.eggplant.turn import Turn

# For each pair of factions at war, one that has declared it and then the other.
Wars = dict[frozenset[str], tuple[str, str]]


def rule_out_forbidden_wars(turn: Turn) -> None:
    """Removes from `turn.wars_to_come` any war that would break an agreed peace."""
    # This runs early in the turn, so that no army waits for a war that never begins.
    turn.wars_to_come = {pair for pair in turn.wars_to_come if not turn.peace_forbids_war(*pair)}


def make_declarations(turn: Turn) -> None:
    """Carries out DECLARE. This runs late in the turn, so a new stance applies from next turn."""
    turn.stances_in_force = {f.id: dict(f.stances) for f in turn.state.factions.values()}
    before = _wars(turn)
    changes = [change for faction in turn.factions for change in _changes(turn, faction)]
    betrayals = [change for change in changes if _is_betrayal(turn, change)]
    for change in changes:
        set_stance(turn.state.factions[change.by], change.towards, change.stance)
        turn.tell(change, change.by, change.towards)
    for change in betrayals:
        turn.tell(Betrayed(change.by, change.towards), change.towards)
    after = _wars(turn)
    for by, against in sorted(after[pair] for pair in after.keys() - before.keys()):
        _begin_war(turn, by, against)
    for first, second in sorted(map(sorted, before.keys() - after.keys())):
        announce_peace(turn, first, second)
        hold_peace(turn, first, second, from_turn=turn.number + 1)


def _changes(turn: Turn, faction: Faction) -> list[Declared]:
    stances: dict[str, Stance] = {}  # the last word about each rival counts
    for order in turn.take(faction, orders.Declare):
        rival = lookup.rival_named(turn, faction, order.faction)
        if isinstance(rival, Reason):
            turn.fail(faction.id, order, rival)
        elif order.stance != "ally" and rival.id in faction.teammates:
            turn.fail(faction.id, order, because("teammate", faction=rival.id))
        elif order.stance == "enemy" and turn.peace_forbids_war(faction.id, rival.id):
            last_turn = faction.peace_until[rival.id]
            turn.fail(faction.id, order, because("peace_holds", faction=rival.id, turn=last_turn))
        else:
            stances[rival.id] = order.stance
    return [
        Declared(faction.id, other, stance)
        for other, stance in stances.items()
        if faction.stances.get(other, "neutral") != stance
    ]


def _is_betrayal(turn: Turn, change: Declared) -> bool:
    if not turn.rules.settings.rival_accounts or not turn.allied(change.by, change.towards):
        return False
    return change.stance == "enemy" or turn.peace_forbids_war(change.by, change.towards)


def set_stance(faction: Faction, other: str, stance: Stance) -> None:
    if other in faction.teammates:
        return
    faction.stances[other] = stance
    if stance == "neutral":
        del faction.stances[other]


def _wars(turn: Turn) -> Wars:
    return {
        frozenset((faction.id, other)): (faction.id, other)
        for faction in turn.factions
        for other, stance in faction.stances.items()
        if stance == "enemy"
    }


def _begin_war(turn: Turn, by: str, against: str) -> None:
    """Starts a war between two factions, and cancels their offers to each other."""
    if turn.rules.settings.public_news:
        turn.announce(WarBegan(by, against))
    for handle, other in ((by, against), (against, by)):
        faction = turn.state.factions[handle]
        faction.offers = [offer for offer in faction.offers if offer.by != other]
        # Both factions take the stance "enemy", whichever of them declared the war.
        if turn.rules.settings.peace_turns:
            faction.stances[other] = "enemy"
            faction.peace_until.pop(other, None)


def announce_peace(turn: Turn, first: str, second: str) -> None:
    if turn.rules.settings.public_news:
        turn.announce(PeaceMade(first, second))


def hold_peace(turn: Turn, first: str, second: str, from_turn: int) -> None:
    if turns := turn.rules.settings.peace_turns:
        factions, last_turn = turn.state.factions, from_turn + turns - 1
        factions[first].peace_until[second] = factions[second].peace_until[first] = last_turn
        turn.tell(PeaceAgreed(first, second, last_turn), first, second)


def forget_old_peaces(turn: Turn, faction: Faction) -> None:
    faction.peace_until = {
        other: last for other, last in faction.peace_until.items() if last > turn.number
    }
