"""polysolve match"""

from pathlib import Path
from typing import Any

import click

from polysolve.api import open_puzzle
from polysolve.base.errors import InputError
from polysolve.base.output import claim
from polysolve.base.values import one_of, printable, whole
from polysolve.cli import options
from polysolve.cli.output import console, print_json
from polysolve.games import Blocking, Computer, Game, Tower, record_document, save


@click.command()
@click.argument("name", metavar="blocking|tower")
@click.option(
    "--level",
    multiple=True,
    metavar="easy|medium|hard",
    help="For all, or one for each.",
    show_default="hard",
)
@click.option(
    "--shape",
    multiple=True,
    metavar="PUZZLE",
    help="Blocking: the shapes, in rotation.",
    show_default="6x10",
)
@click.option(
    "--pieces", metavar="SET", help="Blocking: a set or a file. Tower: standard or professional."
)
@click.option("--rounds", type=int, metavar="N", help="Blocking.", show_default="4")
@click.option("--players", type=int, metavar="N", help="Tower.", show_default="2")
@click.option("--cover", metavar="footprint|top", help="Tower: the reading of rule 5.")
@click.option(
    "--seconds", type=float, metavar="S", help="Time for a move, in place of counted steps."
)
@options.flag("seed")
@click.option("--output", "-o", type=Path, metavar="FILE", help="Save the record.")
@click.option("--json", is_flag=True, help="Print the record, with its scores.")
def run(
    name: str,
    level: tuple[str, ...],
    shape: tuple[str, ...],
    pieces: str | None,
    rounds: int | None,
    players: int | None,
    cover: str | None,
    seconds: float | None,
    seed: int,
    output: Path | None,
    json: bool,
) -> None:
    """Let the computer play a match against itself."""
    game: Game[Any]
    if one_of("game", name, ["blocking", "tower"]) == "blocking":
        _refuse("Blocking", players=None if players == 2 else players, cover=cover)
        shapes = [open_puzzle(each, pieces=pieces) for each in shape or ["6x10"]]
        game = Blocking(*shapes, **_given(rounds=rounds))
    else:
        _refuse("Tower", shape=shape or None, rounds=rounds)
        game = Tower(**_given(players=players, pieces=pieces, cover=cover))
    if output:
        claim(output)
    levels = _levels(list(level) or ["hard"], game.players)
    seats = [
        Computer(each, seed=whole("the seed", seed, 0) * game.players + seat, seconds=seconds)
        for seat, each in enumerate(levels)
    ]
    while game.turn is not None:
        game.play(seats[game.turn].choose(game))
    if json:
        print_json(record_document(game))
    else:
        console().print(*map(printable, _result(game, levels)), sep="\n")
    if output:
        save(game, output)


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _refuse(game: str, **settings: Any) -> None:
    if strays := _given(**settings):
        raise InputError(f"--{min(strays)} is no setting of {game}")


def _levels(given: list[str], players: int) -> list[str]:
    if len(given) not in (1, players):
        raise InputError(f"give one --level, or one for each of the {players} players")
    return given * (players // len(given))


def _result(game: Game[Any], levels: list[str]) -> list[str]:
    outcome = game.outcome()
    assert outcome is not None
    lines = []
    if isinstance(game, Blocking):
        for number, result in enumerate(game.results, 1):
            left = " and ".join(map(str, result.penalties))
            lines.append(f"round {number}, {result.puzzle.name}: cubes left in hand {left}")
    if isinstance(game, Tower):
        lines.append(f"{len(game.placed)} pieces played, {game.height} cubes high")
    winners = " and ".join(f"player {each + 1} ({levels[each]})" for each in outcome.winners)
    lines.append(f"scores: {' '.join(map(str, game.scores))}")
    return [*lines, f"winner: {winners or 'nobody'}; {outcome.reason}"]
