"""A learned bot, and a report's folder with its game and its history. Every release must open them as they are."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from evenhand_kernels.learning.record import Learning
from tests.examples.commands import row_of, run

pytestmark = pytest.mark.xdist_group("learned_and_versions")


@pytest.fixture(autouse=True)
def among_the_fixtures(in_a_scratch_folder):
    shutil.copytree(Path(__file__).with_name("fixtures") / "learned_and_versions", ".", dirs_exist_ok=True)


def test_the_learned_bot_and_its_games_open_whole():
    listed = run("runs", "--data", "results", "--json")
    assert sorted(each["games"] for each in listed["weights"]) == [480, 15_960]
    assert {each["status"] for each in [*listed["weights"], *listed["runs"]]} <= {"current", "outdated"}
    learning = Learning.from_bytes(Path("results/race/learned/3895c45b12c244bc3d0c/weights.npz").read_bytes())
    assert learning.has_learnt and (len(learning.weights.rows), len(learning.stages)) == (8, 3)
    rows = pd.read_parquet("results/race/cc4ddbe4cdcfa477729e")
    assert (len(rows), rows.score_1.sum()) == (192, 2014)


def test_the_reports_folder_plays_its_own_copy_and_keeps_its_history():
    Path("race.py").unlink()
    (earlier,) = run("history", "reports/race", "--json")["versions"]
    assert (earlier["version"], earlier["made"]) == (1, "2026-12-29 06:37")
    run("compare", earlier["path"], "reports/race", "--name", "both")
    assert row_of(pd.read_csv("reports/both/differences.csv"), "mean", "turns").difference == 2
