"""Containers of samples, and the intake that reads users' data into them."""
