"""Turns what a player may see into text, HTML, a map and JSON, for any ruleset."""
