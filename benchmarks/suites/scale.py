"""Ten times the samples, and peak memory. Each case runs in a process of its own, on every core."""

import json
import subprocess
import sys

SCRIPT = """
import json, pickle, resource, sys, time, numpy as np, spare
from sklearn import neighbors
n, rng = int(sys.argv[1]), np.random.default_rng(18)
{setup}
packed = len(pickle.dumps(X))
before = int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()
open("/proc/self/clear_refs", "w").write("5")  # forgets the peak so far
start = time.perf_counter()
{work}
seconds = time.perf_counter() - start
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if "VmHWM" in line) * 1024
print(json.dumps([seconds, packed, peak - before]))
"""
KNN = "spare.KnnClass({}).fit(X, np.arange(n) % 15).predict(X[:{}])"
CASES = {
    "k-NN, 5,000 queries, 100,000 graphs": (
        100_000,
        1,
        "X = spare.datasets.make_letters(n)[0]",
        KNN.format("", 5000),
    ),
    "k-NN, 500 queries, 100,000 series": (
        100_000,
        1,
        "X = rng.normal(size=(n, 128)).cumsum(axis=1)",
        KNN.format("spare.Dtw(spare.SquaredEuclidean(), 8)", 500),
    ),
    "Near duplicates among 200,000 names": (
        200_000,
        2,
        "X = [rng.integers(97, 123, k, 'u1').tobytes().decode() for k in rng.integers(6, 18, n)]",
        "spare.Levenshtein().components(X, 1)",
    ),
}


def run(bench):
    for name, (count, power, setup, work) in CASES.items():
        command = [sys.executable, "-c", SCRIPT.format(setup=setup, work=work)]
        (small, _, _), (large, packed, extra) = (
            json.loads(subprocess.check_output([*command, str(n)])) for n in (count // 10, count)
        )
        memory = f"{packed / 1e6:.0f} MB packed, {extra / 1e6:.0f} MB more at the peak"
        bench.add(
            f"{name}; {memory}",
            "Python",
            large,
            "a tenth, scaled by the pairs",
            small * 10**power,
            0.9,
            1,
        )
        assert extra < packed + 200e6
