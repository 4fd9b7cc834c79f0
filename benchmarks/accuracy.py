"""Test accuracy on the IAM, UCR and TU sets, with every choice made without the test samples.

Usage: python benchmarks/accuracy.py DATA METHOD [--sets NAME ...] [--seeds N] [--budget SECONDS]

A name is an IAM set, or a folder in DATA/series, DATA/ucr or DATA/tu; "series" and "tu" stand for
all of theirs. A TU set has no splits, so the whole search runs inside each of ten folds.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedKFold

import spare

SETS = "letter-low", "letter-med", "letter-high", "aids", "fingerprint", "coil-del"


def tuned_knn(measure):
    return lambda seed, budget: spare.GeneticSearch(
        spare.KnnClass(getattr(spare, measure)()), random_state=seed
    )


METHODS = {
    "coverage": tuned_knn("GraphCoverage"),
    "bipartite": tuned_knn("BipartiteGED"),
    "auto": lambda seed, budget: spare.AutoClass(budget, random_state=seed),
}


def splits(data, name):
    """Return triples of a training set, a validation set or None, and a test set."""
    for folder in data / "series" / name, data / "ucr" / name:
        if folder.is_dir():
            files = (next(folder.glob(f"{name}_{part}.ts*")) for part in ("TRAIN", "TEST"))
            train, test = map(spare.read, files)
            return [(train, None, test)]
    if (data / "tu" / name).is_dir():
        X, y = spare.read(data / "tu" / name)
        folds = StratifiedKFold(10, shuffle=True, random_state=0).split(y, y)
        return [((X[train], y[train]), None, (X[test], y[test])) for train, test in folds]
    return [spare.datasets.load_iam(name, data / "iam")]


def names_in(data, given):
    for name in given:
        if name in ("series", "tu"):
            yield from sorted(path.name for path in (data / name).iterdir() if path.is_dir())
        else:
            yield name


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("method", choices=METHODS)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--budget", type=float, default=spare.AutoClass().budget)
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "To keep to its time and memory")
    print("| Set | Mean, % | Each seed | Processor seconds a search |\n|---|---|---|---|")
    means = []
    for name in names_in(arguments.data, arguments.sets):
        parts, scores = splits(arguments.data, name), []
        start = time.process_time()
        for seed in range(arguments.seeds):
            search = METHODS[arguments.method](seed, arguments.budget)
            folds = [
                search.fit(*train, validation=valid).score(*test) for train, valid, test in parts
            ]
            scores.append(100 * np.mean(folds))
        seconds = (time.process_time() - start) / arguments.seeds / len(parts)
        means.append(np.mean(scores))
        each = ", ".join(f"{score:.1f}" for score in scores)
        print(f"| {name} | {means[-1]:.2f} | {each} | {seconds:.0f} |", flush=True)
    print(f"| Mean | {np.mean(means):.2f} | | |")


if __name__ == "__main__":
    main()
