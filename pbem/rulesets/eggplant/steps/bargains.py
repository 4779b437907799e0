"""OFFER and ACCEPT: deals between factions (a house rule).

An offer is sent at the end of a turn, and may be accepted at the start of a later one.
"""

from collections import Counter

from msgspec import structs

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.events.dealings import (
    BargainFailed,
    BargainStruck,
    Offered,
    OfferLapsed,
)
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.map import ownership
from pbem.rulesets.eggplant.orders.matching import look_up
from pbem.rulesets.eggplant.rules import MONEY
from pbem.rulesets.eggplant.state import Faction, Lot, Offer, Pact
from pbem.rulesets.eggplant.steps import stances
from pbem.rulesets.eggplant.turn import Turn

# Making an offer


def send_offers(turn: Turn) -> None:
    """Drops the offers that have expired, and delivers this turn's new ones."""
    for faction in turn.factions:
        let_lapse(turn, [offer for offer in faction.offers if offer.last_turn <= turn.number])
    for faction in turn.factions:
        drafts: dict[str, Offer] = {}
        for order in turn.take(faction, orders.MakeOffer):
            draft = draft_offer(turn, faction, order)
            if isinstance(draft, Reason):
                turn.fail(faction.id, order, draft)
            else:
                # Only the last offer to each rival is sent.
                drafts[draft.to] = draft
        for draft in drafts.values():
            receiver = turn.state.factions[draft.to]
            receiver.offers_received += 1
            receiver.offers.append(structs.replace(draft, number=receiver.offers_received))
            turn.tell(Offered(draft), faction.id)


def let_lapse(turn: Turn, offers: list[Offer]) -> None:
    for offer in offers:
        turn.state.factions[offer.to].offers.remove(offer)
        turn.tell(OfferLapsed(structs.replace(offer, number=0)), offer.by)


def draft_offer(turn: Turn, faction: Faction, order: orders.MakeOffer) -> Offer | Reason:
    """Builds the Offer that an OFFER order describes, or returns why the order is invalid.

    It uses only what the sender knows.
    """
    if not turn.rules.settings.offer_turns:
        return because("no_bargains")
    rival = lookup.rival_named(turn, faction, order.to)
    if isinstance(rival, Reason):
        return rival
    gives, asks = _lot(turn, faction, order.gives), _lot(turn, faction, order.asks)
    if isinstance(gives, Reason):
        return gives
    if isinstance(asks, Reason):
        return asks
    kinds = {term.kind for term in (*order.gives, *order.asks)}
    pact: Pact = "alliance" if "alliance" in kinds else "peace" if "peace" in kinds else ""
    if not pact and gives == asks == Lot():
        return because("empty_offer")
    if (gives.land or asks.land) and not turn.allied(faction.id, rival.id):
        return because("not_an_ally", faction=rival.id)
    last_turn = turn.number + turn.rules.settings.offer_turns
    offer = Offer(faction.id, rival.id, gives, asks, pact, last_turn)
    return _why_not_cede(turn, faction, gives) or offer


def _lot(turn: Turn, faction: Faction, terms: tuple[orders.Term, ...]) -> Lot | Reason:
    goods: Counter[str] = Counter()
    money, land = 0, {}
    for term in terms:
        if term.kind == "money":
            money += faction.treasury if term.amount is None else term.amount
        elif term.kind == "goods":
            name = look_up(term.name, turn.rules.goods, "resource")
            if isinstance(name, Reason):
                return name
            goods[name] += faction.stock.get(name, 0) if term.amount is None else term.amount
        elif term.kind == "region":
            place = lookup.place_named(turn, faction, term.name)
            if isinstance(place, Reason):
                return place
            known = turn.land[faction.id].get(place) or faction.knows.regions[place]
            land[place] = ownership.town_name(known)
    return Lot(money, dict(+goods), land)


def why_not_pay(faction: Faction, lot: Lot) -> Reason | None:
    lacking = [name for name, amount in lot.goods.items() if faction.stock.get(name, 0) < amount]
    if faction.treasury < lot.money:
        lacking.append(MONEY)
    return because("cannot_honour", what=lacking[0]) if lacking else None


def _why_not_cede(turn: Turn, faction: Faction, lot: Lot) -> Reason | None:
    for place, town in lot.land.items():
        if place not in turn.land[faction.id]:
            return because("not_your_region", place=place)
        if place == faction.capital:
            return because("keep_capital")
        if bool(town) != bool(turn.regions[place].town):
            return because("not_as_offered", place=place)
    return None


# Accepting one


def accept_offers(turn: Turn) -> None:
    turn.obey({orders.Accept: _accept})


def _accept(turn: Turn, faction: Faction, order: orders.Accept) -> Reason | None:
    """Carries out an ACCEPT, or returns why the faction cannot accept the offer."""
    if not turn.rules.settings.offer_turns:
        return because("no_bargains")
    offer = next((offer for offer in faction.offers if offer.number == order.number), None)
    if offer is None:
        return because("no_such_offer", number=order.number)
    sender = turn.state.factions[offer.by]
    if (offer.gives.land or offer.asks.land) and not turn.allied(faction.id, sender.id):
        return because("not_an_ally", faction=sender.id)
    if reason := why_not_pay(faction, offer.asks) or _why_not_cede(turn, faction, offer.asks):
        return reason

    faction.offers.remove(offer)
    has_failed = why_not_pay(sender, offer.gives) or _why_not_cede(turn, sender, offer.gives)
    result = BargainFailed if has_failed else BargainStruck
    turn.tell(result(offer), faction.id)
    turn.tell(result(structs.replace(offer, number=0)), sender.id)
    if not has_failed:
        _hand_over(turn, sender, faction, offer.gives)
        _hand_over(turn, faction, sender, offer.asks)
        if offer.pact:
            _make_pact(turn, sender, faction, offer.pact)
    return None


def _hand_over(turn: Turn, giver: Faction, receiver: Faction, lot: Lot) -> None:
    paid = {name: -amount for name, amount in lot.goods.items()}
    turn.book(giver, because("bargain_with", faction=receiver.id), -lot.money, paid)
    turn.book(receiver, because("bargain_with", faction=giver.id), lot.money, lot.goods)
    for place in lot.land:
        ownership.cede(turn, place, receiver.id)


def _make_pact(turn: Turn, first: Faction, second: Faction, pact: Pact) -> None:
    """Makes a peace or an alliance between two factions, ending any war between them at once."""
    if turn.hostile(first.id, second.id, ""):
        stances.announce_peace(turn, *sorted((first.id, second.id)))
    for faction, other in ((first, second), (second, first)):
        if pact == "alliance":
            stances.set_stance(faction, other.id, "ally")
        elif faction.stances.get(other.id) == "enemy":
            stances.set_stance(faction, other.id, "neutral")
    stances.hold_peace(turn, first.id, second.id, from_turn=turn.number)
