"""Signs the site's mailbox in to Microsoft.

The site is not locked meanwhile, since signing in waits for a person.
"""

import re
from collections.abc import Callable

from pbem.host.site.refusal import Refusal
from pbem.host.site.settings import SITE_FILE
from pbem.host.site.site import Site
from pbem.mail.microsoft import SignIn, saved_sign_in, sign_in
from pbem.mail.providers import providers_at

_CLIENT_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_TENANT = re.compile(r"(https://[\w.:-]+/)?[\w.-]+/?", re.ASCII)
_MARKS = "\"'{}<> \t\r\n"  # that may come along with a pasted value


def log_in(site: Site, client_id: str, tenant: str, show: Callable[[str, str], None]) -> str:
    """Signs the mailbox in to Microsoft, and returns the name of the account.

    `show` is called with a web address and the code that the GM must type there.
    """
    imap, smtp = site.settings.imap, site.settings.smtp
    if not (imap.uses_sign_in or smtp.uses_sign_in):
        raise Refusal("login_not_used", path=site.folder / SITE_FILE)
    usual = next((known.tenant for known in providers_at(smtp) if known.tenant), "common")
    last = saved_sign_in(site.folder) or SignIn("", usual)
    asked = SignIn(client_id.strip(_MARKS) or last.client_id, tenant.strip(_MARKS) or last.tenant)
    if not asked.client_id:
        raise Refusal("login_needs_app")
    if not _CLIENT_ID.fullmatch(asked.client_id):
        raise Refusal("login_bad_client_id")
    if not _TENANT.fullmatch(asked.tenant):
        raise Refusal("login_bad_tenant")
    account = sign_in(site.folder, asked, imap.timeout, show)
    site.log("The mailbox was signed in to Microsoft.")
    return account
