"""Whatever is impossible has a certificate that passes, and nothing that is solvable has one."""

import random
import struct
import zlib
from functools import cache

import pytest

import polysolve as ps
from polysolve.base.deadline import Deadline
from polysolve.checkers.certificates import CertificateChecker
from polysolve.checkers.plain_cover import PlainCover
from polysolve.encode.encoding import Encoding
from polysolve.solving import certifier
from tests import brute

SEEDS = 40  # in each case of a test


def packed(steps):
    return zlib.compress(struct.pack(f"<{len(steps)}I", *steps))


def steps_of(certificate):
    return [step for (step,) in struct.iter_unpack("<I", zlib.decompress(certificate.steps))]


def fault(checker, certificate, cells=()):
    try:
        checker.check(certificate, cells, lambda _: None)
    except ps.WrongAnswer as error:
        return str(error)
    return None


def certify(puzzle, groups=None):
    """Go past the weight proofs, which would settle most puzzles that are this small."""
    return certifier.Certifier(Encoding(puzzle, tuned=True)).certify(groups, Deadline())


def checker_of(puzzle):
    return CertificateChecker(puzzle, puzzle.moving)


@cache
def puzzles(first):
    """Return some with their solutions by position, where () is a puzzle with no promise."""
    found = []
    for seed in range(first, first + SEEDS):
        plain = brute.any_puzzle(random.Random(seed))
        found += [(plain, {(): brute.puzzle_solutions(plain)})]
        if seed % 2:
            puzzle, solutions = brute.random_promise(seed // 2)
            found += [(puzzle, {tuple(sorted(at)): each for at, each in solutions.items()})]
    return found


def certificates_of(puzzle, solutions):
    for cells in (at for at in solutions if not solutions[at]):
        yield cells, certify(puzzle, tuple((cell,) for cell in cells) or None)


@pytest.mark.parametrize("first", range(0, 4 * SEEDS, SEEDS))
def test_all_that_is_impossible_is_certified(first):
    made = 0
    for puzzle, solutions in puzzles(first):
        checker = checker_of(puzzle)
        for cells, certificate in certificates_of(puzzle, solutions):
            assert fault(checker, certificate, cells) is None, (puzzle, cells)
            made += 1
    assert made > SEEDS / 2


@pytest.mark.parametrize("first", range(0, 2 * SEEDS, SEEDS))
def test_a_promise_that_skips_its_solvable_positions_is_certified_whole(first):
    made = 0
    for puzzle, solutions in puzzles(first):
        if puzzle.open and not all(solutions.values()):
            solvable = [at for at in solutions if solutions[at]]
            rest = puzzle.replace(skip=[*puzzle.skip, *solvable])
            assert fault(checker_of(rest), certificate := certify(rest)) is None
            assert fault(checker_of(puzzle), certificate)
            made += 1
    assert made > 5


@pytest.mark.parametrize("first", range(0, 2 * SEEDS, SEEDS))
def test_no_certificate_can_be_moved_or_mutated_to_refute_what_is_solvable(first):
    rng, tried = random.Random(first), 0
    made = {puzzle: [c for _, c in certificates_of(puzzle, at)] for puzzle, at in puzzles(first)}
    everyone = [each for own in made.values() for each in own]
    for puzzle, solutions in puzzles(first):
        checker = checker_of(puzzle)
        for cells in [at for at in solutions if solutions[at]][:4]:
            groups = tuple((cell,) for cell in cells) or None
            for certificate in made[puzzle][:6] + rng.sample(everyone, 4):
                steps, place = steps_of(certificate), rng.randrange(len(steps_of(certificate)))
                changed = [*steps[:place], rng.randrange(80), *steps[place + rng.randrange(2) :]]
                assert fault(checker, certificate, cells)
                for each in (steps, changed, steps[:place] + steps[place + 1 :]):
                    assert fault(checker, ps.Certificate(groups, packed(each)), cells)
                tried += 1
    assert tried > 100


@pytest.mark.parametrize("first", range(0, 2 * SEEDS, SEEDS))
def test_a_certificate_fails_once_a_looser_rule_admits_a_solution(first):
    """The steps are nearly right here, since the numbers of the placements stay as they were."""
    tried = 0
    for puzzle, solutions in puzzles(first):
        if solutions.get((), True):
            continue
        looser = [puzzle.replace(max_empty=None)]
        looser += [
            puzzle.replace(target=ps.Target(puzzle.target.shape, optional=puzzle.target.shape))
        ]
        for piece in puzzle.pieces:
            others = [each for each in puzzle.pieces if each != piece]
            for count in ((0, piece.most), (piece.least, None)):
                changed = ps.Piece(piece.name, piece.shape, count, colours=piece.colours)
                looser.append(puzzle.replace(pieces=[changed, *others]))
        certificate = certify(puzzle)
        for each in filter(ps.solve, looser):
            assert fault(checker_of(each), certificate)
            tried += 1
    assert tried > 10


@pytest.mark.parametrize("groups", [(), [[0]], [[0, 1]], [[0], [0]], [[0, 1], [0, 1], [0, 1]]])
def test_a_true_certificate_with_other_groups_proves_nothing(groups):
    puzzle = ps.Puzzle({"I": "###"}, "5x1", open=2)
    certificate = certify(puzzle, tuple(tuple((x, 0, 0) for x in group) for group in groups))
    assert "other positions" in fault(checker_of(puzzle), certificate, ((0, 0, 0), (1, 0, 0)))


def test_remainders_differ_by_the_pieces_that_are_left():
    """Only A suits the second cell, so there is a solution just if B takes the first."""
    pieces = [ps.Piece("A", "#", (0, 1)), ps.Piece("B", "#", (0, 1), colours={(0, 0, 0): 1})]
    puzzle = ps.Puzzle(pieces, ps.Target("2x1", colours={(1, 0, 0): 2}))
    branch_on_first, remember_second, refer = 0, 4 * 1 + 1, 3
    forged = ps.Certificate(None, packed([branch_on_first, remember_second, refer]))
    assert "has not refuted" in fault(checker_of(puzzle), forged)


def forge(checker, groups, cells, rng, subjects):
    """Add any step that the checker lets pass, until it accepts them all or none will do."""
    steps = []
    while len(steps) < 60:
        for step in rng.sample(range(4 * subjects), 4 * subjects):
            answer = fault(checker, ps.Certificate(groups, packed([*steps, step])), cells)
            if answer is None:
                return True
            if "steps end before" in answer:
                steps.append(step)
                break
        else:
            return False
    return False


def test_a_forger_who_may_ask_the_checker_refutes_only_what_is_impossible():
    rng, forged, resisted = random.Random(0), 0, 0
    for puzzle, solutions in puzzles(0) + puzzles(SEEDS):
        cells = rng.choice(list(solutions))
        groups = tuple((cell,) for cell in cells) or None
        bounds, _ = (cover := PlainCover(puzzle, puzzle.moving)).opened(groups)
        if len(cover.options) < 30:
            succeeded = forge(checker_of(puzzle), groups, cells, rng, len(bounds))
            assert not (succeeded and solutions[cells]), (puzzle, cells)
            forged, resisted = forged + succeeded, resisted + bool(solutions[cells])
    assert forged > 10 and resisted > 10


@pytest.mark.parametrize("first", range(0, 2 * SEEDS, SEEDS))
def test_every_report_is_whole_without_weight_proofs(first, check, cli, tmp_path, monkeypatch):
    """This takes in the certificates that positions share, jointly and by symmetry."""
    monkeypatch.setattr("polysolve.solving.verify.ledger.Ledger.prove", lambda *_: None)
    monkeypatch.setattr("polysolve.solving.proofs.prover.weightings", lambda *_: ())
    impossible, paths = 0, []
    for number, (puzzle, solutions) in enumerate(puzzles(first)):
        if puzzle.open and not (puzzle.moving and puzzle.target.colours):
            ps.save(puzzle, path := tmp_path / f"{number}.json")
            paths.append(path)
            impossible += sum(not each for each in solutions.values())
    run = check(cli("verify", *paths, "--certify", "--threads", 1, "--json").json, "--strict")
    assert (run.status, run.json["certificates"]) == (0, impossible)


def test_the_search_in_order_writes_true_steps_too(monkeypatch):
    """Each attempt here has too few steps for the search that takes the fewest children."""
    real, orders = certifier.Refuter, []

    def in_order_only(matrix, order, few, doomed, most):
        orders.append(few)
        return real(matrix, order, few, doomed, most if few == 1 else 0)

    monkeypatch.setattr(certifier, "Refuter", in_order_only)
    for puzzle, solutions in puzzles(0):
        for cells, certificate in certificates_of(puzzle, solutions):
            assert fault(checker_of(puzzle), certificate, cells) is None
    assert orders[-1] == 1
