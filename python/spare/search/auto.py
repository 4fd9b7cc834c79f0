"""Searches over measures, their parameters and learners, for a strong model in one line."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin, clone, is_classifier
from sklearn.metrics import get_scorer
from sklearn.pipeline import Pipeline, make_pipeline

from .._parameters import flag, real, seed_of
from .._report import table
from .._saved import Fields, Saved, saved
from ..data.intake import kind_of
from ..data.samples import Integers, join, take
from ..execution.jobs import ProgressBar, thread_count
from ..learners.knn import KnnApprox, KnnClass
from ..learners.svm import Svm, SvmApprox, SvmClass
from .candidates import Candidate, candidates_for
from .delegating import Delegating
from .evolution import Evolution
from .final_estimators import Entry, Finalist, Heads
from .planning import checked_parts, make_trials, plan
from .trials import Trials, make_folds, with_params

FIRST_ROUND, SECOND_ROUND = 32, 200
"""The most evaluations of a measure by the end of each round."""
OVERHEAD = 0.01
"""The seconds that an evaluation takes apart from the measure."""
LEAST_SAMPLES, MOST_FINAL_SAMPLES, MOST_SVM_SAMPLES = 60, 3000, 8000
MOST_FINALISTS = 3


class Leaderboard(Saved, list[dict[str, Any]]):
    """The `learner`, `measure` and `score` of each kind of model tried, best first."""

    def __repr__(self) -> str:
        return table({"rows": list(self)}).lstrip("\n")

    @classmethod
    def _saved_params(cls) -> None:
        return None

    def _write_state(self, attributes: Fields) -> Fields:
        return {"rows": list(self)}

    def _read_state(self, state: Fields) -> None:
        self[:] = state.pop("rows")


class Contender:
    """A candidate with its transformed data, which it can thin out to fit a budget."""

    def __init__(
        self, search: AutoSearch, candidate: Candidate, parts: list[Any], seed: int
    ) -> None:
        self.candidate = candidate
        self._cv, self._seed = search.cv, seed
        if candidate.steps:
            steps = clone(make_pipeline(*candidate.steps)).fit(parts[0][0])
            parts = [(steps.transform(X), y) for X, y in parts]
        knn = search._knn(candidate.measure, n_jobs=search.n_jobs)
        self._whole = make_trials(knn, parts[0], (parts[1:] or [None])[0], search.scoring)
        self._count = len(parts[0][1])
        training = self._whole.samples[: self._count], self._whole.y[: self._count]
        fixed, self._search_space = plan(knn, None, *training)
        self._whole.estimator = with_params(knn, fixed)
        sample = min(1, 500 / len(self._whole.y))
        self.seconds = self.trials(sample)[0].seconds() / sample**2
        """The estimated time of one evaluation on all the data."""

    def some(self, fraction: float) -> list[Integers]:
        """Return about this fraction of the training samples, and of the validation samples."""
        y = self._whole.y
        groups = y if is_classifier(self._whole.estimator) else np.zeros(len(y))
        parts = np.split(np.arange(len(y)), [self._count])
        return [part[_stratified(groups[part], fraction, self._seed)] for part in parts]

    def trials(self, fraction: float) -> tuple[Trials, Integers]:
        """Return trials on some of the data, and the positions of the training samples there."""
        train, held_out = self.some(fraction)
        kept = np.concatenate([train, held_out])
        places, rest = np.split(np.arange(len(kept)), [len(train)])
        y = self._whole.y[kept]
        classify = is_classifier(self._whole.estimator)
        folds = [(places, rest)] if len(rest) else make_folds(self._cv, y, classify, self._seed)
        samples = take(self._whole.samples, kept)
        return dataclasses.replace(self._whole, samples=samples, y=y, folds=folds), places

    def fraction_within(self, seconds: float) -> float:
        """Return the share of the data on which an evaluation takes about this long."""
        return min(1, math.sqrt(seconds / (self.seconds + 1e-9)))

    def start(self, fraction: float) -> None:
        """Set up the search for the measure's parameters."""
        trials = self.trials(fraction)[0]
        self.cost = trials.seconds() + OVERHEAD
        self.evolution = Evolution(trials, self._search_space, 16, self._seed)

    def tuned(self) -> Any:
        """Return the k-NN learner with the best parameters so far."""
        return with_params(self._whole.estimator, self.evolution.best()["params"])

    def score_on(self, fraction: float) -> float:
        """Return the tuned learner's score on some of the data."""
        trials = dataclasses.replace(self.trials(fraction)[0], estimator=self.tuned())
        return float(np.nan_to_num(trials.run({}, [{}])[0][0], nan=-np.inf))

    def finalist(self, fraction: float) -> Finalist:
        """Return the tuned measure on some of the data."""
        trials, train = self.trials(fraction)
        trials.estimator = self.tuned()
        return Finalist(Candidate(trials.estimator.measure, self.candidate.steps), trials, train)


