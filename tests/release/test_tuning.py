"""A tuning's record of format 1, as release 6780bfe wrote it."""

import shutil
from pathlib import Path

import pandas as pd

from tests.examples.commands import run


def test_an_export_still_shows_what_was_tuned(in_a_scratch_folder):
    shutil.copytree(Path(__file__).with_name("fixtures") / "tuning", ".", dirs_exist_ok=True)
    then = pd.read_csv("reports/tuned/goals.csv")
    run("export", "reports/tuned", "--format", "csv")
    now = pd.read_csv("reports/tuned/export/goals.csv")
    pd.testing.assert_frame_equal(now[then.columns], then)
    assert "change heads from 70 to 50" in Path("reports/tuned/index.html").read_text(encoding="utf-8").lower()
