"""Write a data set in another format.

The extension of OUT names the format: .graphml, .gxl, .ts, .tsv (UCR), .csv or .fasta. Without one,
OUT is a new folder that holds a TU set, or with --to graphml or --to gxl a file for each graph.
"""

import argparse
import os
import warnings
from typing import Any

import spare

from ..reading import add_read_arguments, read_samples
lazy from ...execution.outputs import require_new_outputs
lazy from ...io.files import suffix_of
lazy from ...io.writing import format_to_write


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("path", help="a file or folder of samples")
    parser.add_argument("out", metavar="OUT", help="the file or folder to write")
    parser.add_argument("--to", metavar="FORMAT", help="graphml, gxl, tu, ts, ucr, csv or fasta")
    add_read_arguments(parser)


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    out = os.path.expanduser(arguments.out)
    format = format_to_write(out, arguments.to)
    folder = format == "tu" or (format in ("graphml", "gxl") and not suffix_of(out))
    if not (folder and os.path.isdir(out)):  # which the writer fills only if it is empty
        require_new_outputs([out.rstrip(os.sep)], [arguments.path])
    with warnings.catch_warnings():
        if format in ("csv", "fasta"):  # which keep the ids
            warnings.filterwarnings("ignore", ".*left out the column '[^']*', which identifies")
        X, y = read_samples(arguments, arguments.path)
    spare.write(X, y, out, format=format, columns=arguments.column_names, ids=arguments.sample_ids)
    classes = {} if y is None else {"classes": len(set(y.tolist()))}
    return {"samples": len(X)} | classes | {"format": format, "out": arguments.out}
