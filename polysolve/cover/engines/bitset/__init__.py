"""The row-bitset engine: `layout` has its data, `nodes` one step, and `search` the loop.

Other packages use `search`, `survey` and `selection`, and know nothing of the layout.
"""
