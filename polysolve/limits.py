"""The sizes past which input is refused. docs/limits.md explains them."""

MAX_CELLS = 100_000  # in a target or in a piece
MAX_COORDINATE = 100_000
MAX_PIECES = 4_096  # kinds of piece
MAX_COLOUR = 63
MAX_ENTRIES = 50_000_000  # cells of all placements together
MAX_ENUMERATED = 10  # cells in an enumerated polycube
MAX_THREADS = 1_024
