"""GXL, CXL, DOT, GraphML, GML, JSON and TU files, and folders and archives of them."""

import gzip
import json
import os
import zipfile

import networkx as nx
import numpy as np
import pytest
from support import random_graph

import spare


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def gxl(body, mode="undirected"):
    return f'<gxl>\n<graph id="g" edgemode="{mode}">\n{body}\n</graph>\n</gxl>\n'


def nodes(count):
    return "\n".join(f'<node id="{i}"/>' for i in range(count))


def described(graph):
    """Everything about a networkx graph, with ids as text and vectors as lists."""

    def label(attrs):
        return {name: np.asarray(value).tolist() for name, value in attrs.items() if name != "word"}

    def key(a, b):
        return tuple(map(str, (a, b) if graph.is_directed() else sorted([a, b], key=str)))

    return (
        graph.is_directed(),
        [(str(vertex), label(attrs)) for vertex, attrs in graph.nodes(data=True)],
        {key(a, b): label(attrs) for a, b, attrs in graph.edges(data=True)},
    )


def spelled(value):
    return str(value.tolist()) if isinstance(value, np.ndarray) else str(value)


def as_gxl(graph, tag="string"):
    def attrs(label):
        return "".join(
            f'<attr name="{n}"><{tag}>{spelled(v)}</{tag}></attr>' for n, v in label.items()
        )

    body = [f'<node id="{v}">{attrs(label)}</node>' for v, label in graph.nodes(data=True)]
    body += [f'<edge from="{a}" to="{b}">{attrs(w)}</edge>' for a, b, w in graph.edges(data=True)]
    return gxl("\n".join(body), "directed" if graph.is_directed() else "undirected")


def as_dot(graph, rng):
    def gap():
        return rng.choice([" ", "\n", "\t", " /* } -- ] */ ", ' // [ "\n', "\n# line 3\n"])

    def attrs(label):
        pairs = (f'{name}{gap()}={gap()}"{spelled(value)}"' for name, value in label.items())
        return f"{gap()}[{gap()}{rng.choice([',', ';', ' ', '][']).join(pairs)}{gap()}]"

    kind, arrow = ("DiGraph", "->") if graph.is_directed() else ("graph", "--")
    body = [f"{v}{attrs(label)}" for v, label in graph.nodes(data=True)]
    body += [f'{a}{gap()}{arrow}{gap()}"{b}"{attrs(w)}' for a, b, w in graph.edges(data=True)]
    return f"{gap()}{kind}{gap()}{{{gap()}{rng.choice([';', gap()]).join(body)}{gap()}}}{gap()}"


def as_text_labels(graph):
    graph = graph.copy()
    for _, label in graph.nodes(data=True):
        label["v"] = spelled(label["v"])
    return graph


WRITERS = {
    "gxl": lambda graph, rng: as_gxl(graph),
    "GXL": lambda graph, rng: as_gxl(graph, "Real"),
    "dot": as_dot,
    "graphml": lambda graph, rng: "\n".join(nx.generate_graphml(as_text_labels(graph))),
    "gml": lambda graph, rng: "\n".join(nx.generate_gml(as_text_labels(graph))),
    "json": lambda graph, rng: json.dumps(
        nx.node_link_data(graph, edges=rng.choice(["edges", "links"])), default=list, indent=1
    ),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_random_graphs_come_back_as_written(write, suffix):
    rng = np.random.default_rng(0)
    for i in range(25):
        graph = random_graph(rng, i % 7, directed=i % 2 == 1)
        X, y = spare.read(write(f"g.{suffix}", WRITERS[suffix](graph, rng)))
        assert y is None
        assert described(X[0].to_networkx()) == described(graph)


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"\xef\xbb\xbf" + data + b"\n\n  \n",
    ],
)
def test_line_ends_and_byte_order_mark_change_nothing(write, suffix, change):
    rng = np.random.default_rng(1)
    graph = random_graph(rng, 4)
    path = write(f"größe é/g.{suffix}", change(WRITERS[suffix](graph, rng).encode()))
    assert described(spare.read(path)[0][0].to_networkx()) == described(graph)


