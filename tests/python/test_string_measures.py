"""The measures on strings, against RapidFuzz, Biopython and their definitions."""

import itertools
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from rapidfuzz import distance, process
from support import assert_close

import spare
from spare import (
    DamerauLevenshtein,
    Hamming,
    Indel,
    JaroWinkler,
    Levenshtein,
    Osa,
    SmithWaterman,
    SpectrumKernel,
)

PEERS = {
    Osa: distance.OSA,
    DamerauLevenshtein: distance.DamerauLevenshtein,
    Indel: distance.Indel,
    JaroWinkler: distance.JaroWinkler,
}
BLOSUM62 = substitution_matrices.load("BLOSUM62")


def peer_matrix(X, Y, scorer, **options):
    return process.cdist(X, Y, scorer=scorer, dtype=np.float64, **options)


def words(seed, count, longest, alphabet="abcé😀"):
    rng = np.random.default_rng(seed)
    return ["".join(rng.choice(list(alphabet), n)) for n in rng.integers(0, longest + 1, count)]


@pytest.mark.parametrize("longest", [8, 30, 64, 200])
@pytest.mark.parametrize("costs", [(1, 1, 1), (1, 1, 2), (2, 3, 7), (1, 2, 2), (3, 3, 3)])
def test_levenshtein_agrees_with_rapidfuzz(longest, costs):
    peer = distance.Levenshtein
    X, Y = words(0, 15, longest), words(1, 150 if longest < 99 else 40, longest, "abcd😀")
    expected = np.array([[peer.distance(a, b, weights=costs) for b in Y] for a in X])
    measure = Levenshtein(False, *costs)
    assert np.array_equal(measure.pairwise(X, Y), expected)
    assert np.array_equal(measure.pairwise(X[:1], Y), expected[:1])
    assert [measure.diss(a, Y[0]) for a in X] == expected[:, 0].tolist()
    assert np.array_equal(measure.nearest(X, Y, 3)[1], np.argsort(expected, kind="stable")[:, :3])
    assert measure.within(X, Y, longest / 2).nnz == (expected <= longest / 2).sum()


def test_an_edit_script_turns_one_string_into_the_other():
    measure = Levenshtein(insertion=0.7, substitution=1.2)
    for a, b in zip(words(2, 40, 9), words(3, 40, 9), strict=True):
        script, text = measure.align(a, b), list(a)
        for edit in reversed(script.operations):
            new = [] if edit.kind == "delete" else [b[edit.target]]
            text[edit.source : edit.source + (edit.kind != "insert")] = new
        assert "".join(text) == b
        assert_close(
            [script.cost, sum(e.cost for e in script.operations)], [measure.diss(a, b)] * 2
        )


def test_strings_may_be_bytes_or_tokens_and_costs_fractional():
    assert Levenshtein(substitution=0.5).diss("a", "b") == 0.5
    assert Levenshtein(normalize=True).pairwise(["", "kitten", "sitting"])[1].tolist() == [
        1,
        0,
        3 / 7,
    ]
    assert Levenshtein().diss("é".encode(), b"e") == 2
    priced = Levenshtein(substitutions={("cat", "dog"): 0.25})
    assert priced.pairwise([["a", "cat"], ["a", "dog"]]).tolist() == [[0, 0.25], [1, 0]]
    assert Hamming().pairwise(["abc", ["a", "x", 7]], ["abd"]).tolist() == [[1], [2]]
    with pytest.raises(ValueError, match="mix bytes"):
        Levenshtein().diss("a", b"a")
    with pytest.raises(ValueError, match="list of samples"):
        Levenshtein().pairwise("abc")


