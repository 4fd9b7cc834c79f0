import csv
import json
import os
import pickle
import random
import sys
import zipfile

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from write_saved_models import EXEMPT, FOLDER, example, outputs, public_classes

import spare

KINDS = [name for name in public_classes() if name not in EXEMPT]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "modèle.spare"


def reloaded(model, path):
    spare.save(model, path)
    return spare.load(path)


def leaves(value):
    return [leaf for item in value for leaf in leaves(item)] if type(value) is list else [value]


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        text, arrays = archive.read("spare.json").decode(), archive.read("arrays.bin")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("spare.json", change(text))
        archive.writestr("arrays.bin", arrays)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", sorted(file.stem for file in FOLDER.glob("*.spare")))
def test_a_version_1_file_of_each_class_gives_its_outputs(name):
    saved = spare.load(FOLDER / f"{name}.spare")
    actual = outputs(saved["model"], saved["calls"])
    assert leaves(actual) == pytest.approx(leaves(saved["outputs"]), abs=1e-9)


@pytest.mark.parametrize("name", KINDS)
def test_each_class_survives_saving_and_pickling(name, path):
    model, calls = example(name)
    expected = outputs(model, calls)
    for copy in reloaded(model, path), pickle.loads(pickle.dumps(model)):
        assert type(copy) is type(model)
        assert outputs(copy, calls) == expected
    assert b'"extra"' not in path.read_bytes(), "an attribute is missing from _state or _caches"


def test_values_keep_their_types(path):
    shared = np.arange(6.0).reshape(2, 3).T
    values = [
        {(1, "a"): {2, 3}, None: frozenset("x"), "tuple": b"\xff", 2.5: range(3)},
        [float("inf"), -0.0, 2**80, "\ud800é", True, np.float32(0.1), np.str_("a"), np.True_],
        [np.array(["a", "bc"]), np.empty((0, 2)), np.array(3), np.arange(4, dtype=">i2")[::2]],
        [np.array([None, (1, 2)], object), shared, shared],
    ]
    copy = reloaded(values, path)
    assert repr(copy[1:]) == repr(values[1:])
    assert copy[0] == values[0]
    assert copy[3][1] is copy[3][2]
    assert copy[3][1].flags.writeable
    for generator in np.random.default_rng(1), np.random.RandomState(1):
        assert reloaded(generator, path).random() == generator.random()


def test_a_tuned_pipeline(path):
    X, y = np.random.default_rng(0).normal(size=(30, 4)) * [1, 10, 100, 1], np.arange(30) % 2
    pipeline = make_pipeline(StandardScaler(), PCA(3), spare.KnnClass())
    search = spare.GeneticSearch(pipeline, cv=StratifiedKFold(2), max_evaluations=3, random_state=0)
    copy = reloaded(search.fit(X, y), path)
    assert (copy.predict_proba(X + 1) == search.predict_proba(X + 1)).all()
    assert copy.fit(X, y).best_score_ == search.best_score_


def test_a_class_that_is_a_list_keeps_its_items(path):
    board = example("AutoClass")[0].leaderboard_
    copy = reloaded(board, path)
    assert (type(copy), repr(copy)) == (type(board), repr(board))
    assert len(copy) > 1


def gap(a, b):
    return abs(a - b)


def test_callables_and_foreign_objects_are_refused_by_name(path):
    model = spare.KnnClass(gap, k=1).fit([1, 5], ["a", "b"])
    with pytest.raises(ValueError, match=r"KnnClass\.measure: it holds the Python callable gap"):
        spare.save(model, path)
    with pytest.raises(ValueError, match="RandomForestClassifier"):
        spare.save(make_pipeline(RandomForestClassifier()), path)
    assert os.listdir(path.parent) == []
    assert pickle.loads(pickle.dumps(model)).predict([4]) == ["b"]


@pytest.mark.parametrize(
    "name",
    [
        "this.Zen",
        "builtins.dict",
        "spare.measures.base.np",
        "spare.measures.base.Callable",
        "spare.measures.base.as_dissimilarity",
        "spare.io.files.File",
        "spare.__main__.main",
        "sklearn.FunctionTransformer",
    ],
)
def test_only_allowed_classes_are_loaded(path, name):
    spare.save(spare.Delta(), path)
    rewrite(path, lambda text: text.replace("measure.delta", name))
    with pytest.raises(ValueError, match="does not load"):
        spare.load(path)
    assert "this" not in sys.modules


