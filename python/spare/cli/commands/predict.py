"""Apply a saved model to a file or folder of samples."""

import argparse
import decimal
from typing import Any

lazy import numpy as np
lazy from sklearn.base import is_classifier, is_regressor

import spare

from ..reading import add_read_arguments, read_for_model, sample_names
from ..supervised import regression_scores
lazy from ...execution.outputs import require_new_outputs
lazy from ...execution.writing import write_csv


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument(
        "model", help="a file from spare classify --save, spare regress --save or spare.save"
    )
    parser.add_argument("path", help="a file or folder of samples")
    parser.add_argument("--out", metavar="FILE", help="write the predictions as CSV")
    parser.add_argument("--probabilities", action="store_true", help="add a column for each class")
    add_read_arguments(parser)


def _quality(model: Any, predicted: Any, y: Any) -> dict[str, Any]:
    """Compare with the file's classes, which are text whatever the model was trained on."""
    if not hasattr(model, "fit") or not (is_classifier(model) or is_regressor(model)):
        return {}
    if predicted.ndim > 1:
        return {}
    if predicted.dtype.kind in "iuf":
        try:
            if is_regressor(model):
                return regression_scores(y.astype(float), predicted)
            # As decimals, which round no whole number, and take 1.0 for 1.
            exact = float if predicted.dtype.kind == "f" else decimal.Decimal
            pairs = zip(predicted.tolist(), y.tolist(), strict=True)
            return {"accuracy": float(np.mean([ours == exact(given) for ours, given in pairs]))}
        except ValueError, decimal.InvalidOperation:
            return {}
    if predicted.dtype.kind == "b":
        predicted, y = np.strings.lower(predicted.astype(str)), np.strings.lower(y)
    return {"accuracy": float(np.mean(predicted.astype(str) == y))}


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    require_new_outputs([arguments.out], [arguments.model, arguments.path])
    model = spare.load(arguments.model)
    if not hasattr(model, "predict"):
        raise ValueError(
            f"{arguments.model} holds a {type(model).__name__}, which does not predict"
        )
    if arguments.probabilities and not hasattr(model, "predict_proba"):
        raise ValueError(
            f"{arguments.model} holds a {type(model).__name__}, which has no probabilities"
        )
    X, y = read_for_model(arguments, model, arguments.path)
    predicted = np.asarray(model.predict(X))
    columns = {"sample": sample_names(X, arguments), "prediction": predicted.tolist()}
    result: dict[str, Any] = {"model": type(model).__name__, "samples": len(X)}
    if y is not None:
        columns["class"] = y.tolist()
        result |= _quality(model, predicted, y)
    if arguments.probabilities:
        shares = model.predict_proba(X).T.tolist()
        columns |= {
            f"p({name})": p for name, p in zip(model.classes_.tolist(), shares, strict=True)
        }
    rows = zip(*columns.values(), strict=True)
    if arguments.out:
        write_csv(arguments.out, [list(columns), *rows])
        return result | {"out": arguments.out}
    return result | {"predictions": [dict(zip(columns, row, strict=True)) for row in rows]}
