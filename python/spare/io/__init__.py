"""Reading and writing data files."""

from .reading import read
lazy from .writing import write

__all__ = ["read", "write"]
