"""Samples as other libraries shape them are read rightly, or refused with the remedy."""

import datetime
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from sklearn.base import clone
from support import assert_close

import spare
from spare import Attributes, Delta, Dtw, Graph, KnnClass, Levenshtein, SequenceSet

FRAMES = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame], ids=["pandas", "polars"])
NAN = np.nan


def squared_dtw():
    return Dtw(spare.SquaredEuclidean())


def lists(series):
    return [one.tolist() for one in series]


def test_one_channel_first_is_read_as_aeon_stores_it():
    X = [[[0, 5, 0, 0, 0, 0]], [[0, 0, 0, 0, 5, 0]]]
    assert squared_dtw().pairwise(X)[0, 1] == squared_dtw().pairwise(np.array(X))[0, 1] == 0
    assert squared_dtw().diss(*X) == 0


@pytest.mark.parametrize("shape", [(4, 6, 100), (4, 2, 3), (4, 5, 5)])
@pytest.mark.parametrize("container", [np.asarray, list, np.ndarray.tolist])
def test_an_ambiguous_layout_is_refused_and_both_calls_are_named(shape, container):
    X = np.random.default_rng(0).normal(size=shape)
    for call in KnnClass().fit, spare.Kmeans(2).fit, spare.ZNormalize().fit_transform:
        with pytest.raises(ValueError, match=r'layout="channels_last".*layout="channels_first"'):
            call(container(X), [0, 0, 1, 1])
    assert lists(SequenceSet(container(X), layout="channels_last")) == X.tolist()
    assert lists(SequenceSet(container(X), layout="channels_first")) == X.mT.tolist()


def test_the_axis_that_varies_is_time():
    X = [np.arange(6.0).reshape(3, 2), np.arange(12.0).reshape(3, 4)]
    assert lists(SequenceSet(X)) == lists(SequenceSet([x.T for x in X])) == lists(x.T for x in X)


@pytest.mark.parametrize("shape", [(6, 3, 9), (6, 4, 4), (6, 9, 3), (6, 5, 1)])
@pytest.mark.parametrize("layout", ["channels_first", "channels_last"])
@pytest.mark.parametrize(
    "model", [KnnClass(k=1), spare.SvmClass(), spare.Kmeans(2, random_state=0)]
)
def test_fit_settles_the_layout_of_later_arrays(shape, layout, model):
    X = np.random.default_rng(1).normal(size=shape)
    series = SequenceSet(X, layout=layout)
    model = clone(model).fit(series, [0, 1] * 3)
    expected = model.predict(series).tolist()
    assert model.predict(X).tolist() == model.predict(list(series)).tolist() == expected


def test_items_of_a_set_are_never_ambiguous():
    series = SequenceSet(np.random.default_rng(2).normal(size=(2, 1, 6)), layout="channels_last")
    assert_close(squared_dtw().diss(series[0], series[1]), ((series[0] - series[1]) ** 2).sum())
    assert type(series[0] + 1) is type(pickle.loads(pickle.dumps(series[0]))) is np.ndarray


def test_trailing_nan_is_padding():
    X = np.array([[0, 4, *[NAN] * 6], [0, 1, 2, 3, 3, 2, 1, 0]])
    for given in X, X[:, :, None], X[:, None, :], X.tolist(), spare.FillGaps().fit_transform(X):
        assert squared_dtw().pairwise(given)[0, 1] == 36
    assert SequenceSet([[NAN, NAN], [], [1, NAN, 2, NAN]]).lengths.tolist() == [0, 0, 3]
    assert SequenceSet([[[1, 2], [NAN, 3], [NAN, NAN]]]).lengths.tolist() == [2]
    with pytest.raises(ValueError, match=r"SequenceSet\(X\).*data frame"):
        KnnClass().fit(X, [0, 1])


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("model", [KnnClass(k=1), spare.SvmClass(), spare.Kmeans(2)])
def test_one_series_is_not_taken_for_a_set(channels, model):
    X = np.random.default_rng(3).normal(size=(6, 40, channels))
    model = clone(model).fit(X, [0, 1] * 3)
    for one in X[0], X[0].tolist(), pd.DataFrame(X[0]), X[0, :, 0]:
        with pytest.raises(ValueError, match=r"\[series\]|channels"):
            model.predict(one)
    with pytest.raises(ValueError, match="one series"):
        Dtw().nearest(X[0], X)
    assert len(model.predict(X[:1])) == 1


