"""Signs in to Microsoft by device code (RFC 8628), and renews the token when needed.

It needs pbem's optional `microsoft` extra.
An error message must never include a token or the sign-in library's cache.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import DecodeError, Struct, json, structs

from pbem.core.text import tidy
from pbem.mail.settings import TOKEN_FILE, MailError, Outage

_MICROSOFT = "https://login.microsoftonline.com/"
_SCOPES = [f"https://outlook.office.com/{name}" for name in ("IMAP.AccessAsUser.All", "SMTP.Send")]
_SECONDS_TO_SPARE = 240  # under the five minutes at which the library renews a token
_PASSING_ERRORS = ("temporarily_unavailable", "server_error")
_AGAIN = "Run `pbem login` to sign in again."


class SignIn(Struct, frozen=True):
    """The saved Microsoft sign-in, as stored in the token file."""

    client_id: str
    tenant: str  # a name, or the whole address of another authority
    token: str = ""
    expires: float = 0
    cache: str = ""  # the library's, with the refresh token


def saved_sign_in(home: Path) -> SignIn | None:
    path = home / TOKEN_FILE
    try:
        return json.decode(path.read_bytes(), type=SignIn)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise MailError(f"Cannot read {path}: {error.strerror}. Run pbem as its owner.") from None
    except (DecodeError, UnicodeError):
        raise MailError(f"{path} is damaged. Delete it, and run `pbem login`.") from None


def sign_in(home: Path, asked: SignIn, timeout: float, show: Callable[[str, str], None]) -> str:
    """Signs in to Microsoft, saves the token, and returns the account's name."""
    with _application(asked, timeout) as application:
        flow = application.initiate_device_flow(_SCOPES)
        if "user_code" not in flow:
            raise MailError(
                f"Microsoft gave no code ({_reason(flow)}). Check --client-id and --tenant, and "
                "that the app allows public client flows."
            )
        show(tidy(flow["verification_uri"]), tidy(flow["user_code"]))
        # This waits until the user has entered the code at that web address.
        answer = application.acquire_token_by_device_flow(flow)
        if answer.get("error") in ("authorization_pending", "expired_token"):
            raise MailError(f"The code has expired. {_AGAIN}")
        if "access_token" not in answer:
            raise MailError(f"Microsoft did not sign you in ({_reason(answer)}). {_AGAIN}")
        _save(home, asked, answer, application)
        return tidy(answer.get("id_token_claims", {}).get("preferred_username", ""))


def access_token(home: Path, timeout: float) -> str:
    """Returns the saved access token, first renewing and saving it if it is about to expire."""
    saved = saved_sign_in(home)
    if saved is None:
        raise MailError(
            "The mailbox is not signed in. For Microsoft, run `pbem login`. For another provider, "
            "set a password_command that prints a token."
        )
    if time.time() < saved.expires - _SECONDS_TO_SPARE:
        return saved.token
    with _application(saved, timeout) as application:
        account = next(iter(application.get_accounts()), None)
        answer = application.acquire_token_silent_with_error(_SCOPES, account, force_refresh=True)
        answer = answer or {"error": "no refresh token is saved"}
        if answer.get("error") in _PASSING_ERRORS:
            raise Outage(f"Microsoft cannot renew the sign-in just now ({_reason(answer)}).")
        if "access_token" not in answer:
            raise MailError(
                f"The mailbox's sign-in has expired or was revoked ({_reason(answer)}). {_AGAIN}"
            )
        _save(home, saved, answer, application)
        return str(answer["access_token"])


@contextmanager
def _application(saved: SignIn, timeout: float) -> Iterator[Any]:
    try:
        import msal
    except ImportError:
        raise MailError(
            "Signing in to Microsoft needs a library. Install pbem with the [microsoft] extra."
        ) from None
    authority = saved.tenant if "://" in saved.tenant else _MICROSOFT + saved.tenant
    try:
        cache = msal.SerializableTokenCache()
        cache.deserialize(saved.cache)
        # Without instance discovery, the library calls no host but the authority.
        yield msal.PublicClientApplication(
            saved.client_id,
            authority=authority,
            token_cache=cache,
            timeout=timeout,
            instance_discovery=False,
        )
    except (OSError, RuntimeError, msal.exceptions.MsalError) as error:
        raise Outage(
            f"Cannot reach {authority} to sign in ({type(error).__name__}). "
            "If this lasts, check the network."
        ) from None
    except (ValueError, KeyError):
        raise MailError(
            f"{authority} does not answer as a place to sign in. Run `pbem login` with the right "
            "--tenant."
        ) from None


def _reason(answer: dict[str, Any]) -> str:
    """The first line of Microsoft's error description."""
    text = str(answer.get("error_description") or answer.get("error") or "no reason was given")
    # The rest is only for Microsoft's support staff.
    return tidy(text.splitlines()[0].partition(" Trace ID:")[0][:300]).rstrip(".")


def _save(home: Path, before: SignIn, answer: dict[str, Any], application: Any) -> None:
    saved = structs.replace(
        before,
        token=answer["access_token"],
        expires=time.time() + int(answer.get("expires_in", 0)),
        cache=application.token_cache.serialize(),
    )
    path = home / TOKEN_FILE
    try:
        with TemporaryDirectory(dir=home) as private:
            partial = Path(private, TOKEN_FILE)
            partial.touch(0o600)
            partial.write_bytes(json.encode(saved))
            # Replace the file in one step, as other commands may be reading it.
            partial.replace(path)
    except OSError as error:
        raise MailError(f"Cannot write {path}: {error.strerror}. Run pbem as its owner.") from None
