"""Decides which rivals the strategist fights, and which it bargains with.

The bot's only memory is the game's record of what each rival has done.
"""

from pbem.rulesets.eggplant.bots.strategist.bargains import (
    worth_of_alliance,
    worth_of_offer,
    worth_of_peace,
)
from pbem.rulesets.eggplant.bots.strategist.rivals import Rivals
from pbem.rulesets.eggplant.bots.strategist.situation import Situation
from pbem.rulesets.eggplant.state import Lot


def conduct(now: Situation) -> dict[str, float]:
    """Writes the bot's diplomatic orders, and returns the rivals that it wants to attack.

    Each has a weight: {"ermor": 2} makes Ermor's towns worth double as targets.
    """
    if now.caretaker:
        pacified = _accept_plain_peace(now)
        return {enemy: 1.0 for enemy in now.enemies if enemy not in pacified}
    rivals = Rivals(now)
    settled = _answer_offers(rivals)
    settled |= _answer_stances(rivals, settled | _punish(rivals, settled))
    _make_offers(rivals, settled)
    return _appetites(rivals, settled)


def open_war(now: Situation, rival: str) -> None:
    """Declares war on a rival, unless this turn's orders already do."""
    if (order := f"DECLARE {rival} ENEMY") not in now.orders:
        now.say(order)


def _accept_plain_peace(now: Situation) -> set[str]:
    plain = {
        offer.by: offer.number
        for offer in now.me.offers
        if offer.by in now.enemies and offer.pact == "peace" and offer.gives == offer.asks == Lot()
    }
    for number in plain.values():
        now.say(f"ACCEPT {number}")
    return set(plain)


def _answer_offers(rivals: Rivals) -> set[str]:
    """Accepts offers that benefit the bot, and returns the rivals with whom it made a pact."""
    now, pacts, has_paid = rivals.now, set(), False
    for offer in sorted(now.me.offers, key=lambda offer: -worth_of_offer(rivals, offer)):
        worth = worth_of_offer(rivals, offer)  # less, if it has just taken another ally
        costs = offer.asks != Lot()
        # The bot pays for at most one offer a turn.
        if worth > 0 and offer.by not in pacts and not (costs and has_paid):
            now.say(f"ACCEPT {offer.number}")
            has_paid |= costs
            if offer.pact:
                pacts.add(offer.by)
            if offer.pact == "alliance":
                rivals.partners.add(offer.by)
    return pacts


def _answer_stances(rivals: Rivals, decided: set[str]) -> set[str]:
    """Responds to each rival's stance, such as war or alliance.

    Returns the rivals with whom the bot has just chosen peace or an alliance.
    """
    now, answered = rivals.now, set()
    for rival in now.view.rivals:
        mine, theirs, handle = rival.my_stance, rival.their_stance, rival.id
        if mine == theirs == "neutral" or handle in decided:
            continue
        stance = mine
        if theirs == "enemy":
            is_suing = not now.rules.settings.offer_turns and rivals.is_beating_us(handle)
            stance = "neutral" if is_suing else "enemy"
        # A rival's friendlier stance is treated as an offer.
        elif theirs == "ally" and _would_answer_as_ally(rivals, handle):
            stance = "ally"
            rivals.partners.add(handle)
        elif mine == "enemy":
            is_bound = now.rules.settings.peace_turns  # or else its silence says nothing
            stance = "neutral" if is_bound and worth_of_peace(rivals, handle) > 0 else mine
        # The bot leaves an alliance that no longer helps it.
        elif rivals.may_fight(handle):
            stance = "neutral"
        if stance != mine:
            now.say(f"DECLARE {handle} {stance.upper()}")
            if stance == "ally" or mine == "enemy":
                answered.add(handle)
    return answered


def _would_answer_as_ally(rivals: Rivals, rival: str) -> bool:
    """Whether the bot should declare ALLY in return, after the rival has declared ALLY."""
    # A declaration does not stop the rival from attacking later, so a new ally must be smaller.
    is_trusted = rival in rivals.partners or rivals.towns[rival] < len(rivals.now.towns)
    return is_trusted and worth_of_alliance(rivals, rival) > 0


def _punish(rivals: Rivals, settled: set[str]) -> set[str]:
    """Declares war on rivals who dominate the game or have badly harmed the bot.

    It skips the rivals in `settled`, and takes no revenge on a much stronger rival. Returns the new
    enemies.
    """
    now, lead = rivals.now, rivals.now.view.domination
    culprits = {
        rival
        for rival in now.me.accounts
        if rivals.lately(rival, "theft", "killing", "broken word")
        and rivals.grudge(rival) >= rivals.weights.war_grudge
        and not rivals.outmatches(rival)
    }
    if lead:
        culprits.add(lead.faction)
    at_peace = culprits & {*now.strangers, *now.allies}
    punished = set(filter(rivals.may_fight, at_peace - settled))
    for rival in sorted(punished):
        open_war(now, rival)
    return punished


def _make_offers(rivals: Rivals, settled: set[str]) -> None:
    """Offers any peace or alliance that would benefit the bot, when an offer is due."""
    now = rivals.now
    if not now.rules.settings.offer_turns:
        return
    is_time = now.view.turn % rivals.weights.offer_every == 0
    asked = settled | {offer.to for offer in now.view.offers_made}
    for rival in dict.fromkeys([*now.enemies, *rivals.towns]):
        if rival in asked or rival in now.allies or f"DECLARE {rival} ENEMY" in now.orders:
            continue
        is_due = is_time or rivals.is_beating_us(rival)
        if is_time and worth_of_alliance(rivals, rival) > 0:
            now.say(f"OFFER ALLIANCE TO {rival}")
            rivals.partners.add(rival)
        elif rival in now.enemies and is_due and worth_of_peace(rivals, rival) > 0:
            now.say(f"OFFER PEACE TO {rival}")


def _appetites(rivals: Rivals, settled: set[str]) -> dict[str, float]:
    now, weights = rivals.now, rivals.weights
    appetite = dict.fromkeys(now.enemies, 1.0)
    if now.view.turn >= weights.first_war:
        has_a_front = any(rivals.towns[enemy] for enemy in now.enemies if enemy not in settled)
        for rival in rivals.towns:
            if rival in now.strangers and rivals.may_fight(rival):
                appetite[rival] = weights.second_front if has_a_front or rivals.runaway else 1.0
    for rival in appetite:
        appetite[rival] *= 1 + min(rivals.grudge(rival), 2) / 4
    if rivals.runaway in appetite:
        appetite[rivals.runaway] = weights.runaway_appetite
    return {rival: wish for rival, wish in appetite.items() if rival not in settled}
