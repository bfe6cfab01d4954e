"""Real processes, stopped in the ways that real ones are."""

import json
import signal
import sys
import time
from random import Random

import psutil
import pytest

import polysolve as ps
from polysolve.parallel.checkpoint import open_checkpoint

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

LONG_COUNT = ["count", "3x4x5", "--pieces", "pentominoes", "--engine", "dlx", "--json"]
SOME_REPORTS = 150_000  # bytes of log, several times what a new checkpoint's tables take


def wait_for_commits(process, checkpoint, commits, least_bytes=0):
    """Watch the checkpoint's log grow."""
    log, sizes = checkpoint.with_name(checkpoint.name + "-wal"), {0}
    while len(sizes) <= commits or max(sizes) < least_bytes:
        assert process.poll() is None, process.stderr.read()
        sizes.add(log.stat().st_size if log.exists() else 0)
        time.sleep(0.01)


def rows(path):
    with open_checkpoint(path) as checkpoint, checkpoint.transaction() as database:
        return database.execute("SELECT count(*) FROM results").fetchone()[0]


def timeless(lines):
    return [json.loads(line) | {"seconds": None} for line in lines.splitlines()]


def test_a_batch_killed_at_random_ends_as_if_left_alone(cli, launch, shapes_file, tmp_path):
    command, random = ["verify", shapes_file(800)], Random(1)
    checkpoint, output, kept = tmp_path / "work.db", tmp_path / "out.jsonl", [0]
    expected = cli(*command, "--jsonl")
    command += ["--checkpoint", checkpoint, "-o", output]
    for threads, blow in [(1, signal.SIGKILL), (3, signal.SIGKILL), (2, signal.SIGINT)]:
        process = launch(*command, "--threads", threads)
        wait_for_commits(process, checkpoint, 3, SOME_REPORTS)
        time.sleep(random.uniform(0, 0.05))
        process.send_signal(blow)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == (130 if blow == signal.SIGINT else -blow)
        kept.append(rows(checkpoint))
        assert kept[-2] < kept[-1] < 800 and not output.exists()
    assert cli(*command).status == expected.status
    assert timeless(output.read_text()) == timeless(expected.out)
    assert {each.name for each in tmp_path.iterdir()} == {"shapes.jsonl", "work.db", "out.jsonl"}


def test_a_count_killed_at_random_is_exact(cli, launch, tmp_path):
    checkpoint, random, found = tmp_path / "work.db", Random(2), [0]
    command = [*LONG_COUNT, "--checkpoint", checkpoint]
    for threads in (1, 3, 2):
        process = launch(*command, "--threads", threads)
        wait_for_commits(process, checkpoint, 8)
        time.sleep(random.uniform(0, 0.3))
        process.kill()
        assert process.wait() == -signal.SIGKILL
        found.append(cli(*command, "--time-limit", 0).json["count"])
    assert found == sorted(found) and 0 < found[-1] < 3940
    assert cli(*command, "--engine", "auto").json["count"] == 3940


def limit_file_size():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))


def test_a_full_disk_stops_a_batch_with_one_message(cli, launch, shapes_file, tmp_path):
    command, checkpoint = ["verify", shapes_file(30), "--jsonl"], tmp_path / "work.db"
    expected = cli(*command)
    process = launch(*command, "--checkpoint", checkpoint, preexec_fn=limit_file_size)
    [message] = process.communicate()[1].splitlines()
    assert process.returncode == 2 and "work.db: the checkpoint cannot be written" in message
    assert 0 < rows(checkpoint) < 30
    assert timeless(cli(*command, "--checkpoint", checkpoint).out) == timeless(expected.out)


def test_a_full_disk_costs_a_count_nothing(launch, tmp_path):
    checkpoint = tmp_path / "work.db"
    process = launch(*LONG_COUNT, "--checkpoint", checkpoint, preexec_fn=limit_file_size)
    assert "cannot be written" in process.communicate()[1] and process.returncode == 2
    assert ps.count("3x4x5", pieces="pentominoes", checkpoint=checkpoint) == 3940


def test_a_full_disk_leaves_an_earlier_output_as_it_was(launch, tmp_path):
    (output := tmp_path / "out.json").write_text("earlier")
    process = launch("verify", "6x10", "5x12", "3x4x5", "-o", output, preexec_fn=limit_file_size)
    assert "out.json: cannot be written" in process.communicate()[1]
    assert (process.returncode, output.read_text()) == (2, "earlier")


def test_worker_processes_end_with_their_parent(launch, shapes_file):
    process = launch("verify", shapes_file(1500), "--csv", "--processes", "--threads", 2)
    assert process.stdout.readline().startswith("name,")
    assert psutil.Process(process.pid).children()
    process.kill()
    process.communicate(timeout=30)  # the pipes close only when every child has let go of them


@pytest.mark.parametrize("blow", ["SIGTERM", "SIGHUP"])
def test_a_terminated_batch_leaves_its_checkpoint_whole(launch, shapes_file, tmp_path, blow):
    checkpoint, blow = tmp_path / "work.db", getattr(signal, blow)
    handler = signal.signal(blow, signal.SIG_DFL)  # a child would inherit nohup's
    process = launch("verify", shapes_file(1500), "--checkpoint", checkpoint, "--csv")
    signal.signal(blow, handler)
    wait_for_commits(process, checkpoint, 3, SOME_REPORTS)
    process.send_signal(blow)
    printed = process.communicate(timeout=30)[0].splitlines()[1:]
    assert process.returncode == 130
    (copy := tmp_path / "copy.db").write_bytes(checkpoint.read_bytes())
    assert rows(copy) >= max(len(printed), 1)


def test_a_cut_keeps_its_best_at_ctrl_c_and_in_its_checkpoint(cli, launch, tmp_path):
    checkpoint, output = tmp_path / "work.db", tmp_path / "best.toml"
    command = ["cut", "4x4x4", "--count", 4, "--holes", 1, "--goal", "level", "--json"]
    command += ["--checkpoint", checkpoint]
    process = launch(*command, "--time-limit", 600, "-o", output)
    wait_for_commits(process, checkpoint, 3, least_bytes=80_000)
    process.send_signal(signal.SIGINT)
    printed, complaints = process.communicate()
    assert (process.returncode, complaints) == (130, "")
    [best] = json.loads(printed)["designs"]
    assert ps.solve(output, buildable=True).disassembly.level == best["level"]
    assert cli(*command, "--rounds", 1).json["designs"][0]["level"] == best["level"]
