"""A measure on labels, made of one measure per attribute."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from .. import _core
from .._parameters import cloned, prefixed, real
from .._ranges import Choice, Space, around
from ..data.columns import Column, Numbers, seconds_in, text_of
from ..data.intake import as_records
from ..data.labels import Labels
from ..data.samples import Floats, Integers, Vocabulary
from .base import Dissimilarity, Measure, Role, as_dissimilarity
from .catalogue import declare
from .strings import Levenshtein
from .values import Delta
from .vectors import Euclidean

type Key = str | tuple[str, ...]

FEW_VALUES = 20
STRAY_SHARE = 0.1
"""Up to this share of text among numbers may be mistakes, or the numbers may be codes."""


@declare("attributes", rank=0)
class Attributes(Dissimilarity):
    """A dissimilarity on labels with named attributes: sqrt(Σ wᵢ dᵢ²) over its parts.

    Labels are the rows of a data frame, dictionaries, or those of a graph's vertices or edges.

    Parameters
    ----------
    parts : dict, optional
        The measure for each attribute, or for a tuple of them. By default `fit` chooses one per
        attribute: `Euclidean` for numbers, each column over its median non-zero difference;
        `Delta` for booleans, categorical codes and text with few values; and a normalised
        `Levenshtein` for other text.
    weights : sequence of float, optional
        One per part; all 1 by default.
    missing : float
        A part's distance between a label that lacks the attribute and one that has it.
    zero_kernel : bool
        Whether a kernel on this measure is 0 for such a pair, which suits the labels of graphs.
        Otherwise it follows the distance, which suits tables: few of their rows lack the same
        values.

    Notes
    -----
    The part on attribute `x` also has the parameters `weight_x` and `measure_x`.

    Examples
    --------
    >>> atom = Attributes({"symbol": Delta(), ("x", "y"): Euclidean()}, weights=[9, 1])
    >>> atom.diss({"symbol": "C", "x": 0, "y": 0}, {"symbol": "O", "x": 0, "y": 4})
    5.0
    """

    _kind = "labels"

    def __init__(
        self,
        parts: Mapping[Key, Any] | None = None,
        weights: Sequence[float] | None = None,
        missing: float = 1,
        zero_kernel: bool = True,
    ) -> None:
        self.parts = parts
        self.weights = weights
        self.missing = missing
        self.zero_kernel = zero_kernel

    @classmethod
    def _usual(cls) -> Self:
        return cls(zero_kernel=False)

    def _listed(self) -> list[tuple[Key, Any, float]]:
        """Return the key, measure and weight of each part."""
        parts = {} if self.parts is None else self.parts
        if not isinstance(parts, (dict, Mapping)):
            raise ValueError(f"parts must be a dict from attributes to measures, not {parts!r}")
        weights = [1.0] * len(parts) if self.weights is None else self.weights
        if len(weights) != len(parts):
            raise ValueError(f"There are {len(weights)} weights for {len(parts)} parts")
        return list(zip(parts, parts.values(), weights, strict=True))

    def _named(self) -> dict[str, tuple[Key, Any, float]]:
        """Return the same by each part's name in parameters."""
        named: dict[str, tuple[Key, Any, float]] = {}
        for key, measure, weight in self._listed():
            name = re.sub("_+", "_", "_".join(_names(key))).strip("_") or "0"
            while name in named:
                name += str(len(named))
            named[name] = key, measure, weight
        return named

    def _own_params(self) -> dict[str, Any]:
        params = super()._own_params()
        for name, (_, measure, weight) in self._named().items():
            params |= {f"measure_{name}": measure, f"weight_{name}": weight}
        return params

    def _set_own(self, name: str, value: Any) -> None:
        if name in self._defaults():
            return super()._set_own(name, value)
        what, _, part = name.partition("_")
        named = self._named()
        if what == "measure":
            self.parts = {key: value if n == part else old for n, (key, old, _) in named.items()}
        else:
            self.weights = [value if n == part else old for n, (_, _, old) in named.items()]
        return None

    def _automatic(self, samples: Labels | None = None) -> bool:
        return self.parts is None or super()._automatic()

    def _samples(self, X: Any) -> Labels:
        used = (key for key, _, weight in self._listed() if weight != 0)
        return as_records(X, [name for key in used for name in _names(key)])

    def _resolve(self, samples: Labels) -> Attributes:
        if self.parts is None:
            chosen = {name: _automatic_part(samples, name) for name in samples.names()}
            return self._replace(parts=dict(chosen.items()))._resolve(samples)
        parts = {}
        for key, given, _ in self._listed():
            measure = as_dissimilarity(given, f"The measure on {key!r}")
            _require_attributes(samples, _names(key))
            values = _values(samples, key, measure)[0]
            measure = measure._resolve(values)
            # The core's vectorised form needs the dimension even where no label has a value.
            if isinstance(measure, Euclidean) and measure.weights is None and len(values):
                measure.weights = [1.0] * values.shape[1]
            parts[key] = measure
        return self._replace(parts=parts, weights=cloned(self.weights))

    def _encode(self, samples: Labels, vocabulary: Vocabulary) -> _core.Dataset:
        columns = []
        for key, measure, weight in self._listed():
            if weight != 0:
                values, positions = _values(samples, key, measure)
                columns.append((measure._encode(values, vocabulary), positions))
        return _core.records(len(samples), columns)

    def _typed(self, vocabulary: Vocabulary) -> Any:
        parts = [
            (measure._native("diss", vocabulary), real("A weight", weight))
            for _, measure, weight in self._listed()
            if weight != 0
        ]
        return _core.Attributes(parts, real("missing", self.missing))

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return self._typed(vocabulary).erased()

    def _search_space(self, samples: Labels) -> Space:
        space: Space = {}
        named = {n: part for n, part in self._named().items() if _varies(samples, part[0])}
        for name, (key, measure, weight) in named.items():
            weight = weight or 1.0
            # The weight of a part on its own only repeats the scale of the measure around it.
            alone = len(named) == 1
            space[f"weight_{name}"] = Choice([weight, 0]) if alone else around(weight, 16, True)
            if _might_be_codes(samples, key, measure):
                space[f"measure_{name}"] = Choice([measure, Delta()])
            else:
                inner = measure._search_space(_values(samples, key, measure)[0])
                space |= prefixed(f"measure_{name}", inner)
        return space


