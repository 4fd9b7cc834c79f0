"""scikit-learn's parameter protocol, without the second that importing scikit-learn takes."""

import functools
import inspect
import numbers
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from ._saved import Saved


class Parameters(Saved):
    """An object whose constructor arguments are attributes of the same names."""

    @classmethod
    @functools.cache
    def _defaults(cls) -> dict[str, Any]:
        arguments = inspect.signature(cls).parameters
        return {name: argument.default for name, argument in arguments.items()}

    def _own_params(self) -> dict[str, Any]:
        """Return the parameters that `set_params` takes without a `__`."""
        return self.get_params(deep=False)

    def _set_own(self, name: str, value: Any) -> None:
        setattr(self, name, value)

    def _changed(self) -> None:
        """Forget whatever was derived from the parameters."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters by name; if `deep`, also nested ones, as `outer__inner`."""
        if not deep:
            return {name: getattr(self, name) for name in self._defaults()}
        params = self._own_params()
        for name, value in list(params.items()):
            if isinstance(value, Parameters):
                params |= prefixed(name, value.get_params())
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters by the names that `get_params` gives, and return self."""
        for key in sorted(params, key=lambda key: ("__" in key, key not in self._defaults())):
            name, _, rest = key.partition("__")
            own = self._own_params()
            if name not in own:
                raise ValueError(
                    f"{type(self).__name__} has no parameter {name!r}; it has {sorted(own)}"
                )
            if not rest:
                self._set_own(name, params[key])
            elif isinstance(own[name], Parameters):
                own[name].set_params(**{rest: params[key]})
            else:
                raise ValueError(f"Cannot set {key!r}: {name}={own[name]!r} has no parameters")
        self._changed()
        return self

    def _replace(self, **params: Any) -> Self:
        """Return a copy with some constructor arguments replaced; it shares nested objects."""
        kept = {n: getattr(self, n) for n in self._defaults() if n not in params}
        copies = {n: v if isinstance(v, Parameters) else cloned(v) for n, v in kept.items()}
        return type(self)(**copies, **params)

    def __sklearn_clone__(self) -> Self:
        return type(self)(**{name: cloned(getattr(self, name)) for name in self._defaults()})

    def __repr__(self) -> str:
        defaults = self._defaults()
        shown = (
            f"{name}={_brief(value)}"
            for name, value in self.get_params(deep=False).items()
            if not (isinstance(value, str | numbers.Number | None) and value == defaults[name])
        )
        return f"{type(self).__name__}({', '.join(shown)})"


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, np.ndarray | list) and len(value) > 12:
        return f"<{len(value)} items>"
    if isinstance(value, np.ndarray | list):
        return f"[{', '.join(map(_brief, value))}]"
    return repr(value)


def cloned(value: Any) -> Any:
    """Copy a parameter's value without what was fitted. Functions are shared.

    The copy of an array is read-only, so that it need not be copied again.
    """
    if isinstance(value, Parameters):
        return value.__sklearn_clone__()
    if isinstance(value, dict):
        return {key: cloned(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        plain = set(map(type, value)) <= {float, int, str}
        return type(value)(value if plain else map(cloned, value))
    if isinstance(value, np.ndarray):
        if value.flags.writeable or isinstance(value.base, np.ndarray):
            value = np.array(value)
            value.flags.writeable = False
        return value
    return value.copy() if hasattr(value, "iloc") else value


def prefixed[T](prefix: str, params: Mapping[str, T]) -> dict[str, T]:
    """Name a nested object's parameters as its owner sees them."""
    return {f"{prefix}__{name}": value for name, value in params.items()}


def real(name: str, value: Any) -> float:
    """Return a parameter that must be a number."""
    if not isinstance(value, (float, int, numbers.Real)):  # the first two are far quicker
        raise ValueError(f"{name} must be a number, not {value!r}")
    return float(value)


def whole(name: str, value: Any, least: int = 1) -> int:
    """Return a parameter that must be an integer of at least `least`."""
    if not isinstance(value, (int, numbers.Integral)) or type(value) is bool or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def flag(name: str, value: Any) -> bool:
    """Return a parameter that must be a boolean: the text "Off" would count as true."""
    if not isinstance(value, (bool, np.bool_)):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def option[T](name: str, value: Any, options: Mapping[str, T]) -> T:
    """Return what `options` holds for a parameter that must be one of its keys."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {list(options)}, not {value!r}")
    return options[value]


def is_auto(value: Any) -> bool:
    """Tell whether a parameter asks for an automatic value."""
    return isinstance(value, str) and value == "auto"


def seed_of(random_state: Any) -> int:
    """Turn a `random_state` into a seed for the core; None draws from NumPy's global state."""
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int((random_state or np.random).randint(2**31 - 1))
    return whole("random_state", random_state, 0) % 2**63
