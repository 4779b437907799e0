"""Which function obeys which directive. A PbemError undoes its work and is the answer."""

from collections.abc import Callable

from pbem.host import accounts, joining, leaving, press, questions, receipts, votes
from pbem.host.envelope import Block
from pbem.host.requests import Incoming, Request

WITH_PASSWORD: dict[str, Callable[[Request], None]] = {
    "orders": receipts.take_orders,
    "amend": receipts.take_orders,
    "check": receipts.take_orders,
    "press": press.send_press,
    "report": questions.give_report,
    "status": questions.give_status,
    "odds": questions.give_odds,
    "password": accounts.change_password,
    "address": accounts.change_address,
    "away": leaving.go_away,
    "vote": votes.vote,
    "resign": leaving.resign,
}

WITHOUT_PASSWORD: dict[str, Callable[[Incoming, Block], None]] = {
    "help": questions.give_help,
    "join": joining.ask_to_join,
    "reset": accounts.reset_password,
}