def test_one_list_of_words_is_not_taken_for_a_set():
    model = KnnClass(k=1).fit([["the", "cat"], ["a", "big", "dog"]], [0, 1])
    with pytest.raises(ValueError, match=r"\[words\]"):
        model.predict(["a", "big", "dog"])


@FRAMES
def test_channels_of_data_frames_are_matched_by_name(frame):
    a, b = frame({"x": [0, 1, 2], "y": [5, 5, 5]}), frame({"y": [5, 5], "x": [0, 2]})
    assert squared_dtw().pairwise([a, b])[0, 1] == squared_dtw().pairwise([a], [b])[0, 0] == 1
    swapped = frame({"y": [0, 1, 2], "x": [5, 5, 5]})
    model = KnnClass(k=1).fit([a, swapped], ["a", "swapped"])
    assert model.predict([b, swapped]).tolist() == ["a", "swapped"]
    assert model.predict([SequenceSet([swapped])[0]]).tolist() == ["swapped"]
    assert lists(SequenceSet([a]) + SequenceSet([b]))[1] == [[0, 5], [2, 5]]
    with pytest.raises(ValueError, match="no column 'y'"):
        model.predict([frame({"x": [1], "z": [2]})])
    with pytest.raises(ValueError, match="'note' does not hold numbers"):
        SequenceSet([frame({"x": [1], "note": ["a"]})])


@FRAMES
def test_long_format_is_ordered_by_first_id_and_then_by_time(frame):
    days = [datetime.date(2024, 1, day) for day in (10, 3, 2, 1)]
    columns = {"who": ["z", "a", "z", "a"], "v": [1, 2, 3, 4]}
    for times in days, list(map(str, days)), [10, 3, 2, 1], [2**60 + n for n in (3, 2, 1, 0)]:
        table = frame(columns | {"when": times})
        assert lists(SequenceSet.from_frame(table, "who", "when")) == [[[3], [1]], [[4], [2]]]


@FRAMES
@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"time": [0, 0, 0, 1]}, "Row 1: the series 1 has this time twice"),
        ({"time": [0, None, 0, 1]}, "Row 1 has no value"),
        ({"time": ["t1", "t2", "t1", "t2"]}, "neither a number nor a date"),
        ({"label": [0, 0, 1, 1]}, "'label' has one value for each series.*columns="),
        ({"label": ["a", "a", "b", "b"]}, "'label' does not hold numbers.*columns="),
    ],
)
def test_bad_long_format_is_named(frame, columns, message):
    table = frame({"id": [1, 1, 2, 2], "time": [0, 1, 0, 1], "v": [1, 2, 3, 4]} | columns)
    with pytest.raises(ValueError, match=message):
        SequenceSet.from_frame(table)
    with pytest.raises(ValueError, match="from_frame"):
        Dtw().pairwise(table)


def test_a_single_column_of_text_is_strings():
    trees = {"name": ["birch", "larch", "willow"]}
    column = np.array(trees["name"])[:, None]
    for X in pd.DataFrame(trees), pl.DataFrame(trees), column, pl.Series(trees["name"]):
        distances, indices = Levenshtein().nearest(["wilow"], X)
        assert (indices[0, 0], distances[0, 0]) == (2, 1)
        assert KnnClass(k=1).fit(X, [0, 1, 2]).predict(["wilow"]).tolist() == [2]
    with pytest.raises(ValueError, match="Sample 1 is missing"):
        Levenshtein().pairwise(pd.Series(["a", None]))


@pytest.mark.parametrize("sizes", [(4, 4), (3, 5)])
@pytest.mark.parametrize(
    "form", [nx.to_numpy_array, nx.to_scipy_sparse_array, nx.to_pandas_adjacency]
)
def test_adjacency_matrices_are_refused_as_samples(sizes, form):
    matrices = [form(nx.path_graph("abcde"[:size])) for size in sizes]
    for model in KnnClass(), KnnClass(spare.GraphCoverage()):
        with pytest.raises(ValueError, match=r"Graph\.from_adjacency"):
            model.fit(matrices, [0, 1])
    with pytest.raises(ValueError, match=r"Graph\.from_adjacency"):
        Graph(matrices[0])


