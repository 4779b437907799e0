"""Chooses where a bot's armies, garrisons and priests move, attack and preach."""

from collections.abc import Iterator

from pbem.core.dice import Stream
from pbem.rulesets.warfare.figures import Powers, monuments
from pbem.rulesets.warfare.land import Land, Piece, Square, Unit, as_text
from pbem.rulesets.warfare.steps.combat import UNDEFENDED, defence
from pbem.rulesets.warfare.steps.points import besiegers
from pbem.rulesets.warfare.view import View

# What the bot gains by destroying each thing. Losing a unit of its own costs 1.
WORTH = {"priest": 1.0, "army": 1.0, "city": 2.0, "fort": 2.5, "monument": 4.0, "capital": 12.0}
# The lowest chance at which a garrison attacks. It is high, as the city is left undefended.
SURE = 0.85
# What an army gains by standing beside a capital, which wears down that nation's health.
SIEGE, SIEGE_OF_VICTIM = 0.3, 20.0


class Tactics:
    def __init__(
        self, view: View, powers: Powers, daring: float, sites: list[Square], stream: Stream
    ) -> None:
        self.view, self.powers, self.daring, self.stream = view, powers, daring, stream
        self.land = land = Land(view.chart)
        self.claimed = set(sites)  # squares that this turn's orders already fill
        # Shuffled, so that ties do not always pick on the nation that is first in the alphabet.
        self.enemies = stream.shuffled(p for p in land.pieces.values() if p.owner != view.player)
        self.guesses = {handle: self._guess(handle) for handle in view.nations}
        self.victim = self._choose_victim() if view.rules.settings.bots_campaign else ""
        home = land.cities(view.player)
        self.intruders = {
            enemy.at
            for enemy in self.enemies
            if isinstance(enemy, Unit) and any(land.distance(enemy.at, c.at) <= 2 for c in home)
        }

    def _guess(self, rival: str) -> Powers:
        """Estimates a rival's secret military and cultural power from what the map shows."""
        view, table = self.view, self.view.rules.power
        wealth = view.nations[rival].income / max(view.rules.income.capital, 1)
        military = min(2 + wealth * view.turn / 8, table.highest)
        military /= 1 + len(besiegers(self.land, rival)) / 2
        cultural = 3 + monuments(self.land.cities(rival)) * table.per_monument
        return Powers(max(round(military), table.lowest), cultural)

    def _choose_victim(self) -> str:
        """Picks the nation whose capital the bot will attack. It prefers a weak nation nearby."""
        armies = [unit for unit in self.land.units(self.view.player) if unit.kind == "army"]
        capitals = [enemy for enemy in self.enemies if enemy.kind == "capital"]

        def difficulty(capital: Piece) -> int:
            march = min((self.land.distance(army.at, capital.at) for army in armies), default=0)
            return march + self.guesses[capital.owner].military

        return min(capitals, key=difficulty).owner if capitals else ""

    def _chance(self, piece: Piece, target: Piece) -> float:
        rules, theirs = self.view.rules, self.guesses[target.owner]
        if piece.kind != "priest":
            return rules.combat.rough_chance(self.powers.military, defence(rules, theirs, target))
        if target.kind in UNDEFENDED:
            return rules.combat.rough_chance(self.powers.cultural, theirs.cultural)
        return 0

    def _gain(self, piece: Piece, target: Piece) -> float:
        chance = self._chance(piece, target)
        if piece.kind == "fort" and chance < SURE:
            return 0
        worth = WORTH[target.kind] * (3 if target.at in self.intruders else 1)
        return chance * worth * (1 - self.daring) - (1 - chance) * self.daring

    def orders(self) -> Iterator[str]:
        me = self.view.player
        forts = [city for city in self.land.cities(me) if city.kind == "fort"]
        pieces: list[Piece] = [*self.land.units(me), *forts]
        for piece in pieces:
            blows = [
                (self._gain(piece, target), direction)
                for direction, at in self.land.around[piece.at].items()
                if (target := self.land.pieces.get(at)) and target.owner != me
            ]
            gain, direction = max(blows, default=(0, ""))
            if gain > 0:
                verb = "PREACH" if piece.kind == "priest" else "ATTACK"
                who = piece.name if isinstance(piece, Unit) else as_text(piece.at)
                yield f"{verb} {who} {direction}"
            elif isinstance(piece, Unit):
                yield from self._advance(piece)

    def _advance(self, unit: Unit) -> Iterator[str]:
        """Yields an order that moves a unit one square towards its best target."""

        def lure(target: Piece) -> float:
            # An army that cannot storm a capital can still starve it.
            siege = 0.0
            if target.kind == "capital" and unit.kind == "army":
                siege = SIEGE_OF_VICTIM if target.owner == self.victim else SIEGE
            return max(self._gain(unit, target), siege) / self.land.distance(unit.at, target.at)

        target = max(self.enemies, key=lure, default=None)
        if target is None or lure(target) <= 0 or self.land.distance(unit.at, target.at) == 1:
            return
        left: dict[Square, int] = {}
        for at, steps in self.land.steps_to(target.at):
            if steps > left.get(unit.at, steps):
                break
            left[at] = steps
        ways = [
            (direction, at)
            for direction, at in self.stream.shuffled(self.land.around[unit.at].items())
            if at in left and self.land.is_empty(at) and at not in self.claimed
        ]
        if ways:
            direction, at = min(ways, key=lambda way: left[way[1]])
            # Reserve the square, so that the bot sends no other unit there.
            self.claimed.add(at)
            yield f"MOVE {unit.name} {direction}"
