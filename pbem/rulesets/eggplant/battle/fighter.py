"""One side during a battle: its commander, casualties and position."""

from collections.abc import Sequence

from pbem.rulesets.eggplant.battle import strength
from pbem.rulesets.eggplant.battle.lineup import Force, Ground, Officer, Side
from pbem.rulesets.eggplant.battle.strength import Might, Stack
from pbem.rulesets.eggplant.orders.matching import find
from pbem.rulesets.eggplant.rolls import target
from pbem.rulesets.eggplant.rules.battle import BattleRules
from pbem.rulesets.eggplant.rules.troops import TroopRules

DESTROYED = 100
_RISK_SIGN = {"low": -1, "normal": 0, "high": 1}


class Fighter:
    def __init__(
        self, troops: TroopRules, rules: BattleRules, side: Side, ground: Ground, *, defends: bool
    ) -> None:
        self.rules = rules
        self.side = side
        self.deployed = [strength.deploy(troops, rules.strength, f, ground) for f in side.forces]
        self.stacks = [stack for stacks in self.deployed for stack in stacks]
        self.peoples = strength.main_peoples(self.stacks)

        riders = [(officer, force) for force in side.forces for officer in force.officers]
        riders.sort(key=lambda rider: (rider[1].faction, rider[0].number))
        self.officers = [officer for officer, _ in riders]
        self.commander: Officer | None = None
        if riders:
            self.commander, self.lead = max(riders, key=lambda r: self._level(r[0], "Strategy"))
        else:
            self.lead = _strongest(side.forces, self.deployed)
        self.plan = self.lead.plan
        self.risk = _RISK_SIGN[self.plan.risk] * rules.plans.risk

        self.defends = defends
        self.defence = ground.defence if defends else 0
        self.holds_town = defends and ground.town
        self.holds_fort = defends and ground.defender == "fort"

        self.fanatical = False
        self.superiority: dict[str, int] = {}
        self.base = target(0)
        self.surprised = False
        self.confused = False
        self.casualties = 0
        self.position = 0
        self.played: list[str] = []
        self.escaped = False

    def _level(self, officer: Officer, skill: str) -> int:
        return officer.skills.get(skill, self.rules.missing_skill)

    def skill(self, name: str) -> int:
        """The best level that any officer on the side has in a skill."""
        lacking = self.rules.unled_skill if self.side.unled else self.rules.missing_skill
        return max((self._level(officer, name) for officer in self.officers), default=lacking)

    def has(self, quality: str) -> bool:
        return any(quality in officer.qualities for officer in self.officers)

    def size_up(self, enemy: "Fighter", own: Might, theirs: Might, ground: Ground) -> None:
        """Works out this side's bonuses against the enemy, and stores them for the rounds."""
        self.superiority = strength.superiority(self.rules.strength, own, theirs, ground)
        # The target for Strategy rolls, before a round's own modifiers.
        self.base = target(
            self.skill("Strategy"),
            strength=strength.ratio_bonus(self.rules.strength, own, theirs),
            **{name: bonus for name, bonus in self.superiority.items() if name != "Rec"},
            racial_enemy=self._hatred(enemy) if self.commander else 0,
            risk=int(self.risk / 2) if self.commander else 0,
        )

    def _hatred(self, enemy: "Fighter") -> int:
        if self.lead.race not in self.peoples:
            return 0
        hated = self.lead.racial_enemies
        return max((level for race, level in hated.items() if find(race, enemy.peoples)), default=0)

    def gain_position(self, enemy: "Fighter", gain: int) -> None:
        """Shifts the position bonus towards this side by `gain` points.

        The enemy's bonus is cancelled first. For example, if the enemy has 1 and `gain` is 3, the
        enemy drops to 0 and this side gains 2.
        """
        cancelled = min(gain, enemy.position)
        enemy.position -= cancelled
        self.position += gain - cancelled


def _strongest(forces: Sequence[Force], deployed: Sequence[Sequence[Stack]]) -> Force:
    totals = [sum(stack.count * stack.ts for stack in stacks) for stacks in deployed]
    return forces[totals.index(max(totals))]
