import random
import re
from xml.etree import ElementTree

import pytest

import polysolve as ps
from polysolve.render.arguments import argument_of
from tests import brute

BARS = ps.Puzzle({"A": "#", "I": {"shape": "###", "count": 21}}, "8x8")


def texts(path):
    return [each.text for each in ElementTree.parse(path).iterfind(".//{*}text")]


def test_solve_saves_a_picture_of_its_proof(cli, tmp_path):
    run = cli("solve", "14x15", "--pieces", "hexominoes", "-o", path := tmp_path / "proof.svg")
    assert (run.status, run.err) == (1, "")
    assert texts(path).count("1") == texts(path).count("-1") == 105
    assert " ".join(texts(path)).endswith("can make -2 or 2, but never 0.")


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
    for seed in range(150):
        puzzle = brute.any_puzzle(random.Random(seed))
        verdict = ps.decide(puzzle, threads=1)
        if not (argument := argument_of(verdict)) or verdict.proof.kind == "uncovered":
            continue
        assert f"add up to {sum(argument.weights.values())}." in argument.words
        for name, values in re.findall(
            r"\b([A-D])(?:, if it is used,)? covers ([-\d, or]+)[;.]", argument.words
        ):
            sums = {
                sum(argument.weights[cell] for cell, _ in cubes)
                for piece, cubes in brute.placements_of(puzzle)
                if piece.name == name and all(cell in argument.weights for cell, _ in cubes)
            }
            if modulus := verdict.proof.modulus:
                sums = {each % modulus for each in sums}
            assert set(map(int, re.findall(r"-?\d+", values))) == sums
            told += 1
    assert told > 5
