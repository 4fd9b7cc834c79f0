"""The experiments of the two papers. Each module has a `run` that draws and returns results."""
