"""Reading data files, and saving models."""

from .reading import read

__all__ = ["read"]
