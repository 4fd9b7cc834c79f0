"""Molecules as graphs. RDKit is an extra, and is imported on use."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
lazy from rdkit import Chem, rdBase
lazy from rdkit.Chem import rdCIPLabeler

from .columns import Column, Numbers, Where, categories_of
from .frames import is_smiles_name, table_of
from .labels import Labels
from .packing import Packed, pack_arrays
from .samples import is_frame

_ALWAYS = {"symbol", "charge", "aromatic", "hydrogens"}


def molecule_column(X: Any) -> Any:
    """Return a table's one column, or the one called SMILES; anything else stays as it is."""
    if not is_frame(X) and not isinstance(X, Labels):
        return X
    columns = table_of(X).columns
    names = list(columns) if len(columns) == 1 else list(filter(is_smiles_name, columns))
    if len(names) != 1:
        raise ValueError(f"Pass the one column of molecules among {list(columns)!r:.200}")
    return columns[names[0]].tolist()


def require_rdkit() -> None:
    """Say how to get RDKit if it is not there."""
    try:
        Chem.Mol  # noqa: B018
    except ImportError:
        raise ModuleNotFoundError(
            "Molecules need RDKit: pip install 'spare-ml[molecules]'", name="rdkit"
        ) from None


def holds_molecules(packed: Packed) -> bool:
    """Tell whether graphs have the attributes that `pack_molecules` gives."""
    return packed.vertex_labels.columns.keys() >= _ALWAYS


def extras_of(packed: Packed) -> tuple[str, ...]:
    """Return the options of `pack_molecules` that were set for these graphs."""
    marks = {"stereo": "chirality", "positions": "pos"}
    return tuple(option for option, name in marks.items() if name in packed.vertex_labels.columns)


def chemical_fault(unchecked: Any) -> str:
    """Say why RDKit refused what it read as this without its checks."""
    problems = () if unchecked is None else Chem.DetectChemistryProblems(unchecked)
    return f" ({' '.join(problems[0].Message().split())})" if problems else ""


def parse_smiles(texts: Iterable[Any], where: Where) -> Iterator[Any]:
    """Yield a molecule for each SMILES; what is no text passes as it is."""
    parameters = None
    for i, text in enumerate(texts):
        if not isinstance(text, str):
            yield text
            continue
        if parameters is None:
            require_rdkit()
            parameters = Chem.SmilesParserParams()
            parameters.parseName = False  # or "CC O" would be ethane, with the name O
        if not (text := text.strip()):
            raise ValueError(f"{where(i)}: the SMILES is missing")
        with rdBase.BlockLogs():
            # RDKit passes over some characters that are not ASCII.
            molecule = Chem.MolFromSmiles(text, parameters) if text.isascii() else None
            if molecule is None:
                cause = chemical_fault(Chem.MolFromSmiles(text, sanitize=False))
                raise ValueError(f"{where(i)}: {text!r:.80} is not valid SMILES{cause}")
        yield molecule


def _cip_code(item: Any) -> str:
    return item.GetProp("_CIPCode") if item.HasProp("_CIPCode") else "none"


def _prepared(molecule: Any, stereo: bool) -> Any:
    """Work on a copy if anything must be computed."""
    if stereo or molecule.NeedsUpdatePropertyCache():
        molecule = Chem.Mol(molecule)
        molecule.UpdatePropertyCache(strict=False)
    if stereo:  # R, S, E and Z do not depend on the order of the atoms, as RDKit's own tags do
        rdCIPLabeler.AssignCIPLabels(molecule)
    return molecule


def pack_molecules(
    molecules: Iterable[Any],
    stereo: bool = False,
    positions: bool = False,
    where: Where = "Sample {}".format,
) -> Packed:
    """Pack RDKit molecules or SMILES. Calls into RDKit take the time, so each is made by `map`."""
    require_rdkit()
    atom_getters = {
        "symbol": Chem.Atom.GetSymbol,
        "charge": Chem.Atom.GetFormalCharge,
        "aromatic": Chem.Atom.GetIsAromatic,
        "hydrogens": Chem.Atom.GetTotalNumHs,
        "isotope": Chem.Atom.GetIsotope,
    }
    bond_getters = {
        "begin": Chem.Bond.GetBeginAtomIdx,
        "end": Chem.Bond.GetEndAtomIdx,
        "bond": Chem.Bond.GetBondType,
    }
    if stereo:
        atom_getters["chirality"] = bond_getters["geometry"] = _cip_code
    lists: dict[str, list[Any]] = {name: [] for name in atom_getters | bond_getters}
    orders, sizes, points = [], [], [np.empty((0, 3))]
    for i, given in enumerate(parse_smiles(molecules, where)):
        if not isinstance(given, Chem.Mol):
            hint = "; RDKit gives None for what it cannot parse" * (given is None)
            raise ValueError(f"{where(i)} is not an RDKit molecule: {given!r:.60}{hint}")
        molecule = _prepared(given, stereo)
        atoms = list(map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())))
        bonds = list(map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())))
        for getters, items in (atom_getters, atoms), (bond_getters, bonds):
            for name, getter in getters.items():
                lists[name] += map(getter, items)
        orders.append(len(atoms))
        sizes.append(len(bonds))
        if positions and atoms:
            if not molecule.GetNumConformers():
                raise ValueError(f"{where(i)} has no conformer to take positions from")
            points.append(molecule.GetConformer().GetPositions())
    ends = np.array([lists.pop("begin"), lists.pop("end")], np.uint32).T.copy()
    columns = {name: _column(name, values) for name, values in lists.items()}
    coded = frozenset(columns)
    on_edges = {name: columns.pop(name) for name in bond_getters if name in columns}
    if positions:
        columns["pos"] = Numbers(np.concatenate(points), False)
    labels = Labels(sum(orders), columns, coded), Labels(sum(sizes), on_edges, coded)
    return pack_arrays(orders, sizes, ends, False, *labels)


def _column(name: str, values: list[Any]) -> Column:
    if name in ("charge", "hydrogens", "isotope"):
        return Numbers(np.fromiter(values, np.float64, len(values))[:, None], True)
    column = categories_of(values)
    if name == "bond":
        column.values = [kind.name.lower() for kind in column.values]
    return column
