"""The strategist bot's settings, which games/eggplant/strategist.toml explains."""

from typing import Annotated

from msgspec import Meta

from pbem.core.numbers import Amount, Positive
from pbem.core.ruleset import Table

Share = Annotated[float, Meta(ge=0, le=1)]
Weight = Annotated[float, Meta(gt=0, le=10)]


class Weights(Table, frozen=True):
    point_of_strategy: Weight
    rival_strategy: Amount
    unseen_garrison: Amount
    relief: Share

    least_chance: Share
    forlorn_chance: Share
    last_stand: Amount
    capital_worth: Weight
    army_worth: Weight
    defence_worth: Weight
    defeat_cost: Weight
    patience: Weight
    persistence: Weight
    exposure: Share
    voyage_worth: Share
    detachment: Share
    horizon: Positive

    first_war: Amount
    second_front: Share

    grudge_halves: Positive
    war_grudge: Weight
    runaway_appetite: Weight
    runaway_lead: Weight
    outmatched: Weight
    town_price: Positive
    peace_worth: Weight
    offer_every: Positive

    peace_upkeep: Share
    war_upkeep: Share
    swimmers_upkeep: Share
    arms_share: Share
    town_credit: Weight
    ts_per_host: Positive
    most_warlords: Positive
    pioneers: Amount
    spies: Amount
    sources: Amount
    lowest_price: Share

    # Games that began without these weights get the defaults.
    towns_weighed: Positive = 8
    most_allies: Amount = 1
