"""The option that spreads a command's work over a Dask cluster."""

import argparse
import contextlib
from typing import Any

lazy from ..execution.cluster import connect


def add_scheduler_argument(parser: argparse.ArgumentParser) -> None:
    """Add `--scheduler`."""
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="spread the work over this Dask scheduler's workers"
    )


def chosen_client(arguments: argparse.Namespace) -> contextlib.AbstractContextManager[Any]:
    """Return a context that gives a client of `--scheduler`, or None without that option."""
    if arguments.scheduler is None:
        return contextlib.nullcontext()
    return connect(arguments.scheduler)
