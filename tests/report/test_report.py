import json
from urllib.parse import parse_qs, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.report.facts import Standing
from pbem.report.report import Report, gm_report
from tests.support.toy import HOSTILE_NAMES, Sail, Sighted, View, directives, facts

ENVELOPE = ["#orders isles red PASSWORD turn 4", "#end"]
REPEATING = [Sail(text="TAX 2", ship=None), Sail(text="SAIL S1 N", ship="S1")]


def form_of(text):
    return text[text.rindex("\n#orders") + 1 :].splitlines()


def test_a_report_gives_the_deadline_and_ends_with_the_form(templates):
    report = Report(templates, View(ships=["Heron", "Tern"]), facts(repeating=REPEATING))
    assert report.subject == "[isles] Turn 3 report for red"
    assert "due by Friday 7 March 2031, 18:00 CET" in report.text
    form = [ENVELOPE[0], "; Heron is S1.", "@SAIL S1 N", "", "; Tern is S2.", "", "@TAX 2", ""]
    assert form_of(report.text) == [*form, "#end"]
    assert LexborHTMLParser(report.html).css_first("pre").text().splitlines() == [*form, "#end"]


def test_the_link_opens_a_message_with_the_envelope_and_repeating_orders(templates):
    page = LexborHTMLParser(Report(templates, View(), facts(repeating=REPEATING)).html)
    link = urlsplit(page.css_first("a").attributes["href"])
    assert (link.scheme, link.path) == ("mailto", "games@example.org")
    [body] = parse_qs(link.query)["body"]
    assert body.split("\r\n") == [ENVELOPE[0], "@TAX 2", "@SAIL S1 N", "", "#end", ""]


def test_there_is_no_link_if_it_would_drop_repeating_orders(templates):
    assert "mailto:" not in Report(templates, View(), facts(repeating=REPEATING * 100)).html


def test_the_last_report_names_the_winners_and_the_seed_and_has_no_form(templates):
    end = facts(over=True, winners=["Red", "Blue"], standings=[Standing("Red", 31)], seed="5eed")
    report = Report(templates, View(), end)
    for text in (report.text, report.html):
        assert all(part in text for part in ("Victory goes to Red and Blue.", "31", "5eed"))
        assert "#orders" not in text
        assert "due by" not in text


def test_notices_and_a_rerun_come_first(templates):
    text = Report(templates, View(), facts(rerun=True, notices=["Blue resigned."])).text
    assert text.index("run again") < text.index("Blue resigned.") < text.index("Gold")


def test_json_holds_the_view_and_nothing_of_the_hosts(templates):
    assert json.loads(Report(templates, View(), facts(seed_hash="abc")).json) == {
        "format": 1,
        "game": "isles",
        "turn": 3,
        "player": "red",
        "view": {"gold": 7200, "ships": [], "events": []},
    }


def test_a_mail_refers_to_its_map_and_a_page_holds_it(templates):
    report = Report(templates, View(), facts())
    assert 'src="cid:map@pbem"' in report.html
    assert 'src="data:image/png;base64,iVBOR' in report.page
    assert report.overflow is None


def test_a_large_report_moves_detail_to_an_attachment_and_keeps_every_order(templates):
    ships = [f"Ship number {n}" for n in range(1, 1501)]
    repeating = [Sail(text=f"SAIL S{n} N", ship=f"S{n}") for n in range(1, 1501)]
    report = Report(templates, View(ships=ships), facts(repeating=repeating))

    assert len(report.html.encode()) < 90_000
    assert "in the attachment isles-red-3.html" in report.html
    assert "<td>Ship number 1500</td>" not in report.html
    assert "<td>Ship number 1500</td>" in report.overflow
    form = LexborHTMLParser(report.html).css_first("pre").text().splitlines()
    assert form == [ENVELOPE[0], *(f"@SAIL S{n} N" for n in range(1, 1501)), "", "#end"]


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_a_hostile_name_stays_plain_text(templates, name):
    def report_with(name):
        view = View(ships=[name], events=[Sighted(name)])
        return Report(templates, view, facts(name=name, notices=[name]))

    report = report_with(name)
    page, harmless = LexborHTMLParser(report.html), LexborHTMLParser(report_with("Ulm").html)

    assert directives(report.text) == ENVELOPE
    assert directives(page.body.text(separator="\n")) == ENVELOPE
    assert all(line[:1] in ";" for line in form_of(report.text)[1:-1])
    assert max(map(len, report.text.splitlines())) <= 72
    assert [node.tag for node in page.css("*")] == [node.tag for node in harmless.css("*")]
    assert "1337" not in report.text + report.html
    assert report.subject.isprintable()
    assert json.loads(report.json)["view"]["ships"] == [name]
    assert report.png.startswith(b"\x89PNG")


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_only_a_template_itself_can_write_a_directive(templates, name):
    assert directives(templates.render("toy/letter.txt", body=name)) == ["#status isles red"]


def test_a_name_is_shown_as_it_was_typed(templates):
    name = "<b>A|B</b> & {{ C }} no. #1"
    report = Report(templates, View(ships=[name]), facts())
    assert f"S1    {name}    10" in report.text
    assert LexborHTMLParser(report.html).css(".list td")[1].text().replace("\xa0", " ") == name


def test_the_gms_report_words_every_event(templates):
    text = gm_report(templates, View(), [Sighted("Gull")], facts(player=""))
    assert "- Gull was sighted." in text
    assert directives(text) == []
