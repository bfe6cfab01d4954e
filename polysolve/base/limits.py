"""The sizes past which input is refused. docs/limits.md explains them."""

MAX_CELLS = 100_000  # in a target or in a piece
MAX_COORDINATE = 100_000
MAX_PIECES = 4_096  # kinds of piece
MAX_CUBES = 20_000_000  # of all pieces that are given as boxes
MAX_COLOUR = 63
MAX_GROUP = 65_535
MAX_HANDLED = 63  # pieces whose moves are searched together; by default, more are a tiling
MAX_TURNED = 2_000  # cubes and walls among which turns are searched
MAX_TURNED_AT_ONCE = 3  # pieces that turn together, or that the others turn round
MAX_PLAY = 0.5  # of a cube's side
MAX_ENTRIES = 150_000_000  # cells of all placements together
MAX_POSITIONS = 10_000_000  # of a promise
MAX_POSITION_ENTRIES = 100_000_000  # cells of all positions together
MAX_REPORT_ENTRIES = 2**30  # placements of all positions' solutions together
MAX_OVERLAPPING = 8  # different groups of open cells that share cells
MAX_ENUMERATED = 10  # cells in an enumerated polycube
MAX_CUT_CELLS = 4_096  # in a target to cut
MAX_CUT_OFFSETS = 20_000_000  # at which two of its pieces could meet, of all pairs together
MAX_SAMPLES = 10_000_000  # solutions drawn in one call
MAX_CHALLENGES = 100_000
MAX_THREADS = 1_024
MAX_DRAWING = 4_000_000  # characters in a drawing, or cells in the box round a shape
MAX_FILE_BYTES = 32 * 2**20  # in a TOML, JSON or text file
MAX_BULK_BYTES = 256 * 2**20  # in a DLX or BurrTools file, packed or unpacked
MAX_NESTING = 100  # levels of lists and tables
MAX_XML_NESTING = 500  # BurrTools nests one level for each piece that it takes out
MAX_XML_ELEMENTS = 5_000_000
MAX_REPORT_BYTES = 2 * 2**30  # in a saved result
MAX_COUNT_DIGITS = 400_000  # in a saved result; enough for any count of the largest target
MAX_CERTIFIED_SIZE = 100_000  # options and items of a certificate's exact cover
MAX_STEPS = 10_000_000  # of a certificate
FULL_STEPS_SIZE = 4_000  # past which the steps are fewer, as each takes longer to check


def most_steps(size: int) -> int:
    """Return the limit for a certificate whose cover has that many options and items."""
    if size > MAX_CERTIFIED_SIZE:
        return 0
    return MAX_STEPS * FULL_STEPS_SIZE // max(size, FULL_STEPS_SIZE)
