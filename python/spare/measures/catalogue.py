"""Each measure's one declaration, from which commands, searches, saving and tests derive."""

import functools
import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Declaration:
    """What is true of a measure under its default parameters.

    Attributes
    ----------
    name : str
        Its name on the command line and in saved models, which never changes.
    kind : str or None
        The kind of its samples, or None if that is the kind of a measure that it holds.
    kernel : bool
        Its similarities are positive semidefinite.
    metric : bool
        Its dissimilarities are symmetric, 0 between equal samples, and obey the triangle
        inequality.
    normalised : bool
        Its similarities, or if it has none its dissimilarities, are at most 1 in size.
    rank : int or None
        Its place among the measures that `AutoClass` tries on its kind; None leaves it out.
    """

    cls: Any
    name: str
    kind: str | None
    kernel: bool
    metric: bool
    normalised: bool
    rank: int | None


_declared: dict[str, Declaration] = {}


def declare[T](
    name: str,
    *,
    kernel: bool = False,
    metric: bool = False,
    normalised: bool = False,
    rank: int | None = None,
) -> Callable[[type[T]], type[T]]:
    """Return a class decorator that declares a measure; its kind is the class's `_kind`."""

    def register(cls: Any) -> Any:
        kind = cls._kind if isinstance(cls._kind, str) else None
        _declared[name] = Declaration(cls, name, kind, kernel, metric, normalised, rank)
        return cls

    return register


@functools.cache
def declarations() -> dict[str, Declaration]:
    """Return the declarations of all the measures in this package, by name."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        importlib.import_module(f"{__package__}.{module.name}")
    return dict(sorted(_declared.items()))


def ranked(kind: str) -> list[Any]:
    """Return the classes that `AutoClass` tries on a kind of sample, the usual choice first."""
    tried = [d for d in declarations().values() if d.kind == kind and d.rank is not None]
    return [d.cls for d in sorted(tried, key=lambda d: d.rank or 0)]
