"""The end of a battle: who won, pursuit, misfortunes, recovery and the elements lost."""

from collections.abc import Sequence

from msgspec import structs

from pbem.core.dice import Stream
from pbem.rulesets.eggplant.battle import strength
from pbem.rulesets.eggplant.battle.cargo import overboard
from pbem.rulesets.eggplant.battle.fighter import DESTROYED, Fighter
from pbem.rulesets.eggplant.battle.lineup import HEALING, Force, Officer
from pbem.rulesets.eggplant.battle.record import (
    Fate,
    ForceRecord,
    OfficerRecord,
    Pursuit,
    StackRecord,
)
from pbem.rulesets.eggplant.battle.strength import Stack
from pbem.rulesets.eggplant.rolls import Target, roll_against, target
from pbem.rulesets.eggplant.rules.troops import TroopRules


class Ending:
    """Works out one side's fate and final casualties after the last round."""

    def __init__(self, fighter: Fighter, enemy: Fighter) -> None:
        self.fighter = fighter
        self.rules = fighter.rules.aftermath
        self.casualties = fighter.casualties
        self._changes: dict[str, int] = {}
        self._fortunes: dict[int, OfficerRecord] = {}  # by identity: two officers may be alike
        self.fate: Fate
        if fighter.casualties == enemy.casualties == DESTROYED:
            self._set_casualties("both spent", self.rules.both_destroyed)
            self.fate = self._after_stalemate()
        elif DESTROYED in (fighter.casualties, enemy.casualties):
            self.fate = "destroyed" if fighter.casualties == DESTROYED else "wins"
        elif fighter.escaped != enemy.escaped:
            self.fate = "leaves" if fighter.escaped else "wins"
        else:
            self.fate = self._after_stalemate()

    def _after_stalemate(self) -> Fate:
        if self.fighter.defends:
            return "stays"
        if self.fighter.side.way_out:
            return "leaves"
        self._set_casualties("no way out", DESTROYED)
        return "destroyed"

    def _set_casualties(self, cause: str, casualties: int) -> None:
        casualties = min(max(casualties, 0), DESTROYED)
        self._changes[cause] = casualties - self.casualties
        self.casualties = casualties

    def working(self) -> Target:
        return target(self.fighter.casualties, **self._changes)

    def pursue(self, loser: "Ending", dice: Stream) -> Pursuit:
        roll = roll_against(dice, target(self.fighter.skill("Leadership")))
        d6 = None if roll.succeeded else dice.die()
        pursued = self.fighter.plan.pursue if d6 is None else d6 <= self.rules.pursues_on
        if pursued:
            loser._set_casualties("pursuit", loser.casualties + self.rules.pursuit)
            for name in self.rules.pursuit_classes:
                if name in self.fighter.superiority:
                    loser._set_casualties(f"{name} pursuit", loser.casualties + self.rules.pursuit)
            if loser.casualties == DESTROYED:
                loser.fate = "destroyed"
        return Pursuit(roll, d6, pursued)

    def roll_misfortunes(self, enemy: "Ending", dice: Stream) -> None:
        takes_prisoners = enemy.fate == "wins" and enemy.fighter.side.takes_prisoners
        for officer in self.fighter.officers:
            if self.fate == "destroyed":
                roll = roll_against(dice, target(officer.fortitude))
                caught = roll.succeeded and takes_prisoners
                record = OfficerRecord(officer.name, "captured" if caught else "killed", None, roll)
            else:
                record = self._misfortune(officer, dice)
            self._fortunes[id(officer)] = record

    def _misfortune(self, officer: Officer, dice: Stream) -> OfficerRecord:
        if not self.casualties:
            return OfficerRecord(officer.name, "unhurt")
        danger = target(
            self.rules.misfortune,
            casualties=self.casualties // self.rules.misfortune_step,
            risk=self.fighter.risk,
            Healing=self.rules.healing_misfortune if self.fighter.has(HEALING) else 0,
        )
        hit = roll_against(dice, danger)
        if hit.margin < 0:
            return OfficerRecord(officer.name, "unhurt", hit)
        roll = roll_against(dice, target(officer.fortitude))
        return OfficerRecord(officer.name, "wounded" if roll.succeeded else "killed", hit, roll)

    def recover(self, *, held: bool) -> None:
        if held:
            self._set_casualties("holding", self.casualties - self.rules.holding)
        left = self.casualties * self.rules.recovery_percent // 100
        self._set_casualties("recovery", left - left % self.rules.recovery_step)
        if self.fighter.has(HEALING):
            self._set_casualties(HEALING, self.casualties - self.rules.healing)

    def count_losses(self, troops: TroopRules, dark: bool, dice: Stream) -> tuple[ForceRecord, ...]:
        records = []
        for force, stacks in zip(self.fighter.side.forces, self.fighter.deployed, strict=True):
            counted = [self._stack_losses(stack, dark, dice) for stack in stacks]
            if force.afloat:
                counted = _drown_cargo(troops, stacks, counted)
            sunk = force.afloat and not any(stack.left for stack in counted)
            records.append(
                ForceRecord(
                    force.faction,
                    force.name,
                    force.supporting,
                    tuple(counted),
                    self._officers(force, sunk=sunk),
                )
            )
        return tuple(records)

    def _stack_losses(self, stack: Stack, dark: bool, dice: Stream) -> StackRecord:
        """Works out how many elements a stack loses, from its side's percentage of casualties."""
        lost, remainder = divmod(stack.count * self.casualties, 100)
        # A roll settles any fraction: a loss of 2.3 has a 30% chance of becoming 3.
        d100 = dice.die(100) if remainder else None
        if d100 is not None and d100 <= remainder:
            lost += 1
        return StackRecord(
            name=stack.design.name,
            count=stack.count,
            ts=stack.ts,
            classes=stack.element.classes if stack.has_class else (),
            kept=strength.kept(self.fighter.rules.strength, stack, dark),
            lost=lost,
            d100=d100,
            drowned=0,
        )

    def _officers(self, force: Force, *, sunk: bool) -> tuple[OfficerRecord, ...]:
        records = []
        for officer in force.officers:
            record = self._fortunes[id(officer)]
            drowns = sunk and not officer.swims and record.fortune in ("unhurt", "wounded")
            records.append(structs.replace(record, fortune="drowned") if drowns else record)
        return tuple(records)


def _drown_cargo(
    troops: TroopRules, stacks: Sequence[Stack], counted: Sequence[StackRecord]
) -> list[StackRecord]:
    afloat = list(zip((stack.design for stack in stacks), counted, strict=True))
    drowned = overboard(troops, [(design, record.left) for design, record in afloat])
    return [structs.replace(record, drowned=drowned.get(design, 0)) for design, record in afloat]
