import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest
from click.testing import CliRunner

from pbem.cli import main
from pbem.host.site.settings import load_site_settings
from pbem.mail.providers import PROVIDERS
from tests.support.site import HOST, PLAYERS, GameSite, broken, flat, replace_in_ruleset

HEAVY = ("jinja2", "lark", "PIL", "pbem.rulesets")


def loaded_by(*arguments):
    script = (
        "import sys; from pbem.cli import main; main(standalone_mode=False); print(*sys.modules)"
    )
    words = [sys.executable, "-c", script, *map(str, arguments)]
    return set(subprocess.run(words, capture_output=True, check=True, text=True).stdout.split())


def test_help_loads_nothing_of_the_host():
    assert not loaded_by("--help") & {"pbem.host", "pbem.store", *HEAVY}


def test_a_turn_and_its_reports_load_only_their_own_parts(site):
    site.start(("ermor", "abysia"), ruleset="eggplant")
    site.say("ermor", "orders", "MOVE C1 N")
    eggplant = "pbem.rulesets.eggplant"
    unused = {f"{eggplant}.{part}" for part in ("bots", "forecast", "playtest", "setup.world")}
    unused |= {"importlib.metadata", "pbem.core.parsing.wording", "pbem.core.scenario"}
    unused |= {"cronsim", "zoneinfo", "pbem.host.delivery.sending"}
    unused |= {"PIL", "css_inline", "imapclient", "smtplib", "pbem.host.incoming.directives"}

    running = loaded_by("--site", site.folder, "run", "g")
    reporting = loaded_by("--site", site.folder, "outbox", "--json")

    assert {f"{eggplant}.resolve", "lark"} <= running
    assert not running & unused
    assert not reporting & {*unused, f"{eggplant}.resolve", "lark"}


def test_an_idle_tick_loads_no_ruleset_or_templates(site, embedded):
    site.connect(embedded).start()

    loaded = loaded_by("--site", site.folder, "tick")

    assert "imapclient" in loaded
    assert not loaded & set(HEAVY)


def test_init_asks_nothing_off_a_terminal_and_prints_a_cron_line_that_works(tmp_path):
    folder = tmp_path / "my 100% games"

    result = CliRunner().invoke(main, ["init", str(folder)])

    cron = result.stdout.splitlines()[-1]
    assert cron.startswith("*/5 * * * * ")
    words = shlex.split(cron.replace(r"\%", "%"))[6:]
    assert words == ["--site", str(folder), "tick"]
    assert CliRunner().invoke(main, words).exit_code == 0


@pytest.mark.parametrize("name", PROVIDERS)
def test_init_writes_a_providers_servers(tmp_path, name):
    CliRunner().invoke(main, ["init", str(tmp_path), "--address", HOST, "--provider", name])

    settings, preset = load_site_settings(tmp_path), PROVIDERS[name]
    assert (settings.imap.host, settings.imap.user) == (preset.imap.host, HOST)
    assert (settings.smtp.security, settings.smtp.auth) == (preset.smtp.security, preset.smtp.auth)
    assert settings.limits.messages_a_day == preset.daily_limit


def test_the_commented_tables_of_a_new_pbem_toml_are_valid_once_uncommented(site):
    path = site.folder / "pbem.toml"
    path.write_text(re.sub(r"(?m)^# (?=\[|\w+ = )", "", path.read_text()))

    assert load_site_settings(site.folder).smtp.host == "smtp.example.org"


def test_the_site_may_be_named_by_the_environment(site):
    result = CliRunner().invoke(main, ["status"], env={"PBEM_SITE": str(site.folder)})

    assert "No games yet" in result.stdout


