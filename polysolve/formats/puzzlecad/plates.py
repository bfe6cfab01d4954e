"""Follow a model's calls to the parts that it draws, as far as that needs no running of it."""

import re
from collections import ChainMap
from collections.abc import Iterator
from typing import Any, NamedTuple

from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_NESTING, MAX_PIECES
from polysolve.base.values import is_whole
from polysolve.formats.puzzlecad.drawings import burr_stick
from polysolve.formats.puzzlecad.syntax import Block, Call, Expression, between_commas

HARMLESS = {"translate", "rotate", "color", "union", "render"}  # to the shapes of what is inside
MOST_STEPS = 200_000  # of calls and expressions, for one model
_SIGNATURES = {"burr_piece": ["burr_spec"], "burr_plate": ["burr_specs", "num_copies"]}


class Drawn(NamedTuple):
    """One part of a plate."""

    layers: tuple[str, ...]
    line: int  # of its plate


class _Scope(NamedTuple):
    values: ChainMap[str, "tuple[Expression, _Scope]"]  # each with the scope to work it out in
    modules: ChainMap[str, "tuple[Call, _Scope]"]

    def inside(self, block: Block) -> "_Scope":
        inner = _Scope(self.values.new_child(), self.modules.new_child())
        inner.values.update({name: (value, inner) for name, value in block.values.items()})
        inner.modules.update({name: (module, inner) for name, module in block.modules.items()})
        return inner


class NeedsOpenScad(InputError):
    def __init__(self, what: str, line: int) -> None:
        super().__init__(
            f"line {line}: {what} cannot be read without running OpenSCAD; write the pieces out in "
            "a plain burr_plate"
        )


def is_enabled(call: Call) -> bool:
    return set(call.modifiers).isdisjoint("*%")


class Follower:
    def __init__(self, model: Block) -> None:
        self._top = _Scope(ChainMap(), ChainMap()).inside(model)
        self._steps = 0

    def parts_of(self, call: Call) -> list[Drawn]:
        """Return what one of the model's own calls draws, even if that is disabled."""
        return list(self._called(call, self._top, 0))

    def _called(self, call: Call, scope: _Scope, depth: int) -> Iterator[Drawn]:
        self._take_a_step(call.line, depth)
        if call.name in _SIGNATURES:
            yield from self._plate(call, scope)
            return
        children = self._within(call.children, scope, depth)
        if call.name in HARMLESS:
            yield from children
        elif next(children, None):
            raise NeedsOpenScad(f"a piece within {quoted(call.name)}", call.line)
        elif call.name in scope.modules:
            module, home = scope.modules[call.name]
            parameters = {each[0].text: each[2:] for each in between_commas(module.arguments)}
            inner = home.inside(Block(values=parameters))
            inner.values.update(_bound(call, list(parameters), scope))
            yield from self._within(module.children, inner, depth)

    def _within(self, block: Block, scope: _Scope, depth: int) -> Iterator[Drawn]:
        inner = scope.inside(block)
        for call in filter(is_enabled, block.calls):
            yield from self._called(call, inner, depth + 1)

    def _plate(self, call: Call, scope: _Scope) -> Iterator[Drawn]:
        line, names = call.line, _SIGNATURES[call.name]
        given = scope.values.new_child(_bound(call, names, scope))
        if "$burr_scale" in given and (scale := given["$burr_scale"][0]) and scale[0].text == "[":
            raise InputError(f"line {line}: its $burr_scale is a list, so its cells are no cubes")
        if names[0] not in given.maps[0]:
            raise InputError(f"line {line}: {call.name} is given nothing to draw")
        values = {n: self._value(*given[n], line, 0) for n in names if n in given.maps[0]}
        specs = values.get("burr_specs", [values.get("burr_spec")])
        if not isinstance(specs, list):
            raise InputError(f"line {line}: burr_plate takes a list, not {quoted(specs)}")
        for spec in specs * _count(values.get("num_copies", 1), len(specs), line):
            self._take_a_step(line, 0)
            yield Drawn(_layers(spec, line), line)

    def _value(self, expression: Expression, scope: _Scope, line: int, depth: int) -> Any:
        line = expression[0].line if expression else line
        self._take_a_step(line, depth)
        texts = [token.text for token in expression]
        match texts:
            case [text] if text.startswith('"'):
                return re.sub(r"\\(.)", r"\1", text[1:-1])
            case [text] if re.fullmatch(r"[0-9]*\.?[0-9]+", text):
                return float(text)
            case [name] if name in scope.values:
                return self._value(*scope.values[name], line, depth + 1)
            case ["["] | ["copies" | "repeat" | "concat" | "burr_stick", "("]:
                members = between_commas(expression[-1].inside)
                values = [self._value(each, scope, line, depth + 1) for each in members]
                return _applied(texts[0], values, line)
        raise NeedsOpenScad(quoted(" ".join(texts[:2])), line)

    def _take_a_step(self, line: int, depth: int) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS or depth > MAX_NESTING:
            raise NeedsOpenScad("so deep or long a chain of definitions", line)


def _bound(call: Call, names: list[str], scope: _Scope) -> dict[str, tuple[Expression, _Scope]]:
    """Match a call's arguments to names, by their order or their own names."""
    bound, unnamed = {}, iter(names)
    for argument in between_commas(call.arguments):
        is_named = len(argument) > 2 and argument[1].text == "="
        name = argument[0].text if is_named else next(unnamed, "")
        bound[name] = argument[2:] if is_named else argument, scope
    return bound


def _applied(function: str, values: list[Any], line: int) -> Any:
    match function, values:
        case "[", _:
            return values
        case "copies" | "repeat", [number, value]:
            return [value] * _count(number, 1, line)
        case "concat", _:
            lists = [each if isinstance(each, list) else [each] for each in values]
            _count(sum(map(len, lists)), 1, line)
            return [member for each in lists for member in each]
        case "burr_stick", [_] | [_, _]:
            return list(burr_stick(*values, line=line))
    raise InputError(f"line {line}: {function} cannot take {quoted(values)}")


def _count(number: object, each: int, line: int) -> int:
    if not (is_whole(number) and 0 <= number * max(each, 1) <= MAX_PIECES):
        raise InputError(
            f"line {line}: a plate has 0 to {MAX_PIECES:,} parts, not {quoted(number)}"
        )
    return int(number)


def _layers(spec: Any, line: int) -> tuple[str, ...]:
    if isinstance(spec, float):
        return burr_stick(spec, line=line)
    layers = spec if isinstance(spec, list) else [spec]
    if not all(isinstance(layer, str) for layer in layers):
        raise InputError(f"line {line}: a part is a string for each layer, not {quoted(spec)}")
    return tuple(layers)
