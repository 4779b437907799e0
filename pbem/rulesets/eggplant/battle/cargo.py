"""Works out which troops drown when their ships have no room for them."""

from collections.abc import Sequence

from pbem.rulesets.eggplant.rules.troops import Design, TroopRules, money_cost


def overboard(troops: TroopRules, stacks: Sequence[tuple[Design, int]]) -> dict[Design, int]:
    """Returns how many troops of each design drown because the ships have no room for them."""
    elements = {design: troops.elements[design.element] for design, _ in stacks}
    # Flying troops need room too, since they must land to rest.
    cargo = [(design, count) for design, count in stacks if not elements[design].floats]
    room = sum(elements[d].room * count for d, count in stacks if elements[d].floats)
    excess = sum(elements[design].weight * count for design, count in cargo) - room
    drowned = {}
    # The troops that were cheapest to raise drown first, until the rest fit.
    for design, count in sorted(cargo, key=lambda c: (money_cost(troops, c[0]), c[0].name)):
        weight = elements[design].weight
        if excess > 0 and weight:
            drowned[design] = min(count, -(-excess // weight))
            excess -= drowned[design] * weight
    return drowned
