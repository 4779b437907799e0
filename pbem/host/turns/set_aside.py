"""Stops work on a game that is damaged or keeps crashing, so that the other games can go on."""

from datetime import timedelta

from pbem.host.outgoing.alerts import Topic, clear_alarm, has_alarm, open_alarms, raise_alarm
from pbem.host.outgoing.queue import draft, send, tell
from pbem.host.site import memos
from pbem.host.site.lookup import living_players, settings_of
from pbem.host.site.site import Site
from pbem.host.turns.deadline import move_period, pause_quietly, set_aside_topic
from pbem.store.games import Game

_DELAY_WORTH_TELLING = timedelta(hours=1)


def damage_topic(game: str) -> Topic:
    return Topic("game_damaged", game)


def check_games(site: Site) -> None:
    """Raises an alarm for each damaged game, and clears the alarms of repaired games.

    Any open alarm about a hanging or crashing turn is also raised again.
    """
    # The tick's other steps never see a damaged game, because the store's lists leave it out.
    damaged = site.store.games.damaged()
    for name, why in damaged.items():
        with site.transaction():
            if not has_alarm(site, damage_topic(name)) and not site.store.games.is_over(name):
                mail = draft(site, "delayed", name=name, damaged=True, paused=False)
                send(site, mail, site.store.players.readable_addresses(name))
            raise_alarm(site, damage_topic(name), why)
    for topic, why in open_alarms(site).items():
        if topic == damage_topic(topic.game) and topic.game not in damaged:
            _take_back_repaired_game(site, topic.game)
        elif topic == set_aside_topic(topic.game):
            raise_alarm(site, topic, why)


def _take_back_repaired_game(site: Site, name: str) -> None:
    """Clears a repaired game's alarm.

    Unless the game is paused or has no deadline, its players get a full turn's time to send orders.
    """
    with site.transaction():
        game = site.store.games.get(name)
        if game and game.deadline and not game.paused:
            # The game could not accept the players' mail while it was damaged.
            full = settings_of(site, game).schedule.deadline_after(site.now)
            move_period(site, game, site.now, max(full, game.deadline))
        clear_alarm(site, damage_topic(name))


def set_aside(site: Site, game: Game) -> None:
    """Pauses a game whose turn keeps hanging or crashing, and tells its players."""
    with site.transaction():
        pause_quietly(site, game)
        _tell_players(site, game)


def tell_of_long_delay(site: Site, game: Game) -> None:
    """If a turn keeps failing and is long overdue, tells the players. They are told once."""
    is_late = game.deadline and site.now - game.deadline >= _DELAY_WORTH_TELLING
    if game.deadline and is_late and memos.DELAY_TOLD.get(site.store, game.name) != game.deadline:
        with site.transaction():
            memos.DELAY_TOLD.set(site.store, game.deadline, game.name)
            _tell_players(site, game)


def _tell_players(site: Site, game: Game) -> None:
    mail = draft(site, "delayed", name=game.name, damaged=False, paused=game.paused)
    for player in living_players(site, game):
        tell(site, player, mail)
