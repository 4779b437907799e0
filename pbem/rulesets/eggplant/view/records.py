"""The records that make up a view."""

from msgspec import Struct

from pbem.rulesets.eggplant.events import AnyEvent
from pbem.rulesets.eggplant.events.economy import Booked
from pbem.rulesets.eggplant.factions.economy import Attributes, Limits
from pbem.rulesets.eggplant.factions.prices import Price
from pbem.rulesets.eggplant.orders import UnitOrder
from pbem.rulesets.eggplant.orders.plan import Plan
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.rules.entries import Ownable
from pbem.rulesets.eggplant.rules.troops import Design, Habitat
from pbem.rulesets.eggplant.state import (
    Agenda,
    Character,
    Deed,
    Deeds,
    Domination,
    Effect,
    Ending,
    Knowledge,
    Offer,
    Stack,
    Stance,
    Work,
)


class OwnArmy(Struct):
    owner: str
    id: str
    name: str
    at: Place
    stacks: list[Stack]
    route: list[Place]
    plan: Plan
    supports: Place
    intent: str
    razing: str
    goal: Place
    agenda: Agenda | None
    ts: int
    upkeep: int
    speed: int


class OwnFaction(Struct):
    """The player's own faction, as shown in the view."""

    # Keep these names the same as Faction's. The order check converts this record to a Faction.
    id: str
    name: str
    race: str
    habitat: Habitat
    home_terrain: str
    traits: dict[str, int]
    treasury: int
    stock: dict[str, int]
    morale: int
    corruption: int
    capital: Place
    leader: str
    stances: dict[str, Stance]
    designs: dict[str, Design]
    armies: dict[str, OwnArmy]
    characters: dict[str, Character]
    queue: list[Work]
    works_ordered: int
    kept_orders: list[UnitOrder]
    effects: list[Effect]
    enchantments: list[str]
    talks: dict[Place, int | None]
    feuds: list[Place]
    peace_until: dict[str, int]
    offers: list[Offer]
    accounts: dict[str, dict[Deed, Deeds]]
    demand: dict[str, int]
    turns_without_town: int
    destroyed: bool
    teammates: list[str]
    other_races: list[str] = []
    found: list[tuple[Place, str]] = []

    def may_buy(self, entry: Ownable) -> bool:
        return entry.is_for([self.id, self.race, *self.other_races])


class OwnTown(Struct):
    at: Place
    name: str
    limits: Limits
    counts: bool  # towards victory


class Forecast(Struct):
    """Next turn's attributes, income and upkeep, before any dice are rolled."""

    attributes: Attributes
    income: int
    upkeep: int


class Rival(Struct, gc=False):
    id: str
    name: str
    race: str
    destroyed: bool
    my_stance: Stance
    their_stance: Stance


class Captive(Struct):
    owner: str
    id: str
    name: str
    kind: str
    captor: str
    held_at: Place  # "" to all but the captor


class Facts(Struct):
    """The fields of a View. They are a class of their own so that digest.py can import them."""

    turn: int
    width: int
    height: int
    faction: OwnFaction
    land: list[Place]
    towns: list[OwnTown]
    forecast: Forecast
    knows: Knowledge
    rivals: list[Rival]
    captives: list[Captive]  # those that it holds, and its own that others hold
    ledger: list[Booked]
    events: list[AnyEvent]
    offers_made: list[Offer]
    prices: dict[str, Price]
    domination: Domination | None
    ending: Ending | None
    rules: Rules
