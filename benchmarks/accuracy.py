"""Test accuracy on the IAM or UCR splits, with every choice made on training and validation data.

Usage: python benchmarks/accuracy.py DATA METHOD [--sets NAME ...] [--seeds N]
"""

import argparse
import time
from pathlib import Path

import numpy as np

import spare

SETS = "letter-low", "letter-med", "letter-high", "aids", "fingerprint", "coil-del"


def tuned_knn(measure):
    return lambda seed: spare.GeneticSearch(
        spare.KnnClass(getattr(spare, measure)()), random_state=seed
    )


METHODS = {
    "coverage": tuned_knn("GraphCoverage"),
    "bipartite": tuned_knn("BipartiteGED"),
    "auto": lambda seed: spare.AutoClass(random_state=seed),
}


def load(data, name):
    folder = data / "ucr" / name
    if not folder.is_dir():
        return spare.datasets.load_iam(name, data / "iam")
    train, test = (spare.read(folder / f"{name}_{part}.ts") for part in ("TRAIN", "TEST"))
    return train, None, test


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("method", choices=METHODS)
    parser.add_argument("--sets", nargs="+", default=SETS, help="IAM names, or UCR folders")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    print("| Set | Mean, % | Each seed | Seconds a run |\n|---|---|---|---|")
    for name in arguments.sets:
        train, valid, test = load(arguments.data, name)
        start = time.perf_counter()
        scores = [
            100 * METHODS[arguments.method](seed).fit(*train, validation=valid).score(*test)
            for seed in range(arguments.seeds)
        ]
        seconds = (time.perf_counter() - start) / arguments.seeds
        each = ", ".join(f"{score:.1f}" for score in scores)
        print(f"| {name} | {np.mean(scores):.2f} | {each} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
