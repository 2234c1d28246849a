"""The real command, stopped, killed, starved of disk, and run twice at once."""

import os
import signal
import sys
from pathlib import Path

import pandas as pd
import pytest

from evenhand.runs import Workers, simulate
from evenhand.runs.folder import RunFolder
from tests.pipeline.runs.stores import (
    assert_true_rows,
    hearing_ctrl_c,
    match_of,
    parts_in,
    result_of,
    simulating,
    stored,
    wait_until,
    write_race,
)

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

ENDLESS = 50_000_000


def games_kept(folder):
    """As another program sees them: with no half part, no gap and no game twice."""
    index = pd.read_parquet(folder, columns=["game_index"])["game_index"]
    assert index.equals(pd.Series(range(len(index))))
    return len(index)


def assert_goes_on(match, data):
    kept = games_kept(data / match.game.id / match.id)
    run = stored(match, kept + 5, data)
    assert run.simulated == 5
    assert_true_rows(pd.read_parquet(run.path), match, kept + 5)
    assert not list(run.path.glob("*.tmp"))


def interrupt(process):
    process.send_signal(signal.SIGINT)
    _, said = process.communicate(timeout=60)
    assert process.returncode == 130, said
    assert "run the same command to go on" in said
    assert "Traceback" not in said


def test_kill_at_any_moment(tmp_path):
    match = match_of()
    folder = tmp_path / "savana" / match.id
    for parts in (1, 3):
        with simulating(tmp_path, ENDLESS) as process:
            wait_until(lambda: len(parts_in(folder)) >= parts, process)  # noqa: B023
        assert games_kept(folder) > 0
    (folder / ".writing-1.tmp").write_bytes(b"PAR1 as if killed while writing")
    assert_goes_on(match, tmp_path)


@posix_only
def test_ctrl_c_keeps_a_slow_bots_games(tmp_path):
    match = match_of(bots="search:sims=30")
    with simulating(tmp_path, ENDLESS, "--bots", str(match.line_up), preexec_fn=hearing_ctrl_c) as process:
        wait_until(lambda: parts_in(tmp_path / "savana" / match.id), process)
        interrupt(process)
    assert_goes_on(match, tmp_path)


@posix_only
def test_ctrl_c_breaks_into_a_game_that_would_take_minutes(tmp_path):
    with simulating(tmp_path, 100, "--bots", "search:sims=1000000", preexec_fn=hearing_ctrl_c) as process:
        wait_until(lambda: list(tmp_path.rglob("_run.json")), process)
        interrupt(process)
    assert not list(tmp_path.rglob("*.parquet"))


@posix_only
def test_ctrl_c_while_compiling(tmp_path):
    cold = os.environ | {"EVENHAND_CACHE": str(tmp_path / "cache")}
    with simulating(tmp_path, 100, env=cold, preexec_fn=hearing_ctrl_c) as process:
        wait_until(lambda: list(tmp_path.glob("cache/making/*.lock")), process)
        interrupt(process)
    assert not list(tmp_path.rglob("*.val"))


@posix_only
def test_a_full_disk(tmp_path):
    import resource

    match = match_of()
    stored(match, 1000, tmp_path)
    limit = 100_000, 100_000
    with simulating(tmp_path, 10**6, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)) as process:
        _, said = process.communicate(timeout=300)
    assert process.returncode == 1
    assert f"could not be stored in {tmp_path}" in said
    assert "Traceback" not in said
    assert not list(tmp_path.rglob("*.tmp"))
    assert games_kept(tmp_path / "savana" / match.id) >= 1000
    assert_goes_on(match, tmp_path)


def test_two_commands_from_a_cold_cache_and_then_a_damaged_one(tmp_path):
    game, data, cache = write_race(tmp_path / "game"), tmp_path / "data", tmp_path / "cache"
    settings = {"target": game, "env": os.environ | {"EVENHAND_CACHE": str(cache)}}
    with simulating(data, 400_000, **settings) as one, simulating(data, 500_000, **settings) as other:
        runs = [result_of(one)[0], result_of(other)[0]]
    assert [run["games"] for run in runs] == [400_000, 500_000]
    assert sum(run["simulated"] for run in runs) == 500_000

    for kept in (cache / "kept").rglob("*.*"):
        kept.write_bytes(kept.read_bytes()[:1000] + bytes(2000) + kept.read_bytes()[3000:])
    with simulating(data, 500_100, **settings) as process:
        run, _ = result_of(process)
    assert run["simulated"] == 100
    assert_true_rows(pd.read_parquet(Path(run["path"])), match_of(game), 500_100)


def test_a_locked_run_waits_while_others_are_played(tmp_path):
    busy, free = match_of(), match_of(seed=2)
    lock = RunFolder(tmp_path / "savana" / busy.id).try_lock()
    done_when_waiting = []

    def watch(progress):
        if progress.doing == "waiting" and not done_when_waiting:
            done_when_waiting.append(progress.done)
            lock.release()
            stored(busy, 30, tmp_path)

    with Workers(2, progress=watch) as workers:
        runs = simulate([(busy, 100), (free, 50)], tmp_path, workers)
    assert done_when_waiting == [50]
    assert [run.simulated for run in runs] == [70, 50]
    assert_true_rows(runs[0].frame(), busy, 100)


def test_stored_games_are_read_without_the_lock(tmp_path):
    run = stored(match_of(), 10, tmp_path)
    lock = RunFolder(run.path).try_lock()
    assert len(stored(match_of(), 10, tmp_path).frame()) == 10
    lock.release()
