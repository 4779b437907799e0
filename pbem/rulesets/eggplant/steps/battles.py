"""Steps 7, 11 and 14. Fights the turn's battles with `battle.fight`, and applies the results."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from itertools import count

from msgspec import Struct, structs

from pbem.core.events import because
from pbem.rulesets.eggplant.armies import casualties, forces
from pbem.rulesets.eggplant.armies.raiders import newly_raided
from pbem.rulesets.eggplant.battle.fight import fight
from pbem.rulesets.eggplant.battle.lineup import Force, Ground, Side
from pbem.rulesets.eggplant.battle.record import Battle, ForceRecord, SideRecord
from pbem.rulesets.eggplant.events.war import (
    ArmyLost,
    BattleFought,
    BattleSeen,
    CharacterFell,
    Retreated,
    SeenSide,
)
from pbem.rulesets.eggplant.factions.characters import as_officer
from pbem.rulesets.eggplant.factions.prisoners import capture
from pbem.rulesets.eggplant.map import ownership
from pbem.rulesets.eggplant.orders.matching import unit_number
from pbem.rulesets.eggplant.places import Place, map_order
from pbem.rulesets.eggplant.rules import FORT
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.state import WILD, Army, Character, Stack
from pbem.rulesets.eggplant.steps import sides
from pbem.rulesets.eggplant.steps.agendas import stand_down
from pbem.rulesets.eggplant.steps.sides import Camp
from pbem.rulesets.eggplant.steps.sieges import town_defence
from pbem.rulesets.eggplant.turn import Turn


def fight_magical_battles(turn: Turn) -> None:
    _fight_in(turn, "magical battle", newly_raided(turn))


def fight_battles(turn: Turn) -> None:
    owners: dict[Place, set[str]] = defaultdict(set)
    for army in turn.all_armies():
        owners[army.at].add(army.owner)
    _fight_in(turn, "battle", [place for place, there in owners.items() if len(there) > 1])


def fight_event_battles(turn: Turn) -> None:
    _fight_in(turn, "event battle", newly_raided(turn))


class _Contingent(Struct):
    """One army and its characters in a battle."""

    force: Force
    army: Army | None  # None for characters who defend a town without an army
    characters: list[Character]


def _fight_in(turn: Turn, step: str, places: Iterable[Place]) -> None:
    places = sorted(places, key=map_order)
    if not places:
        return
    ready = _ready_to_support(turn)
    characters = turn.characters_by_place()
    for place in places:
        supporters = [army for army in ready[place] if sides.can_enter(turn, army, place)]
        for number in count(1):
            camps = sides.take_sides(turn, place, supporters)
            if camps is None:
                break
            fought = {army.key for camp in camps for army in camp.armies}
            supporters = [army for army in supporters if army.key not in fought]
            bystanders = [c for c in characters[place] if not c.army and _is_in_play(turn, c)]
            _Engagement(turn, place, camps, bystanders).fight(step, number)


def _ready_to_support(turn: Turn) -> dict[Place, list[Army]]:
    ready: dict[Place, list[Army]] = defaultdict(list)
    is_engaged = cache(partial(sides.faces_enemies, turn))
    for army in turn.all_armies():
        if army.supports and army.key not in turn.paths and not is_engaged(army.owner, army.at):
            ready[army.supports].append(army)
    return ready


def _is_in_play(turn: Turn, character: Character) -> bool:
    return character.id in turn.state.factions[character.owner].characters


class _Engagement:
    def __init__(
        self, turn: Turn, place: Place, camps: tuple[Camp, Camp], bystanders: list[Character]
    ) -> None:
        self.turn, self.place, self.bystanders = turn, place, bystanders
        self.region = turn.regions[place]
        defender = sides.defender(turn, place, camps)
        first, second = sorted(camps, key=lambda camp: (camp is defender, camp.principal))
        self.camps = first, second
        self.ground = self._ground(defender)
        self.contingents = [[self._muster(army) for army in camp.armies] for camp in self.camps]
        self._add_lone_defenders()

    def _ground(self, defender: Camp | None) -> Ground:
        terrain = self.turn.rules.terrain[self.region.terrain]
        ground = Ground(terrain.medium, terrain.dark, terrain.no_cavalry)
        if defender is None:
            return ground
        if not sides.holds_town(self.turn, self.place, defender.principal):
            return structs.replace(ground, defender="field", defence=terrain.defence)
        return structs.replace(
            ground,
            defender="fort" if FORT in self.region.buildings else "town",
            defence=town_defence(self.turn.rules, self.region),
        )

    def _muster(self, army: Army) -> _Contingent:
        turn, supporting = self.turn, army.at != self.place
        origin = army.at if supporting else sides.came_from(turn, army)
        from_the_sea = origin is not None and casualties.at_sea(turn, origin)
        stacks = sorted(army.stacks, key=lambda stack: stack.design.name)
        force = Force(
            tuple((stack.design, stack.count) for stack in stacks),
            plan=army.plan,
            faction=army.owner,
            name="" if army.owner in WILD else army.id,
            landed=from_the_sea and self.ground.medium != "water",
            afloat=casualties.at_sea(turn, army.at),
            supporting=supporting,
        )
        return self._add_officers(force, army, turn.riders(army))

    def _add_officers(
        self, force: Force, army: Army | None, characters: list[Character]
    ) -> _Contingent:
        if characters:
            faction = self.turn.state.factions[force.faction]
            characters = sorted(characters, key=lambda character: unit_number(character.id))
            officers = tuple(as_officer(character, faction) for character in characters)
            hated = faction.subjects(TraitName.RACIAL_ENEMY)
            force = structs.replace(
                force, officers=officers, race=faction.race, racial_enemies=hated
            )
        return _Contingent(force, army, characters)

    def _add_lone_defenders(self) -> None:
        """Adds lone characters to the defenders when their faction's town is attacked.

        A lone character is one who is not in an army.
        """
        turn, owner = self.turn, self.region.owner
        attackers, defenders = self.camps
        townsfolk = [character for character in self.bystanders if character.owner == owner]
        if self.ground.town and townsfolk and turn.hostile(owner, attackers.principal, self.place):
            main = max(defenders.armies, key=lambda army: forces.strength(turn.rules, army.stacks))
            force = Force((), plan=main.plan, faction=owner)
            self.contingents[1].append(self._add_officers(force, None, townsfolk))

    def _side(self, index: int) -> Side:
        turn, place, camp = self.turn, self.place, self.camps[index]
        at_home = sides.holds_town(turn, place, camp.principal)
        exits = sides.ways_out(turn, (army for army in camp.armies if army.at == place))
        return Side(
            tuple(contingent.force for contingent in self.contingents[index]),
            way_out=any(refuge for _, refuge in exits),
            friendly=at_home or turn.friendly(camp.principal, place),
            unled=camp.principal in WILD,
            takes_prisoners=camp.principal not in WILD,
        )

    def fight(self, step: str, number: int) -> None:
        rules, dice = self.turn.rules, self.turn.dice(step, self.place, number)
        battle = fight(
            rules.troops, rules.battle, (self._side(0), self._side(1)), self.ground, dice
        )
        self._report(battle)
        leaving = []
        for index, side in enumerate(battle.sides):
            for contingent, record in zip(self.contingents[index], side.forces, strict=True):
                self._stop_orders(contingent)
                self._lose_characters(contingent, record, enemy=self.camps[1 - index].principal)
                if army := contingent.army:
                    self._lose_troops(army, contingent.force, record)
                    if side.fate == "leaves" and army.stacks and army.at == self.place:
                        leaving.append(army)
        for army, refuge in sides.ways_out(self.turn, leaving):
            self._retreat(army, refuge)

    def _report(self, battle: Battle) -> None:
        turn, place, town = self.turn, self.place, ownership.town_name(self.region)
        fighters = [force.faction for side in battle.sides for force in side.forces]
        principals = self.camps[0].principal, self.camps[1].principal
        turn.tell(BattleFought(place, self.region.terrain, town, principals, battle), *fighters)

        witnesses = {self.region.owner, *(army.owner for army in turn.armies_at(place))}
        witnesses.update(character.owner for character in self.bystanders)
        for handle in set(fighters) - set(WILD):
            stances = turn.state.factions[handle].stances
            witnesses.update(other for other in stances if turn.allied(handle, other))
        first, second = map(_as_seen, self.camps, battle.sides)
        turn.tell(BattleSeen(place, town, (first, second)), *sorted(witnesses - set(fighters)))

    def _stop_orders(self, contingent: _Contingent) -> None:
        for unit in (contingent.army, *contingent.characters):
            if unit:
                self.turn.setbacks[unit.key] = because("fought")

    def _lose_characters(self, contingent: _Contingent, record: ForceRecord, enemy: str) -> None:
        turn = self.turn
        for character, officer in zip(contingent.characters, record.officers, strict=True):
            if officer.fortune in ("unhurt", "wounded"):
                continue
            fell = CharacterFell(character.id, character.name, self.place, officer.fortune, enemy)
            turn.tell(fell, character.owner)
            if officer.fortune == "captured":
                capture(turn, character, turn.state.factions[enemy])
            else:
                turn.remove_character(character)

    def _lose_troops(self, army: Army, force: Force, record: ForceRecord) -> None:
        left = {design: s.left for (design, _), s in zip(force.stacks, record.stacks, strict=True)}
        army.stacks = [Stack(s.design, left[s.design]) for s in army.stacks if left[s.design]]
        if not army.stacks:
            self.turn.tell(ArmyLost(army.id, self.place, trapped=False), army.owner)
            self.turn.remove_army(army)

    def _retreat(self, army: Army, refuge: Place | None) -> None:
        if refuge:
            stand_down(army)
            self.turn.setbacks[army.key] = because("had_to_flee")
            self.turn.relocate(army, refuge)
            self.turn.tell(Retreated(army.id, self.place, refuge), army.owner)
        else:
            self.turn.tell(ArmyLost(army.id, self.place, trapped=True), army.owner)
            casualties.break_up(self.turn, army)


def _as_seen(camp: Camp, side: SideRecord) -> SeenSide:
    stacks = [stack for force in side.forces for stack in force.stacks]
    elements = sum(stack.count for stack in stacks)
    return SeenSide(
        tuple(camp.factions), elements, elements - sum(s.left for s in stacks), side.fate
    )
