"""Estimates a battle's odds by simulating it many times, without reading game state."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct

from pbem.core.dice import Dice
from pbem.core.events import Reason
from pbem.core.parsing.orders import OrderParser
from pbem.rulesets.eggplant.battle.fight import fight
from pbem.rulesets.eggplant.battle.lineup import Ground, Held
from pbem.rulesets.eggplant.battle.question import Party, Question
from pbem.rulesets.eggplant.battle.record import Battle
from pbem.rulesets.eggplant.battle.tactics import FULL_RETREAT
from pbem.rulesets.eggplant.rolls import Target
from pbem.rulesets.eggplant.rules import Rules

MOST_BATTLES = 2_000
MOST_WORK = 24_000  # battles, times the stacks and characters in each


class Losses(Struct, frozen=True):
    name: str
    count: int
    lost: float


class Prospects(Struct, frozen=True):
    """How one side is likely to fare. Chances are percentages, and losses are averages."""

    strength: float
    base: Target
    wins: float
    destroyed: float
    casualties: float
    troops: list[Losses]
    characters: int
    characters_lost: float
    retreats_at_once: float


class Odds(Struct, frozen=True):
    battles: int
    doubt: int  # two standard errors of an even chance, in points
    terrain: str
    ground: Ground
    in_the_dark: float
    stalemates: float
    rounds: float
    attacker: Prospects
    defender: Prospects
    notes: tuple[Reason, ...] = ()  # what was taken from the player's knowledge


def odds(rules: Rules, text: str, parser: OrderParser, dice: Dice) -> Odds:
    return answer(rules, Question(text, rules.troops, rules.terrain, parser), dice)


def battles_between(
    rules: Rules, attacker: Party, defender: Party, ground: Ground, dice: Dice
) -> Iterator[Battle]:
    """Yields an endless series of battles between the same two sides, each with new rolls."""
    afloat = ground.medium == "water"
    defender.friendly |= ground.town
    sides = (
        attacker.side(afloat=afloat, enemy_race=defender.race),
        defender.side(afloat=afloat, enemy_race=attacker.race),
    )
    while True:
        yield fight(rules.troops, rules.battle, sides, ground, dice())


def work_of_a_battle(*parties: Party) -> int:
    return sum(len(party.stacks) + len(party.officers) for party in parties)


def answer(rules: Rules, question: Question, dice: Dice) -> Odds:
    parties = question.attacker, question.defender
    ground = ground_of(rules, question.terrain, question.held, question.defence)
    trials = max(min(MOST_BATTLES, MOST_WORK // work_of_a_battle(*parties)), 1)
    battles = list(islice(battles_between(rules, *parties, ground, dice), trials))

    in_the_dark = 100 * sum(battle.dark for battle in battles) / trials
    typical = next(battle for battle in battles if battle.dark == (in_the_dark > 50))
    attacker, defender = (_prospects(battles, typical, side) for side in (0, 1))
    return Odds(
        battles=trials,
        doubt=round(100 / trials**0.5),
        terrain=question.terrain,
        ground=ground,
        in_the_dark=in_the_dark,
        stalemates=round(100 - attacker.wins - defender.wins, 2),
        rounds=sum(len(battle.rounds) for battle in battles) / trials,
        attacker=attacker,
        defender=defender,
    )


def ground_of(rules: Rules, name: str, held: Held, defence: int | None) -> Ground:
    """Makes the battlefield for the terrain called `name`."""
    terrain, walls = rules.terrain[name], rules.battle.defence
    usual = {"nobody": 0, "field": terrain.defence, "town": walls.town, "fort": walls.fort}
    defence = usual[held] if defence is None else defence
    return Ground(terrain.medium, terrain.dark, terrain.no_cavalry, held, defence)


def _prospects(battles: Sequence[Battle], typical: Battle, index: int) -> Prospects:
    trials = len(battles)
    records = [battle.sides[index] for battle in battles]
    forces = [record.forces[0] for record in records]
    fates = Counter(record.fate for record in records)
    fortunes = Counter(officer.fortune for force in forces for officer in force.officers)
    openings = [battle.rounds[0].parts[index].strategy for battle in battles if battle.rounds]
    troops = [
        Losses(s.name, s.count, sum(s.count - force.stacks[n].left for force in forces) / trials)
        for n, s in enumerate(forces[0].stacks)
    ]
    return Prospects(
        strength=typical.sides[index].strength,
        base=typical.sides[index].base,
        wins=100 * fates["wins"] / trials,
        destroyed=100 * fates["destroyed"] / trials,
        casualties=sum(record.casualties.total for record in records) / trials,
        troops=troops,
        retreats_at_once=100 * openings.count(FULL_RETREAT) / trials,
        characters=len(forces[0].officers),
        characters_lost=(fortunes["killed"] + fortunes["captured"] + fortunes["drowned"]) / trials,
    )
