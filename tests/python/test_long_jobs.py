"""Stripes, resuming after a kill, and Dask clusters of worker processes on this machine."""

import json
import os
import pickle
import signal
import subprocess
import sys
import time
import warnings
from functools import partial

import networkx as nx
import numpy as np
import pytest
from sklearn.base import clone
from support import assert_interruptible
lazy import distributed

import spare
from spare.execution import cluster as cluster_module
from spare.execution import stripes
from spare.execution.cluster import Cluster
from spare.execution.fingerprint import fingerprint
from spare.io import matrix_file
from spare.search.trials import Trials

LETTERS, CLASSES = spare.datasets.make_letters(90)


def search(**options):
    options = {"max_evaluations": 20, "pop_size": 6, "cv": 2, "random_state": 0} | options
    return spare.GeneticSearch(spare.KnnClass(), **options)


def dtw(**options):
    return spare.Dtw(spare.SquaredEuclidean(), **options)


def outcome(fitted):
    return fitted.history_, fitted.best_score_, repr(fitted.best_params_)


def striped(measure, X, Y=None, stop_at=None):
    reference = measure._reference("diss", X if Y is None else Y, None)
    parts = reference.stripes(None if Y is None else X, None)
    out = np.full(parts.shape, np.nan)
    done = next(rows for rows in parts.fill(out) if rows >= stop_at) if stop_at else 0
    list(parts.fill(out, done))
    return out


@pytest.mark.parametrize("stop_at", [None, 5, stripes.WINDOW])
def test_stripes_equal_the_whole_matrix_bit_for_bit(stop_at):
    X = spare.datasets.make_letters(2 * stripes.WINDOW + 70)[0]
    coverage = spare.GraphCoverage()
    assert np.array_equal(striped(coverage, X, stop_at=stop_at), coverage.pairwise(X))


def test_stripes_of_an_asymmetric_measure_and_of_two_sets():
    difference = spare.Function(lambda a, b: max(a - b, 0))
    assert np.array_equal(striped(difference, range(30)), difference.pairwise(range(30)))
    words = ["a" * i for i in range(40)]
    edits = spare.Levenshtein()
    assert np.array_equal(striped(edits, words, words[:7], 3), edits.pairwise(words, words[:7]))


def test_a_fingerprint_goes_by_content():
    def scaled(factor):
        return lambda a: a * factor

    graphs = LETTERS.to_networkx()[:3]
    before = fingerprint([LETTERS, graphs, scaled(2), spare.KnnClass(n_jobs=1)])
    spare.GraphCoverage().pairwise(LETTERS), graphs[0].degree
    assert fingerprint([LETTERS[:], graphs, scaled(2), spare.KnnClass()]) == before
    values = [
        LETTERS,
        LETTERS[::-1],
        nx.Graph([(0, 1)]),
        nx.DiGraph([(0, 1)]),
        scaled(2),
        scaled(3),
        lambda a: a + 1,
        lambda a: a + 2,
        abs,
        max,
    ]
    assert len(set(map(fingerprint, values))) == len(values)


@pytest.fixture
def series(tmp_path):
    rows = np.random.default_rng(0).normal(size=(60, 8))
    np.savetxt(tmp_path / "s.tsv", np.column_stack([np.ones(60), rows]), delimiter="\t")
    return tmp_path / "s.tsv", rows


def test_pairwise_prints_and_writes(cli, series, tmp_path):
    path, rows = series
    expected = dtw(window=1).pairwise(rows)
    assert cli("pairwise", path, "--set", "window=1")["matrix"] == expected.tolist()
    cli("pairwise", path, path, "--set", "window=1", "--out", tmp_path / "d.csv", "--jobs", 1)
    np.testing.assert_allclose(np.loadtxt(tmp_path / "d.csv", delimiter=","), expected, rtol=1e-12)
    assert sorted(os.listdir(tmp_path)) == ["d.csv", "s.tsv"]
    assert "is an input" in cli(
        "pairwise", tmp_path / "d.csv", "--out", tmp_path / "d.csv", fails=True
    )
    assert "has no similarity" in cli("pairwise", path, "--similarity", fails=True)
    assert "needs --out" in cli("pairwise", path, "--resume", fails=True)


