"""Events about offers, peace, betrayal and the countdown to victory by domination."""

from pbem.core.events import Event
from pbem.rulesets.eggplant.state import Offer


class Offered(Event, frozen=True):
    offer: Offer


class BargainStruck(Event, frozen=True):
    offer: Offer


class BargainFailed(Event, frozen=True):
    """An offer was accepted, but the faction that made it could not pay."""

    offer: Offer


class OfferLapsed(Event, frozen=True):
    offer: Offer


class PeaceAgreed(Event, frozen=True):
    first: str
    second: str
    last_turn: int


class Betrayed(Event, frozen=True):
    """A faction declared war on its ally, or left the alliance during an agreed peace."""

    by: str
    ally: str


class Dominates(Event, frozen=True):
    faction: str
    towns: int
    turns_left: int


class DominationBroken(Event, frozen=True):
    faction: str
    turns_left: int


DealingsEvent = (
    Offered
    | BargainStruck
    | BargainFailed
    | OfferLapsed
    | PeaceAgreed
    | Betrayed
    | Dominates
    | DominationBroken
)
