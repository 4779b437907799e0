"""The GM makes an open game, and after that only ticks."""

import re
from datetime import UTC, datetime, timedelta

from tests.support.players import open_game, password_in, quoted
from tests.support.site import GM, flat, text_of

SHEET = "Name: Tarth\nRace: dwarves\nTerrain: hill\nMercantilism {}\nFarming 1\nMilitarism 2\n#end"


class Person:
    def __init__(self, site, address, handle):
        self.site, self.address, self.handle, self.password = site, address, handle, ""
        site.servers.add(address)

    def latest(self, subject):
        """The text of the newest message whose subject matches."""
        found = [m for m in self.site.inbox(self.address) if re.search(subject, m["Subject"])]
        assert found, self.site.subjects(self.address)
        return text_of(found[-1])

    def write(self, text):
        self.site.mail(self.address, text)

    def reply(self, typed):
        last = self.site.inbox(self.address)[-1]
        text = f"{typed}\n\n{quoted(text_of(last))}"
        self.site.mail(self.address, text, subject=f"Re: {last['Subject']}")

    def say(self, directive, rest=""):
        self.reply(f"#{directive} g {self.handle} {self.password} {rest}")

    def orders(self, turn):
        other = "abysia" if self.handle == "ermor" else "ermor"
        self.say("orders", f"turn {turn}\nGIVE {turn}K TO {other}\n#end")


def test_three_strangers_play_from_joining_to_a_voted_draw(site, embedded):
    open_game(site.connect(embedded), ruleset="eggplant", start_at=3, early_turns=True)
    everybody = ermor, abysia, tarth = [
        Person(site, f"player{n}@example.net", handle)
        for n, handle in enumerate(("ermor", "abysia", "tarth"))
    ]
    now = datetime.now(UTC)

    def tick(**later):
        nonlocal now
        now += timedelta(**later)
        assert site.tick(now).output == ""

    # Signing up; the first design costs too much.
    ermor.write("Hello!\n#join g Ermor")
    abysia.write("#JOIN G abysia")
    tarth.write(f"#join g\n{SHEET.format(2)}")
    tick()
    assert "16 of 12 points" in flat(tarth.latest("not taken"))
    tarth.reply(f"#join g\n{SHEET.format(1)}")
    tick()
    for person in everybody:
        person.reply("Count me in.")
    tick()
    for person in everybody:
        person.password = password_in(person.latest("Welcome"))
        assert "YOUR ORDERS FOR TURN 1" in person.latest("Opening report")

    # Turn 1 runs early, with press and a gazette.
    ermor.say("press", "TO tarth\nShall we be friends?\n#end")
    abysia.say("press", "TO GAZETTE ANONYMOUS\nErmor has no friends.\n#end")
    for person in everybody:
        person.orders(1)
    tick()
    assert "| Shall we be friends?" in tarth.latest("Press from ermor")
    tick(minutes=31)
    assert "| Ermor has no friends." in ermor.latest("gazette of turn 1")

    # Turn 2 waits for a short holiday, and its player needs a reminder and a new password.
    abysia.say("away", f"UNTIL {now + timedelta(days=4):%F}")
    ermor.orders(2)
    tarth.orders(2)
    tick()
    due = re.search(r"is now \w+ (\d+ \w+ \d+, \d+:\d+)", flat(ermor.latest("is now due")))[1]
    deadline = datetime.strptime(f"{due} +0000", "%d %B %Y, %H:%M %z")
    assert deadline > now + timedelta(days=4)
    now = deadline
    tick(hours=-2)
    assert "#reset g abysia" in flat(abysia.latest("Reminder"))
    abysia.reply("#reset g abysia")
    tick()
    abysia.password = password_in(abysia.latest("A new password"))
    abysia.orders(2)
    tick()
    tick(hours=2)
    assert "1 order on file" in abysia.latest("Turn 2: 1 order filed")

    # A bot stands in for a long holiday in turn 3.
    tarth.say("away", f"UNTIL {now + timedelta(days=30):%F}")
    ermor.orders(3)
    abysia.orders(3)
    tick()
    tick(minutes=31)
    assert "a bot" in flat(tarth.latest("(?i)tarth.*turn 3|turn 3.*tarth")).lower()

    for person in everybody:
        person.say("vote", "DRAW")
    tick()

    for person in everybody:
        assert "voted to end the game in a draw" in flat(person.latest(""))
        seen = "".join(message.as_string() for message in site.inbox(person.address))
        for rival in set(everybody) - {person}:
            assert rival.address not in seen
            assert rival.password not in seen
    assert site.subjects(GM) == []
    status = site.status()
    assert (status["phase"], status["turn"]) == ("over", 3)
    assert sorted(status["winners"]) == ["abysia", "ermor", "tarth"]
    site.pbem("verify", "g")
