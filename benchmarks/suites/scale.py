"""The threaded twins, ten times the samples, and peak memory. The last two run on every core."""

import json
import subprocess
import sys

import numpy as np
from baselines import blobs
from harness import close, fit_predict

import spare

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


def twins(bench):
    X, y = blobs(np.random.default_rng(20), 20_000, 32)
    pair = spare.datasets.make_markov_graphs(2, 0.02, 200, (3000, 3000))[0]
    letters = spare.datasets.make_letters(5000)[0]
    fitness = lambda code: spare.Minkowski(code[0]).pairwise(X[:200], n_jobs=1).sum()
    code = spare.RealCode(fitness, [(2.1, 2.9)])
    for name, work in {
        "MTKnnClass": lambda n: fit_predict(spare.MTKnnClass(n_jobs=n), X, y, X[:5000]),
        "MTBsas": lambda n: spare.MTBsas(0.5, max_clusters=5000, n_jobs=n).fit_predict(letters),
        "MCTensorProduct": lambda n: spare.MCTensorProduct(n_jobs=n).fit(pair).product(*pair),
        "PGeneticAlgorithm": lambda n: (
            spare.PGeneticAlgorithm(code, max_evolutions=3, random_state=0, n_jobs=n).run().history_
        ),
    }.items():
        one = {"one thread": lambda work=work: work(1)}
        bench.versus(f"{name}, two threads", lambda work=work: work(2), one, 1, 1.8, close)


def run(bench):
    twins(bench)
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
