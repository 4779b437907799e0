"""Every kind of event, with one module for each subject.

The text that players read for each event is in templates/eggplant/events*.toml.
"""

from msgspec import structs

from pbem.core.events import Event, OrderFailed, because
from pbem.rulesets.eggplant.events.dealings import DealingsEvent
from pbem.rulesets.eggplant.events.economy import EconomyEvent
from pbem.rulesets.eggplant.events.intrigue import IntrigueEvent
from pbem.rulesets.eggplant.events.land import IntentFailed, LandEvent, PrisonerPassed, TownFound
from pbem.rulesets.eggplant.events.magic import MagicEvent, SendingFared
from pbem.rulesets.eggplant.events.war import ArmySighted, Besieged, WarEvent

AnyEvent = (
    OrderFailed | EconomyEvent | IntrigueEvent | LandEvent | WarEvent | MagicEvent | DealingsEvent
)


def as_first_released(event: Event) -> Event | None:
    """Converts an event to its form in release 1.0.0. Returns None for a newer kind of event."""
    match event:
        case ArmySighted() | PrisonerPassed() | SendingFared() | TownFound():
            return None
        case Besieged():
            return structs.replace(event, owner="", by=())
        case IntentFailed() if event.reason.code == "rival_claim":
            return structs.replace(event, reason=because("rival_claim"))
    return event
