"""One module per command, with `configure(parser)` and `run(arguments)`.

`run` returns a dictionary, which is printed as a table or as JSON. A command imports the library
inside `run`, so that each one starts without loading what the others need.
"""
