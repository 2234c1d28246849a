"""Cards that are worth more together than apart: every pair is screened on one set of games, and tried on another."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand.analysis.cards.means import ROUND, Means
from evenhand.analysis.cards.records import Screening, Synergy
from evenhand.analysis.intervals import Floats, critical
from evenhand.conducting.cards.trial_plan import NO_MEASURE, TrialPlan, came_about, design_of, gains, whole_rounds
from evenhand.metagame.building import PRACTICE_DECKS, Builder
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import ALWAYS, DRAWN, HELD_BITS, Experiment, Pair, Trials

MOST_TRIED = 8  # at once
LEAST_Z_SCORE = 2
FEWEST_TOGETHER = 20  # trials
STAGES = 3  # by how many cards the seat has had. A card does less later, whatever came before it
FIRST_GAMES, MOST_GAMES = 5 * ROUND, 500 * ROUND  # for a pair that was asked about


def screened(plan: TrialPlan, trials: Trials, may_share: Any, games: int, rounds: int) -> Screening:
    """The likeliest pairs are tried on `games` more, in up to so many rounds while those keep finding combos."""
    gain, error = _contrasts(plan, trials)
    is_told = np.triu(may_share, 1) & np.isfinite(error)
    z_scores, highest = np.where(is_told, gain / error, 0), np.where(is_told, gain + critical() * error, -np.inf)
    order = (divmod(int(place), len(gain)) for place in np.argsort(-z_scores, axis=None, kind="stable"))
    likely = [pair for pair in order if z_scores[pair] > LEAST_Z_SCORE][: MOST_TRIED * rounds]
    shown, tried, start = list[Synergy](), 0, whole_rounds(trials.games)
    while batch := likely[tried : tried + MOST_TRIED]:
        means, before = _means(plan, batch, _trials(plan, batch, range(start, start + games))), len(shown)
        for pair, estimate, strict in zip(batch, means.estimates(), means.estimates(len(likely)), strict=True):
            highest[pair] = -np.inf if strict.low > 0 else estimate.high if estimate.is_known else highest[pair]
            shown += [Synergy(_named(plan, pair), estimate)] * (strict.low > 0)
        tried += len(batch)
        if len(shown) == before:
            break
    shown.sort(key=lambda each: -each.gain.value)
    return Screening(shown, int(np.triu(may_share, 1).sum()), int(is_told.sum()), max(float(highest.max()), 0))


def tested(plan: TrialPlan, pair: tuple[int, int], precision: float, games: int | None) -> Synergy:
    """Whatever it comes to. In a game of decks, it is played in random decks that hold both."""
    match, names = plan.match, _named(plan, pair)
    if match.game.decks:
        builder = Builder.of(match)
        if not builder.may_share[pair]:
            raise InputError(f"No deck may hold both '{names[0]}' and '{names[1]}', so they cannot be tried together.")
        decks = builder.at_random(PRACTICE_DECKS, np.random.default_rng([match.seed, *pair]), pair)
        plan = TrialPlan.of(builder.dealing(match, decks), plan.runner)
    played = games or FIRST_GAMES
    rows = _trials(plan, [pair], range(played))
    while not games and played < MOST_GAMES and len(rows):
        growth = float(np.nan_to_num(_means(plan, [pair], rows).reach(among_batches=True)[0] / precision, nan=2)) ** 2
        if growth <= 1:
            break
        more = range(played, played := min(whole_rounds(played * min(1.1 * growth, 10)), MOST_GAMES))
        rows = np.concatenate([rows, _trials(plan, [pair], more)])
    if not (gain := _means(plan, [pair], rows).estimates()[0]).is_known:
        raise InputError(f"In {played:,} games, a seat too seldom had both '{names[0]}' and '{names[1]}' to tell.")
    return Synergy(names, gain)


def with_built_decks(plan: TrialPlan) -> TrialPlan:
    """Cards that share no listed deck may yet share one that a player builds."""
    built = Builder.of(plan.match).for_practice(replace(plan.match, weights={}))
    return TrialPlan.of(plan.runner.weights.ready(built), plan.runner)


def may_share(plan: TrialPlan) -> Any:
    is_met = plan.measures[:, 0] != NO_MEASURE
    return Builder.of(plan.match).may_share if plan.match.game.decks else is_met[:, None] & is_met


def _contrasts(plan: TrialPlan, trials: Trials) -> tuple[Floats, Floats]:
    """By card and card: how much more either gained when the seat already had the other, and the standard error."""
    judged, cards = plan.judged(trials.rows), len(plan.measures)
    rows, held = trials.rows[judged], trials.held[judged]
    second, gained, had = rows["card"].astype(np.int64), gains(rows), np.bitwise_count(held).sum(axis=(1, 2))
    cuts = np.quantile(had, np.arange(1, STAGES) / STAGES) if len(had) else []
    groups = second * STAGES + np.searchsorted(cuts, had)
    sizes = np.bincount(groups, minlength=cards * STAGES)
    residuals = gained - (np.bincount(groups, gained, len(sizes)) / np.maximum(sizes, 1))[groups]
    variance = np.bincount(second, residuals**2, cards) / np.maximum(np.bincount(second, minlength=cards), 1)
    variance = np.maximum(variance, residuals.var() / 4 if len(rows) else 0) + 1e-4  # one may add nothing by itself
    sums, weights, together = (np.zeros((cards, cards)) for _ in range(3))
    for first in range(cards):
        has = held[:, int(plan.measures[first, 1] == DRAWN), first // HELD_BITS] >> first % HELD_BITS & 1 == 1
        both = np.bincount(groups[has], minlength=len(sizes))
        weights[first] = (both * (1 - both / np.maximum(sizes, 1))).reshape(cards, STAGES).sum(axis=1) / variance
        sums[first] = np.bincount(second[has], residuals[has], cards) / variance
        together[first] = both.reshape(cards, STAGES).sum(axis=1)
    weights += weights.T.copy()
    is_told = (together + together.T >= FEWEST_TOGETHER) & (weights > 0)
    weights = np.where(is_told, weights, np.nan)
    return (sums + sums.T) / weights, np.where(is_told, weights**-0.5, math.inf)


def _trials(plan: TrialPlan, pairs: Sequence[tuple[int, int]], games: range) -> Any:
    """Each trial plays all four ways: with both cards, with either, and with neither. Either card may come first."""
    ways, rates = plan.measures[:, 1].tolist(), plan.rates()
    ordered = [each for pair in pairs for each in (pair, pair[::-1])]
    tried = tuple(Pair(a, ways[a], b, ways[b], int(rates[ways[a], a] * ALWAYS)) for a, b in ordered)
    return plan.runner.trials(Experiment(plan.match, design_of(rates * 0)._replace(pairs=tried)), games).rows


def _means(plan: TrialPlan, pairs: Sequence[tuple[int, int]], rows: Any) -> Means:
    with_second, without = rows[0::2], rows[1::2]
    kept = came_about(with_second) & came_about(without) & plan.judged(with_second)
    values, rows = (gains(with_second) - gains(without))[kept], with_second[kept]
    return Means.of(values, rows["pair"] // 2, len(pairs), rows["game"], plan.match.line_up.learns)


def _named(plan: TrialPlan, pair: tuple[int, int]) -> tuple[str, str]:
    names = list(plan.match.game.cards)
    return names[pair[0]], names[pair[1]]
