"""Group samples into clusters.

With no option it chooses their number by silhouette. Vectors under the Euclidean distance get
k-means, and all other samples k-medoids.
"""

import argparse
from typing import Any

lazy import numpy as np
lazy from matplotlib.figure import Figure
lazy from sklearn.metrics import adjusted_rand_score
lazy from sklearn.pipeline import make_pipeline

import spare

from ..measures import add_measure_arguments, chosen_measure
from ..reading import (
    add_read_arguments,
    advice_as_flags,
    read_options,
    read_samples,
    sample_names,
    save_model,
)
lazy from ...execution.outputs import require_new_outputs
lazy from ...execution.writing import write_csv
lazy from ...io.tables import read_cells
lazy from ...plot.canvas import write_picture

# The options that each method reads.
METHODS = {
    "kmeans": ("k", "max_k", "cache_size"),
    "kmedoids": ("k", "max_k", "max_samples"),
    "agglomerative": ("k", "max_k", "radius", "linkage"),
    "dbscan": ("radius", "min_samples"),
    "components": ("radius",),
    "bsas": ("theta", "cache_size"),
}


def _number_or_auto(kind: type) -> Any:
    def number(text: str) -> Any:
        return text if text == "auto" else kind(text)

    return number


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    add = parser.add_argument
    add("path", help="a file or folder of samples")
    add("--method", choices=METHODS, help="by default the data and the other options say")
    how = parser.add_mutually_exclusive_group().add_argument
    how("-k", "--k", type=_number_or_auto(int), help="the number of clusters; by default auto")
    how("--radius", type=_number_or_auto(float), help="link samples at most this far apart")
    how("--theta", type=float, help="bsas: a sample this far from all models founds a cluster")
    add("--max-k", type=int, help="the most clusters that auto tries; by default 20")
    add("--linkage", help="agglomerative: average (the default), complete, single, ward, weighted")
    add("--min-samples", type=int, help="dbscan: the neighbours of a core sample; by default 5")
    add("--max-samples", type=int, help="kmedoids: the most samples in a matrix; by default 10000")
    add("--cache-size", type=int, help="kmeans, bsas: samples kept to find a medoid; by default 50")
    add_measure_arguments(parser, "one that suits the samples")
    add("--normalize-text", action="store_true", help="ignore case, accents, marks and word order")
    add("--seed", type=int, default=0, help="the same seed gives the same result")
    add("--out", metavar="CSV", help="write each sample, or a table's own rows, with its cluster")
    add("--save", metavar="MODEL", help="write the clustering to this file")
    add("--plot", metavar="IMAGE", help="draw the silhouettes, the tree and the classes, or sizes")
    add_read_arguments(parser)


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    require_new_outputs([arguments.out, arguments.save, arguments.plot], [arguments.path])
    X, y = read_samples(arguments, arguments.path)
    names = sample_names(X, arguments)
    if isinstance(X, list) and "" in X:
        raise ValueError(
            f"{arguments.path}: the text of sample {names[X.index('')] or X.index('')} is missing "
            f"({X.count('')} in all); remove those rows, or use spare link, which passes over them"
        )
    if arguments.normalize_text:
        if not isinstance(X, list):
            raise ValueError("--normalize-text needs one column of text; spare link takes several")
        X = spare.NormalizeText(sort_words=True).transform(X)
    measure = chosen_measure(arguments, X)
    method, options = _method(arguments, measure)
    result: dict[str, Any] = {
        "samples": len(X),
        "method": method,
        "measure": type(measure).__name__,
    }
    model = None
    if method == "components":
        if arguments.save:
            raise ValueError("--radius alone builds no model to --save; add --min-samples 1")
        labels = measure.components(X, arguments.radius)
    else:
        model = _clusterer(method, options, measure, len(X), arguments.seed).fit(X)
        labels = model.labels_
    result |= _summary(model, labels, y)
    if arguments.out:
        write_csv(arguments.out, _rows(arguments, names, labels.tolist()))
    if arguments.save:
        steps = [spare.NormalizeText(sort_words=True), model]
        save_model(arguments, make_pipeline(*steps) if arguments.normalize_text else model)
    if arguments.plot:
        write_picture(_picture(model, labels, y, names), arguments.plot)
    result["groups"] = _groups(model, labels, names)
    return result | ({"labels": labels.tolist()} if arguments.json else {})


