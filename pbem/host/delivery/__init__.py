"""Sends the mail in the outbox.

A problem with one address, message or game does not stop the rest of the mail.
"""

from pbem.host.delivery.troubles import review_troubles, tell_of_hangs
from pbem.host.outgoing.site_templates import report_template_faults
from pbem.host.site.site import Site


def send_waiting(site: Site) -> None:
    report_template_faults(site)
    tell_of_hangs(site)
    if site.settings.smtp.host:
        from pbem.host.delivery.sending import send_due  # slow to import

        send_due(site)
    else:
        review_troubles(site)
