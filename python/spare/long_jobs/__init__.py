"""Work in parts, so that it can be spread over machines and resumed after a kill."""
