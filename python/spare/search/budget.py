"""What keeps a search within its time.

A search plans by estimated seconds, which are the same on every machine, so that it repeats. The
processor's clock is only a backstop, for when the estimates are far too low.
"""

import contextlib
import contextvars
import math
import time
from collections.abc import Callable, Iterator

_deadline = contextvars.ContextVar("deadline", default=math.inf)


class OutOfTime(Exception):
    """The processor time of the search has run out."""


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Make `check_time` raise once the process has used this much more processor time."""
    token = _deadline.set(time.process_time() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time(done: float = 0) -> None:
    """Raise `OutOfTime` past the limit. It also serves as a core job's report of progress."""
    if time.process_time() > _deadline.get():
        raise OutOfTime


class Allowance:
    """Estimated seconds to spend."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.spent = seconds, 0.0

    @property
    def left(self) -> float:
        """What has not been spent."""
        return max(self.seconds - self.spent, 0)

    def pays(self, seconds: float) -> bool:
        """Spend some seconds if that many are left, and tell whether they were."""
        if affordable := seconds <= self.left * (1 + 1e-9):
            self.spent += seconds
        return affordable


def most_affordable(cost: Callable[[int], float], seconds: float, least: int, most: int) -> int:
    """Return about the largest count from `least` to `most` that costs at most `seconds`, or 0."""
    count = max(most, least)
    while (needed := cost(count)) > seconds:
        if count == least:
            return 0
        # No cost grows faster than the cube of the count, so this step is never too long.
        count = max(least, int(count * min(0.9, max(0.5, (seconds / needed) ** (1 / 3)))))
    return count
