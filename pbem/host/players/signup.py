"""Handles sign-up: a newcomer asks for a seat, is mailed an offer, and replies to accept it."""

from typing import Literal, NamedTuple

from msgspec import structs

from pbem.core.errors import did_you_mean
from pbem.core.ruleset import Seat, Wish
from pbem.host.outgoing.alerts import Topic, tell_gm
from pbem.host.outgoing.queue import Draft, draft
from pbem.host.players.codes import DAYS_TO_REPLY, new_code
from pbem.host.players.seats import add_player, fill_vacancies, is_seated, vacancies
from pbem.host.site import memos
from pbem.host.site.lookup import game_rules, settings_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.mail.addresses import is_among
from pbem.store.games import Game

Way = Literal["new seat", "empty seat", "waiting list"]


class Offer(NamedTuple):
    """The seat, or place on the waiting list, that a person would get by joining now."""

    address: str
    wish: Wish
    way: Way
    seat: Seat | None  # only if the way in is a new seat


def open_games(site: Site) -> list[Game]:
    games = [game for game in site.store.games.all() if game.phase != "over"]
    return [game for game in games if settings_of(site, game).hosting.open]


def find_open_game(site: Site, name: str, address: str = "") -> Game:
    """Returns the named game, if it is open to the public or the address was invited."""
    if is_among(address, memos.INVITED.get(site.store, name) or []):
        game = site.store.games.get(name)
        if game and game.phase != "over":
            return game
    games = {game.name: game for game in open_games(site)}
    if name not in games:
        # The refusal must not reveal whether the game exists.
        raise Refusal("game_not_open", hint=did_you_mean(name, games))
    return games[name]


def way_in(site: Site, game: Game) -> Way:
    if vacancies(site, game):
        return "empty seat"
    return "new seat" if _new_seats(site, game) > 0 else "waiting list"


def _new_seats(site: Site, game: Game) -> int:
    ruleset, settings = game_rules(site, game.name)[0], settings_of(site, game)
    taken, most = len(site.store.players.of(game.name)), ruleset.seats.most
    if game.phase == "forming":
        start_at = settings.hosting.start_at if settings.hosting.open else 0
        return min(most - settings.bots, start_at or most) - taken
    return most - taken if ruleset.join and game.turn < settings.hosting.join_until_turn else 0


def free_seats(site: Site, game: Game) -> int:
    return len(vacancies(site, game)) + max(_new_seats(site, game), 0)


def _is_newcomer(site: Site, game: Game, address: str) -> bool:
    waiting = site.store.waiting_lists.of(game.name)
    return not (is_seated(site, game, address) or is_among(address, waiting))


def pending_joins(site: Site, game: Game) -> list[str]:
    """The addresses that asked to join, or were invited, and have yet to reply."""
    asked = site.store.confirmations.joining(game.name, site.now) if game.phase != "over" else []
    return [address for address in asked if _is_newcomer(site, game, address)]


def _require_newcomer(site: Site, game: Game, address: str) -> None:
    if is_seated(site, game, address):
        raise Refusal("seated_already", game=game.name)
    if is_among(address, site.store.waiting_lists.of(game.name)):
        raise Refusal("waiting_already", game=game.name)


def offer_for(site: Site, game: Game, address: str, wish: Wish) -> Offer:
    """Works out which seat, or place on the waiting list, a person would get by joining."""
    _require_newcomer(site, game, address)
    way = way_in(site, game)
    if way != "new seat":
        return Offer(address, wish, way, None)
    ruleset, rules = game_rules(site, game.name)
    seats = [player.seat for player in site.store.players.of(game.name)]
    return Offer(address, wish, way, ruleset.seat(rules, seats, wish))


def draft_offer(site: Site, game: Game, offer: Offer) -> Draft:
    """Drafts the mail that offers a seat, with a new confirmation code to send back."""
    # The seat is not reserved yet, so that forged requests cannot fill a game.
    seat = offer.seat if offer.wish != Wish() else None
    if seat and offer.wish.sheet:  # its names are a stranger's words, and From may be forged
        name, handle = (site.templates().phrase("refusals", f"own_{x}") for x in ("name", "handle"))
        seat = structs.replace(seat, name=name, handle=handle, sheet="")
    return draft(
        site,
        "confirm-join",
        game,
        code=new_code(site, game, offer.address, wish=offer.wish),
        days=DAYS_TO_REPLY,
        title=game_rules(site, game.name)[0].title,
        way=offer.way,
        seat=seat,
        designed=bool(offer.wish.sheet),
        takes_sheets=site.templates(game.ruleset).has(f"{game.ruleset}/sheet.txt"),
    )


def join(site: Site, game: Game, address: str, wish: Wish) -> int:
    """Gives a confirmed sign-up a seat, or else a place on the waiting list.

    Returns the place on the list, or 0 for a seat.
    """
    # Others may have joined since the offer, so everything is checked again.
    _require_newcomer(site, game, address)
    if way_in(site, game) == "new seat":
        add_player(site, game.name, address, wish)
        _tell_gm_if_full(site, game)
        return 0
    site.store.waiting_lists.add(game.name, address)
    fill_vacancies(site, game)
    if waiting := site.store.waiting_lists.of(game.name):
        site.log(f"{game.name}: {address} is on the waiting list.")
    return len(waiting)


def _tell_gm_if_full(site: Site, game: Game) -> None:
    seated = len(site.store.players.of(game.name))
    starts_itself = 0 < settings_of(site, game).hosting.start_at <= seated
    if game.phase == "forming" and _new_seats(site, game) <= 0 and not starts_itself:
        tell_gm(site, Topic("game_full", game.name))