@pytest.mark.parametrize(
    "given", [[(0, 1), (1, 2)], {0: [1], 1: [0]}, [[0, 1], [1, 0]], nx.path_graph(3)]
)
def test_a_whole_graph_is_not_taken_for_its_vertices(given):
    with pytest.raises(ValueError, match=r"from_edges|from_networkx"):
        Graph(given)


def test_attributes_given_by_id_are_matched_by_id():
    graph = Graph(["a", "b"], [("a", "b")], {"x": {"b": 2, "a": 1}}, {"w": {("a", "b"): 7}})
    assert (graph.vertex_attrs["x"].tolist(), graph.edge_attrs["w"].tolist()) == ([1, 2], [7])
    with pytest.raises(ValueError, match=r"\.loc"):
        Graph(["a", "b"], [], {"x": pd.Series({"b": 2, "a": 1})})


def test_the_rows_of_a_labelled_matrix_are_matched_by_name():
    matrix = pd.DataFrame([[0, 0], [0, 3]], index=["b", "a"], columns=["a", "b"])
    graph = Graph.from_adjacency(matrix)
    assert (graph.directed, graph.edges) == (True, [("a", "b")])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Graph.from_adjacency([[0, 1, 0], [1, 0, 0]]), "square"),
        (lambda: Graph.from_adjacency([[0, NAN], [NAN, 0]]), r"\(0, 1\) is nan"),
        (lambda: Graph.from_adjacency([[0, 1], [0, 0]], directed=False), "not symmetric"),
        (lambda: Graph.from_adjacency([[0, 0.3], [0.1 + 0.2, 0]]), "rounding"),
        (lambda: Graph.from_edges([(0, 1), (1, 0), (1, 2)]), "directed=True or directed=False"),
        (lambda: Graph.from_edges([(0, 1, 2), (1, 0, 3)]), "directed=True"),
        (lambda: Graph.from_edges([(0, 1), (0, 1)]), "Edge 1.*twice"),
        (lambda: Graph.from_edges(pd.DataFrame({"a": [0], "b": [1], "c": [2]})), "source="),
    ],
)
def test_bad_matrices_and_edge_lists_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("gap", [None, NAN, pd.NA, pd.NaT, np.float32("nan")], ids=repr)
def test_each_mark_for_no_value_is_missing(gap):
    graph = Graph(3, [], {"x": [1.5, gap, gap], "name": ["a", gap, "b"]})
    assert graph.vertex_attrs == {"name": ["a", None, "b"], "x": [1.5, None, None]}


def people(frame, count=60):
    rng = np.random.default_rng(4)
    y = np.arange(count) % 2
    columns = {
        "age": [None if i % 7 == 0 else 30 + 25 * c + rng.normal() for i, c in enumerate(y)],
        "city": [None if i % 11 == 0 else ["Oslo", "Rome"][c] for i, c in enumerate(y)],
        "member": (rng.random(count) < 0.5).tolist(),
    }
    return frame(columns), y


LEARNERS = [
    KnnClass(),
    spare.KnnApprox(),
    spare.SvmClass(),
    spare.SvmApprox(),
    spare.Scbc(spare.Kmeans(2, random_state=0)),
    spare.Ucbc(spare.Kmeans(2, random_state=0)),
    spare.Kmeans(2, random_state=0),
    spare.GeneticSearch(KnnClass(), max_evaluations=4, random_state=0),
    spare.AutoClass(budget=1, random_state=0),
]


@FRAMES
@pytest.mark.parametrize("model", LEARNERS, ids=lambda model: type(model).__name__)
def test_every_learner_takes_a_mixed_table_and_matches_its_columns_by_name(frame, model, tmp_path):
    X, y = people(frame)
    model = clone(model).fit(X, y)
    predicted = model.predict(X)
    assert abs(np.corrcoef(predicted, y)[0, 1]) > 0.8
    spare.save(model, tmp_path / "model.spare")
    for one in model, spare.load(tmp_path / "model.spare"):
        assert_close(one.predict(X[["member", "city", "age"]]), predicted)
    with pytest.raises(ValueError, match=r"'age'|'city'"):
        model.predict(X[["member"]])


