"""Find the samples of a database that are near each query.

Give either --radius or -k. On graphs the default measure is the exact edit distance. With --find,
the database holds long signals, and the matches are stretches of them.
"""

import argparse
import time
import warnings
from typing import Any

lazy import numpy as np

import spare

from ..find import add_find_arguments, find_in_signals
from ..measures import add_measure_arguments, chosen_measure
from ..reading import add_read_arguments, read_samples, sample_names
lazy from ...execution.outputs import require_new_outputs
lazy from ...execution.writing import write_csv

COLUMNS = ("query", "match", "distance")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("queries", metavar="QUERIES", help="a file or folder of samples")
    parser.add_argument("database", metavar="DATABASE", help="the samples to search")
    wanted = parser.add_mutually_exclusive_group(required=True)
    wanted.add_argument("--radius", type=float, metavar="R", help="all matches at most R away")
    wanted.add_argument("-k", type=int, metavar="K", help="the K nearest matches of each query")
    parser.add_argument("--out", metavar="FILE", help="write the matches as CSV")
    add_find_arguments(parser)
    add_measure_arguments(parser, "pged for graphs, and else the one for the kind of sample")
    parser.add_argument("--jobs", type=int, metavar="N", help="threads; by default every core")
    add_read_arguments(parser)


def _search(arguments: argparse.Namespace, index: Any, queries: Any) -> tuple[Any, Any]:
    """Return the index's answer, and the pairs whose exact distance it could not finish."""
    try:
        if arguments.k is None:
            return index.within(queries, arguments.radius), []
        return index.nearest(queries, arguments.k), []
    except spare.WorkLimitError as error:
        if error.result is None:
            raise
        warnings.warn(
            f"{len(error.unfinished):,} pairs reached the work limit and are listed as unfinished, "
            "so a match may be missing or too far; raise it with --set work_limit=N",
            stacklevel=1,
        )
        return error.result, error.unfinished


def _triples(found: Any) -> list[tuple[int, int, float]]:
    """Return query, match and distance, with each query's nearest match first."""
    if isinstance(found, tuple):
        distances, columns = (part.ravel() for part in found)
        rows = np.repeat(np.arange(len(found[0])), found[0].shape[1])
    else:
        distances, columns = found.data, found.indices
        rows = np.repeat(np.arange(found.shape[0]), np.diff(found.indptr))
    order = np.lexsort((columns, distances, rows))
    return list(zip(*(part[order].tolist() for part in (rows, columns, distances)), strict=True))


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    require_new_outputs([arguments.out, arguments.plot], [arguments.queries, arguments.database])
    if arguments.k is not None and arguments.k < 1:
        raise ValueError(f"-k must be at least 1, not {arguments.k}")
    if arguments.radius is not None and not arguments.radius >= 0:
        raise ValueError(f"--radius must be at least 0, not {arguments.radius}")
    if arguments.find:
        return find_in_signals(arguments)
    if arguments.plot or arguments.raw:
        raise ValueError("--plot and --raw go with --find, which searches inside long series")
    database = read_samples(arguments, arguments.database)[0]
    match_names = sample_names(database, arguments)
    queries = read_samples(arguments, arguments.queries)[0]
    query_names = sample_names(queries, arguments)
    if arguments.measure is None and isinstance(database, spare.GraphSet):
        arguments.measure = "pged"
    start = time.perf_counter()
    index = chosen_measure(arguments, database)._reference("diss", database, arguments.jobs)
    found, unfinished = _search(arguments, index, queries)
    matches = [(query_names[i], match_names[j], distance) for i, j, distance in _triples(found)]
    result: dict[str, Any] = {"measure": repr(index.measure), "queries": len(queries)}
    result |= {"database": len(database), "found": len(matches)}
    result["seconds"] = time.perf_counter() - start
    if unfinished:
        result["unfinished"] = [
            {"query": query_names[i], "match": match_names[j], "lower": lower, "upper": upper}
            for i, j, lower, upper in unfinished
        ]
    if arguments.out:
        write_csv(arguments.out, [COLUMNS, *matches])
        return result | {"out": arguments.out}
    return result | {"matches": [dict(zip(COLUMNS, match, strict=True)) for match in matches]}
