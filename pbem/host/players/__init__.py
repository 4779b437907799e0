"""What players do besides giving orders: seats, sign-up, accounts, press and votes.

Call these actions inside a transaction. They take a seat and plain values, never a message. An
action that sends a reply also takes `thread`, the Message-IDs of the mail that it answers. The text
of refusals is in templates/host/refusals-*.toml.
"""
