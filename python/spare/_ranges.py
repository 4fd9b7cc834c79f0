"""The ranges in which a search tries a parameter."""

import itertools
import math
import numbers
from collections.abc import Sequence
from typing import Any

from ._parameters import Parameters, real


class Range(Parameters):
    """Maps fractions from 0 to 1 to the values of a parameter."""

    def at(self, fraction: float) -> Any:
        """Return the value that lies this fraction of the way along."""
        raise NotImplementedError

    def fraction_of(self, value: Any) -> float:
        """Return where a value lies, or the nearest that the range has."""
        raise NotImplementedError

    def grid(self, count: int) -> list[Any]:
        """Return at most `count` evenly spaced values, both ends among them."""
        return list(dict.fromkeys(self.at(i / (count - 1)) for i in range(count)))


class Real(Range):
    """Real numbers from `low` to `high`, evenly or, with `log`, in equal ratios.

    With `zero`, a fifth of the draws give exactly 0, which switches a weight off.
    """

    _ZERO_SHARE = 0.2

    def __init__(self, low: float, high: float, log: bool = False, zero: bool = False) -> None:
        if not -math.inf < real("low", low) <= real("high", high) < math.inf or (log and low <= 0):
            raise ValueError(f"From {low} to {high} is not a {'log' if log else 'finite'} range")
        self.low = low
        self.high = high
        self.log = log
        self.zero = zero

    def at(self, fraction: float) -> float:
        """Return the value that lies this fraction of the way along."""
        if self.zero:
            if fraction < self._ZERO_SHARE:
                return 0.0
            fraction = (fraction - self._ZERO_SHARE) / (1 - self._ZERO_SHARE)
        fraction = round(fraction, 4)  # so that settings too close to differ are tried once
        if self.log:
            value = self.low * (self.high / self.low) ** fraction
        else:
            value = self.low + (self.high - self.low) * fraction
        return float(min(max(value, self.low), self.high))

    def fraction_of(self, value: Any) -> float:
        """Return where a value lies, or the nearest that the range has."""
        if not isinstance(value, numbers.Real) or self.low == self.high:
            return 0.5
        if self.zero and float(value) == 0:
            return self._ZERO_SHARE / 2
        warp = math.log if self.log else float
        inside = min(max(float(value), self.low), self.high)
        fraction = (warp(inside) - warp(self.low)) / (warp(self.high) - warp(self.low))
        return self._ZERO_SHARE + (1 - self._ZERO_SHARE) * fraction if self.zero else fraction


class Integer(Real):
    """Integers from `low` to `high` inclusive, evenly or, with `log`, in equal ratios."""

    _caches = ("zero",)  # the constructor sets it

    def __init__(self, low: int, high: int, log: bool = False) -> None:
        super().__init__(low, high, log)

    def at(self, fraction: float) -> int:
        """Return the value that lies this fraction of the way along."""
        if self.log:
            return round(super().at(fraction))
        return int(min(self.low + fraction * (self.high - self.low + 1) // 1, self.high))


class Choice(Range):
    """One of the given values, which may be of any type."""

    def __init__(self, values: Sequence[Any]) -> None:
        if len(values) == 0:
            raise ValueError("A Choice needs at least one value")
        self.values = values

    def at(self, fraction: float) -> Any:
        """Return the value that lies this fraction of the way along."""
        return self.values[min(int(fraction * len(self.values)), len(self.values) - 1)]

    def fraction_of(self, value: Any) -> float:
        """Return where a value lies, or where the first one does."""
        shown = [repr(known) for known in self.values]
        return ((shown.index(repr(value)) if repr(value) in shown else 0) + 0.5) / len(shown)

    def grid(self, count: int) -> list[Any]:
        """Return all the values."""
        return list(self.values)


type Space = dict[str, Range]


def settings_in(space: Space, count: int) -> list[dict[str, Any]]:
    """Return every combination of the ranges' grids of `count` values."""
    grids = itertools.product(*(values.grid(count) for values in space.values()))
    return [dict(zip(space, setting, strict=True)) for setting in grids]


def around(value: float, factor: float, zero: bool = False) -> Real:
    """Return the log range that reaches `factor` times below and above a value."""
    return Real(value / factor, value * factor, log=True, zero=zero)


def as_range(name: str, given: Any) -> Range:
    """Read `(low, high)`, `(low, high, "log")` or a list of values as a range."""
    if isinstance(given, Range):
        return given
    if isinstance(given, tuple) and len(given) >= 2 and given[2:] in ((), ("log",)):
        integers = all(isinstance(end, numbers.Integral) for end in given[:2])
        return (Integer if integers else Real)(given[0], given[1], log=len(given) == 3)
    if isinstance(given, list | range) or hasattr(given, "tolist"):
        return Choice(given.tolist() if hasattr(given, "tolist") else list(given))
    raise ValueError(
        f"The range of {name!r} must be (low, high), (low, high, 'log') or a list, not {given!r}"
    )
