"""Runs a command, and prints its seconds by the clock, its seconds of CPU and its peak megabytes.

This is a process of its own because Linux counts a parent's memory in its child's peak.
"""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    started = time.perf_counter()
    code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
    seconds, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(seconds, used.ru_utime + used.ru_stime, peak / 1e6)
    sys.exit(code)
