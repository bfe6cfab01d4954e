import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import polysolve as ps
from polysolve.batch.subtrees import SubtreeCounter
from polysolve.cover.registry import ENGINES
from polysolve.parallel.checkpoint import open_checkpoint

SAMPLES = Path(__file__).parents[1] / "samples"
NO_TWIN = {"S": {"shape": "#./##//#./..", "count": "any"}, "D": {"shape": "##", "count": "any"}}
ANY_TETROMINOES = {
    name: {"shape": shape, "count": "any"}
    for name, shape in zip("IOTLS", ["####", "##/##", "###/.#.", "###/#..", ".##/##."], strict=True)
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.db"


@pytest.fixture
def tiny_tasks(monkeypatch):
    monkeypatch.setattr("polysolve.batch.count.GRAIN_SECONDS", (1e-6, 5))
    monkeypatch.setattr("polysolve.batch.count.TASKS", 12)
    monkeypatch.setattr("polysolve.batch.subtrees.OVERRUN", 1e6)


@pytest.fixture
def no_search(monkeypatch):
    def forbid():
        monkeypatch.setattr("polysolve.solving.verify.verifier.Ledger", None)

    return forbid


def test_a_batch_gets_its_reports_back_whole_without_searching(path, no_search):
    shapes = ["3x4x5", *ps.random_shapes(60, 4)]
    first = list(ps.verify_many(shapes, checkpoint=path))
    assert any(position.proof for report in first for position in report.positions)
    no_search()
    assert list(ps.verify_many(shapes, checkpoint=path, threads=1)) == first


def test_reports_are_kept_by_content_and_not_by_name(path, tmp_path):
    (one := tmp_path / "one.txt").write_text("6x10")
    (two := tmp_path / "two.txt").write_text("5x12")
    before = list(ps.verify_many(tmp_path, checkpoint=path))
    one.rename(tmp_path / "renamed.txt")
    two.write_text("1x60")
    renamed, edited = ps.verify_many(tmp_path, checkpoint=path)
    assert (renamed.name, renamed.seconds) == ("renamed", before[0].seconds)
    assert before[1].ok and not edited.ok


def test_a_shape_left_unknown_is_tried_again_with_more_time(path):
    [hurried] = ps.verify_many("3x4x5", checkpoint=path, time_limit=0)
    assert hurried.status == "unknown"
    assert list(ps.verify_many("3x4x5", checkpoint=path, time_limit=0)) == [hurried]
    assert next(ps.verify_many("3x4x5", checkpoint=path)).ok


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ("verify 6x10", "verify 5x12", "it has other shapes or pieces"),
        ("verify 6x10", "verify 6x10 --pieces pentominoes", "it has other shapes or pieces"),
        ("verify 6x10", "verify 6x10 --confirm", "its choice of confirm differs"),
        ("verify 6x10", "count soma", "its command differs"),
        ("count soma", "verify 6x10", "its command differs"),
        ("count soma", "count soma --raw", "its convention differs"),
        ("count soma", "count 3x20 --pieces pentominoes", "its puzzle differs"),
        ("count soma", "count 2x2 --pieces soma", "its puzzle differs"),
        ("design 2x3", "design 3x4", "its list of shapes differs"),
    ],
)
def test_a_checkpoint_for_other_work_is_refused_and_kept(cli, path, first, second, words):
    assert cli(*first.split(), "--checkpoint", path).status == 0
    before = path.read_bytes()
    run = cli(*second.split(), "--checkpoint", path)
    assert (run.status, run.out) == (2, "") and f"made for other work ({words})" in run.err
    assert path.read_bytes() == before


def test_exact_covers_are_told_apart(path):
    assert ps.count(ps.ExactCover(["ab", "a", "b"]), checkpoint=path) == 2
    with pytest.raises(ps.InputError, match="other work"):
        ps.count(ps.ExactCover(["ab", "a", "a"]), checkpoint=path)


def change(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.write_text("my notes\n" * 100), "no polysolve checkpoint"),
        (lambda path: path.write_text("x"), "no polysolve checkpoint"),
        (lambda path: change(path, "PRAGMA application_id = 0"), "no polysolve checkpoint"),
        (lambda path: change(path, "PRAGMA user_version = 3"), "needs a newer polysolve"),
        (lambda path: change(path, "UPDATE results SET result = x'00'"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
    ],
)
def test_a_strange_or_damaged_file_is_refused_and_kept(path, spoil, words):
    ps.count("soma", checkpoint=path)
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(ps.InputError, match=words):
        ps.count("soma", checkpoint=path)
    assert path.read_bytes() == before


def test_a_checkpoint_serves_one_run_at_a_time(path):
    with open_checkpoint(path), pytest.raises(ps.InputError, match="in use by another run"):
        ps.count("soma", checkpoint=path)


def test_a_checkpoint_needs_its_folder(path):
    with pytest.raises(ps.InputError, match="cannot be opened"):
        ps.count("soma", checkpoint=path / "inside.db")


