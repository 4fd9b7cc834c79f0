"""Files that networkx, igraph, Graphviz and pandas write read back as those tools read them."""

import json
import subprocess
import types

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import spare

TEXT = ["007", "1e3", 'say "é" & <b>', "a,b;c", "x"]


def sample_graph(seed, text=TEXT):
    rng = np.random.default_rng(seed)
    graph = nx.gnm_random_graph(6, 8, seed=seed, directed=seed % 2 == 1)
    graph = nx.relabel_nodes(graph, dict(enumerate(f"v{i}" for i in rng.permutation(6))))
    for i, (_, label) in enumerate(graph.nodes(data=True)):
        label.update(size=int(rng.integers(9)), code=text[i % len(text)], digits=f"00{i % 2}")
        if i % 3:
            label["tiny"] = 10.0 ** -int(rng.integers(1, 9))
    for *_, label in graph.edges(data=True):
        label["weight"] = round(float(rng.normal()), 6)
    return graph


def content(graph, ignored=()):
    def label(attrs):
        return {k: v for k, v in attrs.items() if v == v and v is not None and k not in ignored}

    key = tuple if graph.is_directed() else frozenset
    edges = {key((a, b)): label(attrs) for a, b, attrs in graph.edges(data=True)}
    return graph.is_directed(), {v: label(attrs) for v, attrs in graph.nodes(data=True)}, edges


def ours(path, **options):
    (graph,) = spare.read(path, **options)[0].to_networkx()
    return graph


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("suffix", ["graphml", "gml", "json"])
def test_networkx(tmp_path, suffix, seed):
    path, graph = tmp_path / f"g.{suffix}", sample_graph(seed)
    if suffix == "json":
        path.write_text(json.dumps(nx.node_link_data(graph)))
        theirs = nx.node_link_graph(json.loads(path.read_text()))
    else:
        getattr(nx, f"write_{suffix}")(graph, path)
        theirs = getattr(nx, f"read_{suffix}")(path)
    assert content(ours(path)) == content(theirs) == content(graph)


@pytest.mark.parametrize("data", [True, False, ["weight"]])
def test_networkx_edge_lists(tmp_path, data):
    path = tmp_path / "g.edgelist"
    nx.write_edgelist(sample_graph(0), path, data=data)
    theirs = nx.read_edgelist(path, data=[("weight", float)] if data == ["weight"] else data)
    assert content(ours(path)) == content(theirs)


@pytest.mark.parametrize("suffix", ["gml", "graphml"])
@pytest.mark.parametrize("tool", ["networkx", "igraph"])
def test_the_names_of_vertices_are_no_features(tmp_path, tool, suffix):
    for i, names in enumerate(["1234", "3142"]):
        path = str(tmp_path / f"{i}.{suffix}")
        if tool == "networkx":
            getattr(nx, f"write_{suffix}")(nx.path_graph(map(int, names)), path)
        else:
            igraph.Graph([(0, 1), (1, 2), (2, 3)], vertex_attrs={"name": list(names)}).write(path)
    X = spare.read(tmp_path)[0]
    assert (X[1].vertices, X[1].vertex_attrs) == (list("3142"), {})
    assert spare.PGED().pairwise(X)[0, 1] == 0


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("suffix", ["graphml", "gml", "dot", "ncol"])
def test_igraph(tmp_path, suffix, seed):
    path, graph = str(tmp_path / f"g.{suffix}"), sample_graph(seed)
    igraph.Graph.from_networkx(graph, vertex_attr_hashable="name").write(path)
    ignored = ["digits"] if suffix == "dot" else ["id"]  # DOT cannot tell 001 from 1
    theirs = graph
    if suffix != "dot":  # which igraph does not read
        options = {"directed": graph.is_directed()} if suffix == "ncol" else {}
        theirs = igraph.Graph.Read(path, **options).to_networkx(vertex_attr_hashable="name")
    found = ours(path, directed=graph.is_directed())
    assert content(found, ignored) == content(theirs, [*ignored, "_igraph_index"])


@pytest.mark.parametrize("charset", ["utf-8", "latin1"])
@pytest.mark.parametrize("output", ["canon", "dot"])
def test_graphviz(tmp_path, output, charset):
    source = f"""digraph {{ charset="{charset}"; node [kind=plain]; edge [cost=2]
        é [note="{"long text " * 20}end"]; é -> b:n -> "c d" [cost=0.00001]
        subgraph cluster {{ node [kind="a \\"b\\""]; e -> {{ f é }} }} }}"""

    def dot(format, text):
        return subprocess.run(["dot", f"-T{format}"], input=text, capture_output=True, check=True)

    path = tmp_path / "g.gv"
    path.write_bytes(dot(output, source.encode(charset)).stdout)
    theirs = json.loads(dot("json0", path.read_bytes()).stdout)
    nodes = {node["_gvid"]: node for node in theirs["objects"] if "nodes" not in node}
    found = ours(path)
    for key in "kind", "note":
        assert dict(found.nodes(data=key)) == {n["name"]: n.get(key) for n in nodes.values()}
    assert set(found.edges(data="cost")) == {
        (nodes[e["tail"]]["name"], nodes[e["head"]]["name"], float(e["cost"]))
        for e in theirs["edges"]
    }


