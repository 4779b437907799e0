"""Publishes each player's atlas in encrypted form, so that only their private link opens it.

A file holds a nonce and then AES-GCM ciphertext. The plaintext is a four-byte length, that many
bytes of gzipped JSON, and padding. The AES key is the SHA-256 of the key in the player's link.
unseal.js decrypts the file in the browser.
"""

import gzip
import os
from collections.abc import Callable, Sequence
from functools import partial
from hashlib import sha256
from importlib.util import find_spec
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct, structs

from pbem.core.atlas import Atlas
from pbem.host.outgoing.reports import facts_for
from pbem.host.outgoing.tries import attempt
from pbem.host.players.atlas_links import PAGE, secret_of
from pbem.host.players.atlases import player_atlas
from pbem.host.publishing.folder import PublicFolder
from pbem.host.publishing.parts import CANNOT_PUBLISH, Part, one_file, stamp_of
from pbem.host.site.atlas_keys import NAME_LENGTH
from pbem.host.site.lookup import local_deadline
from pbem.host.site.positions import position_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.report.atlas.orders import form_of
from pbem.report.atlas.page import WEB, page
from pbem.store.games import Game, Player

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_NONCE_BYTES, _LENGTH_BYTES = 12, 4
_SMALLEST = 128 * 1024
_WORDS = (
    *("title", "opening", "game", "games", "failed"),
    *("no_key", "wrong_key", "gone", "offline", "not_secure", "old_browser"),
)


class _Contents(Struct):
    history: str  # a stamp of the entries that it was drawn from
    atlas: Atlas


def require_cryptography() -> None:
    if not find_spec("cryptography"):
        raise Refusal("publish_needs_cryptography")


def opening_page(site: Site) -> Part:
    """Makes the `Part` for the page that decrypts players' atlases. It holds no secret."""

    def draw() -> bytes:
        words = {key: site.templates().phrase("atlas", f"link_{key}") for key in _WORDS}
        return page(words["title"], words, WEB / "published" / "unseal.js", fetches=True).encode()

    return one_file(site, None, PAGE, None, draw)


def sealed_atlases(site: Site, game: Game, players: Sequence[Player], folder: PublicFolder) -> Part:
    """Makes the `Part` that holds one game's encrypted atlases."""
    secrets = [secret_of(site, game, player) for player in players]

    def draw() -> dict[str, bytes]:
        require_cryptography()
        packed = {}
        for player, secret in zip(players, secrets, strict=True):
            work = partial(_packed, site, game, player, partial(_read, folder, secret))
            topic = CANNOT_PUBLISH._replace(game=game.name, player=player.handle)
            packed[secret] = attempt(site, topic, work)
        # The files are written together and padded to the same size, to hide which file belongs to
        # which player.
        size = max(_SMALLEST, 1 << (max(map(len, packed.values())) + _LENGTH_BYTES).bit_length())
        return {file_of(secret): seal(data, secret, size) for secret, data in packed.items()}

    deadline = str(local_deadline(site, game))
    facts = secrets, site.store.history.milestones(game.name)[-1], deadline
    return Part([file_of(secret) for secret in secrets], facts, draw)


def file_of(secret: str) -> str:
    return f"atlas/{secret[:NAME_LENGTH]}.bin"


def _packed(site: Site, game: Game, player: Player, read: Callable[[], _Contents | None]) -> bytes:
    """Draws the player's atlas, and returns it as gzipped JSON that is ready to encrypt."""
    old, position = read(), position_of(site, game)
    atlas = None
    # Reuse the turns of the old atlas, so that usually only the latest turn is drawn.
    if old and old.history == _history(site, game, old.atlas.latest.turn):
        atlas = old.atlas
    if not atlas or atlas.latest.turn != game.turn:
        atlas = player_atlas(site, game, player, position, atlas)
    if atlas.form:  # to show the orders on file, the files would have to change as players filed
        form = form_of(facts_for(site, game, player, position.entry), None)
        atlas = structs.replace(atlas, form=form)
    contents = _Contents(_history(site, game, game.turn), atlas)
    return gzip.compress(msgspec.json.encode(contents), 6, mtime=0)


def _history(site: Site, game: Game, turn: int) -> str:
    return stamp_of(site, [m for m in site.store.history.milestones(game.name) if m.turn <= turn])


def _read(folder: PublicFolder, secret: str) -> _Contents | None:
    """Decrypts a published atlas, or returns None if it is missing, damaged or in an old format."""
    from cryptography.exceptions import InvalidTag

    try:
        data = unseal((folder.path / file_of(secret)).read_bytes(), secret)
        return msgspec.json.decode(gzip.decompress(data), type=_Contents)
    except (OSError, ValueError, InvalidTag):
        return None


def seal(data: bytes, secret: str, size: int) -> bytes:
    nonce, padded = os.urandom(_NONCE_BYTES), len(data).to_bytes(_LENGTH_BYTES) + data
    return nonce + _cipher(secret).encrypt(nonce, padded.ljust(size, b"\0"), None)


def unseal(sealed: bytes, secret: str) -> bytes:
    padded = _cipher(secret).decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None)
    return padded[_LENGTH_BYTES:][: int.from_bytes(padded[:_LENGTH_BYTES])]


def _cipher(secret: str) -> "AESGCM":
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    return AESGCM(sha256(secret[NAME_LENGTH:].encode()).digest())
