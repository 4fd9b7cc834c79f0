"""Files that commands write: none replaces a file in use, and none is left half written."""

import contextlib
import errno
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import spare
from spare.execution import writing
from spare.execution.outputs import protecting_inputs
from spare.io import matrix_file

TABLE = "x,y,class\n" + "".join(f"{i},{i % 3},{'ab'[i % 2]}\n" for i in range(12))


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home and working folder with a table in d/, graphs in g/, and a model."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    for name, text in (
        ("d/data.csv", TABLE),
        ("g/a/1.dot", "graph {a--b}"),
        ("g/b/2.dot", "graph {a}"),
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "soft.csv").symlink_to("d/data.csv")
    (tmp_path / "hard.csv").hardlink_to("d/data.csv")
    (tmp_path / "e").symlink_to("d")
    spare.save(spare.KnnClass(k=1).fit(*spare.read("d")), "model.spare")
    return tmp_path


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    "out", ["d/data.csv", "~/d/data.csv", "soft.csv", "hard.csv", "e/data.csv"]
)
@pytest.mark.parametrize("source", ["d", "~/d/data.csv"])
@pytest.mark.parametrize(
    "command",
    [
        "pairwise {} --out",
        "predict model.spare {} --out",
        "cluster {} -k 2 --out",
        "cluster {} -k 2 --save",
        "classify --train {} --save",
    ],
)
def test_no_output_replaces_an_input(cli, home, command, source, out):
    before = contents(home)
    assert "is an input" in cli(*command.format(source).split(), out, fails=True)
    assert contents(home) == before


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("predict model.spare d --out ~/model.spare", "is an input"),
        ("match g/a g/b --plot g/b/2.dot", "is an input"),
        ("cluster g -k 2 --out g/a/1.dot", "is an input"),
        ("cluster d -k 2 --out new --save ./e/../new", "two outputs"),
        ("cluster d -k 2 --out d/new --save e/new", "two outputs"),
        ("cluster d -k 2 --out d", "not a file"),
        ("demo --picture missing/demo.png", "not a file"),
    ],
)
def test_other_outputs_that_are_refused(cli, home, command, message):
    before = contents(home)
    assert message in cli(*command.split(), fails=True)
    assert contents(home) == before


@pytest.mark.parametrize("suffix", ["partial", "progress"])
def test_the_side_files_of_a_matrix_replace_nothing(cli, home, suffix):
    side = home / f"m.npy.{suffix}"
    side.write_text(TABLE)
    assert "is an input" in cli("pairwise", side, "--format", "csv", "--out", "m.npy", fails=True)
    assert "in the way" in cli("pairwise", "d", "--out", "m.npy", fails=True)
    assert side.read_text() == TABLE


def test_an_earlier_result_among_the_inputs_is_replaced(cli, home):
    for k in 1, 2:
        cli("cluster", "g", "-k", k, "--out", "~/g/clusters.out")
    assert (home / "g/clusters.out").read_text().count(",1") == 1


def test_an_output_that_was_never_announced_is_refused_too(home):
    with protecting_inputs():
        samples = spare.read("d")[0]
        with pytest.raises(ValueError, match="is an input"):
            spare.save(samples, "soft.csv")
    spare.save(spare.load("model.spare"), "model.spare")  # outside a command, that is meant


def test_the_file_that_printing_goes_to_is_not_replaced(home):
    command = [sys.executable, "-m", "spare", "pairwise", "d", "--out", "log.csv"]
    (home / "log.csv").write_text("kept\n")
    with open("log.csv", "a") as log:
        assert subprocess.run(command, stdout=log, stderr=subprocess.DEVNULL).returncode == 2
    assert (home / "log.csv").read_text() == "kept\n"


KILLED_WRITER = """
import os, signal
from spare.execution.writing import draft_folder, replacing
with replacing("model.spare"), draft_folder(".") as folder:
    open(f"{folder}/part", "w").close()
    os.kill(os.getpid(), signal.SIGKILL)
"""


def test_the_next_save_removes_a_killed_draft_but_not_a_living_one(home):
    writing._next_sweep.clear()
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER]).returncode == -signal.SIGKILL
    killed = list(home.glob(".spare-*"))
    assert len(killed) == 3
    (home / ".spare-notes.tmp").touch()
    with writing.replacing("slow") as stream:
        assert not any(map(os.path.exists, killed))
        writing._next_sweep.clear()
        spare.save(spare.Delta(), "model.spare")
        stream.write(b"whole")
    assert (home / "slow").read_bytes() == b"whole"
    assert [file.name for file in home.glob(".spare-*")] == [".spare-notes.tmp"]


def test_without_locks_only_an_old_draft_is_removed(home, monkeypatch):
    monkeypatch.setattr(writing, "try_lock", lambda stream: None)
    old, new = (home / f".spare-{digit * 16}.tmp" for digit in "01")
    old.touch(), new.touch(), os.utime(old, (0, 0)), writing._next_sweep.clear()
    spare.save(spare.Delta(), "model.spare")
    assert list(home.glob(".spare-*")) == [new]


@pytest.fixture
def in_stripes(monkeypatch):
    monkeypatch.setattr(matrix_file, "MOST_VALUES_AT_ONCE", 0)


@pytest.mark.parametrize("fallocate", [True, False])
def test_a_matrix_takes_its_space_before_any_value(home, in_stripes, monkeypatch, fallocate):
    if not fallocate:
        monkeypatch.delattr(os, "posix_fallocate", raising=False)

    def stop(a, b):
        raise ZeroDivisionError(512 * os.stat("m.npy.partial").st_blocks)

    index = spare.Function(stop)._reference("diss", range(500), 1)
    with pytest.raises(ZeroDivisionError) as stopped:
        matrix_file.write_matrix("m.npy", index, None, False, None)
    assert stopped.value.args[0] >= 8 * 500**2
    assert not list(home.glob("m.npy*"))


def test_a_full_disk_is_one_line_and_leaves_nothing(cli, home, in_stripes, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "posix_fallocate", full, raising=False)
    assert "has no room" in cli("pairwise", "d", "--out", "m.npy", fails=True)
    assert not list(home.glob("m.npy*"))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("name", ["m.npy", "m.csv"])
def test_a_matrix_is_closed_before_it_is_moved(cli, home, in_stripes, monkeypatch, name):
    in_use = []

    def watched(move):
        def call(path, *rest):
            if path.endswith(".partial"):
                with open("/proc/self/maps") as maps:
                    held = [maps.read()]
                for number in os.listdir("/proc/self/fd"):
                    with contextlib.suppress(OSError):
                        held.append(os.readlink(f"/proc/self/fd/{number}"))
                in_use.append(str(home / path) in "".join(held))
            return move(path, *rest)

        return call

    monkeypatch.setattr(os, "replace", watched(os.replace))
    monkeypatch.setattr(os, "remove", watched(os.remove))
    cli("pairwise", "d", "--out", name)
    assert in_use == [False]


def test_a_matrix_is_written_through_a_link(cli, home, in_stripes):
    (home / "real.npy").touch(0o600)
    (home / "link.npy").symlink_to("real.npy")
    cli("pairwise", "d", "--out", "~/link.npy")
    assert np.array_equal(np.load("real.npy"), spare.Euclidean().pairwise(spare.read("d")[0]))
    assert (home / "real.npy").stat().st_mode & 0o777 == 0o600
