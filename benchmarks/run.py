"""Time every feature beside its fastest peer, and print the ratios, worst first.

Usage: python benchmarks/run.py DATA [SUITE ...]

DATA holds the folders iam, tu and ucr (see docs/benchmarks.md). Everything runs on one thread
unless a row says otherwise.
"""

import argparse
import importlib
import os
import time
from pathlib import Path


def main():
    suites = sorted(path.stem for path in (Path(__file__).parent / "suites").glob("*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(suites)}; all by default")
    parser.add_argument("--cpu-time", action="store_true", help="steadier on a busy machine")
    arguments = parser.parse_args()
    for name in "OMP", "OPENBLAS", "MKL", "NUMBA":
        os.environ[f"{name}_NUM_THREADS"] = "1"

    from harness import Bench

    bench = Bench(arguments.data, time.process_time if arguments.cpu_time else time.perf_counter)
    for suite in arguments.suites or suites:
        importlib.import_module(f"suites.{suite}").run(bench)
    print("| Work | Through | Time | Peer | Its time | Ratio | Floor / goal | Meets |")
    print("|---|---|---|---|---|---|---|---|")
    for row in sorted(bench.rows, key=lambda row: row.ratio / row.floor):
        print(row)


if __name__ == "__main__":
    main()
