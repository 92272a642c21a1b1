"""The memory of one worker and its two runners over a long run.

    python benchmarks/memory.py [--minutes 30] [PYTEST_OPTION ...]

Memory is the proportional set size, summed over all processes: a runner shares most pages with its template.
"""

from __future__ import annotations

import argparse
import contextlib
import statistics
import sys
import time

import psutil

PARTS = 6


def megabytes(process: psutil.Process) -> float:
    total = 0
    with contextlib.suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += each.memory_full_info().pss
    return total / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    args, options = parser.parse_known_args()
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--craft-pair=pt:tf",
        f"--craft-budget={args.minutes:g}m",
        *options,
    ]
    process, samples, start = psutil.Popen(command), [], time.monotonic()
    while process.poll() is None:
        samples.append(megabytes(process))
        time.sleep(2)
    length = len(samples) // PARTS
    parts = [samples[number * length : (number + 1) * length] for number in range(PARTS)]
    print(f"{(time.monotonic() - start) / 60:.1f} minutes; peak {max(samples):,.0f} MB")
    print("median MB of each sixth:", ", ".join(f"{statistics.median(part):,.0f}" for part in parts))


if __name__ == "__main__":
    main()
