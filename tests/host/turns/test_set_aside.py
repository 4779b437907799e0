"""One game hangs, kills the process or is damaged, and the others go on."""

import json
import subprocess
import sys
import time
import zlib
from datetime import timedelta

import pytest

from pbem.host.site.site import open_site
from pbem.host.site.time_limit import OutOfTime
from tests.support.gm import damage
from tests.support.site import GM, address_of, broken, flat, password_of, replace_in_ruleset

# Runs pbem with Empires' turn replaced by the first argument.
SABOTAGED = """
import itertools, os, signal, sys
from pbem.cli import main
from pbem.host.outgoing import tries
from pbem.loading.rulesets import find_ruleset
tries._SECONDS_TO_STOP = 0
vars(find_ruleset("empires"))["resolve"] = lambda *given: eval(sys.argv[1])
main(sys.argv[2:])
"""
ASMARK, VICTIM = address_of("asmark"), address_of("victim")


def two_games(site):
    """Game a, of Empires, comes first in every list. Game g is healthy."""
    site.new([], game="a", ruleset="empires", bots=1)
    if site.servers:
        site.servers.add(VICTIM)
    site.pbem("add", "a", VICTIM)
    site.pbem("start", "a")
    site.start(["asmark"])
    for game in "ag":
        site.set("hosting", game, hold_for_silence=0)
    return max(site.deadline("a"), site.deadline("g")) + timedelta(minutes=1)


def sabotaged_tick(site, fault, now):
    words = [fault, "--site", site.folder, "tick", "--now", now.isoformat()]
    return subprocess.run([sys.executable, "-c", SABOTAGED, *words], capture_output=True)


def lift_the_limit(site):
    settings = site.folder / "pbem.toml"
    settings.write_text(settings.read_text().replace("task = 0.1", "task = 0"))


def subjects(mails, address):
    return [mail["subject"] for mail in mails if mail["to"] == address]


def test_a_turn_that_kills_the_process_goes_last_and_is_then_set_aside(site, servers):
    now = two_games(site.connect(servers))

    for _ in range(2):
        assert sabotaged_tick(site, "os.kill(os.getpid(), signal.SIGKILL)", now).returncode == -9
    assert any("turn 1" in subject.lower() for subject in site.subjects(address_of("asmark")))
    assert sabotaged_tick(site, "os._exit(3)", now).returncode == 3
    for _ in range(2):
        assert "a: set aside" in site.tick(now, code=1).stderr

    assert [site.status("a")[key] for key in ("turn", "set_aside")] == [0, True]
    assert site.subjects(VICTIM).count("[a] The game is held up") == 1
    assert site.subjects(GM) == ["[pbem] a: set aside, until you run 'pbem resume a'"]

    site.pbem("resume", "a")
    site.tick_at_deadline("a")
    assert site.status("a")["turn"] == 1
    assert "All clear: a: set aside" in site.subjects(GM)[1]
    assert "FAILING" not in site.pbem("status").stdout


def test_a_turn_that_sleeps_is_set_aside_and_run_takes_it_back(site, monkeypatch):
    now = two_games(site)
    site.pbem("run", "a", "--dry-run")  # so that the limit cuts no import short
    site.append("pbem.toml", "[limits]\nseconds_a_task = 0.1")
    site.pbem("pause", "g")  # a loaded machine might take that long over its turn
    with monkeypatch.context() as patch:
        replace_in_ruleset(patch, "empires", resolve=lambda *given: time.sleep(60))
        for _ in range(3):
            site.tick(now, code=1)
        assert "stopped after 0.1 seconds" in site.pbem("run", "a", code=1).stderr

    assert "a (empires): turn 1 is set aside" in site.pbem("status").stdout
    assert not [subject for subject in subjects(site.new_mail(), GM) if "All clear" in subject]
    lift_the_limit(site)
    assert "Turn 1 of a has run" in site.pbem("run", "a").stdout
    assert (site.status("a")["troubles"], site.status("a")["paused"]) == ([], False)


def test_the_other_games_run_in_the_very_tick_in_which_one_runs_out_of_time(site, monkeypatch):
    def hang(*given):
        raise OutOfTime  # as the timer would, with no wait

    now = two_games(site)
    replace_in_ruleset(monkeypatch, "empires", resolve=hang)

    assert "a: the turn cannot run: It was stopped" in site.tick(now, code=1).stderr

    assert (site.status("a")["turn"], site.status("g")["turn"]) == (0, 1)


def test_a_turn_that_is_stuck_in_compiled_code_ends_the_process(site):
    now = two_games(site)
    site.append("pbem.toml", "[limits]\nseconds_a_task = 1")

    assert sabotaged_tick(site, "sum(itertools.repeat(0))", now).returncode == 1

    assert site.status("a")["turn"] == 0


