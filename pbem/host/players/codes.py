"""Makes confirmation codes. By replying with one, a person proves that they own an address."""

import re
from datetime import timedelta

from pbem.core.ruleset import Wish
from pbem.host.site.derived import derive, origin
from pbem.host.site.site import Site
from pbem.store.games import Game
from pbem.store.signups import Confirmation

DAYS_TO_REPLY = 7
# One word, so that no mail program breaks it across lines.
CODE = re.compile(r"confirm[0-9a-f]{12}", re.IGNORECASE)


def new_code(
    site: Site, game: Game, address: str, *, player: str = "", wish: Wish | None = None
) -> str:
    """Stores a request that must be confirmed by reply, and returns its confirmation code.

    `player` says what is requested:
    - "" asks to join the game;
    - `OBSERVERS` asks to observe it;
    - a handle asks to add `address` to that player's seat.
    """
    digits = derive(site, "code", origin(site), game.name, address, player, wish)[:6].hex()
    confirmation = Confirmation(
        code=f"confirm{digits}",
        address=address,
        game=game.name,
        player=player,
        wish=wish or Wish(),
        expires=site.now + timedelta(days=DAYS_TO_REPLY),
    )
    site.store.confirmations.add(confirmation)
    return confirmation.code
