"""Support vector machines on any kernel: scikit-learn's libsvm on this library's Gram matrices."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import numpy as np
from sklearn import config_context, svm
from sklearn.base import ClassifierMixin, RegressorMixin

from .._ranges import Choice, Space
from .._saved import saved
from ..data.samples import Floats
from ..measures.index import Index
from .base import MeasureLearner

STRIPE_CELLS = 2**24


def _interruptibly(work: Callable[[], Any]) -> Any:
    """Wait for libsvm on another thread, since it never looks for Ctrl-C itself."""
    result: Future[Any] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result.result()


class Svm(MeasureLearner):
    """Keeps the support vectors and their coefficients, and nothing else of the training set."""

    _state = saved("support_", "dual_coef_", "intercept_")
    _measure_parameter = "kernel"
    _role = "sim"

    def _solve(self, solver: Any, reference: Any, y: Any) -> Any:
        gram = reference.matrix()
        if not np.isfinite(gram.sum()):
            raise ValueError("The kernel gave values that are not finite")

        def fit() -> Any:
            with config_context(assume_finite=True):
                return solver.fit(gram, y)

        _interruptibly(fit)
        self.support_ = solver.support_.astype(np.int64)
        self.dual_coef_, self.intercept_ = solver.dual_coef_, solver.intercept_
        self._reference = reference.select(self.support_)
        return solver

    def _on_kernel_values(self, X: Any, use: Callable[[Floats], Any], width: int = 1) -> Any:
        """Apply `use` to the kernel between the queries and the support vectors, in stripes."""
        queries = self._queries(X)
        if len(self.support_) == 0:
            return use(np.empty((len(queries), 0)))
        height = max(1, STRIPE_CELLS // max(len(self.support_), width))
        if len(queries) <= height or not isinstance(self._reference, Index):
            return use(self._reference.matrix(queries))
        stripes = (queries[top : top + height] for top in range(0, len(queries), height))
        return np.concatenate([use(self._reference.matrix(stripe)) for stripe in stripes])


class SvmClass(ClassifierMixin, Svm):
    """A support vector classifier with any kernel, on samples of any kind.

    Several classes are handled one against one, and ties as in scikit-learn. Fitting holds the
    Gram matrix of the training set; predicting compares with the support vectors alone.

    Parameters
    ----------
    kernel : Similarity or callable, optional
        By default `GraphCoverage` for graphs, and otherwise an `RBFKernel` of automatic width on
        the default measure.
    C : float
        The price of a margin violation.
    nu : float, optional
        If given, solves nu-SVC, and `C` is unused.
    class_weight : dict or "balanced", optional
    tol : float
    n_jobs : int, optional
        Threads for the kernel.

    Attributes
    ----------
    classes_, support_, n_support_, dual_coef_, intercept_
        As in scikit-learn's `SVC`.
    kernel_ : Similarity
        The kernel with its automatic values fixed.

    Examples
    --------
    >>> SvmClass(C=10).fit(["cat", "cart", "horse", "house"], list("aabb")).predict(["mouse"])
    array(['b'], dtype='<U1')
    """

    _state = saved("classes_", "n_support_")

    def __init__(
        self,
        kernel: Any = None,
        C: float = 1,
        nu: float | None = None,
        class_weight: Any = None,
        tol: float = 1e-3,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.nu = nu
        self.class_weight = class_weight
        self.tol = tol
        self.n_jobs = n_jobs

    def _learn(self, reference: Any, y: Any) -> None:
        classes = np.unique(y)
        if len(classes) == 1:
            self.support_, self.n_support_ = np.empty(0, np.int64), np.zeros(1, np.int64)
            self.dual_coef_, self.intercept_ = np.empty((0, 0)), np.empty(0)
            self._reference = reference.select(self.support_)
        else:
            options = {"kernel": "precomputed", "tol": self.tol, "class_weight": self.class_weight}
            kind, price = (
                (svm.SVC, {"C": self.C}) if self.nu is None else (svm.NuSVC, {"nu": self.nu})
            )
            solver = kind(random_state=0, **price, **options)
            self.n_support_ = self._solve(solver, reference, y).n_support_.astype(np.int64)
        self.classes_ = classes

    def _own_space(self, y: Any) -> Space:
        return {"C": Choice([1, 10, 100, 1000, 0.1])} if self.nu is None else {}

    def _duels(self, values: Floats) -> Floats:
        """Return, at [sample, i, j], how strongly class i is preferred to class j."""
        count = len(self.classes_)
        duels = np.zeros((len(values), count, count))
        ends = np.cumsum(self.n_support_)
        for i, (end, size) in enumerate(zip(ends, self.n_support_, strict=True)):
            own = slice(end - size, end)
            shares = values[:, own] @ self.dual_coef_[:, own].T
            duels[:, i, :i], duels[:, i, i + 1 :] = -shares[:, :i], shares[:, i:]
        upper = np.triu_indices(count, 1)
        duels[:, upper[0], upper[1]] += self.intercept_
        duels = duels - duels.transpose(0, 2, 1)
        return -duels if count == 2 else duels  # scikit-learn flips the signs for two classes

    def _tally(self, X: Any) -> Floats:
        """Return each class's votes, and the sum of its decision values."""

        def tally(values: Floats) -> Floats:
            duels = self._duels(values)
            earlier = np.tri(len(self.classes_), k=-1, dtype=bool)
            votes = ((duels > 0) | ((duels == 0) & earlier)).sum(axis=2)
            return np.stack([votes, duels.sum(axis=2)], axis=1)

        return self._on_kernel_values(X, tally, len(vars(self).get("classes_", ())) ** 2)

    def predict(self, X: Any) -> Any:
        """Return the class of each sample of X."""
        winners = self._tally(X)[:, 0].argmax(axis=1)
        return self.classes_[winners]

    def decision_function(self, X: Any) -> Floats:
        """Return the second class's decision value, or for more classes a score for each."""
        votes, sums = self._tally(X).transpose(1, 0, 2)
        return sums[:, 1] if len(self.classes_) == 2 else votes + sums / (3 * (np.abs(sums) + 1))

    def _margin(self, X: Any, y: Any) -> float:
        duels = self._duels(self._reference.matrix(X))
        truth = np.searchsorted(self.classes_, y).clip(max=len(self.classes_) - 1)
        rivals = duels[np.arange(len(y)), truth]
        rivals[np.arange(len(y)), truth] = np.inf
        return float(np.mean(rivals.min(axis=1).clip(-1, 1)) + 1) / 2


