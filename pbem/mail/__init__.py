"""IMAP, SMTP, and turning a message into the text its writer typed. Knows no game."""