STYLES = [{}, {"index": False}, {"sep": ";", "decimal": ","}, {"sep": "\t", "na_rep": "NA"}]


def mixed_frame(count=30):
    rng = np.random.default_rng(0)
    kind = np.arange(count) % 2
    return pd.DataFrame(
        {
            "remark": rng.choice(["#1", "# two", 'a "b"', "c,d;e\nf", "2024"], count),
            "x": np.where(rng.random(count) < 0.2, np.nan, 5 * kind + rng.normal(size=count)),
            "ok": kind == 1,
            "colour": np.array(["red", "blue"])[kind],
            "label": np.array(["p", "q"])[kind],
        }
    )


@pytest.mark.parametrize("style", STYLES)
def test_pandas_tables(tmp_path, style):
    frame = mixed_frame()
    frame.to_csv(tmp_path / "t.csv", **style)
    X, y = spare.read(tmp_path / "t.csv")
    assert y.tolist() == frame.pop("label").tolist()
    assert list(X) == [row.dropna().to_dict() for _, row in frame.iterrows()]
    assert np.array_equal(spare.Attributes().pairwise(X), spare.Attributes().pairwise(frame))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", [0, 1])
def test_pandas_edge_lists_and_adjacency_matrices(tmp_path, style, seed):
    graph, path = sample_graph(seed), tmp_path / "g.csv"
    nx.to_pandas_edgelist(graph).to_csv(path, **style)
    assert content(ours(path, directed=graph.is_directed()))[::2] == content(graph)[::2]
    nx.to_pandas_adjacency(graph).to_csv(path, **style)
    assert content(ours(path, format="adjacency"))[::2] == content(graph)[::2]
    if "index" not in style:
        with pytest.raises(ValueError, match="pass format='adjacency'"):
            spare.read(path)


def test_edge_lists(tmp_path):
    def read(text, **options):
        (tmp_path / "e.csv").write_text(text)
        return spare.read(tmp_path / "e.csv", **options)

    X, y = read("Graph,Source,Target,Label\n7,007,7,p\n2,a,b,q\n7,7,c,p\n")
    assert ([g.edges for g in X], y.tolist()) == (
        [[("007", "7"), ("7", "c")], [("a", "b")]],
        ["p", "q"],
    )
    assert read("from,to\na,b\nb,a\n")[0][0].edges == [("a", "b")]
    assert read("Source,Target,Type\na,b,Directed\nb,a,Directed\n")[0][0].size == 2
    assert read("source,target\n1,0\n2,1\n", class_column="target")[0].tolist() == [[1], [2]]
    with pytest.warns(UserWarning, match="line 3: 1 rows repeat"):
        assert read("source,target\na,b\na,b\n")[0][0].size == 1
    for rows, message in [
        ("a,b,2\na,b,3", "line 3: .* parallel"),
        ("c,d,4\na,b,2\nb,a,3", "line 3: .* directed=True"),
        ("a,b,2\nb,a,2\nb,c,2", "directed=True or directed=False"),
        ("a,,2", "line 2: column 'target': a value is missing"),
    ]:
        with pytest.raises(ValueError, match=message):
            read(f"source,target,weight\n{rows}\n")


def long_frame():
    rng = np.random.default_rng(0)
    series = [rng.normal(5 * (i % 2), 1, (9 + i % 4, 2)) for i in range(12)]
    rows = [
        {"id": f"s{i}", "time": t, "u": u, "v": v, "label": "pq"[i % 2]}
        for i, steps in enumerate(series)
        for t, (u, v) in enumerate(steps)
    ]
    return pd.DataFrame(rows), series


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("form", ["numbers", "dates", "melted"])
def test_pandas_series_in_long_format(tmp_path, style, form):
    frame, series = long_frame()
    if form == "dates":
        frame["time"] = pd.Timestamp("2024-12-31") + pd.to_timedelta(5 * frame["time"], "h")
    if form == "melted":
        frame = frame.melt(["id", "time", "label"])
    frame = frame.sort_values("time", ascending=False, kind="stable")
    frame.to_csv(tmp_path / "s.csv", **style)
    X, y = spare.read(tmp_path / "s.csv")
    order = [int(name[1:]) for name in frame["id"].unique()]
    assert [x.tolist() for x in X] == [series[i].tolist() for i in order]
    assert (X.channel_names, y.tolist()) == (["u", "v"], ["pq"[i % 2] for i in order])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,0,5,a\n1,0,6,a", "line 3: the same id and time as line 2"),
        ("1,0,5,a\n1,1,6,b", "line 3: the class 'b', but line 2 .* format='csv'"),
        ("1,01/02/2024,5,a\n1,02/01/2024,6,a", "line 2: column 'time': '01/02/2024' is no number"),
        ("1,0,up,a\n1,1,down,a", "column 'value': text is no channel"),
    ],
)
def test_faults_of_long_format(tmp_path, rows, message):
    (tmp_path / "s.csv").write_text(f"id,time,value,label\n{rows}\n")
    with pytest.raises(ValueError, match=message):
        spare.read(tmp_path / "s.csv")


