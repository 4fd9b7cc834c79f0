"""Graph coverage against the paper's formula written directly in C++."""

import functools

import numpy as np
from harness import close, dump_graphs

from spare import Attributes, Delta, Euclidean, Graph, GraphCoverage, GraphSet, RBFKernel, datasets

DIRECT_SECONDS = 1


def compare(
    bench, work, rows, columns, names, floor, goal, kind="euclidean", sigma=None, on_avx2=0.5
):
    """The baseline runs on evenly spaced rows, and its time is scaled to all of them."""
    part = Delta() if kind == "delta" else Euclidean()
    kernels = [RBFKernel(Attributes({key: part}), "auto") if key else None for key in names]
    coverage = GraphCoverage(*kernels).fit(columns)
    sigmas = [sigma or getattr(kernel, "sigma", 1) for kernel in (coverage.vertex_, coverage.edge_)]
    coverage = GraphCoverage(
        *(k and k.set_params(sigma=s) for k, s in zip(kernels, sigmas, strict=True))
    )
    ours = functools.partial(coverage.gram, rows, columns, n_jobs=1)
    seconds, gram = bench.time(ours, 1e-9)
    step = max(1, round(seconds * floor / DIRECT_SECONDS))
    tail = dump_graphs(columns, *names)
    direct, expected = bench.cpp(
        "direct_coverage", dump_graphs(rows[::step], *names) + tail, *sigmas, kind
    )
    close(gram[::step], expected)
    direct *= rows.sizes.sum() / rows[::step].sizes.sum()
    cpp = "coverage", dump_graphs(rows, *names) + tail, *sigmas, kind
    rival = "direct", direct
    bench.against(f"Coverage, {work}", ours, rival, floor, goal, cpp=cpp, on_avx2=on_avx2)
    return coverage


def coded(graphs, symbols):
    """The dump holds numbers only."""
    return GraphSet(
        Graph(
            g.vertices,
            g.edges,
            {"symbol": [symbols.setdefault(s, len(symbols)) for s in g.vertex_attrs["symbol"]]},
            g.edge_attrs,
        )
        for g in graphs
    )


def run(bench):
    @functools.cache
    def iam(name):
        train, _, test = datasets.load_iam(name, bench.data / "iam")
        return test[0], train[0]

    xy, valence = ("x", "y"), ("valence",)
    compare(bench, "Letter HIGH", *iam("letter-high"), (xy, ()), 50, 100)
    compare(bench, "Fingerprint", *iam("fingerprint"), (xy, ()), 50, 100)
    compare(bench, "AIDS", *iam("aids"), (xy, valence), 75, 150)
    symbols = {}
    molecules = [coded(graphs, symbols) for graphs in iam("aids")]
    names = ("symbol",), valence
    compare(bench, "AIDS, discrete", *molecules, names, 300, 1000, "delta", 0.5, on_avx2=1)
    coil = compare(bench, "COIL-DEL", *iam("coil-del"), (xy, valence), 200, 500)

    letters = datasets.make_letters(20_000)[0]
    for work, rows, columns in [
        ("5 by 5 letters", letters[:5], letters[5:10]),
        ("one query against 20,000 letters", letters[:1], letters),
    ]:
        compare(bench, work, rows, columns, (xy, ()), 1, 2, on_avx2=None)

    labels = ("label",), ("label",)
    small = [datasets.make_markov_graphs(300, split=split)[0] for split in range(2)]
    compare(bench, "order 30, real edge labels", *small, labels, 50, 150, sigma=0.5)
    large = datasets.make_markov_graphs(2, 0.02, 200, (5000, 5000), (10, 20))[0]
    compare(bench, "one pair of order 200", large[:1], large[1:], labels, 50, 150, sigma=1)

    everything = iam("coil-del")[0]
    one, two = (bench.time(functools.partial(coil.gram, everything, n_jobs=n), 2) for n in (1, 2))
    assert np.array_equal(one[1], two[1])
    bench.add("Coverage, COIL-DEL, two threads", "Python", two[0], "one thread", one[0], 1.8, 1.9)
