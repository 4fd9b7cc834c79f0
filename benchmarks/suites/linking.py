"""`spare link` against RapidFuzz, on generated names."""

import contextlib
import csv
import io
import sys

import numpy as np
from harness import close
from rapidfuzz import distance, process

import spare
from spare.cli import main

COUNT, PEER_ROWS, BLOCK, THRESHOLD = 100_000, 2000, 1000, 0.8
PEAK_MEGABYTES = """
import contextlib, io, re, sys
from spare.cli import main
with contextlib.redirect_stdout(io.StringIO()):
    main(sys.argv[1:])
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024)
"""


def in_blocks(queries, names, scorer):
    """Each query's best similarity, or 0 if that is below the threshold."""
    options = {"scorer": scorer.normalized_similarity, "score_cutoff": THRESHOLD - 1e-6}
    blocks = (queries[i : i + BLOCK] for i in range(0, len(queries), BLOCK))
    return np.concatenate([process.cdist(block, names, **options).max(axis=1) for block in blocks])


def run(bench):
    tables = spare.datasets.make_people(COUNT, seed=1)
    paths = [str(bench.scratch / name) for name in ("a.csv", "b.csv", "out.csv")]
    for table, path in zip(tables, paths, strict=False):
        with open(path, "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([list(table), *zip(*table.values(), strict=True)])
    command = ["link", *paths[:2], "--on", "name", "--out", paths[2], "--jobs", "1"]

    # The peer gets its names normalised, in one word order, and is timed on some of the rows.
    A, B = (spare.NormalizeText(sort_words=True).transform(table["name"]) for table in tables)
    some = [name for name in A if name][:PEER_ROWS]
    seconds, expected = bench.time(lambda: in_blocks(some, B, distance.OSA))
    rival = f"RapidFuzz cdist, from {PEER_ROWS:,} rows", seconds * COUNT / PEER_ROWS
    links = spare.link(some, B)
    # `link` asks a little more of a key than the threshold, so only its matches are compared.
    found = links.match >= 0
    close(links.score[found], expected[found], 1e-6)
    assert (found | links.ambiguous)[expected > 0.9].all()

    work = f"two tables of {COUNT:,} names"
    bench.against(f"link, {work}", lambda: spare.link(*tables, "name", n_jobs=1), rival, 10, 50)
    with contextlib.redirect_stdout(io.StringIO()):
        seconds, _ = bench.time(lambda: main(command))
    bench.add(f"spare link, {work}, from file to file", "command", seconds, *rival, 10, 50)
    if sys.platform == "linux":
        peak = int(bench.process("-c", PEAK_MEGABYTES, *command)[1])
        print(f"spare link: {peak} MB at the peak", file=sys.stderr)
        if peak > 1000:
            bench.other_misses.append(f"spare link takes {peak} MB, which is over 1 GB")
