"""The measures of printed pieces."""

from numbers import Real

from polysolve.base.errors import InputError, quoted

CUBE_SIZE, CLEARANCE = 10.0, 0.2  # millimetres


def check_measures(cube_size: float, clearance: float) -> None:
    if not (isinstance(cube_size, Real) and 0.1 <= float(cube_size) <= 1000):
        raise InputError(f"the cube size must be from 0.1 to 1000 mm, not {quoted(cube_size)}")
    if not (isinstance(clearance, Real) and 0 <= float(clearance) <= cube_size / 2):
        raise InputError(
            f"the clearance must be from 0 to {cube_size / 2:g} mm, half the cube size, "
            f"not {quoted(clearance)}"
        )
