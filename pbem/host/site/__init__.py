"""Access to a site and its settings, games, positions, passwords and files."""
