"""Who holds a seat: seating a person, replacing one, resigning, and filling vacancies."""

import re
from collections.abc import Sequence

import msgspec

from pbem.core.dice import Dice, seed_hash
from pbem.core.ruleset import Seat, Wish
from pbem.core.text import tidy
from pbem.host.outgoing.alerts import Topic, tell_gm
from pbem.host.outgoing.queue import Kind, draft, readdress, send, tell, withdraw
from pbem.host.outgoing.reports import queue_report
from pbem.host.players.votes import count_votes
from pbem.host.site import memos
from pbem.host.site.addresses import players_address
from pbem.host.site.derived import give_password
from pbem.host.site.lookup import (
    find_game,
    find_player,
    game_rules,
    game_scenario,
    living_players,
    read_settings,
    require_running,
)
from pbem.host.site.positions import amended_position, position_of, record
from pbem.host.site.refusal import Refusal
from pbem.host.site.settings import game_file
from pbem.host.site.site import Site
from pbem.mail.addresses import is_among, same
from pbem.store.games import Game, Player

# Unsent mail of these kinds goes to a seat's next holder, as nobody would send it again.
_FOR_THE_SEAT = ("press", "announcement")


def add_player(
    site: Site, name: str, email: str, wish: Wish, *, password: str = ""
) -> tuple[Player, str]:
    """Seats a person and mails them a welcome. Returns the player and their password."""
    game, address = find_game(site, name), players_address(site, email)
    has_started = game.phase != "forming"
    with site.transaction():
        player = (_seat_latecomer if has_started else _seat_before_start)(site, game, wish)
        player.addresses = [address]
        secret = give_password(site, player, password)
        site.store.players.save(player)
        _welcome(site, game, player, "" if password else secret)
        if has_started:
            queue_report(site, player, position_of(site, game).entry, Kind.COPY)
        site.log(f"{game.name}: {address} is seated as {player.handle}.")
    return player, secret


def _seat_before_start(site: Site, game: Game, wish: Wish) -> Player:
    ruleset, rules = game_rules(site, game.name)
    seats = [player.seat for player in site.store.players.of(game.name)]
    bots = read_settings(site, game).bots
    if len(seats) + bots >= ruleset.seats.most:
        path = game_file(site.folder, game.name)
        raise Refusal("game_full", game=game.name, most=ruleset.seats.most, bots=bots, path=path)
    return seat_player(site, game, ruleset.seat(rules, seats, wish))


def seat_player(site: Site, game: Game, seat: Seat, bot: str = "") -> Player:
    if site.store.players.get(game.name, seat.handle):
        raise Refusal("faction_taken", game=game.name, player=seat.handle)
    player = Player(game=game.name, handle=seat.handle, seat=seat, bot=bot)
    site.store.players.save(player)
    return player


def _seat_latecomer(site: Site, game: Game, wish: Wish) -> Player:
    """Seats somebody who joins a running game, in a new faction or in place of a bot."""
    require_running(game)
    ruleset, rules = game_rules(site, game.name)
    seats = [player.seat for player in site.store.players.of(game.name)]
    bots = [player for player in living_players(site, game) if not player.addresses]
    wanted = tidy(wish.faction).casefold()
    named = [bot for bot in bots if wanted in (bot.handle, bot.seat.name.casefold())]
    if not named and ruleset.join and len(seats) < ruleset.seats.most:
        seat = ruleset.seat(rules, seats, wish)
        player = Player(game=game.name, handle=seat.handle, seat=seat)
        bring_in(site, game, player)
    elif named or (bots and wish == Wish()):
        player = (named or bots)[0]
    else:
        raise Refusal("no_new_faction", game=game.name, bots=[bot.handle for bot in bots])
    player.bot, player.vacant, player.excused = "", False, game.turn
    site.store.players.save(player)
    return player


def bring_in(site: Site, game: Game, player: Player) -> None:
    """Adds a latecomer's faction to a running game's world, and records that in the history."""
    before = position_of(site, game)
    if not before.ruleset.join:
        raise Refusal("no_latecomers", title=before.ruleset.title, player=player.handle)
    dice = joining_dice(game.seed, game.turn, player.seat)
    state = before.ruleset.join(before.state, player.seat, dice)
    position = amended_position(site, game, "join", state)
    position.entry.seats = [player.seat]
    record(site, position)
    player.joined = game.turn
    site.store.players.save(player)


def joining_dice(seed: bytes, turn: int, seat: Seat) -> Dice:
    return Dice(seed, "join", turn, seat.handle)


def _welcome(site: Site, game: Game, player: Player, password: str) -> None:
    """Mails a new player the welcome, with any scenario introduction and game guide.

    Pass "" as `password` if a person chose it, so that it is not mailed.
    """
    ruleset, rules = game_rules(site, game.name)
    templates, guide = site.templates(game.ruleset), f"{ruleset.name}/guide.txt"
    doubts = ruleset.seat_warnings(rules, player.seat) if ruleset.seat_warnings else []
    warnings = [templates.why(reason) for reason in doubts]
    site.warnings += [f"{player.handle} is warned: {warning}" for warning in warnings]
    mail = draft(
        site,
        "welcome",
        game,
        player=player.handle,
        name=player.seat.name,
        title=ruleset.title,
        password=password,
        started=game.phase != "forming",
        seed_hash=seed_hash(game.seed),
        warnings=warnings,
        has_atlas=ruleset.picture is not None,
    )
    parts, scenario = [mail.text], game_scenario(site, game)
    has_guide = templates.has(guide) and (not scenario or scenario.content.guide)
    if scenario:
        paragraphs = re.split(r"\n\s*\n", scenario.content.introduction.strip())
        facts = {"title": scenario.content.title, "paragraphs": paragraphs, "guide": has_guide}
        parts.append(templates.render("host/introduction.txt", **facts))
    if has_guide:  # appended, since a template would defuse the # of its examples
        parts.append(templates.render(guide, rules=rules))
    mail = msgspec.structs.replace(mail, text="\n".join(parts))
    tell(site, player, mail)


