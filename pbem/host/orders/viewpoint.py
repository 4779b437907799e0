"""Looks up names in orders and predicts problems, using only what the player may know."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import structs

from pbem.core.events import Reason
from pbem.core.parsing.lines import Mistake
from pbem.core.parsing.orders import Order
from pbem.core.parsing.values import Name
from pbem.core.ruleset import Problem
from pbem.host.orders.on_file import amended, orders_on_file, repeating_orders
from pbem.host.outgoing.alerts import Topic, watched
from pbem.host.site.lookup import parse_filed
from pbem.host.site.positions import position_of
from pbem.host.site.site import Site
from pbem.loading.rulesets import find_ruleset
from pbem.store.games import Game


class Prospects(NamedTuple):
    problems: Sequence[Problem] = ()
    hopeless: Sequence[Problem] = ()  # those of the problems that nothing could put right
    outlook: Sequence[Reason] = ()


class PlayerViewpoint:
    """A checker for one block of orders, which knows only what the player can see."""

    def __init__(self, site: Site, game: Game, player: str, turn: int, directive: str) -> None:
        self._site, self._game, self._player = site, game, player
        self._turn, self._directive = turn, directive
        self._ruleset = find_ruleset(game.ruleset)
        self._prospects: dict[tuple[str, ...], Prospects] = {}
        self._trouble = Topic("cannot_check_orders", game.name)
        self.is_for_next_turn = turn == game.next_turn

    @cached_property
    def _view(self) -> Any:
        return position_of(self._site, self._game).view(self._player)

    @cached_property
    def _standing(self) -> list[str]:
        """Returns the orders that the player already has for this turn.

        If no orders were filed, it returns the repeating orders. For an #orders block it returns
        [], because #orders replaces the old orders.
        """
        if self._directive == "orders":
            return []
        on_file = orders_on_file(self._site, self._game, self._player, self._turn)
        return (
            repeating_orders(self._site, self._game, self._player) if on_file is None else on_file
        )

    @cached_property
    def _earlier(self) -> list[Order]:
        """Returns the player's pending orders that come before the block being checked.

        For example, if turn 3 is next and the block is for turn 5, it returns the orders for turns
        3 and 4. For #amend or #check, it also returns the existing orders for turn 5.
        """
        # These matter because the new block may name things that they create, such as a unit.
        turns = range(self._game.next_turn, self._turn)
        blocks = (orders_on_file(self._site, self._game, self._player, turn) for turn in turns)
        return self._parsed([line for block in blocks for line in block or []] + self._standing)

    def _parsed(self, lines: Sequence[str]) -> list[Order]:
        return list(parse_filed(self._game, lines).values())

    def names(self, orders: Sequence[Order]) -> Iterable[Name]:
        names: list[Name] = []
        if self._ruleset.names:
            with watched(self._site, self._trouble):
                found = self._ruleset.names(self._view, [*self._earlier, *orders])
                names = [(kind, called, written) for kind, called, written in found if called]
        return names

    def problems(self, orders: Sequence[Order]) -> dict[int, str]:
        kept = self._standing
        if kept:
            lines = amended(self._game, [kept, [order.text for order in orders]])
            kept = lines[: len(lines) - len(orders)]
        before = self._parsed(kept) if self.is_for_next_turn else self._earlier
        found, skipped = self.prospects([*before, *orders]), len(before)
        problems = {p.index - skipped: "" for p in found.problems if p.index >= skipped}
        for problem in reversed(found.hopeless):
            if problem.index >= skipped:
                reason = self._site.templates(self._game.ruleset).why(problem.reason)
                problems[problem.index - skipped] = reason
        return problems

    def warnings(self, lines: Sequence[str]) -> tuple[dict[int, list[Reason]], list[Reason]]:
        """Works out the warnings and the forecast to show in the player's receipt.

        Returns ({line index: warnings}, forecast lines).
        """
        orders = parse_filed(self._game, lines)
        before = [] if self.is_for_next_turn else self._earlier
        found, places = self.prospects([*before, *orders.values()]), list(orders)
        warnings: dict[int, list[Reason]] = {}
        # Little can be predicted beyond the next turn, so warn only of what can never work then.
        for problem in found.problems if self.is_for_next_turn else found.hopeless:
            if problem.index >= len(before):
                warnings.setdefault(places[problem.index - len(before)], []).append(problem.reason)
        return warnings, list(found.outlook) if self.is_for_next_turn else []

    def reworded(self, mistake: Mistake) -> Mistake:
        """Puts this game's own names, such as renamed troops, into a mistake's advice."""
        if reword := self._ruleset.reword:
            with watched(self._site, self._trouble):
                # Change only advice and examples, since the rest may quote what the player typed.
                message = mistake.message
                for advice in self._ruleset.language.advice.values():
                    if advice in message:
                        message = message.replace(advice, reword(self._view, advice))
                examples = tuple(reword(self._view, example) for example in mistake.examples)
                return structs.replace(mistake, message=message, examples=examples)
        return mistake

    def prospects(self, orders: Sequence[Order]) -> Prospects:
        """Predicts what the orders will do, using only what the player can see."""
        key = tuple(order.text for order in orders)
        # Cached, since the receipt asks for the result again.
        if key not in self._prospects:
            self._prospects[key] = Prospects()
            # If the ruleset raises an error, the GM is told and the orders are still filed.
            with watched(self._site, self._trouble):
                self._prospects[key] = self._play(orders)
        return self._prospects[key]

    def _play(self, orders: Sequence[Order]) -> Prospects:
        ruleset, view, forecast = self._ruleset, self._view, None
        if ruleset.forecast and self.is_for_next_turn:
            with watched(self._site, Topic("cannot_forecast", self._game.name)):
                forecast = ruleset.forecast(view, orders)
        problems = forecast.problems if forecast else ruleset.check(view, orders)
        hopeless = ruleset.hopeless(view, orders, problems) if problems and ruleset.hopeless else []
        return Prospects(problems, hopeless, forecast.outlook if forecast else [])
