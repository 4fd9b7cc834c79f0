"""`read`, which picks the reader for a path."""

import os
from collections.abc import Sequence
from typing import Any

from .._parameters import option
from .cells import Cells
from .files import Disk, File, Zip, natural_key, open_zip, suffix_of
from .options import Contents, Options
from .roles import end_columns, is_long, key_columns, smiles_column
from .tables import read_lines, read_table
lazy from .edge_lists import may_be_adjacency, read_adjacency, read_edges
lazy from .fasta import read_fasta
lazy from .graph_files import (
    GRAPH_FORMATS,
    WITH_COLUMNS,
    class_in_name,
    graph_names,
    is_list,
    read_entries,
    read_graph_folder,
    read_list,
)
lazy from .long_series import read_long
lazy from .molecule_files import read_smiles_table
lazy from .series import read_ts, read_ucr
lazy from .tu import read_tu, tu_set_of, tu_sets

# The other readers take longer to import than a table to read, so they are imported on use.

_TABLE_SUFFIXES = ("tsv", "tab", "csv", "data")
_FASTA_SUFFIXES = ("fasta", "fa", "fas", "fna", "faa", "ffn")
_TABLE_FORMATS = ("csv", "ucr", "long", "adjacency")


def _formats() -> tuple[str, ...]:
    return (*GRAPH_FORMATS, "cxl", "tu", "ts", *_TABLE_FORMATS, "lines", "fasta")


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    class_column: str | int | None = None,
    columns: Sequence[str | int] | None = None,
    categorical: Sequence[str | int] | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    directed: bool | None = None,
    stereo: bool = False,
    positions: bool = False,
    encoding: str = "utf-8",
    return_columns: bool = False,
) -> tuple[Any, ...]:
    """Read samples and their classes from a file, a folder or a zip file.

    Parameters
    ----------
    path : path
        Graphs: GXL, a CXL list, DOT, GraphML, GML, node-link JSON, an edge list, a folder of
        those, or a TU set. Molecules: .sdf, .mol, .smi, or a table with a column called SMILES.
        Series: .ts, UCR's .tsv, or a table with id and time. Vectors and records: CSV. Strings:
        .txt, one a line, or FASTA. Any file may be gzipped.
    format : str, optional
        "gxl", "cxl", "dot", "graphml", "gml", "json", "edges", "adjacency", "tu", "sdf", "smi",
        "ts", "ucr", "long", "csv" (a sample a row), "lines" or "fasta". By default the extension
        and the header say.
    class_column : str or int, optional
        A table's column of classes. By default, the one called class, label or target.
    columns : sequence of str or int, optional
        A table's columns of values. By default all others, except identifiers and row numbers.
    categorical : sequence of str or int, optional
        A table's columns that are text even where they look like numbers, such as postcodes.
    header : bool, optional
        Whether a table has a row of names. Needed only if the file leaves it in doubt.
    separator, decimal : str, optional
        A table's separator and decimal mark, if the file leaves them in doubt.
    directed : bool, optional
        Of an edge list or an adjacency matrix. By default, true only if it cannot be undirected.
    stereo, positions : bool
        For molecules, as in `from_rdkit`.
    encoding : str
        Of a text file. An XML file declares its own.
    return_columns : bool
        Also return the names of a table's columns of values, or None if there are none. Pass
        them as `columns` to read another table in the same order.

    Returns
    -------
    X : GraphSet, SequenceSet, float matrix, list of str, or records
        A table with text, booleans or missing values gives records, which `Attributes` compares.
    y : array of str, or None if the source has no classes

    Raises
    ------
    ValueError
        If a file is malformed or ambiguous. The message gives the file, the line and the cause.
    """
    options = Options(
        format=format,
        class_column=class_column,
        columns=columns,
        categorical=categorical,
        header=header,
        separator=separator,
        decimal=decimal,
        directed=directed,
        stereo=stereo,
        positions=positions,
        encoding=encoding,
    )
    found = read_contents(path, options)
    return (found.X, found.y, found.columns) if return_columns else (found.X, found.y)


def read_contents(path: str | os.PathLike[str], options: Options) -> Contents:
    """Read as `read` does, and keep the names that the file gives its samples and columns."""
    if options.format is not None:
        known = {name: name for name in _formats()}
        options.format = option("format", str(options.format).lower(), known)
    name, disk = os.path.expanduser(path), Disk(options.encoding)
    os.stat(name)
    if os.path.isdir(name):
        return _read_folder(name, disk, options)
    if suffix_of(name) != "zip":
        return _read_file(File(name, disk), options)
    with open_zip(name) as archive:
        inside = Zip(name, archive, options.encoding)
        # A zipped folder holds that folder, which is not a class.
        tops = {member.partition("/")[:2] for member in inside.names_below(name)}
        if len(tops) == 1 and (top := tops.pop())[1]:
            name = os.path.join(name, top[0])
        return _read_folder(name, inside, options)


