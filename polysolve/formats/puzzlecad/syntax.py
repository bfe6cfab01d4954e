"""OpenSCAD's statements. Expressions are left as they are written, with their brackets nested."""

import re
from collections import deque
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_NESTING

_TOKEN = re.compile(
    r"""(?P<nothing> \s+ | //[^\n]* | /\*.*?(?:\*/|\Z) | \b(?:include|use)\s*<[^<>\n]*> )
      | "(?:[^"\\]|\\.)*+" | [0-9]*\.?[0-9]+ | \$?\w+ | \S""",
    re.VERBOSE | re.DOTALL,
)
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_MODIFIERS = ("*", "%", "!", "#")


class Token(NamedTuple):
    """A word, a number, a string or a sign. An opening bracket has all up to its end `inside`."""

    text: str
    line: int
    inside: "list[Token]"


Expression = list[Token]


@dataclass
class Block:
    """Some statements. OpenSCAD does not mind where among them a name is defined."""

    calls: "list[Call]" = field(default_factory=list)
    values: dict[str, Expression] = field(default_factory=dict)
    modules: "dict[str, Call]" = field(default_factory=dict)  # whose arguments are parameters


class Call(NamedTuple):
    name: str
    line: int
    modifiers: str
    arguments: Expression
    children: Block


def parsed(text: str) -> Block:
    return _block(_tokens(text), 0)


def between_commas(expression: Expression) -> list[Expression]:
    runs = groupby(expression, lambda token: token.text == ",")
    return [list(run) for is_comma, run in runs if not is_comma]


def _tokens(text: str) -> list[Token]:
    line = 1
    opened = [Token("", line, [])]
    for found in _TOKEN.finditer(text):
        token = Token(found[0], line, [])
        line += found[0].count("\n")
        if token.text == '"':
            raise InputError(f"line {token.line}: this string never ends")
        if token.text in _CLOSING.values():
            if _CLOSING.get(opened.pop().text) != token.text:
                raise InputError(f"line {token.line}: this {quoted(token.text)} closes nothing")
        elif not found["nothing"]:
            opened[-1].inside.append(token)
        if token.text in _CLOSING:
            opened.append(token)
            _check_depth(len(opened), token)
    if len(opened) > 1:
        raise InputError(f"line {opened[-1].line}: this {quoted(opened[-1].text)} is never closed")
    return opened[0].inside


def _block(tokens: list[Token], depth: int) -> Block:
    block, waiting = Block(), deque(tokens)
    while waiting:
        _add_statement(block, waiting, depth)
    return block


def _add_statement(block: Block, tokens: deque[Token], depth: int) -> None:
    first, modifiers = tokens.popleft(), ""
    _check_depth(depth, first)
    while first.text in _MODIFIERS and tokens:
        first, modifiers = tokens.popleft(), modifiers + first.text
    after = [tokens[number].text for number in range(min(len(tokens), 2))]
    match first.text, after:
        case ";", _:
            pass
        case "{", _:
            block.calls.append(
                Call("union", first.line, modifiers, [], _block(first.inside, depth + 1))
            )
        case "function", _:
            _up_to_semicolon(tokens)
        case "module", [name, "("]:
            tokens.popleft()
            block.modules[name] = _call(first, modifiers, tokens.popleft().inside, tokens, depth)
        case "else", _:
            block.calls.append(_call(first, modifiers, [], tokens, depth))
        case name, ["=", *_]:
            block.values[name] = _up_to_semicolon(tokens)[1:]
        case _, ["(", *_]:
            block.calls.append(_call(first, modifiers, tokens.popleft().inside, tokens, depth))
        case _:
            raise InputError(f"line {first.line}: no statement begins with {quoted(first.text)}")


def _call(
    name: Token, modifiers: str, arguments: Expression, rest: deque[Token], depth: int
) -> Call:
    children = Block()
    if rest:
        _add_statement(children, rest, depth + 1)
    return Call(name.text, name.line, modifiers, arguments, children)


def _up_to_semicolon(tokens: deque[Token]) -> Expression:
    taken = []
    while tokens and (token := tokens.popleft()).text != ";":
        taken.append(token)
    return taken


def _check_depth(depth: int, token: Token) -> None:
    if depth > MAX_NESTING:
        raise InputError(f"line {token.line}: it is nested past the limit of {MAX_NESTING} levels")
