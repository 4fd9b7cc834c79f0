"""Find the duplicate rows of a table, or each row's match in another table.

Case, accents, punctuation and word order do not count, and an empty value matches nothing.
"""

import argparse
from collections.abc import Iterator
from typing import Any

lazy import numpy as np

from ..reading import advice_as_flags, read_options
lazy from ...clustering.records.linking import NO_MATCH, Links, link
lazy from ...execution.outputs import require_new_outputs
lazy from ...execution.writing import write_csv
lazy from ...io.cells import Cells
lazy from ...io.tables import read_cells

SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    add = parser.add_argument
    add("path", metavar="A", help="a table")
    add("other", metavar="B", nargs="?", help="the table to look A's rows up in; by default A")
    add(
        "--on",
        metavar="COLUMN,...",
        help="the columns to compare, by name or by number from 0. first+last joins two, and "
        "city:exact or name:jaro-winkler chooses a measure other than osa",
    )
    add("--other-on", metavar="COLUMN,...", help="B's names for those columns, if they differ")
    add("--threshold", type=float, default=0.8, help="the least score of a match; 0.8 by default")
    add(
        "--weights",
        type=weights,
        metavar="W,...",
        help="one per column; by default 2 for a key, else 1",
    )
    add(
        "--keys", metavar="COLUMN,...", help="one of these must agree; by default the first of --on"
    )
    add("--out", metavar="CSV", help="write A's rows with their matches and scores to this file")
    add("--jobs", type=int, metavar="N", help="threads; by default every core")
    add = parser.add_argument_group("reading files").add_argument
    add("--header", action=argparse.BooleanOptionalAction, help="whether a table has a header")
    add("--separator", type=lambda text: text.replace("\\t", "\t"), metavar="CHARACTER")
    add("--encoding", help="by default utf-8")


def weights(text: str) -> list[float]:
    """Parse `--weights`."""
    return list(map(float, text.split(",")))


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    require_new_outputs([arguments.out], [arguments.path, arguments.other])
    if arguments.other_on and not arguments.other:
        raise ValueError("--other-on names the columns of a second table, and there is none")
    first = _Table(arguments, arguments.path, arguments.on)
    second = first
    if arguments.other:
        second = _Table(arguments, arguments.other, arguments.other_on or arguments.on)
        if len(second.measures) != len(first.measures):
            raise ValueError(f"--other-on must name {len(first.measures)} columns, as --on does")
    links = link(
        first.columns,
        None if second is first else second.columns,
        first.measures,
        other_on=None if second is first else list(second.measures),
        threshold=arguments.threshold,
        weights=arguments.weights,
        keys=arguments.keys and first.keys(arguments.keys),
        n_jobs=arguments.jobs,
    )
    if arguments.out:
        write_csv(arguments.out, _output(first.cells, second.cells, links))
    matched = np.flatnonzero(links.match != NO_MATCH)
    result: dict[str, Any] = {"rows": len(links.match)}
    if links.group is None:
        result |= {"other_rows": len(second.cells.lines), "matched": len(matched)}
    else:
        result |= {"duplicates": len(matched), "groups": len(np.unique(links.group))}
    result["ambiguous"] = int(links.ambiguous.sum())
    result["keys"] = ["+".join(key) for key in links.keys]
    result |= {"out": arguments.out} if arguments.out else {}
    # The weakest matches are those that show whether the threshold suits.
    weakest = matched[np.argsort(links.score[matched], kind="stable")[:SHOWN]]
    result["matches" if arguments.json else "weakest_matches"] = [
        {
            "line": first.cells.lines[i],
            "value": first.shown(i),
            "match_line": second.cells.lines[links.match[i]],
            "match": second.shown(links.match[i]),
            "score": float(links.score[i]),
        }
        for i in (matched if arguments.json else weakest)
    ]
    return {name: value for name, value in result.items() if value != [] or arguments.json}


class _Table:
    """A file's cells, and the columns of it that are compared."""

    def __init__(self, arguments: argparse.Namespace, path: str, on: str | None) -> None:
        entries = [entry.strip() for entry in on.split(",")] if on else []
        names = {name.strip() for entry in entries for name in entry.rsplit(":", 1)[0].split("+")}
        expected = [name for name in names | set(entries) if not name.isdecimal()]
        options = read_options(arguments)
        if not entries and path.lower().endswith(".txt"):  # a string a line, as `read` takes it
            options = {"separator": "\t", "header": False} | options
        with advice_as_flags():
            self.cells = read_cells(path, expected, **options)
            if not entries and len(self.cells.columns) > 1:
                there = ", ".join(map(self.cells.name, range(min(self.cells.width, 20))))
                raise ValueError(f"{path}: name the columns to compare with --on; it has {there}")
            self.columns: dict[str, list[str]] = {}
            self.measures = dict(map(self._entry, entries or ["0"]))
        if len(self.measures) < len(entries):
            raise ValueError(f"{on} names a column twice")

    def _entry(self, entry: str) -> tuple[tuple[str, ...], str | None]:
        """Parse NAME+NAME:MEASURE. A column whose name has such signs is taken as it stands."""
        measure = None
        if ":" in entry and not self.cells.find([entry.lower()]):
            entry, measure = (part.strip() for part in entry.rsplit(":", 1))
        names = [entry] if self.cells.find([entry.lower()]) else entry.split("+")
        return tuple(self._column(name.strip()) for name in names), measure and measure.lower()

    def _column(self, name: str) -> str:
        by_number = name.isdecimal() and not self.cells.find([name])
        j = self.cells.position(int(name) if by_number else name)
        name = self.cells.name(j)
        if (self.cells.header or []).count(name) > 1:
            name = f"{name} ({j})"
        self.columns[name] = self.cells.columns[j]
        return name

    def keys(self, text: str) -> list[tuple[str, ...]]:
        """Parse `--keys`."""
        keys = [self._entry(entry.strip())[0] for entry in text.split(",")]
        if any(key not in self.measures for key in keys):
            raise ValueError(f"--keys must be among the columns of --on, not {text}")
        return keys

    def shown(self, row: int) -> str:
        """Return a row's compared values."""
        return " | ".join(" ".join(self.columns[n][row] for n in names) for names in self.measures)


def _output(own: Cells, other: Cells, links: Links) -> Iterator[list[Any]]:
    """Yield the header, and then each of the user's rows with the row that it matches."""
    header = list(own.header or map(str, range(own.width)))
    added = ["group"] * (links.group is not None) + ["link_status", "link_score", "link_line"]
    for name in [*added, *(f"match_{other.name(j)}" for j in range(other.width))]:
        while name in header:
            name += "_"
        header.append(name)
    yield header
    others = list(zip(*other.columns, strict=True))
    for i, row in enumerate(zip(*own.columns, strict=True)):
        group = [] if links.group is None else [int(links.group[i])]
        if (j := links.match[i]) == NO_MATCH:
            yield [
                *row,
                *group,
                "ambiguous" if links.ambiguous[i] else "",
                *[""] * (other.width + 2),
            ]
        else:
            score = round(float(links.score[i]), 4)
            yield [*row, *group, "matched", score, other.lines[j], *others[j]]
