"""What the report says of a learned bot, and what it keeps that bot's stages and failures out of."""

import numpy as np
import pytest

from evenhand.analysis import Standings, counted, unfair_runs
from evenhand.report import Extras, charts, comparison, headlines, opening
from evenhand.report.compose import answered, compose
from evenhand.report.document import Sentence
from evenhand.report.facts import Facts
from evenhand.report.html import overview
from tests.pipeline.report import lessons, studies
from tests.pipeline.report.lessons import LEARNERS, climb, duel, lesson, meeting, results
from tests.pipeline.report.test_sentences import said, sections

HABITS = np.linspace(-0.06, 0.06, LEARNERS)


def tagged(found):
    return {sentence.tag: sentence.text for sentence in opening(found, Extras())}


def verdicts(found):
    [climbs] = Facts(found).climbs.values()
    return {each.verdict for each in climbs}


@pytest.mark.parametrize(
    ("runs", "verdict", "tag"),
    [
        (lambda: climb(0.5, 0.52, 0.55, 0.56, 0.56), "settled", "Settled"),
        (lambda: climb(0.5, 0.52, 0.55, 0.56, 0.56, games=960), "not shown", "May still move"),
        (lambda: climb(0.5, 0.52, 0.55, 0.56, 0.61), "moving", "Still moving"),
        (lambda: climb(0.5, 0.5, 0.5, 0.5 + HABITS, 0.5 + HABITS), "settled", "Settled"),
        (lambda: climb(0.5, 0.5, 0.5, 0.5 + HABITS, 0.5 - HABITS), "not shown", "May still move"),
        (lambda: climb(0.5, 0.5, 0.5, 0.56, 0.56) | {"search": duel(0.56)}, "settled", "Settled"),
        (lambda: climb(0.5, 0.5, 0.5, 0.56, 0.56) | {"search": duel(0.56, 500, seed=1)}, "not shown", "May still move"),
        (lambda: climb(0.5, 0.5, 0.5, 0.56, 0.56) | {"search": duel(0.65, 2000)}, "moving", "Still moving"),
    ],
    ids=[
        "still",
        "few games",
        "rising",
        "kept habits",
        "new habits",
        "search agrees",
        "little search",
        "search differs",
    ],
)
def test_a_rate_has_settled_only_if_it_is_shown_not_to_move(runs, verdict, tag):
    found = results(runs())
    assert verdicts(found) == {verdict}
    assert tag in tagged(found)


def test_a_rate_that_moves_by_just_over_the_tolerance_is_seldom_called_settled():
    def verdict(seed):
        habits = np.random.default_rng(seed).normal(0.5, 0.02, (2, LEARNERS))
        last, finished = (
            duel(habits[0], 9600, LEARNERS, seed=seed),
            duel(habits[1] + 0.021, 9600, LEARNERS, seed=seed + 99),
        )
        return verdicts(results({"learned:stage=3": last, "learned": finished}))

    assert sum(verdict(seed) == {"settled"} for seed in range(40)) <= 2


def test_the_chart_of_skill_runs_from_random_to_search():
    chart = next(each for each in charts(lessons.crowded()) if each.name == "wins-by-role-and-skill")
    steps = ["random", "heuristic", "stage 1", "stage 2", "stage 3", "learned", "search"]
    assert [step.label for step in chart.plot.steps] == steps
    assert list(chart.rows.Row.unique()) == steps
    assert "after 500, 2,000 and 4,000 games" in chart.subtitle


def test_stages_and_unasked_random_play_show_only_in_the_charts_of_skill():
    found = results(climb(0.7, 0.7, 0.7, 0.5, 0.5))
    assert list(tagged(found))[:2] == ["Fair", "Settled"] and "Bots disagree" not in tagged(found)
    assert not unfair_runs(counted(found).findings)
    assert list(map(str, Standings(found).judges)) == ["learned"]
    others = (chart for chart in charts(found) if not chart.name.endswith("skill"))
    assert not any("stage" in chart.basis or "random" in chart.basis for chart in others)
    assert compose(found, Extras()).subtitle.endswith("192,000 games played by bots")


