"""Makes the parts of the public pages that a template cannot: charts and the HTML rule book."""
