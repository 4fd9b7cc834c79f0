"""Tune a classifier on labelled samples, and score it.

Everything is chosen on the validation set, or else by cross-validation on the training set. The
test set is scored once.
"""

import argparse
import os
import time
from typing import Any

lazy import numpy as np

import spare

from ..measures import add_measure_arguments, chosen_measure, settings_of
from ..reading import add_read_arguments, read_samples, require_classes, save_model
from ..scheduler import add_scheduler_argument, chosen_client
lazy from ...data.samples import take
lazy from ...execution.outputs import require_new_outputs
lazy from ...search.folds import make_folds
lazy from ...search.planning import plan

type Labelled = tuple[Any, Any]


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--train", metavar="PATH", help="the training samples and their classes")
    source.add_argument("--iam", metavar="NAME", help="a set of the IAM collection, with --root")
    parser.add_argument("--root", metavar="DIR", help="the folder of the IAM collection")
    parser.add_argument("--valid", metavar="PATH", help="the samples to tune on")
    scoring = parser.add_mutually_exclusive_group()
    scoring.add_argument("--test", metavar="PATH", help="the samples to score on")
    scoring.add_argument(
        "--cv", type=int, metavar="K", help="score by K-fold cross-validation, tuning in each fold"
    )
    add_measure_arguments(parser, "the measure and the learner are searched too")
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same result")
    parser.add_argument("--save", metavar="MODEL", help="write the tuned model to this file")
    add_scheduler_argument(parser)
    add_read_arguments(parser)


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    if (arguments.set or arguments.scheduler) and not arguments.measure:
        raise ValueError("--set and --scheduler need --measure")
    require_new_outputs([arguments.save], [arguments.train, arguments.valid, arguments.test])
    train, valid, test = _splits(arguments)
    start = time.perf_counter()
    result: dict[str, Any] = {"training_samples": len(train[1])}
    if arguments.cv is not None:
        result |= _cross_validate(arguments, train)
    if arguments.cv is None or arguments.save:
        search = _tuned(arguments, train, valid)
        tuned_on = "validation" if valid else "cross_validation"
        result["model"] = " ".join(search.best_estimator_.__repr__(N_CHAR_MAX=10**5).split())
        result[f"tuned_on_{tuned_on}_accuracy"] = search.best_score_
        if test:
            result |= {"test_samples": len(test[1]), "test_accuracy": search.score(*test)}
        if arguments.save:
            save_model(arguments, search.best_estimator_)
            result["saved"] = arguments.save
        if hasattr(search, "leaderboard_"):
            result["leaderboard"] = list(search.leaderboard_)
    return result | {"seconds": round(time.perf_counter() - start, 1)}


def _splits(arguments: argparse.Namespace) -> list[Any]:
    if (arguments.iam is None) != (arguments.root is None):
        raise ValueError("--iam and --root go together")
    if arguments.iam:
        if arguments.valid or arguments.test or arguments.cv is not None:
            raise ValueError("--iam has its own splits, so it takes no --valid, --test or --cv")
        return list(spare.datasets.load_iam(arguments.iam, arguments.root))
    if arguments.cv is not None and arguments.valid:
        raise ValueError("--cv tunes inside each fold, so it takes no --valid")
    paths = arguments.train, arguments.valid, arguments.test
    splits = [path and _read(arguments, path) for path in paths]
    if arguments.test:
        files = [_files(path, split) for path, split in zip(paths, splits, strict=True)]
        seen = {*files[0], *files[1]}
        if count := sum(file in seen for file in files[2]):
            raise ValueError(
                f"{count} test samples come from the same files as training or validation samples"
            )
    return splits


def _read(arguments: argparse.Namespace, path: str) -> Labelled:
    X, y = read_samples(arguments, path)
    require_classes(y, path, training=path == arguments.train)
    return X, y


def _files(path: str | None, split: Any) -> list[str]:
    if not path:
        return []
    sources = getattr(split[0], "sources", [None] * len(split[1]))
    return [os.path.realpath(source or path) for source in sources]


def _tuned(arguments: argparse.Namespace, train: Labelled, valid: Labelled | None) -> Any:
    if arguments.measure is None:
        return spare.AutoClass(random_state=arguments.seed).fit(*train, validation=valid)
    knn = spare.KnnClass(chosen_measure(arguments, train[0]))
    fixed, space = plan(knn, None, *train)
    for name in settings_of(arguments):
        space = {k: v for k, v in space.items() if not f"{k}__".startswith(f"measure__{name}__")}
    search = spare.GeneticSearch(knn.set_params(**fixed), space, random_state=arguments.seed)
    with chosen_client(arguments) as client:
        return search.set_params(client=client).fit(*train, validation=valid)


def _cross_validate(arguments: argparse.Namespace, data: Labelled) -> dict[str, Any]:
    X, y = data
    scores = [
        _tuned(arguments, (take(X, train), y[train]), None).score(take(X, test), y[test])
        for train, test in make_folds(arguments.cv, y, True, arguments.seed)
    ]
    return {
        "cv_accuracy": float(np.mean(scores)),
        "cv_deviation": float(np.std(scores, ddof=1)),
        "fold_accuracies": scores,
    }
