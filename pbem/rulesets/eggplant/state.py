"""Everything that a game remembers between turns.

A player's view can hold a whole Region, Army, Character or Work. So put any secret field on `State`
itself.
"""

from functools import cached_property
from typing import Literal

from msgspec import Struct, field, msgpack, structs

from pbem.core.events import Reason
from pbem.core.parsing.words import stem
from pbem.core.ruleset import AimedEvent
from pbem.rulesets.eggplant.orders import Step, UnitOrder
from pbem.rulesets.eggplant.orders.plan import Plan
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.rules.entries import Ownable
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.rules.troops import Design, Habitat

Stance = Literal["ally", "neutral", "enemy"]
Pact = Literal["", "peace", "alliance"]
Deed = Literal[
    "war", "attack", "land", "town", "spying", "theft", "killing", "broken word", "gift", "bargain"
]

# Owners of the armies that no player has. A garrison fights only those who provoke it.
GARRISON, MONSTERS = "garrison", "monsters"
WILD = (GARRISON, MONSTERS, "bandits", "rebels")


class Town(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    race: str
    founded: int = 0
    siege: int = 0  # how many turns its present siege has lasted


class Region(Struct, frozen=True, omit_defaults=True, gc=False):
    """A region of the map. To change a region, use `Turn.change`.

    A player who sees the region can read all its fields, so put no secret here.
    """

    terrain: str
    owner: str = ""
    town: Town | None = None
    buildings: dict[str, int] = {}  # with their levels
    coast: bool = False  # land that touches water, or water that touches land
    cave: bool = False  # a way to the other level
    ruin: bool = False
    tunnels: tuple[str, ...] = ()  # underground: the directions that are not solid rock


class Stack(Struct, gc=False):
    design: Design
    count: int


class Agenda(Struct, omit_defaults=True, gc=False):
    """The unfinished part of a unit's order, when that order takes several turns.

    Such orders include ATTACK, SCOUT, a THEN sequence, and a STUDY that waits for a building.
    """

    order: str  # as it was given
    task: Step | None = None  # the step under way
    then: list[Step] = []  # the steps not yet begun


class Army(Struct, omit_defaults=True, gc=False):
    owner: str
    id: str
    at: Place
    stacks: list[Stack] = []
    name: str = ""
    route: list[Place] = []
    plan: Plan = Plan()
    supports: Place = ""
    # What it does where its route ends.
    intent: Literal["", "claim", "raze"] = ""
    razing: str = ""  # a building, or "" for all
    goal: Place = ""  # where it is bound, if the way there has to be found again each turn
    agenda: Agenda | None = None

    @property
    def key(self) -> str:
        return f"{self.owner}.{self.id}"


class Character(Struct, omit_defaults=True, gc=False):
    owner: str
    id: str
    name: str
    kind: str
    at: Place
    race: str
    fortitude: int
    will: int
    skills: dict[str, int] = {}
    qualities: list[str] = []  # includes priestly abilities
    army: str = ""  # the army that he rides with
    route: list[Place] = []
    goal: Place = ""  # as for an army
    agenda: Agenda | None = None

    @property
    def key(self) -> str:
        return f"{self.owner}.{self.id}"

    def drop_orders(self) -> None:
        self.route, self.goal, self.agenda = [], "", None


class Work(Struct, omit_defaults=True, gc=False):
    """An item in a faction's queue: a building, a character, or some elements of one design."""

    id: str
    kind: Literal["building", "troops", "character"]
    what: str
    at: Place
    cost: int  # `cost` and `resources` are for one of `count`
    resources: dict[str, int] = {}
    count: int = 1
    level: int = 1
    design: Design | None = None
    unit: str = ""  # the army to join, or the character's number
    payer: Place = ""  # the town whose limit a building outside one counts against
    ready: int = 0  # how many are paid in full
    paid: int = 0  # `paid` and `supplied` are towards the next one
    supplied: dict[str, int] = {}
    held_up: Reason | None = None

    @property
    def owed(self) -> int:
        """Returns the money that the faction must still pay for this work."""
        return self.cost * (self.count - self.ready) - self.paid


class Effect(Struct, frozen=True):
    """A temporary bonus or penalty to a faction's wealth, its food or one resource."""

    cause: str
    attribute: str
    amount: int
    last_turn: int


class SeenTroops(Struct, frozen=True, gc=False):
    name: str
    element: str
    count: int


class SeenArmy(Struct, frozen=True, omit_defaults=True, gc=False):
    owner: str
    id: str
    at: Place
    ts: int
    troops: tuple[SeenTroops, ...]
    name: str = ""

    @property
    def key(self) -> str:
        return f"{self.owner}.{self.id}"


class LastSeen(Struct, frozen=True, omit_defaults=True, gc=False):
    army: SeenArmy
    turn: int
    has_left: bool = False  # its place has been seen without it since


class SeenCharacter(Struct, frozen=True, omit_defaults=True, gc=False):
    owner: str
    id: str
    name: str
    kind: str
    at: Place
    army: str = ""


class Knowledge(Struct, gc=False):
    """What a faction has learnt of the world."""

    regions: dict[Place, Region] = {}  # each as it was when last seen
    last_seen: dict[Place, int] = {}
    # Where it has prospected: the deposit, "" for none, or None if the roll failed.
    surveys: dict[Place, str | None] = {}
    armies: list[SeenArmy] = []  # foreign armies in sight as the last turn ended
    characters: list[SeenCharacter] = []
    out_of_sight: list[LastSeen] = []  # foreign armies that it saw earlier

    def copy(self) -> "Knowledge":
        """Returns a copy with its own lists and dicts. The frozen records inside are shared."""
        return Knowledge(*(part.copy() for part in structs.astuple(self)))


class Lot(Struct, frozen=True, omit_defaults=True):
    """The money, goods and land that one side of a bargain hands over."""

    money: int = 0
    goods: dict[str, int] = {}
    land: dict[Place, str] = {}  # each with its town's name, or ""


class Offer(Struct, frozen=True, omit_defaults=True):
    by: str
    to: str
    gives: Lot
    asks: Lot
    pact: Pact
    last_turn: int  # in which it can be accepted
    number: int = 0  # counts the receiver's offers, so it is kept from the sender


class Deeds(Struct, frozen=True):
    """How often a rival has done one thing, such as attacking, and when it last did so."""

    times: int
    last_turn: int


class Domination(Struct, frozen=True):
    faction: str
    wins_on: int  # the turn, if it goes on dominating


class Faction(Struct, omit_defaults=True, dict=True):
    id: str
    name: str
    race: str
    habitat: Habitat = "land"
    home_terrain: str = ""
    traits: dict[str, int] = {}  # levels, by "Farming" or "Producer (wood)"
    treasury: int = 0
    stock: dict[str, int] = {}
    morale: int = 0
    corruption: int = 0
    capital: Place = ""
    leader: str = ""
    stances: dict[str, Stance] = {}  # neutral stances are left out
    designs: dict[str, Design] = {}
    armies: dict[str, Army] = {}
    characters: dict[str, Character] = {}
    queue: list[Work] = []
    works_ordered: int = 0
    kept_orders: list[UnitOrder] = []  # for units that are still in the queue
    effects: list[Effect] = []
    enchantments: list[str] = []
    talks: dict[Place, int | None] = {}  # contests won, by neutral town; None if talks ended
    feuds: list[Place] = []  # neutral towns whose garrisons it has provoked
    peace_until: dict[str, int] = {}  # the last turn of each agreed peace
    offers: list[Offer] = []  # made to it
    offers_received: int = 0
    accounts: dict[str, dict[Deed, Deeds]] = {}  # what each rival is known to have done to it
    demand: dict[str, int] = {}  # how many steps its trading has moved each price, up or down
    turns_dominant: int = 0
    joined: int = 0
    turns_without_town: int = 0
    destroyed: bool = False
    teammates: list[str] = []  # allies for the whole game, who win together
    other_races: list[str] = []
    found: list[tuple[Place, str]] = []  # the hidden buildings of others
    knows: Knowledge = field(default_factory=Knowledge)

    @cached_property
    def army_names(self) -> dict[str, str]:
        """Maps each army's simplified name to its id. It is cached, so it may be out of date."""
        return {stem(army.name): army.id for army in self.armies.values() if army.name}

    @property
    def races(self) -> list[str]:
        return [self.race, *self.other_races]

    def may_buy(self, entry: Ownable) -> bool:
        return entry.is_for([self.id, *self.races])

    def level(self, trait: TraitName, about: str = "") -> int:
        return self.traits.get(f"{trait} ({about})" if about else trait, 0)

    def subjects(self, trait: TraitName) -> dict[str, int]:
        """Returns the faction's level in each variety of a trait.

        For example, Producer (wood) at level 2 gives {"wood": 2}.
        """
        start = f"{trait} ("
        return {k[len(start) : -1]: v for k, v in self.traits.items() if k.startswith(start)}


class CharacterFile(Struct, frozen=True):
    id: str
    name: str
    kind: str
    at: Place
    status: str
    skills: dict[str, int]
    qualities: tuple[str, ...]


class Dossier(Struct, frozen=True):
    """A snapshot of a faction's secrets in one turn, for a spy or an interrogator to learn from."""

    turn: int = 0
    attributes: dict[str, int] = {}
    towns: dict[Place, str] = {}
    army: SeenArmy | None = None  # the strongest
    characters: list[CharacterFile] = []


class Prisoner(Struct):
    character: Character
    captor: str
    held_at: Place
    knew: Dossier = field(default_factory=Dossier)


class Ending(Struct, frozen=True):
    winners: tuple[str, ...]
    how: Literal["last standing", "towns held", "places held", "domination", "last turn"]


class State(Struct):
    rules: Rules
    width: int
    height: int
    regions: dict[Place, Region]
    factions: dict[str, Faction]
    deposits: dict[Place, str] = {}
    wild: dict[str, Army] = {}  # by key
    prisoners: list[Prisoner] = []
    turn: int = 0
    ending: Ending | None = None
    domination: Domination | None = None
    ceded: dict[Place, str] = {}  # towns that were given up without a fight, and by whom
    thefts: dict[Place, tuple[int, ...]] = {}  # the turns of those that keep a town on guard
    aimed: list[AimedEvent] = []  # the events to come

    def copy(self) -> "State":
        """Returns a copy of the state that can be changed without affecting the original."""
        # Frozen records cannot change, so they are shared rather than copied.
        return State(
            rules=self.rules,
            width=self.width,
            height=self.height,
            regions=dict(self.regions),
            factions={handle: _copy(faction) for handle, faction in self.factions.items()},
            deposits=dict(self.deposits),
            wild=msgpack.decode(msgpack.encode(self.wild), type=dict[str, Army]),
            prisoners=msgpack.decode(msgpack.encode(self.prisoners), type=list[Prisoner]),
            turn=self.turn,
            ending=self.ending,
            domination=self.domination,
            ceded=dict(self.ceded),
            thefts=dict(self.thefts),
            aimed=list(self.aimed),
        )


def _copy(faction: Faction) -> Faction:
    bare = structs.replace(faction, knows=Knowledge())
    copied = msgpack.decode(msgpack.encode(bare), type=Faction)
    copied.knows = faction.knows.copy()
    return copied
