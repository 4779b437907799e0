"""Makes the charts and HTML rule book for the public pages, since templates cannot."""