@FRAMES
def test_numeric_columns_are_matched_by_name(frame):
    X = frame({"a": [0.0, 9.0], "b": [9.0, 0.0]})
    assert KnnClass(k=1).fit(X, [0, 1]).predict(X[["b", "a"]]).tolist() == [0, 1]
    assert spare.Euclidean().pairwise(X[["b", "a"]], X).diagonal().tolist() == [0, 0]
    assert spare.Euclidean().fit(X).pairwise(X[["b", "a"]], X.to_numpy())[0, 0] == 0
    with pytest.raises(ValueError, match="no column 'b'"):
        spare.Euclidean().pairwise(X[["a"]], X)


def test_a_kernel_on_a_table_compares_rows_with_different_gaps():
    rng = np.random.default_rng(5)
    y = np.arange(200) % 2
    X = rng.normal(size=(200, 20)) + 1.5 * y[:, None]
    X = pd.DataFrame(np.where(rng.random(X.shape) < 0.2, NAN, X))
    assert spare.SvmClass().fit(X[:100], y[:100]).score(X[100:], y[100:]) > 0.9


def test_what_fit_saw_settles_the_kind_of_an_attribute():
    model = KnnClass(k=1).fit(pd.DataFrame({"on": [False, True], "k": ["a", "a"]}), [0, 1])
    for values in [1, 0], ["True", "False"], [True, False]:
        assert model.predict(pd.DataFrame({"on": values, "k": ["a", "a"]})).tolist() == [1, 0]
    days = pd.DataFrame({"day": pd.to_datetime(["2024-01-01", "2024-06-01"]), "k": ["a", "a"]})
    later = pd.DataFrame({"day": ["2024-05-20", "2024-01-09"], "k": ["a", "a"]})
    assert KnnClass(k=1).fit(days, [0, 1]).predict(later).tolist() == [1, 0]


def test_stray_text_among_numbers_is_neither_dropped_nor_spelled_out():
    rows = [{"x": value} for value in [*range(150), "unknown"]]
    with pytest.raises(ValueError, match=r"'x' holds numbers, but also 'unknown'.*Delta"):
        Attributes().fit(rows)


def test_an_attribute_that_was_constant_still_tells_samples_apart():
    def bond(a, b):
        return Graph(2, [(0, 1)], {"symbol": [a, b]})

    assert spare.PGED().pairwise([bond("N", "O")], [bond("C", "C")])[0, 0] == 2
    ring = [(i, (i + 1) % 6) for i in range(6)]
    pyridine, benzene = (Graph(6, ring, {"symbol": list(atoms)}) for atoms in ("NCCCCC", "C" * 6))
    for measure in spare.PGED(), spare.GraphCoverage(), spare.BMF(), spare.WeisfeilerLehman():
        assert measure.pairwise([pyridine], [benzene])[0, 0] > 0
        assert measure.pairwise([benzene], [benzene])[0, 0] == pytest.approx(0)
    flat = Attributes().fit([{"n": 1, "pos": [x, 0]} for x in (0, 1, 2)])
    assert flat.diss({"n": 1, "pos": [0, 0]}, {"n": 2, "pos": [0, 0]}) > 0
    assert flat.diss({"n": 1, "pos": [0, 0]}, {"n": 1, "pos": [0, 1]}) > 0


@pytest.mark.parametrize("big", [2**53, -(2**53) - 1, 2**63 - 2, -(2**63), 2**80])
def test_large_whole_numbers_are_exact(big):
    for values in [big, big + 1], [big, big + 1, 0.5], [big, big + 1, None], [[big], [big + 1]]:
        rows = [{"key": value} for value in values]
        assert Attributes().pairwise(rows)[0, 1] == 1
        graphs = [Graph(1, [], {"key": [value]}) for value in values[:2]]
        assert spare.PGED().pairwise(graphs)[0, 1] == 1
    assert Delta().pairwise([big, big + 1])[0, 1] == 1
    if abs(big) <= 2**63:
        for table in (
            pd.DataFrame({"key": [big, big + 1], "x": [0.5, 0.5]}),
            pd.DataFrame({"key": pd.array([big, big + 1, None], "Int64")}),
            pl.DataFrame({"key": [big, big + 1, None]}),
        ):
            assert Delta().pairwise(table)[0, 1] == Attributes().pairwise(table)[0, 1] == 1


def test_sparse_rows_are_vectors():
    X = np.eye(4)
    model = KnnClass(k=1).fit(scipy.sparse.csr_array(X), [0, 1, 2, 3])
    assert model.predict(scipy.sparse.csc_matrix(X)).tolist() == [0, 1, 2, 3]
