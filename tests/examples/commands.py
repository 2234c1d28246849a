"""Runs commands in this process, and reads what they leave."""

import json
import re
from pathlib import Path

import pandas as pd
from typer.testing import CliRunner

from evenhand.cli import app

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
CORE_GAMES = Path(__file__).with_name("core")
SOLVED = Path(__file__).with_name("solved")
JUDGING = ("report", "compare", "export", "tune", "sensitivity")


def run(*words, status=0):
    """As `as_typed`, but with random bots where a command would choose its own, since learning takes seconds."""
    target = Path(words[1]) if words[1:] and words[0] in JUDGING and not str(words[1]).startswith("-") else None
    if target and target.is_dir():
        target /= "study.toml"
    names_bots = target and target.suffix == ".toml" and (not target.is_file() or b"bots =" in target.read_bytes())
    is_open = target and not names_bots and "--bots" not in words and target.suffix != ".html"
    return as_typed(*words, *(["--bots", "random"] if is_open else []), status=status)


def as_typed(*words, status=0):
    """What the command prints, as an object if that is JSON. It writes under the current folder."""
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in words else result.stdout


def reported(*words):
    """The findings and the page of a report."""
    run("report", *words, "--name", "this")
    folder = Path("reports", "this")
    findings = pd.read_csv(folder / "findings.csv", dtype={"subject": str, "verdict": str})
    findings = findings.fillna({"subject": "", "verdict": ""})
    return findings, (folder / "index.html").read_text(encoding="utf-8")


def as_read(page):
    """Without the markup that shows a card's face."""
    return re.sub(r'<span class="card-name"[^>]*>([^<]*)</span>', r"\1", page)


def row_of(findings, metric, subject="", **more):
    wanted = {"metric": metric, "subject": subject, **more}
    (row,) = findings[(findings[list(wanted)] == pd.Series(wanted)).all(axis=1)].itertuples()
    return row


def assert_fits(row, exact):
    """Within twice the 95% interval: about four standard errors."""
    assert abs(row.estimate - exact) <= row.high - row.low, (row, exact)
