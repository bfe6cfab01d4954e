"""A real Dask cluster, with worker processes, on the loopback interface alone."""

import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest

import polysolve as ps
from benchmarks.interlocking import caged

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def tasks_begun(dask_worker):
    return dask_worker.state.executed_count


def test_a_batch_on_a_cluster_says_what_threads_say(client):
    shapes = [*ps.random_shapes(60, 6), "7x7"]
    *reports, bad = ps.verify_many(shapes, client=client)
    assert [each.positions for each in reports] == [
        ps.verify(shape, threads=1).positions for shape in shapes[:-1]
    ]
    assert "wrong volume" in bad.error


def test_an_array_on_a_cluster_gives_the_table_that_threads_give(client):
    cells = [list(shape) for shape in ps.random_shapes(60, 40)]
    there, here = ps.verify_array(cells, client=client), ps.verify_array(cells)
    assert (there.is_solvable == here.is_solvable).all() and here.unsolvable.any()
    assert (there.is_unsolvable == here.is_unsolvable).all()


def test_buildable_solutions_are_counted_on_a_cluster(client):
    puzzle = caged("soma", (3, 3, 3), 2)
    assert ps.count(puzzle, buildable=True) == 41  # first, or each worker would compile the kernels
    assert ps.count(puzzle, buildable=True, client=client) == 41


def test_the_commands_take_a_scheduler(cli, client, tmp_path):
    there = ["--scheduler", client.scheduler.address, "--json"]
    before = sum(client.run(tasks_begun).values())
    assert cli("count", "soma", *there, "--checkpoint", tmp_path / "work.db").json["count"] == 240
    assert cli("verify", "6x10", "3x4x5", *there).json["ok"]
    assert cli("design", "3x4", "--sets", 2, *there).json["sets"]
    assert sum(client.run(tasks_begun).values()) >= before + 5


def test_a_count_is_exact_though_a_worker_is_killed_midway(client, monkeypatch):
    # A fast machine would end the count in two tasks, before the kill.
    monkeypatch.setattr("polysolve.batch.count.GRAIN_SECONDS", (0.002, 0.002))
    address, pid = next(iter(client.run(lambda: psutil.Process().pid).items()))
    victim, ended = psutil.Process(pid), threading.Event()
    before = client.run(tasks_begun)[address]

    def kill_midway():
        while not ended.wait(0.02):
            if client.run(tasks_begun)[address] >= before + 4:
                victim.kill()
                return

    killer = threading.Thread(target=kill_midway)
    killer.start()
    try:
        found = ps.count("3x4x5", pieces="pentominoes", client=client)
    finally:
        ended.set()
        killer.join()
    assert found == 3940 and not victim.is_running()


def test_an_abandoned_task_stops_on_its_worker(client):
    client.wait_for_workers(2)
    endless = ps.Puzzle({"A": "#", "T": {"shape": "###/.#.", "count": 110}}, "21x21")
    results = ps.verify_many(["6x10", endless], client=client, engine="dlx")
    assert next(results).ok
    assert any(client.processing().values())
    results.close()
    give_up = time.monotonic() + 30
    while any(client.run(lambda dask_worker: dask_worker.state.executing_count).values()):
        assert time.monotonic() < give_up
        time.sleep(0.05)


@pytest.fixture
def start_dask(tmp_path):
    """Start a scheduler or a worker, whose polysolve is the given text if there is one."""
    started = []

    def start(role, *arguments, polysolve=None):
        (folder := tmp_path / role).mkdir()
        if polysolve:
            (folder / "polysolve.py").write_text(polysolve)
        address = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *address, *arguments]
        started.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    yield start
    for process in started:
        process.kill()
        process.wait()


OTHER_COMMIT = f"""
import sys, types
__version__, __path__ = {ps.__version__!r}, []
sys.modules["polysolve.base.fingerprint"] = types.SimpleNamespace(fingerprint=lambda: "other")
"""


@pytest.mark.parametrize(
    ("role", "polysolve", "words"),
    [
        ("worker", "raise ImportError", "a Dask worker has no polysolve"),
        ("scheduler", "raise ImportError", "the Dask scheduler has no polysolve"),
        ("scheduler", "__version__ = '0.0'", "the Dask scheduler has another version of polysolve"),
        ("worker", OTHER_COMMIT, "but from other source files"),
    ],
)
def test_a_host_without_this_polysolve_gets_one_message(
    launch, start_dask, tmp_path, role, polysolve, words
):
    path = tmp_path / "scheduler.json"
    start_dask(
        "scheduler",
        "--port",
        "0",
        "--scheduler-file",
        path,
        **({"polysolve": polysolve} if role == "scheduler" else {}),
    )
    start_dask("worker", "--no-nanny", "--scheduler-file", path, polysolve=polysolve)
    with distributed.Client(scheduler_file=path, set_as_default=False) as client:
        client.wait_for_workers(1, timeout=60)
        process = launch("verify", "6x10", "--scheduler", client.scheduler.address)
        [message] = process.communicate(timeout=60)[1].splitlines()
    assert process.returncode == 2 and words in message


def test_a_scheduler_that_does_not_answer_is_named(cli, monkeypatch):
    monkeypatch.setattr("polysolve.parallel.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        run = cli("count", "soma", "--scheduler", address)
    assert run.status == 2 and f"no Dask scheduler answers at '{address}'" in run.err


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setattr("polysolve.parallel.choice.find_spec", lambda _: None)
    with pytest.raises(ps.InputError, match=r"\[cluster\]"):
        ps.count("soma", client=object())


def test_a_target_is_cut_on_a_cluster(client):
    before = sum(client.run(tasks_begun).values())
    designs = ps.cut("4x4x4", 4, holes=1, goal="level", rounds=4, client=client)
    assert designs.rounds == 4 == sum(client.run(tasks_begun).values()) - before
    assert ps.solve(designs[0].puzzle, buildable=True).disassembly.level == designs[0].level
