"""Makes the charts and the HTML rule book for the public pages.

A template cannot make these.
"""
