"""What a site does: intake, deadlines, turns, sign-up, press, backups."""
