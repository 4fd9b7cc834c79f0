"""What `spare.write` writes comes back, through our readers and through other tools'."""

import json

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from Bio import SeqIO
from support import random_graph

import spare

CLASSES = ["b", "é <&>", "007", "b", "=1", "b"]


def graphs(directed=False):
    rng = np.random.default_rng(0)
    return spare.GraphSet([random_graph(rng, n, directed) for n in (4, 0, 5, 1, 6, 0)], ["bond"])


def content(X):
    """Everything but the vertices' ids, which come back as text. Empty text is missing."""

    def one(graph):
        place = {vertex: i for i, vertex in enumerate(graph)}
        key = tuple if graph.is_directed() else frozenset
        filled = lambda label: {name: value for name, value in label.items() if value != ""}
        edges = {key((place[a], place[b])): label for a, b, label in graph.edges(data=True)}
        return graph.is_directed(), [filled(v) for _, v in graph.nodes(data=True)], edges

    return list(map(one, X.to_networkx())), X[0].to_networkx().graph


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("y", [None, CLASSES, [0.5, 1, 2, 3, 4, 5]])
@pytest.mark.parametrize(
    ("name", "format"), [("g.graphml", None), ("g.gxl.gz", None), ("set", None), ("set", "gxl")]
)
def test_graphs(tmp_path, name, format, y, directed):
    spare.write(graphs(directed), y, tmp_path / name, format=format)
    X, classes = spare.read(tmp_path / name)
    assert content(X) == content(graphs(directed))
    assert classes is None if y is None else classes.astype(type(y[0])).tolist() == y


def test_a_tu_set_keeps_direction_and_is_plain_numbers(tmp_path):
    both = spare.Graph(2, [(0, 1), (1, 0)], {"s": ["N", None]}, directed=True)
    spare.write([both], ["x"], tmp_path / "T")
    assert content(spare.read(tmp_path / "T")[0]) == content(spare.GraphSet([both]))
    assert [np.loadtxt(f, delimiter=",").size for f in sorted(tmp_path.glob("T/*.txt"))] == [
        4,
        2,
        1,
        2,
    ]


def test_other_tools_read_our_graphml(tmp_path):
    molecule, path = spare.from_rdkit("[13CH3]c1ccncc1"), tmp_path / "g.graphml"
    spare.write([molecule], ["x"], path)
    theirs, ours = nx.read_graphml(path, node_type=int), molecule.to_networkx()
    assert nx.utils.edges_equal(theirs.edges(data=True), ours.edges(data=True))
    assert (dict(theirs.nodes), theirs.graph["class"]) == (dict(ours.nodes), "x")
    assert igraph.Graph.Read(str(path)).vs["symbol"] == molecule.vertex_attrs["symbol"]


@pytest.mark.parametrize("suffix", ["graphml", "gml", "gexf", "json"])
def test_networkx_writes_what_to_networkx_gives(tmp_path, suffix):
    path = tmp_path / f"g.{suffix}"
    for X in graphs()[:1], spare.from_rdkit(["CC(=O)O"]):
        vectors = "text" if "v" in X[0].vertex_attrs and suffix in ("graphml", "gexf") else "list"
        graph = X[0].to_networkx(vectors)
        if suffix == "json":
            path.write_text(json.dumps(nx.node_link_data(graph)))
        else:
            getattr(nx, f"write_{suffix}")(graph, path)
        found = spare.GraphSet([nx.read_gexf(path)]) if suffix == "gexf" else spare.read(path)[0]
        assert (found.orders, found.sizes) == (X.orders, X.sizes)
        if "v" in X[0].vertex_attrs and suffix != "gexf":
            assert content(found) == content(X)


