"""Answers a player's #help, #status, #report and #odds, without revealing rivals' secrets."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from pbem.core.errors import PbemError
from pbem.host.orders.on_file import MOST_TURNS_AHEAD, orders_on_file
from pbem.host.outgoing.queue import Kind, addressed
from pbem.host.outgoing.rate_limits import answers_of, next_answer
from pbem.host.outgoing.relaying import defuse
from pbem.host.outgoing.reports import require_seated
from pbem.host.players.adverts import Advert, advert_of, adverts
from pbem.host.players.signup import open_games
from pbem.host.site.lookup import game_rules, local_deadline, local_if_to_come, settings_of
from pbem.host.site.masking import without
from pbem.host.site.positions import position_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.loading.rule_books import answer_odds
from pbem.loading.rulesets import tables_folder
from pbem.store.games import Game, Player
from pbem.store.history import Entry
from pbem.store.intents import Intent

_MOST_GAMES_LISTED = 20


class Help(Struct, frozen=True):
    offers: list[Advert]
    game: Game | None = None  # the one that was asked about
    is_rule_book: bool = False
    pages: Sequence[str] = ()  # of its guide or its rule book


class Status(Struct, frozen=True, kw_only=True):
    phase: str
    out: bool
    turn: int
    deadline: datetime | None
    early: bool  # whether a turn may run before its deadline
    orders: dict[int, list[str]]  # by turn
    intent: Intent
    away: datetime | None  # the end of a holiday
    away_from: datetime | None  # its start, if that is still to come
    addresses: list[str]
    team: str
    seats: list[tuple[str, str, str]]  # each player's handle, name and team


class Odds(Struct, frozen=True):
    text: str
    is_sample: bool = False  # it shows how to describe a battle


def help_for(site: Site, seats: Sequence[Player], words: Sequence[str]) -> Help:
    """Returns the answer to #help: the list of open games, or one game's guide or rule book.

    `seats` are the asker's seats, and `words` are the words after #help.
    """
    offered = open_games(site)
    known = {game.name for game in offered} | {player.game for player in seats}
    name = next((word for word in words if word in known), "")
    game = site.store.games.get(name)
    if game is None:
        return Help(adverts(site, _MOST_GAMES_LISTED))
    offers = [advert_of(site, each) for each in offered if each.name == name]
    is_rule_book = "rules" in words[words.index(name) + 1 :]
    files = ["rules.md" if is_rule_book else "guide.txt"]
    if not is_rule_book and any(offer.way == "new seat" for offer in offers):
        files.insert(0, "sheet.txt")
    ruleset, rules = game_rules(site, name)
    render = site.templates(game.ruleset).render_first
    pages = [render([f"{ruleset.name}/{file}"], rules=rules, game=name) for file in files]
    return Help(offers, game, is_rule_book, pages)


def status_of(site: Site, game: Game, player: Player) -> Status:
    settings = settings_of(site, game)
    is_running = game.phase == "running"
    is_out = is_running and player.handle in position_of(site, game).entry.outcome.out
    turns = range(game.next_turn, game.next_turn + MOST_TURNS_AHEAD) if is_running else []
    filed = {turn: orders_on_file(site, game, player.handle, turn) for turn in turns}
    away = local_if_to_come(site, game, player.away_until)
    return Status(
        phase=game.phase,
        out=is_out,
        turn=game.next_turn,
        deadline=local_deadline(site, game),
        early=settings.hosting.early_turns,
        orders={turn: lines for turn, lines in filed.items() if lines is not None},
        intent=site.store.intents.get(game.name, game.next_turn, player.handle),
        away=away,
        away_from=local_if_to_come(site, game, player.away_from) if away else None,
        addresses=player.addresses,
        team=player.seat.team,
        seats=sorted(
            (p.handle, defuse(p.seat.name), p.seat.team) for p in site.store.players.of(game.name)
        ),
    )


def send_report_copy(
    site: Site,
    game: Game,
    player: Player,
    turn: int | None,
    *,
    to: Sequence[str],
    thread: Sequence[str] = (),
    full: bool = False,
) -> Entry:
    """Queues a copy of the player's report, and returns the history entry of its turn."""
    if game.phase == "forming":
        raise Refusal("report_before_start", game=game.name)
    entry, due = position_of(site, game, turn).entry, next_answer(site, player)
    require_seated(player, entry)
    for address in to:
        mail = addressed(site, Kind.FULL_COPY if full else Kind.COPY, address, player)
        mail.entry, mail.turn, mail.thread = entry.id, entry.turn, list(thread)
        mail.allowance, mail.due = answers_of(player), due
        site.store.outbox.save(mail)
    return entry


def odds_for(
    site: Site, game: Game, player: Player, lines: Sequence[str], password: str = ""
) -> Odds:
    """Works out the odds of the battle that `lines` describe."""
    ruleset, rules = game_rules(site, game.name)
    sample = tables_folder(ruleset) / "odds.txt"
    if ruleset.odds and not lines and sample.exists():
        return Odds(sample.read_text("utf-8"), is_sample=True)
    if next_answer(site, player) > site.now:  # odds are slow, and many could stall the tick
        raise Refusal("odds_asked_too_often")
    view = None if game.phase == "forming" else position_of(site, game).view(player.handle)
    templates = site.templates(game.ruleset)
    try:
        return Odds(answer_odds(ruleset, rules, templates, "\n".join(lines), view))
    except PbemError as error:
        # Mask the password, in case the error quotes it.
        raise PbemError(without(str(error), [password])) from None