@pytest.mark.parametrize("longest", [8, 30, 64, 200, 1100])
@pytest.mark.parametrize("cls", PEERS)
def test_measures_agree_with_rapidfuzz(cls, longest):
    X, Y = words(0, 3 if longest > 999 else 15, longest), words(1, 1500 // longest + 3, longest)
    Y[0] = X[0][::-1][:5] + X[0][5:]
    expected = np.array([[PEERS[cls].distance(a, b) for b in Y] for a in X])
    matrix = cls().pairwise(X, Y)
    assert_close(matrix, expected)
    assert np.array_equal(cls().pairwise(X[:1], Y), matrix[:1])
    assert np.array_equal(cls().pairwise(Y, X[:1]), matrix[:1].T)
    assert_close([cls().diss(a, Y[0]) for a in X], expected[:, 0])
    assert np.array_equal(cls().nearest(X, Y, 3)[1], np.argsort(matrix, kind="stable")[:, :3])
    radius = np.quantile(matrix, 0.2)
    assert cls().within(X, Y, radius).nnz == (matrix <= radius).sum()


@pytest.mark.parametrize("cls", PEERS)
def test_all_short_strings_agree_with_rapidfuzz(cls):
    X = ["".join(letters) for n in range(6) for letters in itertools.product("abc", repeat=n)]
    measure = cls() if cls is JaroWinkler else cls(normalize=True)
    assert_close(measure.pairwise(X), peer_matrix(X, X[:], PEERS[cls].normalized_distance))


def test_damerau_levenshtein_is_the_shortest_script():
    def edited(text):
        for i in range(len(text) + 1):
            yield text[:i] + text[i + 1 :]
            yield text[:i] + text[i : i + 2][::-1] + text[i + 2 :]
            yield from (text[:i] + c + text[i + skip :] for c in "abcd" for skip in (0, 1))

    steps = {"abcd": 0}
    for step in 1, 2, 3:
        steps = {new: step for text in steps for new in edited(text)} | steps
    assert DamerauLevenshtein().pairwise(["abcd"], list(steps))[0].tolist() == list(steps.values())


def test_swaps_carry_from_one_word_of_bits_to_the_next():
    text = "".join(map(chr, range(200, 600)))
    places = [*range(58, 68), *range(124, 130)]
    X = [
        text[:i] + text[i + 1] + "-" * n + text[i] + text[i + 2 :]
        for i in places
        for n in (0, 1, 70)
    ]
    for cls in Osa, DamerauLevenshtein:
        expected = peer_matrix(X, [text], PEERS[cls].distance)
        assert np.array_equal(cls().pairwise(X, [text]), expected)
        assert np.array_equal(cls().pairwise([text], X), expected.T)


@pytest.mark.parametrize("cls", [Levenshtein, Osa, DamerauLevenshtein, Indel])
def test_scripts_that_run_along_the_edge_of_the_band(cls):
    core = "".join(map(chr, range(200, 330)))
    swapped = [
        core[:i] + core[i + 1] + "-" * n + core[i] + core[i + 2 :] for i in (1, 63) for n in (0, 2)
    ]
    X = ["<" * n + core for n in range(120, 134)] + [core, ""]
    Y = [text + ">" * n for n in (0, 122, 125, 126, 127, 128, 129) for text in swapped]
    expected = peer_matrix(X, Y, PEERS.get(cls, distance.Levenshtein).distance)
    assert np.array_equal(cls().pairwise(X, Y), expected)
    assert np.array_equal(cls().pairwise(Y, X), expected.T)
    assert [[cls().diss(a, b) for b in Y] for a in X] == expected.tolist()
    assert [[cls().diss(b, a) for b in Y] for a in X] == expected.tolist()


@pytest.mark.parametrize("weight", [0, 0.25])
def test_jaro_winkler_weighs_the_prefix(weight):
    X, options = words(2, 60, 9, "ab"), {"prefix_weight": weight}
    expected = peer_matrix(X, X[:], distance.JaroWinkler.similarity, scorer_kwargs=options)
    assert_close(JaroWinkler(weight).gram(X), expected)
    assert JaroWinkler(weight).within(X, radius=0.07).nnz == (1 - expected <= 0.07).sum()


def test_smith_waterman_defaults_agree_with_rapidfuzz():
    X, Y = words(3, 20, 40), words(4, 50, 90)
    assert np.array_equal(
        SmithWaterman().gram(X, Y), peer_matrix(X, Y, distance.SmithWaterman.similarity)
    )


@pytest.mark.parametrize("gaps", [(-11, -1), (-10, -0.5), (-2.3, -0.1), (-3, -3), (-1, 0)])
def test_smith_waterman_agrees_with_biopython(gaps):
    peer = PairwiseAligner(mode="local", substitution_matrix=BLOSUM62)
    peer.open_gap_score, peer.extend_gap_score = gaps
    X = [word + "W" for word in words(5, 20, 50, "ARNDCQEGHWXB")]
    measure = SmithWaterman(None, None, *gaps, BLOSUM62)
    scores = np.array([[peer.score(a, b) for b in X] for a in X])
    assert_close(measure.gram(X), scores)
    own = np.sqrt(np.diag(scores))
    assert_close(measure.pairwise(X), np.maximum(1 - scores / np.outer(own, own), 0))
    for a, b, score in zip(X, X[1:], np.diag(scores, 1), strict=False):
        alignment = measure.align(a, b)
        total = sum(BLOSUM62[a[i], b[j]] for i, j in alignment.path)
        for side, span in enumerate(alignment.spans):
            positions = [column[side] for column in alignment.columns]
            assert [i for i in positions if i is not None] == list(range(span.start, span.stop))
            runs = [len(list(run)) for i, run in itertools.groupby(positions) if i is None]
            total += sum(gaps[0] + gaps[1] * (length - 1) for length in runs)
        assert_close([alignment.score, total], [score, score])


def test_a_substitution_table_is_complete_or_backed_by_scores(tmp_path):
    with pytest.raises(ValueError, match="Sample 1 has 'm', which substitutions does not score"):
        SmithWaterman(substitutions=BLOSUM62).gram(["MKV", "mkv"])
    with pytest.raises(ValueError, match=r"no score for \('A', 'A'\)"):
        SmithWaterman(substitutions={("A", "G"): 0.5}).sim("A", "G")
    transitions = SmithWaterman(1, -1, substitutions={("A", "G"): 0.5})
    assert transitions.sim("TGT", "TAT") == transitions.sim(b"TAT", b"TGT") == 2.5
    spare.save(SmithWaterman(substitutions=BLOSUM62), tmp_path / "scores.spare")
    assert spare.load(tmp_path / "scores.spare").sim("WW", "W") == 11


def test_an_alignment_prints_its_tokens_and_may_be_empty():
    alignment = SmithWaterman(2).align(["a", "big", "red", "cat"], ["big", "cat"])
    assert str(alignment) == "big red cat\n|       |\nbig -   cat"
    assert SmithWaterman().align("abc", "xyz").spans == (slice(0, 0), slice(0, 0))
    assert SmithWaterman().pairwise(["", "a"]).tolist() == [[0, 1], [1, 0]]
    with pytest.raises(ValueError, match="must not score more than extending"):
        SmithWaterman(extend_gap=-2).sim("a", "a")


LARGE = [[2**53, 5], [2**53 + 1, 5]]


@pytest.mark.parametrize(
    "X",
    [
        LARGE,
        np.array(LARGE),
        np.array(LARGE, np.uint64) + np.uint64(2**63),
        [[2**53, 0.5], [2**53 + 1, 0.5]],
        [[10**400, 1], [10**400 + 1, 1.0]],
        [[2**53, "a"], [2**53 + 1, "a"]],
        [[Fraction(1, 3), 0.0], [1 / 3, -0.0]],
        pd.DataFrame({"id": [2**53, 2**53 + 1], "x": [0.5, 0.5]}),
    ],
)
@pytest.mark.parametrize("measure", [Hamming(), Levenshtein()], ids=repr)
def test_whole_numbers_are_compared_exactly(measure, X):
    assert measure.pairwise(X).tolist() == [[0, 1], [1, 0]]


def test_hamming_tells_characters_from_numbers_in_any_form():
    assert Hamming().pairwise([["a", 1]], [[97, 1], [97 + 1 / np.pi, 1]]).tolist() == [[1, 1]]
    assert Hamming().pairwise(LARGE, np.array([[2.0**53, 5]])).tolist() == [[0], [1]]
    assert Hamming().pairwise([2**60, 2**60 + 1]).tolist() == [[0, 1], [1, 0]]
    X = [""] * 9
    assert not Hamming().pairwise(X).any()
    X = [word.ljust(150, "a") for word in words(6, 70, 150)]
    assert np.array_equal(Hamming().pairwise(X), peer_matrix(X, X, distance.Hamming.distance))


@pytest.mark.parametrize(
    ("measure", "radii"),
    [
        (Levenshtein(), [0, 1, 2]),
        (Levenshtein(False, 0.5, 2, 3), [2.5]),
        (Osa(normalize=True), [0.1, 0.2, 1]),
        (DamerauLevenshtein(), [1, 3]),
        (Indel(normalize=True), [0.1]),
    ],
    ids=repr,
)
def test_indexed_search_equals_the_full_comparison(measure, radii):
    A, B = spare.datasets.make_people(3000, typos=0.5, seed=5)
    X, Y = A["name"][:400], B["name"]
    matrix = measure.pairwise(X, Y)
    for radius in radii:
        found = measure.within(X, Y, radius).tocoo()
        assert np.array_equal(np.column_stack(found.coords), np.argwhere(matrix <= radius))
        assert np.array_equal(found.data, matrix[matrix <= radius])


@pytest.mark.parametrize("k", [1, 3])
def test_the_spectrum_kernel_counts_equal_k_mers(k):
    X = words(7, 30, 25)
    counts = [Counter(x[i : i + k] for i in range(max(len(x) - k, 0) + 1) if x) for x in X]
    dots = np.array([[sum(a[mer] * b[mer] for mer in a) for b in counts] for a in counts])
    kernel = SpectrumKernel(k, normalize=False)
    assert np.array_equal(kernel.gram(X), dots)
    assert np.array_equal(kernel.gram([[c + "!" for c in x] for x in X]), dots)
    assert np.array_equal((kernel.features(X[:5], X) @ kernel.features(X).T).toarray(), dots[:5])
    tanimoto = [[(a & b).total() / (a | b).total() if a | b else 1 for b in counts] for a in counts]
    assert_close(SpectrumKernel(k, "tanimoto").gram(X), tanimoto)
    assert_close(SpectrumKernel(k).sim(X[0], X[1]), dots[0, 1] / np.sqrt(dots[0, 0] * dots[1, 1]))
