"""Transformers: preprocessing, graph matrices, seriation and embeddings."""
