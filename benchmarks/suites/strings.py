"""Edit distances against RapidFuzz."""

import string

import numpy as np
from harness import close, dump_arrays
from rapidfuzz import distance, process

import spare


def words(rng, count, shortest, longest):
    letters = np.array(list(string.ascii_lowercase))
    return ["".join(rng.choice(letters, n)) for n in rng.integers(shortest, longest + 1, count)]


def cdist(X, Y, scorer=distance.Levenshtein.distance, **options):
    return {"RapidFuzz": lambda: process.cdist(X, Y, scorer=scorer, dtype=np.float64, **options)}


def matrix(bench, work, X, Y, measure, peers):
    return bench.versus(work, lambda: measure.pairwise(X, Y, n_jobs=1), peers, same=close)


def run(bench):
    rng = np.random.default_rng(12)
    plain = spare.Levenshtein()
    for count, *lengths in (2000, 5, 15), (1000, 30, 60), (200, 300, 600):
        X, Y = words(rng, count, *lengths), words(rng, count, *lengths)
        work = "Levenshtein matrix, lengths {}-{}".format(*lengths)
        peer, seconds, expected = matrix(bench, work, X, Y, plain, cdist(X, Y))
        dump = dump_arrays([list(w.encode()) for w in X]) + dump_arrays(
            [list(w.encode()) for w in Y]
        )
        native, values = bench.cpp("sequences", dump, "levenshtein")
        close(values, expected)
        bench.add(work, "C++", native, peer, seconds)

    X, Y = words(rng, 600, 10, 30), words(rng, 600, 10, 30)
    for costs in (1, 1, 2), (1, 2, 2):
        peers = cdist(X, Y, scorer_kwargs={"weights": costs})
        matrix(bench, f"Levenshtein, costs {costs}", X, Y, spare.Levenshtein(False, *costs), peers)
    peers = cdist(X, Y, distance.Levenshtein.normalized_distance)
    matrix(bench, "Levenshtein, normalised", X, Y, spare.Levenshtein(normalize=True), peers)
    X = words(rng, 1000, 32, 32)
    matrix(
        bench,
        "Hamming matrix",
        X,
        X[::-1],
        spare.Hamming(),
        cdist(X, X[::-1], distance.Hamming.distance),
    )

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

    a, b = "kitten sat", "sitting at"
    peers = {"RapidFuzz": lambda: distance.Levenshtein.distance(a, b)}
    bench.versus("Levenshtein, one short pair", lambda: plain.diss(a, b), peers, 0.5, 2, close)
