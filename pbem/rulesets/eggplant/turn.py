"""A turn in progress: the state that the steps change, with indexes for quick look-ups."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from msgspec import structs

from pbem.core.adjudication import Adjudication
from pbem.core.dice import Dice
from pbem.core.events import Event, Reason
from pbem.core.parsing.orders import Order
from pbem.core.ruleset import Orders
from pbem.rulesets.eggplant.events.economy import Booked
from pbem.rulesets.eggplant.orders import Action, Declare
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.state import (
    GARRISON,
    WILD,
    Army,
    Character,
    Faction,
    Region,
    Stance,
    State,
)

AnOrder = TypeVar("AnOrder", bound=Order)
AnAction = TypeVar("AnAction", bound=Action)
# A handler carries out an order, or returns the reason that it failed.
Handler = Callable[["Turn", Faction, Any], Reason | None]


class Turn(Adjudication[State]):
    def __init__(self, state: State, orders: Orders, dice: Dice) -> None:
        super().__init__(state, orders, dice)
        self.rules = state.rules
        self.regions = state.regions

        self.factions = [faction for faction in state.factions.values() if not faction.destroyed]
        # The orders that no step has taken yet.
        self.waiting = {f.id: [*f.kept_orders, *orders.get(f.id, ())] for f in self.factions}
        stances = {
            (handle, order.faction): order.stance
            for handle, given in self.waiting.items()
            for order in given
            if isinstance(order, Declare)
        }
        # Who is declaring war on whom. The war begins next turn.
        self.wars_to_come = {pair for pair, stance in stances.items() if stance == "enemy"}
        self.known_towns: dict[str, dict[Place, str]] = {}  # a cache of town names, by faction
        self.hazards: dict[str, tuple[frozenset[Place], ...]] = {}  # a cache for routes, likewise
        self.land: dict[str, dict[Place, Region]] = {handle: {} for handle in state.factions}
        for place, region in state.regions.items():
            if region.owner:
                self.land[region.owner][place] = region
        self._armies_at: dict[Place, dict[str, Army]] = defaultdict(dict)
        for army in self.all_armies():
            self._armies_at[army.at][army.key] = army

        # What one step leaves for a later one. Units are known by their keys.
        self.stances_in_force: dict[str, dict[str, Stance]] = {}  # as they were before DECLARE
        self.new_capitals: set[str] = set()
        self.starving: set[str] = set()
        self.upkeep_saved: dict[str, int] = {}  # percent
        self.ordered_by: dict[tuple[str, str], Order] = {}  # by faction and queue number
        self.actions: dict[str, Action] = {}  # each character's action, other than moving
        self.exposed: dict[str, Place] = {}  # characters who tried to hide there, and were seen
        self.harm_suffered: Counter[tuple[str, str]] = Counter()  # by faction and kind
        self.questioned: set[str] = set()
        self.pupils: set[str] = set()
        self.pinned: set[str] = set()
        self.setbacks: dict[str, Reason] = {}  # what stops a unit's lasting orders
        self.scouted: dict[str, set[Place]] = defaultdict(set)  # what scouts are bound to see
        self.paths: dict[str, list[Place]] = {}  # where each unit has been, if it has moved
        # Each army that has moved, as it was in each region on its way.
        self.tracks: dict[str, list[Army]] = defaultdict(list)
        self.visited: dict[str, list[Place]] = defaultdict(list)  # by faction
        self.glimpsed: dict[str, list[Place]] = defaultdict(list)  # seen without their neighbours

    @property
    def number(self) -> int:
        return self.state.turn

    # Orders and events

    def take(self, faction: Faction, *kinds: type[AnOrder]) -> list[AnOrder]:
        """Removes and returns the faction's waiting orders of these kinds, first to last."""
        waiting = self.waiting[faction.id]
        taken = [order for order in waiting if isinstance(order, kinds)]
        if taken:
            waiting[:] = [order for order in waiting if not isinstance(order, kinds)]
        return taken

    def obey(self, handlers: Mapping[type[Order], Handler], retry: Collection[str] = ()) -> None:
        """Carries out the waiting orders whose types have a function in `handlers`.

        A handler returns a reason if the order fails. If that reason's code is in `retry`, the
        order keeps waiting instead.
        """
        for faction in self.factions:
            for order in self.take(faction, *handlers):
                reason = handlers[type(order)](self, faction, order)
                if reason and reason.code in retry:
                    self.waiting[faction.id].append(order)
                elif reason:
                    self.fail(faction.id, order, reason)

    def acting(self, *kinds: type[AnAction]) -> list[tuple[Faction, Character, AnAction]]:
        """Lists (faction, character, action) for this turn's actions of the given kinds."""
        return [
            (faction, character, action)
            for faction in self.factions
            for character in faction.characters.values()
            if isinstance(action := self.actions.get(character.key), kinds)
        ]

    def acting_by_lot(
        self, step: str, *kinds: type[AnAction]
    ) -> list[tuple[Faction, Character, AnAction]]:
        """Like `acting`, but lists the characters in random order."""
        actors = self.acting(*kinds)
        # Each character rolls his own dice, so one player's orders cannot reshuffle the others.
        # `step` makes each step of the turn shuffle differently.
        return sorted(actors, key=lambda actor: self.dice(step, actor[1].key).die(2**32))

    def tell(self, event: Event, *players: str) -> None:
        """Sends an event to each of these players once. Skips non-players such as "bandits"."""
        if told := [handle for handle in dict.fromkeys(players) if handle and handle not in WILD]:
            super().tell(event, *told)

    # A faction's attributes

    def book(
        self, faction: Faction, cause: Reason, money: int = 0, goods: Mapping[str, int] = {}
    ) -> None:
        """Changes a faction's money and goods, and records that in its ledger.

        All such changes must go through this method.
        """
        changed = {name: amount for name, amount in goods.items() if amount}
        faction.treasury += money
        for name, amount in changed.items():
            faction.stock[name] = faction.stock.get(name, 0) + amount
        if money or changed:
            self.tell(Booked(cause, money, changed), faction.id)

    def shift_morale(self, faction: Faction, by: int) -> None:
        scale = self.rules.morale
        faction.morale = min(max(faction.morale + by, scale.lowest), scale.highest)

    def shift_corruption(self, faction: Faction, by: int) -> None:
        scale, shift = self.rules.corruption, faction.level(TraitName.CORRUPTION_SHIFT)
        lowest, highest = scale.lowest + shift, scale.highest + shift
        faction.corruption = min(max(faction.corruption + by, lowest), highest)

    # Who is with whom

    def allied(self, a: str, b: str) -> bool:
        """Whether `a` and `b` have each declared the other an ally. A faction is its own ally."""
        factions = self.state.factions
        if a == b or a not in factions or b not in factions:
            return a == b
        return factions[a].stances.get(b) == factions[b].stances.get(a) == "ally"

    def hostile(self, a: str, b: str, at: Place) -> bool:
        """Whether the armies of the owners `a` and `b` would fight each other in a region."""
        factions = self.state.factions
        if a in factions and b in factions:
            return "enemy" in (factions[a].stances.get(b), factions[b].stances.get(a))
        player, other = (a, b) if a in factions else (b, a)
        if player not in factions or not other:
            return a != b and a in WILD and b in WILD
        # A neutral town's garrison fights only the factions that have provoked it.
        return other != GARRISON or at in factions[player].feuds

    def peace_forbids_war(self, by: str, against: str) -> bool:
        """Whether an agreed peace would stop `by` from going to war with `against` next turn."""
        if self.state.domination and self.state.domination.faction == against:
            return False
        return self.state.factions[by].peace_until.get(against, 0) > self.number

    def friendly(self, handle: str, place: Place) -> bool:
        return self.allied(handle, self.regions[place].owner)

    # The map

    def change(self, place: Place, **fields: object) -> Region:
        old = self.regions[place]
        new = self.regions[place] = structs.replace(old, **fields)
        if old.owner and old.owner != new.owner:
            del self.land[old.owner][place]
            self.glimpsed[old.owner].append(place)
        if new.owner:
            self.land[new.owner][place] = new
        return new

    def towns(self, faction: Faction) -> list[Place]:
        """The faction's towns, oldest first."""
        land = self.land[faction.id]
        towns = [(region.town.founded, place) for place, region in land.items() if region.town]
        return [place for _, place in sorted(towns)]

    # Armies and characters

    def all_armies(self) -> list[Army]:
        players = [army for faction in self.factions for army in faction.armies.values()]
        return [*players, *self.state.wild.values()]

    def armies_at(self, place: Place) -> list[Army]:
        return list(self._armies_at[place].values()) if place in self._armies_at else []

    def characters_by_place(self) -> dict[Place, list[Character]]:
        found = defaultdict(list)
        for faction in self.factions:
            for character in faction.characters.values():
                found[character.at].append(character)
        return found

    def riders(self, army: Army) -> list[Character]:
        faction = self.state.factions.get(army.owner)
        return [c for c in faction.characters.values() if c.army == army.id] if faction else []

    def add_army(self, army: Army) -> Army:
        if army.owner in WILD:
            self.state.wild[army.key] = army
        else:
            self.state.factions[army.owner].armies[army.id] = army
        self._armies_at[army.at][army.key] = army
        return army

    def remove_army(self, army: Army) -> None:
        """Removes an army. The characters who rode with it stay, on their own."""
        for character in self.riders(army):
            character.army = ""
        if army.owner in WILD:
            del self.state.wild[army.key]
        else:
            del self.state.factions[army.owner].armies[army.id]
        del self._armies_at[army.at][army.key]

    def relocate(self, unit: Army | Character, to: Place) -> None:
        """Moves a unit to a region. Characters who ride with an army move with it."""
        self.paths.setdefault(unit.key, [unit.at]).append(to)
        self.visited[unit.owner].append(to)
        if isinstance(unit, Army):
            self._leave_tracks(unit, to)
            self._armies_at[to][unit.key] = self._armies_at[unit.at].pop(unit.key)
            for character in self.riders(unit):
                character.route = []
                self.relocate(character, to)
        unit.at = to

    def _leave_tracks(self, army: Army, to: Place) -> None:
        stacks = [structs.replace(stack) for stack in army.stacks]
        places = [to] if army.key in self.tracks else [army.at, to]
        self.tracks[army.key] += [Army(army.owner, army.id, at, stacks, army.name) for at in places]

    def remove_character(self, character: Character) -> None:
        faction = self.state.factions[character.owner]
        del faction.characters[character.id]
        self.actions.pop(character.key, None)
        if faction.leader == character.id:
            # A new leader is chosen at the end of the turn.
            faction.leader = ""
