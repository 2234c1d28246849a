"""Whole studies: batches, threads, pairs, rankings and disagreements."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from evenhand.analysis import Totals, blocks, disagreements, frame
from evenhand.analysis.samples import Groups
from evenhand.analysis.summaries import ranking
from evenhand.study.model import Study
from evenhand_kernels.errors import RunError
from tests.pipeline.analysis.tables import (
    Stored,
    analysed,
    compared,
    dice,
    everything,
    findings_in,
    found,
    moved,
    plain,
    table,
    variant,
)

FINDING_COLUMNS = ["variant", "players", "bots", "metric", "subject", "estimate", "low", "high", "games", "verdict"]
DIFFERENCE_COLUMNS = ["baseline", "variant", *FINDING_COLUMNS[2:5], "difference", *FINDING_COLUMNS[6:]]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "MOST_GAMES_IN_A_BLOCK", 128)


def winning(rate, games=20_000, **layout):
    """Seat 1 wins exactly this share of the games."""
    won, layout = np.arange(games) % 100 < round(100 * rate), plain(2, **layout)
    bots = {"bot": [(0, 1)] * games} if layout.bots else {}
    return Stored(layout, table(layout, np.column_stack([won, ~won]), **bots))


def study_of(*variants):
    return Study("study", "A study", variants)


def test_totals_added_batch_by_batch_equal_those_of_one_frame():
    run = everything(1000)
    first, *rest = (Totals.of(frame, run.layout) for frame in replace(run, batch=37).batches())
    added, whole = (frame(findings_in(t)) for t in (sum(rest, first), Totals.of(run.frame, run.layout)))
    pd.testing.assert_frame_equal(added, whole, rtol=1e-9)


def test_batches_and_workers_change_no_digit(small_blocks):
    before, after = everything(1000, seed=1), everything(700, seed=2)
    one = compared(before, after)
    other = compared(replace(before, batch=300), replace(after, batch=51), workers=3)
    pd.testing.assert_frame_equal(one.findings_frame, other.findings_frame, check_exact=True)
    pd.testing.assert_frame_equal(one.differences_frame, other.differences_frame, check_exact=True)
    assert (list(one.findings_frame), list(one.differences_frame)) == (FINDING_COLUMNS, DIFFERENCE_COLUMNS)


@pytest.mark.parametrize("games", [(700, 1000), (1000, 700), (1000, 512)])
def test_differences_rest_on_the_games_that_both_played_and_findings_on_all(small_blocks, games):
    before, after = everything(games[0], seed=1), everything(games[1], seed=2)
    old, new = (found(run.layout, run.frame[: min(games)]) for run in (before, after))
    rows = moved(before, after)
    assert {key: row.difference for key, row in rows.items()} == approx(
        {key: new[key].estimate - old[key].estimate for key in rows}
    )
    assert len({metric for metric, _ in rows}) == 16
    assert rows["tie_rate", ""].games == min(games)
    assert tuple(compared(before, after).findings_frame.query("metric == 'tie_rate'")["games"]) == games


def test_a_variant_compared_with_itself_differs_by_exactly_0():
    run = everything(500)
    differences = compared(run, run, same_rules=True, seconds_per_turn=20).differences_frame
    assert (differences[["difference", "low", "high"]] == 0).all(axis=None)
    assert set(differences["verdict"]) == {"negligible"}
    assert "minutes" in set(differences["subject"])


def test_other_rules_that_changed_none_of_a_few_games_may_yet_matter():
    seat = moved(winning(0.5, 20), winning(0.5, 20))["win_rate_seat", "1"]
    assert (seat.difference, seat.high, seat.verdict) == (0, approx(0.1611, abs=1e-4), "undecided")


@pytest.mark.parametrize(("rate", "verdict"), [(0.61, "negligible"), (0.62, "undecided"), (0.57, "matters")])
def test_a_rate_is_judged_against_the_tolerance(rate, verdict):
    rows = moved(winning(0.6), winning(rate))
    assert rows["win_rate_seat", "1"].verdict == rows["imbalance", ""].verdict == verdict


@pytest.mark.parametrize(("turns", "verdict"), [(203, "negligible"), (195, "matters")])
def test_a_mean_is_judged_against_that_share_of_the_baseline(turns, verdict):
    before, after = (Stored(plain(2), table(plain(2), [(1, 0)] * 50, turns=each)) for each in (200, turns))
    assert moved(before, after)["mean", "turns"].verdict == verdict


def test_an_advantage_that_changes_hands_leaves_the_imbalance_as_it_was():
    change = moved(winning(0.6), winning(0.4))["imbalance", ""]
    assert change.low < 0 < change.high
    assert change.difference == approx(0)


def test_other_player_counts_are_compared_by_distance_from_fair():
    rows = moved(winning(0.6), dice(np.random.default_rng(1).random((20_000, 3))))
    assert not [metric for metric, _ in rows if metric.startswith("win_rate")]
    assert rows["imbalance", ""].low < -0.1 < rows["imbalance", ""].high
    assert rows["imbalance", ""].verdict == "matters"


def test_one_side_is_compared_across_player_counts():
    layouts = plain(1, one_side=True), plain(2, one_side=True)
    runs = (Stored(each, table(each, won)) for each, won in zip(layouts, ([[1], [0]], [[1, 1], [1, 1]]), strict=True))
    assert moved(*runs)["win_rate_team", "players"].difference == 0.5


def test_other_card_lists_are_compared_on_the_cards_that_they_share():
    old, new = (plain(2, tallies=("bought",), cards=cards) for cards in (("axe", "bow"), ("cat", "bow", "axe")))
    rows = moved(
        Stored(old, table(old, [(1, 0)], bought=[[(1, 0), (0, 0)]])),
        Stored(new, table(new, [(1, 0)], bought=[[(1, 1, 0), (1, 1, 0)]])),
    )
    taken = {subject: row.difference for (metric, subject), row in rows.items() if metric == "tally_rate"}
    assert taken == {"bought.axe": -0.5, "bought.bow": 1}


def test_runs_numbered_differently_are_refused():
    run = winning(0.5, 10)
    with pytest.raises(RunError, match="numbered"):
        compared(run, replace(run, frame=run.frame[1:]))


def test_each_variant_meets_its_own_baseline_and_is_read_once():
    many = [variant(f"v{number}", "base") for number in range(1, 9)]
    study = study_of(variant("base"), *many, variant("child", "v3"))
    sources = {(each.name, "random"): winning(0.5 + n / 100, 100) for n, each in enumerate(study.variants)}
    sources["child", "search"] = winning(0.5, 100)
    results = analysed(study, sources, workers=2)
    seat = results.differences_frame.query("metric == 'win_rate_seat' and subject == '1'")
    assert list(seat["baseline"]) == ["base"] * 8 + ["v3"]
    assert list(seat["difference"]) == approx([0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.07, 0.08, 0.06])
    ties = results.findings_frame.query("metric == 'tie_rate'")
    assert list(zip(ties["variant"], ties["bots"], strict=True)) == list(sources)
    assert {name for (name, _), run in sources.items() if run.batches_read != 1} == {"base", "v3"}


def test_one_variant_has_no_differences():
    results = analysed(study_of(variant("base")), {("base", "random"): winning(0.5, 10)})
    assert results.differences_frame.empty
    assert list(results.differences_frame) == DIFFERENCE_COLUMNS
    assert not disagreements(results.findings)


def test_rankings_and_disagreements_leave_out_mixed_line_ups_and_thin_evidence():
    sources = {
        ("base", "random"): winning(0.5),
        ("base", "heuristic"): winning(0.6),
        ("base", "search"): winning(0.03, games=3),
        ("fixed", "random"): winning(0.52),
        ("fixed", "heuristic"): winning(0.53),
        ("fixed", "search,random"): winning(0.9, bots=("search", "random")),
    }
    found = analysed(study_of(variant("base"), variant("fixed", "base")), sources).findings
    ranked = ranking(found)
    assert [[row.variant, str(row.bots)] for row in ranked] == [["fixed", "heuristic"], ["base", "heuristic"]]
    assert [row.estimate for row in ranked] == approx([0.03, 0.1])
    apart = disagreements(found)
    assert {(one.variant, str(one.bots), str(other.bots)) for one, other in apart} == {("base", "random", "heuristic")}
    assert [other.estimate - one.estimate for one, other in apart if one.subject == "1"] == approx([0.1, 0.1])


def test_groups_tell_games_apart_however_wide_their_columns():
    columns = list(np.random.default_rng(1).choice([-(2**30), 2**30], size=(6, 500)))
    groups = Groups.by(columns)
    assert all((column[groups.members][groups.of_game] == column).all() for column in columns)
    assert len(groups.sizes) == 64


def test_a_clear_rise_in_imbalance_is_not_blurred_by_a_seat_that_was_nearly_the_worst():
    def run(*wins):
        return Stored(plain(3), table(plain(3), np.eye(3)[np.repeat([0, 1, 2], wins)]))

    change = moved(run(7600, 6400, 6000), run(8600, 5400, 6000))["imbalance", ""]
    assert change.difference == approx(0.05)
    assert 0.04 < change.low < 0.05 < change.high < 0.06
