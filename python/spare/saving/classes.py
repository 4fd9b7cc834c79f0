"""The classes that a saved model may hold. Nothing else is ever imported or built on loading."""

import functools
import importlib
from pathlib import Path

_NOT_STATE = ("__main__", "cli", "datasets", "execution", "io", "plot", "saving")

_SKLEARN = {
    name: f"sklearn.{module}"
    for module, names in {
        "decomposition": "PCA",
        "impute": "SimpleImputer",
        "linear_model": "LinearRegression LogisticRegression Ridge",
        "model_selection": "GroupKFold KFold LeaveOneGroupOut LeaveOneOut PredefinedSplit "
        "ShuffleSplit StratifiedGroupKFold StratifiedKFold StratifiedShuffleSplit TimeSeriesSplit",
        "pipeline": "Pipeline",
        "preprocessing": "LabelEncoder MaxAbsScaler MinMaxScaler Normalizer RobustScaler "
        "StandardScaler",
        "svm": "SVC SVR",
    }.items()
    for name in names.split()
}


@functools.cache
def own_modules() -> tuple[str, ...]:
    """Return the modules of this package whose classes are state, without importing them."""
    root = Path(__file__).parents[1]
    paths = (path.relative_to(root).with_suffix("").parts for path in root.rglob("*.py"))
    return tuple(
        sorted(
            ".".join(["spare", *parts]).removesuffix(".__init__")
            for parts in paths
            if parts[0] not in _NOT_STATE
        )
    )


def _defined_in(module: str, name: str) -> type | None:
    found = vars(importlib.import_module(module)).get(name)
    return found if isinstance(found, type) and found.__module__ == module else None


@functools.cache
def saved_name(cls: type) -> str | None:
    """Return the name under which a class is saved, or None if it is not allowed."""
    name, module = cls.__name__, cls.__module__
    if module in own_modules() and _defined_in(module, name) is cls:
        return f"{module}.{name}"
    if module.startswith("sklearn.") and saved_class(f"sklearn.{name}") is cls:
        return f"sklearn.{name}"
    return None


def saved_class(saved: str) -> type | None:
    """Return the allowed class of this name. One that has moved is found by its own name."""
    module, _, name = saved.replace(".Reference", ".Index").rpartition(".")
    if module == "sklearn":
        return getattr(importlib.import_module(_SKLEARN[name]), name) if name in _SKLEARN else None
    if module in own_modules() and (cls := _defined_in(module, name)):
        return cls
    if module.partition(".")[0] != "spare":
        return None
    found = [cls for other in own_modules() if (cls := _defined_in(other, name))]
    return found[0] if len(found) == 1 else None
