"""The independent checkers, in plain Python. They import nothing that searches or compiles."""
