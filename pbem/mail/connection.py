"""What IMAP and SMTP connections share: the password, TLS, time limits and error messages."""

import os
import signal
import socket
import ssl
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pbem.core.text import decode, split_lines, tidy
from pbem.mail.providers import providers_at
from pbem.mail.settings import TOKEN_FILE, MailError, Outage, Server

_TIMEOUTS_FOR_A_STEP = 10


class _TooSlow(TimeoutError):
    pass


def _give_up(number: int, frame: object) -> None:
    raise _TooSlow


@contextmanager
def one_step(server: Server) -> Iterator[None]:
    """A context manager that limits the total time of one exchange with the mail server."""
    # A socket's timeout is not enough, because it restarts with each byte received.
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    # Only a signal can interrupt the mail libraries while they read a server's greeting.
    handler = signal.signal(signal.SIGALRM, _give_up)
    # The timer repeats, because the libraries swallow some errors and carry on.
    timer = signal.setitimer(
        signal.ITIMER_REAL, _TIMEOUTS_FOR_A_STEP * server.timeout, server.timeout
    )
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)


def credential(server: Server, home: Path) -> str:
    """Obtains the password or token for logging in to the server.

    Call it for each connection, because tokens expire.
    """
    if server.uses_sign_in:
        from pbem.mail.microsoft import access_token

        return access_token(home, server.timeout)
    if server.password_env:
        text = os.environ.get(server.password_env, "")
        # The variable is not named, since people put the password itself there by mistake.
        empty = (
            f"The variable that password_env names in [{server.table}] is not set. "
            "Set it where pbem runs (cron has its own environment), or use password_file."
        )
    elif server.password_file:
        text = _from_file(server, home)
        empty = f"The password_file of [{server.table}] is empty. Put the password in it."
    elif server.password_command:
        text = _from_command(server, home)
        empty = f"The password_command of [{server.table}] printed nothing. Try it by hand."
    else:
        text = ""
        empty = f"Set password_env, password_file or password_command in [{server.table}]."
    if not text.strip():
        raise MailError(empty)
    return split_lines(text.strip())[0].strip()


def _from_file(server: Server, home: Path) -> str:
    path = site_path(home, server.password_file)
    try:
        with path.open("rb") as file:
            return decode(file.read(2**16))
    except OSError as error:
        raise MailError(
            f"Cannot read {path}: {error.strerror}. Check password_file in [{server.table}]."
        ) from None


def _from_command(server: Server, home: Path) -> str:
    problem = f"The password_command of [{server.table}]"
    try:
        done = subprocess.run(
            server.password_command,
            shell=True,
            cwd=home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # it may hold the secret
            timeout=server.timeout,
        )
    except subprocess.TimeoutExpired:
        raise MailError(
            f"{problem} took over {server.timeout:g} seconds. It must not ask for anything."
        ) from None
    if done.returncode:
        raise MailError(f"{problem} failed with status {done.returncode}. Try it by hand.")
    return decode(done.stdout)


def site_path(home: Path, setting: str) -> Path:
    return home / os.path.expanduser(setting)  # noqa: PTH111 (Path's raises for an unknown user)


def secret_files(servers: Iterable[Server], home: Path) -> list[Path]:
    names = (TOKEN_FILE if server.uses_sign_in else server.password_file for server in servers)
    return [site_path(home, name) for name in dict.fromkeys(names) if name]


def tls_context(server: Server, home: Path) -> ssl.SSLContext:
    """Returns a TLS context that verifies the server's certificate, unlike smtplib's default."""
    path = site_path(home, server.ca_file) if server.ca_file else None
    try:
        return ssl.create_default_context(cafile=path)
    except OSError:
        raise MailError(
            f"Cannot read certificates from {path}. Point ca_file in [{server.table}] "
            "at a PEM file, or remove it."
        ) from None


def outage(server: Server, error: BaseException, secret: str) -> Outage:
    # Both libraries wrap a socket's error in one of their own.
    cause = error.__context__ if isinstance(error.__context__, OSError) else error
    table = f"[{server.table}]"
    match cause:
        case ssl.SSLCertVerificationError():
            problem = f"has a certificate that cannot be trusted ({cause.verify_message})"
            remedy = f"Check host in {table}; for a private authority, set ca_file."
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
            problem = "does not speak TLS on that port"
            remedy = f'Try security = "starttls" in {table}, or another port.'
        case _TooSlow():
            problem = f"took over {_TIMEOUTS_FOR_A_STEP * server.timeout:g} seconds for one step"
            remedy = f"If the line is only slow, raise timeout in {table}."
        case TimeoutError():
            problem = f"gave no answer in {server.timeout:g} seconds"
            remedy = f"If this lasts, check that port and security in {table} belong together."
        case socket.gaierror() | UnicodeError():
            problem = "cannot be found"
            remedy = f"Check host in {table}, and the network."
        case ConnectionRefusedError():
            problem = "refused the connection"
            remedy = f"Check that it is running, and host and port in {table}."
        case _:
            problem = f"failed ({quoted(str(error), secret) or 'the connection broke'})"
            remedy = f"If this lasts, check {table} in pbem.toml."
    return Outage(f"The {server.name} {problem}. {remedy}")


def login_refused(server: Server, reply: str, secret: str) -> MailError:
    match providers_at(server):
        case [provider]:
            remedy = provider.advice
        case _ if server.uses_sign_in:
            remedy = f"Run `pbem login`, and check that the account may use {server.table.upper()}."
        case _:
            remedy = f"Check user and the password in [{server.table}]."
    return MailError(
        f"The {server.name} refused the login of {server.user} ({quoted(reply, secret)}). {remedy}"
    )


def no_starttls(server: Server) -> MailError:
    return MailError(
        f"The {server.name} does not offer STARTTLS. "
        f'Try security = "tls" and port = {server.usual_ports["tls"]} in [{server.table}].'
    )


def quoted(reply: str, secret: str) -> str:
    """Shortens a server's reply for the log, and hides the password if the reply repeats it."""
    return tidy((reply.replace(secret, "***") if secret else reply)[:300])
