"""`write`, which picks the writer for a path."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from typing import Any
lazy import gzip

import numpy as np

from .._parameters import option
from ..data.columns import is_missing
from ..data.graph import as_graphs
from ..data.intake import kind_of
from ..data.samples import count_of
from ..data.sequences import as_sequences
from ..execution.writing import draft_folder, replacing
from .files import suffix_of
from .table_writers import csv_text, fasta_text, ts_text, ucr_text
lazy from .graph_writers import graphml_text, gxl_text
lazy from .tu_writer import tu_texts

_FORMAT_OF = {"": "tu", "tsv": "ucr", "fa": "fasta"}
_HOLDS = {
    "graphml": ("graphs",),
    "gxl": ("graphs",),
    "tu": ("graphs",),
    "ts": ("sequences", "vectors"),
    "ucr": ("sequences", "vectors"),
    "csv": ("vectors", "labels", "strings", "sequences"),
    "fasta": ("strings",),
}
WRITTEN_FORMATS = tuple(_HOLDS)


def format_to_write(path: str | os.PathLike[str], format: str | None) -> str:
    """Return the format that is given, or else the one that a path's extension names."""
    suffix = suffix_of(os.fspath(path))
    if format is None and _FORMAT_OF.get(suffix, suffix) not in _HOLDS:
        raise ValueError(f"{path}: the formats that can be written are {', '.join(_HOLDS)}")
    given = _FORMAT_OF.get(suffix, suffix) if format is None else str(format).lower()
    return option("format", given, {name: name for name in _HOLDS})


def write(
    X: Any,
    y: Any,
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    columns: Sequence[str] | None = None,
    ids: Sequence[Any] | None = None,
) -> None:
    """Write samples and their classes so that `read` gives them back.

    The result appears whole or not at all. What a format cannot hold is an error.

    Parameters
    ----------
    X : samples of any kind
    y : array-like or None
    path : path
        A file, which may end in ".gz", or without an extension a new or empty folder.
    format : str, optional
        For graphs "graphml", "gxl" or "tu"; for series "ts", "ucr" or "csv"; for vectors, records
        and strings "csv"; for strings also "fasta". By default the extension says, and a folder is
        a TU set. A folder in GraphML or GXL has a file a graph.
    columns : sequence of str, optional
        The names of a matrix's columns in CSV.
    ids : sequence, optional
        A name for each sample, in CSV and FASTA. The other formats have no place for it.

    Examples
    --------
    >>> import tempfile, spare
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write([[0, 1, 2], [5, 4]], ["up", "down"], f"{folder}/two.ts")
    ...     spare.read(f"{folder}/two.ts")[1].tolist()
    ['up', 'down']
    """
    name = os.path.expanduser(path)
    format, kind = format_to_write(name, format), kind_of(X)
    if not count_of(X):
        raise ValueError("There are no samples to write")
    if kind not in _HOLDS[format]:
        fitting = ", ".join(other for other, kinds in _HOLDS.items() if kind in kinds)
        what = {"labels": "records", "sequences": "series"}.get(kind, kind)
        raise ValueError(f"The format {format} cannot hold {what}; these can: {fitting}")
    X = {"graphs": as_graphs, "sequences": as_sequences}.get(kind, lambda X: X)(X)
    classes = _classes(y, count_of(X))
    if ids is not None and len(ids) != count_of(X):
        raise ValueError(f"There are {len(ids)} ids for {count_of(X)} samples")
    names = None if ids is None else list(map(str, ids))
    if format == "tu":
        _write_folder(name, tu_texts(X, classes, os.path.basename(os.path.abspath(name))))
    elif kind == "graphs":
        text_of = graphml_text if format == "graphml" else gxl_text
        if suffix_of(name):
            _write_file(name, text_of(X, classes))
        else:
            each = (text_of(X[i : i + 1], classes and classes[i : i + 1]) for i in range(len(X)))
            _write_folder(name, {f"{i}.{format}": text for i, text in enumerate(each)})
    elif format == "csv":
        _write_file(name, csv_text(X, kind, classes, columns, names))
    elif format == "fasta":
        _write_file(name, fasta_text(X, classes, names))
    else:
        _write_file(name, (ts_text if format == "ts" else ucr_text)(X, classes))


def _classes(y: Any, count: int) -> list[str] | None:
    if y is None:
        return None
    values = np.asarray(y)
    if values.shape != (count,):
        raise ValueError(f"y has the shape {values.shape}, but there are {count} samples")
    classes = [str(value).strip() for value in values.tolist()]
    for i, value in enumerate(np.asarray(y, object).tolist()):
        if is_missing(value) or not classes[i]:
            raise ValueError(f"The class of sample {i} is missing; without classes, pass y=None")
    return classes


def _write_file(path: str, text: str) -> None:
    data = text.encode()
    with replacing(path) as stream:
        stream.write(gzip.compress(data, mtime=0) if path.lower().endswith(".gz") else data)


@contextlib.contextmanager
def _new_folder(path: str) -> Iterator[str]:
    target = os.path.realpath(path)
    if os.path.exists(target) and not (os.path.isdir(target) and not os.listdir(target)):
        raise ValueError(f"{path} exists; this format needs a new or empty folder")
    if not os.path.isdir(os.path.dirname(target)):
        raise ValueError(f"{path}: the folder above it does not exist")
    with draft_folder(os.path.dirname(target)) as draft:
        yield draft
        if os.path.isdir(target):  # it stays, since it may be the working directory
            for name in os.listdir(draft):
                os.rename(os.path.join(draft, name), os.path.join(target, name))
        else:
            os.rename(draft, target)


def _write_folder(path: str, texts: dict[str, str]) -> None:
    with _new_folder(path) as folder:
        for name, text in texts.items():
            with open(os.path.join(folder, name), "wb") as stream:
                stream.write(text.encode())
