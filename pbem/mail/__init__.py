"""Fetching and sending mail, and recovering what a person typed. Nothing here is about games."""
