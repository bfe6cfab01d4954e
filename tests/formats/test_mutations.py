"""However a file is damaged, it is read or refused, and nothing else is raised."""

import json
import re
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polysolve as ps

NAMES = ["typed.toml", "version-1.json", "target.txt", "letters.txt", "typed.dlx", "typed.xml"]
NAMES += [
    "figures.txt",
    "figure.soma",
    "puzzles.def",
    "level-9.puz",
    "box-v2.toml",
    "version-1.scad",
]
ENDINGS = [".toml", ".json", ".txt", ".dlx", ".xmpuzzle", ".xml"]
SCRAPS = [
    *(bytes([each]) for each in b" \t\n\r\0\xff#.?+_/|,:=\"'[]{}<>&x019"),
    *b"-1 64 65536 99999999999999999999 1.5 1e999 1979-05-27".split(),
    *b'true null "" [] {} "any" // 2x2'.split(),
    *(text.encode() for text in ("²", "٣", "é", "\u2028", "\ufeff")),
]


def mutated(data, random):
    tokens = re.findall(rb"\w+|.", data, re.DOTALL)
    for _ in range(random.choice([1, 1, 2, 4])):
        start = random.randrange(len(tokens) + 1)
        end = start + random.choice([0, 1, 1, 1, 3, 20])
        source = random.randrange(len(tokens) + 1)
        copied = tokens[source : source + random.choice([1, 8])]
        tokens[start:end] = random.choice([[], [random.choice(SCRAPS)], copied])
    return b"".join(tokens)


def use(path):
    """Read a file in every way, and return what `load` gives, or None if it refuses."""
    for read in (lambda path: ps.verify_many([], pieces=path), ps.stored_solutions):
        with suppress(ps.InputError):
            read(path)
    with suppress(ps.InputError):
        return ps.load(path)
    return None


@pytest.mark.parametrize("name", [*NAMES, "version-1.xmpuzzle"])
def test_a_damaged_file_raises_only_input_errors(name, samples, write):
    random, data = Random(name), (samples / name).read_bytes()
    refused = [use(write(name, mutated(data, random))) is None for _ in range(600)]
    assert any(refused)
    assert not all(refused)


DOCUMENT = {
    "version": 1,
    "name": "all keys",
    "moves": "rotate",
    "target": {"shape": "2x2", "optional": [[0, 0, 0]], "colours": {"1": [[1, 1, 0]]}},
    "placed": [{"piece": "A", "cells": [[1, 1, 0]], "colours": [1]}],
    "colour_pairs": [[1, 1]],
    "max_empty": 1,
    "pieces": {"A": {"shape": [[0, 0, 0]], "count": [1, 4], "colours": {"1": [[0, 0, 0]]}}},
}
words = st.sampled_from(["", "#", "A", "any", "2x2", "soma", "AB", "shape", "cells", "1", "²"])
values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=2),
    max_leaves=5,
)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@settings(max_examples=600)
@given(st.integers(0, len(list(places(DOCUMENT))) - 1), values, st.sampled_from(ENDINGS))
def test_a_wrong_value_anywhere_raises_only_input_errors(tmp_path_factory, place, value, ending):
    document = json.loads(json.dumps(DOCUMENT))
    holder, key = list(places(document))[place]
    holder[key] = value
    path = tmp_path_factory.getbasetemp() / "wrong.json"
    path.write_text(json.dumps(document))
    if puzzle := use(path):
        with suppress(ps.InputError):
            ps.save(puzzle, path.with_name("again" + ending))
            assert use(path.with_name("again" + ending)) is not None


RESULTS = ["report-v2.json", "solved-v2.json", "counted-v2.json", "packing-v2.json"]
RESULTS += ["report-v1.json", "certified-v1.json", "namesakes-v1.json", "challenges-v1.json"]
STRANGERS = [None, True, 0, -1, 99, 1.5, "", "A", "\ud800", [], [[]], [1, 0, 0], {}, {"a": 1}]


@pytest.mark.parametrize("name", RESULTS)
def test_a_wrong_value_in_a_result_raises_only_input_errors(name, samples, write):
    random = Random(name)
    for _ in range(150):
        document = json.loads((samples / name).read_text())
        keyed = [place for place in places(document) if isinstance(place[1], str)]
        holder, key = random.choice(random.choice([keyed, keyed, list(places(document))]))
        holder[key] = random.choice(STRANGERS)
        path = write(name, json.dumps(document))
        for read in (ps.check, ps.load):
            with suppress(ps.InputError):
                read(path)
