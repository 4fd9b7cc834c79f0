"""Time every feature beside its fastest peer, and print the ratios, worst first.

Usage: python benchmarks/run.py DATA [SUITE ...]

DATA holds the folders iam, tu and ucr (see docs/benchmarks.md). Everything runs on one thread
unless a row says otherwise.
"""

import argparse
import importlib
import os
from pathlib import Path


def print_table(title, rows):
    print(f"\n## {title}\n")
    print("| Work | Through | Time | Peer | Its time | Ratio | Floor / goal | Meets |")
    print("|---|---|---|---|---|---|---|---|", *rows, sep="\n")


def report(bench):
    rows = sorted(bench.rows, key=lambda row: row.ratio)
    if behind := [row for row in rows if row.ratio < max(1, row.floor)]:
        print_table("Slower than the peer, or under the floor", behind)
    for miss in bench.other_misses:
        print(f"\n**MISS**: {miss}")
    print_table("All rows", rows)

    python = {(row.work, row.peer): row.seconds for row in rows if row.interface == "Python"}
    twins = [row for row in rows if row.interface == "C++" and (row.work, row.peer) in python]
    gaps = {r.work: r.seconds / python[r.work, r.peer] for r in twins}
    if apart := [work for work in gaps if not 1 / 1.2 <= gaps[work] <= 1.2]:
        print("\n## C++ and Python more than 20% apart\n\n| Work | C++ over Python |\n|---|---|")
        for work in sorted(apart, key=gaps.get, reverse=True):
            print(f"| {work} | {gaps[work]:.2g} |")
    misses = sum(row.ratio < row.floor for row in rows) + len(bench.other_misses)
    slower = sum(row.ratio < 1 for row in rows)
    print(f"\n{len(rows)} rows: {slower} slower than the peer, {misses} under the floor.")


def main():
    suites = sorted(path.stem for path in (Path(__file__).parent / "suites").glob("*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(suites)}; all by default")
    parser.add_argument("--cpu-time", action="store_true", help="steadier on a busy machine")
    parser.add_argument("--seconds", type=float, default=0.25, help="spent on each timing")
    arguments = parser.parse_args()
    for name in "OMP", "OPENBLAS", "MKL", "NUMBA":
        os.environ[f"{name}_NUM_THREADS"] = "1"

    from harness import Bench

    bench = Bench(arguments.data, arguments.seconds, arguments.cpu_time)
    for suite in arguments.suites or suites:
        importlib.import_module(f"suites.{suite}").run(bench)
    report(bench)


if __name__ == "__main__":
    main()