def test_the_strongest_bot_speaks_first_even_if_only_a_weaker_one_is_unfair():
    found = results(climb(0.7, 0.7, 0.7, 0.5, 0.5), asked_for_random=True)
    assert headlines(found)[0].startswith("With 2 players and learned bots, every seat is fair. With random bots, seat")
    assert [str(row.bots) for row in unfair_runs(counted(found).findings)] == ["random"]


@pytest.mark.parametrize(
    ("against_search", "against_heuristic", "order"),
    [
        (None, 0.7, "search learned heuristic"),
        (0.505, 0.7, "search learned heuristic"),
        (0.6, 0.7, "learned search heuristic"),
        (0.4, 0.3, "search heuristic learned"),
    ],
)
def test_a_bot_never_leads_one_that_beats_it(against_search, against_heuristic, order):
    runs = {"heuristic": duel(0.5, 960), "search": duel(0.5, 960), **climb(0.5, 0.5, 0.5, 0.5, 0.5, games=960)}
    if against_search:
        runs["learned,search"] = meeting("learned", "search", against_search)
    found = results(runs, lesson({"random": 0.8, "heuristic": against_heuristic}))
    assert " ".join(map(str, Facts(found).strongest_first)) == order
    assert ("heuristic bots beat the learned ones" in " ".join(headlines(found))) == (against_heuristic < 0.5)


def test_learners_that_stay_apart_are_the_finding():
    found = results(climb(0.5, 0.5, 0.5, 0.5 + HABITS, 0.5 + HABITS))
    assert tagged(found)["Habits"].startswith("Balance depends on the table's habits: 8 learners")
    assert tagged(found)["Undecided"].endswith("More games would not settle it, as the learners differ.")
    assert "Habits" not in tagged(results(climb(0.5, 0.5, 0.5, 0.5, 0.5, games=960)))
    assert tagged(lessons.cooperative())["Habits"].startswith("Difficulty depends")


def test_it_says_what_the_bot_does_more_and_less():
    found = results(climb(0.5, 0.5, 0.5, 0.5, 0.5, games=960))
    text = said(found, "What the bot learnt")
    assert "more than random play: “bid” (raise the stake) in 80.0% of its chances, against 50.0%." in text
    assert "less than random play: “wait” in 10.0%" in text
    assert "swap" not in text and "rare" not in text
    assert sections(found)["What the bot learnt"][-1].items == ["Length in turns: 30.5 on average, against 20.5."]


def test_a_bot_that_failed_to_learn_gives_no_verdict():
    found = lessons.failed()
    first, second, *_ = headlines(found)
    assert first.startswith("The learned bot failed to learn") and "No other bot played 1 variant" in first
    assert "every seat wins within" in second and "random bots alone" in second and "--bots learned" not in second
    assert verdicts(found) == {""} and not unfair_runs(counted(found).findings)
    assert "70" not in " ".join([*headlines(found), *(chart.title for chart in charts(found))])
    assert "learned" not in str(comparison(found).rows)
    assert "learning-curve" in {chart.name for chart in charts(found)}


def test_a_failed_bot_with_nobody_beside_it_is_not_taken_for_draws():
    run = {"learned": duel(0.7, 960, LEARNERS)}
    found = results(run, lesson(has_learnt=False), variants={"Other": run})
    assert next(iter(tagged(found))) == "Did not learn" and not {"Fair", "Unfair"} & {*tagged(found)}
    assert "no verdict, as the bot failed to learn" in said(found, "Who wins")
    assert not any("drawn" in chart.title for chart in charts(found))


def test_random_play_alone_comes_with_a_command_that_the_game_allows():
    first = opening(studies.small(), Extras(command="evenhand report reports/a --out b"))[0]
    assert first.command == "evenhand report reports/a --out b --bots learned"
    [answer] = answered(Facts(studies.small()), [Sentence("Add a lion.")])
    assert not answer.command and answer.text.endswith("try --bots learned.")


def test_the_overview_lists_a_report_from_before_findings_had_commands():
    headline = {"text": "It is fair.", "basis": "", "tone": "good", "tag": "Fair"}
    assert b"It is fair." in overview({"old": {"title": "Old", "subtitle": "", "headlines": [headline]}})
