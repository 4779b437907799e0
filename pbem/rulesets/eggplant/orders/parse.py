"""Builds order records from lines that were parsed with grammar/eggplant.lark."""

from collections.abc import Callable
from typing import Any

from lark import Transformer, v_args
from msgspec import structs

from pbem.core.errors import PbemError
from pbem.core.parsing.orders import Order
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.orders.language import amount_of
from pbem.rulesets.eggplant.orders.matching import is_unit
from pbem.rulesets.eggplant.orders.plan import plan_from

LONGEST_NAME = 40
MOST_STEPS = 30
MOST_TERMS = 10
Terms = tuple[orders.Term, ...]


def _text(token: str | None) -> str:
    """The token without its quotes, or "" for an optional part that was left out."""
    text = str(token or "").strip('"').strip()
    if token and not 0 < len(text) <= LONGEST_NAME:
        raise PbemError(f"A name has from 1 to {LONGEST_NAME} characters.")
    return text


def _is_all_money(amount: int | None, goods: str) -> bool:
    return amount is None and goods in ("Money", "Gold")


def _count(token: str) -> int:
    if int(token) == 0:
        raise PbemError("The number must be 1 or more.")
    return int(token)


def _bribe(money: int | str | None) -> int | None:
    """Reads the bribe in an order such as SWAY ... WITH 100K. Returns None for WITH ALL."""
    return None if isinstance(money, str) else money or 0


def _numbered(token: str | None, letter: str, what: str) -> str:
    if token and not is_unit(token, letter):
        raise PbemError(f"{token} cannot be {what}: those are {letter}1, {letter}2 and so on.")
    return _text(token)


def _plain(kind: Callable[..., Order]) -> Callable[..., Order]:
    """Returns a function that builds a `kind` order, passing each parsed word as a string."""
    return lambda _, *parts: kind(*map(_text, parts))


