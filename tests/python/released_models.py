"""Models that the first release fitted, saved and pickled, with what they gave on unseen samples.

They are in saved_models/released.tar.xz. It was written by running this file under that release
(commit 9daca11); today's tests use only its samples, its users' classes and `results_of`.
"""

import contextlib
import io
import json
import pickle
import random
import tarfile
import tempfile
import warnings
from pathlib import Path
from unittest import mock

import networkx as nx
import numpy as np
import pandas as pd
from results import plain
from sklearn import config_context
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import StandardScaler

import spare

ARCHIVE = Path(__file__).parent / "saved_models" / "released.tar.xz"
METHODS = "predict predict_proba decision_function transform reliability class_scores distances"
METHODS += " pairwise gram eval"
COUNT = 18
CLASSES = np.array(["one", "two", "three"] * 6)
TARGETS = np.arange(COUNT) % 5 / 2


def samples(kind, unseen=False):
    """Return training samples, or fewer others. `random` gives the same in every version."""
    rng = random.Random(f"{kind} {unseen}")

    def numbers(*shape):
        return np.reshape([round(rng.uniform(-2, 2), 2) for _ in range(np.prod(shape))], shape)

    def word(least=2, most=7):
        return "".join(rng.choices("abcé" + "z" * unseen, k=rng.randint(least, most)))

    def graph(labelled=True, directed=False):
        made, order = nx.DiGraph() if directed else nx.Graph(), rng.randint(3, 6)
        for i in range(order):
            label = {"symbol": rng.choice("CO" + "N" * unseen), "charge": rng.randint(0, unseen)}
            extra = (
                {"x": numbers(1)[0], "v": numbers(2), "name": word()} if kind == "graphs" else {}
            )
            made.add_node(i, **label | extra if labelled else {})
        for a, b in [(i, rng.randrange(i)) for i in range(1, order)] + [(0, 2)]:
            made.add_edge(a, b, **{"bond": rng.randint(1, 2)} if labelled else {})
        return made

    def gaps():
        series = numbers(rng.randint(8, 10))
        series[rng.randint(1, 6)] = np.nan
        return series

    make = {
        "graphs": graph,
        "molecules": graph,
        "unlabelled": lambda: graph(labelled=False),
        "directed": lambda: graph(directed=True),
        "strings": word,
        "codes": lambda: word(5, 5),
        "tokens": lambda: [word(2, 2) for _ in range(rng.randint(2, 4))],
        "ragged": lambda: numbers(rng.randint(4, 9)),
        "channels": lambda: numbers(rng.randint(4, 9), 2),
        "wide": lambda: numbers(3, 4),
        "gaps": gaps,
        "records": lambda: {"x": numbers(1)[0], "kind": rng.choice("ab"), "name": word()},
    }.get(kind, lambda: numbers(3))
    X = [make() for _ in range(5 if unseen else COUNT)]
    if kind == "frame":
        return pd.DataFrame(X, columns=["a", "b", "c"])
    return np.array(X) if kind in ("vectors", "wide") else X


def results_of(model, kind, methods):
    X = samples(kind, unseen=True)
    return {method: plain(getattr(model, method)(X)) for method in methods}


def length_gap(a, b):
    return abs(len(a) - len(b))


class LoudKnn(spare.KnnClass):
    """A user's subclass, with a constructor and state of its own."""

    def __init__(self, mark="!"):
        super().__init__(k=3)
        self.mark = mark

    def fit(self, X, y):
        self._marks = self.mark * 2
        return super().fit(X, y)

    def predict(self, X):
        return np.char.add(super().predict(X), self._marks)


def learners():
    """Yield (name, kind of sample, model) for each learner on each kind of sample."""
    kinds = "graphs molecules unlabelled strings tokens ragged channels wide vectors frame"
    for kind in kinds.split():
        for model in (
            spare.KnnClass(k=3),
            spare.KnnApprox(weights="distance"),
            spare.SvmClass(),
            spare.SvmApprox(),
            spare.Kmeans(3, random_state=0),
            spare.Bsas(0.6 if kind in ("graphs", "molecules") else 2.5),
            spare.Rlrpa(3),
            spare.Scbc(random_state=0),
            spare.Ucbc(random_state=0),
            spare.DissimilarityRepr(prototypes="k-medoids", n_prototypes=3, random_state=0),
            spare.MinSod(cache_size=5),
        ):
            yield type(model).__name__, kind, model
    for kind in "graphs", "strings", "channels", "gaps", "vectors", "frame":
        yield "AutoClass", kind, spare.AutoClass(budget=0.02, cv=2, random_state=0)
        if kind != "gaps":
            search = spare.GeneticSearch(spare.SvmClass(), cv=2, max_evaluations=3, random_state=0)
            yield "GeneticSearch", kind, search
    yield "AutoApprox", "ragged", spare.AutoApprox(budget=0.02, cv=2, random_state=0)
    yield "MMNet", "frame", spare.MMNet("parc", membership="trapezoidal", pruning="block")
    yield "NuSvm", "strings", spare.SvmClass(nu=0.3)
    for model in spare.Mahalanobis(), spare.Rlse(), spare.FuzzyHyperbox(), spare.PFuzzyMinSod():
        yield f"Kmeans-{type(model).__name__}", "vectors", spare.Kmeans(2, model, random_state=0)


