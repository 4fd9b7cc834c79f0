"""What `read` is asked for, and what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .._parameters import flag

type ColumnName = str | int

TABLE_OPTIONS = ("class_column", "columns", "categorical", "header", "separator", "decimal")


@dataclass
class TableForm:
    """How a table of a sample a row was read, so that a later one is read alike."""

    columns: list[str] | None
    text: list[str] = field(default_factory=list)
    """The columns that held text."""
    kind: str = "vectors"
    """Whether the rows became "vectors", "strings" or "records"."""


@dataclass
class Options:
    """The options of `spare.read`, checked."""

    format: str | None = None
    class_column: ColumnName | None = None
    columns: Sequence[ColumnName] | None = None
    categorical: Sequence[ColumnName] | None = None
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    directed: bool | None = None
    stereo: bool = False
    positions: bool = False
    encoding: str = "utf-8"
    like: TableForm | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise ValueError(f"separator must be one character, not {self.separator!r}")
        for name in "header", "directed", "stereo", "positions":
            if getattr(self, name) is not None:
                setattr(self, name, flag(name, getattr(self, name)))
        for name in "columns", "categorical":
            given = getattr(self, name)
            if given is not None:
                setattr(self, name, [given] if isinstance(given, str | int) else list(given))

    def named_columns(self) -> list[str]:
        """Return the columns that the options mention by name."""
        given = [self.class_column, *(self.columns or ()), *(self.categorical or ())]
        given += (self.like and self.like.columns) or ()
        return [name for name in given if isinstance(name, str)]

    def require_no_table_options(self, path: str) -> None:
        """Refuse options that would have no effect on a file that is no table."""
        for name in TABLE_OPTIONS:
            if getattr(self, name) is not None:
                raise ValueError(f"{path}: {name} applies to tables only; is it format='csv'?")


@dataclass
class Contents:
    """The samples of a file or folder."""

    X: Any
    y: Any = None
    columns: list[str] | None = None
    """The header's names for the columns of values."""
    form: TableForm | None = None
    ids: list[str] | None = None
    """What the file calls each sample."""