@v_args(inline=True)
class Builder(Transformer[Any, Order]):
    give_map = _plain(orders.GiveMap)
    capital = _plain(orders.MoveCapital)
    leader = _plain(orders.AppointLeader)
    abandon = _plain(orders.Abandon)
    rename = _plain(orders.Rename)
    build = _plain(orders.Build)
    upgrade = _plain(orders.UpgradeBuilding)
    dismantle = _plain(orders.Dismantle)
    halt = _plain(orders.Halt)
    disband = _plain(orders.Disband)
    claim = _plain(orders.Claim)
    support = _plain(orders.Support)
    join = _plain(orders.Join)
    leave = _plain(orders.Leave)
    speak = _plain(orders.Speak)
    teach = _plain(orders.Teach)
    study = _plain(orders.Study)
    prospect = _plain(orders.Prospect)
    explore = _plain(orders.Explore)
    attack = _plain(orders.Attack)
    scout = _plain(orders.Scout)
    merge = _plain(orders.Merge)
    spy_on = _plain(orders.Spy)
    propaganda = _plain(orders.Propaganda)
    steal = _plain(orders.Steal)
    assassinate = _plain(orders.Assassinate)
    release = _plain(orders.Release)
    execute = _plain(orders.Execute)

    def name(self, *words: str) -> str:
        return " ".join(words)

    then_name = pact = stance = direction = fanatic = name

    def sum(self, amount: str) -> int:
        return amount_of(amount)

    def all_money(self) -> str:
        return "ALL"

    def how_many(self, token: str) -> int | None:
        return None if token == "ALL" else _count(token)

    def give_money(self, amount: int, to: str) -> Order:
        return orders.GiveMoney(str(to), amount)

    def give_goods(self, amount: int | None, goods: str, to: str) -> Order:
        if _is_all_money(amount, goods):
            return orders.GiveMoney(str(to), None)
        return orders.GiveGoods(str(to), amount, _text(goods))

    def give_army(self, army: str, to: str) -> Order:
        return orders.GiveArmy(str(to), _numbered(army, "A", "an army"))

    def give_region(self, place: str, to: str) -> Order:
        return orders.GiveRegion(str(to), _text(place))

    def declare(self, faction: str, stance: Any) -> Order:
        return orders.Declare(str(faction), stance.lower())

    def sell(self, amount: int | None, goods: str) -> Order:
        return orders.Sell(amount, _text(goods))

    def buy(self, amount: int | None, goods: str) -> Order:
        return orders.Buy(amount, _text(goods))

    def money_term(self, amount: int) -> orders.Term:
        return orders.Term("money", amount)

    def goods_term(self, amount: int | None, goods: str) -> orders.Term:
        if _is_all_money(amount, goods):
            return orders.Term("money", None)
        return orders.Term("goods", amount, _text(goods))

    def region_term(self, place: str) -> orders.Term:
        return orders.Term("region", name=_text(place))

    def pact_term(self, pact: Any) -> orders.Term:
        return orders.Term(pact.lower())

    def terms(self, *terms: orders.Term) -> Terms:
        if len(terms) > MOST_TERMS:
            raise PbemError(f"Each side of an offer has at most {MOST_TERMS} things.")
        return terms

    def offer(self, gives: Terms, to: str, asks: Terms | None) -> Order:
        if not gives and not asks:
            raise PbemError("Offer something, or ask for something after FOR.")
        if any(term.amount is None for term in asks or ()):
            raise PbemError("You cannot know what a rival has, so ask for a number and not ALL.")
        return orders.MakeOffer(str(to), gives, asks or ())

    def offer_for(self, gives: Terms, asks: Terms, to: str) -> Order:
        return self.offer(gives, to, asks)

    def accept(self, number: str) -> Order:
        return orders.Accept(int(number))

    def design_as(self, *parts: str | None) -> Order:
        name, element, troops, equipment, fanatic = map(_text, parts)
        return orders.MakeDesign(name, element, troops, equipment, bool(fanatic))

    def recruit(self, count: str | None, design: str, place: str, into: str | None) -> Order:
        if count == "ALL":  # only the turn can tell whether it begins a design's name
            count, design = None, f"All {design}"
        number = _count(count or "1")
        if number > orders.MOST_RECRUITS:
            raise PbemError(f"One order can recruit at most {orders.MOST_RECRUITS:,} elements.")
        return orders.Recruit(number, _text(design), _text(place), _numbered(into, "A", "an army"))

    def hire(self, kind: str, place: str | None, number: str | None) -> Order:
        return orders.Hire(_text(kind), _text(place), _numbered(number, "C", "a character"))

    def cancel(self, work: str) -> Order:
        return orders.Cancel(_numbered(work, "Q", "an item in the queue"))

    def move_by(self, who: str, *directions: str) -> Order:
        return orders.Move(_text(who), directions)

    def move_to(self, who: str, place: str) -> Order:
        return orders.Move(_text(who), to=_text(place))

    def waypoint(self, place: str) -> Order:
        return orders.Move("", to=_text(place))

    def teach_next(self, first: str, second: str | None, skill: str) -> Order:
        who, pupil = (first, second) if second else (None, first)
        return orders.Teach(_text(who), _text(pupil), _text(skill))

    def cast(self, who: str, ritual: str, place: str | None, into: str | None) -> Order:
        return orders.Cast(_text(who), _text(ritual), _text(place), _numbered(into, "A", "an army"))

    def sequence(self, *steps: orders.Step) -> Order:
        who = steps[0].who
        if len(steps) > MOST_STEPS:
            raise PbemError(f"A sequence has at most {MOST_STEPS} steps.")
        if other := next((step.who for step in steps if step.who not in ("", who)), ""):
            raise PbemError(f"All the steps are {who}'s. Give {other} a line of its own.")
        if any(isinstance(step, orders.LastStep) for step in steps[:-1]):
            raise PbemError("No step can follow SCOUT, SUPPORT or MERGE. Make it the last one.")
        return orders.Sequence(who, tuple(structs.replace(step, who=who) for step in steps))

    def transfer(self, count: int | None, design: str, source: str, target: str) -> Order:
        source, target = (_numbered(army, "A", "an army") for army in (source, target))
        return orders.Transfer(source, count, _text(design), target)

    def disband_some(self, count: int | None, design: str, army: str) -> Order:
        return orders.Disband(_numbered(army, "A", "an army"), count, _text(design))

    def raze(self, who: str, building: str) -> Order:
        return orders.Raze(_text(who), "" if building == "All" else _text(building))

    def plan_clause(self, *words: str) -> tuple[str, ...]:
        return words

    def plan(self, who: str, *clauses: tuple[str, ...]) -> Order:
        return orders.SetPlan(_text(who), plan_from(clauses))

    def negotiate(self, who: str, skill: str, money: int | str | None) -> Order:
        return orders.Negotiate(_text(who), _text(skill), _bribe(money))

    def sway(self, who: str, victim: str, skill: str, money: int | str | None) -> Order:
        return orders.Sway(_text(who), _text(victim), _text(skill), _bribe(money))

    def interrogate(self, first: str, second: str | None, topic: str) -> Order:
        who, prisoner = (first, second) if second else (None, first)
        return orders.Interrogate(_text(who), _text(prisoner), _text(topic))
