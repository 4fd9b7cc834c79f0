"""The experiments of the two papers. Each module's `run` returns its figures' data and draws them."""
