import signal
import subprocess
import sys
import threading

import pytest

from pbem.host.outgoing.tries import failed_tries
from pbem.host.outgoing.undelivered import batch_hang_topic
from pbem.host.site.site import open_site
from tests.support.delivery import later, troubles
from tests.support.site import GM, address_of, text_of

ASMARK, BRIMLAND, DOVRE = map(address_of, ("asmark", "brimland", "dovre"))
LOOP = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
# A pbem that dies whenever it paints asmark's map, as it would if it ran out of memory.
DYING = """
import os, signal
from pbem.cli import main
from pbem.report.report import Report
usual = Report.draw_map
Report.draw_map = lambda report: (
    os.kill(os.getpid(), signal.SIGKILL) if "asmark" in report.stem else usual(report)
)
main()
"""


@pytest.fixture
def games(site, embedded):
    """Two games whose first mail waits. That of `a` is first in the outbox."""
    site.start(["asmark", "brimland"], game="a").start(["dovre"], bots=1)
    return site.connect(embedded)


def reports(site, address):
    return [
        mail for mail in site.inbox(address) if "#orders" in text_of(mail) and mail.is_multipart()
    ]


def test_a_template_that_hangs_for_one_player_stops_no_other_report(games):
    games.append("pbem.toml", "[limits]\nseconds_a_task = 1")
    template = games.folder / "templates/shared/subject.txt"
    template.parent.mkdir(parents=True)
    template.write_text(f"Report{{% if facts.player == 'asmark' %}}{LOOP}{{% endif %}}")

    for minutes in (0, 1, 10):
        games.tick(later(minutes=minutes), code=None)

    assert [len(reports(games, address)) for address in (ASMARK, BRIMLAND, DOVRE)] == [0, 1, 1]
    assert any("for asmark is set aside" in title for title in troubles(games))
    assert any("for asmark is set aside" in subject for subject in games.subjects(GM))
    assert ASMARK in games.pbem("outbox").stdout

    template.unlink()
    games.pbem("outbox", "--retry")
    games.tick(later(minutes=11))
    assert len(reports(games, ASMARK)) == 1
    assert troubles(games) == {}


def test_a_map_that_kills_pbem_stops_no_other_report_and_is_left_out(games):
    tick = [sys.executable, "-c", DYING, "--site", games.folder, "tick"]

    for _ in range(2):
        assert subprocess.run(tick).returncode == -signal.SIGKILL
    assert len(reports(games, DOVRE)) == 1
    assert subprocess.run(tick).returncode == -signal.SIGKILL
    assert len(reports(games, BRIMLAND)) == 1
    assert "[pbem] a: drawing its reports hangs or kills pbem" in games.subjects(GM)
    subprocess.run(tick, capture_output=True)

    (report,) = reports(games, ASMARK)
    assert report.get_body(("html",)) is None
    assert list(troubles(games)) == ["a: the report of asmark goes as plain text only"]


def test_a_map_painted_early_counts_as_a_try_if_it_kills_pbem(site, embedded):
    """With one report to a group, brimland's map is painted while asmark's report is sent."""
    site.start(["asmark", "brimland", "dovre"]).connect(embedded)
    one_by_one = "from pbem.host.delivery import sending; sending._DRAWN_TOGETHER = 1"
    script = one_by_one + DYING.replace("asmark", "brimland")
    tick = [sys.executable, "-c", script, "--site", site.folder, "tick"]

    # The first death must be counted, so that the other reports are drawn one by one.
    assert subprocess.run(tick).returncode == -signal.SIGKILL
    with open_site(site.folder, write=False) as opened:
        assert failed_tries(opened, batch_hang_topic("g")) == 1


def test_maps_painted_early_go_to_their_own_readers(site, embedded, monkeypatch):
    site.start(["asmark", "brimland", "dovre"]).connect(embedded)
    monkeypatch.setattr("pbem.host.delivery.sending._DRAWN_TOGETHER", 1)
    monkeypatch.setattr("pbem.report.report.Report.draw_map", lambda report: report.stem.encode())

    site.tick()

    for player in ("asmark", "brimland", "dovre"):
        (report,) = reports(site, address_of(player))
        (image,) = (part for part in report.walk() if part.get_content_type() == "image/png")
        assert image.get_content() == f"g-{player}-0".encode()
    with open_site(site.folder, write=False) as opened:
        assert failed_tries(opened, batch_hang_topic("g")) == 0


def test_a_painter_that_never_ends_is_not_waited_for(games, monkeypatch):
    games.append("pbem.toml", "[limits]\nseconds_a_task = 1")
    over = threading.Event()

    def draw_map(report):
        if "asmark" in report.stem:
            over.wait()

    monkeypatch.setattr("pbem.report.report.Report.draw_map", draw_map)
    try:
        games.tick(code=None)
    finally:
        over.set()

    assert [len(reports(games, address)) for address in (ASMARK, BRIMLAND, DOVRE)] == [0, 1, 1]
