"""The names in a header that say what a table holds."""

import re

from ..data.frames import is_smiles_name
from .cells import Cells

END_NAMES = ("source", "target"), ("src", "dst"), ("from", "to"), ("node1", "node2")

_ID_NAMES = ("id", "series", "instance", "instances", "case", "recording")
_TIME_NAMES = (
    "time",
    "timestamp",
    "timepoint",
    "timepoints",
    "t",
    "step",
    "datetime",
    "date",
    "ds",
)
_IDENTIFIER = re.compile(r"(?i:(?:.*[ _.-])?(?:id|uuid)|rowid|unnamed: \d+(?:\.\d+)?)|.*[a-z]I[dD]")


def first_named(cells: Cells, names: tuple[str, ...]) -> int | None:
    """Return the column with the first of these names that the header has."""
    return next((j for name in names for j in cells.find([name])), None)


def is_identifier_name(name: str) -> bool:
    """Tell whether a header is like id, user_id or PassengerId."""
    return bool(_IDENTIFIER.fullmatch(name))


def end_columns(cells: Cells) -> tuple[int, int] | None:
    """Return the columns that the header names as the two ends of edges."""
    for names in END_NAMES:
        tails, heads = (cells.find([name]) for name in names)
        if len(tails) == len(heads) == 1:
            return tails[0], heads[0]
    return None


def smiles_column(cells: Cells) -> int | None:
    """Return the column called SMILES, or else the first whose name ends so."""
    found = [j for j, name in enumerate(cells.header or ()) if is_smiles_name(name)]
    return next(iter(cells.find(["smiles"]) or found), None)


def key_columns(cells: Cells) -> tuple[int, int] | None:
    """Return the columns that the header names as each row's series and time."""
    owner, time = first_named(cells, _ID_NAMES), first_named(cells, _TIME_NAMES)
    if owner is None:
        owner = next((j for j, n in enumerate(cells.header or ()) if is_identifier_name(n)), None)
    return None if owner is None or time is None else (owner, time)


def is_long(cells: Cells, keys: tuple[int, int]) -> bool:
    """Tell whether some id has several rows; with one each, the time is a value like any other."""
    starts = [row.cells[keys[0] : keys[0] + 1] for row in cells.head]
    return starts[:1] == starts[1:2] or len(set(cells.column(keys[0]))) < len(cells.lines)