def test_pytorch_geometrics_dense_form():
    adj = np.array([[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]], float)
    x, mask = np.array([[6], [6], [8], [0]]), np.array([True, True, True, False])
    dense = types.SimpleNamespace(edge_index=None, adj=adj, x=x, mask=mask, num_nodes=4)
    graph = spare.from_pyg(dense)
    assert (graph.edges, graph.edge_attrs) == ([(0, 1), (1, 2)], {})
    assert graph.vertex_attrs == {"label_0": [6, 6, 8]}
    arcs = spare.from_pyg(types.SimpleNamespace(adj_t=np.array([[0, 0], [2.5, 0]])))
    assert (arcs.directed, arcs.edges, arcs.edge_attrs["edge_weight"]) == (True, [(0, 1)], [2.5])
    dense.adj = np.stack([2 * adj, 3 * adj], axis=2)
    assert spare.from_pyg(dense).edge_attrs["features"].tolist() == [[2, 3], [2, 3]]


def edge_frame():
    graphs = [(nx.cycle_graph if i % 2 else nx.star_graph)(5 + i % 3) for i in range(12)]
    rows = [(i, a, b, "pq"[i % 2]) for i, graph in enumerate(graphs) for a, b in graph.edges]
    return pd.DataFrame(rows, columns=["graph", "source", "target", "class"])


@pytest.mark.parametrize(
    ("frame", "kind", "measure"),
    [
        (mixed_frame(), "records", "attributes"),
        (long_frame()[0], "sequences", "dtw"),
        (edge_frame(), "graphs", "wl"),
    ],
    ids=["mixed", "long", "edges"],
)
def test_every_command_takes_these_tables(cli, tmp_path, frame, kind, measure):
    path, turned, model = tmp_path / "a.csv", tmp_path / "b.csv", tmp_path / "model"
    frame.to_csv(path)
    frame[frame.columns[::-1]].to_csv(turned, index=False)
    assert cli("info", path)["kind"] == kind
    cli("classify", "--train", path, "--measure", measure, "--save", model)
    assert cli("predict", model, turned)["accuracy"] == 1
    assert cli("cluster", path, "-k", 2)["clusters"] == 2
    np.testing.assert_allclose(*(cli("pairwise", path, p)["matrix"] for p in (turned, path)))


@pytest.mark.parametrize("scaled", [False, True])
def test_predict_matches_a_data_frames_columns_by_name(cli, tmp_path, scaled):
    frame, y = pd.DataFrame({"u": [0, 9] * 5, "v": [9, 0] * 5}), ["p", "q"] * 5
    model = make_pipeline(StandardScaler(), spare.KnnClass()) if scaled else spare.KnnClass()
    spare.save(model.fit(frame, y), tmp_path / "model")
    (tmp_path / "new.csv").write_text("ID,note,V,u\nr1,hi,9,0\nr2,,0,9\n")
    assert cli("predict", tmp_path / "model", tmp_path / "new.csv")["predictions"] == [
        {"sample": "r1", "prediction": "p"},
        {"sample": "r2", "prediction": "q"},
    ]


def test_predict_reads_as_text_what_was_text(cli, tmp_path):
    frame = pd.DataFrame({"code": ["007", "7", "x"], "n": [1, 1, 1]})
    spare.save(spare.KnnClass(k=1).fit(frame, ["a", "b", "c"]), tmp_path / "model")
    (tmp_path / "new.csv").write_text("code,n,class\n007,1,a\n7,1,b\n")
    assert cli("predict", tmp_path / "model", tmp_path / "new.csv")["accuracy"] == 1


def test_a_class_is_the_same_number_in_any_spelling(cli, tmp_path):
    (tmp_path / "a.csv").write_text("x,class\n" + "0,1\n9,2\n" * 5)
    (tmp_path / "b.csv").write_text("x,class\n0,1.0\n9,2.0\n")
    files = "--train", tmp_path / "a.csv", "--test", tmp_path / "b.csv"
    assert cli("classify", *files, "--measure", "euclidean")["test_accuracy"] == 1


@pytest.mark.parametrize("step", [0.37, 1000])
def test_classify_refuses_a_column_of_measurements(cli, tmp_path, step):
    path = tmp_path / "t.csv"
    pd.DataFrame({"a": np.arange(40) % 7, "target": step * np.arange(40)}).to_csv(path)
    assert "numbers" in cli("classify", "--train", path, fails=True)
