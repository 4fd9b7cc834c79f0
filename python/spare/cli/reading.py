"""The options of `spare.read` on the command line."""

from __future__ import annotations

import argparse
import re
from typing import Any

import spare

_OPTIONS = ("format", "class_column", "columns", "header", "separator", "decimal", "encoding")


def _column(text: str) -> str | int:
    return int(text) if re.fullmatch(r"-?[0-9]+", text.strip()) else text.strip()


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how files are read."""
    add = parser.add_argument_group("reading files").add_argument
    add("--format", help="such as gxl, dot, ts, ucr, csv or lines; by default the extension says")
    add("--class-column", type=_column, metavar="COLUMN", help="a name, or a number from 0")
    add("--columns", type=lambda text: list(map(_column, text.split(","))), metavar="A,B,...")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a table has a header")
    add("--separator", type=lambda text: text.replace("\\t", "\t"), metavar="CHARACTER")
    add("--decimal", metavar="MARK", help="the decimal mark, a point or a comma")
    add("--encoding", help="of text files; by default utf-8")


def read_samples(arguments: argparse.Namespace, path: str) -> tuple[Any, Any]:
    """Read a path with the options given; advice in a message is spelled as on the command line."""
    given = {name: getattr(arguments, name, None) for name in _OPTIONS}
    try:
        return spare.read(path, **{name: v for name, v in given.items() if v is not None})
    except ValueError as error:
        message = str(error).replace("header=True", "--header")
        message = message.replace("header=False", "--no-header")
        pattern = rf"(?<= )({'|'.join(_OPTIONS)})=( ?)"
        message = re.sub(pattern, lambda match: f"--{match[1].replace('_', '-')} ", message)
        raise ValueError(message.rstrip()) from None
