"""Test accuracy of the features of series, under one fixed model, on the UCR splits.

Usage: python benchmarks/series_features.py FOLDER [convolutions|quantiles]

Each folder in FOLDER that has NAME_TRAIN.tsv and NAME_TEST.tsv is a set.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import spare

MODELS = {
    "convolutions": make_pipeline(
        spare.RandomConvolutions(random_state=0),
        StandardScaler(),
        RidgeClassifierCV(alphas=np.logspace(-3, 3, 10)),
    ),
    "quantiles": make_pipeline(
        spare.IntervalQuantiles(),
        ExtraTreesClassifier(200, max_features=0.1, criterion="entropy", random_state=0),
    ),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("model", nargs="?", choices=MODELS, default="convolutions")
    arguments = parser.parse_args()
    print("| Set | Accuracy, % |\n|---|---|")
    scores = []
    for path in sorted(arguments.folder.glob("*/*_TRAIN.tsv")):
        train, test = spare.read(path), spare.read(path.with_name(f"{path.parent.name}_TEST.tsv"))
        scores.append(100 * MODELS[arguments.model].fit(*train).score(*test))
        print(f"| {path.parent.name} | {scores[-1]:.1f} |", flush=True)
    print(f"| Mean of {len(scores)} | {np.mean(scores):.2f} |")


if __name__ == "__main__":
    main()
