"""Each vertex's part in the decision of a support vector machine on graphs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .._saved import Saved
from ..data.graph import Graph, GraphSet
from ..data.samples import Floats
from ..measures.graph_kernel import GraphFeatureKernel
from ..measures.index import Index
from ..measures.sum_kernel import SumKernel
from .svm import Svm, SvmClass


@dataclass(frozen=True, eq=False)
class Explanation(Saved):
    """A decision value, which is `baseline + contributions.sum()`.

    Attributes
    ----------
    graph : Graph
    contributions : ndarray
        One for each of `graph.vertices`.
    baseline : float
        The part of no vertex: the machine's intercept.
    target, against
        A positive value speaks for the first of these classes, and a negative one for the second.
        Both are None in regression, where the decision value is the prediction.
    """

    graph: Graph
    contributions: Floats
    baseline: float
    target: Any = None
    against: Any = None

    @property
    def decision(self) -> float:
        """The value that is explained."""
        return self.baseline + float(self.contributions.sum())


def explain(model: Any, graph: Any, target: Any = None, against: Any = None) -> Explanation:
    """Split a support vector machine's decision on one graph among its vertices.

    The decision is a sum over the graph's features. Each feature's term is shared among its
    occurrences, and each occurrence's evenly among the vertices that it covers.

    Parameters
    ----------
    model : SvmClass, SvmApprox, or a search whose best estimator is one
        It is fitted, and its kernel has explicit features or is a sum of such kernels.
    graph : a sample that the model can predict
    target, against : classes, optional
        By default the predicted class, and its closest rival.

    Examples
    --------
    >>> from spare import Graph, SvmClass, WeisfeilerLehman
    >>> def chain(atoms):
    ...     return Graph(3, [(0, 1), (1, 2)], {"atom": list(atoms)})
    >>> known = [chain(atoms) for atoms in ("CCO", "COC", "CCN", "CNC")]
    >>> model = SvmClass(WeisfeilerLehman(0)).fit(known, ["oxygen"] * 2 + ["nitrogen"] * 2)
    >>> why = explain(model, chain("OCC"))
    >>> why.target, int(why.contributions.argmax())
    ('oxygen', 0)
    """
    check_is_fitted(model)
    machine = getattr(model, "best_estimator_", model)
    if not isinstance(machine, Svm):
        raise ValueError(
            f"explain takes an SvmClass or SvmApprox, not {type(machine).__name__}: fit one on a "
            "kernel with explicit features, such as SvmClass(WeisfeilerLehman())"
        )
    index = machine._index
    _require_features(index.measure)
    query = machine._queries([graph])
    if isinstance(machine, SvmClass):
        first, second = _rivals(machine, query, target, against)
        coefficients, intercept = _machine_between(machine, first, second)
        target, against = machine.classes_[[first, second]].tolist()
    elif target is None and against is None:
        coefficients, intercept = machine.dual_coef_[0], float(machine.intercept_[0])
    else:
        raise ValueError("A regression has no classes: leave out target and against")
    used = np.flatnonzero(coefficients)
    parts, rest = _split(index.measure, query, index.samples[used], coefficients[used])
    return Explanation(query[0], parts, intercept + rest, target, against)


def _require_features(kernel: Any) -> None:
    if isinstance(kernel, SumKernel):
        for term, _ in kernel._in_use():
            _require_features(term)
    elif not (isinstance(kernel, GraphFeatureKernel) and kernel._has_features()):
        raise ValueError(
            f"{type(kernel).__name__} has no explicit features on graphs, so a decision cannot be "
            "split. Fit on a kernel that has, such as SvmClass(WeisfeilerLehman())"
        )


def _rivals(machine: SvmClass, query: GraphSet, target: Any, against: Any) -> tuple[int, int]:
    """Return the positions of the two classes."""
    classes = machine.classes_.tolist()
    if target is None:
        target = machine.predict(query)[0]
        if target == against:
            raise ValueError(f"{against!r} is the predicted class: give target as well")
    for given in target, against:
        if given is not None and given not in classes:
            raise ValueError(f"{given!r} is not one of the classes {classes}")
    if len(classes) < 2 or target == against:
        raise ValueError("A decision is between two different classes")
    first = classes.index(target)
    if against is not None:
        return first, classes.index(against)
    values = machine._index.matrix(query)[0]

    def decision(second: int) -> float:
        coefficients, intercept = _machine_between(machine, first, second)
        return float(values @ coefficients + intercept)

    return first, min((i for i in range(len(classes)) if i != first), key=decision)


def _machine_between(machine: SvmClass, first: int, second: int) -> tuple[Floats, float]:
    """Return the coefficients and the intercept of the decision for one class against another."""
    low, high = sorted((first, second))
    count = len(machine.classes_)
    owners = np.repeat(np.arange(count), machine.n_support_)
    dual = machine.dual_coef_
    coefficients = dual[high - 1] * (owners == low) + dual[low] * (owners == high)
    intercept = machine.intercept_[low * (2 * count - low - 1) // 2 + high - low - 1]
    # scikit-learn's values favour the earlier class, except where there are only two.
    sign = 1 if (first == low) != (count == 2) else -1
    return sign * coefficients, sign * float(intercept)


def _split(
    kernel: Any, query: GraphSet, others: GraphSet, coefficients: Floats
) -> tuple[Floats, float]:
    if not isinstance(kernel, SumKernel):
        return kernel._contributions(query, others, coefficients)
    parts, rest = np.zeros(query[0].order), 0.0
    if kernel.normalize and len(others):
        plain = kernel._replace(normalize=False)
        own, theirs = _selves(plain, query), _selves(plain, others)
        if own[0] == 0:
            return parts, float(coefficients[theirs == 0].sum())
        coefficients = coefficients / np.sqrt(own * np.where(theirs > 0, theirs, np.inf))
    for term, weight in kernel._in_use():
        more, remainder = _split(term, query, others, weight * coefficients)
        parts, rest = parts + more, rest + remainder
    return parts, rest


def _selves(kernel: SumKernel, graphs: GraphSet) -> Floats:
    """Return each graph's kernel with itself."""
    some = (graphs[first : first + 64] for first in range(0, len(graphs), 64))
    return np.concatenate([Index(kernel, few, "sim", None).matrix().diagonal() for few in some])
