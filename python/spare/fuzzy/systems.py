"""Fuzzy systems made of named variables, terms and rules."""

import abc
import pickle
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .. import _core
from .._parameters import Parameters, whole
from ..data.samples import Floats
from ..execution.jobs import Running
from .blocks import (
    FuzzyAntecedent,
    FuzzyConsequent,
    FuzzyRuleBlock,
    HyperplaneConsequent,
    Term,
    checked_term,
)
from .evaluators import numbers_of, vectors_of
from .rules import Named, Rule, Variables, parse_rules


def _require_variables(name: str, variables: Any) -> None:
    def named(items: Any) -> bool:
        is_dict = isinstance(items, Mapping) and len(items) > 0
        return is_dict and all(isinstance(key, str) and key.strip() for key in items)

    if not (named(variables) and all(map(named, variables.values()))):
        raise ValueError(
            f"{name} must be a dict of variables by name, each a dict of terms by name"
        )


def _term_lists(variables: Variables) -> list[list[Any]]:
    return [list(terms.values()) for terms in variables.values()]


def _numbered(variables: Variables) -> dict[Named, int]:
    names = ((variable, term) for variable, terms in variables.items() for term in terms)
    return {name: i for i, name in enumerate(names)}


def span_of(terms: Mapping[str, Term]) -> tuple[float, float]:
    """Return the range of the terms' nodes, and of four standard deviations about a mean."""
    outlines = np.concatenate([checked_term(term)._outline() for term in terms.values()])
    return float(outlines.min()), float(outlines.max())


class FuzzySystem(Parameters, abc.ABC):
    """What `Mamdani` and `Sugeno` share."""

    _caches = ("_built",)
    inputs: Variables
    outputs: Variables
    rules: Sequence[str]
    connector: str
    _built: tuple[bytes | None, list[Any]] = None, []

    @abc.abstractmethod
    def _consequent(self, rules: list[Rule]) -> tuple[Any, int, list[list[int]]]:
        """Return the last stage, its number of activations, and those that each rule sets."""

    def stages(self) -> tuple[FuzzyAntecedent, FuzzyRuleBlock, Any]:
        """Return the antecedent, the rule block and the consequent, to run one by one."""
        _require_variables("inputs", self.inputs)
        _require_variables("outputs", self.outputs)
        rules = parse_rules(self.rules, self.inputs, self.outputs)
        consequent, activations, targets = self._consequent(rules)
        index = _numbered(self.inputs)
        block = [
            ([(index[name], hedge) for name, hedge in conditions], own, rule.weight, self.connector)
            for rule, own in zip(rules, targets, strict=True)
            for conditions in rule.alternatives
        ]
        antecedent = FuzzyAntecedent(_term_lists(self.inputs))
        return antecedent, FuzzyRuleBlock(len(index), activations, block), consequent

    def _natives(self) -> list[Any]:
        """Return the core's stages, which are kept because a control loop calls again and again.

        The system's pickle tells whether anything has changed, even a term's nodes in place.
        """
        try:
            content = pickle.dumps(self, 5)
        except pickle.PicklingError, TypeError, AttributeError:  # such as a mapping proxy
            content = None
        built = self._built
        if content is None or content != built[0]:
            built = self._built = content, [stage._native() for stage in self.stages()]
        return built[1]

    def eval(self, x: Any, n_jobs: int | None = None) -> Any:
        """Return the outputs; NaN where no rule for an output holds at all, or an input is NaN.

        Parameters
        ----------
        x : dict, DataFrame or array-like of shape (..., n_inputs)
            Numbers or arrays by the inputs' names, which broadcast against each other, or vectors
            in the order of `inputs`.
        n_jobs : int, optional
            The number of threads; every core by default.

        Returns
        -------
        dict or ndarray of shape (..., n_outputs)
            By the outputs' names if the inputs came by name.
        """
        natives = self._natives()
        by_name = hasattr(x, "keys")
        points = self._stacked(x) if by_name else vectors_of("x", x, len(self.inputs))
        with Running(type(self).__name__, n_jobs) as job:
            rows = _core.eval_fuzzy_system(*natives, points.reshape(-1, len(self.inputs)), job)
        values = rows.reshape(*points.shape[:-1], len(self.outputs))
        if not by_name:
            return values
        columns = values.tolist() if values.ndim == 1 else np.moveaxis(values, -1, 0)
        return dict(zip(self.outputs, columns, strict=True))

    __call__ = eval

    def _stacked(self, x: Any) -> Floats:
        if missing := [name for name in self.inputs if name not in x]:
            raise ValueError(f"There are no values for the inputs {missing}")
        columns = [numbers_of(name, x[name]) for name in self.inputs]
        return np.stack(np.broadcast_arrays(*columns), axis=-1)


