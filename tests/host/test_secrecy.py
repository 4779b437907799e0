"""Two copies of one site, in which rivals do different things, must send a player the same."""

import copy
import re
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from pbem.core.events import EVERYONE, Notice, OrderFailed, because
from pbem.host.directives import WITH_PASSWORD, WITHOUT_PASSWORD
from pbem.host.envelope import USAGE
from pbem.host.rulesets import find_ruleset
from tests.support.players import of_kind, sent
from tests.support.site import address_of, password_of, replace_in_ruleset, text_of

ME = address_of("asmark")
SEAT = f"g asmark {password_of('asmark')}"
PROBES = (
    "#help\n#help g",
    "#join g",
    "#reset g brimland",
    "#orders g brimland a-guess\nHALT A1\n#end",
    f"#status {SEAT}",
    f"#check {SEAT}\nGIVE 500 TO dovre\n#end",
    f"#orders {SEAT}\nRAISE health\n#end",
    f"#amend {SEAT}\nWAIT\n#end",
    f"#odds {SEAT}\n#end",
    f"#report {SEAT}",
    f"#vote {SEAT} DRAW",
    f"#press {SEAT} TO brimland,dovre\nWell?\n#end",
    f"#press {SEAT} TO GAZETTE ANONYMOUS\nHush.\n#end",
    f"#address {SEAT} ADD {address_of('brimland')}",
    f"#away {SEAT} UNTIL {datetime.now(UTC) + timedelta(days=2):%F}",
    f"#status {SEAT}",
    f"#password {SEAT} {password_of('asmark')}",
    f"#resign {SEAT}",
)


def twin_of(site, tmp_path):
    twin = copy.deepcopy(site)
    twin.folder = shutil.copytree(site.folder, tmp_path / "twin")
    return twin


def my_mail(site):
    return [(m["kind"], m["subject"], m["text"]) for m in sent(site) if m["to"] == ME]


def test_every_directive_is_obeyed_and_probed():
    probed = set(re.findall(r"(?m)^#(\w+)", "\n".join(PROBES))) - {"end"}

    assert probed == set(USAGE) == {*WITH_PASSWORD, *WITHOUT_PASSWORD}


def test_no_answer_shows_what_rivals_have_filed_voted_or_written(site, tmp_path):
    site.start().set("hosting", early_turns=True, open=True)
    busy = twin_of(site, tmp_path)
    for rival in ("brimland", "dovre"):
        busy.say(rival, "orders", "RAISE health\nWAIT" if rival == "dovre" else "HALT A1")
        busy.say(rival, "orders", "RAISE health", rest="turn 2")
        busy.say(rival, "press", "Psst.", rest="TO GAZETTE ANONYMOUS")
    busy.say("brimland", "vote", rest="DRAW")
    busy.say("brimland", "press", "Plot.", rest="TO dovre")
    busy.say("dovre", "away", rest=f"UNTIL {datetime.now(UTC) + timedelta(days=40):%F}")

    for probe in PROBES:
        for each in (site, busy):
            each.mail(ME, probe)
        answers = my_mail(site)
        assert answers, probe
        assert answers == my_mail(busy), probe


@pytest.mark.parametrize("rival", ["WAIT", "RAISE health\nWAIT", "RAISE health\nnonsense"])
def test_a_turn_that_does_not_run_early_does_not_show_why(site, tmp_path, rival):
    site.start().set("hosting", early_turns=True)
    site.say("brimland", "orders", "")
    other, due = twin_of(site, tmp_path), site.deadline()
    other.say("dovre", "orders", rival)

    seen = []
    for each in (site, other):
        each.tick(due - timedelta(hours=2))
        each.say("asmark", "orders", "RAISE health")
        each.tick(due - timedelta(hours=1))
        each.say("asmark", "status")
        seen.append(my_mail(each))

    assert [kind for kind, _, _ in seen[0]] == ["reminder", "receipt", "status"]
    assert seen[0] == seen[1]


def test_the_gazette_shows_neither_who_wrote_a_rumour_nor_when_nor_who_voted(site, tmp_path):
    other = twin_of(site.start(), tmp_path)
    site.say("brimland", "press", "It's one.", rest="TO GAZETTE ANONYMOUS")
    site.say("dovre", "press", "And two.", rest="TO GAZETTE ANONYMOUS")
    other.say("brimland", "press", "And two.", rest="TO GAZETTE ANONYMOUS")
    other.say("brimland", "press", "It’s  one.", rest="TO GAZETTE ANONYMOUS")
    other.say("dovre", "vote", rest="DRAW")
    other.say("dovre", "orders", "ALLOCATE 1 TO economy\nWAIT")

    texts = []
    for each in (site, other):
        each.pbem("run", "g")
        texts += [mail["text"] for mail in of_kind(sent(each), "gazette")]

    assert len(texts) == 6
    assert len(set(texts)) == 1
    assert "And two." in texts[0]


def test_the_gazette_has_public_events_only_even_if_all_players_saw_another(site, monkeypatch):
    resolve = find_ruleset("warfare").resolve

    def noisy(*arguments):
        state, _ = resolve(*arguments)
        audiences = {"OPEN": EVERYONE, "HIDDEN": tuple(state.nations)}
        reason = because("anything")
        return state, [Notice(who, OrderFailed(word, reason)) for word, who in audiences.items()]

    (site.folder / "templates" / "warfare").mkdir(parents=True)
    (site.folder / "templates/warfare/events.toml").write_text('OrderFailed = "{{ e.order }}"')
    replace_in_ruleset(monkeypatch, resolve=noisy)
    site.start().pbem("run", "g")

    text = of_kind(site.new_mail(), "gazette")[0]["text"]
    assert "- OPEN" in text
    assert "HIDDEN" not in text


def test_anonymous_press_is_the_same_mail_whoever_wrote_it(site, embedded):
    site.connect(embedded).start()
    for author in ("brimland", "dovre"):
        site.say(author, "press", "Beware.", rest="TO ALL ANONYMOUS", subject=f"by {author}")
    site.tick()

    letters = site.inbox(ME)[-2:]
    heads = [[h for h in m.items() if h[0] not in ("Date", "Message-ID")] for m in letters]

    assert "| Beware." in text_of(letters[0])
    assert text_of(letters[0]) == text_of(letters[1])
    assert heads[0] == heads[1]
    assert not re.search("(?i)brimland|dovre", letters[0].as_string() + letters[1].as_string())
    assert site.subjects(address_of("dovre")).count("[g] Anonymous press") == 2
