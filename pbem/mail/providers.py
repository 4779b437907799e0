"""Ready-made settings for the common mail providers, from their public help pages."""

from msgspec import Struct

from pbem.mail.settings import Imap, Server, Smtp


class Provider(Struct, frozen=True):
    domains: tuple[str, ...]
    imap: Imap
    smtp: Smtp
    daily_limit: int  # a little under the provider's own
    advice: str
    minute_limit: int = 0  # likewise; 0 if none is known
    tenant: str = ""  # where `pbem login` signs in


_APP_PASSWORD = "Use an app password, made in the account's security settings, not the usual one."
_SIGN_IN = "Microsoft takes no passwords: sign in with `pbem login`."
_MICROSOFT_IMAP = Imap("outlook.office365.com", 993, auth="xoauth2")

PROVIDERS = {
    "gmail": Provider(
        ("gmail.com", "googlemail.com"),
        Imap("imap.gmail.com", 993),
        Smtp("smtp.gmail.com", 587, "starttls"),
        400,
        f"Turn on 2-Step Verification. {_APP_PASSWORD}",
    ),
    "outlook": Provider(
        ("outlook.com", "hotmail.com", "live.com", "msn.com"),
        _MICROSOFT_IMAP,
        Smtp("smtp-mail.outlook.com", 587, "starttls", auth="xoauth2"),
        250,
        f"{_SIGN_IN} Turn on IMAP in the account's settings. A new account may be refused SMTP "
        "altogether; if so, use another provider.",
        minute_limit=25,
        tenant="consumers",
    ),
    "microsoft365": Provider(
        (),
        _MICROSOFT_IMAP,
        Smtp("smtp.office365.com", 587, "starttls", auth="xoauth2"),
        2000,
        f"{_SIGN_IN} SMTP AUTH is off by default: have an administrator turn it on.",
        minute_limit=25,
        tenant="organizations",
    ),
    "fastmail": Provider(
        ("fastmail.com", "fastmail.fm"),
        Imap("imap.fastmail.com", 993),
        Smtp("smtp.fastmail.com", 465),
        400,
        f"{_APP_PASSWORD} The Basic plan has no IMAP, and a trial sends only 120 messages a day.",
    ),
    "icloud": Provider(
        ("icloud.com", "me.com", "mac.com"),
        Imap("imap.mail.me.com", 993),
        Smtp("smtp.mail.me.com", 587, "starttls"),
        180,
        _APP_PASSWORD,
    ),
    "yahoo": Provider(
        ("yahoo.com", "ymail.com"),
        Imap("imap.mail.yahoo.com", 993),
        Smtp("smtp.mail.yahoo.com", 465),
        400,
        _APP_PASSWORD,
    ),
}


def provider_for(address: str) -> Provider | None:
    domain = address.rpartition("@")[2].lower()
    return next((known for known in PROVIDERS.values() if domain in known.domains), None)


def providers_at(server: Server) -> list[Provider]:
    """The known mail providers that use this server."""
    host = server.host.lower()
    # There may be two, as Microsoft's two services share an IMAP server.
    return [known for known in PROVIDERS.values() if host in (known.imap.host, known.smtp.host)]