@pytest.mark.parametrize("delay", [0, 0.002])
@pytest.mark.parametrize("name", ["d.npy", "d.csv"])
def test_only_a_slow_matrix_is_written_in_stripes(tmp_path, monkeypatch, name, delay):
    resumable = []

    def gap(a, b):
        time.sleep(delay)
        resumable.append(os.path.exists(f"{out}.progress"))
        return abs(a - b)

    monkeypatch.setattr(matrix_file, "SAVE_SECONDS", 0.01)
    out, X = str(tmp_path / name), np.arange(10 if delay else 2)
    matrix_file.write_matrix(out, spare.Function(gap)._reference("diss", X, 1), None, False, None)
    written = np.load(out) if name == "d.npy" else np.loadtxt(out, delimiter=",")
    assert np.array_equal(written, np.abs(np.subtract.outer(X, X)))
    assert (resumable[-1], os.listdir(tmp_path)) == (delay > 0, [name])


KILLED_MIDWAY = """
import os, signal, sys
from spare.cli import main
from spare.execution import stripes
from spare.io import matrix_file

def block(self, rows, columns, block=stripes._Sides.block):
    if len(rows) > 8:
        os.kill(os.getpid(), signal.SIGKILL)
    return block(self, rows, columns)

stripes._Sides.block, matrix_file.SAVE_SECONDS = block, 0
matrix_file.MOST_VALUES_AT_ONCE = 0
main(sys.argv[1:])
"""


def test_pairwise_resumes_after_a_kill(cli, series, tmp_path):
    (path, rows), out = series, tmp_path / "d.npy"
    command = ["pairwise", path, "--out", out]
    killed = subprocess.run([sys.executable, "-c", KILLED_MIDWAY, *command])
    assert (killed.returncode, out.exists()) == (-signal.SIGKILL, False)
    done = json.loads((tmp_path / "d.npy.progress").read_text())["rows"]
    assert "pass --resume" in cli(*command, fails=True)
    assert "other samples or parameters" in cli(
        *command, "--resume", "--set", "window=1", fails=True
    )
    text = path.read_text()
    path.write_text(text.replace("\t-", "\t", 1))
    assert "other samples or parameters" in cli(*command, "--resume", fails=True)
    path.write_text(text)
    assert 0 < cli(*command, "--resume", "--jobs", 1)["rows_resumed"] == done < 60
    assert np.array_equal(np.load(out), dtw().pairwise(rows))
    assert sorted(os.listdir(tmp_path)) == ["d.npy", "s.tsv"]


@pytest.mark.parametrize("random_state", [0, None])
def test_a_search_resumes_to_the_result_of_an_unbroken_run(tmp_path, monkeypatch, random_state):
    file, calls, run = tmp_path / "search.spare", [], Trials.run

    def counted(*arguments):
        calls.append(None)
        if len(calls) == 10:
            raise KeyboardInterrupt
        return run(*arguments)

    monkeypatch.setattr(Trials, "run", counted)
    with pytest.raises(KeyboardInterrupt):
        search(checkpoint=file, random_state=random_state).fit(LETTERS, CLASSES)
    resumed = search(checkpoint=file, random_state=random_state).fit(LETTERS, CLASSES)
    assert len(calls) == len(resumed.history_) + 1 > 11
    unbroken = search(random_state=json.loads(file.read_text())["seed"]).fit(LETTERS, CLASSES)
    assert outcome(resumed) == outcome(unbroken)


