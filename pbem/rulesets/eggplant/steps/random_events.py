"""Step 13. Applies the events that the GM has scheduled, and draws random events for factions."""

from msgspec import structs

from pbem.core.dice import Stream
from pbem.core.events import because
from pbem.core.ruleset import AimedEvent
from pbem.core.text import split_lines, tidy
from pbem.rulesets.eggplant.armies import forces, raiders
from pbem.rulesets.eggplant.events.magic import OrdealFaced, RandomEvent
from pbem.rulesets.eggplant.places import Place, map_order
from pbem.rulesets.eggplant.rolls import roll_against, target
from pbem.rulesets.eggplant.rules.magic_and_events import Happening, Ordeal, Raiders
from pbem.rulesets.eggplant.state import Character, Faction, Stack
from pbem.rulesets.eggplant.steps.enchantments import affect
from pbem.rulesets.eggplant.steps.rituals import can_stand, enlist
from pbem.rulesets.eggplant.turn import Turn


def strike_aimed_events(turn: Turn) -> None:
    """Applies the events that the GM has scheduled for this turn."""
    due = [event for event in turn.state.aimed if event.turn == turn.number]
    turn.state.aimed = [event for event in turn.state.aimed if event.turn > turn.number]
    # Unlike random events, these need no condition such as low morale.
    for faction in turn.factions:
        own = [event for event in due if event.player in ("", faction.id)]
        for number, event in enumerate(own):
            dice = turn.dice("aimed event", faction.id, number)
            _apply_event(turn, faction, event.name, _as_aimed(turn, event), dice)


def _as_aimed(turn: Turn, event: AimedEvent) -> Happening:
    kind = turn.rules.events.kinds[event.name] if event.name else Happening("", 0, good=True)
    text = tidy(" ".join(split_lines(event.text)))
    return structs.replace(kind, story=text or kind.story)


def draw_random_events(turn: Turn) -> None:
    rules = turn.rules.events
    for faction in turn.factions:
        dice = turn.dice("event", faction.id)
        if dice.chance(rules.chance):
            possible = [
                (name, kind.weight)
                for name, kind in rules.kinds.items()
                if kind.weight and _can_happen(turn, faction, kind)
            ]
            if possible:
                name = dice.weighted(possible)
                _apply_event(turn, faction, name, rules.kinds[name], dice)


def _can_happen(turn: Turn, faction: Faction, kind: Happening) -> bool:
    return all(
        (
            turn.number - faction.joined >= kind.first_turn,
            kind.highest_morale is None or faction.morale <= kind.highest_morale,
            not kind.volunteers or _mustering_towns(turn, faction, kind),
            not kind.ordeal or _victims(turn, faction, kind.ordeal),
            not kind.raiders or _targets(turn, faction, kind.raiders),
        )
    )


def _apply_event(turn: Turn, faction: Faction, name: str, kind: Happening, dice: Stream) -> None:
    """Applies one random or scheduled event to a faction, skipping impossible effects."""
    _apply_gains_and_losses(turn, faction, name, kind)
    if kind.volunteers and (towns := _mustering_towns(turn, faction, kind)):
        enlist(turn, faction, None, dice.choice(towns), _volunteers(turn, faction, kind))
    if kind.ordeal and (groups := _victims(turn, faction, kind.ordeal)):
        for character in dice.choice(groups):
            _face_ordeal(turn, faction, character, kind.ordeal, dice)
    if kind.raiders and (places := _targets(turn, faction, kind.raiders)):
        raiders.send(turn, kind.raiders.who, kind.raiders, dice.choice(places))


def _apply_gains_and_losses(turn: Turn, faction: Faction, name: str, kind: Happening) -> None:
    money = max(kind.money, -faction.treasury)
    goods = {what: max(n, -faction.stock.get(what, 0)) for what, n in kind.goods.items()}
    turn.book(faction, because("random_event", name=name), money, goods)
    morale, corruption = faction.morale, faction.corruption
    turn.shift_morale(faction, kind.morale)
    turn.shift_corruption(faction, kind.corruption)
    affect(turn, faction, name, kind.modifiers, kind.turns)
    news = RandomEvent(
        name=name,
        story=kind.story,
        good=kind.good,
        money=money,
        goods={what: amount for what, amount in goods.items() if amount},
        morale=faction.morale - morale,
        corruption=faction.corruption - corruption,
        modifiers=kind.modifiers,
        turns=kind.turns,
    )
    turn.tell(news, faction.id)


def _volunteers(turn: Turn, faction: Faction, kind: Happening) -> list[Stack]:
    possible = forces.open_elements(turn.rules, faction)
    return [
        Stack(forces.racial_design(faction, element, element), number)
        for element, number in kind.volunteers.items()
        if element in possible
    ]


def _mustering_towns(turn: Turn, faction: Faction, kind: Happening) -> list[Place]:
    stacks = _volunteers(turn, faction, kind)
    return [town for town in turn.towns(faction) if stacks and can_stand(turn, stacks, town)]


def _victims(turn: Turn, faction: Faction, ordeal: Ordeal) -> list[list[Character]]:
    """Lists the groups of characters that an event could strike."""
    characters = faction.characters.values()
    if ordeal.strikes == "a follower":
        return [[character] for character in characters if character.id != faction.leader]
    in_towns = ([c for c in characters if c.at == town] for town in turn.towns(faction))
    return [group for group in in_towns if group]


def _face_ordeal(
    turn: Turn, faction: Faction, character: Character, ordeal: Ordeal, dice: Stream
) -> None:
    if ordeal.resisted_by == "Will":
        needed = target(character.will, event=ordeal.modifier, corruption=-faction.corruption)
    else:
        needed = target(character.fortitude, event=ordeal.modifier)
    roll = roll_against(dice, needed)
    faced = OrdealFaced(character.id, character.name, ordeal.resisted_by, roll, ordeal.failure)
    turn.tell(faced, faction.id)
    if not roll.succeeded:
        turn.remove_character(character)


def _targets(turn: Turn, faction: Faction, band: Raiders) -> list[Place]:
    in_town = band.where == "town"
    places = [at for at, region in turn.land[faction.id].items() if bool(region.town) == in_town]
    return sorted((at for at in places if raiders.troops_for(turn, band, at)), key=map_order)
