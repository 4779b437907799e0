"""The atlas: a web page that shows each turn's map. Players tap it to write orders."""