def other_seats(site: Site, game: Game, email: str, handle: str) -> list[str]:
    """Lists the seats that the owner of `email` plays in this game, by handle.

    The seat called `handle` is left out. Returns [] unless the game is running.
    """
    if game.phase != "running":
        return []
    address = players_address(site, email)
    return [
        player.handle
        for player in living_players(site, game)
        if player.handle != handle.strip().lower() and is_among(address, player.addresses)
    ]


def replace_player(site: Site, game: Game, player: Player, email: str, password: str) -> str:
    """Gives a seat to `email` and returns the new password.

    If `email` is empty, a bot takes the seat and the result is "".
    """
    if game.phase != "forming":
        require_running(game)
    if player.handle not in {living.handle for living in living_players(site, game)}:
        raise Refusal("seat_is_out", player=player.handle)
    if not (email or player.addresses or player.vacant):
        raise Refusal("bot_already", player=player.handle)
    address = players_address(site, email) if email else ""
    secret = ""
    leavers = [old for old in player.addresses if not (address and same(old, address))]
    with site.transaction():
        if address:
            secret = _hand_over(site, game, player, address, password)
        else:
            _vacate(site, game, player, offered=False)
        send(site, draft(site, "replaced", game, name=player.seat.name), leavers)
        site.log(f"{game.name}: the GM gave {player.handle} to {address or 'a bot'}.")
        if leavers and game.phase == "running":
            # The leaver's orders for the coming turn stand, as they are better than none.
            site.store.filings.forget_after(game.name, game.next_turn, player.handle)
            count_votes(site, game)
    return secret


def resign(site: Site, game: Game, player: Player, thread: Sequence[str] = ()) -> None:
    """Takes the player out of their seat, and mails a confirmation to each of their addresses."""
    if game.phase == "over":
        raise Refusal("nothing_to_leave", game=game.name, turn=game.turn)
    addresses = player.addresses
    _vacate(site, game, player)
    is_vacant = find_player(site, game, player.handle).vacant  # the waiting list may have filled it
    if game.phase == "forming" and is_vacant:
        site.store.players.remove(player)
    mail = draft(site, "resigned", game, player=player.handle, started=game.phase != "forming")
    send(site, mail, addresses, thread=thread)
    if game.phase == "running":
        site.store.filings.forget_after(game.name, game.next_turn, player.handle)
        if is_vacant:
            tell_gm(site, Topic("resigned", game.name, player.handle))
        count_votes(site, game)


def offer_seat(site: Site, game: Game, player: Player) -> None:
    """Gives an abandoned seat to the first person on the waiting list.

    If nobody is waiting, a bot plays the seat until a person takes it.
    """
    leavers = player.addresses
    _vacate(site, game, player)
    send(site, draft(site, "seat-lost", game, name=player.seat.name), leavers)
    site.store.filings.forget_after(game.name, game.next_turn, player.handle)
    count_votes(site, game)


def is_seated(site: Site, game: Game, address: str) -> bool:
    players = site.store.players.of(game.name)
    return any(is_among(address, player.addresses) for player in players)


def _hand_over(site: Site, game: Game, player: Player, address: str, password: str = "") -> str:
    """Gives a seat to another person, and returns their password."""
    player.addresses = [address]
    secret = give_password(site, player, password)
    _forget_holder(site, player, kept=_FOR_THE_SEAT)
    player.bot, player.vacant, player.excused = "", False, game.turn
    site.store.players.save(player)
    _welcome(site, game, player, "" if password else secret)
    if game.phase != "forming":
        queue_report(site, player, position_of(site, game).entry, Kind.COPY)
    site.log(f"{game.name}: {address} now plays {player.handle}.")
    return secret


def _vacate(site: Site, game: Game, player: Player, *, offered: bool = True) -> None:
    """Removes a seat's player and puts a bot in their place.

    If `offered` is true, the first person on the waiting list takes the seat at once.
    """
    player.addresses, player.password_hash = [], ""
    _forget_holder(site, player)
    ruleset, rules = game_rules(site, game.name)
    player.bot, player.vacant = ruleset.bot_roles(rules).seated[0], offered
    site.store.players.save(player)
    fill_vacancies(site, game)


def _forget_holder(site: Site, player: Player, kept: tuple[str, ...] = ()) -> None:
    store = site.store
    player.reset_hash, player.hours_put_off = "", 0
    player.away_from = player.away_until = None
    store.intents.forget(player.game, player.handle)
    store.confirmations.forget_seat(player.game, player.handle)
    store.throttled.forget_seat(player.game, player.handle)
    for memo in (memos.PLAYED_BY_GM, memos.TOLD_GM_PLAYS, memos.ATLAS_WITH_REPORTS):
        memo.forget(store, player.key)
    withdraw(site, player.game, lambda mail: mail.player == player.handle and mail.kind not in kept)
    readdress(site, player)


def vacancies(site: Site, game: Game) -> list[Player]:
    return [p for p in living_players(site, game) if p.vacant] if game.phase != "over" else []


def fill_vacancies(site: Site, game: Game) -> None:
    lists, empty = site.store.waiting_lists, vacancies(site, game)
    for address in lists.of(game.name):
        if empty:
            lists.remove(game.name, address)
            if not is_seated(site, game, address):
                _hand_over(site, game, empty.pop(0), address)
