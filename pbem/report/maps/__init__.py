"""Draws the `Picture` that a ruleset describes."""
