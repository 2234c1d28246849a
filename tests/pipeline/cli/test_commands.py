"""The commands as a designer runs them."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure

import evenhand
from tests.examples.commands import as_typed, run

pytestmark = pytest.mark.usefixtures("in_a_scratch_folder")
HEAVY = ("numba", "pandas", "matplotlib")
LIST_IMPORTS = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from evenhand.cli import main; main()"


def command(*words, program=("-m", "evenhand")):
    return subprocess.run([sys.executable, *program, *map(str, words)], capture_output=True, encoding="utf-8")


def imported_by(*words):
    done = command(*words, program=("-c", LIST_IMPORTS))
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


def test_help_imports_nothing_heavy():
    assert not imported_by("--help") & {*HEAVY, "numpy"}


def test_playing_and_listing_import_only_what_they_use():
    unused = {"pandas", "matplotlib", "pyarrow.compute", "evenhand.analysis"}
    assert not imported_by("simulate", "savana", "--games", 50) & unused
    assert not imported_by("games") & {*unused, "pyarrow"}


def test_a_second_report_plays_nothing_and_needs_no_compiler():
    run("report", "savana", "--games", 2000)
    assert "numba" not in imported_by("report", "savana", "--games", 2000, "--bots", "random")
    assert run("simulate", "savana", "--games", 2000, "--json")["runs"][0]["simulated"] == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["simulate", "savanna"], "Did you mean 'savana'?"),
        (["report", "savana", "--set", "hand=4"], "Did you mean 'hand_size'?"),
        (["report", "savana", "--vary", "players=2,5"], "from 2 to 4"),
        (["compare", "savana"], "nothing to compare"),
        (["export", "savana", "--format", "jpg"], "no format 'jpg'"),
        (["simulate", "savana", "--workers", "0"], "workers"),
        (["report", "savana", "savana"], "share the folder"),
        (["replay", "savana", "--game-index", "9", "--games", "9"], "counted from 0"),
        (["replay", "savana", "--game-index", "0", "--variant", "basline"], "Did you mean 'baseline'?"),
    ],
)
def test_bad_input_gives_one_message_before_any_game(words, message):
    done = command(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr and len(done.stderr.splitlines()) == 1
    assert not list(Path().iterdir())


def test_games_lists_options_and_assumptions():
    assert len(run("games", "--json")["games"]) == 5
    text = " ".join(run("games", "eketorp").split())
    assert "by default 8 with 3" in text and "Assumptions:" in text and "battle_cards.6" in text


def test_simulate_prints_its_runs_and_workers_do_not_change_them():
    words = ["simulate", "savana", "--games", 150_000, "--set", "deck.lion=18", "--vary", "players=2,3", "--json"]
    one, two = (run(*words, "--workers", workers, "--data", workers)["runs"] for workers in (1, 2))
    assert list(one[0]) == ["variant", "bots", "options", "seed", "games", "simulated", "path"]
    assert [(each["variant"], each["options"]["deck.lion"]) for each in one] == [("players=2", 18), ("players=3", 18)]
    pd.testing.assert_frame_equal(pd.read_parquet(one[1]["path"]), pd.read_parquet(two[1]["path"]))


def test_precision_plays_just_enough_and_reuses_what_is_stored():
    (first,) = run("simulate", "savana", "--precision", 0.01, "--json")["runs"]
    (second,) = run("simulate", "savana", "--precision", 0.005, "--json")["runs"]
    assert first["simulated"] == first["games"] and second["simulated"] == second["games"] - first["games"]
    rates = evenhand.findings("savana", bots="random", precision=0.005).query(
        "metric in ['win_rate_seat', 'win_rate_role']"
    )
    assert 0.004 < max((rates.high - rates.estimate).max(), (rates.estimate - rates.low).max()) <= 0.005


def test_fail_on_unfair_follows_the_tolerance():
    words = ["report", "savana", "--games", 20_000, "--fail-on", "unfair"]
    run(*words, status=1)
    run(*words, "--tolerance", 0.1)


def test_a_reports_folder_reproduces_it():
    differences = run("compare", "savana", "--vary", "hand_size=5,3", "--games", 2000, "--name", "a", "--json")
    json.dumps(differences, allow_nan=False)
    run("report", "reports/a", "--name", "b", "--data", "elsewhere")
    for name in ("findings.csv", "differences.csv"):
        assert Path("reports/a", name).read_bytes() == Path("reports/b", name).read_bytes()
    assert len(differences["differences"]) == len(pd.read_csv("reports/a/differences.csv"))


def test_a_replay_ends_on_the_stored_result():
    words = ["savana", "--bots", "heuristic,random,random", "--set", "players=3", "--seed", 4, "--json"]
    rows = pd.read_parquet(run("simulate", *words, "--games", 500)["runs"][0]["path"])
    stored = rows[rows.tied].iloc[0]
    told = run("replay", *words, "--game-index", stored.game_index)
    assert told["row"] == stored.to_dict()
    assert f"Seat 2 ({stored.role_2}) scores {stored.score_2}." in told["story"] and "tied for" in told["story"]


def test_a_notebook_gets_frames_and_figures():
    settings = {"vary": {"players": [2, 3]}, "games": 1000, "bots": "random"}
    rows = evenhand.simulate("savana", **settings)
    found = evenhand.findings("savana", **settings).set_index(["variant", "metric", "subject"]).estimate
    assert rows.loc["players=3"].turns.mean() == pytest.approx(found["players=3", "mean", "turns"])
    moved = evenhand.compare("savana", **settings).set_index(["metric", "subject"]).difference
    assert moved["tie_rate", ""] == pytest.approx(rows.groupby("variant").tied.mean().diff().iloc[1])
    assert isinstance(evenhand.charts("savana", bots="random", games=1000)["wins-by-role"], Figure)
    with pytest.raises(evenhand.InputError, match="Did you mean 'games'"):
        evenhand.simulate("savana", game=10)


def test_the_comparison_fits_a_narrow_terminal(monkeypatch):
    monkeypatch.setattr("evenhand.cli.terminal._width", lambda: 80)
    lines = as_typed("compare", "savana", "--vary", "round_tie=most_cards,void", "--games", 2000).splitlines()
    assert max(map(len, lines)) <= 80
    assert any(line.endswith(". round_tie=void") for line in lines)
    assert any(line.split()[:1] == ["heuristic"] and line.endswith("2,000") for line in lines)


def test_an_export_leaves_another_studys_report_as_it_is():
    run("report", "savana", "--games", 1000, "--bots", "heuristic")
    page = Path("reports/savana/index.html").read_bytes()
    (file,) = run("export", "savana", "--games", 500, "--format", "xlsx", "--json")["files"]
    assert Path(file).is_file() and Path("reports/savana/index.html").read_bytes() == page
