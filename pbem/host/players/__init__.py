"""What players do besides giving orders: seats, sign-up, accounts, press and votes.

The actions here take a seat and plain values, never a message. Call them inside a transaction.
Those that send a reply take `thread`, the Message-IDs of the mail being answered. The text of their
refusals is in templates/host/refusals-players.toml.
"""
