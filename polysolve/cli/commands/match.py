"""polysolve match"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from polysolve.api import open_puzzle
from polysolve.base.errors import InputError
from polysolve.base.output import claim
from polysolve.base.values import one_of, printable, whole
from polysolve.cli import options
from polysolve.cli.output import console, print_json
from polysolve.games import Blocking, Computer, Game, Tower, record_document, save


def run(
    name: Annotated[str, Argument(metavar="blocking|tower", help="The game.")],
    level: Annotated[
        list[str] | None,
        Option(metavar="easy|medium|hard", help="For all, or one for each.", show_default="hard"),
    ] = None,
    shape: Annotated[
        list[str] | None,
        Option(metavar="PUZZLE", help="Blocking: the shapes, in rotation.", show_default="6x10"),
    ] = None,
    pieces: Annotated[
        str | None,
        Option(metavar="SET", help="Blocking: a set or a file. Tower: standard or professional."),
    ] = None,
    rounds: Annotated[int | None, Option(metavar="N", help="Blocking.", show_default="4")] = None,
    players: Annotated[int | None, Option(metavar="N", help="Tower.", show_default="2")] = None,
    cover: Annotated[
        str | None, Option(metavar="footprint|top", help="Tower: the reading of rule 5.")
    ] = None,
    seconds: Annotated[
        float | None, Option(metavar="S", help="Time for a move, in place of counted steps.")
    ] = None,
    seed: options.Seed = 0,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Save the record.")
    ] = None,
    json: Annotated[bool, Option("--json", help="Print the record, with its scores.")] = False,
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
    levels = _levels(level or ["hard"], game.players)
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
