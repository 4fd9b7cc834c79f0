"""Support vector machines on any kernel: scikit-learn's libsvm on this library's Gram matrices."""

import contextvars
import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Self

import numpy as np
from sklearn import config_context, svm
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._parameters import whole
from .._ranges import Choice, Space
from .._saved import saved
from ..data.samples import Floats, Integers, spread
from ..measures.index import Index
from .base import MeasureLearner
from .calibration import fitted_slope, probabilities
from .one_vs_one import OneVsOne

STRIPE_CELLS = 2**24
QUICK_SAMPLES = 300
"""libsvm solves this many samples before Ctrl-C would be missed."""
CALIBRATION_SUPPORT, CALIBRATION_OTHERS = 2500, 200
"""The most support vectors, and other training samples, that probabilities are calibrated on."""

SOLVE_IN_FOREGROUND = contextvars.ContextVar("SOLVE_IN_FOREGROUND", default=False)
"""If set, Ctrl-C waits for libsvm, instead of leaving it to finish in the background."""


def _interruptibly(work: Callable[[], Any]) -> None:
    """Wait for libsvm on another thread, since it never looks for Ctrl-C itself."""
    result: Future[Any] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    result.result()


class Svm(MeasureLearner):
    """Keeps the support vectors and their coefficients, and no other training sample."""

    _state = saved("support_", "dual_coef_", "intercept_", "n_iter_")
    _measure_parameter = "kernel"
    _role = "sim"
    tol: float
    max_iter: int | None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the samples X and their targets y; return self.

        A sample's weight multiplies its `C`, and a weight of 0 is the same as leaving it out.
        """
        weights = self._fit(X, y, sample_weight)
        if weights is not None:
            self.support_: Integers = np.flatnonzero(weights)[self.support_]
        return self

    def _solve(self, solver: Any, index: Any, y: Any, weights: Floats | None) -> Floats:
        """Fit one of scikit-learn's machines, keep its solution, and return the Gram matrix."""
        solver.kernel, solver.tol = "precomputed", self.tol
        if self.max_iter is not None:
            solver.max_iter = min(whole("max_iter", self.max_iter), 2**31 - 1)
        gram = index.matrix()
        if not np.isfinite(gram.sum()):
            raise ValueError("The kernel gave values that are not finite")

        def fit() -> None:
            with config_context(assume_finite=True):
                solver.fit(gram, y, weights)

        signalled = threading.current_thread() is threading.main_thread()
        if signalled and len(y) > QUICK_SAMPLES and not SOLVE_IN_FOREGROUND.get():
            _interruptibly(fit)
        else:
            fit()
        self.support_ = solver.support_.astype(np.int64)
        self.dual_coef_, self.intercept_ = solver.dual_coef_, solver.intercept_
        self._index, self.n_iter_ = index.select(self.support_), int(np.max(solver.n_iter_))
        return gram

    def _on_kernel_values(self, X: Any, use: Callable[[Floats], Any], width: int = 1) -> Any:
        """Apply `use` to the kernel between the queries and the support vectors, in stripes.

        `use` may hold `width` numbers for each query.
        """
        queries = self._queries(X)
        if len(self.support_) == 0:
            return use(np.empty((len(queries), 0)))
        height = max(1, STRIPE_CELLS // max(len(self.support_), width))
        if len(queries) <= height:
            return use(self._index.matrix(queries))
        stripes = (queries[top : top + height] for top in range(0, len(queries), height))
        return np.concatenate([use(self._index.matrix(stripe)) for stripe in stripes])


class SvmClass(ClassifierMixin, Svm):
    """A support vector classifier with any kernel, on samples of any kind.

    Several classes are handled one against one, and ties as in scikit-learn. Fitting holds the
    Gram matrix of the training set; predicting compares with the support vectors alone.
    `predict_proba` is calibrated on estimates of the leave-one-out decision values, so it needs no
    further training, and its likeliest class is always the predicted one.

    Parameters
    ----------
    kernel : Similarity or callable, optional
        By default one that suits the samples: except for graphs, an `RBFKernel` of automatic width
        on the default measure.
    C : float
        The price of a margin violation.
    nu : float, optional
        If given, solves nu-SVC, and `C` is unused.
    class_weight : dict or "balanced", optional
    tol : float
    n_jobs : int, optional
        Threads for the kernel.
    max_iter : int, optional
        The most iterations of the solver for a pair of classes; it warns if it stops there.

    Attributes
    ----------
    classes_, support_, n_support_, dual_coef_, intercept_
        As in scikit-learn's `SVC`.
    n_iter_ : int
        The most iterations that a pair of classes took.
    kernel_ : Similarity
        The kernel with its automatic values fixed.

    Examples
    --------
    >>> SvmClass(C=10).fit(["cat", "cart", "horse", "house"], list("aabb")).predict(["mouse"])
    array(['b'], dtype='<U1')
    """

    _state = saved("classes_", "n_support_", non_support="_non_support")
    _caches = ("_calibration",)

    def __init__(
        self,
        kernel: Any = None,
        C: float = 1,
        nu: float | None = None,
        class_weight: Any = None,
        tol: float = 1e-3,
        n_jobs: int | None = None,
        max_iter: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.nu = nu
        self.class_weight = class_weight
        self.tol = tol
        self.n_jobs = n_jobs
        self.max_iter = max_iter

    def _learn(self, index: Any, y: Any, weights: Floats | None) -> None:
        classes, codes = np.unique(y, return_inverse=True)
        self._calibration: dict[str, float] = {}
        if len(classes) == 1:
            self.support_, self.n_support_ = np.empty(0, np.int64), np.zeros(1, np.int64)
            self.dual_coef_, self.intercept_ = np.empty((0, 0)), np.empty(0)
            self._index, self.classes_ = index.select(self.support_), classes
            self._non_support: Any = None
            self.n_iter_ = 0
            return
        solver = svm.SVC(C=self.C) if self.nu is None else svm.NuSVC(nu=self.nu)
        solver.random_state = 0
        if self.class_weight is not None:
            prices = compute_class_weight(self.class_weight, classes=classes, y=y)
            solver.class_weight = dict(enumerate(prices.tolist()))
        gram = self._solve(solver, index, codes, weights)
        self.n_support_, self.classes_ = solver.n_support_.astype(np.int64), classes
        # A search fits many machines that are never asked for probabilities.
        summary = functools.partial(self._summary_of_non_support, gram, codes)
        self._non_support = summary() if isinstance(index, Index) else summary

    def _own_space(self, y: Any) -> Space:
        return {"C": Choice([1, 10, 100, 1000, 0.1])} if self.nu is None else {}

    def _machines(self) -> OneVsOne:
        if "n_support_" not in vars(self):
            check_is_fitted(self, "n_support_")
        return OneVsOne(self.dual_coef_, self.intercept_, self.n_support_)

    def _vote(self, X: Any) -> tuple[Integers, Floats, Floats, Floats]:
        """Return the winners; and each class's votes, summed decision values and least one."""
        machines = self._machines()

        def vote(values: Floats) -> Floats:
            winners, tallies = _core.vote_one_vs_one(machines.decisions(values), machines.classes)
            return np.column_stack([winners, tallies.reshape(len(values), 3 * machines.classes)])

        table = self._on_kernel_values(X, vote, machines.pairs)
        votes, sums, least = table[:, 1:].reshape(-1, 3, machines.classes).transpose(1, 0, 2)
        return table[:, 0].astype(np.int64), votes, sums, least

    def predict(self, X: Any) -> Any:
        """Return the class of each sample of X."""
        winners = self._vote(X)[0]
        return self.classes_[winners]

    def decision_function(self, X: Any) -> Floats:
        """Return the second class's decision value, or for more classes a score for each."""
        _, votes, sums, _ = self._vote(X)
        return sums[:, 1] if len(self.classes_) == 2 else votes + sums / (3 * (np.abs(sums) + 1))

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's probability for each sample of X; the first call calibrates."""
        winners, scores = self._class_scores(X)
        if len(self.classes_) == 1:
            return np.ones_like(scores)
        calibration = self.__dict__.setdefault("_calibration", {})
        if not calibration:
            calibration["slope"] = self._calibrated_slope()
        return probabilities(scores, winners, calibration["slope"])

    def _class_scores(self, X: Any) -> tuple[Integers, Floats]:
        """A class scores its decision value against its strongest rival."""
        winners, _, _, least = self._vote(X)
        return winners, least if len(self.classes_) > 1 else np.zeros_like(least)

    def _summary_of_non_support(self, gram: Floats, codes: Integers) -> dict[str, Any]:
        """Score some of the other training samples. Leaving one out would change nothing."""
        machines, others = self._machines(), np.delete(np.arange(len(codes)), self.support_)
        some = spread(others, min(CALIBRATION_OTHERS, 1 + STRIPE_CELLS // machines.pairs))
        scores = machines.scores(machines.decisions(gram[some[:, None], self.support_]))
        return {"scores": scores, "classes": codes[some], "count": len(others)}

    def _calibrated_slope(self) -> float:
        if (others := vars(self).get("_non_support")) is None:
            raise ValueError("This SvmClass was saved without probabilities: fit it again")
        others = others() if callable(others) else others
        machines, count = self._machines(), len(self.support_)
        most = min(CALIBRATION_SUPPORT, 1 + STRIPE_CELLS // max(machines.pairs, count))
        some = spread(np.arange(count), most)
        scores = machines.scores(machines.left_out(some, self._kernel_rows(some)))
        classes = np.concatenate([machines.owners[some], others["classes"]])
        # Each scored sample stands for its share of its kind.
        sizes = len(some), len(others["classes"])
        weights = np.repeat(np.divide([count, others["count"]], np.maximum(sizes, 1)), sizes)
        return fitted_slope(np.vstack([scores, others["scores"]]), classes, weights)

    def _kernel_rows(self, some: Integers) -> Floats:
        """Return the kernel between some of the support vectors and all of them."""
        if isinstance(self._index, Index):
            return self._index.matrix(self._index.select(some).samples)
        return self._index.matrix()[self.support_[some]]

    def _margin(self, X: Any, y: Any) -> float:
        truth = np.searchsorted(self.classes_, y).clip(max=len(self.classes_) - 1)
        least = self._vote(X)[3][np.arange(len(y)), truth]
        return float(np.mean(least.clip(-1, 1)) + 1) / 2


class SvmApprox(RegressorMixin, Svm):
    """Support vector regression with any kernel, on samples of any kind.

    Parameters
    ----------
    kernel, C, tol, n_jobs, max_iter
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
        max_iter: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.epsilon = epsilon
        self.nu = nu
        self.tol = tol
        self.n_jobs = n_jobs
        self.max_iter = max_iter

    def _learn(self, index: Any, y: Any, weights: Floats | None) -> None:
        if self.nu is None:
            self._solve(svm.SVR(C=self.C, epsilon=self.epsilon), index, y, weights)
        else:
            self._solve(svm.NuSVR(C=self.C, nu=self.nu), index, y, weights)

    def _own_space(self, y: Any) -> Space:
        scale = float(np.std(y)) or 1.0
        shares = {"C": (1, 10, 100), "epsilon": (0.05,), "tol": (1e-3,)}
        return {name: Choice([scale * share for share in shares[name]]) for name in shares}

    def predict(self, X: Any) -> Floats:
        """Return the prediction for each sample of X."""
        return self._on_kernel_values(X, lambda K: K @ self.dual_coef_[0] + self.intercept_[0])
