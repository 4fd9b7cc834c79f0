"""How an object writes and reads its saved form, which `spare.save`, pickle and `copy` all use.

The form is `{"type", "version", "params", "state"}`: a stable id, the version of the class's form,
the constructor's arguments, and what the object has learnt since, under stable keys.
"""

import inspect
from collections.abc import Mapping
from typing import Any, ClassVar

lazy import sklearn

from ._saved_classes import class_of, id_of, per_class

type Fields = dict[str, Any]

FORM_KEYS = frozenset(["type", "version", "params", "state"])

EXTRA = "extra"
"""The key, within the state, of attributes that the user or a user's subclass has added."""


def saved(*public: str, **private: str) -> dict[str, str]:
    """Declare state: public attributes by their names, and private ones as `key="_attribute"`."""
    return {name: name for name in public} | private


class Saved:
    """A class that saves. Its parameters are its constructor's; `_state` declares the rest.

    A class adds to the declarations of its bases, and an attribute that is not set is not saved::

        _state = saved("classes_", codes="_codes")
        _caches = ("_prepared",)

    A key never changes once it is released, so the attribute behind it is free to. State that is
    not one attribute per key overrides `_write_state` and `_read_state`.
    """

    __slots__ = ()

    _state: ClassVar[Mapping[str, str]] = saved(
        "n_features_in_",
        "feature_names_in_",
        schema="_schema",
        output_config="_sklearn_output_config",
    )
    _caches: ClassVar[tuple[str, ...]] = ()
    """Attributes that are rebuilt on demand, and never saved or copied."""
    _local_state: ClassVar[tuple[str, ...]] = ()
    """Keys, such as the paths of files, that pickle keeps and `spare.save` does not."""
    _version: ClassVar[int] = 1

    @classmethod
    def _saved_params(cls) -> tuple[str, ...] | None:
        """Return the parameters' names; None for a container, which is made of its state alone."""
        return tuple(inspect.signature(cls).parameters)

    def _write_params(self, params: Fields) -> Fields:
        """Return the constructor's arguments as they are saved."""
        return params

    def _write_state(self, attributes: Fields) -> Fields:
        """Return the state by key, and remove from `attributes` those that it accounts for."""
        keys = _declared(type(self))[0]
        return {key: attributes.pop(name) for key, name in keys.items() if name in attributes}

    def _read_state(self, state: Fields) -> None:
        """Restore the state, and remove from `state` the keys that were understood."""
        keys = _declared(type(self))[0]
        vars(self).update({name: state.pop(key) for key, name in keys.items() if key in state})

    @classmethod
    def _upgrade(cls, version: int, params: Fields, state: Fields) -> None:
        """Rewrite, in place, the form of an earlier `_version` as the current one."""

    def __getstate__(self) -> Fields:
        caches = _declared(type(self))[1]
        return {name: value for name, value in vars(self).items() if name not in caches}

    def __reduce_ex__(self, protocol: Any) -> Any:
        cls = type(self)
        base, names = listed_base(cls)
        if base is cls:
            return blank, (id_of(cls),), form_of(self)
        if pickles_itself(cls):
            return super().__reduce_ex__(protocol)
        conventional = base is not None and vars(self).keys() >= set(names or ())
        return blank, (cls,), form_of(self) if conventional else self.__getstate__()

    def __setstate__(self, given: Fields) -> None:
        if given.keys() == FORM_KEYS:
            _restore(self, given)
        elif id_of(type(self)):
            raise ValueError(
                f"This {type(self).__name__} was pickled by an earlier version of SPARE; "
                "open the file with spare.load(path, allow_pickle=True)"
            )
        else:
            vars(self).update(given)


@per_class
def _declared(cls: type) -> tuple[dict[str, str], frozenset[str]]:
    """Return the state's attributes by key, and the caches, of a class and its bases."""
    bases = [vars(base) for base in reversed(cls.__mro__) if _is_ours(base)]
    keys = {key: name for base in bases for key, name in base.get("_state", {}).items()}
    return keys, frozenset(name for base in bases for name in base.get("_caches", ()))


def _is_ours(cls: type) -> bool:
    return cls.__module__.startswith("spare.")


@per_class
def listed_base(cls: type) -> tuple[Any, tuple[str, ...] | None]:
    """Return the class, or else its nearest base, that has an id, and that one's parameters."""
    base: Any = next(filter(id_of, cls.__mro__), None)
    return base, base and base._saved_params()


def pickles_itself(cls: type) -> bool:
    """Tell whether a user's subclass has its own way to be pickled, which then prevails."""
    hooks = {"__getstate__", "__setstate__", "__reduce__", "__getnewargs__", "__getnewargs_ex__"}
    return any(
        hooks & vars(base).keys() or vars(base).get("__slots__")
        for base in cls.__mro__[:-1]
        if not base.__module__.startswith(("spare.", "sklearn."))
    )


def blank(kind: str | type) -> Any:
    """Return an object, by id or class, that awaits its form. Pickles name this function."""
    cls: Any = class_of(kind) if isinstance(kind, str) else kind
    return cls.__new__(cls)


def form_of(value: Saved) -> Fields:
    """Return an object's saved form, which shares its arrays and the objects that it holds."""
    base, names = listed_base(type(value))
    attributes = Saved.__getstate__(value)
    params = {
        name: attributes.pop(name) if name in attributes else getattr(value, name)
        for name in names or ()
    }
    state = value._write_state(attributes)
    if attributes.pop("_metadata_request", None) is not None:
        state["metadata_requests"] = metadata_requests(value)
    if attributes:
        state[EXTRA] = attributes
    params = value._write_params(params)
    return {"type": id_of(base), "version": base._version, "params": params, "state": state}


def _restore(value: Saved, form: Fields) -> None:
    # The constructor of a user's subclass may take anything, so that of our own base is called.
    base = class_of(form["type"])
    names = listed_base(base)[1]
    version, params, state = form["version"], dict(form["params"]), dict(form["state"])
    if version != base._version:
        if version not in range(1, base._version):
            raise ValueError(
                f"{base.__name__} was saved in version {version!r:.20} of its form, and this SPARE "
                f"reads up to version {base._version}; upgrade the package spare-ml"
            )
        base._upgrade(version, params, state)
    if unknown := params.keys() - set(names or ()):
        raise ValueError(f"{base.__name__} has no parameter {min(unknown)!r}")
    if names is not None:
        base.__init__(value, **params)
    extra, requests = state.pop(EXTRA, {}), state.pop("metadata_requests", None)
    value._read_state(state)
    if state:
        raise ValueError(f"{base.__name__} has no state {min(state)!r}")
    vars(value).update(extra)
    if requests is not None:
        request_metadata(value, requests)


def metadata_requests(estimator: Any) -> dict[str, Fields]:
    """Return what was given to scikit-learn's `set_score_request` and the like, by method."""
    requests = {}
    for name in dir(type(estimator)):
        if name.startswith("set_") and name.endswith("_request"):
            method = name.removeprefix("set_").removesuffix("_request")
            request = getattr(estimator._metadata_request, method)
            given = getattr(request, "_explicit_requests", request.requests)
            if aliases := {key: alias for key, alias in request.requests.items() if key in given}:
                requests[method] = aliases
    return requests


def request_metadata(estimator: Any, requests: Mapping[str, Fields]) -> None:
    """Repeat the calls that `metadata_requests` describes."""
    with sklearn.config_context(enable_metadata_routing=True):
        for method, aliases in requests.items():
            getattr(estimator, f"set_{method}_request")(**aliases)
