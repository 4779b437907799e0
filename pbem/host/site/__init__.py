"""Opens a site, to reach its settings, games, positions, passwords and files."""
