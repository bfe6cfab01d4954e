"""Each way to count by position, and what a limit or a checkpoint leaves of one."""

from itertools import count

import pytest

import polysolve as ps
from polysolve.cover import tuning
from polysolve.results.schema import to_json
from polysolve.solving.count import flows
from polysolve.solving.count.positions import Keeper
from tests import brute

SEEDS = range(80)
DOMINOES = [ps.Piece("D", "##", "any")]


def by_set(counts):
    return {frozenset([k] if isinstance(k[0], int) else k): value for k, value in counts.items()}


def agrees_with_brute_force(**options):
    agreed = 0
    for seed in SEEDS:
        puzzle, expected = brute.random_promise(seed)
        try:
            counts = by_set(ps.count_by_position(puzzle, **options))
        except ps.Unsuited:
            continue
        assert counts == {position: len(each) for position, each in expected.items()}, seed
        agreed += 1
    return agreed


def after(looks):
    """Return a function that cancels a call once it has been asked that many times."""
    asked = count()
    return lambda: next(asked) >= looks


@pytest.mark.parametrize("engine", ["auto", "bitset", "dlx", "sweep", "sliced", "memo", "halves"])
def test_every_engine(engine, monkeypatch):
    monkeypatch.setattr(tuning, "WORTH_A_SECOND_PIVOT", 0)
    assert agrees_with_brute_force(engine=engine) >= (80 if engine in ("auto", "dlx") else 50)


@pytest.mark.parametrize("row_bytes", [flows.ROW_BYTES, 2**27, 2**30])
def test_flows_that_set_trails_aside_or_run_out_of_memory(row_bytes, monkeypatch):
    monkeypatch.setattr(flows, "SHARED_OUT", 2)
    monkeypatch.setattr(flows, "PARENTS_AT_ONCE", 2)
    monkeypatch.setattr(flows, "ROW_BYTES", row_bytes)
    assert agrees_with_brute_force(engine="memo", threads=2) >= 50


@pytest.mark.parametrize("seconds", [0, 2e-6, 2e-5])
def test_groups_of_positions_and_each_alone(seconds, monkeypatch):
    monkeypatch.setattr(Keeper, "longest_search", seconds)
    assert agrees_with_brute_force() == len(SEEDS)


def test_counts_past_64_bits():
    counts = ps.count_by_position(ps.Puzzle(DOMINOES, "13x13", open=1))
    assert sum(counts.values()) == ps.count(ps.Puzzle(DOMINOES, "13x13", open=1), raw=True) > 2**64
    assert counts[0, 0, 0] == 19_872_369_301_840_986_112  # the spanning trees of a 7x7 grid


def test_halves_counts_few_positions_one_by_one():
    details = ps.count_details("4x15", by_position=True, threads=2)
    assert (details.found, details.engine) == (3_884_907_020, "halves")
    assert details.by_position == list(ps.count_by_position("4x15", engine="memo").values())


@pytest.mark.parametrize("way", ["flows", "groups", "alone"])
def test_a_limit_gives_the_finished_counts_and_a_checkpoint_goes_on(way, tmp_path, monkeypatch):
    monkeypatch.setattr("polysolve.base.deadline.GRACE_SECONDS", 0)
    monkeypatch.setattr(flows, "SHARED_OUT", 500)
    monkeypatch.setattr("polysolve.batch.positions.SavingKeeper.longest_search", 0.002)
    puzzle = ps.open_puzzle("dice" if way == "flows" else "calendar")
    puzzle = ps.Puzzle(DOMINOES, "7x9", open=1) if way == "alone" else puzzle
    options = {"by_position": True, "threads": 1}
    expected = ps.count_details(puzzle, **options).by_position
    options |= {"checkpoint": tmp_path / "counts.db"}
    options["engine"] = {"flows": "memo", "groups": "sweep", "alone": "halves"}[way]
    finished, looks = [0], 4
    while finished[-1] < len(expected):
        details = ps.count_details(puzzle, cancel=after(looks := looks * 3 // 2), **options)
        counts = details.by_position or [None] * len(expected)
        assert all(got in (None, right) for got, right in zip(counts, expected, strict=True))
        assert details.complete == (None not in counts) and details.found <= sum(expected)
        (saved := tmp_path / "counts.json").write_text(to_json(details))
        assert not ps.check(saved).faults
        finished.append(len(expected) - counts.count(None))
    assert finished == sorted(finished) and len(set(finished)) > 3, finished
    assert ps.count_details(puzzle, time_limit=0.5, **options).by_position == expected


def test_the_command_shows_what_is_finished(cli, tmp_path, monkeypatch):
    alone = ps.count_details

    def stop_at_the_third(puzzle, **options):
        return alone(puzzle, **options | {"cancel": lambda: len(kept) >= 3})

    kept, keep = [], Keeper.keep
    monkeypatch.setattr(Keeper, "keep", lambda *given: (keep(*given), kept.append(1)))
    monkeypatch.setattr("polysolve.cli.commands.count.count_details", stop_at_the_third)
    run = cli("count", "3x20", "--by-position", "--engine", "halves", "--threads", 1)
    assert run.status == 3 and "12 of 60 positions are finished" in " ".join(run.out.split())
    kept.clear()
    saved = cli(
        "count", "3x20", "--by-position", "--engine", "halves", "--threads", 1, "--json"
    ).json
    assert (saved["complete"], len(saved["positions"])) == (False, 12)


def test_a_checkpoint_serves_one_kind_of_count(tmp_path):
    ps.count_by_position("calendar", checkpoint=tmp_path / "counts.db")
    with pytest.raises(ps.InputError, match="its convention differs"):
        ps.count("calendar", raw=True, checkpoint=tmp_path / "counts.db")
    with pytest.raises(ps.InputError, match="its puzzle differs"):
        ps.count_by_position("dice", checkpoint=tmp_path / "counts.db")


def test_verify_says_when_it_leaves_out_the_hardest_and_easiest(cli, monkeypatch):
    assert "left out" not in cli("verify", "calendar").out
    monkeypatch.setattr("polysolve.solving.verify.by_position.GRADING_SECONDS", 1e-5)
    said = " ".join(cli("verify", "calendar").out.split())
    assert "The hardest and easiest positions are left out" in said and "Hardest" not in said
