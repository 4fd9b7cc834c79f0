"""Compute the matrix of dissimilarities, or of similarities, between samples."""

import argparse
import time
from typing import Any

from ..measures import add_measure_arguments, chosen_measure
from ..reading import add_read_arguments, read_samples
from ..scheduler import add_scheduler_argument, chosen_client
lazy from ...execution.outputs import require_new_outputs
lazy from ...io.matrix_file import files_of, write_matrix
lazy from ...measures.base import Dissimilarity, Role, Similarity

MOST_PRINTED = 1_000_000


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("path", help="the samples of the rows")
    parser.add_argument("other", nargs="?", help="the samples of the columns; by default the same")
    parser.add_argument("--out", metavar="FILE", help="a .npy or .csv file; by default, print")
    parser.add_argument("--resume", action="store_true", help="continue an unfinished --out")
    add_measure_arguments(parser, "the one for the kind of sample")
    parser.add_argument("--similarity", action="store_true", help="for a measure that has both")
    parser.add_argument("--jobs", type=int, metavar="N", help="threads; by default every core")
    add_scheduler_argument(parser)
    add_read_arguments(parser)


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    out = arguments.out
    if out is not None:
        if not out.lower().endswith((".npy", ".csv")):
            raise ValueError(f"--out must end in .npy or .csv, not {out!r}")
        require_new_outputs(files_of(out), [arguments.path, arguments.other])
    elif arguments.resume:
        raise ValueError("--resume needs --out")
    X = read_samples(arguments, arguments.path)[0]
    Y = X if arguments.other is None else read_samples(arguments, arguments.other)[0]
    if out is None and len(X) * len(Y) > MOST_PRINTED:
        raise ValueError(f"{len(X):,} by {len(Y):,} values are too many to print; pass --out")
    measure = chosen_measure(arguments, Y)
    if arguments.similarity and not isinstance(measure, Similarity):
        raise ValueError(f"{type(measure).__name__} has no similarity")
    role: Role = "sim" if arguments.similarity or not isinstance(measure, Dissimilarity) else "diss"
    start = time.perf_counter()
    reference, queries = measure._reference(role, Y, arguments.jobs), None if Y is X else X
    result = {
        "measure": repr(reference.measure),
        "values": "similarities" if role == "sim" else "dissimilarities",
        "rows": len(X),
        "columns": len(Y),
    }
    with chosen_client(arguments) as client:
        if out is None:
            rows = reference.matrix(queries, client=client).tolist()
            return result | {"matrix": rows if arguments.json else _shown(rows)}
        reused = write_matrix(out, reference, queries, arguments.resume, client)
    return result | {"rows_resumed": reused, "seconds": time.perf_counter() - start, "out": out}


def _shown(rows: list[list[float]]) -> list[dict[str, Any]]:
    """Lay out the first ten columns for a terminal."""
    more = {"...": "..."} if len(rows[0]) > 10 else {}
    return [
        {"row": i} | {str(j): value for j, value in enumerate(row[:10])} | more
        for i, row in enumerate(rows)
    ]
