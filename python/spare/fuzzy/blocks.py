"""The stages of a fuzzy system: inputs, memberships, activations, outputs."""

import abc
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._parameters import Parameters, option, real, whole
from ..data.samples import Floats
from ..execution.jobs import Running
from .evaluators import Gaussian, MultiGaussian, PiecewiseLinear, numbers_of, vectors_of

type Term = PiecewiseLinear | Gaussian

CONNECTORS = {"min": 0, "product": 1}
HEDGES = {"": 0, "not": 1, "strictly": 2, "loosely": 3}


def _items(name: str, given: Any) -> list[Any]:
    if not isinstance(given, list | tuple | np.ndarray) or len(given) == 0:
        raise ValueError(f"{name} must be a list that is not empty, not {given!r:.60}")
    return list(given)


def _pooled(name: str, variables: Any) -> tuple[list[int], list[Any]]:
    """Return the core's layout for a list of terms per variable, and all the terms."""
    lists = [_items(f"Each item of {name}", terms) for terms in _items(name, variables)]
    pool = list(itertools.chain(*lists))
    layout, indices = [len(pool), len(lists)], itertools.count()
    for terms in lists:
        layout += [len(terms), *itertools.islice(indices, len(terms))]
    return layout, pool


def checked_term(term: Any) -> Term:
    """Return what must be a membership function of one variable."""
    if not isinstance(term, PiecewiseLinear | Gaussian):
        raise ValueError(f"A term must be a PiecewiseLinear or a Gaussian, not {term!r:.60}")
    return term


def _native_terms(variables: Any) -> tuple[list[int], list[Any]]:
    layout, pool = _pooled("terms", variables)
    return layout, [checked_term(term)._native() for term in pool]


def _evaluate(name: str, native: Any, vectors: Floats, n_jobs: int | None) -> Floats:
    with Running(name, n_jobs) as job:
        rows = native.eval(vectors.reshape(-1, vectors.shape[-1]), job)
    return rows.reshape(*vectors.shape[:-1], rows.shape[1])


class Stage(Parameters, abc.ABC):
    """A function from vectors to vectors, evaluated on whole arrays."""

    @abc.abstractmethod
    def _native(self) -> Any: ...

    def eval(self, x: ArrayLike, n_jobs: int | None = None) -> Floats:
        """Map each vector along the last axis of `x`; `n_jobs=None` uses every core."""
        native = self._native()
        return _evaluate(type(self).__name__, native, vectors_of("x", x, native.input_size), n_jobs)

    __call__ = eval


class FuzzyAntecedent(Stage):
    """From a value per variable to the memberships in the terms of one variable after another.

    Parameters
    ----------
    terms : list of lists of PiecewiseLinear or Gaussian
        The terms of each variable.

    Examples
    --------
    >>> low, high = PiecewiseLinear([(0, 1), (10, 0)]), PiecewiseLinear([(0, 0), (10, 1)])
    >>> FuzzyAntecedent([[low, high], [low, high]]).eval([2, 6])
    array([0.8, 0.2, 0.4, 0.6])
    """

    def __init__(self, terms: Sequence[Sequence[Term]]) -> None:
        self.terms = terms

    def _native(self) -> Any:
        return _core.FuzzyAntecedent(*_native_terms(self.terms))


class MultiGaussianAntecedent(Stage):
    """From a vector to its membership in each term.

    Parameters
    ----------
    terms : list of MultiGaussian
        All of one dimension.
    """

    def __init__(self, terms: Sequence[MultiGaussian]) -> None:
        self.terms = terms

    def _native(self) -> Any:
        if not all(isinstance(term, MultiGaussian) for term in _items("terms", self.terms)):
            raise ValueError("Every term must be a MultiGaussian")
        terms = [term._arrays() for term in self.terms]
        return _core.MultiGaussianAntecedent(len(terms[0][0]), terms)