def _read_folder(folder: str, disk: Disk, options: Options) -> Contents:
    names, format = disk.names_below(folder), options.format
    sets = tu_sets(folder, disk, names) if format in (None, "tu") else {}
    if len(sets) > 1:
        raise ValueError(f"{folder}: holds {len(sets)} TU sets; give the folder of one")
    if sets:
        options.require_no_table_options(folder)
        return Contents(*read_tu(*sets.values()))
    files = [
        name
        for name in names
        if suffix_of(name) in (*_TABLE_SUFFIXES, *_FASTA_SUFFIXES, "ts", "txt")
    ]
    files = [name for name in files if not os.path.basename(name).lower().startswith("readme")]
    if format is None or format in (*GRAPH_FORMATS, "cxl"):
        found = graph_names(folder, disk, names)
        if (format or found) and (len(files) != 1 or found != files):
            formats = {GRAPH_FORMATS.get(format or suffix_of(name), "edges") for name in found}
            if formats.isdisjoint(WITH_COLUMNS):
                options.require_no_table_options(folder)
            return read_graph_folder(folder, disk, names, found, options)
    if len(files) == 1 and format != "tu":
        return _read_file(File(os.path.join(folder, files[0]), disk), options)
    if files and format != "tu":
        shown = ", ".join(sorted(files, key=natural_key)[:4]) + ", ..." * (len(files) > 4)
        raise ValueError(f"{folder}: holds {len(files)} data files ({shown}); give one of them")
    raise ValueError(f"{folder}: holds no {'TU set' if format == 'tu' else 'data files'}")


def _read_file(file: File, options: Options) -> Contents:
    format = options.format or file.suffix
    if format in (*_TABLE_SUFFIXES, *_TABLE_FORMATS):
        return _read_delimited(file, format, options)
    if format not in ("txt", "lines", "ts", *_FASTA_SUFFIXES) and format not in _formats():
        raise file.error(None, f"unknown kind of file; pass format= one of {', '.join(_formats())}")
    if format in ("smi", "smiles") and file.suffix in _TABLE_SUFFIXES:
        return read_smiles_table(Cells(file, options), options)
    if format not in ("txt", "lines", "ts") and GRAPH_FORMATS.get(format) in WITH_COLUMNS:
        return read_entries([(file, class_in_name(file.path))], options)
    options.require_no_table_options(file.path)
    if format in ("tu", "txt") and not isinstance(file.disk, Zip) and (parts := tu_set_of(file)):
        return Contents(*read_tu(parts))
    if format == "tu":
        raise file.error(None, "not a file of a TU set")
    if format in ("lines", "txt"):
        return read_lines(file, certain=format == "lines")
    if format in _FASTA_SUFFIXES:
        return read_fasta(file)
    if format == "ts":
        return Contents(*read_ts(file))
    if format == "cxl" or (format == "xml" and is_list(file)):
        return read_list(file, options)
    return read_entries([(file, class_in_name(file.path))], options)


def _read_delimited(file: File, format: str, options: Options) -> Contents:
    picked = any(
        x is not None for x in (options.class_column, options.columns, options.categorical)
    )
    if format == "ucr" and picked:
        raise file.error(None, "class_column and columns do not apply to format='ucr'")
    series = format == "ucr" or (format == "tsv" and not picked and not options.like)
    cells = Cells(file, options, series or format == "adjacency")
    if format == "ucr" or (series and cells.header is None):
        return Contents(*read_ucr(cells, options.decimal))
    if format == "adjacency":
        return read_adjacency(cells, options)
    if format == "long":
        return read_long(cells, options)
    if options.format is not None or options.like or cells.header is None:
        return read_table(cells, options)
    # A column that the caller asks for as a class or a value is no end, id or time.
    asked = {
        cells.position(c) for c in (options.class_column, *(options.columns or ())) if c is not None
    }
    if (
        (smiles := smiles_column(cells)) is not None
        and options.columns is None
        and smiles not in asked
    ):
        return read_smiles_table(cells, options)
    if (ends := end_columns(cells)) and asked.isdisjoint(ends):
        return read_edges(cells, options)
    if (keys := key_columns(cells)) and asked.isdisjoint(keys) and is_long(cells, keys):
        return read_long(cells, options)
    if (
        not picked
        and cells.head[0].cells[:1] == cells.header[1:2]
        and may_be_adjacency(cells, options)
    ):
        cause = "its rows and columns have the same names; pass format='adjacency' for a graph"
        raise file.error(None, f"{cause}, or format='csv' for a sample a row")
    return read_table(cells, options)
