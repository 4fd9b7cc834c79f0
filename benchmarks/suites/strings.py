"""Measures on strings, against RapidFuzz, Biopython and scikit-learn."""

from functools import partial

import numpy as np
from baselines import words
from Bio.Align import PairwiseAligner, substitution_matrices
from harness import close, dump_arrays
from rapidfuzz import distance, process
from sklearn.feature_extraction.text import CountVectorizer

import spare


def cdist(X, Y, scorer=distance.Levenshtein.distance, **options):
    return {"RapidFuzz": lambda: process.cdist(X, Y, scorer=scorer, dtype=np.float64, **options)}


def in_cpp(X, Y, *settings):
    return "strings", dump_arrays(*([list(w.encode()) for w in Z] for Z in (X, Y))), *settings


def matrix(bench, work, X, Y, measure, peers, *settings, floor=1, goal=2):
    ours = partial(measure.pairwise, X, Y, n_jobs=1)
    bench.versus(work, ours, peers, floor, goal, close, cpp=settings and in_cpp(X, Y, *settings))


def unit_costs(bench, rng):
    others = {
        "Osa": distance.OSA,
        "DamerauLevenshtein": distance.DamerauLevenshtein,
        "Indel": distance.Indel,
        "JaroWinkler": distance.JaroWinkler,
    }
    for count, lengths, floor, goal in (
        (2000, (5, 15), 2, 2.5),
        (1000, (30, 60), 2, 3),
        (200, (300, 600), 1.5, 2),
        (10, (5, 15), 1, 2),
    ):
        X, Y = words(rng, count, *lengths), words(rng, count, *lengths)
        size = "{0:,} by {0:,}, lengths {1}-{2}".format
        work, unit = f"Levenshtein, {size(count, *lengths)}", ("Levenshtein", 1, 1, 1)
        matrix(bench, work, X, Y, spare.Levenshtein(), cdist(X, Y), *unit, floor=floor, goal=goal)
        for name, peer in others.items() if count > 10 else ():
            work, peers = f"{name}, {size(count, *lengths)}", cdist(X, Y, peer.distance)
            matrix(bench, work, X, Y, getattr(spare, name)(), peers, name, floor=1.2)


def biopython(X, Y, **scores):
    aligner = PairwiseAligner(mode="local", **scores)
    return {"Biopython": lambda: np.array([[aligner.score(a, b) for b in Y] for a in X])}


def local_alignments(bench, rng):
    for count, *lengths in (300, 30, 60), (48, 200, 400):
        X, Y = words(rng, count, *lengths), words(rng, count, *lengths)
        peers = cdist(X, Y, distance.SmithWaterman.similarity) | biopython(X, Y, mismatch_score=-1)
        work = "SmithWaterman, {0} by {0}, lengths {1}-{2}".format(count, *lengths)
        ours = partial(spare.SmithWaterman().gram, X, Y, n_jobs=1)
        bench.versus(work, ours, peers, 2, 10, close, cpp=in_cpp(X, Y, "SmithWaterman", -1, -1))
    acids = str.maketrans("BJOUXZ", "ALGSVE")
    X, Y = ([word.upper().translate(acids) for word in Z] for Z in (X, Y))
    table = substitution_matrices.load("BLOSUM62")
    peers = biopython(X, Y, substitution_matrix=table, open_gap_score=-11, extend_gap_score=-1)
    measure = spare.SmithWaterman(open_gap=-11, extend_gap=-1, substitutions=table)
    ours = partial(measure.gram, X, Y, n_jobs=1)
    bench.versus(f"{work}, BLOSUM62, affine gaps", ours, peers, 2, 10, close)


def spectrum(bench, rng):
    X = words(rng, 1000, 200, 400)

    def peer():
        counts = CountVectorizer(analyzer="char", ngram_range=(3, 3), dtype=float).fit_transform(X)
        return (counts @ counts.T).toarray()

    ours = partial(spare.SpectrumKernel(normalize=False).gram, X, n_jobs=1)
    work = "SpectrumKernel, 1,000 strings of lengths 200-400"
    bench.versus(work, ours, {"scikit-learn": peer}, same=close)


def run(bench):
    rng = np.random.default_rng(12)
    plain = spare.Levenshtein()
    unit_costs(bench, rng)
    local_alignments(bench, rng)
    spectrum(bench, rng)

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
