"""From pieces to files for printers and laser cutters. docs/making.md describes them.

All lengths are millimetres. Cell (x, y, z) reaches from x to x + 1 times the cube size, and so on.
"""
