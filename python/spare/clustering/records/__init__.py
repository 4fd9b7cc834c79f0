"""Record linkage: the rows of tables that describe the same thing."""
