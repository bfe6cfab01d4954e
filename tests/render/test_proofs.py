import random
import re
from xml.etree import ElementTree

import pytest

import polysolve as ps
from polysolve.model.positions import free_cells
from polysolve.render.arguments import argument_of
from tests import brute

BARS = ps.Puzzle({"A": "#", "I": {"shape": "###", "count": 21}}, "8x8")


def texts(path):
    return [each.text for each in ElementTree.parse(path).iterfind(".//{*}text")]


def test_solve_saves_a_picture_of_its_proof(cli, tmp_path):
    run = cli("solve", "14x15", "--pieces", "hexominoes", "-o", path := tmp_path / "proof.svg")
    assert (run.status, run.err) == (1, "")
    assert texts(path).count("1") == texts(path).count("-1") == 105
    assert "An odd number of them cannot cancel." in " ".join(texts(path))
    hexominoes = ps.open_puzzle("hexominoes").pieces
    uneven = [piece.name for piece in hexominoes if sum(sum(cell) % 2 for cell in piece.shape) != 3]
    assert texts(path)[-11:] == uneven


def test_a_map_and_a_position_show_a_proof(tmp_path):
    report = ps.verify(BARS)
    for thing in (report, report.positions[0]):
        ps.save(thing, path := tmp_path / "picture.svg")
        assert "Why position [0, 0, 0] is impossible" in texts(path)
        assert (texts(path).count("1"), texts(path).count("0")) == (22, 41)


def test_a_verdict_is_saved_as_its_solution_or_refused_with_its_reason(tmp_path):
    ps.save(ps.decide("soma"), tmp_path / "soma.stl")
    with pytest.raises(ps.InputError, match="no solution or proof to draw: the volumes differ"):
        ps.save(ps.decide("3x3"), tmp_path / "none.svg")


def test_the_words_of_a_proof_are_true():
    """Every sum that they allow a named piece is held to the placements of the brute force."""
    told = 0
    for seed in range(600):
        puzzle = brute.any_puzzle(random.Random(seed))
        verdict = ps.decide(puzzle, threads=1)
        if not (argument := argument_of(verdict)) or not argument.has_numbers:
            continue
        given = dict(verdict.proof.weights)
        weights = {cell: given.get(cell, 0) for cell in free_cells(puzzle)}
        assert all(argument.marks[cell].text == str(weights[cell]) for cell in weights)
        total = sum(weights.values())
        is_level = total == 0 and "as many dark cells to fill as light" in argument.words
        assert is_level or f"add up to {total}." in argument.words
        for name, values in re.findall(
            r"\b([A-D])(?:, if it is used,)? covers ([-\d, or]+)[;.]", argument.words
        ):
            sums = {
                sum(weights[cell] for cell, _ in cubes)
                for piece, cubes in brute.placements_of(puzzle)
                if piece.name == name and all(cell in weights for cell, _ in cubes)
            }
            if modulus := verdict.proof.modulus:
                sums = {each % modulus for each in sums}
            assert set(map(int, re.findall(r"-?\d+", values))) == sums
            told += 1
    assert told > 5