def test_everything_in_a_site_is_private(site, tmp_path):
    site.start().pbem("backup", site.folder / "copy.db")

    for path in (site.folder, *site.folder.rglob("*")):
        assert path.stat().st_mode & 0o077 == 0, path


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("init", "is a site already"),
        ("init elsewhere --address nobody", "not an email address"),
        ("init elsewhere --address a@example.org --provider gmial", "Did you mean gmail?"),
        ("new G", "already"),
        ("new ../up", "cannot name a game"),
        ("new h --ruleset warfair", "Did you mean warfare?"),
        ("new h --ruleset warfare --bots 7", "at most 6"),
        ("new h --ruleset warfare --regions 50", "Leave out --regions"),
        ("add formign a@example.org", "Did you mean forming?"),
        ("add forming nobody", "not an email address"),
        (f"add forming {HOST}", "the site's own"),
        ("add forming a@example.org --password 'two words'", "one word"),
        ("add forming a@example.org --password PASSWORD", "misread"),
        ("add forming a@example.org --sheet missing.txt", "Cannot read missing.txt"),
        ("start g", "has started already"),
        ("start forming", "0 of the 2 players"),
        ("run forming", "pbem start forming"),
        ("orders g asmrak", "Did you mean asmark?"),
        ("report g asmark --turn 1", "from 0 to 0"),
        ("submit g asmark missing.txt", "Cannot read missing.txt"),
        ("receive -", "is empty"),
        ("backup site/pbem.db", "not an earlier backup"),
        ("backup site/pbem.toml", "not an earlier backup"),
        ("backup site", "is a folder"),
        ("backup missing/copy.db", "Cannot write"),
    ],
)
def test_a_mistake_gets_one_line_of_advice_and_changes_nothing(site, monkeypatch, command, advice):
    monkeypatch.chdir(site.folder.parent)
    site.new(["asmark"]).pbem("start", "g")
    site.new([], game="forming")
    before = site.pbem("status", "--json").stdout

    (line,) = site.pbem(*shlex.split(command), code=1).stderr.splitlines()

    assert advice in line
    assert site.pbem("status", "--json").stdout == before


@pytest.mark.parametrize(
    "command", ["tikc", "tick --now soon", "new", "add g a@example.org --faction x --sheet y"]
)
def test_bad_usage_exits_with_2(site, command):
    assert "Usage" in site.pbem(*command.split(), code=2).stderr


def test_a_folder_that_is_no_site_is_left_alone(tmp_path):
    result = CliRunner().invoke(main, ["--site", str(tmp_path), "tick"])

    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "pbem init" in result.stderr


def test_a_bug_gets_a_sentence_and_its_traceback_goes_to_a_file(site, monkeypatch, tmp_path):
    site.start()
    replace_in_ruleset(monkeypatch, resolve=broken)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    result = CliRunner().invoke(main, ["--site", str(site.folder), "run", "g"])

    (details,) = tmp_path.glob("pbem-fault-*")
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert str(details) in result.stderr
    assert "Traceback" in details.read_text()


def test_a_seed_given_by_hand_draws_a_warning_and_others_are_secret(site):
    assert "guess" in site.pbem("new", "fixed", "--ruleset", "warfare", "--seed", 5).stderr
    hashes = set()
    for game in "ab":
        assert site.pbem("new", game, "--ruleset", "warfare", "--bots", 2).stderr == ""
        site.pbem("start", game)
        hashes.add(site.report("asmark", "--format", "json", game=game).replace(f'"{game}"', ""))
    assert len(hashes) == 2


def test_bots_take_their_seats_at_the_start_after_people_have_chosen(site):
    site.new(["grimsey"], bots=5)
    assert "is full" in site.pbem("add", "g", "late@example.org", code=1).stderr

    site.pbem("start", "g")

    assert [player["bot"] for player in site.status()["players"]] == [False] + [True] * 5


def test_a_games_settings_and_house_rules_reach_the_world(site):
    site.new(["asmark"]).append("games/g/game.toml", "[rules.start]\nunallocated = 77")

    site.pbem("start", "g")

    assert "77 unallocated" in site.report("asmark")


def test_regions_are_written_into_game_toml(site):
    site.pbem("new", "g", "--regions", 150)

    settings = tomllib.loads((site.folder / "games/g/game.toml").read_text())
    assert (settings["ruleset"], settings["settings"]) == ("eggplant", {"regions": 150})


