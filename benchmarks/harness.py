"""Times the library beside a peer, and collects the ratios."""

import multiprocessing
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from isolated import Peer
from timing import best_time, cpu_seconds

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build" / "benchmarks"
TARGETS = "baseline", "avx2", "avx512"


@dataclass
class Row:
    work: str
    interface: str
    seconds: float
    peer: str
    peer_seconds: float
    floor: float
    goal: float

    @property
    def ratio(self):
        return self.peer_seconds / self.seconds

    def __str__(self):
        verdict = (
            "goal"
            if self.ratio >= self.goal
            else "floor"
            if self.ratio >= self.floor
            else "**MISS**"
        )
        return (
            f"| {self.work} | {self.interface} | {duration(self.seconds)} | {self.peer} "
            f"| {duration(self.peer_seconds)} | {rounded(self.ratio)}× "
            f"| {self.floor:g} / {self.goal:g} | {verdict} |"
        )


def rounded(value):
    return f"{float(f'{value:.3g}'):,g}"


def duration(seconds):
    for unit, size in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= size:
            return f"{rounded(seconds / size)} {unit}"
    return f"{seconds * 1e9:.3g} ns"


class Bench:
    """What a suite gets: the data folder, timers, and the table to add rows to."""

    def __init__(self, data, budget, cpu_time):
        self.data = data
        self.rows = []
        self.other_misses = []
        self._budget = budget
        self._cpu_time = cpu_time
        self._clock = cpu_seconds if cpu_time else time.perf_counter
        self._built = set()
        self._workers = {}
        self._folder = tempfile.TemporaryDirectory()
        self.scratch = Path(self._folder.name)

    def time(self, work, budget=None):
        """Return the best seconds per call of a function or a `Peer`, and its result."""
        if isinstance(work, Peer):
            return work.time(budget or self._budget, self._clock)
        return best_time(work, budget or self._budget, self._clock)

    def fastest(self, peers):
        """Time each of a dict of peers; return the best one's name, seconds and result."""
        timed = {name: self.time(work) for name, work in peers.items()}
        name = min(timed, key=lambda name: timed[name][0])
        return name, *timed[name]

    def has_cpp(self, program):
        """Whether the libraries that benchmarks/cpp/PROGRAM.cpp needs are installed."""
        if not (BUILD / "build.ninja").exists():
            prefix = f"-DCMAKE_PREFIX_PATH={sysconfig.get_path('purelib')}"
            _quietly("cmake", "-S", ROOT, "-B", BUILD, "-GNinja", "-DSPARE_BENCHMARKS=ON", prefix)
        if not self._built:
            _quietly("cmake", "--build", BUILD, "--target", "build.ninja")
        return f"bench_{program}:" in (BUILD / "build.ninja").read_text()

    def cpp(self, program, dump, *words):
        """Run benchmarks/cpp/PROGRAM.cpp on a dump; return its best seconds and its values."""
        if program not in self._built and self.has_cpp(program):
            _quietly("cmake", "--build", BUILD, "--target", f"bench_{program}")
            self._built.add(program)
        source, result = self.scratch / "dump", self.scratch / "result"
        flat([[self._budget, self._cpu_time], *dump]).astype(float).tofile(source)
        _quietly(BUILD / "benchmarks" / "cpp" / f"bench_{program}", source, result, *words)
        values = np.fromfile(result)
        return values[0], values[1:]

    def process(self, *arguments):
        """Return the best seconds and the output of a new Python process on every core."""
        free = {k: v for k, v in os.environ.items() if not k.endswith("_NUM_THREADS")}
        return self.time(lambda: _quietly(sys.executable, *arguments, env=free), 6 * self._budget)

    def add(self, work, interface, seconds, peer, peer_seconds, floor=1, goal=2):
        self.rows.append(Row(work, interface, seconds, peer, peer_seconds, floor, goal))
        print(self.rows[-1], file=sys.stderr, flush=True)

    def against(self, work, ours, rival, floor=1, goal=2, same=None, cpp=None, on_avx2=None):
        """Add the rows of `ours` against a rival, which is a name and seconds; return our result.

        `cpp`, the arguments of `Bench.cpp`, adds a C++ row. Its values, if it gives any, must be
        `same` as Python's, or by default `close`. `on_avx2`, the share of the floor that holds
        there, adds a row for each narrower vector target; `ours` must then be picklable.
        """
        seconds, result = self.time(ours)
        self.add(work, "Python", seconds, *rival, floor, goal)
        if cpp:
            seconds, values = self.cpp(*cpp)
            if len(values):
                (same or close)(values, result)
            self.add(work, "C++", seconds, *rival, floor, goal)
        if on_avx2:
            limits = {"avx2": (floor * on_avx2, goal * on_avx2), "baseline": (1, 2)}
            for target in reversed(TARGETS[: TARGETS.index(_target())]):
                task = self._worker(target).submit(best_time, ours, self._budget, self._clock)
                seconds, values = task.result()
                close(values, result)
                self.add(work, f"Python, {target}", seconds, *rival, *limits[target])
        return result

    def versus(self, work, ours, peers, floor=1, goal=2, same=None, **more):
        """`against` the fastest of a dict of peers, whose result must be `same` as ours."""
        *rival, expected = self.fastest(peers)
        result = self.against(work, ours, rival, floor, goal, same, **more)
        if same is not None:
            same(result, expected)

    def _worker(self, target):
        """The library reads SPARE_SIMD once, so each target has a process of its own."""
        if target not in self._workers:
            worker = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            assert worker.submit(_target, target).result() == target
            self._workers[target] = worker
        return self._workers[target]


def _target(cap=None):
    if cap:
        os.environ["SPARE_SIMD"] = cap
    from spare import _core

    return _core.simd()


def flat(values):
    """All the numbers of an array, or of a sequence of arrays of any shapes."""
    if isinstance(values, np.ndarray) or np.isscalar(values):
        return np.ravel(values)
    return np.concatenate([np.ravel(part) for part in values])


def close(actual, expected, rtol=1e-9, atol=1e-11):
    np.testing.assert_allclose(flat(actual), flat(expected), rtol=rtol, atol=atol)


def each(functions, *arguments):
    """Turn a dict of functions into a dict of peers that call them with these arguments."""
    return {name: partial(function, *arguments) for name, function in functions.items()}


def fit_predict(model, X, y, queries):
    return model.fit(X, y).predict(queries)


def dump_graphs(graphs, vertex_names, edge_names):
    """The parts of a dump that `Job::Graphs` reads. A label is these numeric attributes."""

    def labels(attrs, names, count):
        if not count or not names:
            return np.empty((count, 0))
        return np.column_stack([np.asarray(attrs[name], float) for name in names])

    parts, widths = [], [0, 0]
    for graph in graphs:
        vertices = labels(graph.vertex_attrs, vertex_names, graph.order)
        edges = labels(graph.edge_attrs, edge_names, graph.size)
        widths = np.maximum(widths, [vertices.shape[1], edges.shape[1]])
        position = {vertex: i for i, vertex in enumerate(graph.vertices)}
        ends = np.reshape([[position[a], position[b]] for a, b in graph.edges], (-1, 2))
        parts += [[graph.directed, graph.order], vertices, [graph.size], np.hstack([ends, edges])]
    return [[len(graphs), *widths], *parts]


def dump_arrays(*sets):
    """The parts of a dump that `Job::Arrays` reads, once for each set of arrays."""
    parts = []
    for arrays in sets:
        parts += [[len(arrays)], *(part for array in arrays for part in ([np.size(array)], array))]
    return parts


def _quietly(*command, env=None):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout
