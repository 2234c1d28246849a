"""Figures that stand side by side can be read together: in one unit, counted once, and with whom they are about."""

import numpy as np
import pytest

from evenhand.analysis import Difference, Finding
from evenhand.analysis.metrics import Subject
from evenhand.report import Extras, charts, comparison, headlines
from evenhand.report.compose import compose
from evenhand.report.facts import Facts
from evenhand.report.sections import changes, ties
from evenhand.studio.figures import figures_of
from tests.pipeline.analysis.tables import Stored, line_up, table
from tests.pipeline.report import studies
from tests.pipeline.report.studies import won_by
from tests.pipeline.report.test_advice import advice, compared
from tests.pipeline.report.test_sentences import one_line_up, said


def with_shared_wins(two_way, three_way, games=3000):
    """Among three seats that are otherwise alike."""
    won = np.arange(games)[:, None] % 3 == np.arange(3)
    won[:two_way] = ~won[:two_way]
    won[two_way : two_way + three_way] = True
    shape, is_tied = studies.layout(studies.game(), 3), won.sum(axis=1) > 1
    return Stored(shape, table(shape, won, tied=won & is_tied[:, None], tie_break=is_tied - 1))


def test_the_fairest_variant_has_one_unit_in_its_sentence_and_its_chart():
    runs = {"baseline": won_by(3000, 2500, 2500, 2000), "Even": won_by(2570, 2500, 2500, 2430)}
    runs |= {"2 players": won_by(5600, 4400)}
    assert "0.7 points off, against 5.0 points" in advice(runs).text
    (chart,) = (each for each in charts(compared(runs)) if each.name == "ranking")
    assert chart.title == "The largest gap from fair runs from 0.7 points in “Even” to 6.0 points"


@pytest.mark.parametrize("three_way", [150, 450])
def test_draws_are_told_as_a_part_of_the_ties(three_way):
    found = one_line_up(with_shared_wins(300, three_way))
    among = f"Those include the {three_way / 3000:.1%} of games that are drawn"
    assert among in said(found, "Ties") and among in headlines(found)[-1]


def test_a_variants_draws_are_no_second_cost_and_their_chart_follows_that_of_ties():
    runs = {"baseline": won_by(1800, 600, 600), "Tied": with_shared_wins(300, 150)}
    assert advice(runs).text.endswith("raises the tie rate by 15.0 points, of which 5.0 are draws.")
    assert [each.name for each in charts(compared(runs)) if each.name in ("ties", "draws")] == ["ties", "draws"]


@pytest.mark.parametrize(
    ("metric", "figures", "verdict", "shown"),
    [
        ("tie_rate", (0.021, 0.0205, 0.022), "undecided", "borderline"),
        ("tie_rate", (0.021, 0.015, 0.027), "undecided", "undecided"),
        ("relative_imbalance", (-0.035, -0.077, 0.006), "negligible", "negligible (within 8%)"),
    ],
)
def test_a_verdict_can_be_squared_with_the_interval_beside_it(metric, figures, verdict, shown):
    row = Difference("baseline", "Other", line_up("random"), metric, "", *figures, 1000, verdict)
    assert changes._verdict(Facts(one_line_up(won_by(25, 25, 25, 25))), row) == shown


def test_the_largest_gap_says_whose_it_is():
    rows = comparison(compared({"baseline": won_by(3000, 3100, 3900), "Other": won_by(3700, 2400, 3900)})).rows
    assert {row[5] for row in rows if row[2] == "largest gap from fair"} == {"5.7 seat 3, unfair", "9.3 seat 2, unfair"}


def test_a_tie_breaks_title_names_both_ends():
    row = Finding("baseline", 3, line_up("random"), "tie_win_rate_seat", "", 0, 0, 0, 900, "unfair")
    rows = [
        row._replace(estimate=edge, parts=Subject(seat)) for seat, edge in {"1": 0.07, "2": 0.04, "3": -0.112}.items()
    ]
    assert ties._favour_title(Facts(studies.small()), "gold", rows) == (
        "The tie-break “gold” favours seat 1 by 7.0 points, and works against seat 3 by 11.2 points (random bots)"
    )


def test_what_to_try_next_can_be_done_at_a_table():
    last = compose(one_line_up(won_by(2000, 3900, 4100)), Extras(command="evenhand report it")).headlines[-1]
    assert last.text.startswith("For your next playtest, give seat 1 a small bonus.")


@pytest.mark.parametrize(("wins", "is_explained"), [((304, 232, 232, 232), True), ((280, 240, 240, 240), False)])
def test_an_undecided_rate_whose_interval_clears_the_tolerance_is_explained(wins, is_explained):
    first = headlines(one_line_up(won_by(*wins)))[0]
    assert "too few games to tell" in first and ("luck could carry one that far" in first) == is_explained


def test_the_studio_shows_draws_where_they_are_not_simply_the_ties():
    def rates(before, after):
        before, after = one_line_up(before), one_line_up(after)
        rows = figures_of(before.findings, after.findings, after.study)["rows"]
        return {row["name"]: row["after"]["value"] for row in rows if row["name"].startswith("Games")}

    assert rates(with_shared_wins(0, 300), with_shared_wins(0, 150)) == {"Games that tie": 0.05}
    assert rates(with_shared_wins(0, 300), with_shared_wins(300, 150)) == {
        "Games that tie": 0.15,
        "Games left drawn": 0.05,
    }
