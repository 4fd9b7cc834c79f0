"""Damaged and hostile files end in a ValueError, within a cap on memory and processor time."""

import gzip
import io
import json
import random
import subprocess
import sys
import warnings
import zipfile

import pytest
from test_graph_files import GRAPHML, TU, gxl
from test_table_files import TABLE, TS

import spare


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


GXL = gxl(
    '<node id="a"><attr name="x"><seq><int>1</int><int>2</int></seq></attr></node><node id="b"/>\n'
    '<edge from="a" to="b" isdirected="true"><attr name="w"><bool>true</bool></attr></edge>',
    "defaultundirected",
)
TU_FILES = {f"T_{role}.txt": text for role, text in TU.items()}
SEEDS = {
    "g.gxl": '<?xml version="1.0" encoding="utf-8"?>\n' + GXL,
    "l.cxl": '<c><print file="a.gxl" class="1"/>\n<print file="a.gxl" class="2"/></c>',
    "g.dot": 'strict digraph g {\nnode [a=1]; x=y\na:p -> {b, c} [w="1" + "2", h=<<b>>]\n'
    'subgraph s { d [pos="1,2"] } /* c */ }\n',
    "g.graphml": GRAPHML.format('<edge source="a" target="b"><data key="n">1</data></edge>'),
    "g.gml": 'graph [ node [ id 0 x 1.5 g [ y "a" ] ]\nnode [ id 1 ] edge [ source 0 target 1 ] ]',
    "g.json": '{"directed": true, "graph": {"categorical": ["x"]},'
    ' "nodes": [{"id": 0, "x": [1, 2]},'
    ' {"id": [1], "y": {"z": 1}}], "links": [{"source": 0, "target": [1], "w": 1.5}]}',
    "t.csv": "Title\n# note\n" + TABLE + '"1,000",2,"y"\n',
    "u.csv": "a;b\n1,5;2\n3;4,25\n",
    "m.csv": "id,name,ok,n,label\n1,#a,True,,x\n2,b,false,3,y\n",
    "e.csv": "graph,source,target,weight,class\n1,a,b,2,x\n1,b,c,3,x\n2,a,b,1,y\n",
    "e.edgelist": "a b {'w': 2}\nb c {}\n",
    "l.csv": "id,time,channel,value,label\n1,2024-01-02,a,1,x\n1,2024-01-01,b,2,x\n",
    "s.tsv": "1\t0.5\t2\n2\t1\tNaN\n1\t3\t4\n",
    "s.ts": "@equalLength false\n" + TS + "1,?,3:4,5,6:Up\n1,2:?:Down\n",
    "m.smi": "SMILES Name class\nCCO ethanol a\nc1ccccc1 benzene b\n",
    "m.sdf": "water\n\n\n  1  0  0  0  0  0  0  0  0  0999 V2000\n"
    "    0.0000    0.0000    0.0000 O   0  0\nM  END\n> <class>\na\n\n$$$$\n",
    "f.fasta": ">a class=x\nAC\nGT\n>b class=y\nTT\n",
    "w.txt": "one\n2 3\n",
    "z.zip": zipped(TU_FILES),
    "g.dot.gz": gzip.compress(b"graph { a -- b }", mtime=0),
    **TU_FILES,
}
ROUNDS = 200
PIECES = [
    *(bytes([c]) for c in b"\n\r\t \0\xff\"'<>[]{}(),;:=#-+.?\\/&09e"),
    *(b"nan", b"1e999", b"9" * 30, b"null", b"true", b"[]", b"{}", "é".encode()),
]


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        span = rng.choice([0, 1, 1, 3, 10, len(data)])
        data[at : at + span] = rng.choice([b"", rng.choice(PIECES), data[other : other + 12]])
    return bytes(data)


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files_are_read_or_refused_by_name(tmp_path, name):
    for other, text in (TU_FILES | {"a.gxl": GXL}).items():
        (tmp_path / other).write_text(text)
    seed = SEEDS[name] if isinstance(SEEDS[name], bytes) else SEEDS[name].encode()
    path, rng, refusals = tmp_path / name, random.Random(name), []
    for data in [seed, *(damaged(seed, rng) for _ in range(ROUNDS))]:
        path.write_bytes(data)
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                X, y = spare.read(path)
        except ValueError as error:
            refusals.append((data, str(error)))
        else:
            assert y is None or len(y) == len(X)
            assert len([repr(getattr(x, "vertex_attrs", x)) for x in X]) > 0
    assert seed not in dict(refusals)
    assert len(refusals) > 10
    assert [refusal for refusal in refusals if tmp_path.name not in refusal[1]] == []


