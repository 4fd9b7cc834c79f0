"""`read`, which picks the reader for a path."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .._parameters import flag, option
from .cells import split_cells, take_header
from .files import Disk, File, Zip, natural_key, open_zip, suffix_of
from .series import read_ts, read_ucr
from .tables import read_lines, read_table
lazy from .graph_files import (
    GRAPH_READERS,
    class_in_name,
    graph_names,
    is_list,
    read_entries,
    read_graph_folder,
    read_list,
)
lazy from .tu import read_tu, tu_set_of, tu_sets

# The readers of graphs take longer to import than a table to read, so they are imported on use.

_OTHER_SUFFIXES = ("ts", "tsv", "tab", "csv", "data", "txt")


def _formats() -> tuple[str, ...]:
    return (*GRAPH_READERS, "cxl", "tu", "ts", "ucr", "csv", "lines")


@dataclass
class _Options:
    format: str | None
    class_column: str | int | None
    columns: Sequence[str | int] | None
    header: bool | None
    separator: str | None
    decimal: str | None
    names: list[str]
    """Filled with the names of the columns that were read."""

    def for_tables(self) -> list[str]:
        """Name the options given that only a table can use."""
        names = "class_column", "columns", "header", "separator", "decimal"
        return [name for name in names if getattr(self, name) is not None]


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    class_column: str | int | None = None,
    columns: Sequence[str | int] | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
    return_columns: bool = False,
) -> tuple[Any, ...]:
    """Read samples and their classes from a file, a folder or a zip file.

    Parameters
    ----------
    path : path
        Graphs: GXL, a CXL list, DOT, GraphML, GML, node-link JSON, a folder of those, or a TU
        set. Series: .ts, or UCR's .tsv. Vectors: CSV. Strings: .txt, one a line. Any file may be
        gzipped.
    format : str, optional
        "gxl", "cxl", "dot", "graphml", "gml", "json", "tu", "ts", "ucr", "csv" or "lines".
        By default the extension says.
    class_column : str or int, optional
        A table's column of classes. By default, the one called class, label or target.
    columns : sequence of str or int, optional
        A table's columns of values. By default all others, except row names in the first.
    header : bool, optional
        Whether a table has a row of names. Needed only if the file leaves it in doubt.
    separator, decimal : str, optional
        A table's separator and decimal mark, if the file leaves them in doubt.
    encoding : str
        Of a text file. An XML file declares its own.
    return_columns : bool
        Also return the names of a table's columns of values, or None if there are none. Pass
        them as `columns` to read another table in the same order.

    Returns
    -------
    X : GraphSet, SequenceSet, float matrix or list of str
    y : array of str, or None if the source has no classes

    Raises
    ------
    ValueError
        If a file is malformed or ambiguous. The message gives the file, the line and the cause.
    """
    if format is not None:
        format = option("format", str(format).lower(), {name: name for name in _formats()})
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}")
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(f"separator must be one character, not {separator!r}")
    header = None if header is None else flag("header", header)
    columns = [columns] if isinstance(columns, str) else columns
    options = _Options(format, class_column, columns, header, separator, decimal, [])
    X, y = _read_path(os.path.expanduser(path), encoding, options)
    return (X, y, options.names or None) if return_columns else (X, y)


def _read_path(name: str, encoding: str, options: _Options) -> tuple[Any, Any]:
    disk = Disk(encoding)
    os.stat(name)
    if os.path.isdir(name):
        return _read_folder(name, disk, options)
    if suffix_of(name) != "zip":
        return _read_file(File(name, disk), options)
    with open_zip(name) as archive:
        inside = Zip(name, archive, encoding)
        # A zipped folder holds that folder, which is not a class.
        tops = {member.partition("/")[:2] for member in inside.names_below(name)}
        if len(tops) == 1 and (top := tops.pop())[1]:
            name = os.path.join(name, top[0])
        return _read_folder(name, inside, options)


def _refuse_table_options(path: str, options: _Options) -> None:
    if given := options.for_tables():
        raise ValueError(f"{path}: {given[0]} applies to tables only; is it format='csv'?")


def _read_folder(folder: str, disk: Disk, options: _Options) -> tuple[Any, Any]:
    names, format = disk.names_below(folder), options.format
    sets = tu_sets(folder, disk, names) if format in (None, "tu") else {}
    if len(sets) > 1:
        raise ValueError(f"{folder}: holds {len(sets)} TU sets; give the folder of one")
    if sets:
        _refuse_table_options(folder, options)
        return read_tu(*sets.values())
    if format in (*GRAPH_READERS, "cxl") or (format is None and graph_names(names)):
        _refuse_table_options(folder, options)
        return read_graph_folder(folder, disk, names, None if format == "cxl" else format)
    files = [name for name in names if suffix_of(name) in _OTHER_SUFFIXES]
    files = [name for name in files if not os.path.basename(name).lower().startswith("readme")]
    if len(files) == 1 and format != "tu":
        return _read_file(File(os.path.join(folder, files[0]), disk), options)
    if files and format != "tu":
        shown = ", ".join(sorted(files, key=natural_key)[:4]) + ", ..." * (len(files) > 4)
        raise ValueError(f"{folder}: holds {len(files)} data files ({shown}); give one of them")
    raise ValueError(f"{folder}: holds no {'TU set' if format == 'tu' else 'data files'}")


def _read_file(file: File, options: _Options) -> tuple[Any, Any]:
    format = options.format or file.suffix
    if format in ("csv", "data", "tsv", "tab", "ucr"):
        return _read_delimited(file, format, options)
    if format not in ("txt", "lines", "ts") and format not in _formats():
        raise file.error(None, f"unknown kind of file; pass format= one of {', '.join(_formats())}")
    _refuse_table_options(file.path, options)
    if format in ("tu", "txt") and not isinstance(file.disk, Zip) and (parts := tu_set_of(file)):
        return read_tu(parts)
    if format == "tu":
        raise file.error(None, "not a file of a TU set")
    if format in ("lines", "txt"):
        return read_lines(file, certain=format == "lines")
    if format == "ts":
        return read_ts(file)
    if format == "cxl" or (format == "xml" and is_list(file)):
        return read_list(file)
    return read_entries([(file, class_in_name(file.path))], format)


def _read_delimited(file: File, format: str, options: _Options) -> tuple[Any, Any]:
    cells = split_cells(file, options.separator)
    name = options.class_column if isinstance(options.class_column, str) else None
    take_header(cells, options.header, name)
    picked = options.class_column is not None or options.columns is not None
    if format == "ucr" and picked:
        raise file.error(None, "class_column and columns do not apply to format='ucr'")
    if format == "ucr" or (format == "tsv" and cells.header is None and not picked):
        return read_ucr(cells, options.decimal)
    return read_table(cells, options.class_column, options.columns, options.decimal, options.names)
