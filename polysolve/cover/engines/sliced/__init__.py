"""The bit-sliced counter: `layout` has its data, `passes` its kernel, and `search` the rest."""