@pytest.mark.parametrize("convention", [{}, {"raw": True}, {"rotations_only": True}])
@pytest.mark.parametrize(
    "puzzle",
    [
        "soma",
        ps.Puzzle("pentominoes", "4x15"),
        ps.Puzzle(ANY_TETROMINOES, "4x6"),
        ps.Puzzle({"B": {"shape": "##", "count": "any"}}, "???/???/???"),
        ps.Puzzle({"B": {"shape": "##", "count": 7}}, ".###/####/####/###."),
        ps.Puzzle(
            {"B": {"shape": "##", "count": "any"}, "R": {"shape": "##/#.//../#.", "count": "any"}},
            "2x2x3",
        ),
    ],
    ids=["soma", "pentominoes", "burnside", "optional", "impossible", "chiral"],
)
def test_a_count_in_tiny_tasks_is_the_plain_count(path, tiny_tasks, puzzle, convention):
    expected = ps.count(puzzle, **convention)
    for _ in range(2):
        assert ps.count(puzzle, checkpoint=path, engine="bitset", **convention) == expected


def test_what_only_the_memo_can_count_is_not_split_to_dust(path):
    dominoes = ps.Puzzle({"B": {"shape": "##", "count": "any"}}, "12x12")
    assert ps.count(dominoes, raw=True, checkpoint=path, time_limit=60) == 53060477521960000


def test_a_count_stopped_at_limits_goes_on_under_other_settings(path, tiny_tasks, monkeypatch):
    monkeypatch.setattr("polysolve.batch.count.TASKS", 200)
    box, found = ps.Puzzle("pentominoes", "3x4x5"), [0]
    for threads, engine in [(1, "bitset"), (3, "auto")]:
        with pytest.raises(ps.LimitReached) as stop:
            ps.count(box, checkpoint=path, limit=found[-1] + 500, threads=threads, engine=engine)
        found.append(stop.value.found)
    assert found == [0, 500, 1000]
    with pytest.raises(ps.LimitReached) as stop:
        ps.count(box, checkpoint=path, time_limit=0)
    assert 1000 <= stop.value.found < 3940
    assert ps.count(box, checkpoint=path, seed=5) == 3940


@pytest.mark.parametrize(
    ("sample", "puzzle"),
    [
        ("pivots", ps.Puzzle("pentominoes", "3x4x5")),
        ("terms", ps.Puzzle(ANY_TETROMINOES, "6x6")),
        ("listed", ps.Puzzle(NO_TWIN, "2x2x6")),
    ],
)
def test_a_stored_half_finished_count_still_ends_well(path, sample, puzzle):
    """If this fails, placements or symmetries were renumbered, and users' checkpoints are void."""
    shutil.copy(SAMPLES / f"{sample}-checkpoint-v1.sqlite", path)
    with open_checkpoint(path) as checkpoint, checkpoint.transaction() as database:
        assert int(checkpoint.get("tally")["subtotal"], 16) > 0
        assert database.execute("SELECT count(*) FROM tasks").fetchone()[0] > 1
    assert ps.count(puzzle, checkpoint=path) == ps.count(puzzle)


def test_a_count_by_families_is_kept_and_goes_on(path, tiny_tasks):
    with pytest.raises(ps.LimitReached):
        ps.count("2x2x6", pieces=NO_TWIN, checkpoint=path, limit=100, threads=1)
    assert ps.count("2x2x6", pieces=NO_TWIN, checkpoint=path) == 5_713


def test_a_subtree_that_overruns_is_split(path, monkeypatch):
    splits, count_or_split = [], SubtreeCounter.__call__

    def watched(counter, subtree, cancel):
        outcome = count_or_split(counter, subtree, cancel)
        if isinstance(outcome, list) and subtree.seconds <= 2 * counter.grain:  # it seemed small
            splits.append(len(outcome))
        return outcome

    monkeypatch.setattr(SubtreeCounter, "__call__", watched)
    monkeypatch.setitem(ENGINES, "dlx", ENGINES["dlx"]._replace(slowness=0.001))
    monkeypatch.setattr("polysolve.batch.count.GRAIN_SECONDS", (0.0005, 0.0005))
    assert ps.count("4x15", pieces="pentominoes", engine="dlx", checkpoint=path) == 368
    assert max(splits, default=0) > 10


def test_a_renumbering_is_refused(path):
    pieces = ps.Puzzle("soma", "3x3x3").pieces
    ps.count("3x3x3", pieces=pieces, checkpoint=path)
    with pytest.raises(ps.InputError, match="its numbering of placements differs"):
        ps.count("3x3x3", pieces=pieces[::-1], checkpoint=path)


def test_a_stored_batch_is_still_read(cli, path, tmp_path, no_search):
    shutil.copy(SAMPLES / "batch-checkpoint-v1.sqlite", path)
    no_search()
    run = cli("verify", "6x10", "2x30", "--checkpoint", path, "-o", tmp_path / "out.json")
    assert "120 positions: 108 solvable, 12 unsolvable" in run.out
    assert cli("check", tmp_path / "out.json", "--json").json["solutions"] == 108


def test_a_stored_batch_of_version_2_is_still_read(cli, path, tmp_path, no_search):
    shutil.copy(SAMPLES / "batch-checkpoint-v2.sqlite", path)
    clock = ps.load(SAMPLES / "version-2.toml")
    ps.save(clock.replace(pieces=clock.pieces[::-1]), reordered := tmp_path / "clock.toml")
    no_search()
    cli("verify", reordered, "2x30", "--checkpoint", path, "-o", tmp_path / "out.json")
    audit = cli("check", tmp_path / "out.json", "--json").json
    assert (audit["faults"], audit["solutions"]) == ([], 7 + 48)
