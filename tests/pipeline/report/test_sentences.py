"""What the report says, against games whose numbers are known."""

import re
import shlex
from functools import partial

import numpy as np
import pytest

from evenhand.report import Extras, charts, comparison, headlines, words
from evenhand.report.compose import compose
from evenhand.report.document import Command, Sentence
from evenhand.report.drawing.canvas import Label
from evenhand.report.drawing.frame import NARROW
from evenhand_kernels import Names
from tests.pipeline.analysis.tables import Stored, table
from tests.pipeline.report import studies
from tests.pipeline.report.studies import dice, game, results, together, won_by


def sections(found):
    return {section.title: section.blocks for section in compose(found, Extras(target="my.py")).sections}


def said(found, title):
    return " ".join(block.text for block in sections(found)[title] if isinstance(block, Sentence))


def one_line_up(stored, bots="random"):
    return results(game(), {("baseline", bots): stored})


def test_an_unfair_seat_comes_first_with_its_bots_and_games():
    assert headlines(studies.small()) == [
        "With 2 players, seat 1 wins too often (60.0% of its games, where 50.0% is fair), and seat 2 wins too seldom "
        "(40.0%). That rests on random bots alone, "
        "and better play may change it. To check with a bot that teaches itself the game by practice, run: "
        "`evenhand report dice --bots learned` (random bots, 1,000 games)",
        "A typical game lasts 1 turn. No game ended level on score. (random bots, 1,000 games)",
    ]


def test_a_fair_game_is_called_fair():
    first = headlines(one_line_up(won_by(10_100, 9_900)))[0]
    assert "every seat wins within 2 points of its fair share. At the furthest, seat 1 wins 50.5%" in first


def test_too_few_games_is_undecided_and_says_how_many_are_needed():
    found = one_line_up(won_by(55, 45))
    needed = found.findings_frame[found.findings_frame.metric == "games_to_settle"].estimate.max()
    assert "too few games to tell whether every seat is within 2 points" in headlines(found)[0]
    assert f"About {needed:,.0f} games would settle it." in headlines(found)[0]


@pytest.mark.parametrize(("scale", "disagree"), [(100, True), (1, False)])
def test_bots_disagree_only_beyond_their_intervals(scale, disagree):
    runs = {"random": won_by(50 * scale, 50 * scale), "heuristic": won_by(60 * scale, 40 * scale)}
    found = results(game(), {("baseline", bots): stored for bots, stored in runs.items()})
    claim = "seat 1 wins 50.0% with random bots, but 60.0% with heuristic bots"
    assert (claim in " ".join(headlines(found))) == disagree
    assert ("No win rate here is shown to depend" in said(found, "Who wins")) != disagree


def test_a_comparison_names_the_fairest_variant_and_what_moved():
    found = results(game(), {("baseline", "random"): won_by(6000, 4000), ("Even", "random"): won_by(5000, 5000)})
    text = " ".join(headlines(found))
    assert "“Even” comes closest to fair: its worst win rate is 0.0 points off, against 10.0 points in the base" in text
    assert "Against the baseline, “Even” lowers the largest gap from fair by 10.0 points." in text
    table = comparison(found)
    assert table.rows[0][:7] == ["1", "Even", "largest gap from fair", "random", "10.0", "0.0 seat 1, fair", "−10.0"]
    assert table.rows[0][8:] == ["matters", "10,000"]
    assert [row[1] for row in table.rows if row[0]] == ["Even", "baseline"]


def test_the_best_variant_is_sought_among_those_for_the_same_players():
    runs = {"baseline": won_by(700, 300), "Better": won_by(600, 400), "3 players": won_by(300, 300, 300)}
    found = results(game(), {(name, "random"): stored for name, stored in runs.items()})
    assert "Of 2 variants for 2 players, “Better” comes closest to fair" in headlines(found)[1]
    assert comparison(found).rows[0][1] == "3 players"
    across = next(chart for chart in charts(found) if chart.name == "wins-by-seat-and-variant")
    assert across.figure().axes[0].lines[0].get_xdata() == pytest.approx([0.2, 0.1, 0])  # seat 1, from each fair share


def test_capped_games_are_a_headline():
    found = one_line_up(won_by(500, 500, end=np.where(np.arange(1000) < 3, 2, 0)))
    assert any("0.3% of games (3) did not end by themselves" in each for each in headlines(found))


def test_ties_are_told_by_step():
    found = studies.hostile().findings_frame
    baseline = found[(found.variant == studies.HOSTILE[0]) & (found.bots == "random")].set_index(["metric", "subject"])
    settled, shared = (baseline.estimate["tie_break_rate", step] for step in ("../up", "shared"))
    text = said(studies.hostile(), "Ties")
    assert f"{settled + shared:.1%} of games end level on score. Of all games, {settled:.1%} are settled by" in text
    assert f"{shared:.1%} end in a shared win" in text


