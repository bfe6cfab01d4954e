"""The planner's reasons, and its second thoughts."""

import logging

import pytest

import polysolve as ps
from polysolve.cover import tuning
from polysolve.cover.engines.bitset.search import RowBitsets
from polysolve.cover.engines.sliced.search import SlicedCounter
from polysolve.cover.engines.sweep.search import SweepCounter
from polysolve.cover.search import Price

BRICK = ps.Puzzle("pentominoes", "3x4x5")


@pytest.fixture
def told(caplog):
    logger = logging.getLogger("polysolve.planner")
    logger.addHandler(caplog.handler)
    with caplog.at_level(logging.DEBUG, logger.name):
        yield caplog
    logger.removeHandler(caplog.handler)


def test_it_tells_what_it_chose_and_what_the_others_would_take(told):
    assert ps.count(BRICK, raw=True, threads=1) == 31_520
    assert "chose sliced" in told.text and "over sweep" in told.text
    assert {record.levelname for record in told.records} == {"DEBUG"}


def test_the_clock_corrects_a_wrong_cost(told, monkeypatch):
    monkeypatch.setattr(tuning, "SWEEP_STEP", tuning.SWEEP_STEP / 20)
    monkeypatch.setattr(tuning, "SWEEP_TABLE", 0)
    monkeypatch.setattr(tuning, "WORTH_A_RIVAL", 0)
    monkeypatch.setattr(tuning, "WORTH_TIMING", 0.01)
    monkeypatch.setattr(tuning, "TIMING_SHARE", 0.1)
    monkeypatch.setattr(tuning, "TIMED_WITHIN", 100)
    count = ps.count_details(BRICK, raw=True, threads=1)
    assert "the samples say: sweep" in told.text
    assert (count.found, count.engine) == (31_520, "sliced")


@pytest.mark.parametrize("by_position", [False, True])
def test_it_changes_its_mind_when_a_search_is_overdue(by_position, told, monkeypatch):
    price = SweepCounter.price

    def misleading(matrix, setup, effort):
        """Only the large sample of a second thought sees the size of the tree."""
        real = price(matrix, setup, effort)
        return real if effort >= 0.003 else real._replace(seconds=1e-4)

    monkeypatch.setattr(SweepCounter, "price", staticmethod(misleading))
    monkeypatch.setattr(tuning, "WORTH_PLANNING", 1e9)
    monkeypatch.setattr(tuning, "CLEARLY", 1e9)
    shapes = [piece.shape for piece in BRICK.pieces]
    puzzle = ps.Puzzle([*shapes[1:], "#"], "2x4x7") if by_position else BRICK
    monkeypatch.setattr(tuning, "WORTH_A_RIVAL", 0)
    monkeypatch.setattr(tuning, "WORTH_TIMING", 0.002)
    monkeypatch.setattr(tuning, "SECOND_THOUGHTS", 2)
    expected = ps.count_details(puzzle, raw=True, by_position=by_position, engine="bitset")
    count = ps.count_details(puzzle, raw=True, by_position=by_position, threads=1)
    assert "gives way to sliced" in told.text
    assert (count.found, count.by_position) == (expected.found, expected.by_position)
    assert count.engine == "sliced"


def test_trials_leave_a_hopeless_count_time_to_find_some_solutions():
    assert ps.count_details("hexominoes", limit=3).found == 3
    trominoes = ps.Puzzle([ps.Piece("L", "##/#.", 675)], "45x45")
    assert not ps.is_unique(trominoes)


def test_an_overdue_search_goes_on_if_no_rival_has_a_price(monkeypatch):
    monkeypatch.setattr(RowBitsets, "price", staticmethod(lambda *_: Price()))
    monkeypatch.setattr(SlicedCounter, "price", staticmethod(lambda *_: Price()))
    for name in ("WORTH_A_RIVAL", "WORTH_TIMING", "OVERDUE"):
        monkeypatch.setattr(tuning, name, 0)
    assert ps.count("pentominoes") == 2_339
