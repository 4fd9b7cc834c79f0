"""The genetic algorithm against PyGAD, and whole searches against scikit-learn's."""

from functools import partial

import numpy as np
import pygad
from scipy.stats import loguniform
from scripts import grid_search
from sklearn import datasets
from sklearn.model_selection import PredefinedSplit, RandomizedSearchCV
from sklearn.preprocessing import scale

import spare


def evolve(bench, code, gene, population, generations):
    def peer():
        fitness = lambda instance, code, index: -(code @ code)
        options = {"init_range_low": -5, "init_range_high": 5, "suppress_warnings": True}
        options |= {"sol_per_pop": population, "num_genes": 10, "gene_type": gene}
        pygad.GA(generations, population // 2, fitness, random_seed=0, **options).run()

    settings = {"elitism": 0.02, "mute_rate": 1, "max_evolutions": generations}
    ours = spare.GeneticAlgorithm(code, population, random_state=0, **settings)
    name = type(code).__name__
    work = f"GeneticAlgorithm, {name}, {generations} generations of {population}"
    cpp = "vectors", [], name, population, generations
    bench.versus(work, ours.run, {"PyGAD": peer}, 2, 10, cpp=cpp)


def tune_coverage(bench, count):
    train, valid = (spare.datasets.make_letters(count, 2, split=split) for split in range(2))
    knn = spare.KnnClass(spare.GraphCoverage(spare.RBFKernel(), None), n_jobs=1)
    space = {"measure__vertex__sigma": (0.1, 10, "log"), "k": [1, 3, 5, 7, 9]}
    search = spare.GeneticSearch(knn, space, max_evaluations=20, random_state=0)
    draws = space | {"measure__vertex__sigma": loguniform(0.1, 10)}
    split = PredefinedSplit([-1] * count + [0] * count)
    general = RandomizedSearchCV(knn, draws, n_iter=100, cv=split, random_state=0)
    both = train[0] + valid[0], np.concatenate([train[1], valid[1]])
    peers = {"RandomizedSearchCV": lambda: general.fit(*both)}
    work = f"GeneticSearch, 100 settings, {count} graphs"
    bench.versus(work, lambda: search.fit(*train, valid), peers)


def automatic(bench, kind, name, X, y):
    """Each side chooses which settings to try, so the row shows their scores too."""
    searches = kind(random_state=0, n_jobs=1), grid_search(regression=kind is spare.AutoApprox)
    seconds = [bench.time(partial(search.fit, X[::2], y[::2]))[0] for search in searches]
    ours, theirs = (search.score(X[1::2], y[1::2]) for search in searches)
    work = f"{kind.__name__}, {name}, test score {ours:.3f} against {theirs:.3f}"
    bench.add(work, "Python", seconds[0], "GridSearchCV, 24 SVMs and k-NNs", seconds[1])


def run(bench):
    bowl = lambda code: -(code @ code)
    for size in (10, 10), (50, 100):
        evolve(bench, spare.RealCode(bowl, [(-5, 5)] * 10), float, *size)
        evolve(bench, spare.DiscreteCode(bowl, 10, -5, 5), int, *size)
    for count in 60, 600:
        tune_coverage(bench, count)

    automatic(bench, spare.AutoClass, "wine", *datasets.load_wine(return_X_y=True))
    automatic(bench, spare.AutoClass, "digits", *datasets.load_digits(return_X_y=True))
    for count in 200, 1200:
        X, y = datasets.make_friedman1(count, noise=1, random_state=0)
        automatic(bench, spare.AutoApprox, f"Friedman's {count // 2} × 10", X, scale(y))
