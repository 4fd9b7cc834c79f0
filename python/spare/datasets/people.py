"""Generated tables of people, with the faults of typed records."""

import itertools
import random
import string
import unicodedata
from collections.abc import Sequence
from typing import Any

from .._parameters import real, whole

_ONSETS = "b br c ch d f g gr h j k l l m m n p r r s s sh st t t v w z".split()  # noqa: SIM905
_VOWELS = [*"aaaaeeeeiiiooouu" * 3, "ai", "ei", "ou", "ia", "y", *"áéíöü"]
_ENDINGS = [*[""] * 9, *"nnrrsslmt", "nd", "ng", "rt", "ck"]


def make_people(
    count: int = 1000,
    overlap: float = 0.5,
    typos: float = 0.2,
    swaps: float = 0.2,
    gaps: float = 0.1,
    seed: int = 0,
    given: Sequence[str] | None = None,
    family: Sequence[str] | None = None,
    cities: Sequence[str] | None = None,
) -> tuple[dict[str, list[Any]], dict[str, list[Any]]]:
    """Generate two tables of people, some of whom are in both, to test `link`.

    Each table has the columns `person`, a number that tells the truth, `name` and `city`. A name is
    a given and a family name, with a second given name for one person in ten. Names and cities are
    drawn independently, the one of rank r with weight 1/(r + 50), so there are namesakes. Every row
    of both tables is then damaged on its own. Besides the faults below, half of the rows lose their
    accents, and a fifth are in capitals.

    Parameters
    ----------
    count : int, default=1000
        The number of rows of each table.
    overlap : float, default=0.5
        The share of a table's people who are in the other too.
    typos : float, default=0.2
        The chance, for the name and for the city, that a letter is added, dropped, replaced or
        swapped with the next; and after each such error, of another.
    swaps : float, default=0.2
        The chance that a name is written as "Family, Given".
    gaps : float, default=0.1
        The chance that a city is empty. A name is empty a tenth as often.
    seed : int, default=0
    given, family, cities : list of str, optional
        What to draw from; by default 2,000, 20,000 and 1,000 words made of random syllables.

    Returns
    -------
    A, B : dict of lists

    Examples
    --------
    >>> A, B = make_people(100)
    >>> len(set(A["person"]) & set(B["person"]))
    50
    """
    count, rng = whole("count", count, 0), random.Random(whole("seed", seed, 0))
    for name, chance in {"overlap": overlap, "typos": typos, "swaps": swaps, "gaps": gaps}.items():
        if not 0 <= real(name, chance) <= 1:
            raise ValueError(f"{name} must be from 0 to 1, not {chance!r}")
    if typos == 1:
        raise ValueError("typos must be below 1, or the errors would never end")
    total = 2 * count - round(overlap * count)
    firsts = _draw(rng, given, 2000, 2 * total)
    seconds = (f" {name}" * (rng.random() < 0.1) for name in firsts[total:])
    givens = [first + second for first, second in zip(firsts, seconds, strict=False)]
    families, places = _draw(rng, family, 20_000, total), _draw(rng, cities, 1000, total)

    def table(people: range) -> dict[str, list[Any]]:
        rows: dict[str, list[Any]] = {"person": rng.sample(people, count), "name": [], "city": []}
        for i in rows["person"]:
            swapped, plain, capitals = (rng.random() < chance for chance in (swaps, 0.5, 0.2))
            name = f"{families[i]}, {givens[i]}" if swapped else f"{givens[i]} {families[i]}"
            for column, text, gap in ("name", name, gaps / 10), ("city", places[i], gaps):
                while rng.random() < typos:
                    text = _mistyped(rng, text)
                text = _without_accents(text) if plain else text
                rows[column].append(
                    "" if rng.random() < gap else text.upper() if capitals else text
                )
        return rows

    return table(range(count)), table(range(total - count, total))


def _draw(rng: random.Random, words: Sequence[str] | None, size: int, count: int) -> list[str]:
    if words is None:
        words = [_word(rng) for _ in range(size)]
    elif isinstance(words, str) or not len(words):
        raise ValueError("given, family and cities must each be a list of at least one name")
    weights = list(itertools.accumulate(1 / (rank + 50) for rank in range(len(words))))
    return rng.choices(list(words), cum_weights=weights, k=count)


def _word(rng: random.Random) -> str:
    syllables = (rng.choice(_ONSETS) + rng.choice(_VOWELS) for _ in range(rng.choice((1, 2, 2, 3))))
    return ("".join(syllables) + rng.choice(_ENDINGS) + rng.choice(("", "a", "o", "er"))).title()


def _mistyped(rng: random.Random, text: str) -> str:
    at, letter = rng.randrange(len(text) or 1), rng.choice(string.ascii_lowercase)
    pair = text[at : at + 2]
    return (
        text[:at]
        + rng.choice((letter + pair, pair[1:], letter + pair[1:], pair[::-1]))
        + text[at + 2 :]
    )


def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
