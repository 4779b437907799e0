"""Keeps the site's public pages up to date. This is one step of a tick."""

from pathlib import Path

from pbem.host.outgoing.alerts import Topic, clear_alarms, open_alarms, watched
from pbem.host.publishing.parts import CANNOT_LIST, CANNOT_PUBLISH
from pbem.host.site.site import Site
from pbem.mail.connection import site_path

_CANNOT_USE_FOLDER = Topic("cannot_use_public_folder")


def usual_folder(site: Site) -> Path | None:
    setting = site.settings.publish.folder
    return site_path(site.folder, setting) if setting else None


def refresh_pages(site: Site) -> None:
    """Publishes the pages to the folder that pbem.toml names, if it names one."""
    if site.is_extra_tick and any(topic.code == CANNOT_PUBLISH.code for topic in open_alarms(site)):
        return  # a page that hangs would delay every answer, and use up its tries at once
    if path := usual_folder(site):
        from pbem.host.publishing.writing import publish  # slow to import

        with watched(site, _CANNOT_USE_FOLDER):
            publish(site, path)
    else:
        codes = CANNOT_PUBLISH.code, CANNOT_LIST.code, _CANNOT_USE_FOLDER.code
        clear_alarms(site, lambda topic: topic.code in codes)