def test_gxl_value_types(write):
    values = {
        "flag": "<bool> TRUE </bool>",
        "count": "<Integer>3</Integer>",
        "text": "<int>C &amp; é  </int>",
        "number": "<string>2.5</string>",
        "seq": "<seq><int>1</int><float>2.5</float></seq>",
        "set": "<set><string>b</string><string>a</string><string>b</string></set>",
        "link": '<locator xmlns:x="http://www.w3.org/1999/xlink" x:href="a#b"/>',
        "empty": "<string/>",
    }
    attrs = "".join(f'<attr name="{name}">{value}</attr>' for name, value in values.items())
    graph = spare.read(write("g.gxl", gxl(f'<node id="a">{attrs}</node>')))[0][0]
    assert {name: np.asarray(v[0]).tolist() for name, v in graph.vertex_attrs.items()} == {
        "flag": "true",
        "count": 3,
        "text": "C & é",
        "number": 2.5,
        "seq": [1, 2.5],
        "set": ["a", "b"],
        "link": "a#b",
    }


@pytest.mark.parametrize(
    ("mode", "marks", "directed", "edges"),
    [
        ("defaultundirected", ["", ""], False, "01 12"),
        ("defaultdirected", ['isdirected="false"'] * 2, False, "01 12"),
        ("defaultundirected", ['isdirected="true"', ""], True, "01 12 21"),
        ("Directed", ["", ""], True, "01 12"),
    ],
)
def test_gxl_edge_modes(write, mode, marks, directed, edges):
    body = "".join(f'<edge from="{i}" to="{i + 1}" {mark}/>' for i, mark in enumerate(marks))
    graph = spare.read(write("g.gxl", gxl(nodes(3) + body, mode)))[0][0]
    assert (graph.directed, " ".join(map("".join, graph.edges))) == (directed, edges)


def test_gxl_is_directed_by_default_and_may_hold_several_graphs(write):
    text = f'<GXL xmlns="urn:x"><Graph>{nodes(1)}</Graph><graph>{nodes(2)}</graph></GXL>'
    X, _ = spare.read(write("g.gxl", text.encode("utf-16")))
    assert [(graph.order, graph.directed) for graph in X] == [(1, True), (2, True)]


@pytest.mark.parametrize("suffix", ["gxl", "graphml", "gml", "json"])
@pytest.mark.parametrize("gap", ["NA", "?", "", float("nan")])
def test_gaps_among_numbers_are_missing_whatever_their_share(write, suffix, gap):
    graph = nx.empty_graph(50)
    nx.set_node_attributes(graph, {i: {"v": 0.5, "x": i + 0.5 if i else gap} for i in graph})
    found = spare.read(write(f"g.{suffix}", WRITERS[suffix](graph, np.random.default_rng(0))))[0]
    assert found[0].vertex_attrs["x"] == [None, *np.arange(1.5, 50)]


def test_dot_grammar(write):
    text = r"""
    STRICT graph "a b" {
      rankdir = LR; graph [x=9]
      a [pos="1,2.5!"]; node [shape=box, label="\N"]; edge [w=1]
      a:n -- b:p:sw -- "c\"d" [k="one " + "t\
wo"]
      subgraph s { node [shape=dot]; é; -1.5 [label=<x<b>y</b>>] }
      f, g -- { é h }
      b -- a [w=2e-1]
    }"""
    graph = spare.read(write("g.gv", text))[0][0]
    assert graph.vertices == ["a", "b", 'c"d', "é", "-1.5", "f", "g", "h"]
    assert graph.vertex_attrs["shape"] == [None, "box", "box", "dot", "dot", "box", "box", "box"]
    assert graph.vertex_attrs["label"] == [None] * 4 + ["x<b>y</b>"] + [None] * 3
    assert graph.vertex_attrs["pos"][0].tolist() == [1, 2.5]
    assert list(map("".join, graph.edges)) == ["ab", 'bc"d', "fé", "fh", "gé", "gh"]
    assert graph.edge_attrs["w"].tolist() == [0.2, 1, 1, 1, 1, 1]
    assert graph.edge_attrs["k"] == ["one two"] * 2 + [None] * 4