@pytest.mark.parametrize("name", ["g.gxl", "g.dot", "g.graphml", "g.gml", "g.json", "z.zip"])
def test_every_truncation_is_refused(tmp_path, name):
    seed = SEEDS[name] if isinstance(SEEDS[name], bytes) else SEEDS[name].strip().encode()
    for length in range(len(seed)):
        (tmp_path / name).write_bytes(seed[:length])
        with pytest.raises(ValueError, match=name):
            spare.read(tmp_path / name)


CAPPED = """
import json, os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import networkx, spare.io
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (400 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for path in sys.argv[1:]:
    try:
        print(json.dumps(repr(spare.read(path))))
    except ValueError as error:
        print(json.dumps(str(error)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_hostile_files_are_refused_under_a_cap(tmp_path):
    laughs = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    laughs = f'<!DOCTYPE gxl [<!ENTITY e0 "ha">{laughs}]>' + gxl('<node id="&e12;"/>')
    (tmp_path / "private.txt").write_text("private")
    external = f'<!DOCTYPE gxl [<!ENTITY e SYSTEM "{tmp_path}/private.txt">]><gxl>&e;</gxl>'
    default = f'<!DOCTYPE gxl [<!ATTLIST node id CDATA "{"x" * 100_000}">]>'
    many = " ".join(f"v{i}" for i in range(20_000))
    deep = f'<node id="a"><attr name="x">{"<seq>" * 5000}{"</seq>" * 5000}</attr></node>'
    sparse = " ".join(f"{i} [a{i}=1]" for i in range(20_000))
    cases = {
        "laughs.gxl": (laughs, "entities are not expanded"),
        "wide.graphml": (laughs.encode("utf-16"), "entities are not expanded"),
        "external.cxl": (external, "entities are not expanded"),
        "default.gxl": (default + gxl("<node/>" * 50_000), "over 100 characters"),
        "deep.gxl": (gxl(deep), "nested more than 16"),
        "deep.dot": ("graph " + "{" * 100_000, "nested more than 100"),
        "deep.json": ("[" * 100_000, "bad JSON"),
        "deep.gml": ("graph [ " + "a [ " * 50_000, "bad GML"),
        "product.dot": (f"digraph {{ {{{many}}} -> {{{many}}} }}", "stand for over"),
        "sparse.dot": (f"graph {{ {sparse} }}", "cells a value"),
        "vector.dot": (f'graph {{ a [x="[{"1 " * 20_000}]"] {many} }}', "cells a value"),
        "shared.dot": (f'graph {{ node [x="[{"1 " * 20_000}]"] {many} }}', "stand for over"),
        "open.dot": ("graph { " + "[ /* < " * 100_000, "never closed"),
        "channels.ts": (TS + "1," * 50_000 + "1" + ":?" * 50_000 + ":Up", "missing channels"),
        "declared.ts": ("@seriesLength 99999999999999\n" + TS + "1:Up", "1 series of length 1"),
        "class.csv": ("a,class\n" + "1,x\n" * 50_000 + "1," + "y" * 100_000, "1,000 characters"),
        "graphs.zip": (zipped({"T_A.txt": "", "T_graph_indicator.txt": "9" * 12}), "no graph"),
        "bomb.zip": (zipped({"a.txt": bytes(40 << 20)}), "over the limit"),
        "bomb.txt.gz": (gzip.compress(bytes(1 << 20)) * 2000, "more than the limit"),
        "huge.csv": ("", "over the limit"),
    }
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    with open(tmp_path / "huge.csv", "wb") as sparse_file:
        sparse_file.truncate(5 << 30)
    command = [sys.executable, "-c", CAPPED, *(str(tmp_path / name) for name in cases)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for line, (_, expected) in zip(done.stdout.splitlines(), cases.values(), strict=True):
        assert expected in json.loads(line)
