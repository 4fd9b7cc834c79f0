"""Labelled graphs, one at a time and packed into sets."""
