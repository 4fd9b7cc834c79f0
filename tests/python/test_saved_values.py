"""What a saved model may hold beside our own classes: values, and parts of scikit-learn."""

import pickle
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
from results import plain
from scipy.sparse import csr_array
from sklearn import clone, config_context
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from write_saved_models import samples

import spare
from spare.saving.sklearn_objects import SKLEARN, sklearn_class


@pytest.fixture
def path(tmp_path):
    return tmp_path / "modèle.spare"


def reloaded(model, path):
    spare.save(model, path)
    return spare.load(path)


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
