"""Synthetic problems, and loaders for public collections."""

from .iam import load_iam
from .people import make_people
from .synthetic import make_letters, make_markov_graphs

__all__ = ["load_iam", "make_letters", "make_markov_graphs", "make_people"]
