"""scikit-learn's tree ensembles, kept as plain arrays so that they save without pickle."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils.validation import check_is_fitted
lazy from sklearn import ensemble

from .._parameters import option, seed_of, whole
from .._saved import Saved, saved
from ..data.columns import Numbers, text_of
from ..data.estimators import checked_samples
from ..data.intake import as_records, kind_of
from ..data.labels import Labels
from ..data.samples import Floats, Integers
from ..execution.jobs import thread_count
from ..measures.attributes import Attributes
from ..measures.vectors import Euclidean
from .calibration import LEAST_PROBABILITY, probabilities
from .targets import checked_targets, checked_weights

MOST_CATEGORIES = 64
STRIPE_CELLS = 2**18


class Trees(Saved, BaseEstimator):
    """What `TreesClass` and `TreesApprox` share.

    `_forest` has the nodes of all trees in one set of arrays. A leaf is its own child, and has a
    row of the sparse matrix whose sum over the trees, plus `base`, is the output.
    """

    _state = saved("classes_", forest="_forest", columns="_columns")

    def __init__(
        self,
        method: str = "boosting",
        n_estimators: int = 100,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.n_estimators = n_estimators
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from vectors or a table X and the targets y; return self."""
        grow = option("method", self.method, {"boosting": self._boost, "extra": self._randomise})
        records = kind_of(X) == "labels"
        samples = checked_samples(self, Attributes() if records else Euclidean(), X, fitting=True)
        self._columns = _columns_of(samples) if records else None
        y = checked_targets(self, y, len(samples))
        weights = checked_weights(sample_weight, len(y))
        if is_classifier(self):
            self.classes_, y = np.unique(y, return_inverse=True)
        settings = whole("n_estimators", self.n_estimators), seed_of(self.random_state) % 2**32
        self._forest = grow(self._matrix(samples), y, weights, *settings)
        return self

    def _matrix(self, samples: Any) -> Floats:
        return samples if self._columns is None else _encoded(samples, self._columns)

    def _randomise(self, X: Floats, y: Any, weights: Any, count: int, seed: int) -> dict[str, Any]:
        options = {"max_features": 0.1 if X.shape[1] > 100 else "sqrt", "random_state": seed}
        options["n_jobs"] = thread_count(self.n_jobs)
        if is_classifier(self):
            forest = ensemble.ExtraTreesClassifier(count, criterion="entropy", **options)
        else:
            forest = ensemble.ExtraTreesRegressor(count, **options)
        trees = []
        for tree in (member.tree_ for member in forest.fit(X, y, weights).estimators_):
            leaf = tree.children_left < 0
            splits = tree.feature, tree.threshold, tree.missing_go_to_left
            values = tree.value[:, 0] * (leaf[:, None] / count)
            trees.append(
                (leaf, tree.children_left, tree.children_right, *splits, csr_array(values))
            )
        return _packed(trees) | {"single_precision": True, "logits": False}

    def _boost(self, X: Floats, y: Any, weights: Any, count: int, seed: int) -> dict[str, Any]:
        classify = is_classifier(self)
        rarest = np.bincount(y).min() if classify else len(y)
        kind = "HistGradientBoosting" + ("Classifier" if classify else "Regressor")
        booster = getattr(ensemble, kind)(
            max_iter=count,
            learning_rate=float(np.clip(10 / count, 0.1, 0.3)),
            min_samples_leaf=int(np.clip(min(len(y) // 25, rarest), 2, 20)),
            l2_regularization=1,
            early_stopping=False,
            random_state=seed,
        ).fit(X, y, weights)
        trees = []
        for predictors in booster._predictors:  # scikit-learn has no public form of its trees
            for output, nodes in enumerate(predictor.nodes for predictor in predictors):
                leaf = nodes["is_leaf"].astype(bool)
                fields = "left", "right", "feature_idx", "num_threshold", "missing_go_to_left"
                values = np.zeros((len(nodes), len(predictors)))
                values[leaf, output] = nodes["value"][leaf]
                trees.append((leaf, *(nodes[name] for name in fields), csr_array(values)))
        forest = _packed(trees) | {"single_precision": False, "logits": True}
        raw = booster.decision_function(X[:1]) if classify else booster.predict(X[:1])
        return forest | {"base": raw.ravel() - _evaluated(forest, X[:1])[0]}

    def _outputs(self, X: Any) -> Floats:
        check_is_fitted(self, "_forest")
        if self._columns is None:
            samples = checked_samples(self, Euclidean(), X, fitting=False)
        else:
            samples = as_records(self._schema.conform(X), list(self._columns))
        return _evaluated(self._forest, self._matrix(samples))


class TreesClass(ClassifierMixin, Trees):
    """Gradient boosting or extremely randomised trees, on vectors or mixed tables.

    scikit-learn grows the trees. Unlike its own classes, this one saves with `spare.save`, and
    takes text columns as they are: each of a column's 64 commonest values is a feature.

    Parameters
    ----------
    method : {"boosting", "extra"}, default="boosting"
    n_estimators : int, default=100
        The rounds of boosting, or the number of extremely randomised trees. Fewer than 100 rounds
        take longer steps: the learning rate is 10 / rounds, kept from 0.1 to 0.3.
    random_state : int, optional
    n_jobs : int, optional
        Threads that grow extremely randomised trees.

    Examples
    --------
    >>> rows = [{"kind": kind, "size": size} for kind in "ab" for size in range(10)]
    >>> TreesClass().fit(rows, [0] * 10 + [1] * 10).predict([{"kind": "b"}])
    array([1])
    """

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's probability for each sample of X."""
        outputs = self._outputs(X)
        if len(self.classes_) == 1:
            return np.ones((len(outputs), 1))
        if not self._forest["logits"]:
            return outputs / outputs.sum(axis=1, keepdims=True)
        logits = np.hstack([0 * outputs, outputs]) if len(self.classes_) == 2 else outputs
        return probabilities(logits, logits.argmax(axis=1), 1)

    def predict(self, X: Any) -> Any:
        """Return the class of each sample of X."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def _class_scores(self, X: Any) -> tuple[Integers, Floats]:
        shares = self.predict_proba(X)
        least = 1e-12 if self._forest["logits"] else LEAST_PROBABILITY
        return shares.argmax(axis=1), np.log(shares + least)


class TreesApprox(RegressorMixin, Trees):
    """The trees of `TreesClass`, with its parameters, for regression.

    Examples
    --------
    >>> TreesApprox("extra").fit([[0], [1], [2]], [5, 7, 9]).predict([[1]]).round(6)
    array([7.])
    """

    def predict(self, X: Any) -> Floats:
        """Return the prediction for each sample of X."""
        return self._outputs(X)[:, 0]


def _columns_of(table: Labels) -> dict[str, Any]:
    """Return each column's width if it has numbers, and otherwise its commonest values."""
    columns: dict[str, Any] = {}
    for name in table.names():
        column = table.columns[name]
        if isinstance(column, Numbers) and name not in table.categorical:
            columns[name] = column.rows.shape[1]
        else:
            coded = column.categories
            counts = np.bincount(coded.codes[coded.present])
            commonest = np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]
            columns[name] = [text_of(coded.values[i]) for i in commonest if counts[i]]
    return columns


def _encoded(table: Labels, columns: dict[str, Any]) -> Floats:
    """Return numbers as they are, and a 0 or 1 for each known value; NaN where one is missing."""
    blocks = []
    for name, known in columns.items():
        column = table.column(name)
        if isinstance(known, list):
            coded = column.categories
            hits = [[text_of(value) == other for other in known] for value in coded.values]
            blocks.append(np.array([*hits, [np.nan] * len(known)], np.float64)[coded.codes])
        elif not column.present.any():
            blocks.append(np.full((len(table), known), np.nan))
        elif column.unread().any() or column.numbers.rows.shape[1] != known:
            raise ValueError(f"{name!r} must have {known} number(s) a row, as it had in training")
        else:
            blocks.append(column.numbers.rows)
    return np.hstack(blocks) if blocks else np.zeros((len(table), 1))


def _packed(trees: list[tuple[Any, ...]]) -> dict[str, Any]:
    """Join trees, each given as arrays over its nodes: leaf, children, split and outputs."""
    *arrays, outputs = zip(*trees, strict=True)
    sizes = [len(leaf) for leaf in arrays[0]]
    roots = np.cumsum(sizes) - sizes
    leaf, left, right, feature, threshold, missing_left = map(np.concatenate, arrays)
    children = np.column_stack([left, right]) + np.repeat(roots, sizes)[:, None]
    return {
        "roots": roots,
        "children": np.where(leaf[:, None], np.arange(len(leaf))[:, None], children).astype(
            np.int32
        ),
        "features": np.where(leaf, 0, feature).astype(np.int32),
        "thresholds": threshold,
        "missing_left": missing_left.astype(bool),
        "values": np.concatenate([part.data for part in outputs]),
        "outputs": np.concatenate([part.indices for part in outputs]),
        "counts": np.concatenate([np.diff(part.indptr) for part in outputs]),
        "base": np.zeros(outputs[0].shape[1]),
    }


def _evaluated(forest: dict[str, Any], X: Floats) -> Floats:
    """Walk all trees for a stripe of the samples at once, and sum their leaves."""
    roots, children = forest["roots"], forest["children"]
    starts = np.concatenate([[0], np.cumsum(forest["counts"])])
    shape = len(children), len(forest["base"])
    leaves = csr_array((forest["values"], forest["outputs"], starts), shape)
    leaves.check_format()
    if (children < np.arange(len(children))[:, None]).any():  # the walk might never end
        raise ValueError("The model's trees are damaged")
    if forest["single_precision"]:  # as the thresholds were chosen
        X = X.clip(-3e38, 3e38).astype(np.float32)
    result = np.empty((len(X), shape[1]))
    height = max(1, STRIPE_CELLS // len(roots))
    for top in range(0, len(X), height):
        stripe = X[top : top + height]
        nodes = np.tile(roots, len(stripe))
        walking = np.arange(len(nodes))
        while len(walking):
            at = nodes[walking]
            values = stripe[walking // len(roots), forest["features"][at]]
            left = np.where(
                np.isnan(values), forest["missing_left"][at], values <= forest["thresholds"][at]
            )
            nodes[walking] = reached = children[at, 1 - left]
            walking = walking[reached != at]
        rows = np.arange(len(stripe) + 1) * len(roots)
        visited = csr_array((np.ones(len(nodes)), nodes, rows), (len(stripe), shape[0]))
        result[top : top + height] = (visited @ leaves).toarray()
    return result + forest["base"]