def test_a_checkpoint_is_tied_to_its_search(tmp_path):
    file = tmp_path / "search.spare"
    search(checkpoint=file, max_evaluations=3).fit(LETTERS, CLASSES)
    for options in {"random_state": 1}, {"cv": 3}, {"scoring": "f1_macro"}, {"space": {"k": [1]}}:
        with pytest.raises(ValueError, match="other data or settings"):
            search(checkpoint=file, **options).fit(LETTERS, CLASSES)
    with pytest.raises(ValueError, match="other data or settings"):
        search(checkpoint=file).fit(LETTERS[::-1], CLASSES)
    extended = search(checkpoint=file).fit(LETTERS, CLASSES)
    assert outcome(extended) == outcome(search().fit(LETTERS, CLASSES))
    spare.save(extended, file)
    with pytest.raises(ValueError, match="not the checkpoint of a search"):
        search(checkpoint=file).fit(LETTERS, CLASSES)


def local_cluster(workers, **options):
    options |= {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with warnings.catch_warnings(action="ignore"):
        return distributed.LocalCluster(n_workers=workers, threads_per_worker=1, **options)


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


def test_a_cluster_gives_the_local_result(client, cli, series, tmp_path):
    coverage, X, Y = spare.GraphCoverage(), LETTERS, LETTERS[:20]
    assert np.array_equal(coverage.pairwise(X, client=client), coverage.pairwise(X))
    out = np.lib.format.open_memmap(tmp_path / "k.npy", "w+", np.float64, (90, 20))
    assert coverage.gram(X, Y, out=out, client=client) is out
    assert np.array_equal(out, coverage.gram(X, Y))
    assert np.array_equal(coverage.nearest(X, Y, 30, client=client), coverage.nearest(X, Y, 30))
    assert coverage.pairwise(X[:0], Y, client=client).shape == (0, 20)
    cli("pairwise", series[0], "--out", tmp_path / "d.npy", "--scheduler", client.scheduler.address)
    assert np.array_equal(np.load(tmp_path / "d.npy"), dtw().pairwise(series[1]))
    with pytest.raises(ValueError, match=r"must be a dask\.distributed\.Client"):
        coverage.pairwise(X, client="address")


def test_samples_are_sent_once_and_opened_once_a_worker(client, tmp_path):
    log = tmp_path / "log"

    def noted(value):
        with open(log, "a") as stream:
            stream.write(f"{os.getpid()}\n")
        return value

    class Sample(int):
        def __reduce__(self):
            return noted, (noted(int(self)),)

    spare.Function(lambda a, b: abs(a - b)).pairwise([Sample(0), *range(99)], client=client)
    processes = [os.getpid(), *client.run(os.getpid).values()]
    assert sorted(map(int, log.read_text().split())) == sorted(processes)


def test_errors_and_ctrl_c_reach_the_caller(client):
    with pytest.raises(ZeroDivisionError):
        spare.Function(lambda a, b: 1 / a).pairwise([1, 0], client=client)
    slow = spare.Function(lambda a, b: time.sleep(0.002) or 0)
    assert_interruptible(lambda: slow.pairwise(range(100), client=client))
    assert slow.pairwise([1], client=client).tolist() == [[0]]


def test_a_search_on_a_cluster_runs_a_generation_at_once(client, tmp_path, monkeypatch):
    events, submit, result = [], Cluster.submit, Cluster.result
    monkeypatch.setattr(Cluster, "submit", lambda *a: events.append("s") or submit(*a))
    monkeypatch.setattr(Cluster, "result", lambda *a: events.append("r") or result(*a))
    spread = clone(search(client=client, checkpoint=tmp_path / "c")).fit(LETTERS, CLASSES)
    assert outcome(spread) == outcome(search().fit(LETTERS, CLASSES))
    generations = [record["generation"] for record in spread.history_]
    assert "".join(events).lstrip("r") == "".join(
        "s" * n + "r" * n for n in np.bincount(generations)
    )
    spare.save(spread, tmp_path / "model")
    assert (
        spare.load(tmp_path / "model").client is pickle.loads(pickle.dumps(spread)).client is None
    )
    assert spread.client is client


def killing_once(marker, after):
    """Return a function that kills its process, a worker, at one call midway."""
    parent, calls = os.getpid(), []

    def tick():
        calls.append(None)
        if os.getpid() != parent and len(calls) >= after and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)

    return tick


