"""Times the library beside a peer, and collects the ratios."""

import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build" / "benchmarks"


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
            "goal" if self.ratio >= self.goal else "floor" if self.ratio >= self.floor else "MISS"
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

    def __init__(self, data, clock=time.perf_counter):
        self.data = data
        self.rows = []
        self._clock = clock
        self._folder = tempfile.TemporaryDirectory()
        self.scratch = Path(self._folder.name)

    def time(self, work, budget=1.0):
        """Return the best seconds per call and the result. A quick call is warmed up first."""
        best, spent, calls = float("inf"), 0.0, 1
        while True:
            start = self._clock()
            for _ in range(calls):
                result = work()
            taken = self._clock() - start
            best = min(best, taken / calls)
            spent += taken
            if spent >= budget:
                return best, result
            if taken < 1e-3:
                calls *= 4

    def fastest(self, peers, budget=1.0):
        """Time each of a dict of peers; return the best one's name, seconds and result."""
        timed = {name: self.time(work, budget) for name, work in peers.items()}
        name = min(timed, key=lambda name: timed[name][0])
        return name, *timed[name]

    def cpp(self, program, dump, *arguments):
        """Run benchmarks/cpp/PROGRAM.cpp on a dump; return its best seconds and its values."""
        if not (BUILD / "build.ninja").exists():
            prefix = f"-DCMAKE_PREFIX_PATH={sysconfig.get_path('purelib')}"
            _quietly("cmake", "-S", ROOT, "-B", BUILD, "-GNinja", "-DSPARE_BENCHMARKS=ON", prefix)
        _quietly("cmake", "--build", BUILD, "--target", f"bench_{program}")
        source, result = self.scratch / "dump", self.scratch / "result"
        np.concatenate([np.ravel(part) for part in dump]).astype(float).tofile(source)
        _quietly(BUILD / "benchmarks" / "cpp" / f"bench_{program}", source, result, *arguments)
        values = np.fromfile(result)
        return values[0], values[1:]

    def process(self, *arguments):
        """Return the best seconds of three runs of a new Python process with these arguments."""
        times = []
        for _ in range(3):
            start = time.perf_counter()
            _quietly(sys.executable, *arguments)
            times.append(time.perf_counter() - start)
        return min(times)

    def add(self, work, interface, seconds, peer, peer_seconds, floor=1, goal=2):
        self.rows.append(Row(work, interface, seconds, peer, peer_seconds, floor, goal))
        print(self.rows[-1], file=sys.stderr, flush=True)

    def versus(self, work, ours, peers, floor=1, goal=2, same=None):
        """Add the Python row of `ours` against the fastest peer; `same` compares their results."""
        seconds, result = self.time(ours)
        name, peer_seconds, expected = self.fastest(peers)
        if same is not None:
            same(result, expected)
        self.add(work, "Python", seconds, name, peer_seconds, floor, goal)
        return name, peer_seconds, expected


def close(actual, expected):
    np.testing.assert_allclose(np.ravel(actual), np.ravel(expected), rtol=1e-9, atol=1e-11)


def dump_graphs(graphs, vertex_names, edge_names):
    """The parts of a dump that `Dump::Graphs` reads. A label is these numeric attributes."""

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


def dump_arrays(arrays):
    """The parts of a dump that `Dump::Arrays` reads."""
    return [[len(arrays)], *(part for array in arrays for part in ([np.size(array)], array))]


def _quietly(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
