"""What players do besides giving orders: seats, sign-up, accounts, press and votes.

Each action takes a seat and plain values, never a message. The caller must open the transaction.
A `thread` argument lists the Message-IDs that the action's mail replies to.
The text of refusals is in templates/host/refusals-players.toml.
"""