def test_dot_as_pydot_writes_it(write):
    graph = random_graph(np.random.default_rng(3), 6, directed=True)
    text = nx.nx_pydot.to_pydot(as_text_labels(graph)).to_string()
    assert described(spare.read(write("g.dot", text))[0][0].to_networkx()) == described(graph)


GRAPHML = """<graphml><key id="k" for="node" attr.name="on" attr.type="boolean">
<default>0</default></key><key id="n" for="edge" attr.name="n" attr.type="int"/>
<graph edgedefault="undirected"><node id="a"><data key="k">True</data></node><node id="b"/>
{}</graph></graphml>"""


def test_graphml_defaults_and_false_types(write):
    edge = '<edge id="e" source="a" target="b"><data key="n">one</data></edge>'
    graph = spare.read(write("g.xml", GRAPHML.format(edge)))[0][0]
    assert (graph.vertex_attrs, graph.edge_attrs) == ({"on": ["true", "false"]}, {"n": ["one"]})


@pytest.mark.parametrize(
    ("old", "new", "arcs"),
    [
        ("<graphml>", '<graphml xmlns="http://graphml.graphdrawing.org/xmlns/graphml">', None),
        ("<edge ", '<edge directed="0" ', None),
        ("<edge ", '<edge directed="1" ', "ab bb"),
        ("<edge ", '<edge directed="true" ', "ab bb"),
        ('<edge source="b"', '<edge directed="true" source="b"', "ab bb ba"),
    ],
)
def test_graphml_namespaces_and_directions(write, old, new, arcs):
    text = GRAPHML.format('<edge source="a" target="b"/><edge source="b" target="b"/>')
    graph = spare.read(write("g.graphml", text.replace(old, new)))[0][0]
    assert graph.vertex_attrs == {"on": ["true", "false"]}
    assert (graph.directed, " ".join(map("".join, graph.edges))) == (bool(arcs), arcs or "ab bb")


def test_graphml_keys_inside_the_graph(write):
    start = '<graph edgedefault="undirected">'
    text = GRAPHML.format("").replace(start, "").replace("<graphml>", "<graphml>" + start)
    assert spare.read(write("g.graphml", text))[0][0].vertex_attrs == {"on": ["true", "false"]}


@pytest.mark.parametrize("number", ["1e-05", "1E5", "-2e+3", "1.5e-3", ".5", "7"])
def test_gml_numbers(write, number):
    text = f'graph [ node [ id 0 w {number} note "1e-05 #\n2" ] ] # 1x'
    attrs = spare.read(write("g.gml", text))[0][0].vertex_attrs
    assert attrs == {"w": [float(number)], "note": ["1e-05 #\n2"]}


def test_gml_labels_that_repeat_are_no_names(write, tmp_path):
    for name, symbols in ("a", "NO"), ("b", "CC"):
        body = "".join(f'node [ id {i} label "{s}" ] ' for i, s in enumerate(symbols))
        write(f"{name}.gml", f"graph [ {body}]")
    assert [g.vertex_attrs["label"] for g in spare.read(tmp_path)[0]] == [["N", "O"], ["C", "C"]]


def test_what_a_file_leaves_to_its_dtd_or_declares_itself(write):
    typed = gxl('<node id="a"><type xlink:href="s.gxl#Atom"/></node>')
    assert spare.read(write("g.gxl", typed))[0][0].vertex_attrs == {"type": ["s.gxl#Atom"]}
    for charset in "charset=latin1", 'graph [charset="ISO-8859-1"]':
        text = f"graph {{ {charset}; é }}".encode("latin-1")
        assert spare.read(write("g.dot", text))[0][0].vertices == ["é"]
    text = 'graph { é [note="charset=latin1"] }'
    assert spare.read(write("g.dot", text))[0][0].vertices == ["é"]


