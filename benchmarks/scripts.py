"""The peers of the commands: whole scripts, each of which imports only what it needs.

Usage: python scripts.py FUNCTION ARGUMENT...

Each prints, as JSON, the entries of the command's own result that must be equal.
"""

import json
import sys


def table(path):
    import numpy as np

    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    return rows[:, :-1], rows[:, -1]


def series(path):
    import numpy as np

    rows = np.loadtxt(path)
    return rows[:, 1:].copy(), rows[:, 0]


def lines(path):
    with open(path) as file:
        return file.read().split()


def info_table(path):
    import numpy as np

    X, y = table(path)
    classes = {f"{c:g}": int(n) for c, n in zip(*np.unique(y, return_counts=True), strict=True)}
    return {"samples": len(X), "dimension": X.shape[1], "classes": classes}


def info_graphs(path):
    import os
    from collections import Counter, defaultdict
    from xml.etree import ElementTree

    entries = [entry for entry in ElementTree.parse(path).iter() if entry.get("file")]
    orders, values = [], defaultdict(set)
    for entry in entries:
        tree = ElementTree.parse(os.path.join(os.path.dirname(path), entry.get("file")))
        orders.append(sum(1 for _ in tree.iter("node")))
        for attribute in tree.iter("attr"):
            values[attribute.get("name")].add(attribute[0].text)
    order = {"min": min(orders), "mean": sum(orders) / len(orders), "max": max(orders)}
    return {"classes": Counter(entry.get("class") for entry in entries), "order": order}


def pairwise_series(path, out):
    import numpy as np
    from dtaidistance import dtw

    np.save(out, dtw.distance_matrix_fast(series(path)[0]) ** 2)


def pairwise_names(path, out):
    import numpy as np
    from rapidfuzz import distance, process

    X = lines(path)
    np.save(out, process.cdist(X, X, scorer=distance.Levenshtein.distance, dtype=float, workers=-1))


def cluster_names(path, radius):
    from rapidfuzz import distance, process
    from scipy.sparse import csgraph, csr_array

    X, radius = lines(path), int(radius)
    scorer = distance.Levenshtein.distance
    D = process.cdist(X, X, scorer=scorer, score_cutoff=radius, dtype="u1", workers=-1)
    return {"clusters": int(csgraph.connected_components(csr_array(radius >= D))[0])}


def cluster_table(path, k):
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_rand_score

    X, y = table(path)
    labels = KMeans(int(k), n_init=3, random_state=0).fit_predict(X)
    adjusted_rand_score(y, labels)
    return {"clusters": len(set(labels.tolist()))}


def grid_search(regression=False):
    """The search that one would write by hand for vectors."""
    from sklearn import model_selection, neighbors, pipeline, preprocessing, svm

    machine = svm.SVR() if regression else svm.SVC()
    knn = neighbors.KNeighborsRegressor() if regression else neighbors.KNeighborsClassifier()
    grid = [
        {"model": [machine], "model__C": [0.1, 1, 10, 100], "model__gamma": [0.001, 0.01, 0.1, 1]},
        {"model": [knn], "model__n_neighbors": [1, 3, 5, 9], "model__p": [1, 2]},
    ]
    steps = pipeline.Pipeline([("scale", preprocessing.StandardScaler()), ("model", knn)])
    return model_selection.GridSearchCV(steps, grid)


def classify_table(train, test):
    grid_search().fit(*table(train)).score(*table(test))


def classify_series(train, test):
    """Choose the window of 1-NN by leaving one out."""
    import numpy as np
    from dtaidistance import dtw

    X, y = series(train)

    def score(window):
        D = dtw.distance_matrix_fast(X, window=window)
        np.fill_diagonal(D, np.inf)
        return np.mean(y[D.argmin(axis=1)] == y)

    windows = np.unique(np.geomspace(1, X.shape[1], 10).astype(int)).tolist()
    predict_series(train, test, max(windows, key=score))


def predict_series(train, test, window=None):
    import numpy as np
    from dtaidistance import dtw

    (X, y), (queries, truth) = series(train), series(test)
    block = (0, len(queries)), (len(queries), len(queries) + len(X))
    D = dtw.distance_matrix_fast(np.vstack([queries, X]), block=block, compact=True, window=window)
    return {"accuracy": np.mean(y[np.reshape(D, (len(queries), -1)).argmin(axis=1)] == truth)}


def predict_table(model, path):
    import pickle

    X, y = table(path)
    with open(model, "rb") as file:
        return {"accuracy": (pickle.load(file).predict(X) == y).mean()}


def match_exactly(*paths):
    import networkx as nx

    *_, (_, _, cost) = nx.optimize_edit_paths(*map(nx.read_graphml, paths), node_match=dict.__eq__)
    return {"cost": cost}


def match_by_assignment(*paths):
    """Only the map between the vertices, by their labels and degrees."""
    import networkx as nx
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    graphs = list(map(nx.read_graphml, paths))
    labels = ([label for _, label in g.nodes(data="symbol")] for g in graphs)
    degrees = ([degree for _, degree in g.degree] for g in graphs)
    linear_sum_assignment(np.not_equal.outer(*labels) + np.abs(np.subtract.outer(*degrees)) / 2)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:]) or {}))