def make_loop(site, template):
    page = site.folder / "templates/host" / template
    page.parent.mkdir(parents=True)
    page.write_text("{% for _ in range(99999) %}" * 2 + "{% endfor %}" * 2)
    site.append("pbem.toml", "[limits]\nseconds_a_task = 0.1")


def test_a_message_whose_answer_hangs_is_set_aside(site):
    site.start().say("asmark", "orders", "HALT A1")  # so that the limit cuts no import short
    make_loop(site, "receipt.txt")

    site.say("asmark", "orders", "RAISE health")

    (kept,) = site.folder.glob("set-aside/*.eml")
    site.tick()
    assert f"Mail is set aside: Not obeyed: {kept.name}" in flat(site.pbem("status").stdout)

    (site.folder / "templates/host/receipt.txt").unlink()
    lift_the_limit(site)
    site.pbem("receive", kept)
    assert site.status()["troubles"] == []
    site.tick()
    assert "[pbem] All clear: Mail is set aside" in subjects(site.new_mail(), GM)


def test_a_reminder_that_hangs_is_given_up_and_the_game_goes_on(site):
    make_loop(site.start(), "reminder.txt")
    soon = site.deadline() - timedelta(hours=1)

    assert [site.tick(soon, code=None).exit_code for _ in range(4)] == [1, 1, 1, 0]

    assert "no reminders can be sent: It was given up" in flat(site.pbem("status").stdout)
    assert not site.status()["paused"]


def test_players_are_told_once_of_a_turn_that_keeps_failing(site, monkeypatch):
    now = two_games(site)
    replace_in_ruleset(monkeypatch, "empires", resolve=broken)

    for hours in (2, 3):
        site.tick(now + timedelta(hours=hours), code=1)

    assert subjects(site.new_mail(), VICTIM) == ["[a] The game is held up"]


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE games SET phase = 'runming' WHERE name = 'a'",
        "UPDATE games SET deadline = '2020-01-01T00:00:00' WHERE name = 'a'",
        "UPDATE games SET deadline = NULL WHERE name = 'a'",
        "UPDATE games SET turn = 99 WHERE name = 'a'",
        "UPDATE games SET ruleset = CAST(x'ff' AS TEXT) WHERE name = 'a'",
        "UPDATE players SET seat = '{' WHERE game = 'a'",
        "UPDATE players SET bot = CAST(x'ff' AS TEXT) WHERE game = 'a'",
        "UPDATE history SET outcome = '{' WHERE game = 'a'",
    ],
)
def test_a_damaged_game_is_set_aside_and_the_others_get_their_mail(site, servers, sql):
    now = two_games(site.connect(servers))
    damage(site, "UPDATE outbox SET state = 'waiting' WHERE game = 'a' AND kind = 'report'")
    damage(site, sql)
    assert "FAILING. a: set aside, as its record is damaged" in site.pbem("status").stdout

    site.say("asmark", "orders", "RAISE health")
    site.mail("stranger@example.org", "#help")
    for _ in range(2):
        site.tick(now, code=1)

    assert "Health rose" in site.report("asmark")
    assert any("turn 1" in subject.lower() for subject in site.subjects(address_of("asmark"))[-1:])
    assert site.subjects(VICTIM).count("[a] The game is held up") == 1
    assert site.subjects(GM).count("[pbem] a: set aside, as its record is damaged") == 1
    first, second = json.loads(site.pbem("status", "--json").stdout)
    assert (first["phase"], first["set_aside"], second["troubles"]) == ("damaged", True, [])


def test_a_turn_does_not_run_if_its_bots_cannot_read_the_last_turns_events(site):
    site.start(["asmark"], bots=2)
    with open_site(site.folder) as opened:
        snapshot = json.loads(opened.store.history.snapshot(opened.store.history.of("g")[-1]))
    snapshot["notices"].append([["*"], {"event": "Unknown"}])
    packed = zlib.compress(json.dumps(snapshot).encode())
    damage(site, f"UPDATE history SET snapshot = x'{packed.hex()}'")

    assert "Restore a backup" in site.pbem("run", "g", code=1).output
    assert site.status()["turn"] == 0