def test_a_matrix_survives_a_killed_worker(client, tmp_path):
    tick = killing_once(tmp_path / "killed", after=500)
    gap = spare.Function(lambda a, b: tick() or abs(a - b) ** 0.5, symmetric=True)
    assert np.array_equal(gap.pairwise(range(80), client=client), gap.pairwise(range(80)))
    assert (tmp_path / "killed").exists()


def test_auto_class_on_a_cluster_finds_the_same_model(client, monkeypatch):
    model = spare.AutoClass(budget=2, cv=2, random_state=0)
    alone = clone(model).fit(LETTERS, CLASSES)
    monkeypatch.setattr("spare.search.tasks.knn_trials", None)  # only the workers have it
    spread = clone(model.set_params(client=client)).fit(LETTERS, CLASSES)
    assert spread.leaderboard_ == alone.leaderboard_
    assert np.array_equal(spread.predict_proba(LETTERS), alone.predict_proba(LETTERS))


def test_a_search_survives_a_killed_worker(client, tmp_path):
    tick = killing_once(tmp_path / "killed", after=30)
    options = {"scoring": lambda model, X, y: tick() or np.mean(model.predict(X) == y)}
    spread = search(client=client, **options).fit(LETTERS, CLASSES)
    assert outcome(spread) == outcome(search(**options).fit(LETTERS, CLASSES))
    assert (tmp_path / "killed").exists()


THREADS = {"processes": False, "protocol": "tcp://"}


def test_workers_that_join_late_are_all_used(monkeypatch, tmp_path):
    def meet(row, column):
        """From row 20 on, wait until five workers are here at once."""
        if row >= 20:
            (tmp_path / str(distributed.get_worker().name)).touch()
            while len(os.listdir(tmp_path)) < 5:
                assert time.time() < deadline
                time.sleep(0.01)
        return 0

    def grow():
        cluster.scale(5)
        client.wait_for_workers(5)

    monkeypatch.setattr(stripes, "MOST_STRIPE_VALUES", 1)
    monkeypatch.setattr(cluster_module, "RECOUNT_SECONDS", 0)
    after_some_tasks(monkeypatch, grow)
    with local_cluster(1, **THREADS) as cluster, cluster.get_client() as client:
        deadline = time.time() + 30
        spare.Function(meet).pairwise(range(40), [0], client=client)
    assert len(os.listdir(tmp_path)) == 5


def after_some_tasks(monkeypatch, act):
    calls, result = [], Cluster.result

    def counted(*arguments):
        calls.append(None)
        if len(calls) == 4:
            act()
        return result(*arguments)

    monkeypatch.setattr(Cluster, "result", counted)


@pytest.mark.parametrize("searching", [False, True])
def test_a_closed_client_is_named_as_the_cause(client, monkeypatch, searching):
    own = distributed.Client(client.scheduler.address, set_as_default=False)
    after_some_tasks(monkeypatch, own.close)
    job = search(client=own).fit if searching else partial(spare.PGED().pairwise, client=own)
    for _ in "during the job", "before it":
        with pytest.raises(ConnectionError, match="the client was closed"):
            job(LETTERS, CLASSES if searching else None)


def test_a_lost_scheduler_is_one_line_and_the_work_resumes(cli, series, tmp_path, monkeypatch):
    (path, rows), out = series, tmp_path / "d.npy"
    with local_cluster(1, **THREADS) as cluster:
        after_some_tasks(monkeypatch, cluster.close)
        options = "--out", out, "--scheduler", cluster.scheduler_address
        assert "scheduler has gone" in cli("pairwise", path, *options, fails=True)
    assert cli("pairwise", path, "--out", out, "--resume")["rows_resumed"] > 0
    assert np.array_equal(np.load(out), dtw().pairwise(rows))


def test_a_measure_of_each_engine_runs_on_a_cluster(client):
    for measure, X in [
        (spare.Msm(), np.random.default_rng(0).normal(size=(9, 12))),
        (spare.Osa(), ["ab", "ba", "abc", ""]),
        (spare.ShortestPathKernel(), LETTERS[:20]),
    ]:
        assert np.array_equal(measure.pairwise(X, client=client), measure.pairwise(X))