NAN = '<node id="a"><attr name="x"><float>inf</float></attr></node>'
TWICE = '<edge from="0" to="1"/>\n<edge from="1" to="0"/>'


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("gxl", gxl(nodes(2) + '\n<edge from="0" to="7"/>'), "line 5: .* unknown vertex '7'"),
        ("gxl", gxl(nodes(2) + "\n" + TWICE), "line 6: .* parallel"),
        ("gxl", gxl(nodes(1) + "\n" + nodes(1)), "line 4: the vertex '0' appears twice"),
        ("gxl", gxl(NAN), "line 3: attribute 'x' has inf"),
        ("gxl", gxl("<node/>"), "line 3: <node> lacks 'id'"),
        ("gxl", gxl("<rel/>"), "line 3: hyperedges"),
        ("gxl", gxl('<node id="a"><graph/></node>'), "line 3: nested graphs"),
        ("gxl", gxl("", "both"), "line 2: edgemode 'both'"),
        ("gxl", gxl(nodes(1) + '<edge from="0" to="0" isdirected="true"/>'), "line 3: isdirected"),
        ("gxl", gxl(nodes(2))[:-10], "line 5: .*cut short"),
        ("gxl", "<html/>", "no GXL <graph>"),
        ("cxl", '<a>\n<print file="gone.gxl"/></a>', "line 2: .*gone.gxl is missing"),
        ("cxl", '<a><print file="a" class="1"/>\n<print file="b"/></a>', "line 2: some entries"),
        ("dot", "graph {\na -- b\nb -- a }", "line 3: .* parallel"),
        ("dot", "graph {\n\na -> b }", "line 3: the edges of a graph are written --"),
        ("dot", 'graph {\na [x="1]\n}', "line 2: .* never closed"),
        ("dot", "graph {\na [x] }", "line 2: expected name=value"),
        ("dot", "graph {\na -- b\n", "line 2: .* the file ends"),
        ("dot", "graph { a }\n@", "line 2: expected another graph"),
        ("dot", "graph {\n\né }".encode("cp1252"), "line 3: not utf-8 text"),
        ("graphml", GRAPHML.format('<edge source="a" target="c"/>'), "line 4: .* unknown vertex"),
        ("graphml", GRAPHML.format('<edge source="a" target="b"/>\n' * 2), "line 5: .* parallel"),
        ("graphml", GRAPHML.format("<hyperedge/>"), "line 4: hyperedges"),
        ("gml", "graph [\nnode [ id 0 ]\n? ]", "line 3: bad GML"),
        ("gml", "graph [\nnode [ id 0 w 1x 5 ] ]", "line 2: bad GML: '1x' is not a number"),
        ("json", '{"nodes": [],\n"links": [}', "line 2: bad JSON"),
        ("json", '{"nodes": [], "links": [{"source": 1}]}', "edge 0: .* unknown vertex 1"),
        ("json", '{"data": 1}', "expected an object with"),
        ("pdf", "", "unknown kind of file"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(write, suffix, text, message):
    with pytest.raises(ValueError, match=rf"bad\.{suffix}.*{message}"):
        spare.read(write(f"bad.{suffix}", text))


def test_a_list_gives_order_classes_and_resolved_sources(write, tmp_path):
    files = [write(f"d/{n}.gxl", gxl(nodes(n))) for n in (2, 1)]
    os.symlink(files[0], tmp_path / "link.gxl")
    entries = '<print file="link.gxl" class="L "/><print file="d\\1.gxl" class="é"/>'
    X, y = spare.read(write("l.CXL", f"<GraphCollection><x>{entries}</x></GraphCollection>"))
    assert (X.orders.tolist(), y.tolist()) == ([2, 1], ["L", "é"])
    assert X.sources == [str(file.resolve()) for file in files]


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (["g1", "G2", "g10"], None),
        (["graph_2_b", "graph_9_a_1", "graph_10_7"], ["b", "a_1", "7"]),
        (["cat/2", "cat/deep/1", "dog/1"], ["cat", "cat", "dog"]),
    ],
)
def test_folders_and_zips_in_natural_order(write, tmp_path, names, classes):
    for order, name in enumerate(names):
        write(f"set/{name}.dot", f"graph {{ {' '.join(map(str, range(order)))} }}")
    for ignored in "README.txt", "._g1.dot", "notes.json", "__MACOSX/a.dot":
        write(f"set/{ignored}", "\0")
    with zipfile.ZipFile(tmp_path / "set.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in (tmp_path / "set").rglob("*"):
            archive.write(path, path.relative_to(tmp_path))
    os.symlink(tmp_path / "set", tmp_path / "set" / "loop")
    for path in "set", "set.zip":
        X, y = spare.read(tmp_path / path)
        assert (X.orders.tolist(), y if y is None else y.tolist()) == ([0, 1, 2], classes)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a/1", "2"], "2.dot: has no class"),
        (["graph_1_a", "other"], "other.dot: has no class"),
        (["Train/a/1", "Test/a/1"], "subfolders are splits"),
        (["x/graph_1_a", "x/graph_2_b", "y/graph_3_a"], "different classes"),
    ],
)
def test_folders_with_doubtful_classes_are_refused(write, tmp_path, names, message):
    for name in names:
        write(f"{name}.dot", "graph {}")
    with pytest.raises(ValueError, match=message):
        spare.read(tmp_path)


