"""The options of `spare.read` on the command line."""

import argparse
import os
import re
from typing import Any

import spare

_OPTIONS = ("format", "class_column", "columns", "header", "separator", "decimal", "encoding")


def _column(text: str) -> str | int:
    return int(text) if re.fullmatch(r"-?[0-9]+", text.strip()) else text.strip()


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how files are read."""
    parser.set_defaults(column_names=None)
    add = parser.add_argument_group("reading files").add_argument
    add("--format", help="such as gxl, dot, ts, ucr, csv or lines; by default the extension says")
    add("--class-column", type=_column, metavar="COLUMN", help="a name, or a number from 0")
    add("--columns", type=lambda text: list(map(_column, text.split(","))), metavar="A,B,...")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a table has a header")
    add("--separator", type=lambda text: text.replace("\\t", "\t"), metavar="CHARACTER")
    add("--decimal", metavar="MARK", help="the decimal mark, a point or a comma")
    add("--encoding", help="of text files; by default utf-8")


def save_model(arguments: argparse.Namespace, model: Any) -> None:
    """Write `--save`, with the names of the table's columns for `spare predict`."""
    if arguments.column_names:
        model.column_names_ = arguments.column_names
    spare.save(model, arguments.save)


def read_samples(arguments: argparse.Namespace, path: str) -> tuple[Any, Any]:
    """Read a path with the options given; advice in a message is spelled as on the command line.

    The first table with a header sets `arguments.column_names`; later ones are matched by name.
    """
    given = {name: getattr(arguments, name, None) for name in _OPTIONS}
    try:
        options = {name: value for name, value in given.items() if value is not None}
        X, y, names = spare.read(path, return_columns=True, **options)
        known = arguments.column_names = arguments.column_names or names
        if names and names != known and len(known) > 1 and "columns" not in options:
            X, y = spare.read(path, columns=known, **options)
        return X, y
    except ValueError as error:
        message = str(error).replace("header=True", "--header")
        message = message.replace("header=False", "--no-header")
        pattern = rf"(?<= )({'|'.join(_OPTIONS)})=( ?)"
        message = re.sub(pattern, lambda match: f"--{match[1].replace('_', '-')} ", message)
        raise ValueError(message.rstrip()) from None


def sample_names(X: Any) -> list[Any]:
    """Name each sample by its text, by its own file, or else by its position."""
    if isinstance(X, list):
        return X
    sources = getattr(X, "sources", [])
    if not sources or len(set(sources)) == 1 < len(sources):
        return list(range(len(X)))
    start = os.path.commonpath([os.path.dirname(source) for source in sources])
    return [os.path.relpath(source, start) for source in sources]
