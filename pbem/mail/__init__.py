"""Fetches and sends mail, and extracts what a person typed. It knows nothing about games."""