class FuzzyRuleBlock(Stage):
    """From memberships, which are from 0 to 1, to activations.

    A rule's strength is its weight times the minimum, or the product, of its conditions. An
    activation is the largest strength among the rules that name it, or 0.

    Parameters
    ----------
    n_inputs, n_outputs : int
        The numbers of memberships and of activations.
    rules : list of (conditions, targets, weight=1, connector="min")
        A condition is a membership's index, or a pair of that and a hedge: "not" (1 - u),
        "strictly" (u²) or "loosely" (√u). Targets are indices of activations. The weight is from
        0 to 1, and the connector "min" or "product".

    Examples
    --------
    >>> rules = [([0, 2], [0]), ([(1, "not"), 3], [1], 0.5, "product")]
    >>> FuzzyRuleBlock(4, 2, rules).eval([0.8, 0.2, 0.4, 0.6])
    array([0.4 , 0.24])
    """

    def __init__(self, n_inputs: int, n_outputs: int, rules: Sequence[Sequence[Any]]) -> None:
        self.n_inputs = n_inputs
        self.n_outputs = n_outputs
        self.rules = rules

    def _native(self) -> Any:
        rules = []
        for rule in _items("rules", self.rules):
            if not 2 <= len(_items("A rule", rule)) <= 4:
                raise ValueError(f"A rule is (conditions, targets, weight, connector), not {rule}")
            rules.append(_rule_sequence(*rule))
        sizes = whole("n_inputs", self.n_inputs), whole("n_outputs", self.n_outputs)
        return _core.FuzzyRuleBlock(*(min(size, 2**53) for size in sizes), rules)


def _rule_sequence(
    conditions: Any, targets: Any, weight: float = 1, connector: str = "min"
) -> tuple[float, list[int]]:
    sequence = [option("connector", connector, CONNECTORS), len(_items("conditions", conditions))]
    for condition in conditions:
        index, hedge = condition if isinstance(condition, tuple | list) else (condition, "")
        sequence += whole("A condition", index, 0), option("A hedge", hedge, HEDGES)
    indices = [whole("A target", target, 0) for target in _items("targets", targets)]
    return real("A weight", weight), [*sequence, len(indices), *indices]


class FuzzyConsequent(Stage):
    """Mamdani's output stage: from an activation per term to a value per variable.

    Each term is clipped at its activation, and the value is the centroid of the largest of them.
    It is NaN where they are all 0.

    Parameters
    ----------
    terms : list of lists of PiecewiseLinear or Gaussian
        The terms of each variable.
    grids : list of (low, high) or (low, high, points)
        The range over which each variable's centroid is integrated, or summed at this many evenly
        spaced points.

    Examples
    --------
    >>> low, high = PiecewiseLinear([(0, 1), (10, 0)]), PiecewiseLinear([(0, 0), (10, 1)])
    >>> FuzzyConsequent([[low, high]], [(0, 10)]).eval([1, 0]).round(3)
    array([3.333])
    """

    def __init__(self, terms: Sequence[Sequence[Term]], grids: Sequence[Sequence[float]]) -> None:
        self.terms = terms
        self.grids = grids

    def _native(self) -> Any:
        layout, terms = _native_terms(self.terms)
        grids = [numbers_of("grids", grid) for grid in _items("grids", self.grids)]
        if len(grids) != len(self.terms) or any(grid.shape not in ((2,), (3,)) for grid in grids):
            raise ValueError(
                "grids must have one (low, high) or (low, high, points) for each variable"
            )
        return _core.FuzzyConsequent(layout, terms, [grid.tolist() for grid in grids])


class HyperplaneConsequent(Parameters):
    """Sugeno's output stage: a variable is the mean of its terms, weighted by their activations.

    Each term is an affine function of the system's input. The value is NaN unless the
    activations have a sum above 0.

    Parameters
    ----------
    hyperplanes : list of array-like of shape (n_terms, n + 1)
        For each variable and term, a coefficient per input and then the constant.

    Examples
    --------
    >>> HyperplaneConsequent([[(1, 2, 0), (-1, 0, 5)]]).eval([1, 0.5], activations=[0.3, 0.1])
    array([2.5])
    """

    def __init__(self, hyperplanes: Sequence[ArrayLike]) -> None:
        self.hyperplanes = hyperplanes

    def _native(self) -> Any:
        layout, pool = _pooled("hyperplanes", self.hyperplanes)
        planes = [numbers_of("A hyperplane", plane).ravel().tolist() for plane in pool]
        return _core.HyperplaneConsequent([len(planes[0]) - 1, *layout], planes)

    def eval(self, x: ArrayLike, activations: ArrayLike, n_jobs: int | None = None) -> Floats:
        """Map the vectors along the last axes of the inputs `x` and of their activations."""
        native = self._native()
        inputs = vectors_of("x", x, native.dimension)
        weights = vectors_of("activations", activations, native.input_size)
        if inputs.shape[:-1] != weights.shape[:-1]:
            raise ValueError(f"x has shape {inputs.shape}, but activations {weights.shape}")
        rows = np.concatenate([inputs, weights], axis=-1)
        return _evaluate(type(self).__name__, native, rows, n_jobs)

    __call__ = eval
