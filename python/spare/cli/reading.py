"""The options of `spare.read` on the command line."""

import argparse
import contextlib
import importlib.util
import os
import re
from collections.abc import Iterator
from typing import Any

lazy import numpy as np
lazy import pandas

import spare

lazy from ..data.columns import Numbers
lazy from ..data.labels import Labels
lazy from ..io.files import suffix_of
lazy from ..io.options import Options, TableForm
lazy from ..io.reading import read_contents

_VALUED = ("format", "class_column", "columns", "categorical", "separator", "decimal", "encoding")
_SWITCHES = ("header", "directed", "stereo", "positions")

FEWEST_MEASUREMENTS = 30
"""From this many rows on, whole numbers that mostly differ are measurements and not classes."""


def _column(text: str) -> str | int:
    return int(text) if re.fullmatch(r"-?[0-9]+", text.strip()) else text.strip()


def _columns(text: str) -> list[str | int]:
    return list(map(_column, text.split(",")))


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how files are read."""
    parser.set_defaults(column_names=None, table_form=None, sample_ids=None)
    add = parser.add_argument_group("reading files").add_argument
    either = argparse.BooleanOptionalAction
    add("--format", help="such as dot, edges, ucr, long, csv or lines; by default the file says")
    add("--class-column", type=_column, metavar="COLUMN", help="a name, or a number from 0")
    add("--columns", type=_columns, metavar="A,B,...", help="a table's columns of values")
    add("--categorical", type=_columns, metavar="A,B,...", help="columns of codes, not quantities")
    add("--header", action=either, help="whether a table has a header")
    add("--separator", type=lambda text: text.replace("\\t", "\t"), metavar="CHARACTER")
    add("--decimal", metavar="MARK", help="the decimal mark, a point or a comma")
    add("--directed", action=either, help="whether an edge list or an adjacency matrix is")
    add("--stereo", action="store_true", default=None, help="molecules with chirality and E or Z")
    add("--positions", action="store_true", default=None, help="molecules with their coordinates")
    add("--encoding", help="of text files; by default utf-8")


def read_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the options of `spare.read` that were given."""
    given = {name: getattr(arguments, name, None) for name in (*_VALUED, *_SWITCHES)}
    return {name: value for name, value in given.items() if value is not None}


@contextlib.contextmanager
def advice_as_flags() -> Iterator[None]:
    """Spell the advice in a reader's message as on the command line."""
    try:
        yield
    except ValueError as error:
        switches, valued = "|".join(_SWITCHES), "|".join(_VALUED)
        message = re.sub(rf"(?<= )({switches})=True", r"--\1", str(error))
        message = re.sub(rf"(?<= )({switches})=False", r"--no-\1", message)
        message = re.sub(
            rf"(?<= )({valued})=(?=(\S?))",
            lambda m: f"--{m[1].replace('_', '-')}" + " " * (m[2] not in ",;"),
            message,
        )
        raise ValueError(message.rstrip()) from None


def read_samples(arguments: argparse.Namespace, path: str) -> tuple[Any, Any]:
    """Read a path with the options given.

    Later tables are read as the first one was, with their columns matched by name. That sets
    `arguments.column_names`, and each call sets `arguments.sample_ids`.
    """
    with advice_as_flags():
        found = read_contents(path, Options(**read_options(arguments), like=arguments.table_form))
    arguments.table_form = arguments.table_form or found.form
    arguments.column_names = arguments.column_names or (found.form and found.form.columns)
    arguments.sample_ids = found.ids
    return found.X, _respelled(found.y, vars(arguments).setdefault("class_spellings", {}))


def _respelled(y: Any, earlier: dict[float, str]) -> Any:
    """Spell a class that is a number as an earlier file did: one tool's 1 is another's 1.0."""
    if y is None:
        return None
    names, codes = np.unique(y, return_inverse=True)
    try:
        value_of = dict(zip(names.tolist(), names.astype(float).tolist(), strict=True))
    except ValueError:
        return y
    if len(set(value_of.values())) < len(value_of):  # 1.1 and 1.10 are two classes here
        return y
    return np.array([earlier.setdefault(value, name) for name, value in value_of.items()])[codes]