def test_a_folder_of_several_formats_gives_every_graph(write, tmp_path):
    rng, suffixes = np.random.default_rng(0), ["json"] * 9 + ["gml", "dot", "gxl"]
    graphs = [random_graph(rng, i + 1) for i in range(len(suffixes))]
    for i, (graph, suffix) in enumerate(zip(graphs, suffixes, strict=True)):
        write(f"{i}.{suffix}", WRITERS[suffix](graph, rng))
    write("20.xml", gxl(nodes(20)))
    write("21.csv", "source,target\na,b\n")
    write("about.json", '{"licence": "none"}')
    X = spare.read(tmp_path)[0]
    assert list(map(described, X[:-2].to_networkx())) == list(map(described, graphs))
    assert X.orders[-2:].tolist() == [20, 2]
    write("22.gexf", "<gexf/>")
    with pytest.raises(ValueError, match=r"22\.gexf: this format is not read"):
        spare.read(tmp_path)


def test_gzip_format_and_encoding(write):
    assert spare.read(write("g.dot.GZ", gzip.compress(b"graph {a}")))[0][0].vertices == ["a"]
    path = write("g.out", "graph {é}".encode("cp1252"))
    assert spare.read(path, format="dot", encoding="cp1252")[0][0].vertices == ["é"]


TU = {
    "A": "1, 2\n2, 1\n4, 4\n3, 4\n4, 3\n",
    "graph_indicator": "1\n1\n3\n3\n",
    "graph_labels": "1\n-1\n1\n",
    "node_labels": "0\n1\n1\n0\n",
    "node_attributes": "0.5, 1\n1.5, 2\n2.5, 3\n3.5, 4\n",
    "edge_labels": "7\n7\n9\n8\n8\n",
}


def tu_set(write, **changes):
    paths = [write(f"T/T_{role}.txt", text) for role, text in (TU | changes).items()]
    return paths[0].parent


@pytest.mark.parametrize(
    "change",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n",
        lambda text: "# exported\n" + text.replace(", ", "\t"),
        lambda text: text.replace(", ", " ").rstrip(),
    ],
)
def test_tu(write, change):
    folder = tu_set(write, **{role: change(text) for role, text in TU.items()})
    for path in folder, folder / "T_A.txt":
        X, y = spare.read(path)
        assert y.tolist() == ["1", "-1", "1"]
        assert [graph.edges for graph in X] == [[(0, 1)], [], [(1, 1), (0, 1)]]
        assert not X[0].directed
        assert X[2].edge_attrs == {"label_0": [9, 8]}
        assert X[2].vertex_attrs["attr_0"].tolist() == [2.5, 3.5]
        assert X[2].to_networkx().graph["categorical"] == '["label_0"]'


def test_one_unequal_reverse_makes_a_whole_tu_set_directed(write):
    X, _ = spare.read(tu_set(write, edge_labels="7\n7\n9\n8\n5\n"))
    assert [(graph.directed, graph.size) for graph in X] == [(True, 2), (True, 0), (True, 3)]


