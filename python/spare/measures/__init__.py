"""Dissimilarities and similarities."""
