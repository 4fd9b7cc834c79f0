"""Saved models: every public class, the format, and files that are damaged or foreign."""

import csv
import json
import os
import pickle
import pickletools
import random
import re
import sys
import zipfile
from copy import deepcopy
from datetime import date
from fractions import Fraction

import numpy as np
import pytest
from results import leaves
from scipy.sparse import csr_array
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from write_saved_models import EXEMPT, FORMAT_1, FORMAT_2, example, outputs, public_classes

import spare
from spare._saved import Saved
from spare._saved_classes import LISTED, class_of, id_of

KINDS = [name for name in public_classes() if name not in EXEMPT]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "modèle.spare"


def reloaded(model, path):
    spare.save(model, path)
    return spare.load(path)


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        text, arrays = archive.read("spare.json").decode(), archive.read("arrays.bin")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("spare.json", change(text))
        archive.writestr("arrays.bin", arrays)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize(
    "name", sorted(str(file.relative_to(FORMAT_1)) for file in FORMAT_1.rglob("*.spare"))
)
def test_a_stored_file_gives_its_outputs(name):
    saved = spare.load(FORMAT_1 / name)
    actual = outputs(saved["model"], saved["calls"])
    assert leaves(actual) == pytest.approx(leaves(saved["outputs"]), abs=1e-9)


@pytest.mark.parametrize("name", KINDS)
def test_each_class_survives_saving_and_pickling(name, path):
    model, calls = example(name)
    expected = outputs(model, calls)
    for copy in reloaded(model, path), pickle.loads(pickle.dumps(model)):
        assert type(copy) is type(model)
        assert outputs(copy, calls) == expected
    assert b'"extra":' not in path.read_bytes(), "an attribute is missing from _state or _caches"
    texts = {str(argument) for _, argument, _ in pickletools.genops(pickle.dumps(model))}
    assert {text for text in texts if text.startswith("spare.")} == {"spare._saved"}


def test_each_class_has_a_stored_file():
    missing = [name for name in KINDS if not (FORMAT_2 / f"{name}.spare").exists()]
    assert not missing, "run python tests/python/write_saved_models.py"


def test_each_id_names_one_class():
    assert [id_of(class_of(name)) for name in LISTED] == list(LISTED)
    assert all(id_of(getattr(spare, name)) for name in KINDS)
    assert all(issubclass(class_of(name), Saved | tuple) for name in LISTED)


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
    assert copy == board != []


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
        "spare.measures.base.Measure",
        "spare.search.trials.Trials",
        "load",
        "measure.none",
        "spare.io.files.File",
        "spare.__main__.main",
        "sklearn.FunctionTransformer",
    ],
)
@pytest.mark.parametrize("folder", [FORMAT_1, None])
def test_only_allowed_classes_are_loaded(path, name, folder):
    spare.save(spare.Delta(), path)
    if folder:
        (folder / "Delta.spare").copy(path)
    rewrite(path, lambda text: text.replace("spare.measures.values.Delta", name))
    rewrite(path, lambda text: text.replace("measure.delta", name))
    with pytest.raises(ValueError, match="does not load"):
        spare.load(path)
    assert "this" not in sys.modules


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"k":', '"neighbours":', "KnnClass has no parameter 'neighbours'"),
        ('"codes":', '"_codes":', "KnnClass has no state '_codes'"),
        ('"codes":', '"extra":{"dict":[["_role"],[1]]},"codes":', "has no state '_role'"),
        ('"version":1', '"version":2', "version 2 of its form.* upgrade"),
        ('"version":1', '"version":1,"more":0', "has the keys"),
    ],
)
def test_unknown_keys_are_refused(path, old, new, message):
    spare.save(spare.KnnClass(k=1).fit(["cat", "horse"], [7, 8]), path)
    rewrite(path, lambda text: text.replace(old, new, 1))
    with pytest.raises(ValueError, match=message):
        spare.load(path)


def test_loading_goes_through_the_constructor(path):
    spare.save(spare.Real(1, 2), path)
    rewrite(path, lambda text: text.replace('"low":1', '"low":3'))
    with pytest.raises(ValueError, match="From 3 to 2"):
        spare.load(path)


def test_an_earlier_version_of_a_form_is_upgraded(path, monkeypatch):
    def upgrade(version, params, state):
        params["value"] += version

    spare.save(spare.Constant(3), path)
    monkeypatch.setattr(spare.Constant, "_version", 2)
    monkeypatch.setattr(spare.Constant, "_upgrade", upgrade)
    assert spare.load(path).value == reloaded(spare.Constant(4), path).value == 4


def test_a_public_attribute_of_the_user_is_kept_and_a_private_one_refused(path):
    model = spare.KnnClass()
    model.trained_by = "me"
    assert reloaded(model, path).trained_by == "me"
    model._secret = 1
    with pytest.raises(ValueError, match="_secret"):
        spare.save(model, path)
    assert pickle.loads(pickle.dumps(model))._secret == 1


class Doubled(spare.Levenshtein):
    def __init__(self, factor):
        super().__init__(insertion=factor, deletion=factor)
        self.again = self.diss


class Guarded(spare.KnnClass):
    def __getstate__(self):
        return super().__getstate__() | {"guard": None}


class Bare(spare.Constant):
    value = 4

    def __init__(self):
        pass


@pytest.mark.parametrize("protocol", [0, 5])
def test_subclasses_are_pickled_and_copied(path, protocol):
    guarded = Guarded(k=1).fit(["cat", "horse"], [7, 8])
    guarded.guard = lambda: None
    models = [Doubled(2), guarded, Bare(), spare.KnnClass(k=2)]
    path.write_bytes(pickle.dumps(models, protocol))
    copies = pickle.loads(path.read_bytes()), spare.load(path, allow_pickle=True), deepcopy(models)
    for doubled, guarded, bare, knn in copies:
        assert (doubled.again.__self__, doubled.insertion) == (doubled, 2)
        assert (guarded.guard, guarded.predict(["house"])) == (None, [8])
        assert (type(bare), bare.value, knn.k) == (Bare, 4, 2)
    with pytest.raises(ValueError, match="Doubled"):
        spare.save(models, path)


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


@pytest.mark.parametrize("folder", [FORMAT_1, None])
def test_an_edited_document_is_refused_or_loads(path, folder):
    spare.save([example("Kmeans")[0], csr_array([[1]]), Fraction(1, 2), date(2020, 1, 1)], path)
    whole, rng = (folder / "Kmeans.spare" if folder else path).read_bytes(), random.Random(0)

    def swap_two_tokens(text):
        tokens = re.split(r'("[^"]*"|-?[0-9.]+|null|true|false)', text)
        i, j = (rng.randrange(1, len(tokens), 2) for _ in range(2))
        tokens[i], tokens[j] = tokens[j], tokens[i]
        return "".join(tokens)

    refused = 0
    for _ in range(150):
        path.write_bytes(whole)
        rewrite(path, swap_two_tokens)
        try:
            spare.load(path)
        except ValueError:
            refused += 1
    assert refused > 75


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