def test_identical_repeats_of_an_arc_are_one(write):
    once = spare.read(tu_set(write))[0].to_networkx()
    twice = spare.read(tu_set(write, A=TU["A"] * 2, edge_labels=TU["edge_labels"] * 2))[0]
    assert list(map(described, twice.to_networkx())) == list(map(described, once))


def test_tu_vertices_may_come_in_any_order(write):
    arcs = "1, 3\n3, 1\n4, 4\n2, 4\n4, 2\n"
    X, _ = spare.read(tu_set(write, graph_indicator="3\n1\n3\n1\n", A=arcs))
    assert X[0].vertex_attrs["attr_1"].tolist() == [2, 4]
    assert (X[0].edges, X[2].edges) == ([(1, 1), (0, 1)], [(0, 1)])


@pytest.mark.parametrize(
    ("role", "old", "new", "message"),
    [
        ("A", "3, 4", "3, 999999999999", "A.txt, line 4: there is no vertex"),
        ("A", "3, 4", "3, 1", "A.txt, line 4: .* two graphs"),
        ("A", "4, 3", "\n4, 4", "A.txt, line 6: .* parallel"),
        ("A", "4, 3", "4", "A.txt, line 5: expected 2 numbers"),
        ("A", "4, 4", "#DIV/0!, 4", "A.txt, line 3: '#DIV/0!' is not a number"),
        ("graph_indicator", "3\n3", "3\n99999999999", "3 rows, but .* graph 1e.11"),
        ("node_attributes", "2.5", "nan", "attributes.txt, line 3: nan is not a number"),
        ("edge_labels", "9\n", "", "4 rows for 5 edges"),
    ],
)
def test_tu_faults(write, role, old, new, message):
    with pytest.raises(ValueError, match=message):
        spare.read(tu_set(write, **{role: TU[role].replace(old, new)}))


def iam_set(write, folder, lists):
    for split, entries in lists.items():
        for name in entries:
            write(f"{folder}/{name}.gxl", gxl(nodes(name)))
        body = "".join(f'<print file="{name}.gxl" class="{c}"/>' for name, c in entries.items())
        write(f"{folder}/{split}.cxl", f"<GraphCollection>{body}</GraphCollection>")


def test_load_iam(write, tmp_path):
    def loaded(name, root=tmp_path):
        splits = spare.datasets.load_iam(name, root)
        return [dict(zip(X.orders.tolist(), y.tolist(), strict=True)) for X, y in splits]

    a, b, c = {1: "TR"}, {2: "L"}, {3: "WL"}
    iam_set(write, "AIDS/data", {"train": a, "valid": b, "test": a | c | b})
    iam_set(write, "fingerprint/Data", {"train": a, "valid": b, "test": c})
    iam_set(write, "Letter/HIGH", {"Train": a, "validation": b, "test": c})
    for split, name in ("Training", "a"), ("Validation", "b"), ("Test", "c"):
        write(f"COIL-DEL/{split}/graph_0_{name}.dot", "graph {}")
    assert loaded("aids") == loaded("LETTER-high") == [a, b, c]
    assert loaded("letter-high", tmp_path / "Letter" / "HIGH") == [a, b, c]
    assert loaded("Fingerprint") == [{1: "A"}, {2: "L"}, {3: "W"}]
    assert loaded("coil_del") == [{0: "a"}, {0: "b"}, {0: "c"}]
    with pytest.raises(ValueError, match="no folder for the IAM set letter-low"):
        loaded("letter-low", tmp_path / "Letter" / "HIGH")
    with pytest.raises(ValueError, match="choose from letter-low"):
        loaded("mutag")


def test_long_whole_numbers_keep_every_digit(write):
    keys = [str(2**53), str(2**53 + 1)]
    body = "".join(
        f'<node id="{key}"><attr name="key"><int>{key}</int></attr></node>' for key in keys
    )
    graph = spare.read(write("g.gxl", gxl(body)))[0][0]
    assert list(graph.vertex_attrs["key"]) == list(map(int, keys))
