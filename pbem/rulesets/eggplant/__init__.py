"""Eggplant Strategy, by Enraged Eggplant."""
