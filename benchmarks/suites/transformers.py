"""The transformers of series against NumPy, on a whole array where the lengths are equal."""

from functools import partial

import numpy as np
from baselines import walks
from harness import close

import spare


def z_normalize(X):
    centred = X - X.mean(axis=-2, keepdims=True)
    centred /= np.sqrt(np.square(centred).mean(axis=-2, keepdims=True))
    return centred


def fill_gaps(series):
    filled, steps = series.copy(), np.arange(len(series))
    for channel, gaps in zip(filled.T, np.isnan(series).T, strict=True):
        channel[gaps] = np.interp(steps[gaps], steps[~gaps], channel[~gaps])
    return filled


def standardize(X):
    rows = z_normalize(np.concatenate(X))
    return np.split(rows, np.cumsum([len(series) for series in X])[:-1])


def over(function):
    return lambda X: function(X) if isinstance(X, np.ndarray) else list(map(function, X))


def run(bench):
    rng = np.random.default_rng(19)
    for size, gather, shape in [
        ("10 of length 50", np.array, (10, 50, 50)),
        ("2,000 of length 200", np.array, (2000, 200, 200)),
        ("2,000 of lengths 50 to 350", list, (2000, 50, 350)),
    ]:
        X = gather(walks(rng, *shape, 3))
        holed = gather([np.where(rng.random(x.shape) < 0.05, np.nan, x) for x in X])
        for kind, given, peer in [
            (spare.ZNormalize, X, over(z_normalize)),
            (spare.Differences, X, over(partial(np.diff, axis=-2))),
            (spare.StandardizeChannels, X, standardize),
            (spare.FillGaps, holed, lambda X: list(map(fill_gaps, X))),
        ]:
            ours, peers = partial(kind().fit_transform, given), {"NumPy": partial(peer, given)}
            bench.versus(f"{kind.__name__}, {size}, 3 channels", ours, peers, same=close)
