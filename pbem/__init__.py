"""A host for strategy games played by email."""
