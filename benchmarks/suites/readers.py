"""Reading files, and converting graphs."""

from xml.etree import ElementTree

import numpy as np
from isolated import Peer

import spare


def run(bench):
    gxl(bench)
    dot(bench)
    tu(bench)
    series(bench)
    ucr(bench)
    table(bench)
    conversions(bench)
    molecules(bench)


def against_multiple(bench, work, ours, name, bare, times):
    """The baseline builds no samples and checks nothing, so a reader gets a multiple of it."""
    seconds = bench.time(ours)[0]
    bench.add(work, "Python", seconds, f"{name} ×{times}", times * bench.time(bare)[0])


def gxl(bench):
    for name, folder in ("Letter HIGH", "Letter/HIGH"), ("AIDS", "AIDS/data"):
        listing = bench.data / "iam" / folder / "test.cxl"
        files = spare.read(listing)[0].sources

        def bare(files=files):
            for file in files:
                ElementTree.parse(file)

        work = f"Read GXL, {name}"
        against_multiple(bench, work, lambda p=listing: spare.read(p), "ElementTree.parse", bare, 2)


def dot(bench):
    import pydot

    folder = bench.data / "iam" / "COIL-DEL" / "Validation"
    seconds, (X, _) = bench.time(lambda: spare.read(folder))
    some = X[::25]
    peer_seconds, parsed = bench.time(lambda: list(map(pydot.graph_from_dot_file, some.sources)))
    assert [len(graphs[0].get_edges()) for graphs in parsed] == some.sizes.tolist()
    peer_seconds *= (X.orders + X.sizes).sum() / (some.orders + some.sizes).sum()
    peer = "pydot, scaled from every 25th file"
    bench.add("Read DOT, COIL-DEL", "Python", seconds, peer, peer_seconds, 50, 200)


def tu(bench):
    for name in "MUTAG", "Cuneiform":
        folder = bench.data / "tu" / name

        def bare(folder=folder, name=name):
            return [np.loadtxt(file, delimiter=",") for file in folder.glob(f"{name}_*.txt")]

        work = f"Read TU, {name}"
        against_multiple(bench, work, lambda p=folder: spare.read(p), "numpy.loadtxt", bare, 3)


def series(bench):
    def same(ours, theirs):
        assert all(
            np.array_equal(a.T.ravel(), b.ravel()) for a, b in zip(ours, theirs, strict=True)
        )

    for name in "OSULeaf", "JapaneseVowels":
        file = bench.data / "ucr" / name / f"{name}_TEST.ts"
        peers = {"aeon": Peer("aeon", "warping.aeon_read", str(file))}
        bench.versus(f"Read .ts, {name}", lambda file=file: spare.read(file)[0], peers, same=same)


def ucr(bench):
    file = bench.data / "series" / "Adiac" / "Adiac_TEST.tsv"
    work, bare = "Read UCR, Adiac", lambda: np.loadtxt(file)
    against_multiple(bench, work, lambda: spare.read(file), "numpy.loadtxt", bare, 3)


def molecules(bench):
    from rdkit import Chem

    mols = [Chem.MolFromSmiles("CC(C)Cc1ccc(cc1)C(C)C(=O)OCCN1CCN(C)CC1C") for _ in range(10_000)]

    def by_hand():
        return [
            (
                [
                    (a.GetSymbol(), a.GetFormalCharge(), a.GetIsAromatic(), a.GetTotalNumHs())
                    for a in m.GetAtoms()
                ],
                [(b.GetBeginAtomIdx(), b.GetEndAtomIdx(), b.GetBondType()) for b in m.GetBonds()],
            )
            for m in mols
        ]

    work = "Pack 10,000 RDKit molecules of 25 atoms"
    bench.versus(work, lambda: spare.from_rdkit(mols), {"a loop over atoms and bonds": by_hand})


def table(bench):
    file = bench.scratch / "table.csv"
    rows = np.random.default_rng(0).normal(size=(20_000, 21))
    rows[:, -1] = rows[:, -1] > 0
    names = ",".join([*(f"x{i}" for i in range(20)), "class"])
    np.savetxt(file, rows, "%.6g", ",", header=names, comments="")

    def bare():
        return np.loadtxt(file, delimiter=",", skiprows=1)

    work = "Read CSV, 20,000 rows of 20"
    against_multiple(bench, work, lambda: spare.read(file), "numpy.loadtxt", bare, 3)


def conversions(bench):
    X = spare.read(bench.data / "iam" / "AIDS" / "data" / "test.cxl")[0]
    networks = X.to_networkx()
    lists = {
        "networkx graphs": networks,
        "separate Graphs": [spare.from_networkx(graph) for graph in networks],
        "shuffled Graphs of one set": [X[i] for i in np.random.default_rng(0).permutation(len(X))],
    }
    peers = {"networkx copy": lambda: [graph.copy() for graph in networks]}
    for name, graphs in lists.items():
        bench.versus(f"Pack {name}, AIDS", lambda graphs=graphs: spare.GraphSet(graphs), peers)
