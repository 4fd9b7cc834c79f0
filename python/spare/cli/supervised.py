"""What `spare classify` and `spare regress` share: their splits, their search and its scores."""

import abc
import argparse
import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

lazy import numpy as np
lazy from sklearn.base import clone
lazy from sklearn.metrics import get_scorer_names

import spare

from .measures import add_measure_arguments, chosen_measure, settings_of
from .reading import advice_as_flags, read_options, read_samples, save_model
from .scheduler import add_scheduler_argument, chosen_client
lazy from ..data.samples import take
lazy from ..execution.outputs import require_new_outputs
lazy from ..io.options import Options
lazy from ..io.table_columns import class_position, value_columns
lazy from ..io.tables import read_cells
lazy from ..search.costs import Sizes, matrix_seconds
lazy from ..search.folds import make_folds
lazy from ..search.planning import plan
lazy from ..search.trials import weighted_score


def add_search_arguments(parser: argparse.ArgumentParser, scores: str) -> None:
    """Add the options of both commands; `scores` gives examples for `--scoring`."""
    add = parser.add_argument
    add("--valid", metavar="PATH", help="the samples to tune on")
    judged = parser.add_mutually_exclusive_group()
    judged.add_argument("--test", metavar="PATH", help="the samples to score on")
    judged.add_argument(
        "--cv", type=int, metavar="K", help="score by K-fold cross-validation, tuning in each fold"
    )
    add(
        "--groups",
        metavar="COLUMN|FILE",
        help="keep samples of one group in one fold: a column of the training table, or a file "
        "with a line for each training sample",
    )
    add("--scoring", metavar="NAME", help=f"the scikit-learn score to choose by: {scores}, ...")
    add("--budget", type=float, metavar="SECONDS", help="of one core, for each search; 150")
    add("--jobs", type=int, metavar="N", help="threads; by default every core")
    add_measure_arguments(parser, "the measure and the learner are searched too")
    add("--seed", type=int, default=0, help="the same seed gives the same result")
    add("--save", metavar="MODEL", help="write the tuned model to this file")
    add_scheduler_argument(parser)


@dataclass
class Split:
    """Samples with their targets, and perhaps their groups."""

    X: Any
    y: Any
    groups: Any = None

    def __getitem__(self, rows: Any) -> Split:
        groups = None if self.groups is None else self.groups[rows]
        return Split(take(self.X, rows), self.y[rows], groups)


