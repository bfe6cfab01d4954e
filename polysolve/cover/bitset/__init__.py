"""The row-bitset engine: `layout` has its data, `nodes` one step, and `search` the loop."""
