"""Molecules from SD files, SMILES files, and a table's column of SMILES."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

lazy from rdkit import Chem, rdBase

from ..data.frames import is_smiles_name
from ..data.graph import GraphSet
from ..data.molecules import chemical_fault, pack_molecules, require_rdkit
from .cells import Cells
from .files import File, class_array
from .header import CLASS_NAMES
from .options import Contents, Options
from .roles import first_named, is_identifier_name, smiles_column
from .table_columns import class_position, classes_in

_END_OF_RECORD = re.compile(r"^\$\$\$\$[^\n]*\n?", re.M)


def _graphs(
    file: File, molecules: Iterable[Any], lines: Sequence[int], options: Options
) -> GraphSet:
    packed = pack_molecules(
        molecules, options.stereo, options.positions, lambda i: file.place(lines[i])
    )
    packed.sources = [file.source] * len(packed.ids)
    return GraphSet._of(packed)


def read_smiles_table(cells: Cells, options: Options) -> Contents:
    """Read a molecule a row. Of the other columns, only the classes and the names are used."""
    if options.columns is None:
        column = smiles_column(cells) or 0
    elif len(options.columns) == 1:
        column = cells.position(options.columns[0])
    else:
        raise cells.file.error(None, "for molecules, columns= names the one column of SMILES")
    classes = class_position(cells, options, [column])
    y = None if classes is None else classes_in(cells, cells.column(classes), options.decimal)
    X = _graphs(cells.file, cells.column(column), cells.lines, options)
    ids = (j for j, name in enumerate(cells.header or ()) if is_identifier_name(name))
    named = next(ids, first_named(cells, ("name",)))
    names = cells.column(column if named is None else named)
    return Contents(X, y, ids=list(map(str.strip, names)))


def _fields(line: str) -> list[str]:
    """Split a line, keeping the |...| of extended SMILES with its SMILES."""
    fields = [field.strip() for field in line.split("\t")] if "\t" in line else line.split()
    if len(fields) > 1 and fields[1].startswith("|"):
        return [" ".join(fields[:2]), *fields[2:]]
    smiles, _, name = fields[0].partition(" ")
    return [smiles, name, *fields[1:]] if name and not name.startswith("|") else fields


def read_smi(file: File, options: Options) -> Contents:
    """Read a SMILES a line, and then perhaps its name and more columns."""
    numbered = enumerate(map(str.strip, file.text().split("\n")), 1)
    rows = {number: line for number, line in numbered if line and line[0] != "#"}
    if not rows:
        raise file.error(None, "holds no molecules")
    first = next(iter(rows.values()))
    words = re.split(r'[\s,;"]+', first)
    headed = any(map(is_smiles_name, words)) if options.header is None else options.header
    if options.separator or options.columns or (headed and re.search("[,;\t]", first)):
        return read_smiles_table(Cells(file, options), options)
    header = [name.lower() for name in _fields(rows.pop(next(iter(rows))))] if headed else []
    if not rows:
        raise file.error(None, "holds a header and no rows")
    lines, table = list(rows), list(map(_fields, rows.values()))
    column = next((j for j, name in enumerate(header) if is_smiles_name(name)), 0)
    classes = options.class_column
    if not isinstance(classes, int):
        name = _class_name(file, header, options)
        classes = None if name is None else header.index(name)
    if classes is not None or column:
        width = len(header) or len(table[0])
        for line, row in zip(lines, table, strict=True):
            if len(row) != width or (classes or 0) not in range(-width, width):
                cause = f"{len(row)} fields, where {width} with the class among them are expected"
                raise file.error(line, f"{cause}; if names have blanks, separate them by tabs")
    y = None if classes is None else class_array([row[classes] for row in table], file.path)
    ids = [" ".join(row[1:]) if classes is None and not header else "" for row in table]
    if "name" in header:
        ids = ["".join(row[header.index("name") :][:1]) for row in table]
    smiles = [row[column] for row in table]
    ids = [name or text for name, text in zip(ids, smiles, strict=True)]
    return Contents(_graphs(file, smiles, lines, options), y, ids=ids)


def _class_name(file: File, names: Sequence[str], options: Options) -> str | None:
    """Return which of these lower-case names is that of the classes."""
    given = options.class_column
    found = [n for n in names if (n in CLASS_NAMES if given is None else n == str(given).lower())]
    if len(found) > 1:
        cause = f"{found[0]!r} or {found[1]!r} may hold the classes; pass class_column="
        raise file.error(None, cause)
    if given is not None and not found:
        there = f"there are {', '.join(names[:20])}" if names else "none has a name"
        raise file.error(None, f"no field is called {given!r}; {there}")
    return found[0] if found else None


def read_sdf(file: File, options: Options) -> Contents:
    """Read the records of an SD or MOL file; a data field gives the classes."""
    require_rdkit()
    records = _END_OF_RECORD.split(file.text())
    if not records[-1].strip():
        records.pop()
    if not records:
        raise file.error(None, "holds no molecules")
    lines, titles = [1], []
    wanted = CLASS_NAMES if options.class_column is None else (str(options.class_column).lower(),)
    names: dict[str, None] = {}
    fields: list[dict[str, str]] = []

    def molecules() -> Iterator[Any]:
        for record in records:
            molecule = _molecule(file, record, lines[-1])
            own = {name.lower(): name for name in molecule.GetPropNames()}
            names.update(dict.fromkeys(own))
            fields.append({n: molecule.GetProp(own[n]).strip() for n in wanted if n in own})
            titles.append(record.partition("\n")[0].strip())
            yield molecule
            lines.append(lines[-1] + record.count("\n") + 1)

    X, y = _graphs(file, molecules(), lines, options), None
    if (name := _class_name(file, list(names), options)) is not None:
        classes = [found.get(name, "") for found in fields]
        if "" in classes:
            raise file.error(lines[classes.index("")], f"the molecule has no value for {name!r}")
        y = class_array(classes, file.path)
    return Contents(X, y, ids=titles if all(titles) else None)


def _molecule(file: File, record: str, line: int) -> Any:
    # One record at a time, since RDKit passes over a damaged one, and counts no lines.
    if len(re.findall(r"^M  END", record, re.M)) != 1:
        raise file.error(line, "a record has one line 'M  END'; is it cut short, or $$$$ missing?")
    supplier = Chem.SDMolSupplier()
    with rdBase.BlockLogs():
        supplier.SetData(f"{record}\n\n$$$$\n")
        molecule = next(supplier, None)
        if molecule is None:
            cause = chemical_fault(Chem.MolFromMolBlock(record, sanitize=False))
            raise file.error(line, f"the molecule that starts here cannot be read{cause}")
    return molecule
