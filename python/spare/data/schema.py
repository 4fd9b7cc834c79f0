"""What `fit` saw of its samples, which settles how later ones are read."""

from dataclasses import dataclass, replace
from typing import Any

from .._saved import Saved
from .columns import Categories, Numbers
from .frames import names_of, table_of, with_columns
from .graph import Graph, GraphSet, as_graphs
from .intake import as_strings
from .labels import Labels
from .layouts import Layout
from .molecules import extras_of, holds_molecules, molecule_column, pack_molecules
from .samples import as_objects, is_frame, is_molecule
from .sequences import SequenceSet, read_series


@dataclass(frozen=True)
class Schema(Saved):
    """The form of a set of samples. The default one knows nothing, and changes nothing.

    Attributes
    ----------
    form : str
        "vectors", "series", "records", "molecules", "text", "bytes", "words" (lists of longer
        tokens), or "".
    names : tuple of str
        The columns of a table, the channels of series, or the options set in `from_rdkit`.
    channels : int or None
    layout : str or None
        Which axis of the arrays was time.
    several_steps : bool
        Whether any series had more than one step.
    text, booleans : tuple of str
        The attributes of records that held text, and booleans.
    """

    form: str = ""
    names: tuple[str, ...] = ()
    channels: int | None = None
    layout: Layout | None = None
    several_steps: bool = False
    text: tuple[str, ...] = ()
    booleans: tuple[str, ...] = ()

    @classmethod
    def of(cls, X: Any, samples: Any, kind: str = "sequences") -> Schema:
        """Describe X, which a measure on this kind of sample has read as `samples`."""
        if isinstance(samples, SequenceSet):
            if not samples._numeric() or not len(samples._elements):
                return cls()
            several = len(samples._elements) > len(samples)
            names = tuple(samples.channel_names or ())
            return cls("series", names, samples.channels, samples._layout, several)
        if isinstance(samples, GraphSet) and holds_molecules(samples._arrays):
            return cls("molecules", extras_of(samples._arrays))
        if kind == "labels":
            columns = [(n, c) for n, c in samples.columns.items() if isinstance(c, Categories)]
            text, booleans = (
                tuple(n for n, c in columns if any(isinstance(v, of) for v in c.values))
                for of in (str, bool)
            )
            return cls("records", text=text, booleans=booleans)
        names = tuple(names_of(X) or ())
        if kind == "strings" and isinstance(samples, list) and samples:
            form = _form_of_strings(samples)
            return cls(form, () if form == "text" else names)
        return cls("vectors" if kind == "vectors" else "", names)

    def conform(self, X: Any, pair: bool = False) -> Any:
        """Return later samples, or a `pair` of them, so that they read as the first ones did."""
        if self.form == "series":
            return self._series(X, pair)
        if self.form == "molecules":
            return self._molecules(X)
        if self.form == "records":
            return self._records(table_of(X)) if is_frame(X) or isinstance(X, Labels) else X
        if self.names and names_of(X):
            X = with_columns(X, list(self.names))
        return self._strings(X) if self.form in ("text", "bytes", "words") else X

    def _series(self, X: Any, pair: bool) -> SequenceSet:
        series = read_series(X, self.channels, self.layout)
        if not len(series._elements):
            return series
        stepwise = self.several_steps and len(series._elements) == len(series) > 1 and not pair
        if not isinstance(X, SequenceSet) and series._elements.ndim == 1:
            table = len(getattr(X, "shape", ())) == 2 and self.channels not in (1, None)
            if stepwise or table:
                raise ValueError(
                    "This looks like one series, and a set of them is expected: pass [series], "
                    f"or X[:1]. A SequenceSet is taken as it is; it needs {self.channels} "
                    "channel(s)"
                )
        if self.names and series.channel_names and list(self.names) != series.channel_names:
            series = series._select(list(self.names))
        if self.channels not in (series.channels, None):
            raise ValueError(f"Expected {self.channels} channels, not {series.channels}")
        return series

    def _molecules(self, X: Any) -> GraphSet:
        if not isinstance(X, GraphSet):
            X = as_objects(molecule_column(X))
            if any(isinstance(sample, str) or is_molecule(sample) for sample in X):
                raw = [i for i, sample in enumerate(X) if not isinstance(sample, Graph)]
                extras = "stereo" in self.names, "positions" in self.names
                packed = pack_molecules((X[i] for i in raw), *extras, lambda i: f"Sample {raw[i]}")
                if len(raw) == len(X):
                    return GraphSet._of(packed)
                for i, graph in zip(raw, GraphSet._of(packed), strict=True):
                    X[i] = graph
        graphs = as_graphs(X)
        lacking = set(self.names).difference(extras_of(graphs._arrays))
        if lacking and holds_molecules(graphs._arrays):
            raise ValueError(
                f"The fitted molecules were read with {min(lacking)}=True; these need it too"
            )
        return graphs

    def _records(self, table: Labels) -> Labels:
        columns = dict(table.columns)
        for name, column in table.columns.items():
            if isinstance(column, Numbers) and name in self.text:
                columns[name] = column.as_spelled()
            elif isinstance(column, Numbers) and name in self.booleans:
                coded = column.categories
                values = [bool(value) if value in (0, 1) else value for value in coded.values]
                columns[name] = Categories(values, coded.codes)
        return replace(table, columns=columns)

    def _strings(self, X: Any) -> list[Any]:
        if isinstance(X, Labels):
            X = replace(self, text=tuple(X.columns))._records(X)
        strings = as_strings(X)
        form = _form_of_strings(strings)
        if form not in (self.form, ""):
            spelled = {"text": "strings", "bytes": "bytes", "words": "lists of words"}
            raise ValueError(
                f"Expected {spelled[self.form]}, like the samples that these are compared with, "
                f"but got {spelled[form]}. One list of words is passed as [words]"
            )
        return strings


def _form_of_strings(strings: list[Any]) -> str:
    """Lists of single characters or of numbers go with any form."""
    kinds = set(map(type, strings))
    if kinds == {bytes}:
        return "bytes"
    if kinds == {str}:
        return "text" if any(strings) else ""
    words = (token for sample in strings for token in sample)
    longer = kinds == {tuple} and any(isinstance(w, str) and len(w) > 1 for w in words)
    return "words" if longer else ""
