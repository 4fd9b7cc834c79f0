"""The course of an automatic search: standard models first, then tuned measures."""

import dataclasses
import functools
import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._parameters import prefixed
from .._ranges import Choice
from ..data.samples import take
from .budget import Allowance, OutOfTime, most_affordable, time_limit
from .cached_learners import knn_seconds, neighbours_seconds, svm_seconds
from .candidates import measure_candidates, standard_families
from .evolution import Evolution
from .final_estimators import KNN, Candidate, Family, OnMeasures
from .problem import Problem
from .tasks import CANNOT_RUN, CLOCK, NO_TIME, SettingScorer, Tasks, validate
from .trials import Params, with_params
from .validation import HeldOut, evidence, evidence_needed

SEARCH_SHARE = 0.8
"""The share of the budget for the search; the rest is for fitting the winner."""
FIRST_ROUND, SECOND_ROUND = 32, 200
"""The most settings of a measure that are tried by the end of each round."""
MOST_FINALISTS = 3
MOST_TUNING_SAMPLES = 3000
SETTING_SECONDS = 0.005
"""What trying a setting takes, apart from the measure and the votes."""


@dataclass
class Entry:
    """A validated model, which its family builds from its recipe."""

    family: Family
    recipe: Params
    count: int
    score: float
    said: HeldOut

    @property
    def names(self) -> tuple[str, str]:
        """Its learner and its measure."""
        return self.family.names(self.recipe)


def _beatable(entry: Entry, needed: float) -> bool:
    """Tell whether a perfect model would lead by more than this many standard errors."""
    perfect = entry.said.perfect()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # some scores are not defined for a model that never errs
        if perfect.score == -math.inf:
            return True
        return evidence(perfect, entry.said) > needed if needed else perfect.score > entry.score


class Contender:
    """A candidate whose measure is tuned under k-NN, on as many samples as it can afford."""

    def __init__(self, problem: Problem, tasks: Tasks, candidate: Candidate, count: int) -> None:
        part = problem.part(count, candidate.steps)
        samples = take(candidate.measure._samples(part.samples), part.trained_on)
        measure = candidate.measure._resolve(samples)
        self.candidate, self.count = dataclasses.replace(candidate, measure=measure), count
        sweep = problem.knn_settings(part.y[part.trained_on])
        space = prefixed("measure", measure._search_space(samples))
        space |= {name: Choice(list({s[name]: 0 for s in sweep})) for name in sweep[0]}
        self._knn = problem.knn(measure)
        self.evolution = Evolution(self._knn, space, 16, problem.seed)
        self.scorer = SettingScorer(tasks, self.candidate, count)

    @property
    def scored(self) -> bool:
        """Whether any setting has a score."""
        return any(record["score"] > -math.inf for record in self.evolution.history())

    def tuned(self) -> Candidate:
        """Return the candidate with the best parameters so far."""
        knn = with_params(self._knn, self.evolution.best()["params"])
        return dataclasses.replace(self.candidate, measure=knn.measure)


