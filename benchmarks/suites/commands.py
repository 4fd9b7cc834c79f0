"""Start-up, and each command beside a script that does its job. Both may use every core."""

import json
import pickle

import networkx as nx
import numpy as np
import scripts
from baselines import blobs, walks, words
from harness import close
from sklearn.neighbors import KNeighborsClassifier

import spare


def start_up(bench):
    for work, interface, ours, peer, script in [
        (
            "Import, a measure",
            "Python",
            ["-c", "import spare; spare.Dtw"],
            "dtaidistance",
            "import dtaidistance",
        ),
        (
            "Import, a learner",
            "Python",
            ["-c", "import spare; spare.KnnClass"],
            "scikit-learn",
            "import sklearn.neighbors",
        ),
        (
            "Start a command",
            "command",
            ["-m", "spare", "--help"],
            "importing NumPy",
            "import numpy",
        ),
    ]:
        bench.add(work, interface, bench.process(*ours)[0], peer, bench.process("-c", script)[0])


class Files:
    """Writes inputs, and returns their paths."""

    def __init__(self, folder):
        self.folder, self.rng = folder, np.random.default_rng(15)

    def names(self, count):
        path = self.folder / f"names{count}.txt"
        path.write_text("\n".join(words(self.rng, count, 6, 17)))
        return path

    def tables(self, count, dimension=16):
        """A training and a test set."""
        rows = np.column_stack(blobs(self.rng, 2 * count, dimension, 8))
        header = ",".join([*(f"x{i}" for i in range(dimension)), "class"])
        paths = [self.folder / f"{part}{count}.csv" for part in ("train", "test")]
        for path, half in zip(paths, np.split(rows, 2), strict=True):
            np.savetxt(path, half, "%.6g", ",", header=header, comments="")
        return paths

    def series(self, count, length=200):
        """A training and a test set."""
        paths = [self.folder / f"{part}{count}.tsv" for part in ("train", "test")]
        for path in paths:
            X = np.array(walks(self.rng, count, length, length, 1))
            np.savetxt(path, np.column_stack([X[:, -1] > 0, X]), "%.6g", "\t")
        return paths

    def graphs(self, order):
        paths = [self.folder / f"{name}{order}.graphml" for name in "ab"]
        for seed, path in enumerate(paths):
            graph = nx.gnm_random_graph(order, order + order // 4, seed)
            nx.set_node_attributes(
                graph, dict(enumerate(self.rng.choice(list("CNO"), order).tolist())), "symbol"
            )
            nx.write_graphml(graph, path)
        return paths

    def saved(self, model, X, y):
        """Our models are saved by `spare.save`, and scikit-learn's by pickle."""
        model.fit(X, y)
        if isinstance(model, spare.KnnClass):
            spare.save(model, path := self.folder / "model.spare")
        else:
            (path := self.folder / "model.pickle").write_bytes(pickle.dumps(model))
        return path


def jobs(bench):
    """Yield the work, the command's arguments, the peer, and the script's arguments."""
    files = Files(bench.scratch)
    for count in 200, 20_000:
        names, (train, test) = files.names(count), files.tables(count)
        size = f"{count:,} × 16"
        yield size, ["info", train], "NumPy", ["info_table", train]
        yield (
            f"-k, {size}",
            ["cluster", train, "-k", 8],
            "scikit-learn",
            ["cluster_table", train, 8],
        )
        work, peer = f"--radius, {count:,} names", "RapidFuzz, SciPy"
        yield work, ["cluster", names, "--radius", 2], peer, ["cluster_names", names, 2]
        ours, theirs = (
            files.saved(model, *scripts.table(train))
            for model in (spare.KnnClass(k=1), KNeighborsClassifier(1, algorithm="brute"))
        )
        command = ["predict", ours, test, "--out", bench.scratch / "out.csv"]
        yield f"k-NN, {size}", command, "scikit-learn", ["predict_table", theirs, test]

    listing = bench.data / "iam" / "AIDS" / "data" / "test.cxl"
    yield "AIDS", ["info", listing], "ElementTree", ["info_graphs", listing]
    train, test = files.tables(400)
    command = ["classify", "--train", train, "--test", test]
    yield "400 × 16", command, "GridSearchCV", ["classify_table", train, test]

    out, peer_out = bench.scratch / "ours.npy", bench.scratch / "theirs.npy"
    for count in 20, 200:
        train, test = files.series(count)
        size, peer = f"DTW of {count} series", "dtaidistance"
        yield size, ["pairwise", train, "--out", out], peer, ["pairwise_series", train, peer_out]
        close(np.load(out), np.load(peer_out))
        command = ["classify", "--train", train, "--test", test, "--measure", "dtw"]
        yield size, command, f"{peer}, 10 windows", ["classify_series", train, test]
        knn = spare.KnnClass(spare.Dtw(spare.SquaredEuclidean()), k=1)
        command = ["predict", files.saved(knn, *scripts.series(train)), test]
        yield size, command, peer, ["predict_series", train, test]
    names = files.names(3000)
    command = ["pairwise", names, "--out", out]
    yield "3,000 names", command, "RapidFuzz", ["pairwise_names", names, peer_out]
    close(np.load(out), np.load(peer_out))

    pair = files.graphs(7)
    yield "exact, order 7", ["match", *pair], "networkx", ["match_exactly", *pair]
    pair = files.graphs(1000)
    command = ["match", *pair, "--measure", "bipartite"]
    yield "bipartite, order 1,000", command, "networkx, SciPy", ["match_by_assignment", *pair]


def run(bench):
    start_up(bench)
    for work, command, peer, script in jobs(bench):
        seconds, printed = bench.process("-m", "spare", *command, "--json")
        peer_seconds, expected = bench.process(scripts.__file__, *script)
        result, expected = json.loads(printed), json.loads(expected)
        assert {key: result[key] for key in expected} == expected, (work, expected)
        bench.add(f"spare {command[0]}, {work}", "command", seconds, peer, peer_seconds)