def _method(arguments: argparse.Namespace, measure: Any) -> tuple[str, dict[str, Any]]:
    """Return the method that is named, or else the first that reads all the options, and those."""
    known = dict.fromkeys(name for names in METHODS.values() for name in names)
    given = {name: value for name in known if (value := getattr(arguments, name)) is not None}
    usual = "kmeans" if isinstance(measure, spare.Euclidean) else "kmedoids"
    linked = "dbscan" if arguments.radius == "auto" else "components"
    order = [arguments.method] if arguments.method else [usual, linked, *METHODS]
    method = next((name for name in order if given.keys() <= set(METHODS[name])), None)
    if method is None:
        unread = [name for name in given if name not in METHODS.get(arguments.method, ())]
        flags = " with ".join(f"--{name.replace('_', '-')}" for name in unread)
        subject = f"{arguments.method} does not take" if arguments.method else "No method takes"
        raise ValueError(f"{subject} {flags}")
    if arguments.radius == "auto" and method != "dbscan":
        raise ValueError(f"Only dbscan chooses a radius: give {method} a number")
    if needed := {"components": {"radius"}, "bsas": {"theta"}}.get(method, set()) - given.keys():
        raise ValueError(f"{method} needs --{needed.pop()}")
    return method, given


def _clusterer(method: str, options: dict[str, Any], measure: Any, count: int, seed: int) -> Any:
    if method == "dbscan":
        return spare.Dbscan(measure=measure, **options)
    if method == "agglomerative":
        return spare.Agglomerative(
            measure=measure, threshold=options.pop("radius", None), **options
        )
    runs: dict[str, Any] = {"k": "auto", "n_init": 3, "random_state": seed}
    if method == "kmedoids":
        return spare.Kmedoids(measure=measure, **runs | options)
    medoid = spare.MinSod(measure, options.pop("cache_size", 50))
    model = spare.Centroid(measure) if isinstance(measure, spare.Euclidean) else medoid
    if method == "bsas":
        return spare.Bsas(representative=model, max_clusters=count, **options)
    return spare.Kmeans(representative=model, max_iter=1000, **runs | options)


def _summary(model: Any, labels: Any, y: Any) -> dict[str, Any]:
    summary: dict[str, Any] = {"clusters": int(labels.max()) + 1}
    if hasattr(model, "radius_"):
        summary |= {"noise": int(np.count_nonzero(labels < 0)), "radius": model.radius_}
    if hasattr(model, "inertia_"):
        summary["inertia"] = model.inertia_
    if scores := getattr(model, "silhouettes_", None):
        summary["silhouette"] = max(scores.values())
    if y is not None:
        summary["adjusted_rand_index"] = float(adjusted_rand_score(y, labels))
    return summary


def _groups(model: Any, labels: Any, names: list[Any]) -> list[dict[str, Any]]:
    """Describe the clusters, largest first."""
    clusters, firsts, sizes = np.unique(labels, return_index=True, return_counts=True)
    medoids = getattr(model, "medoid_indices_", None)
    return [
        {"cluster": int(clusters[i]), "size": int(sizes[i]), "first_sample": names[firsts[i]]}
        | ({} if medoids is None else {"medoid": names[medoids[i]]})
        for i in np.argsort(-sizes, kind="stable")
        if clusters[i] >= 0
    ]


def _rows(arguments: argparse.Namespace, names: list[Any], labels: list[int]) -> list[Any]:
    """Return a table's rows as it spells them, or else the samples' names, with the clusters."""
    header, columns = ["sample"], [names]
    if form := arguments.table_form:
        with advice_as_flags():
            cells = read_cells(arguments.path, form.columns or (), **read_options(arguments))
            columns = cells.columns
        header = cells.header or [f"column {j}" for j in range(len(columns))]
    title, taken = "cluster", {name.strip().lower() for name in header}
    while title in taken:
        title = f"new_{title}"
    return [[*header, title], *zip(*columns, labels, strict=True)]


def _picture(model: Any, labels: Any, y: Any, names: list[Any]) -> Any:
    panels = []
    if getattr(model, "silhouettes_", None):
        panels.append(lambda ax: spare.plot.silhouettes(model, ax))
    if len(getattr(model, "linkage_", ())):
        panels.append(lambda ax: spare.plot.dendrogram(model, names, ax=ax))
    if y is not None:
        panels.append(lambda ax: spare.plot.contingency(y, labels, ax))
    if not panels:
        panels.append(lambda ax: _sizes(labels, ax))
    figure = Figure((6 * len(panels), 6), layout="constrained")
    for panel, ax in zip(panels, figure.subplots(1, len(panels), squeeze=False)[0], strict=True):
        panel(ax)
    return figure


def _sizes(labels: Any, ax: Any) -> None:
    sizes = np.sort(np.bincount(labels[labels >= 0]))[::-1]
    ax.stairs(sizes, np.arange(len(sizes) + 1) + 0.5, fill=True)
    ax.locator_params(integer=True)
    ax.set(xlabel="clusters, largest first", ylabel="samples")
