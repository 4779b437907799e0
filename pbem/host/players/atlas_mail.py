"""Lets a player get their atlas by mail, either once or with every report."""

from pbem.host.outgoing.queue import Kind, withdraw
from pbem.host.site import memos
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.loading.rulesets import find_ruleset
from pbem.store.games import Game, Player


def require_map(game: Game) -> None:
    if not find_ruleset(game.ruleset).picture:
        raise Refusal("no_atlas", game=game.name)


def comes_with_reports(site: Site, game: str, handle: str) -> bool:
    return bool(memos.ATLAS_WITH_REPORTS.get(site.store, f"{game}:{handle}"))


def set_with_reports(site: Site, player: Player, *, wanted: bool) -> None:
    memos.ATLAS_WITH_REPORTS.set(site.store, wanted, player.key)


def withdraw_unsent(site: Site, player: Player, recipients: list[str]) -> None:
    """Withdraws any unsent copies of this player's atlas that are addressed to `recipients`.

    Call this before queuing a new copy.
    """
    # An atlas is drawn only when it is sent, so two waiting mails would be identical.
    waiting = {(Kind.ATLAS, player.handle, address) for address in recipients}
    withdraw(site, player.game, lambda mail: (mail.kind, mail.player, mail.recipient) in waiting)
