"""Tune a model that predicts a number for each sample, and score it.

Everything is chosen on the validation set, or else by cross-validation on the training set. The
test set is scored once. In a table, --class-column names the column to predict.
"""

import argparse
from typing import Any

from ..reading import add_read_arguments, targets_of
from ..supervised import SupervisedCommand, add_search_arguments, regression_scores


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument(
        "--train", required=True, metavar="PATH", help="the training samples and their numbers"
    )
    add_search_arguments(parser, "r2, neg_mean_absolute_error")
    add_read_arguments(parser)


class Regress(SupervisedCommand):
    """The command's own parts."""

    classify, usual_score = False, "r2"

    def targets(self, y: Any, path: str) -> Any:
        """Read numbers."""
        return targets_of(y, path)

    def details(self, y: Any, predicted: Any, prefix: str) -> dict[str, Any]:
        """Return R² and the typical errors."""
        scores = regression_scores(y, predicted)
        return {f"{prefix}_{name}": score for name, score in scores.items()}


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    return Regress(arguments).run()
