"""The modules whose kernels each job is likely to need. A first run compiles them side by side."""

_BITSETS = tuple(f"cover.engines.bitset.{name}" for name in ("layout", "search", "survey"))
_MEMO = tuple(f"cover.engines.sweep.{name}" for name in ("layout", "memo", "table"))

QUICKLY = ("small.pieces", "small.counting")
SETTLING = ("small.pieces", "small.promises", "compiled_checkers.claims")
SOLVING = ("encode.placements", *_BITSETS, "solving.proofs.weigher", "solving.proofs.modular")
COUNTING = (
    *SOLVING,
    *_MEMO,
    "encode.symmetry",
    "cover.engines.sweep.search",
    "cover.engines.sliced.passes",
)
VERIFYING = (
    *SOLVING,
    *_MEMO,
    "encode.symmetry",
    "encode.promise",
    "solving.verify.tour_kernels",
    "compiled_checkers.solutions",
    "compiled_checkers.pulls",
)