@pytest.mark.parametrize(
    ("suffix", "channels"), [("ts", 1), ("ts", 3), ("tsv", 1), ("csv", 1), ("csv", 3)]
)
def test_series(tmp_path, suffix, channels):
    rng = np.random.default_rng(0)
    series = [rng.normal(size=(n, channels)) * 10.0 ** rng.integers(-20, 20) for n in (1, 5, 5, 4)]
    series[1][2, 0] = np.nan
    spare.write(spare.SequenceSet(series, "channels_last"), list("abAa"), tmp_path / f"s.{suffix}")
    X, y = spare.read(tmp_path / f"s.{suffix}")
    np.testing.assert_equal(
        [np.reshape(x, (-1, channels)).tolist() for x in X], [s.tolist() for s in series]
    )
    assert y.tolist() == list("abAa")


@pytest.mark.parametrize("y", [None, CLASSES])
def test_tables(tmp_path, y):
    path, matrix = tmp_path / "t.csv", np.random.default_rng(0).normal(size=(6, 3))
    strings = ["#1", "", 'a,"b";\nc', "=1+1", "'=2", "-x"]
    frame = pd.DataFrame(
        {"n": [1, None, -3, 4, 5e20, 6], "ok": [True, False] * 3, "s": list("abcabc")}
    )
    records = [row.dropna().to_dict() for _, row in frame.iterrows()]
    for given, expected in (matrix, matrix.tolist()), (strings, strings), (frame, records):
        spare.write(given, y, path)
        X, classes = spare.read(path)
        assert (X.tolist() if given is matrix else list(X)) == expected
        assert classes is None if y is None else classes.tolist() == y
        assert '"=' not in path.read_text("utf-8")
    pd.testing.assert_frame_equal(pd.read_csv(path)[frame.columns], frame)


def test_fasta(tmp_path):
    sequences, path = ["ACGT" * 40, "", "mk*"], tmp_path / "s.fasta"
    spare.write(sequences, ["a b", "c", "c"], path)
    X, y = spare.read(path)
    with open(path) as stream:
        assert X == [str(record.seq) for record in SeqIO.parse(stream, "fasta")] == sequences
    assert y.tolist() == ["a b", "c", "c"]


@pytest.mark.parametrize(
    ("X", "y", "name", "message"),
    [
        (["a"], None, "s.ts", "cannot hold strings; these can: csv, fasta"),
        ([[1, 2]], ["a b"], "s.ts", "cannot hold ' '"),
        ([[1, 2]], [None], "s.ts", "class of sample 0 is missing"),
        ([[1, 2]], [1, 2], "s.csv", "1 samples"),
        ([[1, 2]], None, "s.xlsx", "can be written are"),
        ([spare.Graph(1, [], {"code": ["007"]})], None, "g.gxl", "use GraphML"),
        ([spare.Graph(1, [], {"code": ["\x01"]})], None, "g.graphml", "XML cannot hold"),
        ([spare.Graph(2, [], {"x": [0.5, None]})], None, "set", "no missing numbers"),
        ([spare.Graph(1), spare.Graph(1, directed=True)], None, "set", "cannot mix"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, X, y, name, message):
    with pytest.raises(ValueError, match=message):
        spare.write(X, y, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_convert(cli, tmp_path):
    first = tmp_path / "a.graphml"
    spare.write(graphs(), CLASSES, first)
    assert cli("convert", first, tmp_path / "set")["format"] == "tu"
    assert cli("convert", tmp_path / "set", tmp_path / "b.gxl")["samples"] == 6
    X, y = spare.read(tmp_path / "b.gxl")
    assert (content(X), y.tolist()) == (content(graphs()), CLASSES)
    assert "input" in cli("convert", first, first, fails=True)
    assert "new or empty" in cli("convert", first, tmp_path / "set", fails=True)
    assert "set_A.txt" in cli(
        "convert", tmp_path / "set", tmp_path / "set/set_A.txt", "--to", "gxl", fails=True
    )


def test_convert_keeps_the_names_of_samples(cli, tmp_path):
    (tmp_path / "a.fasta").write_text('>P1 class="x"\nMK\n>P2 class="y"\nMV\n')
    cli("convert", tmp_path / "a.fasta", tmp_path / "b.csv")
    cli("convert", tmp_path / "b.csv", tmp_path / "c.fasta")
    assert (tmp_path / "c.fasta").read_text() == (tmp_path / "a.fasta").read_text()
