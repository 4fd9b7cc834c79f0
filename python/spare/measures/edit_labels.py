"""What the edit distances need to know of labels, besides their dissimilarities."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .._parameters import real
from ..data.columns import text_of
from ..data.graph import GraphSet
from ..data.labels import Labels
from ..data.samples import Floats, Integers
from .attributes import Attributes, LabelMeasure
from .values import Constant
from .vectors import Euclidean

type Cost = float | Mapping[Any, float] | Callable[[dict[str, Any]], float]

_ELEMENTS = """* H D T He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn
Ga Ge As Se Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd
Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf
Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og"""
ELEMENTS = frozenset(_ELEMENTS.split())
CHEMISTRY = {
    "vertex": ("symbol", "charge", "isotope", "chirality"),
    "edge": ("order", "valence", "bond", "geometry"),
}


def chemical_names(graphs: GraphSet, side: str) -> list[str]:
    """Return the attributes that make an atom or a bond, or none unless these are molecules."""
    atoms, bonds = graphs._arrays.vertex_labels, graphs._arrays.edge_labels
    symbols = atoms.columns.get("symbol")
    if symbols is None or not symbols.present.all():
        return []
    if not all(isinstance(v, str) and v.strip() in ELEMENTS for v in symbols.categories.values):
        return []
    labels = atoms if side == "vertex" else bonds
    names = [name for name in CHEMISTRY[side] if name in labels.columns]
    return [name for name in names if labels.columns[name].present.any()]


def _compared_names(applied: LabelMeasure, plain_reals: bool = True) -> list[str]:
    """Return the attributes that a measure looks at; optionally not those that are coordinates."""

    def counts(measure: Any) -> bool:
        return not isinstance(measure, Constant) and (plain_reals or type(measure) is not Euclidean)

    if not isinstance(applied.measure, Attributes):
        return applied.names if counts(applied.measure) else []
    keys = (key for key, measure, weight in applied.measure._listed() if weight and counts(measure))
    return [str(name) for key in keys for name in (key if isinstance(key, tuple) else (key,))]


class EditSide:
    """How an edit distance treats the vertices, or the edges."""

    def __init__(self, side: str, applied: LabelMeasure, insertion: Cost, deletion: Cost) -> None:
        self.side, self.applied = side, applied
        self.insertion, self.deletion = insertion, deletion
        self.by_label = depends_on_label(insertion) or depends_on_label(deletion)
        self._hashed = _compared_names(applied, plain_reals=False)

    def traits(self, labels: Labels) -> tuple[int, list[tuple[list[Any], Integers]], Floats | None]:
        """Return the count, what the core hashes for a canonical order, and the costs by label.

        The core has the coordinates of a Euclidean distance already, so they are not hashed.
        """
        columns = [labels.column(name).categories for name in self._hashed]
        values = [(list(map(_hashed_form, column.values)), column.codes) for column in columns]
        if not self.by_label:
            return len(labels), values, None
        costs = ("ins", self.insertion), ("del", self.deletion)
        factors = [_factors(f"{self.side}_{e}", cost, self.applied, labels) for e, cost in costs]
        return len(labels), values, np.column_stack(factors)


def _hashed_form(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_hashed_form, value))
    text = text_of(value)
    return _number_or_bytes(text if isinstance(text, str) else repr(text))


@functools.lru_cache(maxsize=1024)
def _number_or_bytes(text: str) -> float | bytes:
    """A number and the text that spells it are one label."""
    try:
        if text_of(float(text)) == text:
            return float(text)
    except ValueError:
        pass
    return text.encode(errors="surrogatepass")


def depends_on_label(cost: Any) -> bool:
    """Tell a table or a function of costs from a single number."""
    return not isinstance(cost, float | int) and (isinstance(cost, Mapping) or callable(cost))


def _factors(name: str, cost: Cost, applied: LabelMeasure, labels: Labels) -> Floats:
    """Return each label's cost where that depends on the label, and otherwise 1 for each."""
    if callable(cost):
        return np.array([real(f"What {name} returns", cost(label)) for label in labels])
    if not isinstance(cost, Mapping) or not len(labels):
        return np.ones(len(labels))
    names = _compared_names(applied) or applied.names
    if len(names) != 1 and "symbol" not in names:
        raise ValueError(
            f"{name} lists costs by one attribute, but the labels have {names}: "
            f"name one with {name.partition('_')[0]}=, or pass a function of the label"
        )
    table = {text_of(key): real(f"{name}[{key!r}]", value) for key, value in cost.items()}
    column = labels.column("symbol" if "symbol" in names else names[0]).categories
    return np.array([*(table.get(text_of(v), 1.0) for v in column.values), 1.0])[column.codes]
