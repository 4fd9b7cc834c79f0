"""An object of a format 1 file, as data."""

from typing import Any

from ..._saved import Fields, blank


class _NodeClass(type):
    """`deepcopy` looks up a class in its memo only if the class's own type is not `type`."""


class Node(metaclass=_NodeClass):
    """Holds an old object's attributes, and then its form. A deep copy builds the object.

    Attributes
    ----------
    type, params, state
        The form in format 2, which the migration fills in.
    name : str
        The name of the class in format 1.
    fields : dict
        The attributes in format 1.
    subclass : type or None
        The user's subclass of that class, if a pickle held one.
    """

    name = ""
    subclass: Any = None

    def __init__(self, type: str = "", params: Fields | None = None, state: Fields | None = None):
        self.type, self.params, self.state = type, params or {}, state or {}
        self.fields: Fields = {}

    def __setstate__(self, fields: Fields) -> None:
        self.fields = fields

    def __reduce_ex__(self, protocol: Any) -> Any:
        form = {"type": self.type, "version": 1, "params": self.params, "state": self.state}
        return blank, (self.subclass or self.type,), form
