"""Timing of one call, shared by the harness and by the peers' own environments."""

import resource
import time


def cpu_seconds():
    """The processor time of this process and of its finished children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_time(work, budget, clock):
    """Return the best seconds per call and the result. A call under a second is warmed up."""
    best, spent, calls, limit = float("inf"), 0.0, 1, max(1, budget)
    while True:
        start = clock()
        for _ in range(calls):
            result = work()
        taken = clock() - start
        best = min(best, taken / calls)
        spent += taken
        if spent >= limit:
            return best, result
        limit = budget
        if taken < 1e-3:
            calls *= 4
