"""Reads format 1, in which the first release saved and pickled its objects' attributes.

A file is read as a tree of `Node`, `migration` rewrites that tree as format 2, `pins` fixes the
settings that have changed since, and only then are objects built.
"""