def _stratified(groups: Any, fraction: float, seed: int) -> Integers:
    """Return sorted positions that keep the groups' shares; a larger fraction adds to a smaller."""
    order = np.random.default_rng(seed).permutation(len(groups))
    codes, sizes = np.unique(groups[order], return_inverse=True, return_counts=True)[1:]
    by_group = np.argsort(codes, kind="stable")
    ranks = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    turns = np.argsort(ranks / np.repeat(sizes, sizes), kind="stable")
    return np.sort(order[by_group[turns[: max(LEAST_SAMPLES, round(fraction * len(groups)))]]])


class AutoSearch(Delegating):
    """What `AutoClass` and `AutoApprox` share."""

    _state = saved("leaderboard_")
    _knn: ClassVar[Any]
    _svm: ClassVar[Any]

    def __init__(
        self,
        budget: float = 150,
        scoring: Any = None,
        cv: int = 5,
        refit_on_validation: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.budget = budget
        self.scoring = scoring
        self.cv = cv
        self.refit_on_validation = refit_on_validation
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _model(self) -> Any:
        return None  # which methods the winner has is not known beforehand

    def fit(self, X: Any, y: Any, validation: tuple[Any, Any] | None = None) -> Self:
        """Search on the `validation` pair (X, y), or else by cross-validation; return self."""
        if not 0 < real("budget", self.budget) < math.inf:
            raise ValueError(f"budget must be a positive number of seconds, not {self.budget}")
        seed = seed_of(self.random_state)
        parts = checked_parts(self._knn(), (X, y), validation, gaps=kind_of(X) == "sequences")
        with ProgressBar("Searching") as report:
            contenders = [Contender(self, c, parts, seed) for c in candidates_for(parts[0][0])]
            ranked = self._tune(contenders, lambda done: report(0.7 * done))
            count = sum(len(part[1]) for part in parts)
            entries = self._final(ranked, count, seed, lambda done: report(0.7 + 0.3 * done))
        if validation is not None and flag("refit_on_validation", self.refit_on_validation):
            X, y = join([part[0] for part in parts]), np.concatenate([part[1] for part in parts])
        else:
            X, y = X if hasattr(X, "columns") else parts[0][0], parts[0][1]
        model = entries[0].model
        if isinstance(model[-1] if isinstance(model, Pipeline) else model, Svm):
            fraction = min(MOST_SVM_SAMPLES / len(y), ranked[0].fraction_within(self.budget))
            kept = _stratified(y if is_classifier(self) else 0 * y, fraction, seed)
            X, y = take(X, kept), y[kept]
        self.best_estimator_ = model.fit(X, y)
        self.best_score_ = entries[0].score
        best_of_kind = {(e.learner, e.measure): e.score for e in reversed(entries)}
        kinds = dict.fromkeys((entry.learner, entry.measure) for entry in entries)
        self.leaderboard_ = Leaderboard(
            {"learner": kind[0], "measure": kind[1], "score": best_of_kind[kind]} for kind in kinds
        )
        self.history_ = [
            record | {"measure": str(contender.candidate)}
            for contender in contenders
            for record in contender.evolution.history()
        ]
        return self

    def _tune(
        self, contenders: list[Contender], report: Callable[[float], None]
    ) -> list[Contender]:
        """Tune each measure a little under k-NN, then the promising ones more; best first."""
        share = 0.2 * self.budget / len(contenders)
        fractions = [contender.fraction_within(share / FIRST_ROUND) for contender in contenders]
        for i, (contender, fraction) in enumerate(zip(contenders, fractions, strict=True)):
            contender.start(fraction)
            _advance(contender, share, FIRST_ROUND)
            report(0.3 * (i + 1) / len(contenders))
        common = min(contender.fraction_within(0.02 * self.budget) for contender in contenders)
        promising = _promising(contenders, common)
        for i, contender in enumerate(promising):
            _advance(contender, 0.4 * self.budget / len(promising), SECOND_ROUND)
            report(0.3 + 0.7 * (i + 1) / len(promising))
        return _promising(promising, common)

    def _final(
        self, ranked: Sequence[Contender], count: int, seed: int, report: Callable[[float], None]
    ) -> list[Entry]:
        """Try the learners on the best measures that the rest of the budget pays for."""
        validated = len(ranked[0].some(0)[1]) > 0
        # A whole matrix takes a few evaluations' time, and each fold its own machines.
        left = 0.3 * self.budget / (3 if validated else 1)
        most = MOST_FINAL_SAMPLES / (1 if validated else 2)
        fraction = min(ranked[0].fraction_within(left), most / count)
        finalists: list[Finalist] = []
        for contender in ranked:
            if not finalists or contender.seconds * fraction**2 <= left:
                left -= contender.seconds * fraction**2
                finalists.append(contender.finalist(fraction))
        heads = Heads(self._knn(n_jobs=self.n_jobs), self._svm(n_jobs=self.n_jobs), seed)
        pool = ThreadPoolExecutor(thread_count(self.n_jobs))
        try:
            jobs = heads.jobs(finalists, machines=not _needs_probabilities(self.scoring))
            futures = [pool.submit(job) for job in list(jobs)]
            entries = []
            for future in futures:
                entries.append(future.result())
                report(len(entries) / len(futures))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        # The measures were tuned under k-NN on this very data, so on a tie it is the weaker claim.
        return sorted(entries, key=lambda e: (-e.score, e.learner == "k-NN", -e.margin))


def _needs_probabilities(scoring: Any) -> bool:
    """An SVM gives none."""
    method = getattr(get_scorer(scoring), "_response_method", None)
    return method == "predict_proba"


def _advance(contender: Contender, seconds: float, most: int) -> None:
    evolution = contender.evolution
    affordable = len(evolution) + max(1, int(seconds / contender.cost))
    evolution.advance(min(most, affordable), 8, lambda count: None)


def _promising(contenders: Sequence[Contender], fraction: float) -> list[Contender]:
    """Rank by the score on the same samples, and drop what errs far more than the best."""
    if len(contenders) == 1:
        return list(contenders)
    scores = [contender.score_on(fraction) for contender in contenders]
    order = np.argsort(np.negative(scores), kind="stable")[:MOST_FINALISTS]
    best = scores[order[0]]
    slack = 0.05 + 1.5 * abs((1 if best > 0 else 0) - best)
    return [contenders[i] for i in order if i == order[0] or scores[i] >= best - slack]


class AutoClass(ClassifierMixin, AutoSearch):
    """A strong classifier of graphs, sequences, strings or vectors, with nothing to set.

    It tunes each measure that suits the samples under k-NN, and goes on with the promising ones.
    On those it tries k-NN, an SVM on a kernel, and an SVM on the dissimilarities to the training
    set, of one measure or several. The model that validates best wins.

    Parameters
    ----------
    budget : float
        The seconds of one core to spend, as estimated from the number and sizes of the samples.
        The clock plays no part, so results repeat on any machine. Large data is subsampled to
        fit; an SVM is fitted on at most 8,000 samples.
    scoring : str or callable, optional
        As in scikit-learn; accuracy by default.
    cv : int
        The folds to use if `fit` gets no validation set.
    refit_on_validation : bool
        Fit the winner on the validation samples as well as the training samples.
    random_state : int, optional
    n_jobs : int, optional

    Attributes
    ----------
    best_estimator_ : estimator
    best_score_ : float
        It was tuned on, so it is optimistic: judge the result on a separate test set.
    leaderboard_ : list of dict
        The `learner`, `measure` and `score` of each kind of model, best first; prints as a table.
    history_ : list of dict
        Each evaluation of a measure's parameters.

    Examples
    --------
    >>> from spare import datasets
    >>> train, valid, test = (datasets.make_letters(90, split=i) for i in range(3))
    >>> AutoClass(budget=2, random_state=0).fit(*train, validation=valid).score(*test) > 0.8
    True
    """

    _knn = KnnClass
    _svm = SvmClass
    score = AutoSearch.score


class AutoApprox(RegressorMixin, AutoSearch):
    """The search of `AutoClass`, with its parameters, for regression; the default score is R²."""

    _knn = KnnApprox
    _svm = SvmApprox
    score = AutoSearch.score
