"""Pictures of fuzzy sets."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..fuzzy.blocks import Term
from ..fuzzy.systems import FuzzySystem, Mamdani, span_of
from .canvas import axes_or_new, plain


def fuzzy_terms(
    terms: Mapping[str, Term] | FuzzySystem, variable: str | None = None, ax: Any = None
) -> Any:
    """Draw the membership functions of one variable, and return the axes.

    Parameters
    ----------
    terms : dict, Mamdani or Sugeno
        The terms by name, or a system that has the variable.
    variable : str, optional
        The name under the axis. For a system, the variable to draw; by default the first input.
    ax : matplotlib axes, optional
    """
    if isinstance(terms, FuzzySystem):
        variables = {**(terms.outputs if isinstance(terms, Mamdani) else {}), **terms.inputs}
        variable = next(iter(terms.inputs)) if variable is None else variable
        if variable not in variables:
            raise ValueError(f"variable must be one of {list(variables)}, not {variable!r}")
        terms = variables[variable]
    if not isinstance(terms, Mapping) or not terms:
        raise ValueError("terms must be a dict of membership functions by name, or a fuzzy system")
    low, high = span_of(terms)
    margin = 0.03 * (high - low) or 1
    ends = low - margin, high + margin
    ax = axes_or_new(ax, (6, 3))
    lines = []
    for term in terms.values():
        x = np.concatenate([ends[:1], term._outline(), ends[1:]])
        lines += ax.plot(x, term(x))
        ax.fill_between(x, term(x), color=lines[-1].get_color(), alpha=0.12, linewidth=0)
    # Given as a list, names that start with an underscore are shown too.
    ax.legend(lines, map(plain, terms), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    ax.set(xlim=ends, xlabel=plain(variable or ""), ylabel="membership")
    ax.spines[["top", "right"]].set_visible(False)
    return ax
