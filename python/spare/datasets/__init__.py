"""Synthetic problems, and loaders for public collections."""

from .iam import load_iam
from .synthetic import make_letters, make_markov_graphs

__all__ = ["load_iam", "make_letters", "make_markov_graphs"]
