"""Plain documents into the tables of `saved`, and saved evidence into the values that it holds."""

from collections.abc import Mapping
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from polysolve.base.errors import InputError, located, quoted, unknown
from polysolve.base.words import in_words
from polysolve.model.documents import check_version
from polysolve.model.parts import Placement
from polysolve.model.reading import check_keys, read_placement
from polysolve.results import saved
from polysolve.results.answers import Certificate, Proof
from polysolve.results.build_order import BuildStep
from polysolve.results.disassembly import Disassembly
from polysolve.results.moves import Move, Slide, Turn

_REFUSALS = (msgspec.ValidationError, UnicodeError)  # the second for half of a surrogate pair
_SORTS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    dict: "a table",
    list: "a list of tables",
    tuple: "a list of names",
}

_TURN_KEYS = {"axis", "pivot", "path"}

Straight = TypeVar("Straight", saved.Slide, saved.BuildStep)
Turning = TypeVar("Turning", bound=saved.Turn)


def read_result(document: Mapping[str, Any]) -> saved.AnyResult:
    """Validate a document of today's version, but for its puzzle and its evidence."""
    check_version(document, saved.RESULT_VERSION)
    result: saved.AnyResult = _read(document, saved.AnyResult)
    return result


def read_placements(solution: Any) -> tuple[Placement, ...]:
    if not isinstance(solution, list):
        raise InputError(f"solution must be a list of tables, not {quoted(solution)}")
    return tuple([each if type(each) is Placement else read_placement(each) for each in solution])


def read_proof(document: Any) -> Proof:
    with located("proof"):
        proof = _read(document, saved.Proof)
    weights = tuple(((x, y, z), weight) for x, y, z, weight in proof.weights)
    return Proof(proof.kind, weights, proof.modulus)


def read_certificate(document: Any) -> Certificate:
    with located("certificate"):
        certificate = _read(document, saved.Certificate)
    return Certificate(certificate.open, certificate.steps)


def read_steps(steps: Any, play: float | None) -> Disassembly:
    """Read `steps`. Only the checker can say if they are right."""
    tables = _read_moves("steps", steps, saved.Slide, saved.Turn)
    return Disassembly(tuple(map(_move, tables)), play or 0)


def read_build_order(steps: Any) -> list[BuildStep]:
    order = []
    for step in _read_moves("build_order", steps, saved.BuildStep, saved.BuildTurn):
        is_move = isinstance(step, saved.Turn) or step.direction or step.distance is not None
        undoes = _move(step).backwards() if is_move else None
        order.append(BuildStep(step.placements, step.pieces, step.group, undoes))
    return order


def _move(step: saved.Slide | saved.BuildStep | saved.Turn) -> Move:
    if isinstance(step, saved.Turn):
        if any(step.path[0]):  # which the turn that undoes it would not show
            raise InputError(f"a path must begin with all zeros, not {quoted(list(step.path[0]))}")
        return Turn(step.placements, step.pieces, step.axis, step.pivot, step.path)
    if step.direction is None:
        raise InputError("a move must have a direction")
    return Slide(step.placements, step.pieces, step.direction, step.distance)


def _read_moves(
    key: str, steps: Any, straight: type[Straight], turning: type[Turning]
) -> list[Straight | Turning]:
    if not isinstance(steps, list):
        raise InputError(f"{key} must be a list of tables, not {quoted(steps)}")
    tables = []
    for number, step in enumerate(steps, 1):
        is_turn = isinstance(step, Mapping) and not _TURN_KEYS.isdisjoint(step)
        with located(f"{key}, step {number}"):
            tables.append(_read(step, turning if is_turn else straight))
    return tables


def _read(document: Any, kind: Any) -> Any:
    """Convert a document to a table, or to one of a union of tables."""
    try:
        return msgspec.convert(document, kind)
    except _REFUSALS as refusal:
        _explain(document, kind)
        raise InputError(str(refusal)) from None


def _explain(document: Any, kind: Any) -> None:
    """Find what msgspec refused, and raise an error that quotes it and says what is wanted."""
    if not isinstance(document, Mapping):
        raise InputError(f"expected a table, not {quoted(document)}")
    if kinds := {each.__struct_config__.tag: each for each in get_args(kind)}:
        if str(document.get("kind")) not in kinds:
            raise unknown("kind", document.get("kind"), kinds)
        kind = kinds[document["kind"]]
    fields = msgspec.structs.fields(kind)
    for field in fields:
        if field.name in document:
            _explain_value(field.name, document[field.name], field.type)
    required = [field.name for field in fields if field.required]
    tag = ["kind"] if kind.__struct_config__.tag else []
    check_keys(document, required, [*tag, *kind.__struct_fields__])


def _explain_value(key: str, value: Any, sort: Any) -> None:
    try:
        msgspec.convert(value, sort)
    except _REFUSALS:
        if get_origin(sort) in (Union, UnionType):
            sort = get_args(sort)[0]  # the others stand for no value
        if get_origin(sort) is list and isinstance(value, list):
            for number, member in enumerate(value, 1):
                with located(f"{key.removesuffix('s')} {number}"):
                    _read(member, *get_args(sort))
        raise InputError(f"{key} must be {_described(sort)}, not {quoted(value)}") from None


def _described(sort: Any) -> str:
    if get_origin(sort) is Annotated:
        return str(sort.__metadata__[0].description)
    if get_origin(sort) is Literal:
        *others, last = map(str, get_args(sort))
        return f"{', '.join(others)} or {last}" if others else last
    return (
        _SORTS.get(get_origin(sort) or sort) or f"a table with {in_words(sort.__struct_fields__)}"
    )
