"""A worker: read kernels' names, and answer each with its file's name and its code."""

import gc
import sys
from pkgutil import resolve_name


def serve() -> None:
    gc.disable()  # numba makes so many objects that collecting them takes a fifth of its time
    from llvmlite import binding

    from polysolve.native.cache import file_name
    from polysolve.native.compiler.objects import object_file

    # Our loops are short. To unroll them makes a search slower, and compiling much slower.
    binding.set_option("polysolve", "-unroll-runtime=false")
    for line in sys.stdin:
        module, _, name = line.strip().rpartition(".")
        kernel = resolve_name(f"{module}:{name}")
        print(file_name(kernel), object_file(kernel).hex(), flush=True)
        gc.collect(generation=0)  # only this kernel's objects, which is quick


if __name__ == "__main__":
    serve()
