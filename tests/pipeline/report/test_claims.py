"""Draws, player counts and false alarms, on made-up games whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from evenhand.analysis import Standings
from evenhand.report import charts, comparison, headlines
from tests.pipeline.analysis.tables import Stored, found, plain, table
from tests.pipeline.report.studies import won_by
from tests.pipeline.report.test_advice import compared
from tests.pipeline.report.test_sentences import one_line_up


def with_draws(first, second, nobody=0, shared=0):
    won = np.repeat([(1, 0), (0, 1), (0, 0), (1, 1)], [first, second, nobody, shared], axis=0)
    return Stored(plain(2), table(plain(2), won))


def test_draws_follow_the_verdict():
    assert headlines(one_line_up(with_draws(585, 288, 100, 27), "search"))[1] == (
        "With search bots, 12.7% of games are drawn: nobody wins 10.0%, and every side shares 2.7%. "
        "(search bots, 1,000 games)"
    )
    assert "1.0% of games are drawn: nobody wins them." in headlines(one_line_up(with_draws(600, 390, 10)))[-1]


def test_a_win_shared_by_only_some_sides_is_no_draw():
    rows = found(plain(3), table(plain(3), [(1, 1, 0), (1, 1, 1), (0, 0, 0), (1, 0, 0)]))
    assert (rows["draw_rate", ""].estimate, rows["no_winner_rate", ""].estimate) == (0.5, 0.25)


@pytest.mark.parametrize("how", ["nobody", "shared"])
@pytest.mark.parametrize(
    ("wins", "verdict"), [((0, 0), ""), ((1000, 0), ""), ((15_000, 15_000), "fair"), ((20_000, 5000), "unfair")]
)
def test_draws_make_no_game_fair(how, wins, verdict):
    results = one_line_up(with_draws(*wins, **{how: 100_000 - sum(wins)}))
    assert set(results.findings_frame.query("metric in ('imbalance', 'win_rate_seat')").verdict) == {verdict}
    assert ("no verdict on fairness" in headlines(results)[0]) == (not verdict)
    assert ("There is no verdict" in charts(results)[0].title) == (not verdict)


def test_a_variant_that_is_always_drawn_is_not_the_fairest():
    results = compared({"baseline": won_by(700, 300), "Dead": with_draws(0, 0, 1000), "Even": won_by(510, 490)})
    assert [row.variant for row in Standings(results).ranked] == ["Even", "baseline"]
    assert "In “Dead”, with random bots, 100% of games are drawn" in headlines(results)[1]


def test_a_gap_that_only_draws_have_shrunk_is_no_gain():
    results = compared({"baseline": won_by(7000, 3000), "Dull": with_draws(4200, 1800, 4000)})
    assert headlines(results)[1].startswith("No variant is shown to beat the baseline. Some have a smaller gap, but")


def test_a_baseline_that_is_always_drawn_is_beaten_by_nothing():
    results = compared({"baseline": with_draws(0, 0, 1000), "A": won_by(700, 300), "B": won_by(510, 490)})
    assert "no variant can be set against it. Of 2 variants, “B” comes closest" in headlines(results)[1]


def test_player_counts_are_ranked_by_the_share_of_what_is_fair():
    three, eight = won_by(38_600, 30_700, 30_700), won_by(16_875, *[11_875] * 7)  # 5.3 and 4.4 points too many
    results = compared({"baseline": three, "8 players": eight})
    ranked = Standings(results).ranked
    assert [row.variant for row in ranked] == ["baseline", "8 players"]
    assert [Standings(results).relative(row).estimate for row in ranked] == approx([0.158, 0.35])
    assert "off by 15.8% of the fair share, against 35.0% of the fair share in “8 players”" in headlines(results)[1]
    assert "lowers the largest gap" not in " ".join(headlines(results))
    change = results.differences_frame.query("metric == 'relative_imbalance'").iloc[0]
    assert (change.difference, change.verdict) == (approx(0.192), "matters")
    assert [row[1] for row in comparison(results).rows if row[0]] == ["baseline", "8 players"]


def test_a_lead_that_fresh_games_do_not_bear_out_is_no_advice():
    results = compared({"baseline": won_by(700, 300), "Lucky": won_by(510, 490)})
    [lead] = Standings(results).to_confirm
    again = lead._replace(metric="fresh_imbalance", difference=-0.01, low=-0.05, high=0.03)
    said = headlines(replace(results, differences=[*results.differences, again]))[1]
    assert said.startswith("No variant is confirmed to beat the baseline: “Lucky” led, but")
    assert "comes closest" not in said


def tossed(random, rate, games=2000):
    won = random.random(games) < rate
    return Stored(plain(2), table(plain(2), np.column_stack([won, ~won])))


def sweep(seed, last):
    """Eight variants that share no luck, all alike but for the last."""
    random = np.random.default_rng(seed)
    return compared({f"v{n}": tossed(random, rate) for n, rate in enumerate([0.62] * 7 + [last])})


def test_equal_variants_seldom_raise_an_alarm_and_a_real_gain_is_found():
    equal = [Standings(sweep(seed, 0.62)) for seed in range(20)]
    assert sum(not each.are_alike for each in equal) <= 1
    gains = [Standings(sweep(seed, 0.52)).favourites for seed in range(5)]
    assert [[lead.variant for lead in leads] for leads in gains] == [["v7"]] * 5
