import csv
import json
import os
import pickle
import pickletools
import random
import re
import sys
import zipfile
from collections import Counter, OrderedDict
from copy import deepcopy
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from uuid import UUID

import numpy as np
import pandas as pd
import pytest
from numpy.dtypes import StringDType
from results import leaves, plain
from scipy.sparse import csr_array
from sklearn import clone, config_context
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from write_saved_models import EXEMPT, FORMAT_1, example, outputs, public_classes, samples

import spare
from spare._saved import Saved
from spare._saved_classes import LISTED, class_of, id_of
from spare.saving.sklearn_objects import SKLEARN, sklearn_class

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
    assert b'"extra"' not in path.read_bytes(), "an attribute is missing from _state or _caches"
    texts = {str(argument) for _, argument, _ in pickletools.genops(pickle.dumps(model))}
    assert {text for text in texts if text.startswith("spare.")} == {"spare._saved"}


def test_each_id_names_one_class():
    assert [id_of(class_of(name)) for name in LISTED] == list(LISTED)
    assert all(id_of(getattr(spare, name)) for name in KINDS)
    assert all(issubclass(class_of(name), Saved | tuple) for name in LISTED)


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


@pytest.mark.parametrize(
    "value",
    [
        [1 + 2j, Decimal("0.10"), Fraction(1, 3), UUID(int=7), Counter("aab"), OrderedDict(b=1)],
        [date(2020, 2, 29), time(1, 2), datetime(2020, 1, 1, 3, tzinfo=UTC), timedelta(-1, 2, 3)],
        np.array([["a", "é"], ["", "\0"]], StringDType()),
        np.array(["a", None], StringDType(na_object=None, coerce=False)),
        np.array([(1, "a", None), (2, "bc", 3)], [("n", "i2"), ("text", "U2"), ("any", "O")]),
        [np.ma.array([1, 2], mask=[0, 1]), np.dtype(object), np.dtype("M8[D]")],
        [pd.NA, pd.Timestamp("2020-01-01"), pd.Series([1.5, 2], ["a", "b"], name="w")],
        pd.DataFrame([[1, "a", 0.5], [2, "b", None]], ["r", "s"], ["x", "x", 3]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_classes_ids_and_parameters_can_be(value, path):
    assert repr(reloaded(value, path)) == repr(value)


@pytest.mark.parametrize("dtype", [StringDType(), "string", "category", object])
def test_classes_of_each_kind_of_text(dtype, path):
    make = pd.Series if dtype in ("string", "category") else np.array
    model = spare.KnnClass(k=1).fit([[0], [9]], make(["low", "high"], dtype=dtype))
    assert repr(reloaded(model, path).predict([[8]])) == repr(model.predict([[8]]))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", [name for name in SKLEARN if hasattr(sklearn_class(name), "fit")])
def test_each_of_the_estimators_of_scikit_learn(name, path):
    X, y = np.random.default_rng(0).random((12, 3)), np.arange(12) % 2
    cls = sklearn_class(name)
    model = cls([("a", StandardScaler()), ("b", "passthrough")]) if cls is Pipeline else cls()
    inputs = [y] if "Label" in name else [X, pd.DataFrame(X, columns=list("abc"))]
    for given in inputs + [csr_array(X)] * (get_tags(model).input_tags.sparse and cls is not PCA):
        method = "predict" if hasattr(model, "predict") else "transform"
        model = clone(model).fit(*[given, y][: 1 + ("Label" not in name)])
        results = (getattr(one, method)(given) for one in (model, reloaded(model, path)))
        assert plain(next(results)) == plain(next(results))


@pytest.mark.parametrize(
    "name", [name for name in SKLEARN if hasattr(sklearn_class(name), "split")]
)
@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_each_of_the_splitters_of_scikit_learn(name, path):
    cls, y, groups = sklearn_class(name), np.arange(20) % 2, np.arange(20) // 4
    options = {"random_state": 0} if "Shuffle" in name else {}
    splitter = cls(*[groups] * ("Predefined" in name), *[2] * ("LeaveP" in name), **options)
    folds = (one.split(y, y, groups) for one in (splitter, reloaded(splitter, path)))
    assert plain(next(folds)) == plain(next(folds))


@pytest.mark.parametrize("missing", [np.nan, pd.NA])
def test_an_imputer_with_indicators(missing, path):
    X = pd.DataFrame({"a": [1, missing, 3], "b": ["u", "u", missing]}, dtype=object)
    imputer = SimpleImputer(missing_values=missing, strategy="most_frequent", add_indicator=True)
    imputer.set_output(transform="pandas").fit(X)
    assert reloaded(imputer, path).transform(X).equals(imputer.transform(X))


def test_requests_for_metadata(path):
    with config_context(enable_metadata_routing=True):
        knn = spare.KnnClass(k=1).set_score_request(sample_weight="w")
        model = make_pipeline(StandardScaler().set_fit_request(sample_weight=False), knn)
        model.set_score_request(sample_weight=True).fit([[0], [9]], [0, 1])
    for copy in reloaded(model, path), pickle.loads(pickle.dumps(model)), deepcopy(model):
        assert str(copy.get_metadata_routing()) == str(model.get_metadata_routing())
        with config_context(enable_metadata_routing=True):
            assert copy.score([[0], [9]], [0, 0], w=[3, 1]) == 0.75


def test_the_results_of_matching(path):
    graphs = samples("graphs")
    results = [
        spare.BipartiteGED().fit(graphs).match(graphs[0], graphs[1]),
        spare.Levenshtein().align("cat", "coat"),
        spare.Dtw().align([1, 2], [1, 2, 2]),
    ]
    assert reloaded(results, path) == pickle.loads(pickle.dumps(results)) == results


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
