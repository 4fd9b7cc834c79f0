"""Write a version 1 file for each public class that has none in saved_models/.

Usage: python tests/python/write_saved_models.py

A file holds a small fitted model, some calls, and what they gave when it was written. Files are
never overwritten: they show that today's code still reads what earlier code saved.
"""

import contextlib
import inspect
import sys
import warnings
from pathlib import Path

import numpy as np

import spare

FOLDER = Path(__file__).parent / "saved_models"

EXEMPT = {
    "Dissimilarity": "abstract",
    "Representative": "abstract",
    "Similarity": "abstract",
    "Function": "holds a Python function",
    "DiscreteCode": "holds a Python function",
    "RealCode": "holds a Python function",
    "GeneticAlgorithm": "holds a Python function",
    "PGeneticAlgorithm": "holds a Python function",
}

SEEDINGS = [
    "Dbcrimes2Init",
    "DbcrimesInit",
    "FirstK",
    "KmeansPlusPlus",
    "ProbabilisticDiss",
    "RandomK",
    "SamplingSeeding",
]

# For the classes that need arguments or a host, or would be slow or trivial by default.
BUILDERS = {
    "Attributes": lambda: spare.GraphCoverage(spare.RBFKernel(spare.Attributes(), sigma=2)),
    "AutoApprox": lambda: spare.AutoApprox(budget=0.01, cv=2),
    "AutoClass": lambda: spare.AutoClass(budget=0.01, cv=2),
    "AvgKernel": lambda: spare.TensorProduct(spare.AvgKernel()),
    "BsasPartitions": lambda: spare.BsasPartitions(
        representative=spare.MinSod(spare.Levenshtein())
    ),
    "Choice": lambda: spare.Choice([1, "a", None]),
    "Complement": lambda: spare.Complement(spare.Cosine()),
    "Constant": lambda: spare.Constant(0.5),
    "DissimilarityMatrix": lambda: spare.DissimilarityMatrix(np.arange(144.0).reshape(12, 12)),
    "FuzzyAntecedent": lambda: spare.FuzzyAntecedent([[spare.Gaussian()], [spare.Gaussian(1, 2)]]),
    "FuzzyConsequent": lambda: spare.FuzzyConsequent([list(terms().values())], [(-3, 3, 9)]),
    "FuzzyRuleBlock": lambda: spare.FuzzyRuleBlock(2, 1, [([0, (1, "not")], [0], 0.5)]),
    "GeneticSearch": lambda: spare.GeneticSearch(spare.KnnClass(), cv=2, max_evaluations=4),
    "HyperplaneConsequent": lambda: spare.HyperplaneConsequent(
        [[(1, 2, 0), (-1, 0, 5), (0, 1, 1)]]
    ),
    "Index": lambda: spare.Euclidean().index([[0, 1], [2, 3]]),
    "Integer": lambda: spare.Integer(1, 9),
    "Mamdani": lambda: spare.Mamdani({"x": terms(), "y": terms()}, {"z": terms()}, RULES),
    "MinKernel": lambda: spare.TensorProduct(spare.MinKernel()),
    "MultiGaussian": lambda: spare.MultiGaussian([2, 1], [[2, 0.5], [0.5, 1]]),
    "MultiGaussianAntecedent": lambda: spare.MultiGaussianAntecedent([BUILDERS["MultiGaussian"]()]),
    "PiecewiseLinear": lambda: spare.PiecewiseLinear([(-2, 0), (0, 1), (4, 0)]),
    "ProductKernel": lambda: spare.TensorProduct(spare.ProductKernel()),
    "Real": lambda: spare.Real(1, 9, log=True),
    "Sugeno": lambda: spare.Sugeno({"x": terms(), "y": terms()}, {"z": {"a": 1, "b": 2}}, RULES),
    **{name: lambda name=name: spare.Kmeans(3, init=getattr(spare, name)()) for name in SEEDINGS},
}
RULES = ["if x is a then z is a", "if y is not b then z is b"]
CONTAINERS = {"Graph", "GraphSet", "SequenceSet"}
METHODS = "predict", "transform", "pairwise", "gram", "product", "matrix", "eval", "at", "__call__"
METHODS += "distances", "decision_function"
RESULTS = "labels_", "thetas_"


def terms():
    return {"a": spare.Gaussian(), "b": spare.PiecewiseLinear([(-2, 0), (2, 1)])}


def public_classes():
    return sorted(name for name in spare.__all__ if isinstance(getattr(spare, name), type))


def kinds_of_samples():
    rng = np.random.default_rng(0)

    def graph(order):
        vertices = {"x": rng.normal(size=order).round(2), "kind": rng.choice(["C", "O"], order)}
        edges = [(i, i + 1) for i in range(order - 1)]
        return spare.Graph(order, edges, vertices, {"w": rng.integers(1, 4, order - 1)})

    yield spare.GraphSet([graph(2 + i % 3) for i in range(12)])
    yield ["".join(rng.choice(list("abé"), 4)) for _ in range(12)]
    yield spare.SequenceSet([rng.normal(size=2 + i % 3) for i in range(12)])
    yield rng.normal(size=(12, 2))
    yield rng.normal(size=12)
    yield list(range(12))
    yield rng.random((12, 2))


def plain(result):
    """A result as nested lists of numbers and text."""
    if isinstance(result, spare.Graph):
        return [plain(result.edges), plain(result.vertex_attrs), plain(result.edge_attrs)]
    if isinstance(result, dict):
        return plain(list(result.items()))
    if hasattr(result, "toarray"):
        result = result.toarray()
    if isinstance(result, np.ndarray | np.generic):
        result = result.tolist()
    if isinstance(result, str) or not hasattr(result, "__iter__"):
        return result
    return [plain(item) for item in result]


def outputs(model, calls):
    return [plain(getattr(model, name)(*given) if name else model) for name, given in calls]


def working_calls(model, X):
    calls = [("__getattribute__", [name]) for name in RESULTS if hasattr(model, name)]
    for name in METHODS:
        for given in [X[:4]], [X[0]], [X[0], X[1]], [0.3]:
            with contextlib.suppress(ValueError, TypeError, AttributeError):
                outputs(model, [(name, given)])
                calls.append((name, given))
                break
    return calls


def example(name):
    """Fit a class on the first kind of samples that it takes; return it and calls that work."""
    for X in kinds_of_samples():
        if name in CONTAINERS:
            if found := [item for item in (X, X[0]) if type(item).__name__ == name]:
                return found[0], [("", [])]
            continue
        with contextlib.suppress(ValueError, TypeError), warnings.catch_warnings(action="ignore"):
            model = BUILDERS.get(name, getattr(spare, name))()
            if hasattr(model, "random_state"):
                model.random_state = 0
            if hasattr(model, "fit"):
                supervised = "y" in inspect.signature(model.fit).parameters
                model.fit(*[X, np.arange(12) % 3][: 1 + supervised])
            if calls := working_calls(model, X):
                return model, calls
    return None


def main():
    FOLDER.mkdir(exist_ok=True)
    failed = []
    for name in public_classes():
        path = FOLDER / f"{name}.spare"
        if name in EXEMPT or path.exists():
            continue
        if found := example(name):
            spare.save({"model": found[0], "calls": found[1], "outputs": outputs(*found)}, path)
            print(f"{path.name}: {', '.join(method for method, _ in found[1])}")
        else:
            failed.append(name)
    if failed:
        sys.exit(f"No example works for {', '.join(failed)}: add each to BUILDERS")


if __name__ == "__main__":
    main()
