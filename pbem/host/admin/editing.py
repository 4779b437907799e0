"""Shows a game's state as text for the GM to edit, and checks the changes."""

from collections.abc import Sequence

from pbem.host.history.edit import Edit, check_edit
from pbem.host.history.edit_syntax import read_edited, read_setting, text_to_edit
from pbem.host.history.json_tree import tree_of
from pbem.host.outgoing.relaying import for_players
from pbem.host.site.lookup import require_running, require_started
from pbem.host.site.positions import position_of
from pbem.host.site.site import Site
from pbem.store.games import Game


def state_as_text(site: Site, game: Game, part: str = "") -> str:
    require_started(game)
    return text_to_edit(tree_of(position_of(site, game).state), part)


class EditChecker:
    """Checks the GM's edits against the state that the game had when the editing began."""

    def __init__(self, site: Site, game: Game, note: str = "") -> None:
        for_players(note)  # refuses a long note before the GM spends time on the edit
        require_running(game)
        self._site, self._game = site, game
        self._before = position_of(site, game)
        self._tree = tree_of(self._before.state)

    def check_settings(self, settings: Sequence[str]) -> Edit | None:
        """Checks edits to the state that are written as PATH=VALUE, as for `pbem edit --set`."""
        changes = [read_setting(self._tree, setting) for setting in settings]
        return check_edit(self._site, self._game, self._before, changes)

    def check_text(self, text: str) -> Edit | None:
        """Checks the GM's edited copy of `state_as_text`. Returns None if nothing would change."""
        return check_edit(self._site, self._game, self._before, read_edited(self._tree, text))
