"""The command that writes the public pages."""

from pathlib import Path

import click

from pbem.cli.session import PATH, changing, print_page


@click.command()
@click.argument("target", metavar="[DIR]", type=PATH, required=False)
@click.pass_obj
def publish(folder: Path, target: Path | None) -> None:
    """Write the public pages, for any web host.

    Only games with `publish = true` in their game.toml are shown. Without DIR, the pages go to the
    folder named under [publish] in pbem.toml.
    """
    from pbem.host.publishing.refresh import usual_folder
    from pbem.host.publishing.writing import publish_afresh
    from pbem.host.site.refusal import Refusal

    with changing(folder) as site:
        target = target or usual_folder(site)
        if target is None:
            raise Refusal("publish_needs_folder")
        games = publish_afresh(site, target)
        failed = site.failed
        print_page(site, "publish", first=target / "index.html", games=games, failed=failed)
    if failed:
        raise SystemExit(1)
