"""The manual of the last release still works, or the changelog says how to upgrade.

samples/released/ keeps what that manual shows, without its prose:

    python.txt    the Python examples of each page, which run as doctests
    commands.txt  each `polysolve ...` example, after its exit status, or "-" if it is only parsed
    names.txt     each public class, function and command, with the attributes, keywords or flags
                  of it that the manual shows

To renew them at a release, run `python -m tests.test_released_manual` in its checkout, and empty
CHANGED and REMOVED.
"""

import doctest
import inspect
import io
import re
import shlex
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import polysolve as ps
import polysolve.games
from polysolve.cli import main
from polysolve.cli.app import COMMANDS, app

SAMPLES = Path(__file__).parent / "samples" / "released"
CHANGELOG = Path(__file__).parent.parent / "CHANGELOG.md"

# An example that now does otherwise: its new output or exit status, and words of its upgrade step.
CHANGED = {}
# A name that has gone, as "owner: name", and words of its upgrade step.
REMOVED = {}
# The classes that the manual tells a reader to construct with keywords.
CONSTRUCTED = ("Puzzle", "Piece", "Target", "ExactCover", "Race", "Blocking", "Tower", "Computer")
# These would serve a page, reach for a cluster, or take more than a second or two.
NOT_RUN = re.compile(r"^polysolve (play|bench|design)|--(scheduler|checkpoint|estimate|random)")


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def python_examples():
    _, *parts = re.split(r"(?m)^== (.*)\n", sample("python.txt"))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def shell_examples():
    return [line.split(" ", 1) for line in sample("commands.txt").splitlines()]


def status_of(command):
    with redirect_stdout(io.StringIO()), pytest.raises(SystemExit) as exit_:
        main(shlex.split(command)[1:])
    return str(exit_.value.code)


def keywords_of(function):
    return set(inspect.signature(function).parameters)


def attributes_of(kind):
    """Return what a class of ours defines, declares, or sets on `self`."""
    names = set()
    for base in kind.__mro__:
        if base.__module__.startswith("polysolve"):
            names |= {*vars(base), *inspect.get_annotations(base)}
            names |= set(re.findall(r"self\.(\w+)", inspect.getsource(base)))
    return {name for name in names if not name.startswith("_")}


def names_today():
    """Map each public function, class, constructor and command to the names that it has."""
    names = {}
    for prefix, package in {"ps": ps, "games": polysolve.games}.items():
        for name in package.__all__:
            thing = getattr(package, name)
            if inspect.isclass(thing):
                names[f"{prefix}.{name}"] = attributes_of(thing)
                if name in CONSTRUCTED:
                    names[f"{prefix}.{name}()"] = keywords_of(thing)
            elif callable(thing):
                names[f"{prefix}.{name}()"] = keywords_of(thing)
    for name in COMMANDS:
        command = app.get_command(None, name)
        flags = (flag for each in command.params for flag in each.opts + each.secondary_opts)
        names[f"polysolve {name}"] = {flag for flag in flags if flag.startswith("-")}
    return names


@pytest.mark.parametrize("page", python_examples())
def test_the_python_examples_give_the_same_output(page):
    test = doctest.DocTestParser().get_doctest(python_examples()[page], {}, page, page, 0)
    for example in test.examples:
        if change := CHANGED.get(example.source.strip()):
            example.want = f"{change[0]}\n"
    complaints = io.StringIO()
    results = doctest.DocTestRunner(verbose=False).run(test, out=complaints.write)
    assert results.attempted and not results.failed, complaints.getvalue()


def test_the_commands_exit_as_they_did(tmp_path, monkeypatch):
    """They run in order and in one folder, since some read what others wrote."""
    monkeypatch.chdir(tmp_path)
    for status, command in shell_examples():
        if status == "-":
            assert status_of(f"{command} --help") == "0", command  # 2 for an unknown flag
        else:
            expected = CHANGED[command][0] if command in CHANGED else status
            assert status_of(command) == expected, command


def test_every_name_that_was_shown_still_exists():
    today = names_today()
    missing = []
    for line in sample("names.txt").splitlines():
        owner, _, names = line.partition(":")
        if owner in today:
            missing += [f"{owner}: {name}" for name in names.split() if name not in today[owner]]
        else:
            missing.append(owner)
    assert sorted(missing) == sorted(REMOVED)


def test_every_change_has_its_upgrade_step():
    changelog = " ".join(CHANGELOG.read_text(encoding="utf-8").split())
    steps = [words for _, words in CHANGED.values()] + list(REMOVED.values())
    assert [words for words in steps if words not in changelog] == []


def freeze_python(pages):
    for name, text in pages.items():
        if blocks := re.findall(r"(?s)```py\w+\n(>>>.*?)```", text):
            yield f"== {name}\n" + "".join(blocks).rstrip()


def freeze_commands(pages):
    text = "\n".join(pages.values())
    commands = re.findall(r"(?m)(?:^|`)(polysolve [a-z]+[^`\n]*)(?:`|$)", text)
    known = names_today()
    with TemporaryDirectory() as folder, chdir(folder):
        for command in dict.fromkeys(commands):
            if " ".join(command.split()[:2]) in known:
                status = "-" if NOT_RUN.search(command) else status_of(command)
                # 2 is a mere outline, such as `polysolve check FILE`, or needs the reader's file.
                yield f"{'-' if status == '2' else status} {command}"


def freeze_names(pages):
    code = " ".join(re.findall(r"(?s)```.*?```|`.*?`", "\n".join(pages.values())))
    flags = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", code))
    keywords = {flag.lstrip("-").replace("-", "_") for flag in flags}  # named as the flags are
    shown = set(re.findall(r"\w+", code)) | flags | keywords
    for owner, names in names_today().items():
        if re.findall(r"\w+", owner)[-1] in shown:
            yield " ".join([f"{owner}:", *sorted(names & shown)])


def freeze(checkout):
    paths = [checkout / "README.md", *sorted(checkout.glob("docs/*.md"))]
    pages = {path.name: path.read_text(encoding="utf-8") for path in paths}
    del pages["contributing.md"]  # it speaks of the code's insides
    parts = {"python": freeze_python, "commands": freeze_commands, "names": freeze_names}
    for name, lines_of in parts.items():
        (SAMPLES / f"{name}.txt").write_text("\n".join(lines_of(pages)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    freeze(Path(ps.__file__).parent.parent)
