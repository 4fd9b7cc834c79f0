"""Membership functions and fuzzy inference."""
