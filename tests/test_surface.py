"""What programs written against a release may rely on: names, arguments, flags and JSON keys.

samples/surface.txt holds one such fact on each line. A release adds lines, and none removes any.
`python -m tests.test_surface` prints the facts that hold today.
"""

import inspect
import io
import json
import tempfile
from contextlib import chdir, redirect_stdout, suppress
from pathlib import Path

import typer

import polysolve
import polysolve.games
from polysolve.cli import main
from polysolve.cli.app import build_app
from polysolve.web.room import ACTIONS, Room
from polysolve.web.server import create_app

RELEASED = (Path(__file__).parent / "samples" / "surface.txt").read_text().splitlines()
FILES = {
    "row.toml": 'target = "5x1"\n[pieces]\nA = "#"\nB = { shape = "##", count = 2 }\n',
    "cover.dlx": "a b\na\nb\n",
    "forged.json": '{"status": "solvable", "solution": [], "puzzle": {"target": "2x2"}}',
}
OF_PEERS = (".solvers[]", ".unsuited[]")  # keys of `bench` that depend on what is installed
JSON_COMMANDS = [
    "verify row.toml missing.toml --confirm --json",
    "verify row.toml --jsonl",
    "solve row.toml --buildable --json",
    "solve 2x2 --pieces row.toml --json",
    "solve cover.dlx --json",
    "count row.toml --json",
    "count 2x2 --pieces row.toml --json",
    "count row.toml --estimate --json",
    "count row.toml --by-position --json",
    "count row.toml --by-position --estimate --json",
    "check forged.json --json",
    "list --json",
    "show row.toml --json",
    "enumerate 3 --json",
    "convert row.toml row.json --json",
    "bench row.toml --json",
    "pack row.toml --json",
    "challenges row.toml --number 1 --json",
    "shapes 4 --json",
    "design 2x3 -o set.toml --json",
    "match tower --level easy --json",
    "match blocking --level easy --rounds 1 --json",
]


def arguments_of(name, function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return
    parameters = [each for each in parameters if each.name != "self"]
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    required = [p.name for p in parameters if p.default is p.empty and p.kind not in variadic]
    yield f"{name} requires ({', '.join(required)})"
    for place, each in enumerate(parameters):
        where = "keyword" if each.kind is each.KEYWORD_ONLY else f"argument {place}"
        default = getattr(each.default, "__name__", repr(each.default))
        stars = "*" * (1 + variadic.index(each.kind)) if each.kind in variadic else ""
        yield (
            f"{name} {where}: {stars}{each.name}"
            + (each.default is not each.empty) * f" = {default}"
        )


def python_facts():
    for package in (polysolve, polysolve.games):
        for short_name in package.__all__:
            name, thing = f"{package.__name__}.{short_name}", getattr(package, short_name)
            yield name
            if inspect.isfunction(thing) or inspect.isclass(thing):
                yield from arguments_of(name, thing)
            if inspect.isclass(thing):
                yield from members_of(name, thing)


def members_of(name, kind):
    for base in kind.__mro__[1:-1]:
        if base.__module__ == "builtins" or base.__name__ in polysolve.__all__:
            yield f"{name} is a {base.__name__}"
    for base in kind.__mro__:
        if base.__module__.startswith("polysolve"):
            for member in [*vars(base), *vars(base).get("__annotations__", ())]:
                if not member.startswith("_"):
                    yield f"{name}.{member}"
                    if inspect.isfunction(method := getattr(kind, member, None)):
                        yield from arguments_of(f"{name}.{member}", method)


def flag_facts():
    root = typer.main.get_command(build_app())
    for name, command in {"": root, **root.commands}.items():
        places = (each for each in command.params if each.param_type_name == "argument")
        for place, each in enumerate(places):
            yield f"polysolve {name} argument {place} (required)"  # which it need not stay
            yield from [] if each.required else [f"polysolve {name} argument {place}"]
        for each in command.params:
            for flag in [*each.opts, *each.secondary_opts]:
                if flag.startswith("-"):
                    yield f"polysolve {name} {flag} = {each.default}".replace("  ", " ")


def printed(command):
    with redirect_stdout(io.StringIO()) as out, suppress(SystemExit):
        main(command.split())
    return out.getvalue()


def keys_in(value, path=""):
    """Yield the path to every key, except to the names of pieces, which are the user's."""
    if isinstance(value, list):
        for each in value:
            yield from keys_in(each, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith(".pieces"):
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from keys_in(each, f"{path}.{key}")


def output_facts():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, text in FILES.items():
            Path(name).write_text(text)
        for command in JSON_COMMANDS:
            keys = keys_in(json.loads(printed(command)))
            yield from (f"{command}: {key}" for key in keys if not key.startswith(OF_PEERS))
        columns = printed("verify row.toml --csv").splitlines()[0].split(",")
        yield from (f"verify --csv column {place}: {name}" for place, name in enumerate(columns))


def route_facts():
    for route in create_app(Room()).routes:
        yield from (f"route {method} {route.path}" for method in route.methods)
    yield from (f"route action {action}" for action in ACTIONS)


def facts():
    return {*python_facts(), *flag_facts(), *output_facts(), *route_facts()}


def test_all_that_was_released_still_holds():
    assert sorted(set(RELEASED) - facts()) == []


def test_no_name_is_public_by_accident():
    packages = (polysolve, polysolve.games)
    assert {f"{each.__name__}.{name}" for each in packages for name in each.__all__} <= {*RELEASED}


if __name__ == "__main__":
    print(*sorted(facts()), sep="\n")
