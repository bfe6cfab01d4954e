"""Shapes with many impossible positions, which the tour refutes in one search."""

import pytest

import polysolve as ps
from polysolve.solving.verify import tour, tour_kernels

SMALL = {"B": "##", "L": "###/#..", "T": "###/.#.", "U": "#.#/###", "Y": "####/.#.."}


def one_by_one(puzzle):
    def fixed(cell):
        return puzzle.replace(placed=[{"piece": "A", "cells": [cell]}])

    return [
        "solvable" if ps.count(fixed(cell), raw=True) else "unsolvable"
        for cell in puzzle.target.shape
    ]


@pytest.mark.parametrize("cubes", [1, 2])
@pytest.mark.usefixtures("general_way")
def test_an_eager_joint_search_agrees_with_a_count_for_each_position(monkeypatch, cubes):
    joint_steps, travel = [], tour_kernels.travel

    def watched(*arguments):
        goes_on = travel(*arguments)
        joint_steps.append(arguments[-2].counters[tour_kernels.JOINT_STEPS])
        return goes_on

    monkeypatch.setattr(tour, "SLICE_SECONDS", 0)
    monkeypatch.setattr(tour, "JOINT_SHARE", 10**4)
    monkeypatch.setattr(tour_kernels, "travel", watched)
    monkeypatch.setattr("polysolve.solving.verify.verifier.FIRST_PROOF_AFTER", 10**9)
    pieces, statuses = {"A": {"shape": "#", "count": cubes}, **SMALL}, set()
    for shape in [
        *ps.random_shapes(20 + cubes, 6, flat=False, ragged=True),
        "3x7" if cubes == 1 else "2x11",
    ]:
        puzzle = ps.Puzzle(pieces, shape)
        expected = one_by_one(puzzle)
        assert [position.status for position in ps.verify(puzzle).positions] == expected
        statuses.update(expected)
    assert max(joint_steps) and statuses == {"solvable", "unsolvable"}
