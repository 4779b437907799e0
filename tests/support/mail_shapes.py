"""One order block as many mail programs would send it. The shapes are imitations of theirs."""

import base64
import quopri
import re
import textwrap
from email.utils import formatdate, make_msgid
from html import escape

SHAPES = {}

ATTRIBUTION = "On Mon, 3 Mar 2025 at 18:00, Game host <host@example.org> wrote:"
FIELDS = [
    "From: Game host <host@example.org>",
    "Sent: Monday, March 3, 2025 6:00 PM",
    "To: ermor@example.org",
    "Subject: Turn 0",
]
FOOTER = "This e-mail and any files transmitted with it are confidential.\nDelete it if in error."


class Draft:
    """What the player means to send: the header line, then the orders."""

    def __init__(self, header, orders, sender="ermor@example.org"):
        self.header, self.orders, self.sender = header, orders, sender
        self.lines = [header, *orders, "#end"]
        self.text = "\n".join(self.lines)
        self.unended = "\n".join(self.lines[:-1])
        directive, game, player, self.password, *turn = header.split()
        self.form_header = " ".join([directive, game, player, "PASSWORD", *turn])
        self.report = f"The harvest was good.\n\n{self.form_header}\n; A1 is idle\n#end"

    def as_sent(self, shape):
        """The whole message, in the named shape."""
        part = SHAPES[shape](self)
        head = {
            "From": self.sender,
            "To": "host@example.org",
            "Subject": "Re: Turn 0",
            "Date": formatdate(),
            "Message-ID": make_msgid(domain="example.org"),
            "MIME-Version": "1.0",
        }
        own = part.partition(b"\r\n\r\n")[0].decode("latin-1")
        lines = (f"{name}: {value}\r\n" for name, value in head.items() if f"{name}: " not in own)
        return "".join(lines).encode() + part


def part(text, kind="text/plain; charset=utf-8", codec="utf-8", encoding="8bit", *headers):
    data = text.replace("\n", "\r\n").encode(codec)
    if encoding.strip().lower() == "base64":
        data = base64.encodebytes(data).replace(b"\n", b"\r\n")
    elif encoding == "quoted-printable":
        data = quopri.encodestring(data)
    head = [f"Content-Type: {kind}", f"Content-Transfer-Encoding: {encoding}", *headers]
    return "\r\n".join(head).encode() + b"\r\n\r\n" + data + b"\r\n"


def html(body):
    page = f"<html><head><title>x</title><style>p{{margin:0}}</style></head><body>{body}</body>"
    return part(page, "text/html; charset=utf-8", encoding="quoted-printable")


def multipart(kind, *parts):
    mark = f"={kind.partition(';')[0]}=".encode()
    head = b'Content-Type: multipart/%s; boundary="%s"\r\n\r\n' % (kind.encode(), mark)
    return head + b"".join(b"--%s\r\n%s\r\n" % (mark, each) for each in parts) + b"--%s--" % mark


def attached(text, codec, kind="text/plain", name="orders.txt"):
    return part(text, kind, codec, "base64", f'Content-Disposition: attachment; filename="{name}"')


def each_line(text, pattern):
    return "".join(pattern.format(escape(line)) for line in text.split("\n"))


def divs(text):
    return each_line(text, "<div>{}</div>").replace("<div></div>", "<div><br></div>")


def breaks(text):
    return each_line(text, "{}<br>")


def quote(text, mark="> "):
    return "\n".join(mark + line for line in text.split("\n"))


def wrap(text, width, ending="\n"):
    options = {"break_long_words": False, "break_on_hyphens": False}
    return "\n".join(ending.join(textwrap.wrap(row, width, **options)) for row in text.split("\n"))


def smart(text):
    return re.sub(r'"([^"]*)"', r"“\1”", text).replace("'", "’").replace("-", "–")


def with_orders(draft, change):
    return "\n".join([draft.header, *map(change, draft.orders), "#end"])


