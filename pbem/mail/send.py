"""Sends mail over SMTP, one recipient at a time, and classes failures as temporary or permanent."""

import smtplib
import socket
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pbem.core.errors import PbemError
from pbem.mail import connection
from pbem.mail.addresses import is_address, on_the_wire
from pbem.mail.replies import Blame, blame_for
from pbem.mail.settings import MailError, Outage, Smtp

_CHALLENGE, _LOGGED_IN, _TOO_LARGE = 334, 235, 552


class Refused(PbemError):
    """The server refused one message, but may still accept others."""

    def __init__(self, message: str, blame: Blame) -> None:
        super().__init__(message)
        self.blame = blame

    @property
    def final(self) -> bool:
        return self.blame in ("address", "message")


class Post:
    def __init__(self, smtp: Smtp, home: Path, address: str) -> None:
        self._smtp = smtp
        self._our_name = smtp.ehlo or _name_for(address)
        self._secret = connection.credential(smtp, home) if smtp.user else ""
        self._context = None if smtp.security == "none" else connection.tls_context(smtp, home)
        self._open()

    def send(self, sender: str, recipient: str, raw: bytes) -> None:
        if not is_address(recipient):
            raise Refused(f"{recipient!r} is not an address that mail can go to.", "address")
        try:
            self._send_once(sender, recipient, raw)
        except MailError:
            if not self._may_reconnect or self._client.sock:
                raise
            # Servers hang up after so many messages or refusals, but take more after reconnecting.
            self._open()
            self._send_once(sender, recipient, raw)

    def close(self) -> None:
        with suppress(OSError), connection.one_step(self._smtp):
            self._client.quit()
        self._client.close()

    def _open(self) -> None:
        smtp = self._smtp
        self._may_reconnect = False
        try:
            with connection.one_step(smtp):
                self._client = self._dial()
                try:
                    self._greet()
                except BaseException:
                    self._client.close()
                    raise
        except smtplib.SMTPAuthenticationError as error:
            reply = _reply(error.smtp_code, error.smtp_error)
            if 400 <= error.smtp_code < 500:
                raise Outage(
                    f"The {smtp.name} cannot check the login just now "
                    f"({connection.quoted(reply, self._secret)}). Mail waits in the outbox, and "
                    "is tried again at each tick."
                ) from None
            raise connection.login_refused(smtp, reply, self._secret) from None
        except (OSError, ValueError) as error:
            raise connection.outage(smtp, error, self._secret) from None

    def _dial(self) -> smtplib.SMTP:
        host, port, timeout = self._smtp.host, self._smtp.port_number, self._smtp.timeout
        if self._smtp.security == "tls":
            return smtplib.SMTP_SSL(
                host, port, self._our_name, timeout=timeout, context=self._context
            )
        return smtplib.SMTP(host, port, self._our_name, timeout=timeout)

    def _greet(self) -> None:
        self._client.ehlo_or_helo_if_needed()
        if self._smtp.security == "starttls":
            if not self._client.has_extn("starttls"):
                raise connection.no_starttls(self._smtp)
            self._client.starttls(context=self._context)
            self._client.ehlo_or_helo_if_needed()
        user, secret = self._smtp.user, self._secret
        if not user:
            return
        if not self._client.has_extn("auth"):
            raise MailError(
                f"The {self._smtp.name} offers no login. Remove user from [smtp], "
                'or try security = "starttls".'
            )
        if self._smtp.auth == "xoauth2":
            self._authenticate("XOAUTH2", f"user={user}\1auth=Bearer {secret}\1\1")
        elif (user + secret).isascii():
            self._client.login(user, secret)
        else:
            self._authenticate("PLAIN", f"\0{user}\0{secret}")

    def _authenticate(self, mechanism: str, response: str) -> None:
        """Logs in by a mechanism such as "PLAIN". `response` holds the credentials."""
        # `SMTP.auth` would send only ASCII, and mistake a 503 reply for success.
        code, text = self._client.docmd("AUTH", mechanism)
        if code == _CHALLENGE:  # a token is too long for the command's own line of 512 bytes
            code, text = self._client.docmd(b64encode(response.encode()).decode())
        if code == _CHALLENGE:  # XOAUTH2 explains a refusal, and waits for an empty line
            code, text = self._client.docmd("")
        if code != _LOGGED_IN:
            raise smtplib.SMTPAuthenticationError(code, text)

    def _send_once(self, sender: str, recipient: str, raw: bytes) -> None:
        try:
            with connection.one_step(self._smtp):
                self._client.sendmail(on_the_wire(sender), [on_the_wire(recipient)], raw)
        except smtplib.SMTPRecipientsRefused as error:
            reply = _reply(*next(iter(error.recipients.values())))
            raise self._refusal(reply, blame_for(reply, of_recipient=True)) from None
        except smtplib.SMTPResponseException as error:
            with suppress(OSError), connection.one_step(self._smtp):
                self._client.rset()  # smtplib forgets to when DATA itself is refused
            reply = _reply(error.smtp_code, error.smtp_error)
            blame = blame_for(reply, of_recipient=False)
            if isinstance(error, smtplib.SMTPSenderRefused):  # MAIL FROM also gives the size
                is_too_large = error.smtp_code == _TOO_LARGE and blame == "message"
                blame = "message" if is_too_large else "account"
            raise self._refusal(reply, blame) from None
        except OSError as error:
            self._client.close()
            # A server that is only slow may have the message, and is not worth a second wait.
            if isinstance(error.__context__, TimeoutError):
                self._may_reconnect = False
            raise connection.outage(self._smtp, error, self._secret) from None
        self._may_reconnect = True

    def _refusal(self, reply: str, blame: Blame) -> PbemError:
        reply = connection.quoted(reply, self._secret)
        if blame == "account":
            return taking_no_mail(self._smtp, reply)
        self._may_reconnect = True
        return Refused(reply, blame)


def taking_no_mail(smtp: Smtp, reply: str) -> MailError:
    return MailError(
        f"The {smtp.name} is taking no mail from us ({reply}). Mail waits in the outbox; if this "
        "lasts, check the account, address and [smtp] in pbem.toml."
    )


@contextmanager
def connect(smtp: Smtp, home: Path, address: str = "") -> Iterator[Post]:
    """A context manager for a logged-in SMTP connection. `address` is the site's own address."""
    post = Post(smtp, home, address)
    try:
        yield post
    finally:
        post.close()


def _name_for(address: str) -> str:
    """Returns the host name for our SMTP greeting (EHLO), normally the domain of `address`."""
    # Given no name, smtplib would look up this machine's name in the DNS, with no timeout.
    return on_the_wire(address).rpartition("@")[2] or socket.gethostname()


def _reply(code: int, text: bytes | str) -> str:
    return f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"
