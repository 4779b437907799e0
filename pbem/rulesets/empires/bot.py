"""A power that prices everything in victory points and buys what is worth most."""

from collections.abc import Iterator
from typing import NamedTuple

from pbem.core.dice import Dice
from pbem.rulesets.empires.home import budget
from pbem.rulesets.empires.rules import HOME, NEUTRAL, Force
from pbem.rulesets.empires.scoring import held_in, prizes
from pbem.rulesets.empires.state import theatres
from pbem.rulesets.empires.view import View, copy_of

# The bot's opinions, in VP.
GOLD = 0.15
LOST_UNIT = 1.3  # its price and its unrest
MOVE = 0.2  # which the other attack might have used
HARM = 0.6  # of a VP that a rival loses, shared among all rivals
# What it fears: an attack by this many armies, this often, on each theatre that it holds.
RAIDERS = 3
RAIDS = 0.3


class Strike(NamedTuple):
    worth: float
    theatre: str
    target: str
    armies: int  # to bring in
    fleets: int


def play(view: View, dice: Dice) -> str:
    plan = Plan(view, dice)
    for _ in range(view.rules.limits.attacks):
        plan.attack()
    plan.reform()
    plan.garrison()
    plan.balance_books()
    return "\n".join(plan.lines)


class Plan:
    """Orders so far, and the board and purse that they will leave."""

    def __init__(self, view: View, dice: Dice) -> None:
        self.view, self.rules, self.me = view, view.rules, view.player
        self.board = copy_of(view.board)
        self.gold = view.gold
        self.moves = self.rules.limits.moves
        self.taxes = 0
        self.lines: list[str] = []
        self.committed: set[str] = set()  # theatres whose units must stay
        self.turns_left = self.rules.settings.last_turn - view.turn
        self.wars_left = sum(turn > view.turn for turn in self.rules.scoring_turns)
        # Without a taste of its own, every bot would make for the same theatre.
        self.taste = {t: 0.85 + dice("taste").die(30) / 100 for t in theatres(self.board)}

    def token_worth(self, theatre: str, gainer: str, loser: str) -> float:
        """What it is to us that one token changes hands."""
        table, held = self.rules.theatres[theatre], held_in(self.board, theatre)
        after = held | {gainer: held[gainer] + 1, loser: held[loser] - 1}
        vp = self._standing(theatre, after) - self._standing(theatre, held)
        # Later wars count for half, as the token may not stay.
        vp *= (self.wars_left + 1) / 2
        gold = table.gold * GOLD * (self.turns_left - 1) * (after[self.me] - held[self.me])
        return vp + gold

    def _standing(self, theatre: str, held: dict[str, int]) -> float:
        table, rivals = self.rules.theatres[theatre], len(self.view.powers) - 1
        won = prizes(table, held)
        vp = {p: held[p] * self.rules.scoring.token + won.get(p, 0) for p in self.view.powers}
        ours = vp.pop(self.me)
        lead = held[self.me] - max(held[rival] for rival in vp)
        # A wide lead is safer than a narrow one, and a narrow gap can be closed.
        promise = table.prizes[0] * 0.15 * max(min(lead, 2), -2) * (self.turns_left > 1)
        return ours + promise - HARM * sum(vp.values()) / rivals

    def attack(self) -> None:
        best = max(self._strikes(), default=None)
        if best is None or best.worth <= 0:
            return
        self.committed.add(best.theatre)
        self._pay(self.rules.prices.attack)
        for _ in range(best.fleets):
            self._bring("fleet", best.theatre)
        for _ in range(best.armies):
            self._bring("army", best.theatre)
        self.lines.append(f"ATTACK {best.target} IN {best.theatre}")
        self.board[best.theatre][best.target].tokens -= 1
        self.board[best.theatre][self.me].tokens += 1

    def _strikes(self) -> Iterator[Strike]:
        taxable = (self.rules.limits.taxes - self.taxes) * self.rules.economy.tax
        for theatre in theatres(self.board):
            gains = {
                target: self.token_worth(theatre, self.me, target) * self.taste[theatre]
                for target, there in self.board[theatre].items()
                if there.tokens and target != self.me and self.view.board[theatre][target].tokens
            }
            for armies, fleets, gold in self._reinforcements(theatre):
                short = max(gold + self.rules.prices.attack - self.gold, 0)
                if short > taxable:
                    continue
                cost = (armies + fleets) * MOVE + gold * GOLD / 2 + short * LOST_UNIT / 4
                for target, gain in gains.items():
                    chance = self._chance(theatre, target, armies, fleets)
                    worth = chance * gain - (1 - chance) * LOST_UNIT - cost
                    yield Strike(worth, theatre, target, armies, fleets)

    def _reinforcements(self, theatre: str) -> Iterator[tuple[int, int, int]]:
        """Armies and fleets that could join an attack, and the gold to build those we lack."""
        own, kind = self.board[theatre][self.me], self.rules.theatres[theatre].kind
        spare_armies, spare_fleets = self._spare("army", theatre), self._spare("fleet", theatre)
        for fleets in range(min(self.moves, kind != "inland") + 1):
            can_land = kind != "overseas" or own.fleets + fleets > 0
            for armies in range(not own.armies, (self.moves - fleets if can_land else 0) + 1):
                gold = max(armies - len(spare_armies), 0) * self.rules.prices.army
                gold += max(fleets - len(spare_fleets), 0) * self.rules.prices.fleet
                yield armies, fleets, gold

    def _chance(self, theatre: str, target: str, armies: int, fleets: int) -> float:
        own, enemy = self.board[theatre][self.me], self.board[theatre][target]
        fleets += own.fleets
        support = (fleets > enemy.fleets) - (fleets < enemy.fleets)
        lead = own.armies + armies - enemy.armies + support * self.rules.combat.naval_support
        return self.rules.combat.chance(lead)

    def _spare(self, force: Force, goal: str) -> list[str]:
        """The place of each unit that is free to go, those least missed first."""
        places = [place for place in self.board if place != goal and place not in self.committed]
        places.sort(key=lambda place: (place != HOME, self.board[place][self.me].tokens))
        return [place for place in places for _ in range(self.board[place][self.me].count(force))]

    def _bring(self, force: Force, goal: str, *, new: bool = False) -> None:
        source = HOME if new else next(iter(self._spare(force, goal)), HOME)
        if not self.board[source][self.me].count(force):
            self._pay(self.rules.prices.of(force))
            self.board[HOME][self.me].add(force, 1)
            self.lines.append(f"BUILD 1 {force}")
        self.board[source][self.me].add(force, -1)
        self.board[goal][self.me].add(force, 1)
        self.moves -= 1
        self.lines.append(f"MOVE 1 {force} FROM {source} TO {goal}")

    def _pay(self, price: int) -> None:
        while self.gold < price:
            self.taxes += 1
            self.gold += self.rules.economy.tax
        self.gold -= price

    def reform(self) -> None:
        """Gold that the next war will not need buys off unrest."""
        rules = self.rules
        reserve = 2 * rules.prices.army if self.turns_left > 1 else 0
        affordable = (self.gold - reserve) // rules.prices.reform
        count = min(affordable, rules.limits.reforms, self.view.unrest // rules.unrest.per_reform)
        if count > 0:
            self.gold -= count * rules.prices.reform
            self.lines.append(f"REFORM {count}")

    def garrison(self) -> None:
        """Moves that no attack needs send armies from home to guard what we hold."""
        rules = self.rules
        while self.moves:
            net = budget(rules, self.board, self.me).net
            rich = (
                self.gold >= rules.prices.army and net > rules.prices.attack * rules.limits.attacks
            )
            worth, theatre = max((self._guard_worth(t), t) for t in theatres(self.board))
            if worth <= 0 or not (self.board[HOME][self.me].armies or rich):
                return
            self._bring("army", theatre, new=True)

    def _guard_worth(self, theatre: str) -> float:
        own, combat = self.board[theatre][self.me], self.rules.combat
        if not own.tokens or (self.rules.theatres[theatre].kind == "overseas" and not own.fleets):
            return 0
        lead = RAIDERS - own.armies
        safer = combat.chance(lead) - combat.chance(lead - 1)
        return RAIDS * safer * -self.token_worth(theatre, NEUTRAL, self.me)

    def balance_books(self) -> None:
        if self.taxes:
            self.lines.insert(0, f"TAX {self.taxes}")
        short = -(self.gold + budget(self.rules, self.board, self.me).net)
        for place in self._spare("army", "")[: max(short, 0)]:
            if self.view.board[place][self.me].armies == self.board[place][self.me].armies:
                self.lines.append(f"DISBAND 1 army IN {place}")
