"""Limits how often we answer mail that has no valid password.

The From address may be forged, so our answers could flood an innocent person.
Strangers have separate limits, so that they cannot block our answers to players.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import structs

from pbem.core.errors import PbemError
from pbem.host.outgoing.queue import DAY, Draft, send
from pbem.host.outgoing.rate_limits import Allowance, left_today, send_sparingly
from pbem.host.site.lookup import settings_of
from pbem.host.site.site import Site
from pbem.mail.addresses import canonical
from pbem.store.database import DamagedRow
from pbem.store.games import Player

# How far a message's From can be believed.
Standing = Literal[
    "replying",  # it answers mail that we sent to that address
    "vouched",  # our server saw DMARC or DKIM pass
    "unproved",
    "doubtful",  # it failed DMARC, or lacks the pass that verified_by asks for
]


class Asker(NamedTuple):
    address: str
    is_player: bool  # in any game
    standing: Standing


class _Limit(NamedTuple):
    group: Literal["help", "join", "mistake"]
    for_a_stranger: int  # in a day
    for_a_player: int


# By the kind of answer. A newcomer who does what the answers suggest stays within these.
_LIMITS = {
    "help": _Limit("help", 3, 6),
    "guide": _Limit("help", 6, 6),
    "rule-book": _Limit("help", 3, 6),
    "confirm-join": _Limit("join", 3, 6),
    "confirm-observe": _Limit("join", 3, 6),
    "refused": _Limit("join", 6, 6),
    "denied": _Limit("mistake", 3, 10),
    "throttled": _Limit("mistake", 3, 3),
    "other": _Limit("mistake", 3, 10),
}
_A_DAY_IF_DOUBTFUL = 2

# Shares of the day's budget.
_FOR_DOUBTFUL_SENDERS = 0.025
_FOR_EACH_GROUP_OF_ANSWERS_TO_PLAYERS = 0.1
_FOR_NEW_STRANGERS = 0.15
_FOR_STRANGERS_WITH_NO_GAME_OPEN = 0.1
_FOR_STRANGERS_WITH_A_GAME_OPEN = 0.5  # of what all other mail leaves
_OF_THAT_KEPT_FOR_JOINING = 0.25  # so that other people's reading never holds up a #join
_FOR_UNASKED_MAIL = 0.05
_SMALLEST_SHARE = 3  # messages


class _Plan(NamedTuple):
    allowance: Allowance
    left: int  # today, for this address
    days_ahead: float  # how many days' worth of its share are used


def answer_unproved(
    site: Site, mail: Draft, asker: Asker, thread: Sequence[str] = ()
) -> Literal["sent", "postponed", "dropped"]:
    """Queues an answer to mail that had no valid password, if the limits allow."""
    kind = mail.kind if mail.kind in _LIMITS else "other"
    if asker.standing == "doubtful":
        plan = _plan_for_doubtful(site, kind, asker)
    else:
        plan = (_plan_for_player if asker.is_player else _plan_for_stranger)(site, kind, asker)
    key, a_day = plan.allowance
    if plan.left > 0 and plan.days_ahead < 1:
        if plan.left == 1:
            facts = {"a_day": a_day, "stranger": not asker.is_player}
            note = site.templates().render("host/last-answer.txt", **facts)
            mail = structs.replace(mail, text=f"{mail.text}\n{note.strip()}\n")
        send(site, mail, [asker.address], thread=thread, allowance=key)
        return "sent"
    # An answer that may help a newcomer to join is postponed by a day, not dropped.
    may_wait = kind == "confirm-join" or (plan.left > 0 and _is_a_game_open(site))
    if not may_wait or plan.days_ahead >= 2 or asker.standing == "doubtful":
        return "dropped"
    site.store.outbox.withdraw_postponed(mail.kind, key, site.now)
    send(site, mail, [asker.address], thread=thread, allowance=key, due=site.now + DAY)
    return "postponed"


def _plan_for_doubtful(site: Site, kind: str, asker: Asker) -> _Plan:
    share = "stranger:doubtful:"
    allowance = Allowance(f"{share}{kind}:{canonical(asker.address)}", _A_DAY_IF_DOUBTFUL)
    used = _share_used(site, share, _FOR_DOUBTFUL_SENDERS)
    return _Plan(allowance, left_today(site, allowance), used)


def _plan_for_player(site: Site, kind: str, asker: Asker) -> _Plan:
    """Works out the daily limit on answers to a player who gave no valid password."""
    limit = _LIMITS[kind]
    share = f"known:{asker.standing}:{limit.group}:"
    allowance = Allowance(f"{share}{kind}:{canonical(asker.address)}", limit.for_a_player)
    left = left_today(site, allowance)
    # An address's first answer of the day skips the shared limit, unless it is help or a rule book.
    if asker.standing != "unproved" or (left == allowance.a_day and limit.group != "help"):
        return _Plan(allowance, left, 0)
    # The From address could be forged, so a limit shared by all players applies too.
    return _Plan(allowance, left, _share_used(site, share, _FOR_EACH_GROUP_OF_ANSWERS_TO_PLAYERS))


def _plan_for_stranger(site: Site, kind: str, asker: Asker) -> _Plan:
    """Works out the daily limit on answers to someone who is not a player."""
    outbox, address, since = site.store.outbox, canonical(asker.address), site.now - DAY
    had = {
        each: sum(
            len(outbox.charged(f"stranger:{s}:{each}:{address}", since)) for s in ("new", "more")
        )
        for each in _LIMITS
    }
    is_new = asker.standing == "unproved" and not any(had.values())
    a_day = _LIMITS[kind].for_a_stranger
    allowance = Allowance(f"stranger:{'new' if is_new else 'more'}:{kind}:{address}", a_day)
    share = _share_for_strangers(site)
    if kind != "confirm-join" and any(had.values()) and _is_a_game_open(site):
        share *= 1 - _OF_THAT_KEPT_FOR_JOINING
    used = _share_used(site, "stranger:", share)
    if kind == "confirm-join":  # nor does it queue behind the answers that wait for tomorrow
        today = used - _share_used(site, "stranger:", share, since=site.now)
        used = today if today < 1 else used
    # New, unverified addresses also share one limit, since anyone can make them up.
    if is_new:
        used = max(used, _share_used(site, "stranger:new:", _FOR_NEW_STRANGERS))
    return _Plan(allowance, a_day - had[kind], used)


def _share_for_strangers(site: Site) -> float:
    budget, outbox, since = site.settings.limits.messages_a_day, site.store.outbox, site.now - DAY
    if not (budget and _is_a_game_open(site)):
        return _FOR_STRANGERS_WITH_NO_GAME_OPEN
    sent = sum(count for *_, count in outbox.tally_sent(since))
    others = max(sent - outbox.count_charged("stranger:", since), 0)
    share = _FOR_STRANGERS_WITH_A_GAME_OPEN * (budget - others) / budget
    return max(share, _FOR_STRANGERS_WITH_NO_GAME_OPEN)


def _is_a_game_open(site: Site) -> bool:
    for name in site.store.games.names():
        with suppress(PbemError, DamagedRow):
            game = site.store.games.get(name)
            if game and game.phase != "over" and settings_of(site, game).hosting.open:
                return True
    return False


def _share_used(site: Site, prefix: str, share: float, since: datetime | None = None) -> float:
    """Returns the fraction of a daily mail quota that has been used. It can be over 1."""
    budget = site.settings.limits.messages_a_day
    charged = site.store.outbox.count_charged(prefix, since or site.now - DAY)
    return charged / max(budget * share, _SMALLEST_SHARE) if budget else 0


def send_unasked(site: Site, player: Player, mail: Draft) -> bool:
    """Queues a mail that the player did not ask for. Returns False if a daily limit stops it."""
    # One limit is for the whole site. The other allows each player one mail of each kind a day.
    if _share_used(site, "unasked:", _FOR_UNASKED_MAIL) >= 1:
        return False
    allowance = Allowance(f"unasked:{mail.kind}:{player.key}", 1)
    return send_sparingly(site, mail, player.addresses, allowance, player=player)
