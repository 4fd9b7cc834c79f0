"""Tune a classifier on labelled samples, and score it.

Everything is chosen on the validation set, or else by cross-validation on the training set. The
test set is scored once.
"""

import argparse
from typing import Any

lazy import numpy as np
lazy from sklearn import metrics

import spare

from ..reading import add_read_arguments, require_classes
from ..supervised import Split, SupervisedCommand, add_search_arguments

_OF_ONE_CLASS = {
    "average_precision": ("decision_function", "predict_proba"),
    "f1": "predict",
    "jaccard": "predict",
    "precision": "predict",
    "recall": "predict",
}
"""The scores that need to know the positive class, and what they ask of a model."""


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--train", metavar="PATH", help="the training samples and their classes")
    source.add_argument("--iam", metavar="NAME", help="a set of the IAM collection, with --root")
    parser.add_argument("--root", metavar="DIR", help="the folder of the IAM collection")
    add_search_arguments(parser, "accuracy, balanced_accuracy, f1_macro, roc_auc")
    parser.add_argument(
        "--positive", metavar="CLASS", help="for f1 and the like; by default the second of two"
    )
    add_read_arguments(parser)


class Classify(SupervisedCommand):
    """The command's own parts."""

    classify, usual_score = True, "accuracy"

    def targets(self, y: Any, path: str) -> Any:
        """Refuse measurements."""
        require_classes(y, path, training=path == self.arguments.train)
        return y

    def splits(self) -> list[Any]:
        """Return the splits of the files, or of an IAM set."""
        arguments = self.arguments
        if (arguments.iam is None) != (arguments.root is None):
            raise ValueError("--iam and --root go together")
        if not arguments.iam:
            return super().splits()
        if arguments.valid or arguments.test or arguments.cv is not None:
            raise ValueError("--iam has its own splits, so it takes no --valid, --test or --cv")
        return [Split(*part) for part in spare.datasets.load_iam(arguments.iam, arguments.root)]

    def prepare(self, train: Split) -> dict[str, Any]:
        """A file's classes are text, and scikit-learn would look for the number 1 among them."""
        name, classes = self.score_name, np.unique(train.y).tolist()
        if name not in _OF_ONE_CLASS or (name == "average_precision" and len(classes) > 2):
            if self.arguments.positive is not None:
                raise ValueError(f"--positive goes with --scoring {', '.join(_OF_ONE_CLASS)}")
            return {}
        if len(classes) != 2:
            raise ValueError(f"{name} needs two classes, not {len(classes)}: try {name}_macro")
        positive = classes[1] if self.arguments.positive is None else self.arguments.positive
        if positive not in classes:
            raise ValueError(f"--positive must be {classes[0]!r} or {classes[1]!r}")
        metric, asks = getattr(metrics, f"{name}_score"), _OF_ONE_CLASS[name]
        quiet = {"zero_division": 0} if asks == "predict" else {}
        self.scoring = metrics.make_scorer(
            metric, response_method=asks, pos_label=positive, **quiet
        )
        return {"positive_class": positive}

    def details(self, y: Any, predicted: Any, prefix: str) -> dict[str, Any]:
        """Return the accuracy, and each class's precision, recall and F1."""
        classes = np.union1d(y, predicted)
        columns = metrics.precision_recall_fscore_support(
            y, predicted, labels=classes, average=None, zero_division=0
        )
        rows = [
            {
                "class": name,
                "samples": int(count),
                "precision": precision,
                "recall": recall,
                "f1": f1,
            }
            for name, precision, recall, f1, count in zip(
                *(column.tolist() for column in (classes, *columns)), strict=True
            )
        ]
        return {f"{prefix}_accuracy": float(np.mean(y == predicted)), "classes": rows}


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    return Classify(arguments).run()
