"""Records: the rows of a table, or the labels of the vertices or edges of a set of graphs."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._saved import Fields
from .columns import (
    Categories,
    Column,
    Numbers,
    Where,
    categories_of,
    column_from_state,
    column_of,
    column_state,
    join_columns,
    require_dense_enough,
)
from .samples import Floats, Integers, PackedSet


@dataclass(eq=False)
class Labels(PackedSet):
    """A column per attribute. One label is a dictionary of the attributes that it has."""

    count: int
    columns: dict[str, Column] = field(default_factory=dict)
    categorical: frozenset[str] = frozenset()

    kind = "labels"

    @classmethod
    def from_rows(
        cls,
        rows: Sequence[Mapping[Any, Any]],
        where: Where,
        categorical: Iterable[str] = (),
        parse: bool = False,
    ) -> Labels:
        """Build the columns from a dictionary per label."""
        keys = list(itertools.chain.from_iterable(rows))
        names = list(dict.fromkeys(keys))
        cells = len(names) * len(rows)
        require_dense_enough(cells, len(keys), where)
        if len(keys) == cells and keys == names * len(rows):  # alike, so one pass reads them all
            flat = [value for row in rows for value in row.values()]
            lists = (flat[i :: len(names)] for i in range(len(names)))
        else:
            lists = ([row.get(name) for row in rows] for name in names)
        columns = {
            str(name): column_of(name, values, where, parse)
            for name, values in zip(names, lists, strict=True)
        }
        for column in columns.values():
            if isinstance(column, Numbers):
                column.cells = None  # a set of graphs would keep far too much text
        return cls(len(rows), columns, frozenset(categorical))

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[dict[str, Any]]:
        lists = self.lists()
        for i in range(self.count):
            yield {name: values[i] for name, values in lists.items() if values[i] is not None}

    def _item(self, position: int) -> dict[str, Any]:
        return next(iter(self._take(np.array([position]))))

    def _take(self, positions: Integers) -> Labels:
        columns = {name: column.take(positions) for name, column in self.columns.items()}
        return Labels(len(positions), columns, self.categorical)

    @classmethod
    def _join(cls, sets: Sequence[Labels]) -> Labels:
        filled = [part for part in sets if part.count]
        columns = {
            name: join_columns([part.columns.get(name, part.count) for part in filled])
            for name in dict.fromkeys(name for part in filled for name in part.columns)
        }
        categorical = frozenset().union(*(part.categorical for part in sets))
        return cls(sum(part.count for part in sets), columns, categorical)

    def lists(self) -> dict[str, list[Any]]:
        """Return each attribute's values, None where a label lacks it."""
        return {
            name: (column.categories if name in self.categorical else column).tolist()
            for name, column in self.columns.items()
        }

    def names(self) -> list[str]:
        """Return the attributes that some label has, in sorted order."""
        return sorted(name for name, column in self.columns.items() if column.present.any())

    def column(self, name: str) -> Column:
        """Return an attribute's column, which is all missing if no label has it."""
        if name in self.columns:
            return self.columns[name]
        return Categories([], np.full(self.count, -1))

    def select(self, names: Iterable[str]) -> Labels:
        """Return the labels with these attributes alone."""
        return Labels(self.count, {name: self.column(name) for name in names}, self.categorical)

    def including(self, names: Iterable[str]) -> Labels:
        """Return the labels with a column, if need be an empty one, for each of these names."""
        return self.select(dict.fromkeys([*self.columns, *names]))

    def numbers(self) -> Floats:
        """Return all the attributes side by side, with NaN where a label has no number."""
        blocks = [column.numbers.rows for column in self.columns.values()]
        if len(blocks) == 1:
            return blocks[0]
        return np.concatenate(blocks, axis=1) if blocks else np.empty((self.count, 0))

    def categories(self) -> Categories:
        """Return the distinct labels: one attribute's values, or tuples for several."""
        if len(self.columns) == 1:
            return next(iter(self.columns.values())).categories
        lists = [column.categories.tolist() for column in self.columns.values()]
        rows = list(zip(*lists, strict=True)) if lists else [()] * self.count
        return categories_of([None if None in row else row for row in rows])

    def as_matrix(self) -> Floats:
        """Return all the attributes side by side; each label must have numbers for all."""
        for name, column in self.columns.items():
            if not column.numbers.present.all():
                raise ValueError(
                    f"Some labels have no numbers of one length for {name!r}. "
                    "Use Attributes to choose a measure for each attribute"
                )
        return self.numbers()

    def _write_state(self, attributes: Fields) -> Fields:
        columns = {name: column_state(column) for name, column in attributes.pop("columns").items()}
        return {"columns": columns} | {key: attributes.pop(key) for key in ("count", "categorical")}

    def _read_state(self, state: Fields) -> None:
        self.columns = {name: column_from_state(own) for name, own in state.pop("columns").items()}
        self.count, self.categorical = state.pop("count"), state.pop("categorical")
