"""polysolve: solve, count and verify polycube puzzles.

>>> import polysolve as ps
>>> ps.verify("3x4x5").ok
True

Only the names in `__all__` are public; the modules behind them may change.
"""

import time
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

__version__ = "0.3.0"
_IMPORTED_AT = time.time()  # a source file that changes later may not be the code that runs

if TYPE_CHECKING:
    from polysolve.api import *  # noqa: F403
else:
    # Loaded on first use, so that the command line can report a broken dependency as a fault.
    def __getattr__(name: str) -> object:
        # `from polysolve import inputs` asks here first, and `api` may need the module that asks.
        is_module = name.isidentifier() and find_spec(f"polysolve.{name}")
        api = None if is_module else import_module("polysolve.api")
        if name != "__all__" and name not in getattr(api, "__all__", ()):
            raise AttributeError(f"module 'polysolve' has no attribute {name!r}")
        return globals().setdefault(name, getattr(api, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__getattr__("__all__")})
