"""What players do with the mail that they get."""

import re

from tests.support.site import HOST


def quoted(text):
    marked = "".join(f"> {line}\n" for line in text.splitlines())
    return f"On Mon, 4 Mar 2030 at 09:00, {HOST} wrote:\n{marked}"


def reply(site, mail, typed="Yes", sender=None):
    text = f"{typed}\n\n{quoted(mail['text'])}"
    site.mail(sender or mail["to"], text, subject=f"Re: {mail['subject']}")


def password_in(text):
    return re.search(r"(?m) ([a-z]{6}-[a-z]{6})$", text)[1]


def readable(mails):
    """Every mail that these tests see must fit a phone, and be filled in."""
    for mail in mails:
        # The site's path, in the GM's mail, is as long as it is.
        lines = [line for line in mail["text"].splitlines() if not line.startswith("Site: /")]
        assert max(map(len, lines)) <= 72, mail["text"]
        assert mail["kind"] != "alert" or "fault" not in mail["text"], mail["text"]
    return mails


def sent(site):
    return readable(site.new_mail())


def ask(site, sender, text, **headers):
    site.mail(sender, text, **headers)
    return sent(site)


def say(site, *arguments, **options):
    site.say(*arguments, **options)
    return sent(site)


def of_kind(mails, kind):
    return [mail for mail in mails if mail["kind"] == kind]


def readers(mails, kind):
    return sorted(mail["to"].partition("@")[0] for mail in of_kind(mails, kind))


def sign_up(site, address, words=""):
    (confirmation,) = ask(site, address, f"#join g {words}")
    reply(site, confirmation)
    return sent(site)


def open_game(site, *options, ruleset="warfare", **hosting):
    site.new((), ruleset=ruleset, options=options).set("hosting", open=True, **hosting)
    return site
