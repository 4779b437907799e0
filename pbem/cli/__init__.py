"""The `pbem` command. Each command parses its arguments, calls the host and prints."""

import atexit
import gc
import os
import re
import sys
from importlib import import_module
from pathlib import Path

# Collect garbage seldom: a world has no cycles, and searching it takes a fifth of a turn.
# This comes before the slow imports, which would set off many collections too.
gc.set_threshold(500_000)

import click  # noqa: E402

from pbem.core.errors import PbemError, did_you_mean  # noqa: E402

# Command to "module:function" in this package, in the order that --help lists them. Those modules
# import the host inside their commands, which keeps --help quick.
COMMANDS: dict[str, str] = {
    "demo": "demo:demo",
    "init": "setup:init",
    "login": "login:login",
    "doctor": "setup:doctor",
    "new": "setup:new",
    "add": "setup:add",
    "gm": "gm:gm",
    "preview": "worlds:preview",
    "scenario": "worlds:scenario",
    "start": "setup:start",
    "tick": "turns:tick",
    "run": "turns:run",
    "receive": "turns:receive",
    "submit": "turns:submit",
    "check": "turns:check",
    "status": "show:status",
    "orders": "show:orders",
    "mail": "gm:mail",
    "report": "show:report",
    "outbox": "outbox:outbox",
    "deadline": "manage:set_deadline",
    "extend": "manage:extend",
    "pause": "manage:pause",
    "resume": "manage:resume",
    "resend": "manage:resend",
    "replace": "manage:replace",
    "announce": "manage:announce",
    "tell": "gm:tell",
    "rollback": "history:rollback",
    "correct": "gm:correct",
    "edit": "history:edit",
    "event": "history:event",
    "end": "manage:end",
    "delete": "delete:delete",
    "publish": "publish:publish",
    "export": "history:export",
    "verify": "history:verify",
    "backup": "setup:backup",
    "simulate": "simulate:simulate",
    "odds": "rules:odds",
    "rules": "rules:rules",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f"No such command '{cmd_name}'.{did_you_mean(cmd_name, COMMANDS)}")
        module, _, function = COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), function)
        return command

    def invoke(self, ctx: click.Context) -> object:
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if getattr(sys, name) is None:  # closed by whatever started us
                setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
        try:
            return super().invoke(ctx)
        except PbemError as error:
            raise click.ClickException(str(error)) from None
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            raise click.ClickException(_explain_fault(error)) from error


def _explain_fault(error: Exception) -> str:
    """Returns the message to show for an unexpected error.

    If the error is a bug, its traceback is also saved to a file.
    """
    import traceback
    from tempfile import NamedTemporaryFile

    from pbem.store.database import DamagedRow

    if isinstance(error, DamagedRow):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'The system says'}: {error.strerror}. Mend that and try again."
    if isinstance(error, UnicodeEncodeError) and re.search("[\udc80-\udcff]", error.object):
        return "An argument is not valid text. Check your terminal's encoding, and type it again."
    with NamedTemporaryFile("w", prefix="pbem-fault-", suffix=".txt", delete=False) as file:
        traceback.print_exception(error, file=file)
    return (
        f"This is a fault in pbem or the ruleset ({type(error).__name__}). Please report it, with "
        f"the details from {file.name}."
    )


@click.group(cls=_Commands)
@click.option(
    "--site",
    type=click.Path(path_type=Path),
    metavar="DIR",
    envvar="PBEM_SITE",
    default=".",
    help="The site's folder. If not given, $PBEM_SITE or else this folder.",
)
@click.version_option(package_name="pbem")
@click.pass_context
def main(context: click.Context, site: Path) -> None:
    """Host strategy games by email."""
    context.obj = site
    atexit.register(gc.freeze)
