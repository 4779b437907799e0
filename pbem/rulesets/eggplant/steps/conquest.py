"""Step 11. After the battles, armies at the end of their routes carry out CLAIM and RAZE."""

from collections import Counter, defaultdict

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.events.land import Claimed, IntentFailed, Razed, RegionLost
from pbem.rulesets.eggplant.map import ownership
from pbem.rulesets.eggplant.map.hidden import visible_buildings
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.state import Army, Region
from pbem.rulesets.eggplant.turn import Turn


def _arrived(turn: Turn) -> list[Army]:
    armies = (army for faction in turn.factions for army in faction.armies.values())
    return [
        a for a in armies if a.intent and not (a.route or a.goal or waits_for_war(turn, a, a.at))
    ]


def waits_for_war(turn: Turn, army: Army, place: Place) -> bool:
    """Whether a CLAIM or RAZE must wait until next turn, when a newly declared war begins."""
    owner = turn.regions[place].owner
    is_coming = (army.owner, owner) in turn.wars_to_come and owner != army.owner
    return (
        turn.rules.settings.patient_orders
        and is_coming
        and not turn.hostile(army.owner, owner, place)
    )


def provoke_garrisons(turn: Turn) -> None:
    """Makes a neutral town hostile to any faction whose army comes to claim or raze it."""
    for army in _arrived(turn):
        region, faction = turn.regions[army.at], turn.state.factions[army.owner]
        is_threat = region.town and not region.owner and forces.strength(turn.rules, army.stacks)
        if is_threat and army.at not in faction.feuds:
            faction.feuds.append(army.at)
            # The town will no longer negotiate with this faction.
            faction.talks[army.at] = None


def claim_and_raze(turn: Turn) -> None:
    by_place: dict[Place, list[Army]] = defaultdict(list)
    for army in _arrived(turn):
        by_place[army.at].append(army)
    for place, armies in by_place.items():
        holders = {a.owner for a in turn.armies_at(place) if forces.strength(turn.rules, a.stacks)}
        victor = _victor(turn, place, armies, holders) if turn.rules.settings.victor_takes else ""
        claimants = []
        for army in armies:
            reason = _why_not_now(turn, army, holders)
            if not reason and victor not in ("", army.owner):
                reason = because("better_claim", faction=victor)
            if reason:
                _give_up(turn, army, reason)
            elif army.intent == "raze":
                _raze(turn, army)
            else:
                claimants.append(army)
        _claim(turn, place, claimants)
        for army in armies:
            army.intent, army.razing = "", ""


def _why_not_now(turn: Turn, army: Army, holders: set[str]) -> Reason | None:
    is_held = any(turn.hostile(army.owner, other, army.at) for other in holders)
    return why_not_take(turn, army, army.at) or (because("still_held") if is_held else None)


def _victor(turn: Turn, place: Place, armies: list[Army], holders: set[str]) -> str:
    """When several factions try to claim or raze one place, returns the one that succeeds.

    Returns "" if fewer than two can try. `holders` are the factions with fighting troops there.
    """
    able = sorted({army.owner for army in armies if not _why_not_now(turn, army, holders)})
    if len(able) < 2:
        return ""
    present = turn.armies_at(place)
    strengths = forces.strength_by_owner(turn.rules, present)
    fought = {army.owner for army in present if turn.setbacks.get(army.key) == because("fought")}
    # A faction that fought here comes first, then the strongest. Dice decide a tie.
    by_lot = turn.dice("claim", place).shuffled(able)
    return max(by_lot, key=lambda owner: (owner in fought, strengths[owner]))


def why_not_take(turn: Turn, army: Army, place: Place) -> Reason | None:
    """Returns why the army cannot claim or raze the region, or None if it can.

    It does not check whether other armies are in the way.
    """
    region = turn.regions[place]
    if not forces.strength(turn.rules, army.stacks):
        return because("no_fighters", army=army.id)
    if region.owner == army.owner:
        return because("already_yours", place=place)
    if region.owner and not turn.hostile(army.owner, region.owner, place):
        return because("not_an_enemy", faction=region.owner, place=place)
    if army.intent == "raze" and not (region.owner or region.town):
        return because("nothing_to_raze", place=place)
    if army.intent == "raze" and not _to_raze(turn, army, region):
        return because("no_building_there", building=army.razing or "building", place=place)
    if region.owner and turn.state.factions[region.owner].capital == place:
        safe_until = (
            turn.state.factions[region.owner].joined + turn.rules.settings.capitals_safe_until
        )
        if turn.number < safe_until:
            return because("capital_safe", turn=safe_until)
    return None


def _give_up(turn: Turn, army: Army, reason: Reason) -> None:
    turn.tell(IntentFailed(army.id, army.intent, army.at, reason), army.owner)
    turn.setbacks[army.key] = because("step_failed")


def _claim(turn: Turn, place: Place, claimants: list[Army]) -> None:
    if len(owners := {army.owner for army in claimants}) > 1:
        for army in claimants:
            rivals = " ".join(sorted(owners - {army.owner}))
            _give_up(turn, army, because("rival_claim", rivals=rivals))
    elif claimants:
        army, before = claimants[0], turn.regions[place]
        turn.tell(Claimed(army.id, place, ownership.town_name(before), before.owner), army.owner)
        turn.tell(RegionLost(place, ownership.town_name(before), army.owner), before.owner)
        if before.owner:
            turn.state.ceded.pop(place, None)
        ownership.hand_over(turn, place, army.owner)
        ownership.announce_fall(turn, before, army)


def _to_raze(turn: Turn, army: Army, region: Region) -> list[str]:
    visible = visible_buildings(turn.rules, region, army.at, turn.state.factions[army.owner])
    return [name for name in visible if army.razing in ("", name)]


def _raze(turn: Turn, army: Army) -> None:
    """Carries out RAZE. The army's faction gets part of the destroyed buildings' cost."""
    before = turn.regions[army.at]
    gone = ownership.destroy_buildings(turn, army.at, _to_raze(turn, army, before))
    turn.tell(Razed(army.at, tuple(gone), army.owner), army.owner, before.owner)
    if not turn.regions[army.at].town:
        ownership.announce_fall(turn, before, army)
    money = 0
    goods: Counter[str] = Counter()
    for name, level in gone.items():
        building = turn.rules.buildings[name]
        money += building.cost
        goods.update(building.resources)
        if building.upgrade:
            levels = sum(range(2, level + 1))
            money += building.upgrade.cost * levels
            goods.update({n: amount * levels for n, amount in building.upgrade.resources.items()})
    razer = turn.state.factions[army.owner]
    ownership.salvage(turn, razer, because("plunder", place=army.at), money, goods)
