"""Write a format 2 file for each public class that has none in saved_models/format2/.

Usage: python tests/python/write_saved_models.py

A file holds a small fitted model, some calls, and what they gave when it was written. Files are
never overwritten: they show that today's code still reads what earlier code saved. Those of format
1, in saved_models/ itself, were written by the first release and cannot be written again.
"""

import inspect
import warnings
from pathlib import Path

import numpy as np
from results import plain

import spare

FORMAT_1 = Path(__file__).parent / "saved_models"
FORMAT_2 = FORMAT_1 / "format2"

EXEMPT = {
    "Dissimilarity": "abstract",
    "Representative": "abstract",
    "Similarity": "abstract",
    "WorkLimitError": "an exception",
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
    "RandomConvolutions": lambda: spare.RandomConvolutions(n_features=100),
    "Real": lambda: spare.Real(1, 9, log=True),
    "Sugeno": lambda: spare.Sugeno({"x": terms(), "y": terms()}, {"z": {"a": 1, "b": 2}}, RULES),
    "TreesApprox": lambda: spare.TreesApprox(n_estimators=3),
    "TreesClass": lambda: spare.TreesClass(n_estimators=3),
    **{name: lambda name=name: spare.Kmeans(3, init=getattr(spare, name)()) for name in SEEDINGS},
}
RULES = ["if x is a then z is a", "if y is not b then z is b"]

# The kind of sample of an example, where `kind_taken` would be wrong.
KINDS_OF_SAMPLES = {
    "Barycenter": "sequences",
    "BsasPartitions": "strings",
    "Centroid": "vectors",
    "Differences": "sequences",
    "EigenSeriation": "graphs",
    "FillGaps": "sequences",
    "Index": "vectors",
    "IntervalQuantiles": "sequences",
    "ModuleDistance": "numbers",
    "NormalizeText": "strings",
    "RandomConvolutions": "sequences",
    "StandardizeChannels": "sequences",
    "ZNormalize": "sequences",
}

# The calls on an example that has none of the `METHODS`, as (method, arguments).
CALLS = {
    "FuzzyConsequent": [("eval", [[0.2, 0.7]])],
    "Gaussian": [("eval", [0.3])],
    "HyperplaneConsequent": [("eval", [[1, 2], [0.1, 0.5, 0.2]])],
    "PiecewiseLinear": [("eval", [0.3])],
    **{name: [("at", [0.3])] for name in ("Choice", "Integer", "Real")},
    **{
        name: [("eval", [[0.3, 0.6]])]
        for name in ("FuzzyAntecedent", "FuzzyRuleBlock", "Mamdani", "Sugeno")
    },
    **{name: [("eval", [[0.3, 0.6]])] for name in ("MultiGaussian", "MultiGaussianAntecedent")},
}

METHODS = "predict", "decision_function", "transform", "pairwise", "gram", "distances", "matrices"
RESULTS = "labels_", "thetas_"
CONTAINERS = {
    "Graph": lambda: samples("graphs")[1],
    "GraphSet": lambda: samples("graphs"),
    "SequenceSet": lambda: samples("sequences"),
}


def terms():
    return {"a": spare.Gaussian(), "b": spare.PiecewiseLinear([(-2, 0), (2, 1)])}


def public_classes():
    return sorted(name for name in spare.__all__ if isinstance(getattr(spare, name), type))


def samples(kind):
    """Return twelve small samples."""
    rng = np.random.default_rng(0)

    def graph(order):
        vertices = {"x": rng.normal(size=order).round(2), "kind": rng.choice(["C", "O"], order)}
        edges = [(i, i + 1) for i in range(order - 1)]
        return spare.Graph(order, edges, vertices, {"w": rng.integers(1, 4, order - 1)})

    match kind:
        case "graphs":
            return spare.GraphSet([graph(2 + i % 3) for i in range(12)])
        case "strings" | "values" | "anything":
            return ["".join(rng.choice(list("abé"), 4)) for _ in range(12)]
        case "sequences":
            return spare.SequenceSet([rng.normal(size=9 + i % 3) for i in range(12)])
        case "labels":
            return [{"x": rng.normal(), "kind": "CO"[i % 2]} for i in range(12)]
        case "vectors":
            return rng.normal(size=(12, 2))
        case "numbers":
            return rng.normal(size=12)
        case "ids":
            return list(range(12))
    raise LookupError(kind)


def kind_taken(model):
    """Return a measure's own kind; graphs for what takes any measure; and otherwise vectors."""
    if hasattr(model, "_kind"):
        return model._kind
    general = "measure", "kernel", "representative", "clustering", "estimator", "matrices"
    return "graphs" if any(hasattr(model, name) for name in general) else "vectors"


def outputs(model, calls):
    return [plain(getattr(model, name)(*given) if name else model) for name, given in calls]


def example(name):
    """Return a small object of a class, fitted if it can be, and calls that use it."""
    if name in CONTAINERS:
        return CONTAINERS[name](), [("", [])]
    model = BUILDERS.get(name, getattr(spare, name))()
    X = samples(KINDS_OF_SAMPLES.get(name) or kind_taken(model))
    if hasattr(model, "random_state"):
        model.random_state = 0
    if hasattr(model, "fit"):
        supervised = "y" in inspect.signature(model.fit).parameters
        with warnings.catch_warnings(action="ignore"):
            model.fit(*[X, np.arange(12) % 3][: 1 + supervised])
    calls = [(method, [X[:4]]) for method in METHODS if callable(getattr(model, method, None))]
    calls += [("product", [X[0], X[1]])] * isinstance(model, spare.TensorProduct)
    calls += [("__getattribute__", [result]) for result in RESULTS if hasattr(model, result)]
    calls += CALLS.get(name, [])
    if not calls:
        raise LookupError(f"Nothing uses the example of {name}: add it to CALLS")
    return model, calls


def main():
    FORMAT_2.mkdir(exist_ok=True)
    for name in public_classes():
        path = FORMAT_2 / f"{name}.spare"
        if name not in EXEMPT and not path.exists():
            model, calls = example(name)
            spare.save({"model": model, "calls": calls, "outputs": outputs(model, calls)}, path)
            print(f"{path.name}: {', '.join(method for method, _ in calls)}")


if __name__ == "__main__":
    main()