def test_a_team_that_keeps_its_seats_is_one_headline():
    assert [each.split(" wins")[0] for each in headlines(studies.teams())[:-1]] == ["With 4 players, the wolves team"]


def test_a_study_with_only_a_mixed_line_up_gets_a_full_report():
    found = one_line_up(dice(game(), 3, bots=("search", "random")), "search,random,random")
    assert {"Who wins", "Ties", "Game length", "Skill against luck"} <= sections(found).keys()
    rate = found.findings_frame.query("metric == 'win_rate_bot' and subject == 'search'").estimate.item()
    assert headlines(found)[0].startswith(f"Against 2 random bots, a search bot wins {rate:.1%}")


def test_restricted_play_is_apart_from_the_ladder():
    found = {chart.name: chart for chart in charts(studies.hostile())}
    assert found["ladder-of-bots"].rows.Row[0] == "heuristic against 2 random"
    assert found["worth-of-actions"].rows.Row[0] == "heuristic without “<b>”"
    assert found["worth-of-actions"].title.startswith("Doing without “<b>” costs games")
    assert set(found["wins-by-seat"].rows.Panel) == {"random bots", "heuristic bots"}


def test_one_side_leaves_out_what_does_not_apply():
    found = studies.cooperative()
    assert not {"Who wins", "Ties", "Skill against luck"} & sections(found).keys()
    assert "with heuristic bots, 40.0% of games are won. The figure is 10.0% with random bots." in headlines(found)[0]
    assert "lose 60.0% of games by “flood” (the island sank)" in headlines(found)[1]
    assert "fair" not in " ".join(headlines(found))


@pytest.mark.parametrize(("target", "tag"), [(None, "Wins"), (0.2, "Too easy"), (0.6, "Too hard")])
def test_one_side_is_judged_only_against_a_target(target, tag):
    assert compose(studies.cooperative(target), Extras()).headlines[0].tag == tag


@pytest.mark.parametrize("order", [1, -1])
def test_a_game_for_one_or_more_gets_both_kinds_of_section(order):
    runs = [(("players=2", "random"), won_by(600, 400)), (("players=1", "random"), together(1, 250))]
    found = results(game(), dict(runs[::order]))
    assert "seat 1 wins 60.0%" in said(found, "Who wins")
    assert "25.0% of games are won" in said(found, "Winning and losing")
    assert {"players=1", "players=2"} == {
        cell.split()[0] for row in comparison(found).rows for cell in row if "=" in cell
    }


def test_the_broken_card_ranks_first_among_500():
    blocks, text = sections(studies.many_cards())["Cards"], said(studies.many_cards(), "Cards")
    ranking = next(chart for chart in charts(studies.many_cards()) if chart.name == "card-worth")
    assert [row.label for row in ranking.plot.rows if row.cells][::19] == ["card 0", studies.LONG]
    assert "“card 0” (30.0 points of win rate above cards of like cost) is too strong" in text
    assert "seldom taken when offered: “card 498” (0.1%)." in text and "or drew them: “card 499”." in text
    [command] = [shlex.split(block.text) for block in blocks if isinstance(block, Command)]
    assert command[:2] == ["evenhand", "cards"]
    assert len(blocks[-1].rows) == 500


@pytest.mark.parametrize(
    ("rate", "text"),
    [(0, "0%"), (0.382, "38.2%"), (0.0003, "0.03%"), (1e-7, "0.00001%"), (0.9997, "99.97%"), (1, "100%")],
)
def test_rare_is_not_never_and_common_is_not_always(rate, text):
    assert words.percent(rate) == text


def nobody_wins():
    shape = studies.layout(game(), 2)
    return Stored(shape, table(shape, np.zeros((5, 2))))


def few(games, seed):
    played = game(steps=["older"], roles=Names("lion", "gnu", "owl"))
    tables = {"random": (), "search": (), "search,random": ("search", "random")}
    runs = {
        (name, text): dice(played, 2, games, seed + len(name + text), cards=("axe", "bow", "cup"), bots=bots)
        for name in ("baseline", "other")
        for text, bots in tables.items()
    }
    return results(played, runs, tolerance=0)


@pytest.mark.parametrize(
    "make",
    [
        *(partial(few, games, seed) for games in (1, 3) for seed in range(3)),
        lambda: one_line_up(nobody_wins()),
        lambda: one_line_up(won_by(9, 0)),
        lambda: results(game(cooperative=True), {("baseline", "random"): together(2, 1000)}, target_win_rate=0.5),
    ],
)
def test_few_or_odd_games_still_make_sense(make):
    document = compose(make(), Extras())
    drawn = [chart.canvas(NARROW).items for chart in document.charts]
    text = f"{document} {[item.text for items in drawn for item in items if isinstance(item, Label)]}"
    assert not re.search(r"\b(nan|inf|None|1 games)\b", text)


def test_a_strategys_name_gets_the_article_that_is_spoken():
    for phrase in ("an engine", "an honest", "a hoarder", "a uniform", "a random"):
        assert words.with_article(phrase.split()[1]) == phrase
