"""What a task costs: in a checkpoint, and on a local Dask cluster.

    python benchmarks/batch_tasks.py

The client and the scheduler are the parts that more workers do not speed up, so their processor
time for each task bounds what a cluster can do. Here they share one process, and are timed as one.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client, LocalCluster

import polysolve as ps


def timed(work):
    wall, processor = time.perf_counter(), time.process_time()
    result = work()
    return result, time.perf_counter() - wall, time.process_time() - processor


def on_cluster(client, name, work, shapes=None):
    def tasks():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before = tasks()
    _, wall, processor = timed(work)
    done = tasks() - before
    _, pause, idle = timed(lambda: time.sleep(3))
    net, unit = processor - wall * idle / pause, "shape" if shapes else "task"
    each, net_each = (1000 * seconds / (shapes or done) for seconds in (processor, net))
    print(f"{name}: {done} tasks in {wall:.2f} s; centrally {each:.2f} ms a {unit},", end=" ")
    print(f"or {net_each:.2f} ms less what an idle cluster costs")


def main():
    shapes = list(ps.random_shapes(60, 3000))
    puzzle = ps.Puzzle([*ps.Puzzle("pentominoes", "6x10").pieces, "##/#."], "3x3x7")
    ps.count("3x4x5", pieces="pentominoes")
    found, plain, _ = timed(lambda: ps.count(puzzle))
    print(f"a count of {found:,} on threads: {plain:.2f} s")
    with TemporaryDirectory() as folder:
        kept, wall, _ = timed(lambda: ps.count(puzzle, checkpoint=Path(folder, "count.db")))
        assert kept == found
        print(f"with a checkpoint: {wall:.2f} s")
    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **loopback) as cluster,
        Client(cluster) as client,
    ):
        list(ps.verify_many(shapes[:20], client=client))  # so that the workers load their code
        on_cluster(client, "that count", lambda: ps.count(puzzle, client=client))
        results = ps.verify_many(shapes, client=client)
        on_cluster(client, "shapes", lambda: sum(map(bool, results)), len(shapes))


if __name__ == "__main__":
    main()
