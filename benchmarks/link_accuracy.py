"""Print the accuracy of `spare.link`, at its defaults, on generated tables of people.

Usage: python benchmarks/link_accuracy.py

Besides the generator's own names it draws from Faker's lists for several countries.
"""

import importlib
import random

import numpy as np

import spare

# The defaults were chosen on seed 1, with the generator's names and those of en_US.
LOCALES, SEEDS, COUNTS = (None, "de_DE", "es_ES", "it_IT", "nl_NL"), (101, 102, 103), (1000, 10_000)


def name_lists(locale, seed):
    """Faker's given names, family names, and cities or else provinces, in a random order."""
    person, address = (
        importlib.import_module(f"faker.providers.{kind}.{locale}").Provider
        for kind in ("person", "address")
    )
    places = getattr(address, "cities", None) or address.states
    lists = {"given": person.first_names, "family": person.last_names, "cities": places}
    rng = random.Random(seed)
    return {kind: rng.sample(sorted(set(names)), len(set(names))) for kind, names in lists.items()}


def tally(A, B):
    """Return the right, the found and the true pairs: from linking, and from deduplicating."""
    shared = len(set(A["person"]) & set(B["person"]))
    match = spare.link(A, B, ["name", "city"]).match
    right = (match >= 0) & (np.array(B["person"])[match] == A["person"])
    both = {name: A[name] + B[name] for name in A}
    groups = spare.link(both, on=["name", "city"]).group
    sizes = np.bincount(groups)
    together = len(groups) - len(set(zip(groups, both["person"], strict=True)))
    found = (sizes * (sizes - 1) // 2).sum()
    return [[right.sum(), (match >= 0).sum(), shared], [together, found, shared]]


def main():
    print("| Names | Rows per table | Precision | Recall | F1 | F1 as one table |")
    print("|---|---|---|---|---|---|")
    for locale in LOCALES:
        for count in COUNTS:
            totals = np.zeros((2, 3))
            for seed in SEEDS:
                lists = name_lists(locale, seed) if locale else {}
                totals += tally(*spare.datasets.make_people(count, seed=seed, **lists))
            right, found, true = totals.T
            figures = right[0] / found[0], right[0] / true[0], *(2 * right / (found + true))
            cells = " | ".join(f"{figure:.3f}" for figure in figures)
            print(f"| {locale or 'Syllables'} | {count:,} | {cells} |")


if __name__ == "__main__":
    main()