def gmail(typed, quoted):
    page = (
        f'<div dir="ltr">{divs(typed)}</div><br><div class="gmail_quote">'
        f'<div class="gmail_attr">{escape(ATTRIBUTION)}<br></div>'
        f'<blockquote class="gmail_quote" style="border-left:1px solid">{breaks(quoted)}'
        "</blockquote></div>"
    )
    text = f"{wrap(typed, 76)}\n\n{wrap(ATTRIBUTION, 50)}\n\n{quote(wrap(quoted, 74))}"
    return multipart("alternative", part(text), html(page))


def word_paragraphs(text):
    return each_line(text, "<p class=MsoNormal><span\nlang=EN-GB>{}<o:p></o:p></span></p>\n")


def outlook(typed, quoted):
    rule = "<div style='border:none;border-top:solid #E1E1E1 1.0pt'>"
    fields = f"{rule}<p>{breaks(chr(10).join(FIELDS))}</p></div>"
    office = "<!--[if gte mso 9]><xml><o:shapedefaults/></xml><![endif]-->"
    return html(office + word_paragraphs(typed) + fields + word_paragraphs(quoted))


def outlook_text(typed, quoted):
    text = "\n".join([typed.replace("\n", "\n\n"), "", *FIELDS, "", quoted])
    return part(text, "text/plain; charset=iso-8859-1", "cp1252", "quoted-printable")


def outlook_web(typed, quoted):
    fields = f'<hr><div id="divRplyFwdMsg">{breaks(chr(10).join(FIELDS))}</div>'
    return html(divs(typed) + fields + divs(quoted))


def apple(typed, quoted):
    cited = f'<blockquote type="cite">{divs(ATTRIBUTION)}{divs(quoted)}</blockquote>'
    return html(f'{divs(typed)}<div id="AppleMailSignature">Sent from my iPhone</div>{cited}')


def yahoo(typed, quoted):
    cited = f'<div class="ydp1yahoo_quoted">{divs("Game host wrote")}{divs(quoted)}</div>'
    flattened = " ".join(f"{typed} {ATTRIBUTION} {quoted}".split())
    return multipart("alternative", part(flattened), html(divs(typed) + cited))


def thunderbird(typed, quoted):
    cited = quote(wrap(quoted, 70, " \n"))
    text = f"On 03/03/2025 18:00, Game host wrote:\n{cited}\n\n{wrap(typed, 72, ' ' + chr(10))}"
    return part(text, "text/plain; charset=utf-8; format=flowed")


def text_reply(attribution, mark):
    return lambda typed, quoted: part(f"{typed}\n\n{attribution}\n\n{quote(quoted, mark)}")


GERMAN_FIELDS = "Von: Spielleitung\nGesendet: Montag, 3. März 2025 18:00\nAn: Ermor\nBetreff: Zug"
CHINESE_FIELDS = "发件人：host@example.org\n发送时间：2025年3月3日 18:00\n收件人：Ermor\n主题：Turn"

# Each takes what was typed and what is quoted.
REPLIES = {
    "gmail": gmail,
    "outlook": outlook,
    "outlook_text": outlook_text,
    "outlook_web": outlook_web,
    "apple": apple,
    "yahoo": yahoo,
    "thunderbird": thunderbird,
    "mutt": text_reply(ATTRIBUTION, ">"),
    "bare_marks": text_reply("", " > > "),
    "no_marks": text_reply(ATTRIBUTION, ""),
    "no_marks_french": text_reply("Le 3 mars 2025 à 18:00, Hôte a écrit\u00a0:", "  "),
    "no_marks_russian": text_reply(
        "03.03.2025 18:00 пользователь <host@example.org>\nнаписал:", ""
    ),
    "no_marks_japanese": text_reply("2025年3月3日(月) 18:00 Host <host@example.org>:", ""),
    "no_marks_finnish": text_reply("ma 3.3.2025 klo 18.00 Host (host@example.org) kirjoitti:", ""),
    "no_marks_czech": text_reply("Dne 3.3.2025 v 18:00 Hostitel napsal(a):", ""),
    "no_marks_and_no_date": text_reply("Game host wrote:", ""),
    "german_fields": text_reply(GERMAN_FIELDS, ""),
    "chinese_fields": text_reply(CHINESE_FIELDS, ""),
    "original_message": text_reply("-------- Original message --------", ""),
    "italian_rule": text_reply("-----Messaggio originale-----\nDa: H\nInviato: 3/3/25\nA: E", ""),
}

