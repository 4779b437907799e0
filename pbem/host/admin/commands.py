"""Runs the GM's own shell commands: `after_turn`, `after_publish` and `after_tick`.

They can be set only in pbem.toml. Each goes to the shell exactly as written.
"""

import os
import re
import signal
import subprocess
import sys
import tomllib
from contextlib import suppress
from tempfile import TemporaryFile

from pbem.core.text import decode, tidy
from pbem.host.outgoing.alerts import Topic, clear_alarm, has_alarm, note_trouble, watched
from pbem.host.site import memos
from pbem.host.site.refusal import Refusal
from pbem.host.site.settings import SITE_FILE
from pbem.host.site.site import COMMANDS_LOCK_FILE, Site, SiteBusy, locked

_BYTES_QUOTED = 400
_OFF = "# From a backup: "


def run_commands(site: Site) -> None:
    """Runs the GM's shell commands that are due, as the last step of a tick."""
    if _OFF in decode((site.folder / SITE_FILE).read_bytes()):
        note_trouble(site, Topic("commands_off"), mark=_OFF.strip())
    else:
        clear_alarm(site, Topic("commands_off"))
    run_owed_commands(site)
    line, topic = site.settings.commands.after_tick, Topic("after_tick_failed")
    if not line:
        clear_alarm(site, topic)
    elif not (site.failed or site.is_extra_tick):
        with (
            suppress(SiteBusy),
            locked(site.folder, COMMANDS_LOCK_FILE, wait=False),
            watched(site, topic),
        ):
            _run(site, line)


def run_owed_commands(site: Site) -> None:
    _run_after_publish(site)
    _run_after_turns(site)


def _run_after_publish(site: Site) -> None:
    """Runs the `after_publish` command if the pages changed since its last successful run."""
    owed, topic = memos.UPLOAD_OWED.get(site.store), Topic("after_publish_failed")
    if not owed or _waits_for_a_regular_tick(site, topic):
        return
    with (
        suppress(SiteBusy),
        locked(site.folder, COMMANDS_LOCK_FILE, wait=False),
        watched(site, topic),
    ):
        if line := site.settings.commands.after_publish:
            _run(site, line, PBEM_PAGES=owed.folder)
        if memos.UPLOAD_OWED.get(site.store) == owed:  # they may have changed again meanwhile
            memos.UPLOAD_OWED.forget(site.store)


def _run_after_turns(site: Site) -> None:
    """Runs the GM's `after_turn` command for new turns, and retries it where it failed."""
    if not memos.COMMAND_OWED.by_name(site.store):
        return
    # The lock keeps a command that calls pbem from starting itself, and two ticks from sharing one.
    with suppress(SiteBusy), locked(site.folder, COMMANDS_LOCK_FILE, wait=False):
        for game in memos.COMMAND_OWED.by_name(site.store):
            topic = Topic("after_turn_failed", game)
            if not _waits_for_a_regular_tick(site, topic):
                with watched(site, topic):
                    _run_after_turns_of(site, game)


def _waits_for_a_regular_tick(site: Site, failure: Topic) -> bool:
    """Whether to skip a shell command in this extra tick, because it failed last time."""
    # The command might be slow to fail again, which would delay the answers to players.
    return site.is_extra_tick and has_alarm(site, failure)


def _run_after_turns_of(site: Site, game: str) -> None:
    while turns := memos.COMMAND_OWED.get(site.store, game):
        if line := site.settings.commands.after_turn:
            _run(site, line, PBEM_GAME=game, PBEM_TURN=str(turns[0]))
        # Read again, as another turn may have run while the site was unlocked.
        if later := (memos.COMMAND_OWED.get(site.store, game) or [])[1:]:
            memos.COMMAND_OWED.set(site.store, later, game)
        else:
            memos.COMMAND_OWED.forget(site.store, game)


def _run(site: Site, line: str, **facts: str) -> None:
    """Runs the shell command `line`, with `facts` as extra environment variables."""
    seconds = site.settings.commands.timeout
    # Unlock the site, so that the command can call pbem and other ticks can run.
    with site.unlocked(), TemporaryFile() as output:
        process = subprocess.Popen(
            line,
            shell=True,
            cwd=site.folder,
            env={**os.environ, "PBEM_SITE": str(site.folder.absolute()), **facts},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise Refusal("command_too_slow", seconds=seconds) from None
        finally:
            if process.poll() is None:
                _stop(process)
        if status:
            output.seek(max(output.seek(0, os.SEEK_END) - _BYTES_QUOTED, 0))
            said = tidy(" ".join(output.read(_BYTES_QUOTED).decode(errors="replace").split()))
            raise Refusal("command_failed", status=status, said=said)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """Kills the shell and whatever it has started."""
    if sys.platform == "win32":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def with_commands_off(settings: str) -> str:
    """Comments out the [commands] and [publish] tables in the text of a pbem.toml."""
    name = r"""[ \t"']*(?:commands|publish)[ \t"']*"""
    table = rf"""(?ims)^[ \t]*\[{name}\].*?(?=^[ \t]*\[[\w"' ]+\][ \t]*(#|\r?$)|\Z)"""
    keys = rf"(?im)^{name}[.=].*"
    for pattern in (table, keys):
        settings = re.sub(pattern, lambda found: _as_comments(found[0]), settings)
    return _as_comments(settings) if _has_commands(settings) else settings


def _has_commands(settings: str) -> bool:
    """Whether the text of a pbem.toml has a [commands] or [publish] table, in any TOML syntax."""
    with suppress(tomllib.TOMLDecodeError):
        return any(
            key.strip().casefold() in ("commands", "publish") for key in tomllib.loads(settings)
        )
    return False


def _as_comments(text: str) -> str:
    return re.sub(r"(?m)^(?=[ \t]*\S)", _OFF, text)