def _names(key: Key) -> tuple[str, ...]:
    return tuple(map(str, key)) if isinstance(key, tuple) else (str(key),)


def _varies(labels: Labels, key: Key) -> bool:
    for column in map(labels.column, _names(key)):
        values = column.rows if isinstance(column, Numbers) else column.codes
        if (values != values[:1]).any():
            return True
    return False


def _require_attributes(labels: Labels, names: Sequence[str]) -> None:
    for name in names if len(labels) else ():
        if not labels.column(name).present.any():
            raise ValueError(f"No label has the attribute {name!r}; there are {labels.names()}")


def _require_numbers(name: str, column: Column, measure: Measure) -> None:
    """Refuse the values that would otherwise count as missing."""
    unread = column.unread()
    if unread.any():
        _require_one_length(name, column.categories.values)
        raise ValueError(
            f"{type(measure).__name__} needs numbers of one length, "
            f"but attribute {name!r} has {column.tolist()[int(np.argmax(unread))]!r:.60}"
        )


def _require_one_length(name: str, values: list[Any]) -> None:
    if all(isinstance(value, tuple) for value in values):
        widths = sorted({len(value) for value in values})
        if len(widths) > 1 and all(isinstance(v, float | int) for row in values for v in row):
            raise ValueError(f"Attribute {name!r} has vectors of unequal lengths {widths[:5]}")


