"""Follows the tutorial with its edits, which the test of every page's commands cannot make."""

import re
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from tests.examples.commands import EXAMPLES, as_typed, row_of
from tests.test_docs import steps_of

PAGE = EXAMPLES.with_name("tutorial.md")
SKILLED = "learned:course=short"


def edit(name, *diffs):
    text = Path(name).read_text(encoding="utf-8")
    for diff in diffs:
        old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] != sign) for sign in "+-")
        assert text.count(old) == 1
        text = text.replace(old, new)
    Path(name).write_text(text, encoding="utf-8")


def first_seat_and_draws(findings, **where):
    seat, draws = (row_of(findings, *each, **where) for each in [("win_rate_seat", "1"), ("draw_rate",)])
    return seat.estimate, draws.estimate, seat.verdict


def about(rate):
    return pytest.approx(rate, abs=0.015)


@pytest.mark.usefixtures("in_a_scratch_folder")
def test_it_leads_from_a_sheet_to_a_fair_game():
    coins, buying, cost, *tie_break = re.findall(r"```diff\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    Path("cards.csv").write_text(steps_of(PAGE)[0]["text"], encoding="utf-8")
    as_typed("new", "market", "--deck", "cards.csv")
    edit("market.py", coins, buying)
    as_typed("report", "market.py")
    findings = pd.read_csv("reports/market/findings.csv", dtype={"subject": str}).fillna({"subject": ""})
    assert first_seat_and_draws(findings, bots=SKILLED)[::2] == (about(0.56), "unfair")
    assert first_seat_and_draws(findings, bots="random")[0] == about(0.5)

    cards = evenhand.cards("market.py").set_index("card")
    assert cards.suggested_cost[cards.verdict == "too strong"].to_dict() == {"Peacock": 6}

    edit("cards.csv", cost)
    edit("market.py", *tie_break)
    findings = evenhand.findings("market.py", vary={"break_ties": [False, True]})
    assert [first_seat_and_draws(findings, bots=SKILLED, variant=f"break_ties={on}") for on in ("false", "true")] == [
        (about(0.46), about(0.27), "unfair"),
        (about(0.5), about(0.1), "fair"),
    ]
