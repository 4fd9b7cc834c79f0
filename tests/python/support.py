"""Inputs and checks that several test files use."""

import os
import signal
import threading
import time
import warnings

import networkx as nx
import numpy as np
import pytest
from sklearn.exceptions import SkipTestWarning
from sklearn.utils.estimator_checks import check_estimator


def random_graph(rng, order, directed=False, loops=True, density=0.4):
    """A networkx graph with real, vector, categorical and text attributes."""
    graph = nx.DiGraph() if directed else nx.Graph()
    for i in range(order):
        word = "".join(rng.choice(list("abc"), size=rng.integers(0, 4)))
        symbol = str(rng.choice(list("CNO")))
        graph.add_node(i, x=rng.normal(), v=rng.normal(size=3), symbol=symbol, word=word)
    for i in range(order):
        for j in range(0 if directed else i, order):
            if (loops or i != j) and rng.random() < density:
                graph.add_edge(i, j, w=rng.normal(), bond=int(rng.integers(1, 4)))
    return graph


def assert_conforms(estimator, exempt=None):
    """Runs scikit-learn's checks; `exempt` maps a check's name to the reason it cannot hold."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SkipTestWarning)
        warnings.simplefilter("ignore", UserWarning)
        results = check_estimator(estimator, expected_failed_checks=exempt, on_fail=None)
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}
    assert len(results) > 20


def assert_interruptible(work):
    """Sends Ctrl-C during `work`, which must take long, and expects it to end within a second."""
    sent = []

    def interrupt():
        sent.append(time.monotonic())
        os.kill(os.getpid(), signal.SIGINT)

    # A process that was started in the background inherits an ignored SIGINT.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, interrupt)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    assert time.monotonic() - sent[0] < 1


def assert_close(actual, expected, tolerance=1e-12):
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)
