"""The checkpoints of counts that version 0.1 began."""

from polysolve.encode.orientations import has_unused_lookalike
from polysolve.parallel.checkpoint import Checkpoint
from polysolve.solving.count.terms import Terms


class _ListedTerms(Terms):
    """Version 0.1 listed the solutions that now fall into families, and its tasks say so."""

    has_families = False


def stored_terms(checkpoint: Checkpoint, is_begun: bool) -> type[Terms]:
    """Return the terms that a checkpoint's tasks refer to. Only version 0.1 left that unsaid."""
    return _ListedTerms if checkpoint.describe("listed", is_begun) else Terms


def mark_of_mended_orbits(terms: Terms) -> bytes:
    """Version 0.1 took wrong orbits in two cases. This mark keeps its subtotals from being used."""
    if not terms.listed:
        return b""
    is_chained = any(symmetry.chained for symmetry in terms.instance.symmetries)
    return b"!" if is_chained or has_unused_lookalike(terms.instance.puzzle.pieces) else b""
