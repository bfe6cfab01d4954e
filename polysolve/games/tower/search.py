"""Monte Carlo tree search over the sketch of Tower, as a kernel that can be paused.

A trial walks down the tree by upper confidence bounds, gives the node that it reaches its
children if it has been there before, finishes the match with careful random moves, and credits
each node on the way with what its mover won.
"""

from math import log, sqrt
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.games.tower.sketch import COLUMNS, Sketch, move_count, play, seems_to_stand
from polysolve.native.bits import random_below, random_state
from polysolve.native.jit import helper, inline, kernel

NODES = 1 << 19
EXPLORATION = 0.5
SIZE_BIAS = 0.3  # the head start of a move for each cube that it scores
LOOKS = 2  # a random turn takes the largest of so many safe pieces
STRIDE = 7_919  # a prime, so that stepping by it visits every pose
SAFE, TOPPLES, NO_MOVE = 0, 1, 2
NODE = np.dtype(
    [
        ("move", np.int32),
        ("first", np.int32),  # its children are nodes[first : first + children]
        ("children", np.int32),
        ("visits", np.int32),
        ("won", np.float64),
    ]
)


class Tree(NamedTuple):
    """Node 0 is the position after the `history`."""

    history: NDArray[np.int64]  # the moves so far
    nodes: Annotated[NDArray[np.void], NODE]
    size: NDArray[np.int64]  # one element: the nodes in use
    path: NDArray[np.int64]  # scratch, by ply: the node that its move leads to
    gains: NDArray[np.float64]  # scratch, by player
    random: NDArray[np.uint64]
    aim_high: bool  # in solo play


def new_tree(
    sketch: Sketch, history: list[int], moves: list[int], players: int, aim_high: bool, seed: int
) -> Tree:
    """Plant a tree whose nodes from 1 are the given legal moves."""
    nodes = np.zeros(NODES, NODE)
    nodes[0] = (0, 1, len(moves), 1, 0)
    nodes["move"][1 : 1 + len(moves)] = moves
    return Tree(
        history=np.array(history, np.int64),
        nodes=nodes,
        size=np.array([1 + len(moves)], np.int64),
        path=np.zeros(len(sketch.rows), np.int64),
        gains=np.zeros(players),
        random=random_state(seed),
        aim_high=aim_high,
    )


@kernel
def grow(sketch: Sketch, tree: Tree, trials: int) -> None:
    start = len(tree.history)
    for ply in range(start):
        play(sketch, ply, tree.history[ply])
    for _ in range(trials):
        number, ply, ending = 0, start, SAFE
        while tree.nodes[number]["children"] and ending == SAFE:
            number = tree.path[ply] = _most_promising(sketch, tree, number, ply)
            play(sketch, ply, tree.nodes[number]["move"])
            if ply == start and not seems_to_stand(sketch, ply):  # deeper moves are all safe
                ending = TOPPLES
            ply += 1
            if ending == SAFE and tree.nodes[number]["visits"] == 2:
                _branch(sketch, tree, number, ply)
        if ending == SAFE:
            _finish_at_random(sketch, tree, ply)
        else:
            _score(sketch, tree, start, TOPPLES)
        tree.nodes[0]["visits"] += 1
        for each in range(start, ply):
            node = tree.nodes[tree.path[each]]
            node["visits"] += 1
            node["won"] += tree.gains[each // 2 % len(tree.gains)]


@inline
def _most_promising(sketch: Sketch, tree: Tree, number: int, ply: int) -> int:
    parent = tree.nodes[number]
    doubt = EXPLORATION * sqrt(log(parent["visits"] + 1))
    best, best_bound = 0, -1.0
    for child in range(parent["first"], parent["first"] + parent["children"]):
        node = tree.nodes[child]
        cubes = 0 if ply & 1 else sketch.poses[node["move"]]["cubes"]
        visits = node["visits"] + 1
        bound = (node["won"] + SIZE_BIAS * cubes + 0.5) / visits + doubt / sqrt(visits)
        if bound > best_bound:
            best, best_bound = child, bound
    return best


@helper
def _branch(sketch: Sketch, tree: Tree, number: int, ply: int) -> None:
    """Give a node a child for each safe move, while there is room."""
    first = end = tree.size[0]
    if ply + 1 < len(sketch.rows) and first + move_count(sketch, ply) <= len(tree.nodes):
        for move in range(move_count(sketch, ply)):
            if play(sketch, ply, move) and seems_to_stand(sketch, ply):
                tree.nodes[end]["move"] = move
                end += 1
    tree.nodes[number]["first"], tree.nodes[number]["children"] = first, end - first
    tree.size[0] = end


@helper
def _finish_at_random(sketch: Sketch, tree: Tree, ply: int) -> None:
    ending = SAFE
    while ending == SAFE and ply + 1 < len(sketch.rows):
        ending = _careful_move(sketch, tree, ply)
        ply += ending == SAFE
    _score(sketch, tree, ply, ending)


@inline
def _careful_move(sketch: Sketch, tree: Tree, ply: int) -> int:
    moves = move_count(sketch, ply)
    move = random_below(tree.random, moves)
    stride = STRIDE % moves
    looks = 1 if ply & 1 else LOOKS
    ending, chosen = NO_MOVE, -1
    for _ in range(moves):
        move += stride if move + stride < moves else stride - moves
        if play(sketch, ply, move):
            ending = TOPPLES
            if seems_to_stand(sketch, ply):
                if chosen < 0 or sketch.poses[move]["cubes"] > sketch.poses[chosen]["cubes"]:
                    chosen = move
                looks -= 1
                if not looks:
                    break
    if chosen < 0:
        return ending
    play(sketch, ply, chosen)
    return SAFE


@helper
def _score(sketch: Sketch, tree: Tree, ply: int, ending: int) -> None:
    """Set the gains, from 0 to 1, of a match that ends at a ply."""
    gains, players = tree.gains, len(tree.gains)
    gains[:] = 0
    for each in range(0, ply, 2):
        gains[each // 2 % players] += sketch.poses[sketch.rows[each]["move"]]["cubes"]
    if players == 1:
        gains[0] = _solo_gain(sketch, tree, ply, ending)
        return
    if ending == TOPPLES:
        gains[ply // 2 % players] = -1
    winner = 0
    for player in range(players):
        if gains[player] >= gains[winner]:
            winner = player
    gains[:] = 0
    gains[winner] = 1


@inline
def _solo_gain(sketch: Sketch, tree: Tree, ply: int, ending: int) -> float:
    """Value the whole set above any part of it, and then its height."""
    if ending != SAFE:
        return 0.3 * ply / len(sketch.rows)
    height = 0
    for column in range(COLUMNS):
        height = max(height, sketch.rows[ply]["heights"][column])
    tallness = min(1.5 * height / tree.gains[0], 1.0)
    return float(0.4 + 0.6 * (tallness if tree.aim_high else 1 - tallness))
