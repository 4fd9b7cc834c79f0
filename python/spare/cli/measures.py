"""Measures by their names on the command line."""

import argparse
import ast
from typing import Any

from ..measures.base import Dissimilarity
from ..measures.catalogue import Declaration, declarations
from ..measures.kernels import Complement
lazy from ..measures.defaults import default_dissimilarity

_KINDS = ("graphs", "sequences", "strings", "vectors", "labels")


def _offered() -> dict[str, Declaration]:
    """Return the measures on a file's samples that give distances, or whose complement does."""
    return {
        name: declared
        for name, declared in declarations().items()
        if declared.kind in _KINDS
        and (issubclass(declared.cls, Dissimilarity) or (declared.kernel and declared.normalised))
    }


def add_measure_arguments(parser: argparse.ArgumentParser, default: str) -> None:
    """Add `--measure` and `--set`; `default` says what happens without them."""
    parser.add_argument(
        "--measure",
        type=str.lower,
        choices=_offered(),
        metavar="NAME",
        help=f"one of {', '.join(_offered())}; by default {default}",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="fix a parameter of the measure, such as window=10; may be repeated",
    )


def settings_of(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return what `--set` gave."""
    settings = {}
    words = {"true": True, "false": False, "none": None, "inf": float("inf")}
    for setting in arguments.set:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not equals:
            raise ValueError(f"--set takes NAME=VALUE, not {setting!r}")
        try:
            settings[name] = ast.literal_eval(text)
        except ValueError, SyntaxError:
            settings[name] = words.get(text.lower(), text)
    return settings


def chosen_measure(arguments: argparse.Namespace, X: Any) -> Any:
    """Return the measure that the arguments name, or else the default for these samples."""
    name, settings = arguments.measure, settings_of(arguments)
    measure = default_dissimilarity(X) if name is None else _offered()[name].cls._usual()
    if not isinstance(measure, Dissimilarity):
        measure = Complement(measure)
    if any(key not in measure.get_params() for key in settings):
        measure = measure._resolve(measure._samples(X))  # "auto" has no parameters until then
    return measure.set_params(**settings)
