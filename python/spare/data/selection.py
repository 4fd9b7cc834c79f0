"""Parameters that choose among the attributes of labels."""

from collections.abc import Sequence
from typing import Any

from .labels import Labels
from .samples import Floats


def chosen_names(labels: Labels, parameter: str, given: Any) -> list[str]:
    """Return a parameter that must name one attribute, or several, that some label has."""
    names = [given] if isinstance(given, str) else given
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise ValueError(
            f"{parameter} must be an attribute's name or a list of them, not {given!r}"
        )
    known = labels.names()
    if len(labels) and (unknown := [name for name in names if name not in known]):
        raise ValueError(
            f"{parameter}: no label has the attribute {unknown[0]!r}; there are {known}"
        )
    return list(dict.fromkeys(names))


def numbers_in(labels: Labels, names: Sequence[str], kind: str) -> Floats:
    """Return some attributes side by side; every label must have numbers for them."""
    for name in names:
        if not labels.column(name).numbers.present.all():
            raise ValueError(f"Every {kind} needs numbers of one length for {name!r}")
    return labels.select(names).numbers()