class Mamdani(FuzzySystem):
    """A fuzzy system whose outputs are the centroids of terms clipped by the rules.

    Parameters
    ----------
    inputs, outputs : dict
        For each variable's name, a dict of its terms: `PiecewiseLinear` or `Gaussian`.
    rules : list of str
        Such as "if food is good and wait is not long or mood is high then tip is high with 0.8".
        `and` binds more tightly than `or`, which is the maximum. An input's term may follow one
        hedge: `not` (1 - u), `strictly` (u²) or `loosely` (√u). `with` gives a weight.
    connector : {"min", "product"}, default="min"
        What `and` computes.
    ranges : dict, optional
        `(low, high)` for an output, over which its centroid is taken. By default its terms'
        nodes, and four standard deviations about their means.
    resolution : int, optional
        Sum over this many evenly spaced points of that range, as some other libraries do. By
        default the centroid is integrated, so that no term is too narrow.

    Examples
    --------
    >>> from spare import PiecewiseLinear
    >>> low, high = PiecewiseLinear([(0, 1), (10, 0)]), PiecewiseLinear([(0, 0), (10, 1)])
    >>> fan = Mamdani(
    ...     inputs={"heat": {"cold": low, "hot": high}},
    ...     outputs={"speed": {"slow": low, "fast": high}},
    ...     rules=["if heat is cold then speed is slow", "if heat is hot then speed is fast"],
    ... )
    >>> fan({"heat": [0, 5, 8]})["speed"].round(2)
    array([3.33, 5.  , 6.32])
    """

    def __init__(
        self,
        inputs: Mapping[str, Mapping[str, Term]],
        outputs: Mapping[str, Mapping[str, Term]],
        rules: Sequence[str],
        connector: str = "min",
        ranges: Mapping[str, tuple[float, float]] | None = None,
        resolution: int | None = None,
    ) -> None:
        self.inputs = inputs
        self.outputs = outputs
        self.rules = rules
        self.connector = connector
        self.ranges = ranges
        self.resolution = resolution

    def _consequent(self, rules: list[Rule]) -> tuple[Any, int, list[list[int]]]:
        ranges = {} if self.ranges is None else self.ranges
        if not isinstance(ranges, Mapping) or not set(ranges) <= set(self.outputs):
            raise ValueError(f"ranges must be a dict for some of the outputs {list(self.outputs)}")
        grids = []
        points = [] if self.resolution is None else [whole("resolution", self.resolution, 2)]
        for name, terms in self.outputs.items():
            given = ranges[name] if name in ranges else span_of(terms)
            low, high = vectors_of("ranges", given, 2).ravel().tolist()
            grids.append((low, high, *points))
        index = _numbered(self.outputs)
        targets = [[index[name] for name in rule.targets] for rule in rules]
        return FuzzyConsequent(_term_lists(self.outputs), grids), len(index), targets


class Sugeno(FuzzySystem):
    """A fuzzy system whose outputs are the rules' values, averaged by the rules' strengths.

    Every rule counts, also where several name one term.

    Parameters
    ----------
    inputs, rules, connector
        As for `Mamdani`.
    outputs : dict
        For each variable's name, a dict of its terms. A term is a number, or a coefficient for
        each input, in their order, followed by a constant.

    Examples
    --------
    >>> from spare import PiecewiseLinear
    >>> low, high = PiecewiseLinear([(0, 1), (10, 0)]), PiecewiseLinear([(0, 0), (10, 1)])
    >>> fan = Sugeno(
    ...     inputs={"heat": {"cold": low, "hot": high}},
    ...     outputs={"speed": {"idle": 1, "rising": (2, 0)}},
    ...     rules=["if heat is cold then speed is idle", "if heat is hot then speed is rising"],
    ... )
    >>> fan({"heat": 5})
    {'speed': 5.5}
    """

    def __init__(
        self,
        inputs: Mapping[str, Mapping[str, Term]],
        outputs: Mapping[str, Mapping[str, float | Sequence[float]]],
        rules: Sequence[str],
        connector: str = "min",
    ) -> None:
        self.inputs = inputs
        self.outputs = outputs
        self.rules = rules
        self.connector = connector

    def _hyperplane(self, name: str, given: Any) -> list[float]:
        values, count = numbers_of(f"The term {name!r}", given), len(self.inputs)
        if values.shape not in ((), (count + 1,)):
            raise ValueError(
                f"The term {name!r} must be a number, or {count} coefficients and a constant"
            )
        return values.tolist() if values.ndim else [0.0] * count + [float(values)]

    def _consequent(self, rules: list[Rule]) -> tuple[Any, int, list[list[int]]]:
        """Each rule gets activations of its own, because shared ones combine by their maximum."""
        hyperplanes, count = [], 0
        targets: list[list[int]] = [[] for _ in rules]
        for variable, terms in self.outputs.items():
            planes = {name: self._hyperplane(name, given) for name, given in terms.items()}
            used: list[list[float]] = []
            for rule, own in zip(rules, targets, strict=True):
                for term in (term for name, term in rule.targets if name == variable):
                    own.append(count + len(used))
                    used.append(planes[term])
            hyperplanes.append(used or list(planes.values()))
            count += len(hyperplanes[-1])
        return HyperplaneConsequent(hyperplanes), count, targets
