"""Sorts a view's events by how much they matter to the player, for the sections of a report."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from pbem.core.events import Event, OrderFailed
from pbem.rulesets.eggplant.events import dealings, economy, intrigue, land, magic, war
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import TOWN
from pbem.rulesets.eggplant.state import WILD, SeenArmy
from pbem.rulesets.eggplant.view.records import Facts

_LOSSES = {
    land.CapitalFell, land.Homeless, land.RegionLost, land.CharacterDrowned,
    war.CharacterFell, intrigue.Defected, magic.RaidersCame, dealings.Betrayed,
}  # fmt: skip
_HEADLINES = {
    land.GameOver, land.FactionDestroyed, land.Declared, land.NewLeader, land.Razed, land.Freed,
    land.PrisonerPassed, war.BattleSeen, intrigue.Unmasked, magic.RitualCast, magic.SendingFared,
    intrigue.Executed, magic.DispelTried, magic.EnchantmentEnded, magic.EnchantmentHolds,
    land.WarBegan, land.PeaceMade, land.TownFell, war.Besieged, dealings.BargainStruck,
    dealings.BargainFailed, dealings.PeaceAgreed, dealings.Dominates, dealings.DominationBroken,
    land.TownFound,
}  # fmt: skip
_ALARMS = {
    OrderFailed, economy.Hunger, economy.Famine, economy.Deserted, economy.FellIntoRuin,
    economy.QualityLost, economy.WorkLost, land.Blocked, land.Drowned, land.IntentFailed,
    war.ArmyLost, war.Retreated, magic.RaidersPlundered, intrigue.Fled, intrigue.Spotted,
    magic.MoraleMoved, intrigue.BuildingFound,
    intrigue.Unrest, intrigue.Robbed, intrigue.Attacked, land.OrdersStopped,
}  # fmt: skip
_ROLLS = {economy.Income, economy.Stewardship, economy.Harvest, economy.Gathered}


class Host(NamedTuple):
    """All the armies that one owner has in one region."""

    owner: str
    at: Place
    armies: list[SeenArmy]

    @property
    def name(self) -> str:
        """Returns a name for these armies, such as "bandits" or "abysia.A1, A3"."""
        numbers = ", ".join(army.id for army in self.armies)
        # A player can copy "abysia.A1, A3" into an #odds question.
        return self.owner if self.owner in WILD else f"{self.owner}.{numbers}"

    @property
    def ts(self) -> int:
        return sum(army.ts for army in self.armies)

    @property
    def troops(self) -> Counter[str]:
        counts = Counter[str]()
        for army in self.armies:
            for stack in army.troops:
                counts[stack.name] += stack.count
        return counts


def as_hosts(armies: Iterable[SeenArmy]) -> list[Host]:
    together: dict[tuple[str, Place], list[SeenArmy]] = {}
    for army in armies:
        together.setdefault((army.owner, army.at), []).append(army)
    return [Host(owner, at, group) for (owner, at), group in together.items()]


class News:
    """A view's events, sorted into a list for each section of the report."""

    def __init__(self, view: Facts, allies: Collection[str], known: Collection[str]) -> None:
        self._me, self._allies, self._known = view.faction.id, allies, set(known)
        # Moves and battles are left out, as the report shows them separately.
        events = [e for e in view.events if type(e) is not land.Moved]
        self._cast = {e.ritual for e in events if type(e) is magic.RitualCast}
        self._battles = [e for e in events if type(e) is war.BattleFought]
        self._raided = {e.at for e in events if type(e) is magic.RaidersCame}
        self.losses: list[Event] = []  # with wars declared on the player
        self.headlines: list[Event] = []
        self.sightings: list[Event] = []
        self._appeared: list[Event] = []
        self._lost_from_sight: list[Event] = []
        self.alarms: list[Event] = []
        self.others: list[Event] = []
        self.routine: list[Event] = []  # these and the rolls ask for no decision
        self.rolls: list[Event] = []
        self.enchantments = [e for e in events if type(e) is magic.EnchantmentHolds]
        for event in events:
            if type(event) is not war.BattleFought:
                self._list_for(event).append(event)

    @property
    def appeared(self) -> list[Host]:
        """Lists the foreign armies that came into sight, but were not seen moving."""
        return as_hosts(e.army for e in self._appeared if isinstance(e, war.ArmySighted))

    @property
    def lost_from_sight(self) -> list[Host]:
        return as_hosts(e.army for e in self._lost_from_sight if isinstance(e, war.ArmySighted))

    @property
    def unanswered(self) -> list[Place]:
        """Lists the places where prospecting failed, so a deposit may still be hidden there."""
        tries = (e for e in self.routine if isinstance(e, intrigue.Prospected))
        return list(dict.fromkeys(e.at for e in tries if not e.roll.succeeded))

    def _list_for(self, event: Event) -> list[Event]:
        if self._is_routine(event):
            return self.routine
        if isinstance(event, war.ArmySighted):
            if event.in_sight and not event.was_at and len(event.path) == 1:
                return self._appeared
            is_lost = not event.in_sight and set(event.path) <= {event.was_at}
            return self._lost_from_sight if is_lost else self.sightings
        if self._is_loss(event):
            return self.losses
        if self._is_headline(event):
            return self.headlines
        if type(event) in _ALARMS:
            return self.alarms
        return self.rolls if type(event) in _ROLLS else self.others

    def _is_routine(self, event: Event) -> bool:
        match event:
            case war.ArmySighted():
                army = event.army
                is_told = army.owner in WILD and army.at in self._raided
                return is_told or army.owner in self._allies or self._was_destroyed(event)
            case land.WarBegan(first, second) | land.PeaceMade(first, second):
                return not self._is_foreign_news(first, second)
            case land.TownFell():
                return not self._is_foreign_news(event.former_owner, event.to)
            case magic.EnchantmentHolds():
                return event.enchantment not in self._cast
            case intrigue.Sneaked():
                return event.contest.margin > 0
            case intrigue.Prospected():
                return not event.deposit
            case intrigue.Inquired():  # what it learnt is told next
                return event.roll.succeeded or not event.asker
        return type(event) in (economy.Recruited, land.Pinned, dealings.Offered)

    def _was_destroyed(self, sighting: war.ArmySighted) -> bool:
        """Whether the army lost all its troops in one of the player's own battles."""
        army = sighting.army
        return not sighting.in_sight and any(
            force.stacks and not any(stack.left for stack in force.stacks)
            for fought in self._battles
            if fought.at == army.at
            for side in fought.battle.sides
            for force in side.forces
            if force.faction == army.owner and force.name in ("", army.id)
        )

    def _is_foreign_news(self, *factions: str) -> bool:
        """Whether news about `factions` is foreign news to the player.

        The player must know at least one of these factions, and must not be among them.
        """
        return self._me not in factions and not self._known.isdisjoint(factions)

    def _is_loss(self, event: Event) -> bool:
        match event:
            case land.Declared():
                return event.towards == self._me and event.stance == "enemy"
            case land.Razed() | intrigue.Executed():
                return event.by != self._me
            case war.Besieged():
                return self._me not in event.by
            case intrigue.Fled():
                return not event.to
            case intrigue.Attacked():
                return event.outcome == "killed"
        return type(event) in _LOSSES

    def _is_headline(self, event: Event) -> bool:
        match event:
            case land.Claimed():
                return bool(event.town)
            case economy.Built():
                return event.building == TOWN
            case economy.Gifted():
                return event.gift.code == "gift_of_region"
            case intrigue.Negotiated():
                return event.joined
            case magic.TroopsJoined():  # by a ritual, rather than by chance
                return bool(self._cast)
            case intrigue.Swayed():
                return bool(event.number)
        return type(event) in _HEADLINES
