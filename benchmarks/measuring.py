"""Timing, and printing the results as Markdown tables."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

EXACTREG = str(Path(sys.executable).with_name("exactreg"))


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def side_by_side(ours, theirs, inputs):
    """The median time of each, taking turns on fresh inputs. The first input only warms both up."""
    times = [(seconds(ours, each), seconds(theirs, each)) for each in inputs][1:]
    return tuple(statistics.median(column) for column in zip(*times, strict=True))


def process(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, check=False, **options)
    if done.returncode > 1:
        raise RuntimeError(done.stderr)
    return done.stdout


def shown(duration):
    return f"{duration:.3g} s" if duration >= 0.9995 else f"{duration * 1000:.3g} ms"


def header(*names):
    print("\n| " + " | ".join(names) + " |\n|" + "---|" * len(names))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
