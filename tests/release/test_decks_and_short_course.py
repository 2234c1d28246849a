"""Runs with decks and each seat's counters, weights of format 2, and a report whose bot learnt on after an edit."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand_kernels.learning.record import Learning
from tests.examples.commands import as_typed, row_of, run


@pytest.fixture(autouse=True)
def among_the_fixtures(in_a_scratch_folder):
    shutil.copytree(Path(__file__).with_name("fixtures") / "decks_and_short_course", ".", dirs_exist_ok=True)


def test_the_runs_and_the_bot_open_whole():
    listed = run("runs", "--data", "results", "--json")
    assert [each["games"] for each in listed["runs"]] == [192, 192] and len(listed["weights"]) == 1
    rows = pd.read_parquet(folder := "results/duel/e3c96122033de5861f68")
    assert (rows.blows_1.sum(), (rows.deck_1 == "Red").sum(), set(rows.evenhand_turn_order)) == (384, 85, {12})
    assert row_of(evenhand.findings(folder), "win_rate_deck", "Red").estimate == pytest.approx(0.52835, abs=1e-5)
    assert len(Learning.from_bytes(Path("reports/duel/learned/bot-1.npz").read_bytes()).weights.rows) == 8


def test_the_report_is_made_again_from_its_folder_alone():
    for own in ("duel.py", "duel.csv"):
        Path(own).unlink()
    as_typed("report", "reports/duel")
    findings = pd.read_csv("reports/duel/findings.csv")
    assert set(findings[findings.metric == "win_rate_deck"].bots) == {"learned:course=short", "random"}
    assert run("history", "reports/duel", "--json")["versions"][0]["version"] == 1
