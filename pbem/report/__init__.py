"""Turns what a player may see into text, HTML, a map and JSON.

Nothing in this package is specific to one ruleset.
"""
