"""Checks a site's own templates. A broken one falls back to pbem's built-in template."""

from pbem.host.outgoing.alerts import Topic, clear_alarm, has_alarm, warn_gm, warn_of_trouble
from pbem.host.site import memos
from pbem.host.site.site import TEMPLATES_FOLDER, Site
from pbem.loading.rulesets import find_ruleset, installed

_BROKEN = Topic("template_broken")


def check_site_templates(site: Site) -> None:
    """Checks the site's own templates, and tells the GM of any that are broken."""
    folder = site.folder / TEMPLATES_FOLDER
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    stamps = [f"{path.relative_to(folder)} {path.stat().st_mtime_ns}" for path in files]
    # The check is slow, so it runs only when a template has changed.
    if stamps == (memos.TEMPLATES_CHECKED.get(site.store) or []):
        return
    faults = site_template_faults(site)
    with site.transaction():
        memos.TEMPLATES_CHECKED.set(site.store, stamps)
        memos.TEMPLATE_FAULTS_TOLD.forget(site.store)
        _tell(site, faults)
        if not faults:
            clear_alarm(site, _BROKEN)


def site_template_faults(site: Site) -> list[str]:
    from pbem.report.templates import check_overrides

    folder = site.folder / TEMPLATES_FOLDER
    rulesets = [find_ruleset(name) for name in installed() if (folder / name).is_dir()]
    return check_overrides(folder, rulesets)


def report_template_faults(site: Site) -> None:
    """Tells the GM of errors that came up while the site's own templates were being rendered."""
    _tell(site, [fault for loaded in site.loaded_templates.values() for fault in loaded.faults])


def _tell(site: Site, faults: list[str]) -> None:
    told = memos.TEMPLATE_FAULTS_TOLD.get(site.store) or []
    # A fault that the check found shows again in use, with a sentence added.
    if new := [fault for fault in dict.fromkeys(faults) if not fault.startswith(tuple(told))]:
        memos.TEMPLATE_FAULTS_TOLD.set(site.store, told + new)
        if has_alarm(site, _BROKEN):  # an alarm alone is told only when it begins
            warn_gm(site, _BROKEN, faults=new)
        warn_of_trouble(site, _BROKEN, faults=told + new)
