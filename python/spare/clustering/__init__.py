"""Representatives, and the learners that are built on them."""
