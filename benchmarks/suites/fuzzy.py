"""Fuzzy inference against scikit-fuzzy, and against the same formulas in NumPy.

Two inputs and one output with five triangles each, 25 rules, and a grid of 101 points.
"""

import itertools
import warnings
from functools import partial

import numpy as np
from harness import close, dump_arrays
from skfuzzy import control

from spare import Gaussian, Mamdani, MultiGaussian, PiecewiseLinear, Sugeno

GRID = np.linspace(0, 10, 101)
PEAKS = np.linspace(0, 10, 5)
RULES = [(i, j, (i + j) // 2) for i, j in itertools.product(range(5), repeat=2)]


def triangles(x):
    return np.maximum(0, 1 - np.abs(x - PEAKS[:, None]) / 2.5)


def numpy_mamdani(points):
    a, b = map(triangles, points.T)
    activations = np.zeros_like(a)
    for i, j, k in RULES:
        np.maximum(activations[k], np.minimum(a[i], b[j]), out=activations[k])
    top = np.zeros((len(points), len(GRID)))
    for activation, term in zip(activations, triangles(GRID), strict=True):
        np.maximum(top, np.minimum(activation[:, None], term), out=top)
    return top @ GRID / top.sum(axis=1)


def numpy_sugeno(points):
    a, b = map(triangles, points.T)
    strengths = np.array([np.minimum(a[i], b[j]) for i, j, _ in RULES])
    return PEAKS[[k for *_, k in RULES]] @ strengths / strengths.sum(axis=0)


def scikit_fuzzy():
    a, b = control.Antecedent(GRID, "a"), control.Antecedent(GRID, "b")
    y = control.Consequent(GRID, "y")
    for variable, (i, values) in itertools.product((a, b, y), enumerate(triangles(GRID))):
        variable[f"t{i}"] = values
    rules = [control.Rule(a[f"t{i}"] & b[f"t{j}"], y[f"t{k}"]) for i, j, k in RULES]
    simulation = control.ControlSystemSimulation(control.ControlSystem(rules), cache=False)

    def evaluate(points):
        with warnings.catch_warnings(action="ignore"):
            simulation.inputs({"a": points[:, 0], "b": points[:, 1]})
            simulation.compute()
        return simulation.output["y"]

    return evaluate


def near(ours, theirs):
    """scikit-fuzzy integrates between the grid points, where we sum over them."""
    np.testing.assert_allclose(np.ravel(ours), np.ravel(theirs), atol=0.06)


def evaluators(bench, points):
    x, form = points[:, 0].copy(), np.array([[0.2, 0.05], [0.05, 0.1]])
    heights = np.cos(PEAKS)
    for function, given, peer in [
        (Gaussian(5, 2), x, lambda: np.exp(np.square(x - 5) / -8)),
        (PiecewiseLinear(np.c_[PEAKS, heights]), x, lambda: np.interp(x, PEAKS, heights)),
        (
            MultiGaussian([5, 5], form),
            points,
            lambda: np.exp(np.einsum("ij,ij->i", (gaps := points - 5) @ form, gaps) / -2),
        ),
    ]:
        work = f"{type(function).__name__}, {len(points):,} inputs"
        bench.versus(work, partial(function, given, n_jobs=1), {"NumPy": peer}, same=close)


def run(bench):
    terms = {f"t{i}": PiecewiseLinear([p - 2.5, 0, p, 1, p + 2.5, 0]) for i, p in enumerate(PEAKS)}
    inputs = {"a": terms, "b": terms}
    rules = [f"if a is t{i} and b is t{j} then y is t{k}" for i, j, k in RULES]
    mamdani = Mamdani(inputs, {"y": terms}, rules, ranges={"y": (0, 10)}, resolution=len(GRID))
    sugeno = Sugeno(inputs, {"y": dict(zip(terms, PEAKS, strict=True))}, rules)
    many = np.random.default_rng(0).uniform(0, 10, (1_000_000, 2))

    for system, count, name, peer, same, *limits in [
        (mamdani, 10_000, "scikit-fuzzy", scikit_fuzzy(), near, 50, 500),
        (mamdani, 10_000, "NumPy", numpy_mamdani, close),
        (mamdani, 1, "NumPy", numpy_mamdani, close),
        (sugeno, len(many), "NumPy", numpy_sugeno, close),
        (sugeno, 1, "NumPy", numpy_sugeno, close),
    ]:
        points = many[:count]
        work = f"{type(system).__name__}, {f'{count:,} inputs' if count > 1 else 'one input'}"
        ours, peers = partial(system, points, n_jobs=1), {name: partial(peer, points)}
        cpp = system is mamdani and ("fuzzy", dump_arrays([points]))
        bench.versus(work, ours, peers, *limits, same=same, cpp=cpp)
    for count in 10, len(many):
        evaluators(bench, many[:count])
