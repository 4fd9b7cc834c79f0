"""Edit distances against RapidFuzz."""

from functools import partial

import numpy as np
from baselines import words
from harness import close, dump_arrays
from rapidfuzz import distance, process

import spare


def cdist(X, Y, scorer=distance.Levenshtein.distance, **options):
    return {"RapidFuzz": lambda: process.cdist(X, Y, scorer=scorer, dtype=np.float64, **options)}


def in_cpp(X, Y, *settings):
    return "sequences", dump_arrays(*([list(w.encode()) for w in Z] for Z in (X, Y))), *settings


def matrix(bench, work, X, Y, measure, peers, *settings):
    ours = partial(measure.pairwise, X, Y, n_jobs=1)
    bench.versus(work, ours, peers, same=close, cpp=settings and in_cpp(X, Y, *settings))


def run(bench):
    rng = np.random.default_rng(12)
    plain, unit = spare.Levenshtein(), ("Levenshtein", 1, 1, 1)
    for count, *lengths in (2000, 5, 15), (1000, 30, 60), (200, 300, 600), (10, 5, 15):
        X, Y = words(rng, count, *lengths), words(rng, count, *lengths)
        work = "Levenshtein, {0:,} by {0:,}, lengths {1}-{2}".format(count, *lengths)
        matrix(bench, work, X, Y, plain, cdist(X, Y), *unit)

    X, Y = words(rng, 600, 10, 30), words(rng, 600, 10, 30)
    for costs in (1, 1, 2), (1, 2, 2):
        measure, peers = (
            spare.Levenshtein(False, *costs),
            cdist(X, Y, scorer_kwargs={"weights": costs}),
        )
        matrix(bench, f"Levenshtein, costs {costs}", X, Y, measure, peers, "Levenshtein", *costs)
    peers = cdist(X, Y, distance.Levenshtein.normalized_distance)
    matrix(bench, "Levenshtein, normalised", X, Y, spare.Levenshtein(normalize=True), peers)
    for count in 10, 1000:
        X, Y = words(rng, count, 32, 32), words(rng, count, 32, 32)
        work, peers = (
            f"Hamming, {count:,} by {count:,} strings",
            cdist(X, Y, distance.Hamming.distance),
        )
        matrix(bench, work, X, Y, spare.Hamming(), peers, "Hamming")

    names = words(rng, 100_000, 6, 18)
    some = names[:8000]
    ours = lambda: plain.within(some, radius=2, n_jobs=1).nnz
    peer = lambda: (
        process.cdist(
            some, some, scorer=distance.Levenshtein.distance, score_cutoff=2, dtype=np.uint8
        )
        <= 2
    ).sum()
    bench.versus("Levenshtein, pairs within 2 of 8,000", ours, {"RapidFuzz": peer}, same=close)

    query = words(rng, 1, 12, 12)
    knn = spare.KnnClass(plain, k=1, n_jobs=1).fit(names, np.zeros(len(names), int))
    peer = lambda: process.extractOne(query[0], names, scorer=distance.Levenshtein.distance)[1]
    ours = lambda: knn.kneighbors(query)[0]
    bench.versus("Levenshtein, one query against 100,000", ours, {"RapidFuzz": peer}, same=close)

    for name, length, floor in (
        ("Levenshtein", 10, 0.5),
        ("Levenshtein", 10_000, 1),
        ("Hamming", 10, 0.5),
    ):
        a, b = words(rng, 2, length, length)
        ours = partial(getattr(spare, name)().diss, a, b)
        peers = {"RapidFuzz": partial(getattr(distance, name).distance, a, b)}
        work, cpp = f"{name}, one pair of length {length:,}", in_cpp([a], [b], name, 1, 1, 1)
        bench.versus(work, ours, peers, floor, 2, close, cpp=cpp)
