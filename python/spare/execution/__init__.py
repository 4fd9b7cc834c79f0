"""Threads, progress, clusters, and work that can be resumed."""
