"""How strong the computer players are, and how often a tower gets finished.

    python benchmarks/games.py blocking-random --matches 0:200 --seconds 0.1 > random.jsonl
    python benchmarks/games.py summary random.jsonl

A match is one line of JSON. It depends on its number alone, so ranges can run apart and be
summed up together. The computer takes the first seat in even matches and the second in odd ones.
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from statistics import mean, quantiles

from polysolve.games import Blocking, Computer, Pick, Tower
from polysolve.model import catalogue


def at_random(game, random):
    return random.choice(game.legal_moves())


def by_size(pick):
    """Draft the piece that `pick` (min or max) finds by size, and place a largest one anywhere."""

    def choose(game, random):
        moves = game.legal_moves()
        random.shuffle(moves)
        if isinstance(moves[0], Pick):
            sizes = {piece.name: len(piece.shape) for piece in game.puzzle.pieces}
            return pick(moves, key=lambda move: sizes[move.piece])
        return max(moves, key=lambda move: len(move.cells))

    return choose


def careful(game, random):
    """Move at random, but so that the tower outlasts the whole turn, whenever it can."""
    moves = game.legal_moves()
    random.shuffle(moves)
    return next((move for move in moves if _outlasts_turn(game, move)), moves[0])


def _outlasts_turn(game, move):
    after = game.copy()
    after.play(move)
    if after.phase == "stone":
        return any(_outlasts_turn(after, stone) for stone in after.legal_moves())
    return after.toppled_by is None


def blocking(number):
    """Go round the built-in shapes, each for a pair of matches."""
    shapes = list(catalogue.section("shapes"))
    return Blocking(shapes[number // 2 % len(shapes)])


DUELS = {
    "blocking-random": (blocking, at_random),
    "blocking-largest": (blocking, by_size(max)),
    "blocking-thrifty": (blocking, by_size(min)),
    "tower-careful": (lambda _: Tower(), careful),
}


def duel(name, number, options):
    new_game, rival = DUELS[name]
    game, seat, random = new_game(number), number % 2, Random(f"rival {number}")
    computer, thinking = Computer(options.level, seed=number, seconds=options.seconds), []
    while game.turn is not None:
        if game.turn == seat:
            began = time.perf_counter()
            move = computer.choose(game)
            thinking.append(round(time.perf_counter() - began, 3))
        else:
            move = rival(game, random)
        game.play(move)
    winners = game.outcome().winners
    result = "drawn" if len(winners) == 2 else "won" if winners == (seat,) else "lost"
    return {"result": result, "thinking": thinking}


def self_play(name, number, options):
    """Build alone under one reading of rule 5: carefully at random, or as the computer."""
    _, cover, builder = name.split("-")
    game, random = Tower(players=1, cover=cover), Random(number)
    computer = Computer(options.level, seed=number, seconds=options.seconds)
    while game.turn is not None:
        game.play(careful(game, random) if builder == "careful" else computer.choose(game))
    return {"result": game.outcome().reason, "thinking": []}


def summarise(files):
    matches = defaultdict(dict)
    for line in (line for file in files for line in Path(file).read_text().splitlines()):
        match = json.loads(line)
        matches[match["trial"]][match["number"]] = match
    for trial, played in sorted(matches.items()):
        tally = Counter(match["result"] for match in played.values())
        print(f"{trial}: {len(played)} matches;", ", ".join(f"{n} {r}" for r, n in tally.items()))
        if seconds := [each for match in played.values() for each in match["thinking"]]:
            slow = quantiles(seconds, n=100, method="inclusive")[-1]
            print(f"  a move: mean {mean(seconds):.3f} s, 99% {slow:.3f} s, most {max(seconds)} s")


def warm_up():
    """Load the kernels and OR-Tools before any move is timed."""
    for game in Blocking("6x10", rounds=1), Tower():
        while game.turn is not None:
            game.play(Computer("medium").choose(game))


def main():
    trials = dict.fromkeys(DUELS, duel) | {
        f"cover-{cover}-{builder}": self_play
        for cover in ("footprint", "top")
        for builder in ("careful", "computer")
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("trial", choices=[*trials, "summary"])
    parser.add_argument("files", nargs="*", help="what to sum up")
    parser.add_argument("--matches", default="0:200", metavar="FROM:TO")
    parser.add_argument("--seconds", type=float, help="for a move; by default steps are counted")
    parser.add_argument("--level", default="hard")
    options = parser.parse_args()
    if options.trial == "summary":
        summarise(options.files)
        return
    warm_up()
    for number in range(*map(int, options.matches.split(":"))):
        match = trials[options.trial](options.trial, number, options)
        print(json.dumps({"trial": options.trial, "number": number, **match}), flush=True)


if __name__ == "__main__":
    main()
