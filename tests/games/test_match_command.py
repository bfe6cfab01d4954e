import pytest

from polysolve import games

QUICK = ["--level", "medium"]


@pytest.mark.parametrize("game", ["blocking", "tower"])
def test_a_seed_repeats_its_match(cli, game):
    first, again, other = (cli("match", game, *QUICK, "--json", "--seed", n) for n in (7, 7, 8))
    assert (first.status, first.json["game"], len(first.json["scores"])) == (0, game, 2)
    assert first.json == again.json != other.json


def test_the_printed_result_is_that_of_the_saved_record(cli, tmp_path):
    path = tmp_path / "match.json"
    run = cli("match", "blocking", "--shape", "heart", "--rounds", 2, *QUICK, "-o", path)
    assert "round 2, heart" in run.out
    assert "scores: {} {}\n".format(*games.load(path).scores) in run.out


def test_each_seat_can_have_its_level(cli):
    run = cli("match", "tower", "--players", 3, "--level", "easy", "--level", "easy", *QUICK)
    assert run.status == 0
    assert len(run.out.split("scores: ")[1].splitlines()[0].split()) == 3


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("race", "unknown game 'race'; choose from blocking, tower"),
        ("tower --shape 6x10", "--shape is no setting of Tower"),
        ("tower --players 6", "the standard set is for 1, 2, 3 or 4 players, not 6"),
        ("tower --level easy --level easy --level easy", "one for each of the 2 players"),
        ("blocking --pieces soma", "cannot share 7 pieces equally"),
    ],
)
def test_bad_arguments_get_one_message(cli, arguments, complaint):
    run = cli("match", *arguments.split())
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert complaint in run.err
