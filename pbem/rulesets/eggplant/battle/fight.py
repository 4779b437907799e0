"""Fights a whole battle and returns its record, without changing the game's state."""

from pbem.core.dice import Stream
from pbem.rulesets.eggplant.battle import strength
from pbem.rulesets.eggplant.battle.aftermath import Ending
from pbem.rulesets.eggplant.battle.fighter import DESTROYED, Fighter
from pbem.rulesets.eggplant.battle.lineup import Ground, Side
from pbem.rulesets.eggplant.battle.record import Battle, Pursuit, Round, SideRecord
from pbem.rulesets.eggplant.battle.rounds import fight_rounds
from pbem.rulesets.eggplant.battle.strength import Might
from pbem.rulesets.eggplant.rolls import Contest, Target, quick_contest, target
from pbem.rulesets.eggplant.rules.battle import BattleRules
from pbem.rulesets.eggplant.rules.troops import TroopRules


def fight(
    troops: TroopRules, rules: BattleRules, sides: tuple[Side, Side], ground: Ground, dice: Stream
) -> Battle:
    first = Fighter(troops, rules, sides[0], ground, defends=False)
    second = Fighter(troops, rules, sides[1], ground, defends=ground.defender != "nobody")
    first.fanatical = strength.is_fanatical(first.stacks, second.peoples)
    second.fanatical = strength.is_fanatical(second.stacks, first.peoples)

    mights = _mights(first, second, None)
    armed = [might.strength > 0 for might in mights]
    scouting, dark = None, ground.dark
    if all(armed):
        scouting = quick_contest(
            dice, _scouts(first, *mights, ground), _scouts(second, *mights[::-1], ground)
        )
        _spring_surprise(first, second, scouting)
        dark = dark or _is_night(first, second, scouting)
    elif any(armed):
        (second if armed[0] else first).casualties = DESTROYED

    mights = _mights(first, second, dark)
    first.size_up(second, *mights, ground)
    second.size_up(first, *mights[::-1], ground)
    position = first.position - second.position
    rounds = fight_rounds(rules, first, second, dice) if scouting else []

    endings = Ending(first, second), Ending(second, first)
    pursuit = _end(endings, rounds, dice)

    def record(ending: Ending, might: Might) -> SideRecord:
        fighter = ending.fighter
        return SideRecord(
            forces=ending.count_losses(troops, dark, dice),
            commander=fighter.commander.name if fighter.commander else "",
            strength=might.strength / strength.ONE_TS,
            superiority=fighter.superiority,
            base=fighter.base,
            fanatical=fighter.fanatical,
            surprised=fighter.surprised,
            casualties=ending.working(),
            fate=ending.fate,
        )

    return Battle(
        sides=(record(endings[0], mights[0]), record(endings[1], mights[1])),
        defender=ground.defender,
        defence=second.defence,
        reconnaissance=scouting,
        dark=dark,
        position=position,
        rounds=tuple(rounds),
        pursuit=pursuit,
    )


def _mights(one: Fighter, two: Fighter, dark: bool | None) -> tuple[Might, Might]:
    rules = one.rules.strength
    return strength.might(rules, one.stacks, dark), strength.might(rules, two.stacks, dark)


def _scouts(fighter: Fighter, own: Might, enemy: Might, ground: Ground) -> Target:
    rules = fighter.rules
    return target(
        fighter.skill("Intelligence Analysis"),
        Rec=strength.superiority(rules.strength, own, enemy, ground).get("Rec", 0),
        Air=rules.reconnaissance.air if "Air" in own.classes else 0,
        friendly_region=rules.reconnaissance.friendly if fighter.side.friendly else 0,
    )


def _spring_surprise(first: Fighter, second: Fighter, scouting: Contest) -> None:
    rules, margin = first.rules.reconnaissance, abs(scouting.margin)
    winner, loser = (first, second) if scouting.margin > 0 else (second, first)
    if margin >= rules.surprise and not loser.holds_fort and not loser.fanatical:
        loser.surprised = loser.confused = True
        if margin >= rules.ambush:
            winner.position = rules.ambush_position


def _is_night(first: Fighter, second: Fighter, scouting: Contest) -> bool:
    """Whether the sides choose to fight at night."""
    # The winner of the scouting contest chooses. After a draw, both sides must want night.
    return (scouting.margin < 0 or _wants_night(first, second)) and (
        scouting.margin > 0 or _wants_night(second, first)
    )


def _wants_night(own: Fighter, enemy: Fighter) -> bool:
    if own.plan.night is not None:
        return own.plan.night
    own_by_night, enemy_by_night = _mights(own, enemy, True)
    own_by_day, enemy_by_day = _mights(own, enemy, False)
    return (
        own_by_night.strength * enemy_by_day.strength
        > own_by_day.strength * enemy_by_night.strength
    )


def _end(endings: tuple[Ending, Ending], rounds: list[Round], dice: Stream) -> Pursuit | None:
    first, second = endings
    victor, loser = (first, second) if first.fate == "wins" else (second, first)
    pursuit = None
    if victor.fate == "wins" and loser.fate == "leaves" and rounds[-1].contest:
        pursuit = victor.pursue(loser, dice)
    first.roll_misfortunes(second, dice)
    second.roll_misfortunes(first, dice)
    if victor.fate == "wins":
        victor.recover(held=pursuit is not None and not pursuit.pursued)
    return pursuit