for _name, _reply in REPLIES.items():
    SHAPES[f"{_name}_reply"] = lambda d, reply=_reply: reply(d.text, d.report)
    SHAPES[f"{_name}_reply_with_no_end"] = lambda d, reply=_reply: reply(d.unended, d.report)
    SHAPES[f"{_name}_form_filled_in_the_quote"] = lambda d, reply=_reply: reply("Below.", d.text)

SHAPES |= {
    "plain": lambda d: part(d.text),
    "chat_all_round": lambda d: part(f"Hello!\n\nMy orders:\n{d.text}\n\nMOVE on, I say.\nErmor"),
    "no_content_type": lambda d: b"\r\n" + smart(d.text).encode(),
    "bare_line_feeds": lambda d: part(d.text).replace(b"\r\n", b"\n"),
    "base64": lambda d: part(d.text, encoding="base64"),
    "sloppy_base64_label": lambda d: part(d.text, encoding="BASE64 "),
    "quoted_printable": lambda d: part(smart(d.text), encoding="quoted-printable"),
    "utf8_labelled_ascii": lambda d: part(smart(d.text), "text/plain; charset=us-ascii"),
    "utf8_labelled_latin1": lambda d: part(smart(d.text), "text/plain; charset=iso-8859-1"),
    "cp1252_labelled_utf8": lambda d: part(smart(d.text), codec="cp1252"),
    "unknown_charset": lambda d: part(smart(d.text), "text/plain; charset=x-unknown", "cp1252"),
    "utf16_body": lambda d: part(d.text, "text/plain; charset=utf-16", "utf-16", "base64"),
    "iso_2022_jp": lambda d: part(
        f"命令です\n{d.text}", "text/plain; charset=ISO-2022-JP", "iso-2022-jp"
    ),
    "byte_order_mark": lambda d: part(d.text, codec="utf-8-sig"),
    "no_break_spaces": lambda d: part(d.text.replace(" ", "\u00a0")),
    "zero_width_spaces": lambda d: part(quote(d.text, "\u200b").replace(" ", " \u200b")),
    "tabs_and_indents": lambda d: part(quote(d.text.replace(" ", "\t"), "    ")),
    "trailing_spaces": lambda d: part(d.text.replace("\n", "  \n")),
    "autocorrected": lambda d: part(
        smart(
            with_orders(d, lambda line: re.sub('^[^"]*', lambda m: m[0].capitalize(), line) + ".")
        )
        .replace("#orders", "#Orders")
        .replace("#end", "#End.")
    ),
    "hard_wrapped": lambda d: part(wrap(d.text, 68)),
    "wrapped_header": lambda d: part(d.text.replace(d.header, wrap(d.header, 20))),
    "flowed": lambda d: part(wrap(d.text, 20, " \n"), "text/plain; format=flowed"),
    "flowed_delsp": lambda d: part(
        "\n".join(f"{line[:3]} \n {line[3:]}" for line in d.lines),
        'text/plain; Format="Flowed"; DelSp=Yes',
    ),
    "bold_as_stars": lambda d: part("\n".join(f"*{line}*" for line in d.lines)),
    "automatic_list": lambda d: part(with_orders(d, "  1. {}".format)),
    "links_in_text": lambda d: part(re.sub(r"(?m)^([A-Z]+)", r"\1<https://example.org/x>", d.text)),
    "end_on_the_last_order": lambda d: part(d.unended + " #end"),
    "signature_and_no_end": lambda d: part(f"{d.unended}\n-- \nThe Emperor"),
    "phone_footer_and_no_end": lambda d: part(f"{d.unended}\n\nSent from my Galaxy"),
    "legal_footer_and_no_end": lambda d: part(f"{d.unended}\n\n{FOOTER}"),
    "typed_below_the_footer": lambda d: part(f"Sent from my iPhone\n\n{d.text}"),
    "html_breaks": lambda d: html(breaks(d.text).replace(" ", "&nbsp;")),
    "html_pre": lambda d: html(f"<pre>{escape(d.text)}</pre>"),
    "html_pre_wrap": lambda d: html(f'<span style="white-space: pre-wrap">{escape(d.text)}</span>'),
    "html_source_wrapped": lambda d: html(breaks(d.text).replace(" ", "\n   ")),
    "html_table": lambda d: html(each_line(d.text, "<tr><td>{}</td></tr>").replace(" ", "<td>")),
    "html_list": lambda d: html(f"<ol>{each_line(d.text, '<li>{}')}</ol>"),
    "html_links": lambda d: html(each_line(d.text, '<p><a href="https://example.org/>">{}</a>')),
    "html_split_words": lambda d: html(divs(d.text).replace("#ord", "<b>#o</b><i>rd</i>")),
    "html_indented": lambda d: html(f'<blockquote style="border:none">{divs(d.text)}</blockquote>'),
    "html_signature_and_no_end": lambda d: html(
        f'{divs(d.unended)}<div class="gmail_signature">The Emperor</div>'
    ),
    "html_with_inline_picture": lambda d: multipart(
        "alternative",
        part(f"[cid:logo]\n{d.text}"),
        multipart("related", html(divs(d.text)), part("x", "image/png", encoding="base64")),
    ),
    "html_that_says_nothing": lambda d: multipart("alternative", part(d.text), html("See text.")),
    "text_that_says_nothing": lambda d: multipart("alternative", part("HTML!"), html(divs(d.text))),
    "attached_file": lambda d: multipart("mixed", part(""), attached(d.text, "utf-8")),
    "attached_utf16_file": lambda d: multipart(
        "mixed", gmail("Attached.", d.report), attached(d.unended, "utf-16")
    ),
    "attached_as_bytes": lambda d: multipart(
        "mixed", part("Hi"), attached(d.text, "utf-16-le", "application/octet-stream", "A.TXT")
    ),
    "signed": lambda d: multipart(
        "signed", part(d.unended), part("AAAA", "application/pgp-signature")
    ),
    "clear_signed": lambda d: part(
        f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{d.unended}\n"
        "-----BEGIN PGP SIGNATURE-----\n\nAAAA\n-----END PGP SIGNATURE-----"
    ),
    "forwarded_inline": lambda d: part(
        "\n".join(["Wrong address!", "---------- Forwarded message ---------", *FIELDS, "", d.text])
    ),
    "forwarded_as_attachment": lambda d: multipart(
        "mixed", part("Again."), b"Content-Type: message/rfc822\r\n\r\n" + part(d.text)
    ),
    "broken_boundary": lambda d: part(d.text, 'multipart/mixed; boundary="lost"'),
    "typed_between_quoted_lines": lambda d: part(
        "\n".join([ATTRIBUTION, f"> {d.header}", "> ; A1 is idle", *d.orders, "> #end"])
    ),
    "header_pulled_out_of_the_quote": lambda d: part(
        "\n".join([ATTRIBUTION, "> News", d.header, *map(quote, d.lines[1:])])
    ),
    "password_typed_under_the_quote": lambda d: part(
        quote(d.text).replace(f" {d.password}", f"\n{d.password}\n>")
    ),
    "quote_rewrapped_without_marks": lambda d: part(wrap(quote(d.text), 68)),
    "bottom_posted_under_no_marks": lambda d: part("\n".join([*FIELDS, "", d.report, "", d.text])),
    "two_blocks": lambda d: part(f"{d.header}\n{d.orders[0]}\n#end\nNo, rather:\n{d.text}"),
    "sender_in_capitals_with_a_tag": lambda d: (
        f'From: "Ermor, Empire of" <{d.sender.upper().replace("@", "+war@")}>\r\n'.encode()
        + part(d.text)
    ),
}
