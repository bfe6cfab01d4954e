import json
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

import polysolve
from polysolve.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_sessionstart():
    polysolve.compile()  # on all cores, so that no test has to


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def general_way(monkeypatch):
    """Treat no puzzle as small, so that small ones test what large ones get."""
    monkeypatch.setattr("polysolve.small.workshop.MOST_CELLS", 0)


@pytest.fixture(params=["small", "general"])
def either_way(request):
    if request.param == "general":
        request.getfixturevalue("general_way")


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as exit_:
            main(list(map(str, arguments)))
        return Run(exit_.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def check(cli, tmp_path):
    """Save a result, and run `check --json` on it."""

    def run(document, *flags):
        (path := tmp_path / "saved.json").write_text(json.dumps(document))
        return cli("check", path, "--json", *flags)

    return run
