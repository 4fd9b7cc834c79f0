"""Group samples: into k clusters, by a threshold, or into chains of near duplicates."""

import argparse
from typing import Any

lazy import numpy as np
lazy from sklearn.metrics import adjusted_rand_score

import spare

from ..measures import add_measure_arguments, chosen_measure
from ..reading import add_read_arguments, read_samples, sample_names, save_model
lazy from ...execution.outputs import require_new_outputs
lazy from ...execution.writing import write_csv


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("path", help="a file or folder of samples")
    how = parser.add_mutually_exclusive_group(required=True)
    how.add_argument("-k", "--k", type=int, help="k-means into this many clusters")
    how.add_argument(
        "--theta", type=float, help="BSAS: a sample this far from all founds a cluster"
    )
    how.add_argument(
        "--radius", type=float, help="link the samples that are at most this far apart"
    )
    add_measure_arguments(parser, "one that suits the samples")
    parser.add_argument("--cache-size", type=int, default=50, help="samples kept to find a medoid")
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same result")
    parser.add_argument("--out", metavar="CSV", help="write each sample's cluster to this file")
    parser.add_argument("--save", metavar="MODEL", help="write the clustering to this file")
    add_read_arguments(parser)


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    if arguments.save and arguments.radius is not None:
        raise ValueError("--radius builds no model to --save")
    require_new_outputs([arguments.out, arguments.save], [arguments.path])
    X, y = read_samples(arguments, arguments.path)
    measure = chosen_measure(arguments, X)
    result: dict[str, Any] = {"samples": len(X)}
    if arguments.radius is not None:
        labels = measure.components(X, arguments.radius)
    else:
        model = _clusterer(arguments, measure, len(X)).fit(X)
        labels = model.labels_
        if arguments.k is not None:
            result["inertia"] = model.inertia_
        if arguments.save:
            save_model(arguments, model)
    _, firsts, sizes = np.unique(labels, return_index=True, return_counts=True)
    result["clusters"] = len(sizes)
    if y is not None:
        result["adjusted_rand_index"] = float(adjusted_rand_score(y, labels))
    names = sample_names(X, arguments)
    if arguments.out:
        write_csv(arguments.out, [("sample", "cluster"), *zip(names, labels, strict=True)])
    result["groups"] = [
        {"cluster": int(i), "size": int(sizes[i]), "first_sample": names[firsts[i]]}
        for i in np.argsort(-sizes, kind="stable")
    ]
    return result | ({"labels": labels.tolist()} if arguments.json else {})


def _clusterer(arguments: argparse.Namespace, measure: Any, count: int) -> Any:
    if isinstance(measure, spare.Euclidean):
        representative: Any = spare.Centroid(measure)
    else:
        representative = spare.MinSod(measure, arguments.cache_size)
    if arguments.k is None:
        return spare.Bsas(arguments.theta, representative, max_clusters=count)
    return spare.Kmeans(arguments.k, representative, n_init=3, random_state=arguments.seed)
