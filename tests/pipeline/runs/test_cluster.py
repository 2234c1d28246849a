"""Playing on a real cluster."""

import logging
import os
import shutil
import signal
import socket
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import evenhand_kernels
from evenhand.runs import Workers, play_unstored
from evenhand.runs import cluster as cluster_module
from evenhand.runs import workers as workers_module
from evenhand_kernels.errors import InputError, RunError
from tests.pipeline.runs.clusters import LoopbackCluster
from tests.pipeline.runs.stores import (
    assert_true_rows,
    match_of,
    result_of,
    simulating,
    stored,
    wait_until,
    write_race,
)

pytestmark = pytest.mark.xdist_group("runs cluster")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with LoopbackCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_workers(1)
        yield cluster


@pytest.fixture
def empty_cluster(tmp_path):
    with LoopbackCluster(tmp_path) as cluster:
        yield cluster


def test_the_command_gives_the_rows_of_threads(cluster, tmp_path):
    with simulating(tmp_path, 200_000, "--scheduler", cluster.address) as process:
        run, said = result_of(process)
    assert len(said.splitlines()) <= 3, said
    assert_true_rows(pd.read_parquet(run["path"]), match_of(), 200_000)


def test_unstored_games(cluster):
    with Workers(scheduler=cluster.address) as workers:
        batches = [frame for _, frame in play_unstored([(match_of(), range(70, 5000))], workers)]
    assert_true_rows(pd.concat(batches), match_of(), 4930, 70)


def test_a_designers_game_needs_no_shared_disk(cluster, tmp_path):
    match = match_of(write_race(tmp_path / "game"), {"length": 25})
    assert match.id
    shutil.rmtree(tmp_path / "game")
    assert_true_rows(stored(match, 3000, tmp_path, scheduler=cluster.address).frame(), match, 3000)


def test_a_game_that_cannot_be_sent(cluster, tmp_path):
    game = write_race(tmp_path / "game")
    with game.with_name("track.py").open("a", encoding="utf-8") as track:
        track.write("import threading\nlock = threading.Lock()\n")
    with pytest.raises(InputError, match=r"race\.py cannot be sent to a cluster"):
        stored(match_of(game), 5, tmp_path, scheduler=cluster.address)


def test_a_worker_killed_half_way(cluster, tmp_path):
    [doomed], games, in_flight = cluster.add_workers(1), 600_000, []

    def watch(progress):
        in_flight.append(sum(map(len, cluster.client.processing().values())))
        if progress.done > games // 4:
            doomed.kill()

    run = stored(match_of(), games, tmp_path, scheduler=cluster.address, progress=watch)
    assert doomed.wait() != 0
    assert 0 < max(in_flight) <= 6
    assert_true_rows(run.frame(), match_of(), games)


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="Windows cannot freeze a process.")
@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_frozen_worker_is_named(cluster, tmp_path, monkeypatch, from_the_start):
    others = set(cluster.client.nthreads())
    [frozen] = cluster.add_workers(1)
    [address] = set(cluster.client.nthreads()) - others
    monkeypatch.setattr(cluster_module, "SILENCE_SECONDS", 1)

    def take_the_advice(text, *values):
        if values[0] == address and "has not answered" in text:
            frozen.kill()

    def freeze(progress):
        if from_the_start or progress.done:
            frozen.send_signal(signal.SIGSTOP)

    monkeypatch.setattr(cluster_module.log, "warning", take_the_advice)
    run = stored(match_of(), 300_000, tmp_path, scheduler=cluster.address, progress=freeze)
    assert frozen.poll() == -signal.SIGKILL
    assert_true_rows(run.frame(), match_of(), 300_000)


def test_a_worker_with_other_rules_is_refused(empty_cluster, tmp_path):
    copy = shutil.copytree(Path(evenhand_kernels.__file__).parent, tmp_path / "other" / "evenhand_kernels")
    with (copy / "games" / "savana.py").open("a", encoding="utf-8") as rules:
        rules.write("EDITION = 2\n")
    packages = [str(copy.parent), os.environ.get("PYTHONPATH", "")]
    empty_cluster.add_workers(1, env=os.environ | {"PYTHONPATH": os.pathsep.join(packages)})
    with pytest.raises(RunError, match=r"worker at tcp://127\.0\.0\.1:\d+ is refused, as it has other rules code"):
        stored(match_of(), 100, tmp_path / "data", scheduler=empty_cluster.address)
    assert not list(tmp_path.rglob("*.parquet"))


def test_a_worker_without_evenhand_is_refused(cluster, tmp_path):
    (tmp_path / "evenhand.py").write_text("raise ModuleNotFoundError('evenhand')", encoding="utf-8")
    [bare] = cluster.add_workers(1, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    with pytest.raises(RunError, match="is refused, as it cannot import evenhand"):
        stored(match_of(), 100, tmp_path, scheduler=cluster.address)
    bare.kill()
    wait_until(lambda: len(cluster.client.nthreads()) == 1)


def test_no_part_of_dask_shows_a_traceback(cluster):
    logs = [logging.getLogger(f"distributed.{part}") for part in ("client", "batched", "core", "comm.tcp")]
    lost, plain = logging.makeLogRecord({"exc_info": (OSError, OSError(), None)}), logging.makeLogRecord({})
    with closing(cluster_module.Cluster(cluster.address)):
        assert all(log.filter(plain) and not log.filter(lost) for log in logs)
    assert all(log.filter(lost) for log in logs)


def test_no_workers_and_then_no_scheduler(empty_cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "PATIENCE_SECONDS", 0.5)
    with pytest.raises(RunError, match="No worker joined"):
        stored(match_of(), 100, tmp_path, scheduler=empty_cluster.address)

    empty_cluster.client.close()
    with simulating(tmp_path, 100, "--scheduler", empty_cluster.address) as process:
        assert any(f"dask worker {empty_cluster.address}" in line for line in process.stderr)
        empty_cluster.scheduler.kill()
        _, said = process.communicate(timeout=300)
    assert process.returncode == 1
    assert "was lost" in said
    assert "Traceback" not in said


def test_nothing_listens(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(RunError, match=f"No Dask scheduler answers at {address}"):
            stored(match_of(), 100, tmp_path, scheduler=address)


@pytest.mark.parametrize("address", ["", "127.0.0.1", "127.0.0.1:port", "127.0.0.1:99999", "pigeon://127.0.0.1:0"])
def test_a_bad_address(address, tmp_path):
    with pytest.raises(InputError, match="not a scheduler's address"):
        stored(match_of(), 100, tmp_path, scheduler=address)


def test_without_the_extra(monkeypatch):
    monkeypatch.setattr(workers_module, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install .*\[cluster\]"):
        Workers(scheduler="")
