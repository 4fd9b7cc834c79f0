"""Synthetic problems, and loaders for public collections."""

from .synthetic import make_letters, make_markov_graphs

__all__ = ["make_letters", "make_markov_graphs"]
