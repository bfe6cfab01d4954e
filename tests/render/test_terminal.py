import polysolve as ps
from polysolve.render.terminal import solution_text, status_map, target_text
from tests.render.examples import lettered, mixed_report, packing


def test_layers_stand_side_by_side_while_they_fit():
    solution = lettered("AA/B_//AC/CC")
    assert solution_text(solution, 80).plain == "z=0    z=1 \nA A    A C \nB _    C C "
    assert solution_text(solution, 8).plain == "z=0 \nA A \nB _ \n\nz=1 \nA C \nC C "


def test_neighbours_differ_in_colour_when_the_palette_comes_round():
    cubes = {f"p{x}{y}": [(x, y, 0)] for x in range(2) for y in range(14)}
    styles = [span.style for span in solution_text(packing(cubes), 80).spans]
    assert len(styles) == 28
    assert all(left != right for left, right in zip(styles[::2], styles[1::2], strict=True))


def test_far_apart_cells_are_listed():
    target = ps.Target([(0, 0, 0), (100_000, 100_000, 100_000)])
    assert target_text(target, 80).plain == "# at [0, 0, 0], [100000, 100000, 100000]"


def test_a_name_cannot_command_the_terminal():
    text = solution_text(packing({"\x1b[2J[red]": [(0, 0, 0)]}), 80)
    assert text.plain.strip() == r"\x1b[2J[red]"


def test_each_status_has_its_mark():
    assert status_map(mixed_report(), 80).plain.split() == ["o", "X", "?"]


def test_a_proof_is_drawn_and_told(cli):
    run = cli("solve", "14x15", "--pieces", "hexominoes")
    words = " ".join(run.out.split())
    assert run.out.count(" 1 -1") > 90
    assert "these 11 pieces cover 2 more of one colour than of the other." in words
    assert "An odd number of them cannot cancel." in words
    assert (words.count(" H"), words.count("#")) == (11, 66)


def test_a_report_draws_its_first_proof_and_names_its_searches(cli):
    out = cli("verify", "3x5", "--pieces", "A.LLL.PPP.W../..L...PP..WW./...........WW").out
    assert "Why position [" in out
    assert "searched every possibility" in out
