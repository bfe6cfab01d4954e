"""Tell one build of polysolve from another, which may well have the same version."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def fingerprint() -> str:
    """Hash the code and the built-in puzzles. How a checkout ends its lines makes no difference."""
    root, digest = Path(__file__).parents[1], hashlib.sha256()
    paths = [*root.rglob("*.py"), *root.rglob("*.toml")]
    for name in sorted(path.relative_to(root).as_posix() for path in paths):
        digest.update(repr((name, (root / name).read_text(encoding="utf-8"))).encode())
    return digest.hexdigest()