class SvmApprox(RegressorMixin, Svm):
    """Support vector regression with any kernel, on samples of any kind.

    Parameters
    ----------
    kernel, C, tol, n_jobs
        As in `SvmClass`.
    epsilon : float
        Errors up to this size cost nothing.
    nu : float, optional
        If given, solves nu-SVR, and `epsilon` is unused.
    """

    def __init__(
        self,
        kernel: Any = None,
        C: float = 1,
        epsilon: float = 0.1,
        nu: float | None = None,
        tol: float = 1e-3,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.epsilon = epsilon
        self.nu = nu
        self.tol = tol
        self.n_jobs = n_jobs

    def _learn(self, reference: Any, y: Any) -> None:
        options = {"kernel": "precomputed", "C": self.C, "tol": self.tol}
        if self.nu is None:
            self._solve(svm.SVR(epsilon=self.epsilon, **options), reference, y)
        else:
            self._solve(svm.NuSVR(nu=self.nu, **options), reference, y)

    def _own_space(self, y: Any) -> Space:
        scale = float(np.std(y)) or 1.0
        shares = {"C": (1, 10, 100), "epsilon": (0.05,), "tol": (1e-3,)}
        return {name: Choice([scale * share for share in shares[name]]) for name in shares}

    def predict(self, X: Any) -> Floats:
        """Return the prediction for each sample of X."""
        return self._on_kernel_values(X, lambda K: K @ self.dual_coef_[0] + self.intercept_[0])
