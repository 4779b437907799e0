"""Runs a turn, and commits its state, events and mail in one transaction."""

from collections.abc import Callable, Iterable

from pbem.core.dice import Dice
from pbem.core.parsing.orders import Order
from pbem.host.orders.on_file import orders_on_file
from pbem.host.orders.roster import note_absences, stand_ins
from pbem.host.outgoing.alerts import (
    Topic,
    clear_alarm,
    clear_alarms,
    clear_alarms_of,
    watched,
)
from pbem.host.outgoing.reports import queue_gm_report, queue_report
from pbem.host.outgoing.site_templates import check_site_templates
from pbem.host.site import memos
from pbem.host.site.locks import attempt_at
from pbem.host.site.lookup import (
    find_game,
    living_players,
    parse_filed,
    read_settings,
    require_running,
)
from pbem.host.site.positions import dice_for, new_position, position_of, record
from pbem.host.site.site import Site
from pbem.host.site.snapshots import Position
from pbem.host.turns.bulletin import tell_observers
from pbem.host.turns.deadline import end_automatic_pause, set_next_deadline
from pbem.host.turns.gazette import print_gazette
from pbem.host.turns.holidays import keep_holidays_after_turn
from pbem.host.turns.reminders import withdraw_reminders
from pbem.loading.rulesets import parser_for
from pbem.store.games import Game, Player


def _queue_after_turn(site: Site, game: Game, position: Position) -> None:
    """Records that the GM's `after_turn` command must be run for this turn."""
    if site.settings.commands.after_turn:
        owed = memos.COMMAND_OWED.get(site.store, game.name) or []
        # The list is stored in the database, so a crash cannot make us skip the command.
        memos.COMMAND_OWED.set(site.store, [*owed, game.turn], game.name)


# Called inside the turn's transaction, with the game moved on and the position not yet recorded:
# they may add to its entry's notes, change players and queue mail.
AFTER_TURN: tuple[Callable[[Site, Game, Position], None], ...] = (
    withdraw_reminders,
    note_absences,
    keep_holidays_after_turn,
    print_gazette,
    _queue_after_turn,
)


def run_turn(site: Site, name: str) -> Game:
    """Runs the game's next turn now, even if it is not due. Saves the result and queues reports."""
    game = find_game(site, name)
    require_running(game)
    read_settings(site, game)  # the GM may have been trying to change the schedule
    check_site_templates(site)
    with site.transaction():
        living = living_players(site, game)
        position = play_turn(site, game)
        game.turn += 1
        game.attempt = attempt_at(site, game, game.next_turn)
        end_automatic_pause(site, game)
        open_next_turn(site, game, position)
        for step in AFTER_TURN:
            step(site, game, position)
        save_and_report(site, game, position, living)
        ending = ", and the game is over" if game.phase == "over" else ""
        site.log(f"{game.name}: turn {game.turn} ran{ending}.")
        clear_alarm(site, turn_failure(game))
        end_waits(site, game)
    return game


def end_waits(site: Site, game: Game) -> None:
    """Clears the alarms that explain why the game's turn was waiting."""
    holds = ("report_awaited", "turn_held")
    clear_alarms(site, lambda topic: topic.game == game.name and topic.code in holds)


def turn_failure(game: Game) -> Topic:
    return Topic("cannot_run_turn", game.name)


def play_turn(site: Site, game: Game) -> Position:
    """Resolves the next turn and returns the result, without changing the game."""
    before = position_of(site, game)
    repeating = dict(before.entry.repeating)
    orders: dict[str, list[Order]] = {}
    bots, notes, stand_in_for = {}, {}, stand_ins(site, game)
    for player in living_players(site, game):
        handle = player.handle
        site.show_progress(f"{game.name}: taking the orders of {handle}")
        lines = orders_on_file(site, game, handle, game.next_turn)
        if lines is None and handle in stand_in_for:
            bots[handle] = stand_in_for[handle]
            orders[handle] = _bot_orders(site, game, handle, bots[handle], before)
            continue
        given = repeating.get(handle, []) if lines is None else lines
        parsed = parse_filed(game, given)
        orders[handle] = list(parsed.values())
        repeating[handle] = [given[index] for index in parsed if given[index].startswith("@")]
        unread = [line for index, line in enumerate(given) if index not in parsed]
        if lines is None or unread:
            notes[handle] = _notes(site, silent=lines is None, repeated=len(parsed), unread=unread)
    site.show_progress(f"{game.name}: resolving turn {game.next_turn}")
    state, notices = before.ruleset.resolve(before.state, orders, dice_for(game, game.next_turn))
    after = new_position(site, game, "turn", state, notices)
    entry = after.entry
    entry.orders = {handle: [order.text for order in given] for handle, given in orders.items()}
    entry.repeating = {handle: lines for handle, lines in repeating.items() if lines}
    entry.bots, entry.notes = bots, notes
    entry.rerun = site.store.history.was_undone(game.name, entry.turn)
    return after


def _notes(site: Site, **facts: object) -> list[str]:
    return site.templates().render("host/turn-notes.txt", **facts).strip().splitlines()


def _bot_orders(site: Site, game: Game, handle: str, kind: str, position: Position) -> list[Order]:
    """Returns a bot's orders. If the bot crashes, alerts the GM and returns no orders."""
    from pbem.core.parsing.lines import read_block  # slow to import, and filed orders need none

    ruleset = position.ruleset
    bot = ruleset.bots.get(kind) or next(iter(ruleset.bots.values()))
    dice = Dice(game.seed, "bot", game.next_turn, game.attempt, handle)
    with watched(site, Topic("bot_broken", game.name, handle)):
        return read_block(parser_for(ruleset), bot(position.view(handle), dice)).orders
    return []


def open_next_turn(site: Site, game: Game, position: Position) -> None:
    """After a turn, sets the next deadline or marks the game as over.

    Call `save_and_report` afterwards to save the game.
    """
    game.phase = "over" if position.entry.outcome.over else "running"
    set_next_deadline(site, game)
    if game.phase == "over":
        clear_alarms_of(site, game.name)


def save_and_report(site: Site, game: Game, position: Position, readers: Iterable[Player]) -> None:
    """Saves the game and the position, and queues reports for `readers`, the GM and observers."""
    position.entry.deadline = game.deadline
    record(site, position)
    site.store.games.save(game)
    handles = {player.handle for player in readers}
    for player in site.store.players.of(game.name):
        if player.handle in handles or game.phase == "over":
            queue_report(site, player, position.entry)
    queue_gm_report(site, game, position.entry)
    tell_observers(site, game, position)
