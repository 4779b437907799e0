"""Every kind of event, by subject. templates/eggplant/events*.toml words them."""

from pbem.core.events import OrderFailed
from pbem.rulesets.eggplant.events.economy import EconomyEvent
from pbem.rulesets.eggplant.events.land import LandEvent

AnyEvent = OrderFailed | EconomyEvent | LandEvent
