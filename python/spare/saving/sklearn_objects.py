"""The scikit-learn classes that a saved model may hold. Their state is scikit-learn's own."""

import importlib
import inspect
from typing import Any

from .._saved import Fields, metadata_requests, request_metadata
from .._saved_classes import UnknownClass

SKLEARN = {
    f"sklearn.{name}": f"sklearn.{module}"
    for module, names in {
        "decomposition": "PCA",
        "impute": "MissingIndicator SimpleImputer",
        "linear_model": "LinearRegression LogisticRegression Ridge RidgeClassifier "
        "RidgeClassifierCV RidgeCV",
        "model_selection": "GroupKFold GroupShuffleSplit KFold LeaveOneGroupOut LeaveOneOut "
        "LeavePGroupsOut LeavePOut PredefinedSplit ShuffleSplit StratifiedGroupKFold "
        "StratifiedKFold StratifiedShuffleSplit TimeSeriesSplit",
        "pipeline": "Pipeline",
        "preprocessing": "LabelBinarizer LabelEncoder MaxAbsScaler MinMaxScaler Normalizer "
        "RobustScaler StandardScaler",
        "svm": "SVC SVR",
    }.items()
    for name in names.split()
}


def sklearn_class(name: str) -> Any:
    """Return the class that has an id."""
    if name not in SKLEARN:
        raise UnknownClass(name)
    return getattr(importlib.import_module(SKLEARN[name]), name.removeprefix("sklearn."))


def sklearn_form(value: Any) -> Fields | None:
    """Return the saved form of an object, or None if its class is not listed."""
    cls = type(value)
    name = f"sklearn.{cls.__name__}"
    ours = name in SKLEARN and cls.__module__.startswith("sklearn.")
    if not ours or sklearn_class(name) is not cls:
        return None
    state = dict(value.__getstate__() or {})
    params = {key: state.pop(key) for key in inspect.signature(cls).parameters if key in state}
    if state.pop("_metadata_request", None) is not None:
        state["metadata_requests"] = metadata_requests(value)
    return {"type": name, "version": 1, "params": params, "state": state}


def restore_sklearn(cls: Any, fields: Fields) -> Any:
    """Build an object from its parameters and state, perhaps of another scikit-learn version."""
    state = dict(fields)
    if cls.__name__ == "Pipeline":
        state["memory"] = None  # it names a folder of pickles
    value = cls(**{key: state[key] for key in inspect.signature(cls).parameters if key in state})
    requests = state.pop("metadata_requests", None)
    if hasattr(value, "__setstate__"):
        value.__setstate__(state)  # warns of another version
    else:
        vars(value).update(state)
    if requests is not None:
        request_metadata(value, requests)
    return value
