"""Playing, storing and reading back."""

import sys
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

from evenhand.runs import Workers, play_unstored, simulate, simulation, stored_row, writer
from evenhand.runs.folder import RunFolder
from evenhand.runs.parts import bytes_a_game
from evenhand.runs.rows import to_table
from evenhand.study import open_game
from evenhand_kernels.engine.failures import GameFailure
from evenhand_kernels.engine.match import Match
from evenhand_kernels.errors import InputError
from tests.kernels.games.harness import match_for
from tests.pipeline.runs.stores import (
    assert_true_rows,
    contents,
    match_of,
    parts_in,
    started,
    stored,
    write_race,
)

pytestmark = pytest.mark.xdist_group("runs store")

GAMES = 300_000
DECK_BUILDER = Path(__file__).parents[2] / "examples" / "core" / "deck_builder.py"


@dataclass(frozen=True, eq=False)
class Slow(Match):
    """Takes a hundredth of a second over each game, and fails at game 70."""

    threads: set = field(default_factory=set)

    def play(self, first_game, games, stop=None):
        self.threads.update([threading.current_thread()] if games else [])
        time.sleep(games / 100)
        if first_game <= 70 < first_game + games:
            raise GameFailure("Game 70 fails.", 70)
        return super().play(first_game, games, stop)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return stored(match_of(), GAMES, tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """Tallies and a mixed table, played as plain Python to spare a compile."""
    game = open_game(str(DECK_BUILDER))
    match = match_for(game, {"rounds": 2}, "heuristic,random", debug=True)
    return match, stored(match, 12, tmp_path_factory.mktemp("data"))


def test_rows_are_the_kernels(run):
    frame = run.frame()
    assert_true_rows(frame, match_of(), GAMES)
    assert frame.index.equals(pd.RangeIndex(GAMES))
    assert (run.games, run.simulated, run.path.parts[-2:]) == (GAMES, GAMES, ("savana", match_of().id))


def test_one_worker_gives_the_same_rows(run, tmp_path):
    assert stored(match_of(), GAMES, tmp_path, count=1).frame().equals(run.frame())


def test_batches_are_bounded_and_have_every_category(run):
    for batch in run.batches():
        assert len(batch) <= 1 << 17
        assert {name: tuple(batch[name].cat.categories) for name in run.layout.categories} == run.layout.categories


def test_one_row(run):
    match, data = match_of(), run.path.parents[1]
    assert stored_row(match, GAMES - 2, data).equals(run.frame().iloc[-2])
    assert stored_row(match, GAMES, data) is None


def test_a_frame_is_the_users_to_change(tmp_path):
    frame = stored(match_of(), 1, tmp_path).frame()
    frame.loc[0, "turns"] = -1
    assert frame["turns"].tolist() == [-1]


def test_other_programs_read_a_folder(run):
    (run.path / ".writing-1.tmp").write_bytes(b"PAR1 half a part")
    frame = pd.read_parquet(run.path)
    assert_true_rows(frame, match_of(), GAMES)
    assert set(frame.select_dtypes("number").dtypes.astype(str)) == {"int64"}
    assert frame["end"].dtype == "category"
    expected = (GAMES, frame["turns"].sum(), (frame["role_1"] == "lion").sum(), frame["tie_break"].count())
    query = "select count(*), sum(turns), count_if(role_1 = 'lion'), count(tie_break) from read_parquet(?)"
    assert duckdb.execute(query, [str(run.path / "*.parquet")]).fetchall() == [expected]
    polars = pl.read_parquet(run.path / "*.parquet")
    assert polars.select(
        pl.len(), pl.sum("turns"), (pl.col("role_1") == "lion").sum(), pl.count("tie_break")
    ).rows() == [expected]


def test_parts_are_small_few_and_alike(run):
    parts = parts_in(run.path)
    size = sum(part.stat().st_size for part in parts) / GAMES
    assert size <= bytes_a_game(run.layout) <= 12
    assert 3 <= len(parts) <= 20
    assert all(pq.read_schema(part).equals(pq.read_schema(parts[0])) for part in parts)


def test_tallies_and_mixed_line_ups(wide):
    match, run = wide
    assert_true_rows(run.frame(), match, 12)
    assert_true_rows(pd.read_parquet(run.path), match, 12)
    assert isinstance(run.frame()["bought_1"].dtype, pd.ArrowDtype)
    bought, files = match.play(0, 12)["bought_2"].tolist(), run.path / "*.parquet"
    assert pl.read_parquet(files)["bought_2"].to_list() == bought
    assert duckdb.execute("select list(bought_2) from read_parquet(?)", [str(files)]).fetchall() == [(bought,)]


def test_leader_columns_are_null_without_rounds(tmp_path):
    run = stored(match_of(write_race(tmp_path / "game"), debug=True), 5, tmp_path)
    for frame in (run.frame(), pd.read_parquet(run.path)):
        assert frame[["lead_changes", "halfway_leader", "tie_break"]].isna().all(axis=None)
    assert tuple(run.frame()["tie_break"].cat.categories) == ("shared",)


def test_more_games_add_parts_and_fewer_change_nothing(tmp_path):
    match = match_of()
    first = stored(match, 1000, tmp_path)
    before = contents(tmp_path)
    fewer = stored(match, 10, tmp_path)
    assert (fewer.simulated, contents(tmp_path)) == (0, before)
    assert_true_rows(fewer.frame(), match, 10)
    more = stored(match, 2500, tmp_path)
    assert (more.simulated, more.path) == (1500, first.path)
    assert all(contents(tmp_path)[path] == was for path, was in before.items() if path.suffix == ".parquet")
    assert_true_rows(pd.read_parquet(more.path), match, 2500)
    assert_true_rows(first.frame(), match, 1000)


def test_requests_for_one_run_share_its_games(tmp_path):
    requests = [(match_of(), 100), (match_of(seed=2), 50), (match_of(), 300), (match_of(), 200)]
    with Workers(2) as workers:
        runs = simulate(requests, tmp_path, workers)
    assert [run.simulated for run in runs] == [100, 50, 200, 0]
    for run, request in zip(runs, requests, strict=True):
        assert_true_rows(run.frame(), *request)


def test_a_sweep_of_more_runs_than_may_be_locked_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(simulation, "MOST_LOCKS", 2)
    seen, requests = [], [(match_of(seed=seed), 40) for seed in range(12)]
    with Workers(2, progress=seen.append) as workers:
        runs = simulate(requests, tmp_path, workers)
    for run, request in zip(runs, requests, strict=True):
        assert_true_rows(run.frame(), *request)
        assert (run.simulated, len(parts_in(run.path))) == (40, 1)
    assert list(dict.fromkeys(each.doing for each in seen)) == ["checking", "compiling", "playing"]
    assert [each.done for each in seen] == sorted(each.done for each in seen)
    assert (seen[-1].done, seen[-1].total) == (480, 480)


def test_a_small_slow_run_uses_every_worker(tmp_path):
    usual = match_of()
    match = Slow(usual.game, usual.options)
    assert_true_rows(stored(match, 60, tmp_path, count=3).frame(), usual, 60)
    assert len(match.threads) == 3


def test_a_slow_run_loses_little_and_leaves_few_files(tmp_path, monkeypatch):
    match, second, folder = match_of(), 0, RunFolder(tmp_path)
    monkeypatch.setattr(writer, "time", SimpleNamespace(monotonic=lambda: second))
    parts = writer.PartWriter(folder, match.layout)
    rows = to_table(match.play(0, 3600), match.layout)
    for second in range(1, 3601):  # a game a second, for an hour
        parts.add(range(second - 1, second), rows.slice(second - 1, 1))
        assert second - parts.reached <= min(second / 5, 120)
    parts.save()
    assert len(parts_in(tmp_path)) <= 60
    assert_true_rows(pd.read_parquet(tmp_path), match, 3600)


def test_a_failing_game_keeps_those_before_it(tmp_path):
    usual = match_of()
    with pytest.raises(GameFailure, match="Game 70"):
        stored(Slow(usual.game, usual.options), 100, tmp_path, count=4)
    kept = pd.read_parquet(tmp_path / "savana" / usual.id)
    assert 0 < len(kept) <= 70
    assert stored(usual, 100, tmp_path).simulated == 100 - len(kept)


def test_debug_always_plays_on_the_calling_thread_and_is_stored_apart(tmp_path):
    usual = match_of()
    compiled, match = stored(usual, 5, tmp_path), Slow(usual.game, usual.options, debug=True)
    for games in (5, 3):
        run = stored(match, games, tmp_path)
        assert (run.simulated, len(pd.read_parquet(run.path))) == (games, games)
        assert run.frame().equals(compiled.frame()[:games])
    assert run.path != compiled.path
    assert match.threads == {threading.current_thread()}


def test_stored_games_need_no_compiler(run):
    script = (
        "import sys, pathlib; from evenhand.runs import *; from evenhand_kernels import facade\n"
        "game = facade.load_game('savana')\n"
        "with Workers() as workers:\n"
        "    [run] = simulate([(facade.Match(game, game.resolve({})), 9)], pathlib.Path(sys.argv[1]), workers)\n"
        "print(len(run.frame()), run.simulated, 'numba' in sys.modules, 'distributed' in sys.modules)"
    )
    with started([sys.executable, "-c", script, run.path.parents[1]]) as process:
        assert process.communicate() == ("9 0 False False\n", "")


def test_unstored_games_come_in_order(run):
    requests = [(match_of(), range(5, 200_000)), (match_of(), range(0)), (match_of(seed=2), range(2**40, 2**40 + 9))]
    with Workers(2) as workers:
        batches = list(play_unstored(requests, workers))
    assert [place for place, _ in batches] == sorted(place for place, _ in batches)
    assert pd.concat(frame for place, frame in batches if place == 0).equals(run.frame()[5:200_000])
    assert_true_rows(pd.concat(frame for place, frame in batches if place > 0), match_of(seed=2), 9, 2**40)


def test_work_in_flight_is_bounded():
    begun = []

    class Counted(Match):
        def play(self, first_game, games, stop=None):
            begun.append(games)
            return super().play(first_game, games, stop)

    usual = match_of()
    with Workers(2) as workers:
        batches = play_unstored([(Counted(usual.game, usual.options), range(n, n + 1)) for n in range(100)], workers)
        next(batches)
        time.sleep(0.2)
        assert 1 < sum(begun) <= 6


def test_what_cannot_fit_the_disk_is_refused_at_the_start(tmp_path):
    with pytest.raises(InputError, match=r"500,000,000,000,000 more games would take about 4\.\d PB.* free"):
        stored(match_of(), 5 * 10**14, tmp_path / "data")
    assert not (tmp_path / "data").exists()


def test_bad_requests(tmp_path):
    (tmp_path / "file").touch()
    for data in (tmp_path / "file", tmp_path / "file" / "below"):
        with pytest.raises(InputError, match="file is a file"):
            stored(match_of(), 1, data)
    with pytest.raises(InputError, match="at least 1 game"):
        stored(match_of(), 0, tmp_path)
    with pytest.raises(InputError, match="--workers must be at least 1"):
        Workers(0)