class Stages:
    """Finds the model to fit.

    Attributes
    ----------
    entries : list of Entry
    skipped : dict
        Why a pair of a learner and a measure was not validated.
    history : list of dict
    """

    def __init__(
        self, problem: Problem, budget: float, tasks: Tasks, report: Callable[[float], None]
    ) -> None:
        self._problem, self._budget, self._tasks, self._report = problem, budget, tasks, report
        self.allowance = Allowance(SEARCH_SHARE * budget)
        self.entries: list[Entry] = []
        self.skipped: dict[tuple[str, str], str] = {}
        self._contenders: list[Contender] = []

    @property
    def history(self) -> list[dict[str, Any]]:
        """Each setting of a measure that was scored."""
        return [
            record | {"measure": str(contender.candidate)}
            for contender in self._contenders
            for record in contender.evolution.history()
        ]

    def winner(self) -> Entry:
        """Return the default model for the kind of data, unless evidence favours another."""
        families = standard_families(self._problem, self._budget)
        candidates = measure_candidates(self._problem)
        # The estimates aim at the budget itself, so only those that are far off meet this limit.
        with time_limit(self._budget + 1):
            standard = self._standard(families)
            best = (
                self._challenged(standard[0], standard[1:], len(standard) - 1) if standard else None
            )
            if best is None or _beatable(best, evidence_needed(FIRST_ROUND)):
                tuned = self._tuned(candidates, [entry.names for entry in standard])
                best = self._challenged(best, tuned, len(self.history) + 10 * len(tuned))
        last_resorts = [*families, *(OnMeasures([c], [KNN]) for c in candidates)]
        return best or self._cheapest(last_resorts)

    def _most(self, cost: Callable[[int], float], seconds: float, most: int) -> int:
        problem = self._problem
        return most_affordable(cost, seconds, problem.least, min(most, len(problem.order)))

    def _spend(self, seconds: float) -> None:
        self.allowance.spent += seconds
        self._report(self.allowance.spent / self._budget)

    def _validated(self, family: Family, count: int, seconds: float) -> list[Entry]:
        result = self._tasks.run(validate, family, count, seconds)
        self._spend(result["spent"])
        self.skipped |= {(learner, measure): why for learner, measure, why in result["skipped"]}
        entries = [
            Entry(family, recipe, count, score, HeldOut.unpacked(self._problem, packed))
            for recipe, score, packed in result["validated"]
        ]
        self.skipped |= {
            e.names: "its score is not defined" for e in entries if e.score == -math.inf
        }
        entries = [entry for entry in entries if entry.score > -math.inf]
        self.entries += entries
        return entries

    def _standard(self, families: list[Family]) -> list[Entry]:
        """Validate the models that need no tuning; the default gets the most time."""
        plans, left = [], 0.6 * self.allowance.left
        for family in families:
            seconds = left if family is families[-1] else 0.65 * left
            cost = functools.partial(family.seconds, self._problem)
            count = self._most(cost, family.first_share * seconds, family.most)
            if count := count or self._most(cost, seconds, self._problem.least):
                plans.append((family, count, seconds))
                left -= min(seconds, cost(count) / family.first_share)
            else:
                self.skipped[family.names(None)] = NO_TIME
        for plan in plans:
            self._tasks.announce(validate, *plan)
        entries: list[Entry] = []
        for plan in plans:
            if not entries or _beatable(entries[0], 0):
                entries += self._validated(*plan)
        return entries

    def _challenged(
        self, incumbent: Entry | None, challengers: list[Entry], settings: int
    ) -> Entry | None:
        """Return the best challenger whose lead is more than the luck of this many settings."""
        # The measures were tuned under k-NN on this very data, so on a tie it is the weaker claim.
        ranked = sorted(challengers, key=lambda e: (-e.score, e.names[0] == KNN, -e.said.margin))
        needed = evidence_needed(settings)
        for challenger in ranked[:2]:
            if incumbent is None or evidence(challenger.said, incumbent.said) > needed:
                return challenger
        return incumbent

    def _tuning_seconds(self, candidate: Candidate, count: int) -> float:
        measure = neighbours_seconds(self._problem, candidate.measure, count)
        return SETTING_SECONDS + measure + knn_seconds(self._problem, count)

    def _advance(self, contender: Contender, seconds: float, most: int) -> None:
        evolution, before = contender.evolution, len(contender.evolution)
        cost = self._tuning_seconds(contender.candidate, contender.count)
        affordable = min(most, max(1, before + int(seconds / cost)))
        evolution.advance(contender.scorer, affordable, 8, lambda count: None)
        self._spend(cost * (len(evolution) - before))

    def _tuned(self, candidates: list[Candidate], standard: list[tuple[str, str]]) -> list[Entry]:
        """Tune each measure a little, the promising ones more, and try the learners on those."""
        problem, total = self._problem, self.allowance.left
        try:
            # A limit of its own, so that tuning that overruns leaves time to use what it found.
            with time_limit(0.8 * total + 0.5):
                ranked = self._promising(self._first_round(candidates, 0.25 * total), 0.05 * total)
                for i, contender in enumerate(ranked):
                    share = (self.allowance.left - 0.35 * total) / (len(ranked) - i)
                    self._advance(contender, share, SECOND_ROUND)
                ranked = self._promising(ranked, 0.03 * total)
        except OutOfTime:
            self.skipped[KNN, "the rest of the tuning"] = CLOCK
            scored = [contender for contender in self._contenders if contender.scored]
            ranked = sorted(scored, key=lambda contender: -contender.evolution.best()["score"])[:1]
            self.allowance.spent = self.allowance.seconds - 0.1 * total
        if not ranked:
            return []
        untuned = {str(c.candidate) for c in ranked if not c.evolution.genes}
        family = OnMeasures(
            [contender.tuned() for contender in ranked],
            done=[names for names in standard if names[1] in untuned],
        )
        # Rather a few machines on many samples, than all of them on a few.
        left, cost = self.allowance.left, functools.partial(family.seconds, problem)
        machines = functools.partial(svm_seconds, problem)
        count = self._most(lambda n: 1.2 * cost(n) + 6 * machines(n), left, family.most)
        count = count or self._most(cost, left, family.most)
        if count and (entries := self._validated(family, count, left)):
            return entries
        # The tuning may have found far better than the default, and one more setting is little.
        last = OnMeasures(family.candidates[:1], [KNN])
        with time_limit(math.inf):
            return self._validated(last, ranked[0].count, last.seconds(problem, ranked[0].count))

    def _first_round(self, candidates: list[Candidate], seconds: float) -> list[Contender]:
        """Earlier candidates get more time, and what one leaves goes to the next."""
        end, started = self.allowance.spent + seconds, []
        claims = 1 / np.arange(2, len(candidates) + 2)
        for i, candidate in enumerate(candidates):
            share = (end - self.allowance.spent) * claims[i] / claims[i:].sum()
            cost = functools.partial(self._tuning_seconds, candidate)
            # With little time, fewer settings on enough samples say more than many on a few.
            enough = min(5 * self._problem.least, MOST_TUNING_SAMPLES)
            count = max(
                self._most(cost, share / FIRST_ROUND, MOST_TUNING_SAMPLES),
                self._most(cost, share / 8, enough),
            ) or self._most(cost, share, self._problem.least)
            if not count:
                self.skipped[KNN, str(candidate)] = NO_TIME
                continue
            try:
                contender = Contender(self._problem, self._tasks, candidate, count)
            except CANNOT_RUN as error:
                self.skipped[KNN, str(candidate)] = str(error)
                continue
            self._contenders.append(contender)
            self._advance(contender, share, FIRST_ROUND)
            if contender.scored:
                started.append(contender)
            else:
                self.skipped[KNN, str(candidate)] = contender.scorer.error
        return started

    def _promising(self, contenders: Sequence[Contender], seconds: float) -> list[Contender]:
        """Rank by the score on the same samples, and drop what errs far more than the best."""
        if len(contenders) < 2:
            return list(contenders)
        tuned = [contender.tuned() for contender in contenders]

        def cost(count: int) -> float:
            return sum(self._tuning_seconds(candidate, count) for candidate in tuned)

        count = self._most(cost, seconds, MOST_TUNING_SAMPLES)
        if not count or all(contender.count == count for contender in contenders):
            scores = [contender.evolution.best()["score"] for contender in contenders]
        else:
            sweep = contenders[0].evolution.sweep
            scorers = [SettingScorer(self._tasks, candidate, count) for candidate in tuned]
            for scorer in scorers:
                scorer.announce({}, sweep)
            results = np.nan_to_num([scorer.run({}, sweep) for scorer in scorers], nan=-np.inf)
            scores = results[:, :, 0].max(axis=1).tolist()
            self._spend(cost(count))
        order = np.argsort(np.negative(scores), kind="stable")[:MOST_FINALISTS]
        best = scores[order[0]]
        slack = 0.05 + 1.5 * abs((1 if best > 0 else 0) - best)
        return [contenders[i] for i in order if i == order[0] or scores[i] >= best - slack]

    def _cheapest(self, families: list[Family]) -> Entry:
        """Validate the cheapest model that can run, on the fewest samples, whatever the budget."""
        problem = self._problem
        for family in sorted(families, key=lambda family: family.seconds(problem, problem.least)):
            seconds = 1.01 * family.seconds(problem, problem.least)
            if entries := self._validated(family, problem.least, seconds):
                return entries[0]
        reasons = "; ".join(dict.fromkeys(self.skipped.values()))
        raise ValueError(f"No model could be validated: {reasons}")
