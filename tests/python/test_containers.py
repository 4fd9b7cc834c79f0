"""One data set gives one result in every container and file format that can hold it.

The only other outcome is a refusal that names the remedy, where the container leaves a doubt.
"""

import json

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from rapidfuzz.distance import Levenshtein
from scipy.spatial.distance import cdist

import spare
from spare import Graph, SequenceSet

pytestmark = pytest.mark.parametrize("seed", range(12))


def default_distances(X):
    return spare.DissimilarityRepr(scale=False).fit(X).transform(X)


def assert_one_result(containers, expected, doubtful=(), remedy=None):
    for name, X in containers.items():
        if name in doubtful:
            with pytest.raises(ValueError, match=remedy):
                default_distances(X)
        else:
            np.testing.assert_allclose(default_distances(X), expected, atol=1e-9, err_msg=name)


def from_csv(frame, folder, **options):
    """Yield what is read back from a table that is saved with each common separator."""
    for separator, decimal in (",", "."), (";", ","), ("\t", "."):
        frame.to_csv(folder / "table.csv", sep=separator, decimal=decimal, index=False)
        yield f"csv {separator}", spare.read(folder / "table.csv", **options)[0]


def warping_cost(a, b):
    total = np.full((len(a) + 1, len(b) + 1), np.inf)
    total[0, 0] = 0
    for (i, j), cost in np.ndenumerate(cdist(a, b, "sqeuclidean")):
        total[i + 1, j + 1] = cost + min(total[i, j], total[i, j + 1], total[i + 1, j])
    return total[-1, -1]


def test_series(seed, tmp_path):
    rng = np.random.default_rng(seed)
    channels, ragged = 1 + seed % 3, seed % 2
    lengths = rng.permutation([2, 3, 4, 6]) if ragged else [rng.integers(2, 6)] * 4
    series = [rng.normal(size=(length, channels)).round(3) for length in lengths]
    longest, names = max(lengths), [f"c{i}" for i in range(channels)]
    padded = np.array(
        [np.pad(s, [(0, longest - len(s)), (0, 0)], constant_values=np.nan) for s in series]
    )
    frames = [pd.DataFrame(s, columns=names) for s in series]
    panel = pd.concat(frames, keys=["d", "a", "c", "b"], names=["id", "time"])
    long = panel.reset_index().sort_values("time", ascending=False, kind="stable")
    long = pd.concat([long[long["id"] == id_] for id_ in "dacb"])
    cells = {name: [frame[name] for frame in frames] for name in names}
    lines = (":".join(",".join(map(str, channel)) for channel in s.T) for s in series)
    (tmp_path / "a.ts").write_text("@classLabel false\n@data\n" + "\n".join(lines))
    containers = {
        "last": series,
        "first": [s.T for s in series],
        "lists": [s.tolist() for s in series],
        "padded last": padded,
        "padded first": padded.mT,
        "said last": SequenceSet(padded, layout="channels_last"),
        "said first": SequenceSet(padded.mT, layout="channels_first"),
        "pandas": [frame[rng.permutation(names)] for frame in frames],
        "polars": [pl.DataFrame(s, schema=names, orient="row") for s in series],
        "panel": panel,
        "nested pandas": pd.DataFrame(cells),
        "nested polars": pl.DataFrame({n: [c.tolist() for c in cells[n]] for n in names}),
        "long pandas": SequenceSet.from_frame(long),
        "long polars": SequenceSet.from_frame(pl.from_pandas(long)),
        "ts": spare.read(tmp_path / "a.ts")[0],
        **dict(from_csv(long, tmp_path)),
    }
    blocks = {"padded last": (longest, channels), "padded first": (channels, longest)}
    if not ragged:
        blocks |= {"last": blocks["padded last"], "first": blocks["padded first"]}
        blocks["lists"] = blocks["last"]
    if channels > longest:  # more channels than steps, laid out first: only layout= can say so
        containers = {n: X for n, X in containers.items() if n not in blocks or "first" not in n}
    doubtful = [name for name, (a, b) in blocks.items() if 1 < a <= b]
    expected = [[warping_cost(a, b) for b in series] for a in series]
    assert_one_result(containers, expected, doubtful, "layout=")


def test_vectors(seed, tmp_path):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(6, 1 + seed % 4)).round(3)
    frame = pd.DataFrame(X, columns=list("wxyz")[: X.shape[1]], index=rng.permutation(6))
    containers = {
        "array": np.asfortranarray(X),
        "objects": X.astype(object),
        "lists": X.tolist(),
        "masked": np.ma.array(X),
        "sparse": scipy.sparse.coo_array(X),
        "pandas": frame,
        "nullable": frame.astype("Float64"),
        "polars": pl.from_pandas(frame),
        **dict(from_csv(frame, tmp_path) if X.shape[1] > 1 else ()),
    }
    assert_one_result(containers, cdist(X, X))


