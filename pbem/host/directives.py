"""Which function obeys which directive. A PbemError undoes its work and is the answer."""

from collections.abc import Callable

from pbem.host import receipts
from pbem.host.envelope import Block
from pbem.host.requests import Incoming, Request

WITH_PASSWORD: dict[str, Callable[[Request], None]] = {
    "orders": receipts.take_orders,
    "amend": receipts.take_orders,
    "check": receipts.take_orders,
}

WITHOUT_PASSWORD: dict[str, Callable[[Incoming, Block], None]] = {}