def _first_step(model: Any) -> Any:
    while inner := getattr(model, "best_estimator_", None) or getattr(model, "steps", None):
        model = inner[0][1] if isinstance(inner, list) else inner
    return model


def read_for_model(arguments: argparse.Namespace, model: Any, path: str) -> tuple[Any, Any]:
    """Read samples as those were read that a model was fitted on, be it from a file or a frame."""
    first = _first_step(model)
    schema = getattr(first, "_schema", None)
    from_frame = list(getattr(first, "feature_names_in_", ()))
    names = from_frame or getattr(model, "column_names_", None)
    form = getattr(schema, "form", "")
    if form == "molecules":
        vars(arguments).update(dict.fromkeys(getattr(schema, "names", ()), True))
        if suffix_of(path) == "txt" or arguments.columns:
            arguments.format = arguments.format or "smi"
    elif form == "text":
        arguments.table_form = TableForm(names, kind="strings")
    elif names and form != "series":
        kind = "records" if form == "records" or (from_frame and not schema) else "vectors"
        arguments.table_form = TableForm(names, list(getattr(schema, "text", ())), kind)
    X, y = read_samples(arguments, path)
    if form == "vectors" and isinstance(X, Labels) and y is None:
        for name, column in X.columns.items():
            if column.present.any() and not column.numbers.present.any():
                raise ValueError(
                    f"{path}: the model takes numbers, and the column {name!r} has text; "
                    f"if that is the classes, pass --class-column {name!r}"
                )
    if from_frame and isinstance(X, np.ndarray) and X.shape[1] == len(from_frame):
        X = Labels(len(X), {n: Numbers(X[:, [j]], True) for j, n in enumerate(from_frame)})
    if isinstance(X, Labels) and type(first).__module__.startswith("sklearn."):
        X = pandas.DataFrame(X.lists()) if importlib.util.find_spec("pandas") else X.as_matrix()
    return X, y


def save_model(arguments: argparse.Namespace, model: Any) -> None:
    """Write `--save`, with the names of the table's columns for `spare predict`."""
    if arguments.column_names:
        model.column_names_ = arguments.column_names
    spare.save(model, arguments.save)


def _require_y(y: Any, path: str, what: str) -> None:
    if y is None:
        raise ValueError(
            f"{path} gives no {what}; in a table, name their column with --class-column"
        )


def require_classes(y: Any, path: str, training: bool = True) -> None:
    """Refuse a source without classes, and one whose classes are measurements."""
    _require_y(y, path, "classes")
    try:
        values = np.unique(y).astype(float)
    except ValueError:
        return
    fractions = values[np.isfinite(values) & (values != np.floor(values))]
    if len(fractions):
        seen = f"real numbers, such as {fractions[0]:g}"
    elif training and len(y) >= FEWEST_MEASUREMENTS and len(values) > 0.6 * len(y):
        seen = f"{len(values):,} different numbers for {len(y):,} samples"
    else:
        return
    raise ValueError(
        f"{path}: the classes are {seen}. To predict a number use spare regress; to classify, give "
        "the classes names, or pick another --class-column"
    )


def targets_of(y: Any, path: str) -> Any:
    """Return a source's column of targets as finite numbers."""
    _require_y(y, path, "targets")
    for given in dict.fromkeys(y.tolist()):
        with contextlib.suppress(ValueError):
            if "_" not in given and np.isfinite(float(given)):
                continue
        raise ValueError(
            f"{path}: the target {given!r} is no number; for classes use spare classify"
        )
    return y.astype(float)


def sample_names(X: Any, arguments: argparse.Namespace | None = None) -> list[Any]:
    """Name each sample by its id in the file last read, its text, its own file or its position."""
    ids = getattr(arguments, "sample_ids", None)
    if ids is not None and len(ids) == len(X):
        return ids
    if isinstance(X, list):
        return X
    sources = getattr(X, "sources", [])
    if not sources or len(set(sources)) == 1 < len(sources):
        return list(range(len(X)))
    start = os.path.commonpath([os.path.dirname(source) for source in sources])
    return [os.path.relpath(source, start) for source in sources]
