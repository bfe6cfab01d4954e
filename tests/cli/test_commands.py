import json

import pytest

import polysolve as ps


def test_verify_prints_a_map_and_a_solution(cli):
    run = cli("verify", "2x30")
    assert run.status == 1
    assert "48 solvable, 12 unsolvable" in run.out
    assert run.out.count("X X") == 6
    assert "With the single cube on [0, 1, 0]" in run.out


def test_verify_alone_proves_every_built_in_shape(cli):
    run = cli("verify", "--json")
    assert (run.status, run.json["version"]) == (0, 2)
    assert [shape["name"] for shape in run.json["shapes"]] == [
        s["name"] for s in cli("list", "--json").json["shapes"]
    ]
    assert all(shape["ok"] and len(shape["positions"]) == 60 for shape in run.json["shapes"])
    assert run.json["shapes"][0]["positions"][0].keys() >= {"cell", "status", "engine", "solution"}


def test_solve_as_json(cli):
    run = cli("solve", "soma", "--buildable", "--json")
    assert (run.status, run.json["status"]) == (0, "solvable")
    assert sorted(each["piece"] for each in run.json["solution"]) == sorted("VLTZABP")
    assert len(run.json["build_order"]) >= 7


def test_solve_and_count_take_an_exact_cover(cli, tmp_path):
    (path := tmp_path / "knuth.dlx").write_text("a b c\na b\nb c\nc\n")
    assert cli("solve", path).out == "a b\nc\n"
    assert [each["option"] for each in cli("solve", path, "--json").json["solution"]] == [0, 2]
    assert cli("count", path, "--json").json["count"] == 1


@pytest.mark.parametrize(
    ("flags", "status", "count", "words"),
    [
        ([], 0, 240, "distinct up to rotation and reflection; moves: rotate"),
        (["--rotations-only"], 0, 480, "distinct up to rotation;"),
        (["--raw"], 0, 11520, "raw"),
        (["--limit", 5], 3, 5, "at least 5 assemblies"),
    ],
)
def test_a_count_names_its_convention(cli, flags, status, count, words):
    run = cli("count", "soma", *flags, "--json")
    assert (run.status, run.json["count"], run.json["complete"]) == (status, count, status == 0)
    assert words in cli("count", "soma", *flags).out


def test_congruent_pieces_get_a_note(cli, tmp_path):
    ps.save(ps.Puzzle({"A": "##", "B": "#/#"}, "2x2"), path := tmp_path / "twins.toml")
    assert "pieces 'A', 'B' are congruent" in cli("count", path).err


def test_positions_are_rated_by_difficulty(cli):
    rows = cli("count", "6x10", "--by-position", "--estimate", "--json").json["positions"]
    assert {row["difficulty"] for row in rows} == {"easy", "fair", "hard"}
    assert min(rows, key=lambda row: row["estimate"])["difficulty"] == "hard"
    assert 3e9 < sum(row["estimate"] for row in rows) < 1e11


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("solve 4x4 --pieces soma", 1),
        ("count 4x4 --pieces soma", 0),
        ("solve hexominoes --time-limit 0", 3),
        ("verify 3x4x5 --time-limit 0", 3),
        ("count 3x4x5 --time-limit 0.1", 3),
        ("count 3x4x5 --by-position --time-limit 0.1", 3),
        ("count soma --estimate --time-limit 0.1", 0),
    ],
)
def test_exit_statuses(cli, arguments, status):
    assert cli(*arguments.split()).status == status


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("verify hart", "did you mean 'heart'"),
        ("verify 4x4", "wrong volume"),
        ("verify 6x10 --pieces pentominoes", "no piece is a single cube"),
        ("solve missing.toml", "no such file"),
        ("solve soma -o picture.png", "unknown file ending"),
        ("count soma --raw --rotations-only", "not both"),
        ("count soma --limit 0", "the limit must be"),
        ("enumerate 11", "from 1 to 10"),
        ("check missing.json", "no such file"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(cli, arguments, words):
    run = cli(*arguments.split())
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert words in run.err


def test_enumerate(cli):
    assert cli("enumerate", 5, "--json").json["count"] == 29
    listed = cli("enumerate", 5, "--flat", "--moves", "one-sided", "--json").json["shapes"]
    assert (len(listed), sum(shape["orientations"] for shape in listed)) == (18, 63)


def test_show_draws_the_target_and_the_pieces(cli):
    assert cli("show", "heart").out.count("#") == 120
    assert cli("show", "soma", "--json").json["target"] == "3x3x3"


@pytest.mark.parametrize(
    ("command", "name", "mark"),
    [
        ("solve soma", "a.svg", b"<svg"),
        ("solve soma", "a.html", b"<canvas"),
        ("verify heart", "a.html", b"heart"),
        ("show soma", "a.svg", b"<svg"),
    ],
)
def test_pictures_are_saved(cli, tmp_path, command, name, mark):
    assert cli(*command.split(), "-o", tmp_path / name).status == 0
    assert mark in (tmp_path / name).read_bytes()


def test_bench_compares_the_engines(cli):
    engines = cli("bench", "soma", "--rounds", 1, "--json").json["timings"]
    assert {each["solver"] for each in engines} >= {"dlx", "bitset", "cpsat"}
    assert {each["answer"] for each in engines if each["status"] == "ok"} == {240}


def test_a_name_cannot_steer_the_terminal(cli, tmp_path):
    document = {"name": "\x1b[2J[red]", "target": "3x1", "pieces": {"\x1b]0;": "#", "[/]": "##"}}
    (path := tmp_path / "sly.json").write_text(json.dumps(document))
    for command in ("show", "solve", "count", "verify"):
        run = cli(command, path)
        assert run.status in (0, 1)
        assert "\x1b" not in run.out + run.err


def test_a_count_of_thousands_of_digits_is_printed(cli, tmp_path):
    either = {name: {"shape": "#", "count": "any"} for name in "AB"}
    ps.save(ps.Puzzle(either, "1x15000"), path := tmp_path / "long.toml")
    run = cli("count", path, "--raw")
    assert run.status == 0
    assert run.out.split()[0].replace(",", "").endswith(str(2**15000 % 10**30))


def test_verify_does_not_write_over_its_input(cli, tmp_path):
    ps.save(ps.Puzzle("60-cube", "heart"), path := tmp_path / "mine.json")
    assert cli("verify", path, "-o", path).status == 2
    assert ps.load(path).name == "heart"
