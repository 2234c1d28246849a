"""Every command, on a game in the language. All but the last tests share one compiled game, the manual's Bazaar."""

import logging
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand_kernels.errors import InputError
from tests.examples.commands import EXAMPLES, as_read, reported, row_of, run
from tests.pipeline.runs.clusters import LoopbackCluster
from tests.pipeline.runs.stores import hearing_ctrl_c, wait_until
from tests.test_docs import steps_of

pytestmark = pytest.mark.xdist_group("bazaar")
GAME, SHEET = Path("bazaar.py"), Path("bazaar.csv")
MIXED = "rush,engine,engine"
FEW = ("--games", 2000)
GOOSE = "Golden Goose,6,1,9,Bird,Gain 3 coins each turn.\n"


@pytest.fixture(autouse=True)
def bazaar(in_a_scratch_folder):
    for step in steps_of(EXAMPLES.with_name("your-game.md")):
        if step["name"] in (GAME.name, SHEET.name):
            Path(step["name"]).write_text(step["text"], encoding="utf-8")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), encoding="utf-8")


def with_the_goose(path):
    path.write_text(SHEET.read_text(encoding="utf-8") + GOOSE, encoding="utf-8")
    return path


def keep_from_compiling():
    edit(GAME, "    def take_turn(self, player):\n", "    def take_turn(self, player):\n        import os\n")


def assert_same_rows(one, other):
    pd.testing.assert_frame_equal(one.map(str), other.map(str))


def test_a_report_judges_strategies_and_its_replays_are_the_stored_games():
    findings, page = reported(GAME, "--bots", MIXED, *FEW)
    assert {"rush", "engine"} == set(findings[findings.metric == "win_rate_bot"].subject)
    assert "Where a seat could “buy” it" in page and "most coins" in page
    stored = evenhand.simulate(GAME, bots=MIXED, games=2000).iloc[1234]
    story = run("replay", GAME, "--bots", MIXED, "--game-index", 1234)
    assert all(f"Seat {seat} scores {stored[f'score_{seat}']}." in story for seat in (1, 2, 3))


def test_a_few_games_are_not_stretched_to_judge_the_cards():
    findings, page = reported(GAME, "--games", 600)
    assert "too few games to judge 5 cards" in page and "card_imbalance" not in set(findings.metric)


def test_a_card_that_is_never_offered_is_not_called_unwanted():
    _, page = reported(GAME, "--set", "cost.Palace=500", *FEW)
    assert "No seat had a choice of these cards, or drew them: “Palace”" in as_read(page) and "seldom taken" not in page


def test_an_edited_sheet_is_played_and_its_broken_card_is_found():
    before = evenhand.simulate(GAME, games=2000)
    with_the_goose(SHEET)
    assert evenhand.simulate(GAME, games=2000).score_1.mean() > before.score_1.mean() + 5
    findings = evenhand.findings(GAME, bots="rush:without=Golden Goose,rush,rush", games=2000)
    assert row_of(findings, "win_rate_bot", "rush:without=golden_goose").high < 0.15


def test_a_comparison_of_sheets_reopens_from_its_folder_and_is_exported():
    other = with_the_goose(Path("other.csv"))
    run("compare", GAME, "--deck", other, "--bots", "random", *FEW, "--name", "both")
    before = Path("reports/both/findings.csv").read_bytes()
    assert b"buy.Golden Goose" in before
    other.unlink()
    shutil.rmtree("data")
    files = run("export", "reports/both", "--format", "xlsx", "--json")["files"]
    assert Path(files[0]).stat().st_size > 5000
    run("report", "reports/both")
    assert Path("reports/both/findings.csv").read_bytes() == before


def test_a_copy_of_the_sheet_is_the_same_deck_whatever_the_order_of_its_keywords():
    (own,) = run("simulate", GAME, *FEW, "--json")["runs"]
    (copy,) = run("simulate", GAME, "--deck", shutil.copy(SHEET, "copy.csv"), *FEW, "--json")["runs"]
    assert (copy["path"], copy["simulated"]) == (own["path"], 0)


def test_sensitivity_steps_below_zero():
    answer = run("sensitivity", GAME, "--lever", "points.Stall", "--lever", "days", *FEW, "--json")
    lengths = {row["step"]: row["difference"] for row in answer["effects"] if row["subject"] == "turns"}
    assert lengths == {"points.Stall=-1": 0, "points.Stall=1": 0, "days=7": -3, "days=9": 3}
    assert -1 in set(pd.read_csv(Path(answer["path"], "sensitivity.csv")).value)


def test_a_tuned_sheet_gives_the_tuned_game():
    levers = ("--lever", "income.Stall=1,6", "--goal", "tie_rate<=0.14")
    answer = run("tune", GAME, *levers, "--budget", 60_000, "--json")
    assert answer["changes"] == {"income.Stall": 6}
    printed = evenhand.simulate(GAME, deck=Path(answer["path"], "deck.csv"), games=300, data="printed")
    meant = evenhand.simulate(GAME, set=answer["changes"], games=300)
    assert_same_rows(printed.reset_index(drop=True), meant.reset_index(drop=True))


def test_a_fraction_has_no_range_and_no_steps():
    edit(GAME, "    market = Pile()\n", '    market = Pile()\n    tax = option(0.5, "Tax", between=(0, 1))\n')
    with pytest.raises(InputError, match="name each value"):
        run("tune", GAME, "--lever", "tax=0..1", "--goal", "fair:seat")
    with pytest.raises(InputError, match="Compare values with --vary"):
        run("sensitivity", GAME, "--lever", "tax")


def test_a_game_that_does_not_compile_warns_and_gives_the_same_rows_from_other_processes(caplog):
    compiled = evenhand.simulate(GAME, bots=MIXED, games=200)
    keep_from_compiling()
    edit(GAME, "import os\n", 'import os\n        open(f"played by {os.getpid()}", "w").close()\n')
    with caplog.at_level(logging.WARNING, "evenhand"):
        plain = evenhand.simulate(GAME, bots=MIXED, games=200, workers=2)
    assert "bazaar.py, line 36:\n    import os\nMove this `import` to the top" in caplog.text
    assert_same_rows(plain, compiled)
    assert not Path(f"played by {os.getpid()}").exists()
    with pytest.raises(InputError, match="Search needs a game that is compiled"):
        evenhand.simulate(GAME, bots="search")


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize(("signal_name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_no_process_outlives_a_command_that_is_stopped(signal_name, status):
    """One that did would hold the pipes open."""
    keep_from_compiling()
    command = [sys.executable, "-m", "evenhand", "simulate", GAME, "--games", "1000000", "--workers", "2"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=hearing_ctrl_c
    ) as process:
        try:
            wait_until(lambda: any(Path("data").rglob("*.parquet")), process)
            process.send_signal(getattr(signal, signal_name))
            _, said = process.communicate(timeout=20)
        finally:
            process.kill()
    assert process.returncode == status
    assert "leaked" not in said
    assert signal_name == "SIGKILL" or "Traceback" not in said


def test_a_cluster_gives_the_same_rows_compiled_or_not(tmp_path_factory):
    settings = {"bots": MIXED, "games": 200, "deck": with_the_goose(Path("other.csv"))}
    here = evenhand.simulate(GAME, **settings)
    with LoopbackCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_workers(1)
        assert_same_rows(evenhand.simulate(GAME, **settings, scheduler=cluster.address, data="far"), here)
        keep_from_compiling()
        assert_same_rows(evenhand.simulate(GAME, **settings, scheduler=cluster.address, data="far"), here)
