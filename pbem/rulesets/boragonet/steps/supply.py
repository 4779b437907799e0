"""Cities yield resource points, and units are supplied.

A Boragonet turn has ten rounds, called ticks. This is part 1 of each tick.
"""

from collections import Counter

from pbem.rulesets.boragonet.rules import ONE_MOV
from pbem.rulesets.boragonet.turn import Turn


def pay_and_supply(turn: Turn) -> None:
    economy = turn.rules.economy
    cities = Counter(city.owner for city in turn.state.cities)
    for commander in turn.commanders:
        income = economy.city_yield * cities[commander.handle]
        commander.rp += income
        supplied = 0
        for unit in commander.units:
            if commander.rp < economy.supply:
                turn.unsupplied.add(unit.key)
                continue
            commander.rp -= economy.supply
            supplied += 1
            full = turn.rules.maxima(unit.kind, unit.tl).mov
            unit.mov_tenths = min(unit.mov_tenths + full, full * ONE_MOV)
        turn.ledgers[commander.handle].update(income=income, supply=supplied * economy.supply)
