"""The ids of the classes that a saved model may hold. No other class of ours is ever built.

An id never changes once it is released. A measure is not listed: its id is "measure." and the name
that it declares. Classes are given as text, so that only those in use are imported.
"""

import functools
import pkgutil
from collections.abc import Callable
from typing import Any

# Public classes, whose id is their name in `spare`. One that is renamed moves to `_OTHERS`.
_PUBLIC = (
    "Adjacency",
    "Agglomerative",
    "AutoApprox",
    "AutoClass",
    "Barycenter",
    "Bsas",
    "BsasPartitions",
    "Centroid",
    "Choice",
    "Dbcrimes2Init",
    "DbcrimesInit",
    "Dbscan",
    "Differences",
    "DiscreteCode",
    "DissimilarityRepr",
    "EigenSeriation",
    "Eigenvectors",
    "FillGaps",
    "FirstK",
    "FuzzyAntecedent",
    "FuzzyConsequent",
    "FuzzyHyperbox",
    "FuzzyMinSod",
    "FuzzyRuleBlock",
    "Gaussian",
    "GeneticAlgorithm",
    "GeneticSearch",
    "Graph",
    "GraphSet",
    "HeatMatrix",
    "HyperplaneConsequent",
    "Index",
    "InducedTransition",
    "Integer",
    "IntervalQuantiles",
    "Kmeans",
    "KmeansPlusPlus",
    "Kmedoids",
    "KnnApprox",
    "KnnClass",
    "Laplacian",
    "MMNet",
    "MTBsas",
    "MTKnnClass",
    "Mahalanobis",
    "Mamdani",
    "MedianGraph",
    "MinSod",
    "MultiGaussian",
    "MultiGaussianAntecedent",
    "NormalizeText",
    "NormalizedLaplacian",
    "PFuzzyMinSod",
    "PGeneticAlgorithm",
    "PiecewiseLinear",
    "ProbabilisticDiss",
    "RandomConvolutions",
    "RandomK",
    "Real",
    "RealCode",
    "Rlrpa",
    "Rlse",
    "SamplingSeeding",
    "Scbc",
    "SequenceSet",
    "StandardizeChannels",
    "Sugeno",
    "SvmApprox",
    "SvmClass",
    "SymTransition",
    "Transition",
    "TreesApprox",
    "TreesClass",
    "Ucbc",
    "WTransition",
    "ZNormalize",
)

_OTHERS = {
    "Columns": "spare.search.columns:Columns",
    "ChannelWarpings": "spare.measures.on_sequences:ChannelWarpings",
    "Edit": "spare.measures.strings:Edit",
    "EditOperation": "spare.data.edit_path:EditOperation",
    "EditPath": "spare.data.edit_path:EditPath",
    "EditScript": "spare.measures.strings:EditScript",
    "ExactIndex": "spare.measures.exact_index:ExactIndex",
    "Explanation": "spare.learners.explanations:Explanation",
    "Schema": "spare.data.schema:Schema",
    "Links": "spare.clustering.records.linking:Links",
    "LocalAlignment": "spare.measures.local_alignment:LocalAlignment",
    "Leaderboard": "spare.search.auto:Leaderboard",
    "Records": "spare.data.labels:Labels",
    "Substructure": "spare.measures.graph_kernel:Substructure",
    "Warping": "spare.measures.on_sequences:Warping",
}

LISTED = {name: f"spare:{name}" for name in _PUBLIC} | _OTHERS


class UnknownClass(ValueError):
    """An id that this version does not have."""

    def __init__(self, name: str) -> None:
        super().__init__(f"holds a {name!s:.80}, which this version of SPARE does not load")


def per_class[T](function: Callable[[type], T]) -> Callable[[type], T]:
    """Remember a function's result for each class; a bounded cache lets temporary classes go."""
    return functools.lru_cache(1024)(function)


def _measures() -> dict[str, Any]:
    declared = pkgutil.resolve_name("spare.measures.catalogue:declarations")()
    return {f"measure.{name}": declaration.cls for name, declaration in declared.items()}


@functools.cache
def class_of(name: str) -> Any:
    """Return the class that has an id."""
    cls = pkgutil.resolve_name(LISTED[name]) if name in LISTED else _measures().get(name)
    if cls is None:
        raise UnknownClass(name)
    return cls


@per_class
def id_of(cls: type) -> str | None:
    """Return the id of exactly this class, or None if it has none."""
    if not cls.__module__.startswith("spare."):
        return None
    listed = (name for name, place in LISTED.items() if place.endswith(f":{cls.__name__}"))
    found = next((name for name in listed if class_of(name) is cls), None)
    if found is None and hasattr(cls, "_kind"):
        return next((name for name, measure in _measures().items() if measure is cls), None)
    return found
