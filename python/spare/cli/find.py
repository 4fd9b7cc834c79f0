"""`spare search --find`: the best matches of short series inside long ones."""

import argparse
import contextlib
import time
from typing import Any

lazy import numpy as np
lazy from matplotlib.figure import Figure

import spare

from .measures import chosen_measure
from .reading import read_samples, sample_names
lazy from ..data.schema import Schema
lazy from ..execution.writing import write_csv
lazy from ..plot.canvas import write_picture

COLUMNS = ("query", "signal", "start", "end", "distance")


def add_find_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of a search inside signals."""
    add = parser.add_argument_group("inside long series").add_argument
    add("--find", action="store_true", help="match stretches of the database's series")
    add("--raw", action="store_true", help="compare the values as they are, not z-normalised")
    add("--plot", metavar="FILE", help="draw the first query's matches in its best signal")


def _read_series(arguments: argparse.Namespace, path: str) -> tuple[Any, list[Any]]:
    """Return a file's series and their names.

    A table of numbers is one series, with a row per step. Its column `time` is no channel.
    """
    X = read_samples(arguments, path)[0]
    if isinstance(X, spare.SequenceSet) and len(X):
        return X, sample_names(X, arguments)
    if isinstance(X, list):  # the lines of a text file
        with contextlib.suppress(ValueError):
            X = np.array(X, float)[:, None]
    if not isinstance(X, np.ndarray):
        raise ValueError(
            f"{path} holds neither series nor a table of numbers; choose a table's channels with "
            "--columns"
        )
    names = [name.casefold() for name in arguments.column_names or ()]
    if "time" in names and len(names) == X.shape[1] > 1:
        clock = names.index("time")
        if (np.diff(X[:, clock]) < 0).any():
            raise ValueError(f"{path} is not in the order of its column of times; sort it first")
        X = np.delete(X, clock, axis=1)
    if 1 < len(X) <= X.shape[1]:
        raise ValueError(
            f"{path} has {len(X)} rows of {X.shape[1]} numbers, which may be steps or series. Give "
            "a single series, or write these in long format or as a .ts file"
        )
    return spare.SequenceSet([X.T if len(X) == 1 else X], layout="channels_last"), [0]


def find_in_signals(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return each query's `-k` best matches over all the signals."""
    if arguments.k is None:
        raise ValueError("--find takes -k, not --radius")
    signals, signal_names = _read_series(arguments, arguments.database)
    queries, query_names = _read_series(arguments, arguments.queries)
    queries = Schema.of(signals, signals).conform(queries)
    measure = chosen_measure(arguments, signals)
    if not hasattr(measure, "find"):
        raise ValueError(f"--find needs a distance on series, such as dtw, not {arguments.measure}")
    began, rows = time.perf_counter(), []
    for q, query in enumerate(queries):
        found = []
        for s, signal in enumerate(signals):
            try:
                matches = measure.find(
                    query, signal, arguments.k, not arguments.raw, arguments.jobs
                )
            except ValueError as error:
                raise ValueError(
                    f"Query {query_names[q]} in signal {signal_names[s]}: {error}"
                ) from None
            found += [(float(d), s, int(start)) for d, start in zip(*matches, strict=True)]
        rows += [(q, s, at, at + len(query), d) for d, s, at in sorted(found)[: arguments.k]]
    result: dict[str, Any] = {"measure": repr(measure), "queries": len(queries)}
    result |= {"signals": len(signals), "found": len(rows), "seconds": time.perf_counter() - began}
    if arguments.plot:
        best = rows[0][1]
        *_, starts, _, distances = zip(*(row for row in rows if row[:2] == (0, best)), strict=True)
        figure = Figure(figsize=(9, 5), layout="constrained")
        drawn = distances, starts
        spare.plot.matches(queries[0], signals[best], drawn, 0, not arguments.raw, figure)
        write_picture(figure, arguments.plot)
        result["picture"] = arguments.plot
    named = [(query_names[q], signal_names[s], *rest) for q, s, *rest in rows]
    if arguments.out:
        write_csv(arguments.out, [COLUMNS, *named])
        return result | {"out": arguments.out}
    return result | {"matches": [dict(zip(COLUMNS, row, strict=True)) for row in named]}