def measures():
    """Yield measures that are fitted alone, and within a learner."""
    edits = spare.BipartiteGED, spare.PGED, spare.BMF, spare.sBMF, spare.TWEC, spare.HGED
    on_graphs = [*edits, spare.GraphCoverage, spare.WeisfeilerLehman]
    kinds = "graphs", "molecules", "unlabelled", "directed"
    chosen = [(cls.__name__, kind, cls()) for cls in on_graphs for kind in kinds]
    chosen += [
        ("refined", "molecules", spare.BipartiteGED(refine=True, normalize=True)),
        ("Attributes", "records", spare.Attributes()),
        ("Hamming", "codes", spare.Hamming()),
        ("Hamming", "vectors", spare.Hamming()),
        ("weighted", "strings", spare.Levenshtein(True, 2, substitutions={("a", "b"): 0.1})),
        ("Dtw", "wide", spare.Dtw()),
        ("window", "channels", spare.Dtw(spare.Minkowski(1), window=1, normalize=True)),
        ("Dtw", "strings", spare.Dtw(spare.Delta())),
        ("CBMF", "ragged", spare.CBMF()),
        ("Complement", "vectors", spare.Complement()),
    ]
    for name, kind, measure in chosen:
        yield f"Knn-{name}", kind, spare.KnnApprox(measure, weights="distance")
        yield name, kind, measure.__sklearn_clone__()


def pipelines():
    knn, dtw = spare.KnnApprox(weights="distance"), spare.Dtw(spare.Attributes())
    for name, kind, *steps in (
        ("scaled", "frame", SimpleImputer(), StandardScaler(), PCA(2), spare.SvmApprox()),
        ("series", "gaps", spare.FillGaps(), spare.ZNormalize(), spare.Differences(), knn),
        ("standardized", "wide", spare.StandardizeChannels(), knn),
        ("seriation", "molecules", spare.EigenSeriation(), knn),
        ("labels", "molecules", spare.EigenSeriation(output="labels"), spare.KnnApprox(dtw)),
        ("embedded", "graphs", spare.DissimilarityRepr(scale=True), LogisticRegression()),
    ):
        yield f"pipeline-{name}", kind, pickle.loads(pickle.dumps(make_pipeline(*steps)))
    yield "set_output", "strings", spare.DissimilarityRepr().set_output(transform="default")


def only_pickled():
    yield "function", "strings", spare.KnnClass(length_gap)
    yield "method", "strings", spare.KnnClass(spare.Levenshtein(normalize=True).diss)
    yield "subclass", "graphs", LoudKnn("?")
    yield "union", "strings", make_union(spare.DissimilarityRepr(), spare.DissimilarityRepr())
    grid = {"measure": [spare.Levenshtein(), spare.Levenshtein(True)], "k": [1, 3]}
    yield "GridSearchCV", "strings", GridSearchCV(spare.KnnClass(), grid, cv=StratifiedKFold(2))
    with config_context(enable_metadata_routing=True):
        routed = spare.KnnClass().set_score_request(sample_weight=True)
    yield "routed", "vectors", routed


def files_of(name, kind, model, savable, protocol):
    final = model[-1] if hasattr(model, "steps") else model
    y = TARGETS if type(final).__name__.endswith("Approx") else CLASSES
    model.note = "kept"
    model.fit(*[samples(kind), y][: 1 if isinstance(model, spare.Representative) else 2])
    methods = [method for method in METHODS.split() if callable(getattr(model, method, None))]
    yield f"{name}.{kind}.pickle", pickle.dumps(model, protocol)
    if savable:
        with tempfile.TemporaryDirectory() as folder:
            spare.save(model, f"{folder}/model")
            yield f"{name}.{kind}.spare", Path(folder, "model").read_bytes()
    yield f"{name}.{kind}.json", json.dumps(results_of(model, kind, methods)).encode()


def checkpointed(folder):
    options = {
        "cv": 2,
        "max_evaluations": 3,
        "random_state": 0,
        "checkpoint": folder / "checkpoint",
    }
    return spare.GeneticSearch(spare.KnnClass(), **options).fit(samples("strings"), CLASSES)


def unfinished_work():
    """Yield the checkpoint of a search, and the files of a matrix that stopped before its end."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        checkpointed(folder)
        index = spare.Levenshtein()._reference("diss", samples("strings"), 1)
        with (
            mock.patch("spare.long_jobs.matrix_file.MOST_VALUES_AT_ONCE", 0),
            mock.patch("spare.long_jobs.matrix_file._write", side_effect=KeyboardInterrupt),
            contextlib.suppress(KeyboardInterrupt),
        ):
            spare.long_jobs.matrix_file.write_matrix(f"{name}/matrix.csv", index, None, False, None)
        for file in sorted(folder.iterdir()):
            yield file.name.replace(".csv", ".npy"), file.read_bytes()


def main():
    if hasattr(spare, "Index"):
        raise SystemExit("Run this under the first release")
    cases = [(*case, True) for case in (*learners(), *measures(), *pipelines())]
    cases += [(*case, False) for case in only_pickled()]
    files = dict(unfinished_work())
    with warnings.catch_warnings(action="ignore"):
        for i, case in enumerate(cases):
            files.update(files_of(*case, protocol=[0, 2, 4][i % 50] if i % 50 < 3 else 5))
    with tarfile.open(ARCHIVE, "w:xz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


if __name__ == "__main__":
    import released_models  # so that pickles name this module, and not __main__

    released_models.main()
