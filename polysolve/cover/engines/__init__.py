"""The ways to search a matrix. `cover.registry` lists them."""
