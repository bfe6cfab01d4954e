"""Interlocking puzzles, made by rule from a seed."""

import random
from itertools import product

import polysolve as ps
from polysolve.geometry.cells import is_connected


def six_piece_burr(sticks: int, notches: int, seed: int = 0) -> ps.Puzzle:
    """Any six of some sticks, each with so many of its twelve inner cubes cut away."""
    chance, stick = random.Random(seed), set(product(range(6), range(2), range(2)))
    inner = sorted({*product(range(1, 5), range(2), [1]), *product((2, 3), range(2), [0])})
    shapes: set[ps.Polycube] = set()
    while len(shapes) < sticks:
        if is_connected(cubes := stick.difference(chance.sample(inner, notches))):
            shapes.add(ps.Polycube(cubes))
    pair = list(product(range(6), (2, 3), range(1, 5)))
    bars = [{(cell[turn], cell[turn - 2], cell[turn - 1]) for cell in pair} for turn in range(3)]
    shared = (bars[0] & bars[1]) | (bars[1] & bars[2]) | (bars[2] & bars[0])
    pieces = [ps.Piece(f"S{n}", shape, (0, 1)) for n, shape in enumerate(sorted(shapes, key=list))]
    return ps.Puzzle(pieces, ps.Target(sorted(set.union(*bars)), optional=sorted(shared)))


def caged(pieces: str, inside: tuple[int, int, int], window: int) -> ps.Puzzle:
    """A set of pieces in a shut box, whose lid has a square window at one corner."""
    room = set(product(*(range(1, side + 1) for side in inside)))
    hole = set(product(range(1, window + 1), range(1, window + 1), [inside[2] + 1]))
    walls = sorted(set(product(*(range(side + 2) for side in inside))) - room - hole)
    own = ps.Puzzle(pieces, "1x1").pieces
    placed = [{"piece": "cage", "cells": walls}]
    return ps.Puzzle([*own, ps.Piece("cage", walls)], [*walls, *room], placed=placed)
