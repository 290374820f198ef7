"""Wall time and peak memory of whole processes."""

import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

# Started from a small process, as a child's peak memory is at least its parent's at the fork.
# On Linux it adopts the command's drawing process, and adds that one's peak to the command's own.
_WATCH = """
import contextlib, ctypes, os, subprocess, sys, time
if sys.platform == "linux":
    ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)  # PR_SET_CHILD_SUBREAPER
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
seconds, peak = time.perf_counter() - start, usage.ru_maxrss
with contextlib.suppress(ChildProcessError):
    while True:
        peak += os.wait4(-1, 0)[2].ru_maxrss
print(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(os.waitstatus_to_exitcode(status))
"""
PRODUCT = [sys.executable, "-m", "linlog_report"]


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def measure(*commands, repeats=1):
    """The median cost of each command. They take turns, so that a busy moment does not favour one."""
    runs = [[_once(command) for command in commands] for _ in range(repeats)]
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*runs, strict=True)]


def seconds_for(call, repeats=1):
    def once():
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*cells):
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def _once(command):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    printed = subprocess.check_output(
        [sys.executable, "-c", _WATCH, *map(str, command)], env=environment | {"MPLBACKEND": "agg"}
    )
    return Cost(*map(float, printed.split()))
