"""The genetic algorithm, and the searches that stand on it."""
