"""A decision, drawn on the graph that it is about."""

from typing import Any

from .graphs import graph
lazy from ..learners.explanations import Explanation


def explanation(why: Explanation, label: str | None = None, ax: Any = None) -> Any:
    """Draw what `spare.explain` returns, and return the axes.

    Each vertex is coloured by its contribution.

    Parameters
    ----------
    why : Explanation
    label, ax
        As in `graph`.
    """
    if not isinstance(why, Explanation):
        raise ValueError(f"Draw the result of spare.explain(model, graph), not {why!r:.60}")
    ax = graph(why.graph, label, why.contributions, ax, colorbar="contribution")
    what = "prediction" if why.target is None else f"{why.target} (+) against {why.against} (-)"
    title = f"{what}: {why.decision:.3g}\nof which {why.baseline:.3g} is the baseline"
    ax.set_title(title, fontsize="medium", parse_math=False)
    return ax