def _values(labels: Labels, key: Key, measure: Measure) -> tuple[Any, Integers | None]:
    """Return a part's values as its measure's samples, and each label's position among them."""
    labels = labels.select(_names(key))
    if measure._kind == "vectors":
        rows = labels.numbers()
        gaps = np.isnan(rows)
        if not gaps.any():
            return rows, None
        for name, column in labels.columns.items():
            _require_numbers(name, column, measure)
        present = ~gaps.any(axis=1)
        return rows[present], np.where(present, np.cumsum(present) - 1, -1)
    column = labels.categories()
    textual = measure._kind in ("values", "strings")
    values = list(map(text_of, column.values)) if textual else column.values
    return measure._samples(values), column.codes


def _automatic_part(labels: Labels, name: str) -> Dissimilarity:
    """What is constant here has no scale, but must still tell apart a sample that differs."""
    column = labels.columns[name]
    if name in labels.categorical:
        return Delta()
    if isinstance(column, Numbers) or all(seconds_in(v) is not None for v in column.values):
        numbers = column.numbers
        scales = [_median_difference(values) for values in numbers.rows[numbers.present].T]
        if any(scales):
            usual = float(np.median([scale for scale in scales if scale]))
            return Euclidean([(scale or usual) ** -2 for scale in scales])
        return Delta()
    values = column.categories.values
    _require_one_length(name, values)
    many = len(values) > max(FEW_VALUES, 2 * np.sqrt(column.present.sum()))
    textual = any(
        isinstance(v, str) or (isinstance(v, tuple) and str in map(type, v)) for v in values
    )
    if not many or not textual or not all(isinstance(v, str | int | float | tuple) for v in values):
        return Delta()
    unread = column.unread()
    if 0 < unread.sum() <= STRAY_SHARE * column.present.sum():
        raise ValueError(
            f"Attribute {name!r} holds numbers, but also {column.tolist()[np.argmax(unread)]!r:.60}"
            f". Correct or blank such values, or compare it as text: Attributes({{{name!r}: "
            "Delta(), ...})"
        )
    return Levenshtein(normalize=True)


def _median_difference(values: Floats) -> float:
    """Estimate the median non-zero difference from evenly spaced order statistics."""
    ordered = np.sort(values)
    some = ordered[np.linspace(0, len(ordered) - 1, min(len(ordered), 128)).astype(int)]
    differences = np.abs(some[:, None] - some)
    median = float(np.median(differences[differences > 0])) if differences.any() else 0.0
    return min(max(median, 1e-150), 1e150) if median else 0.0


def _might_be_codes(labels: Labels, key: Key, measure: Measure) -> bool:
    if isinstance(measure, Levenshtein):
        return True
    if not isinstance(measure, Euclidean) or isinstance(key, tuple):
        return False
    values = labels.column(key).categories.values
    return 2 < len(values) <= 5 * FEW_VALUES and all(isinstance(value, int) for value in values)


class LabelMeasure:
    """How a measure on graphs applies any measure to their vertex or edge labels.

    `Attributes` and functions see whole labels. Any other measure sees the attributes that the
    reference graphs have: as one vector, or one value, in the order of their names.
    """

    def __init__(self, measure: Measure, names: list[str]) -> None:
        self.measure = measure
        self.names = names

    def samples(self, labels: Labels) -> Any:
        """Return labels as the measure's samples."""
        if self.measure._kind in ("labels", "objects", "anything"):
            return self.measure._samples(labels.including(self.names))
        labels = labels.select(self.names)
        if self.measure._kind == "vectors":
            return labels.as_matrix()
        if self.measure._kind != "values" and len(self.names) != 1 and len(labels):
            raise ValueError(
                f"Labels have the attributes {self.names}: say with Attributes which to compare"
            )
        lists = [column.categories.tolist() for column in labels.columns.values()]
        values = lists[0] if len(lists) == 1 else list(zip(*lists, strict=True))
        if self.measure._kind in ("values", "strings"):
            values = list(map(text_of, values))
        return self.measure._samples(values if lists else [()] * len(labels))

    def encode(self, labels: Labels, vocabulary: Vocabulary) -> _core.Dataset:
        """Hand labels to the core."""
        return self.measure._encode(self.samples(labels), vocabulary)
