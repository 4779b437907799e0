"""A bot that values everything in victory points (VP), and buys whatever is worth most.

It also plays for absent players, so it never disbands a unit or gives gold away.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pbem.core.dice import Dice
from pbem.rulesets.empires.outcome import held_in, prizes
from pbem.rulesets.empires.rules import HOME, NEUTRAL, Force
from pbem.rulesets.empires.state import theatres
from pbem.rulesets.empires.steps.home import budget
from pbem.rulesets.empires.view import View, copy_board

# What the bot thinks things are worth, in VP.
GOLD = 0.6  # one gold of income; high, because early gold pays for the whole game's armies
TAXED_GOLD = 0.8
NEW_UNIT = 1.5  # the cost of a unit whose price is all the gold that the bot expects
LOST_UNIT = 3.0  # its price and its unrest
MOVE = 0.2  # the cost of a move, which another attack might have used
HARM = 0.6  # one VP lost by a rival, before dividing by the number of rivals
# It expects each theatre that it holds to be attacked by RAIDERS armies, with the chance RAIDS.
RAIDERS = 3
RAIDS = 0.3
PLANNING = 3  # turns of income that it counts on


class Levy(NamedTuple):
    """A unit that the bot could move, or build and then move."""

    cost: float  # in VP
    force: Force
    source: str
    gold: int  # if it has yet to be built


class Strike(NamedTuple):
    """An attack that the bot could make, and the units that it would bring."""

    worth: float
    theatre: str
    target: str
    levies: list[Levy]


def play(view: View, dice: Dice) -> str:
    plan = Plan(view, dice)
    for _ in range(view.rules.limits.attacks):
        plan.attack()
    plan.reform()
    plan.garrison()
    return "\n".join(plan.orders())


BOTS = {"strategist": play}


class Plan:
    """A bot's orders so far, with the board and gold that it expects to have after them."""

    def __init__(self, view: View, dice: Dice) -> None:
        self.view, self.rules, self.me = view, view.rules, view.player
        self.board = copy_board(view.board)
        self.gold = view.gold
        self.moves = self.rules.limits.moves
        self.taxes = self.reforms = 0
        self.built: Counter[Force] = Counter()
        self.moved: Counter[tuple[Force, str, str]] = Counter()
        self.attacks: list[str] = []
        self.committed: set[str] = set()  # theatres whose units must stay
        self.turns_left = self.rules.settings.last_turn - view.turn
        self.wars_left = sum(turn > view.turn for turn in self.rules.scoring_turns)
        # Small random preferences, so that the bots do not all pick the same theatre and victim.
        names = [*self.board, *self.board[HOME]]
        self.taste = {name: 0.9 + dice("taste").die(200) / 1000 for name in names}

    def token_worth(self, theatre: str, gainer: str, loser: str) -> float:
        """Estimates what the bot gains or loses if `gainer` takes a token from `loser`.

        The result is in victory points, and includes the value of future gold.
        """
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
        promise = table.prizes[0] * 0.15 * max(min(lead, 2), -2) if self.turns_left > 1 else 0
        return ours + promise - HARM * sum(vp.values()) / rivals

    def attack(self) -> None:
        best = max(self._strikes(), default=None)
        if best is None or best.worth <= 0:
            return
        self.committed.add(best.theatre)
        self._pay(self.rules.prices.attack)
        for levy in best.levies:
            self._bring(levy, best.theatre)
        self.attacks.append(f"ATTACK {best.target} IN {best.theatre}")
        self.board[best.theatre][best.target].tokens -= 1
        self.board[best.theatre][self.me].tokens += 1

    def _strikes(self) -> Iterator[Strike]:
        taxable = (self.rules.limits.taxes - self.taxes) * self.rules.economy.tax
        armies, fleets = self._levies("army"), self._levies("fleet")
        for theatre in theatres(self.board):
            gains = {
                target: self.token_worth(theatre, self.me, target)
                * self.taste[theatre]
                * self.taste[target]
                for target, there in self.board[theatre].items()
                if there.tokens and target != self.me and self.view.board[theatre][target].tokens
            }
            for levies in self._expeditions(theatre, armies, fleets):
                short = sum(levy.gold for levy in levies) + self.rules.prices.attack - self.gold
                if short > taxable:
                    continue
                cost = sum(levy.cost + MOVE for levy in levies) + max(short, 0) * TAXED_GOLD
                for target, gain in gains.items():
                    chance = self._chance(theatre, target, levies)
                    worth = chance * gain - (1 - chance) * LOST_UNIT - cost
                    yield Strike(worth, theatre, target, levies)

    def _levies(self, force: Force) -> list[Levy]:
        """Lists the units that the bot could move or build, cheapest first.

        Cost is measured in victory points. `force` is "army" or "fleet".
        """
        price, net = self.rules.prices.of(force), budget(self.rules, self.board, self.me).net
        # A new unit costs fewer VP the more gold the bot expects to have.
        means = self.gold + net * min(self.turns_left, PLANNING)
        levies = [
            Levy(price * NEW_UNIT / max(means - 2 * price * n, 1), force, HOME, price)
            for n in range(self.moves)
        ]
        for place in self.board:
            if place not in self.committed:
                cost = 0.0
                for left in reversed(range(self.board[place][self.me].count(force))):
                    cost = max(cost, self._guard_worth(place, left if force == "army" else RAIDERS))
                    levies.append(Levy(cost, force, place, 0))
        return sorted(levies)

    def _expeditions(
        self, theatre: str, armies: list[Levy], fleets: list[Levy]
    ) -> Iterator[list[Levy]]:
        """Yields each group of units that the bot could send to attack in the theatre.

        Pass `armies` and `fleets` sorted with the cheapest first.
        """
        own, kind = self.board[theatre][self.me], self.rules.theatres[theatre].kind
        armies = [levy for levy in armies if levy.source != theatre]
        fleets = [levy for levy in fleets if levy.source != theatre]
        # Try groups both without a fleet and with one.
        most_fleets = 0 if kind == "inland" else min(self.moves, 1)
        fewest_armies = 0 if own.armies else 1
        for sailing in range(most_fleets + 1):
            can_land = kind != "overseas" or own.fleets + sailing > 0
            most_armies = self.moves - sailing if can_land else 0
            for marching in range(fewest_armies, most_armies + 1):
                yield fleets[:sailing] + armies[:marching]

    def _chance(self, theatre: str, target: str, levies: list[Levy]) -> float:
        own, enemy = self.board[theatre][self.me], self.board[theatre][target]
        marching = sum(levy.force == "army" for levy in levies)
        fleets = own.fleets + len(levies) - marching
        lead = own.armies + marching - enemy.armies
        if fleets > enemy.fleets:
            lead += self.rules.combat.naval_support
        elif fleets < enemy.fleets:
            lead -= self.rules.combat.naval_support
        return self.rules.combat.chance(lead)

    def _guard_worth(self, place: str, guards: int) -> float:
        """Returns how many victory points one more guard in `place` would be worth."""
        if not self.board[place][self.me].tokens:
            return 0
        combat, lead = self.rules.combat, RAIDERS - guards
        safer = combat.chance(lead) - combat.chance(lead - 1)
        return RAIDS * safer * -self.token_worth(place, NEUTRAL, self.me)

    def _bring(self, levy: Levy, goal: str) -> None:
        if levy.gold:
            self._pay(levy.gold)
            self.built[levy.force] += 1
        else:
            self.board[levy.source][self.me].add(levy.force, -1)
        self.board[goal][self.me].add(levy.force, 1)
        self.moves -= 1
        self.moved[levy.force, levy.source, goal] += 1

    def _pay(self, price: int) -> None:
        while self.gold < price:
            self.taxes += 1
            self.gold += self.rules.economy.tax
        self.gold -= price

    def reform(self) -> None:
        """Plans REFORM orders, which spend the bot's spare gold on lowering unrest."""
        rules = self.rules
        reserve = 2 * rules.prices.army if self.turns_left > 1 else 0
        affordable = (self.gold - reserve) // rules.prices.reform
        count = min(affordable, rules.limits.reforms, self.view.unrest // rules.unrest.per_reform)
        if count > 0:
            self.gold -= count * rules.prices.reform
            self.reforms = count

    def garrison(self) -> None:
        """Spends the bot's remaining moves on sending armies to guard its tokens."""
        while self.moves:
            levy = next((levy for levy in self._levies("army") if levy.gold <= self.gold), None)
            posts = [
                (self._guard_worth(theatre, own.armies), theatre)
                for theatre in theatres(self.board)
                if (own := self.board[theatre][self.me]).fleets
                or self.rules.theatres[theatre].kind != "overseas"
            ]
            worth, theatre = max(posts, default=(0, ""))
            if levy is None or worth <= levy.cost or levy.source == theatre:
                return
            self.committed.add(theatre)
            self._bring(levy, theatre)

    def orders(self) -> Iterator[str]:
        if self.taxes:
            yield f"TAX {self.taxes}"
        if self.reforms:
            yield f"REFORM {self.reforms}"
        for force, count in self.built.items():
            yield f"BUILD {_units(count, force)}"
        for (force, source, goal), count in self.moved.items():
            yield f"MOVE {_units(count, force)} FROM {source} TO {goal}"
        yield from self.attacks


def _units(count: int, force: Force) -> str:
    return f"1 {force}" if count == 1 else f"{count} {'armies' if force == 'army' else 'fleets'}"
