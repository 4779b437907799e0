"""Adds and removes observers, who get a game's public news by mail but do not play."""

from collections.abc import Sequence

from pbem.host.outgoing.queue import OBSERVERS, Draft, draft, send, withdraw
from pbem.host.players.codes import DAYS_TO_REPLY, new_code
from pbem.host.site import memos
from pbem.host.site.lookup import settings_of
from pbem.host.site.positions import position_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.host.turns.bulletin import observers_of, queue_bulletin
from pbem.mail.addresses import is_among, same
from pbem.store.games import Game


def _game_to_observe(site: Site, name: str, address: str) -> Game:
    """Returns the named game, or raises a Refusal if the address may not observe it."""
    game = site.store.games.get(name)
    if not (game and (most := settings_of(site, game).hosting.observers)):
        # One refusal for both cases, so that it does not reveal whether the game exists.
        raise Refusal("not_observable")
    if game.phase == "over":
        raise Refusal("nothing_to_observe", game=game.name)
    observers = observers_of(site, game)
    if is_among(address, observers):
        raise Refusal("observing_already", game=game.name)
    if len(observers) >= most:
        raise Refusal("too_many_observers", game=game.name)
    return game


def ask_to_observe(site: Site, name: str, address: str) -> Draft:
    """Stores a request to observe a game, and drafts the mail with its confirmation code."""
    game = _game_to_observe(site, name, address)
    code = new_code(site, game, address, player=OBSERVERS)
    return draft(site, "confirm-observe", game, code=code, days=DAYS_TO_REPLY)


def observe(site: Site, name: str, address: str, thread: Sequence[str] = ()) -> None:
    """Adds an observer, and mails them the latest bulletin if the game has started.

    Call this once they have confirmed their request by replying.
    """
    game = _game_to_observe(site, name, address)
    memos.OBSERVERS.set(site.store, [*observers_of(site, game), address], game.name)
    has_started = game.phase != "forming"
    send(site, draft(site, "observing", game, started=has_started), [address], thread=thread)
    if has_started:
        queue_bulletin(site, game, position_of(site, game), [address])
    site.log(f"{game.name}: {address} is an observer.")


def stop_observing(site: Site, name: str, address: str, thread: Sequence[str] = ()) -> None:
    observers = memos.OBSERVERS.get(site.store, name) or []
    leavers = [known for known in observers if same(known, address)]
    game = site.store.games.get(name)
    if not (game and leavers):
        raise Refusal("not_observing")
    memos.OBSERVERS.set(site.store, [known for known in observers if known not in leavers], name)
    withdraw(site, name, lambda mail: mail.player == OBSERVERS and mail.recipient in leavers)
    send(site, draft(site, "stopped-observing", game), leavers, thread=thread)
    site.log(f"{name}: {address} is no longer an observer.")