class SupervisedCommand(abc.ABC):
    """Reads the splits, searches, scores and saves."""

    classify: bool
    usual_score: str

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.score_name = arguments.scoring or self.usual_score
        self.scoring: Any = arguments.scoring

    @abc.abstractmethod
    def targets(self, y: Any, path: str) -> Any:
        """Check what a file gives to predict."""

    @abc.abstractmethod
    def details(self, y: Any, predicted: Any, prefix: str) -> dict[str, Any]:
        """Describe held-out predictions; `prefix` says which they are."""

    def prepare(self, train: Split) -> dict[str, Any]:
        """Settle what depends on the training set, and return what to report of that."""
        return {}

    def splits(self) -> list[Any]:
        """Return the training, validation and test splits, or None for those not given."""
        arguments = self.arguments
        if arguments.cv is not None and arguments.valid:
            raise ValueError("--cv tunes inside each fold, so it takes no --valid")
        groups = self._groups()
        paths = arguments.train, arguments.valid, arguments.test
        splits: list[Any] = [path and self._read(path) for path in paths]
        if groups is not None and len(groups) != len(splits[0].y):
            raise ValueError(
                f"--groups gives {len(groups):,} groups for {len(splits[0].y):,} training samples; "
                "unless a sample is a row, name a file with a line for each"
            )
        splits[0].groups = groups
        if arguments.test:
            files = [_files(path, split) for path, split in zip(paths, splits, strict=True)]
            seen = {*files[0], *files[1]}
            if count := sum(file in seen for file in files[2]):
                raise ValueError(
                    f"{count} test samples come from the same files as training or validation "
                    "samples"
                )
        return splits

    def _read(self, path: str) -> Split:
        X, y = read_samples(self.arguments, path)
        return Split(X, self.targets(y, path))

    def _groups(self) -> Any:
        """Read the groups. Their column is then no feature, in any split."""
        arguments = self.arguments
        if arguments.groups is None:
            return None
        if os.path.isfile(path := os.path.expanduser(arguments.groups)):
            groups = Path(path).read_text(arguments.encoding or "utf-8-sig").rstrip().splitlines()
        elif not os.path.isfile(os.path.expanduser(arguments.train)):
            raise ValueError(f"--groups: there is no file {path}, and --train names no table")
        else:
            given = arguments.groups
            column = int(given) if given.removeprefix("-").isdecimal() else given
            with advice_as_flags():
                names = [column] if isinstance(column, str) else []
                cells = read_cells(arguments.train, names, **read_options(arguments))
                options, position = Options(**read_options(arguments)), cells.position(column)
                target = class_position(cells, options, [position])
                if target == position:
                    raise ValueError("--groups names the column to predict")
                features = value_columns(cells, options, [position, target])[0]
            arguments.columns = [(cells.header and cells.header[j]) or j for j in features]
            groups = cells.column(position)
        groups = [group.strip() for group in groups]
        if "" in groups:
            raise ValueError(f"--groups: training sample {groups.index('')} has no group")
        return np.array(groups)

    def run(self) -> dict[str, Any]:
        """Run the command."""
        arguments = self.arguments
        if arguments.set and not arguments.measure:
            raise ValueError("--set needs --measure")
        if arguments.groups and (arguments.valid or not arguments.train):
            raise ValueError("--groups is for cross-validation, so it takes no validation set")
        if arguments.budget is not None and not 0 < arguments.budget < float("inf"):
            raise ValueError("--budget must be a positive number of seconds")
        if arguments.scoring and arguments.scoring not in get_scorer_names():
            raise ValueError(f"--scoring must be one of {', '.join(get_scorer_names())}")
        inputs = [arguments.train, arguments.valid, arguments.test, arguments.groups]
        require_new_outputs([arguments.save], inputs)
        train, valid, test = self.splits()
        start = time.perf_counter()
        result: dict[str, Any] = {"training_samples": len(train.y)} | self.prepare(train)
        with chosen_client(arguments) as client:
            if arguments.cv is not None:
                result |= self._cross_validated(train, client)
            if arguments.cv is None or arguments.save:
                result |= self._final(self._tuned(train, valid, client), train, valid, test)
        return result | {"seconds": round(time.perf_counter() - start, 1)}

    def _final(self, search: Any, train: Split, valid: Any, test: Any) -> dict[str, Any]:
        arguments, best = self.arguments, search.best_estimator_
        tuned_on = "tuned_on_validation" if valid else "tuned_on_cross_validation"
        result: dict[str, Any] = {"model": " ".join(best.__repr__(N_CHAR_MAX=10**5).split())}
        result[f"{tuned_on}_{self.score_name}"] = search.best_score_
        if test:
            result["test_samples"] = len(test.y)
            result |= self.details(test.y, search.predict(test.X), "test")
            if self.score_name != self.usual_score:
                result[f"test_{self.score_name}"] = self._score(search, test)
        elif arguments.cv is None:
            result = result | self.details(*self._held_out(search, train, valid), tuned_on) | result
        if arguments.save:
            # The automatic search holds the calibration. A scorer that was made here cannot save.
            search.scoring = self.scoring if isinstance(self.scoring, str) else None
            save_model(arguments, search if arguments.measure is None else best)
            result["saved"] = arguments.save
        if arguments.measure is None:
            result["leaderboard"] = list(search.leaderboard_)
            result |= {"skipped": list(search.skipped_)} if search.skipped_ else {}
        return result

    def _score(self, search: Any, split: Split) -> float:
        return float(
            weighted_score(self.scoring or self.usual_score, search, split.X, split.y, None)
        )

    def _held_out(self, search: Any, train: Split, valid: Split | None) -> tuple[Any, Any]:
        """Return the targets and the predictions that the model was chosen by."""
        if valid:
            return valid.y, search.predict(valid.X)
        if self.arguments.measure is None:
            rows, predicted = search._held_out
            return train.y[rows], predicted
        folds = make_folds(search.cv, train.y, self.classify, self.arguments.seed, train.groups)
        parts = [(train[rows], train[held_out]) for rows, held_out in folds]
        predicted = [clone(search.best_estimator_).fit(a.X, a.y).predict(b.X) for a, b in parts]
        return np.concatenate([part.y for _, part in parts]), np.concatenate(predicted)

    def _tuned(self, train: Split, valid: Split | None, client: Any) -> Any:
        arguments = self.arguments
        options = {"scoring": self.scoring, "random_state": arguments.seed, "client": client}
        if arguments.measure is None:
            options |= {} if arguments.budget is None else {"budget": arguments.budget}
            kind = spare.AutoClass if self.classify else spare.AutoApprox
            search: Any = kind(n_jobs=arguments.jobs, **options)
        else:
            search = self._on_measure(train, valid, options)
        validation = valid and (valid.X, valid.y)
        return search.fit(train.X, train.y, validation=validation, groups=train.groups)

    def _on_measure(self, train: Split, valid: Split | None, options: dict[str, Any]) -> Any:
        arguments = self.arguments
        measure = chosen_measure(arguments, train.X)
        knn = (spare.KnnClass if self.classify else spare.KnnApprox)(measure, n_jobs=arguments.jobs)
        fixed, space = plan(knn, None, train.X, train.y)
        for name in settings_of(arguments):
            given = f"measure__{name}__"
            space = {key: v for key, v in space.items() if not f"{key}__".startswith(given)}
        if arguments.budget is not None:
            sizes = [Sizes.of(measure._samples(split.X)) for split in (train, valid) if split]
            seconds = 0.02 + matrix_seconds(measure, *sizes)
            options["max_evaluations"] = int(np.clip(arguments.budget / seconds, 1, 200))
        return spare.GeneticSearch(knn.set_params(**fixed), space, **options)

    def _cross_validated(self, data: Split, client: Any) -> dict[str, Any]:
        arguments, scores, truths, predictions = self.arguments, [], [], []
        for rows, held_out in make_folds(
            arguments.cv, data.y, self.classify, arguments.seed, data.groups
        ):
            search, test = self._tuned(data[rows], None, client), data[held_out]
            scores.append(self._score(search, test))
            truths.append(test.y)
            predictions.append(search.predict(test.X))
        folds = "fold_accuracies" if self.score_name == "accuracy" else "fold_scores"
        result = {
            f"cv_{self.score_name}": float(np.mean(scores)),
            "cv_deviation": float(np.std(scores, ddof=1)),
            folds: scores,
        }
        details = self.details(np.concatenate(truths), np.concatenate(predictions), "cv")
        return result | details | result


def _files(path: str | None, split: Split) -> list[str]:
    if not path:
        return []
    sources = getattr(split.X, "sources", [None] * len(split.y))
    return [os.path.realpath(source or path) for source in sources]


def regression_scores(y: Any, predicted: Any) -> dict[str, float | None]:
    """Return R², which equal targets do not have, and the typical errors."""
    errors, variance = predicted - y, np.var(y)
    return {
        "r2": float(1 - np.mean(errors**2) / variance) if variance > 0 else None,
        "mean_absolute_error": float(np.mean(np.abs(errors))),
        "root_mean_squared_error": float(np.sqrt(np.mean(errors**2))),
    }
