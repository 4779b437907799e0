"""Runs `pbem`, and kills it at a chosen point in its dealings with the database.

    python dying_pbem.py PATTERN COUNT MOMENT ARGUMENT...

The point is the COUNTth statement that matches PATTERN. MOMENT is "at" (as soon as it has run),
"before commit" or "after commit" (of the transaction that it is in).
"""

import os
import re
import signal
import sqlite3
import sys
from functools import partial

from pbem.cli import main

pattern, count, moment, *arguments = sys.argv[1:]


class Doomed(sqlite3.Connection):
    matches = 0

    def execute(self, sql, values=()):
        self.matches += bool(re.search(pattern, sql))
        reached = self.matches >= int(count)
        if reached and moment == "before commit" and sql == "COMMIT":
            os.kill(os.getpid(), signal.SIGKILL)
        cursor = super().execute(sql, values)
        if reached and (moment == "at" or not self.in_transaction):
            os.kill(os.getpid(), signal.SIGKILL)
        return cursor


sqlite3.connect = partial(sqlite3.connect, factory=Doomed)
main(arguments)