def test_a_mended_game_is_taken_back_with_a_full_period(site):
    now = two_games(site)
    damage(site, "UPDATE games SET phase = 'runming' WHERE name = 'a'")
    site.tick(now, code=1)
    assert "FAIL  a: set aside" in site.pbem("doctor", code=1).stdout
    site.new_mail()

    damage(site, "UPDATE games SET phase = 'running' WHERE name = 'a'")
    site.tick(now)

    assert site.status("a")["turn"] == 0
    assert site.deadline("a") > now + timedelta(days=1)
    mails = site.new_mail()
    assert subjects(mails, GM) == ["[pbem] All clear: a: set aside, as its record is damaged"]
    assert [mail["kind"] for mail in mails if mail["to"] == VICTIM] == ["new-deadline"]


def test_a_full_game_whose_start_hangs_is_given_up_until_the_gm_starts_it(site, monkeypatch):
    begun = []

    def hang(*given):
        begun.append(True)
        raise OutOfTime

    site.new(["asmark"]).set("hosting", open=True, start_at=1)
    with monkeypatch.context() as patch:
        replace_in_ruleset(patch, setup=hang)
        for _ in range(5):
            site.tick(code=1)

    assert len(begun) == 3
    site.pbem("start", "g")
    assert site.status()["troubles"] == []


@pytest.mark.parametrize(
    ("table", "column", "game"), [("games", "phase", "name"), ("filings", "lines", "game")]
)
def test_blocks_for_a_damaged_game_wait_and_the_rest_of_the_mail_is_obeyed(
    site, table, column, game
):
    site.start(["asmark"], game="a").start(["asmark"]).say("asmark", "orders", "HALT A1", "a")
    site.new_mail()
    damage(site, f"CREATE TABLE sound AS SELECT {column} FROM {table} WHERE {game} = 'a'")
    mend = f"UPDATE {table} SET {column} = {{}} WHERE {game} = 'a'"
    damage(site, mend.format("x'00'"))
    login = f"asmark {password_of('asmark')}\nRAISE health\n#end\n"

    site.mail(ASMARK, f"#amend a {login}#orders g {login}#status g asmark mistyped\n")
    for _ in range(2):
        site.tick(code=None)

    assert site.orders("asmark") == ["RAISE HEALTH"]
    mails = [mail["kind"] for mail in site.new_mail() if mail["to"] == ASMARK]
    assert mails[:3] == ["waits-for-mending", "receipt", "denied"]
    assert mails.count("waits-for-mending") == 1
    assert "1 block cannot be obeyed yet" in flat(site.pbem("status").stdout)

    damage(site, mend.format("(SELECT * FROM sound)"))
    site.tick()

    assert site.orders("asmark", "a") == ["HALT A1", "RAISE HEALTH"]
    assert "FAILING" not in site.pbem("status").stdout


@pytest.mark.parametrize("name", ["alert", "all-clear", "delayed"])
def test_a_sites_own_notice_that_loops_gives_way_to_the_shipped_one(site, name):
    site.start(["asmark"]).append("pbem.toml", "[limits]\nseconds_a_task = 0.5")
    path = site.folder / "templates" / "host" / f"{name}.txt"
    path.parent.mkdir(parents=True)
    path.write_text("{% for a in range(99999) %}" * 3 + "{% endfor %}" * 3)

    for phase in ("runming", "running"):
        damage(site, f"UPDATE games SET phase = '{phase}'")
        site.tick(code=None)

    mails = site.new_mail()
    assert "[g] The game is held up" in subjects(mails, ASMARK)
    assert "[pbem] g: set aside, as its record is damaged" in subjects(mails, GM)
    assert "[pbem] All clear: g: set aside, as its record is damaged" in subjects(mails, GM)
    assert f"{name}.txt: it took over 0.5 seconds." in flat(site.pbem("status").stdout)


def test_asking_about_a_damaged_game_sets_no_mail_aside_and_its_outbox_can_be_listed(site):
    site.start(["asmark"], game="a").start(["asmark"])
    damage(site, "UPDATE games SET phase = 'runming' WHERE name = 'a'")

    site.mail(ASMARK, f"#help a\n#orders g asmark {password_of('asmark')}\nHALT A1\n#end\n")

    assert site.orders("asmark") == ["HALT A1"]
    (refusal,) = [mail for mail in site.new_mail() if mail["kind"] == "refused"]
    assert "cannot read part of that game's record" in flat(refusal["text"])
    assert "Welcome" in site.pbem("outbox", "a").stdout


def test_prose_from_a_player_of_a_damaged_game_is_answered_and_not_set_aside(site):
    site.start(["asmark"], game="a")
    damage(site, "UPDATE games SET deadline = 'soon' WHERE name = 'a'")

    site.mail(ASMARK, "Why has no report come?")

    assert [mail["kind"] for mail in site.new_mail() if mail["to"] == ASMARK] == ["unclear"]
    assert not (site.folder / "set-aside").exists()