@pytest.mark.parametrize(
    "saved",
    [
        b"raise health\nmove a1 n\n",
        "RAISE\u00a0health\r\n\r\nMove A1 North\r\n".encode("utf-16"),
        b"\xef\xbb\xbfHi\n#orders g asmark PASSWORD turn 1\nRAISE health\nMOVE A1 N\n#end\nBye",
    ],
)
def test_submit_takes_bare_orders_or_a_whole_form_however_saved(site, tmp_path, saved):
    (tmp_path / "orders.txt").write_bytes(saved)

    site.start().pbem("submit", "G", "Asmark", tmp_path / "orders.txt")

    assert site.orders("asmark") == ["RAISE HEALTH", "MOVE A1 N"]


def test_submit_refuses_a_form_for_another_player(site, tmp_path):
    (tmp_path / "orders.txt").write_text("#orders g dovre PASSWORD\nHALT A1\n#end")

    result = site.start().pbem("submit", "g", "asmark", tmp_path / "orders.txt", code=1)

    assert "dovre" in result.stderr
    assert site.orders("asmark") == []


def test_an_empty_file_does_not_wipe_the_orders_on_file(site, tmp_path):
    (tmp_path / "orders.txt").touch()
    site.start().say("asmark", "orders", "HALT A1")

    assert "is empty" in site.pbem("submit", "g", "asmark", tmp_path / "orders.txt", code=1).stderr
    assert site.orders("asmark") == ["HALT A1"]


def test_check_shows_the_receipt_and_fails_on_a_bad_line(site, tmp_path):
    (tmp_path / "orders.txt").write_text("RAISE health\nHLAT A1")

    result = site.start().pbem("check", "g", "asmark", tmp_path / "orders.txt", code=1)

    assert "Did you mean HALT A1?" in flat(result.stdout)
    assert site.orders("asmark") == []


def test_status_says_who_has_sent_orders(site):
    site.start().say("dovre", "orders", "HALT A1")

    text = flat(site.pbem("status", "g").stdout)

    assert "orders from 1 of 3" in text
    assert "dovre orders on file" in text
    assert [p["player"] for p in site.status()["players"] if p["has_orders"]] == ["dovre"]


def test_the_outbox_lists_waiting_mail_with_its_text(site):
    site.new(["asmark"]).pbem("start", "g")

    welcome, report = json.loads(site.pbem("outbox", "--json").stdout)

    assert list(report)[:5] == ["to", "subject", "kind", "message_id", "text"]
    assert list(report)[5:] == ["number", "game", "state", "why"]
    assert (welcome["kind"], report["kind"]) == ("welcome", "report")
    assert report["text"] == site.report("asmark")
    assert report["subject"] in site.pbem("outbox").stdout


def test_a_report_comes_in_four_formats(site):
    site.start()

    assert list(json.loads(site.report("asmark", "--format", "json"))) == [
        "format", "game", "turn", "player", "view"
    ]  # fmt: skip
    assert "data:image/png" in site.report("asmark", "--format", "html")
    assert site.pbem("report", "g", "asmark", "--format", "png").stdout_bytes[1:4] == b"PNG"


def test_a_backup_restores_a_whole_site_that_plays_on_the_same(site, tmp_path):
    site.start().everybody_orders()
    (site.folder / "templates" / "host").mkdir(parents=True)
    (site.folder / "templates/host/held.txt").write_text("Held\nWait.")
    site.pbem("backup", tmp_path / "copy.db")
    site.pbem("backup", tmp_path / "copy.db")
    (tmp_path / "restored").mkdir()
    shutil.copy(tmp_path / "copy.db", tmp_path / "restored" / "pbem.db")

    restored = GameSite(tmp_path / "restored")

    for name in ("pbem.toml", "games/g/game.toml", "templates/host/held.txt"):
        assert (restored.folder / name).read_bytes() == (site.folder / name).read_bytes()
    for each in (site, restored):
        each.pbem("run", "g")
    for player in PLAYERS:
        assert restored.report(player, "--format", "json") == site.report(
            player, "--format", "json"
        )