def test_a_parameter_that_is_newer_than_the_file_has_its_default(path):
    spare.save(spare.Constant(3), path)
    rewrite(path, lambda text: text.replace('"value":3', ""))
    assert repr(spare.load(path)) == "Constant()"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version":2', '"format_version":3', "format version 3.* upgrade"),
        ("[3]", "[3000000000000]", "damaged"),
        ("<f8", "|O8", "damaged"),
        ('"array"', '"code"', "damaged"),
        ("}}", "", "damaged"),
    ],
)
def test_newer_and_malformed_files(path, old, new, message):
    spare.save(np.ones(3), path)
    rewrite(path, lambda text: text.replace(old, new))
    with pytest.raises(ValueError, match=message):
        spare.load(path)


def test_a_damaged_file_is_refused_or_still_right(path):
    spare.save(spare.KnnClass(k=1).fit(["cat", "horse"], [7, 8]), path)
    whole, rng, messages = path.read_bytes(), random.Random(0), []
    cut = [whole[:length] for length in range(0, len(whole), 7)]
    places = (rng.randrange(len(whole)) for _ in range(600))
    flipped = [whole[:i] + bytes([whole[i] ^ 1 << i % 8]) + whole[i + 1 :] for i in places]
    for data in [*cut, *flipped, pickle.dumps([1])]:
        path.write_bytes(data)
        try:
            model = spare.load(path)
        except ValueError as error:
            messages.append(str(error))
        else:
            assert model.predict(["house", "at"]).tolist() == [8, 7]
    assert len(messages) > len(cut) + 300
    assert all(path.name in message for message in messages)


def test_an_interrupted_save_leaves_the_old_file(path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    spare.save(spare.Constant(1), path)
    path.chmod(0o600)
    with monkeypatch.context() as patch:
        patch.setattr(zipfile.ZipFile, "open", interrupt)
        with pytest.raises(KeyboardInterrupt):
            spare.save(spare.Constant(2), path)
    assert (spare.load(path).value, os.listdir(path.parent)) == (1, [path.name])
    assert reloaded(spare.Constant(2), path).value == 2
    assert path.stat().st_mode & 0o777 == 0o600


def test_predict_graphs(cli, path, tmp_path):
    for name, edges in ("ring/1", "a--b--c--a"), ("path/1", "a--b--c"), ("path/2", "x--y--z"):
        file = tmp_path / "graphs" / f"{name}.dot"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"graph {{ {edges} }}")
    spare.save(spare.KnnClass(k=1).fit(*spare.read(tmp_path / "graphs")), path)
    assert json.dumps(tmp_path.name)[1:-1].encode() not in path.read_bytes()
    result = cli("predict", path, tmp_path / "graphs")
    assert result["accuracy"] == 1
    assert result["predictions"][2] == {
        "sample": "ring/1.dot",
        "prediction": "ring",
        "class": "ring",
    }


def test_predict_writes_text_as_text(cli, path, tmp_path):
    words, classes = ["=1+1", "@home", "é;=2"], ["+cmd", "-1", "a,b"]
    spare.save(spare.KnnClass(k=1).fit(words, classes), path)
    source, out = tmp_path / "words.txt", tmp_path / "out.csv"
    source.write_text("\n".join(words), "utf-8")
    assert cli("predict", path, source, "--out", out)["samples"] == 3
    rows = list(csv.reader(out.read_text("utf-8").splitlines()))
    assert rows == [["sample", "prediction"], ["'=1+1", "'+cmd"], ["'@home", "-1"], ["é;=2", "a,b"]]
    assert "is an input" in cli("predict", path, source, "--out", source, fails=True)
    assert "not a saved model" in cli("predict", source, source, fails=True)


def test_predict_takes_the_options_of_read(cli, path, tmp_path):
    spare.save(spare.KnnClass(k=1).fit([[0], [9]], [1, 2]), path)
    table = tmp_path / "t.csv"
    table.write_text("x,kind\n1,1.0\n8,1.0\n")
    assert cli("predict", path, table, "--class-column", "kind")["accuracy"] == 0.5
    table.write_text("x,y,kind\n1,2,a\n")
    assert "pass --class-column 'kind'" in cli("predict", path, table, fails=True)
    spare.save(spare.Euclidean(), path)
    assert "does not predict" in cli("predict", path, table, fails=True)
