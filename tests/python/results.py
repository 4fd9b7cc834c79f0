"""The results of a model as plain data, to be stored and compared. It runs under every version."""

import numpy as np

import spare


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


def leaves(value):
    return [leaf for item in value for leaf in leaves(item)] if type(value) is list else [value]