def test_strings(seed, tmp_path):
    rng = np.random.default_rng(seed)
    words = ["w" + "".join(rng.choice(list("abé😀 "), size)) + "d" for size in range(6)]
    (tmp_path / "words.txt").write_text("\n".join(words), "utf-8")
    containers = {
        "tuple": tuple(words),
        "array": np.array(words),
        "strings": np.array(words, np.dtypes.StringDType()),
        "column": np.array(words, object)[:, None],
        "letters": list(map(list, words)),
        "pandas": pd.Series(words, index=rng.permutation(6)),
        "pandas frame": pd.DataFrame({"word": words}),
        "polars": pl.Series(words),
        "polars frame": pl.DataFrame({"word": words}),
        "txt": spare.read(tmp_path / "words.txt")[0],
        **dict(from_csv(pd.DataFrame({"word": words}), tmp_path, header=True)),
    }
    expected = [[Levenshtein.distance(a, b) for b in words] for a in words]
    assert_one_result(containers, expected)


def test_mixed_tables(seed, tmp_path):
    rng = np.random.default_rng(seed)

    def with_gaps(values):
        return [None if i > 1 and rng.random() < 0.3 else v for i, v in enumerate(values.tolist())]

    columns = {
        "size": with_gaps(rng.normal(size=9).round(3)),
        "count": with_gaps(rng.permutation(9) * 3),
        "city": with_gaps(rng.choice(["Oslo", "Rome", "São Paulo"], 9)),
        "member": with_gaps(rng.random(9) < 0.5),
        "wing": rng.choice(["east", "west"], 9).tolist(),  # in a file, an empty row is no sample
    }
    frame = pd.DataFrame(columns)
    containers = {
        "dictionaries": [
            dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
        ],
        "records": frame.to_dict("records"),
        "pandas": frame[rng.permutation(list(columns))],
        "objects": frame.astype(object),
        "nullable": frame.convert_dtypes(),
        "categories": frame.astype({"city": "category"}),
        "arrow": frame.convert_dtypes(dtype_backend="pyarrow"),
        "polars": pl.DataFrame(columns),
        **dict(from_csv(frame, tmp_path)),
    }
    squares = np.zeros((9, 9))
    for name, values in columns.items():
        numeric, there = name in ("size", "count"), [v for v in values if v is not None]
        scale = np.median([abs(a - b) for a in there for b in there if a != b]) if numeric else 1
        for i, j in np.ndindex(9, 9):
            a, b = values[i], values[j]
            squares[i, j] += ((a - b) / scale) ** 2 if numeric and None not in (a, b) else a != b
    assert_one_result(containers, np.sqrt(squares))


def test_graphs(seed, tmp_path):
    rng = np.random.default_rng(seed)
    directed, weighted = seed % 2 == 1, seed % 3 > 0
    graphs = []
    for order in 3, 4, 4, 5:
        graph = nx.path_graph(rng.permutation(order).tolist(), nx.DiGraph if directed else nx.Graph)
        graph.add_edge(0, int(rng.integers(order)))
        for *_, label in graph.edges(data=True) if weighted else ():
            label["weight"] = round(rng.uniform(2, 3), 2)
        graphs.append(graph)

    def from_files(suffix, write):
        read = []
        for graph in graphs:
            write(graph, tmp_path / f"graph.{suffix}")
            read.append(spare.read(tmp_path / f"graph.{suffix}")[0][0])
        return read

    def edges(graph):
        return nx.to_pandas_edgelist(graph)

    containers = {
        "dense": [Graph.from_adjacency(nx.to_numpy_array(g)) for g in graphs],
        "sparse": [Graph.from_adjacency(nx.to_scipy_sparse_array(g)) for g in graphs],
        "labelled": [Graph.from_adjacency(nx.to_pandas_adjacency(g)[::-1]) for g in graphs],
        "pandas": [Graph.from_edges(edges(g), directed=directed) for g in graphs],
        "polars": [Graph.from_edges(pl.from_pandas(edges(g)), directed=directed) for g in graphs],
        "both ways": [Graph.from_edges(edges(g.to_directed()), directed=directed) for g in graphs],
        "matrices": [nx.to_numpy_array(g) for g in graphs],
        "graphml": from_files("graphml", nx.write_graphml),
        "gml": from_files("gml", nx.write_gml),
        "dot": from_files("dot", nx.nx_pydot.write_dot),
        "json": from_files("json", lambda g, to: to.write_text(json.dumps(nx.node_link_data(g)))),
    }
    if not directed:
        containers["csv"] = from_files("csv", lambda g, to: edges(g).to_csv(to, index=False))
    assert_one_result(containers, default_distances(graphs), ["matrices"], "from_adjacency")
