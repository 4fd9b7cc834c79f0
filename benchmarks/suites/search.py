"""The genetic algorithm against PyGAD, and a whole search against scikit-learn's."""

import numpy as np
import pygad
from scipy.stats import loguniform
from sklearn.model_selection import PredefinedSplit, RandomizedSearchCV

import spare


def run(bench):
    def peer():
        fitness = lambda instance, code, index: -(code @ code)
        options = {"init_range_low": -5, "init_range_high": 5, "suppress_warnings": True}
        pygad.GA(100, 25, fitness, sol_per_pop=50, num_genes=10, random_seed=0, **options).run()

    code = spare.RealCode(lambda code: -(code @ code), [(-5, 5)] * 10)
    ours = spare.GeneticAlgorithm(code, 50, elitism=0.02, mute_rate=1, random_state=0)
    bench.versus("Genetic algorithm, 100 generations of 50", ours.run, {"PyGAD": peer}, 2, 10)

    train, valid = (spare.datasets.make_letters(600, 2, split=split) for split in range(2))
    knn = spare.KnnClass(spare.GraphCoverage(spare.RBFKernel(), None), n_jobs=1)
    space = {"measure__vertex__sigma": (0.1, 10, "log"), "k": [1, 3, 5, 7, 9]}
    search = spare.GeneticSearch(knn, space, max_evaluations=20, random_state=0)
    draws = space | {"measure__vertex__sigma": loguniform(0.1, 10)}
    split = PredefinedSplit([-1] * 600 + [0] * 600)
    general = RandomizedSearchCV(knn, draws, n_iter=100, cv=split, random_state=0)
    both = train[0] + valid[0], np.concatenate([train[1], valid[1]])
    peers = {"RandomizedSearchCV": lambda: general.fit(*both)}
    bench.versus("GeneticSearch, 100 settings", lambda: search.fit(*train, valid), peers)
