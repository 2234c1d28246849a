"""Looks inside a sample of a study's games. Its size is counted in work, so that a seed gives one report."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from evenhand.analysis.inside.records import Board, Inside
from evenhand.analysis.inside.timeline import Sample, curves_in, supplies_in
from evenhand.analysis.inside.usage import cards_in_play, choices_in, squares_used
from evenhand.analysis.line_ups import counted, strongest_first
from evenhand.analysis.metrics import WEAKER
from evenhand.analysis.results import Difference, Finding, Results
from evenhand.conducting.inside.forks import Forker
from evenhand.conducting.inside.stakes import decisions_tried, options_that_stand_out, stakes_of, worth_of_squares
from evenhand.conducting.inside.suspense import suspense_in
from evenhand.conducting.playing import Runner
from evenhand.remembering import remembered
from evenhand.runs import Workers
from evenhand.study import Study
from evenhand_kernels.facade import GAMES_A_TURN, LEARNERS, LineUp, Match, Stop, ensure_checked, work_of, work_to_follow

MOST_VARIANTS = 8  # of more, only the baseline is looked into
# The work of the playouts, against that of the run's own games. A short course's report spends little on those.
SHARE, SHORT_COURSE_SHARE, LEAST_WORK, LEAST_PLAIN_WORK, MOST_PLAYOUTS = 0.1, 1.0, 0.3e9, 1.5e9, 80_000
FOLLOWING_WORK = 0.4e9  # of all the sample's games
FEWEST_GAMES, USUAL_GAMES, MOST_GAMES, TIMELINE_GAMES = 12, 64, 600, 1000
LONGEST_FORK = 20  # times the sample's longest game


def with_insides(results: Results, runner: Runner) -> Results:
    study = results.study
    if study.is_about_cards or runner.debug or not (bots := _line_up(results)):
        return results
    variants = study.variants if len(study.variants) <= MOST_VARIANTS else [study.baseline]
    repeating = {row.variant for row in results.findings if (row.bots, row.metric) == (bots, "distinct_games")}
    insides = {
        each.name: inside_of(runner.match(study, each, bots), each.games[bots], runner.workers)
        for each in variants
        if bots in each.games and not repeating & {each.name, study.baseline.name}  # copies of a game are no sample
    }
    findings, differences = [*results.findings], [*results.differences]
    for name, inside in insides.items():
        variant = study.variant_named(name)
        old = insides.get(variant.baseline or "")
        before = {each.metric: each.estimate for each in old.headline_figures} if old else {}
        for metric, _, (value, low, high, games) in inside.headline_figures:
            findings.append(Finding(name, variant.players, bots, metric, "", value, low, high, games))
            if (was := before.get(metric)) and variant.baseline and old and old.unit == inside.unit:
                change = value - was.value
                below, above = (
                    math.hypot(value - low, was.high - was.value),
                    math.hypot(high - value, was.value - was.low),
                )
                figures = change, change - below, change + above, games
                differences.append(Difference(variant.baseline, name, bots, metric, "", *figures))
    return replace(results, findings=findings, differences=differences, insides=insides)


def inside_of(match: Match, games: int, workers: Workers) -> Inside:
    """`games` is the size of the run that it goes with."""
    look = partial(_look_inside, match, games, workers.count)
    return remembered(("inside", match.id, games), partial(workers.on_this_machine, look))


def timeline_of(study: Study, runner: Runner) -> pd.DataFrame:
    """Of the line-ups that were asked for, or else of the skilled one."""
    frames = {}
    for variant in study.variants:
        line_ups = [bots for bots in variant.games if bots not in variant.only_charted and not bots[0].stage]
        if study.strongest_decides:
            line_ups = [max(line_ups, key=lambda bots: (not bots.searches, not bots.is_mixed, bots.skill))]
        for bots in line_ups or variant.games:
            ensure_checked([Match(variant.game, variant.options, bots, study.seed)])
            games = range(min(variant.games[bots], TIMELINE_GAMES) if bots in variant.unsized else variant.games[bots])
            sample = runner.workers.on_this_machine(partial(_sample, runner.match(study, variant, bots), games))
            frames[variant.name, str(bots)] = sample.timeline
    return pd.concat(frames, names=["variant", "bots", None]).droplevel(2)


def _line_up(results: Results) -> LineUp | None:
    """The strongest that is quick enough."""
    rows = [row for row in counted(results).findings if row.variant == results.study.baseline.name]
    weaker = {row.bots for row in rows if row.metric == WEAKER}
    ordered = strongest_first(results, dict.fromkeys(row.bots for row in rows))
    return min(ordered, key=lambda bots: (bots.is_mixed, bots.searches, bots in weaker), default=None)


def _look_inside(match: Match, games: int, threads: int, stop: Stop) -> Inside:
    cost, share = work_of(match), SHORT_COURSE_SHARE if match.line_up[0].short else SHARE
    least = (LEAST_PLAIN_WORK if match.is_plain else LEAST_WORK) / cost
    playouts = int(min(max(games * share, least), MOST_PLAYOUTS))
    sample = _sample(match, _games_to_follow(match, games, cost), stop)
    courses = sample.courses
    longest = max(course.choices[-1].decision if course.choices else 0 for course in courses)
    forker = Forker(match, LONGEST_FORK * (longest + len(sample.going) + 50), threads, stop)
    choices, boards = choices_in(courses), []
    weights = {
        each.verb: math.sqrt(each.per_game.value * (1 - each.forced.value) * each.options.value) for each in choices
    }
    open_choices = sum(map(bool, weights.values()))
    for place, choice in enumerate(choices):
        if weight := weights[choice.verb]:
            part = (3 * weight / sum(weights.values()) + 1 / open_choices) / 4
            tried = decisions_tried(courses, choice.verb, forker, int(part * playouts / 2))
            stakes = stakes_of(tried)
            always, never = options_that_stand_out(tried) if stakes.value > 0 else ([], [])
            choices[place] = choice._replace(stakes=stakes, always_right=always, never_right=never)
            if use := squares_used(courses, choice.verb):
                boards.append(Board(choice.verb, use, worth_of_squares(tried)))
    return Inside(
        match.line_up,
        len(courses),
        "round" if match.game.marks_rounds else "turn",
        match.layout.one_side,
        sample.going,
        curves_in(sample),
        supplies_in(sample),
        suspense_in(sample, forker, playouts // 2),
        choices,
        list(cards_in_play(courses)),
        boards,
    )


def _games_to_follow(match: Match, games: int, cost: float) -> range:
    """A few are spread out, so that every learner has its part."""
    work = cost + work_to_follow(match)
    affordable = FOLLOWING_WORK / work
    count = min(int(np.clip(max(affordable, min(3 * affordable, USUAL_GAMES)), FEWEST_GAMES, MOST_GAMES)), games)
    stride = max(min(GAMES_A_TURN * LEARNERS, games) // count, 1) if match.line_up.learns else 1
    return range(0, count * stride, stride)


def _sample(match: Match, games: Sequence[int], stop: Stop) -> Sample:
    courses = match.plain.courses(games, stop)
    rows = {name: column[list(games)] for name, column in match.play(0, games[-1] + 1, stop).items()}
    return Sample(courses, rows, match.layout)
