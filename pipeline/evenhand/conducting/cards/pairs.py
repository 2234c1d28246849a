"""Cards that are worth more together than apart: every pair is screened on one set of games, and tried on another."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from evenhand.analysis.cards.means import ROUND, Means
from evenhand.analysis.cards.records import Screening, Synergy
from evenhand.analysis.intervals import Floats, critical
from evenhand.conducting.cards.trial_plan import NO_MEASURE, TrialPlan, came_about, design_of, gains, whole_rounds
from evenhand.metagame.building import PRACTICE_DECKS, Builder
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import ALWAYS, DRAWN, HELD_BITS, Experiment, Pair, Trials

BRIEF, THOROUGH = (4, 1), (20, 4)  # the most pairs in the heat, and in the final
Z_SCORE_FOR_A_HEAT, Z_SCORE_FOR_THE_FINAL, MOST_HEAT_GAMES = 2, 2.5, 4000
FEWEST_TOGETHER = 20  # trials
STAGES = 3  # by how many cards the seat has had. A card does less later, whatever came before it
FIRST_GAMES, MOST_GAMES = 5 * ROUND, 500 * ROUND  # for a pair that was asked about


def screened(plan: TrialPlan, trials: Trials, suspects: Sequence[str], tolerance: float, is_brief: bool) -> Screening:
    """The likeliest pairs get a heat, and the best of those a final on fresh games. Pairs of `suspects` go to that."""
    gain, error = _contrasts(plan, trials)
    shared, games = np.triu(_may_share(plan), 1), min(trials.games, MOST_HEAT_GAMES)
    is_told, (in_heat, in_final) = shared & np.isfinite(error), BRIEF if is_brief else THOROUGH
    start = whole_rounds(trials.games)

    def play(pairs: Sequence[tuple[int, int]], count: int) -> Means:
        """What it shows is pooled with what was known."""
        nonlocal start
        means = _means(plan, pairs, _trials(plan, pairs, range(start, start := start + whole_rounds(count))))
        for pair, value, reach in zip(pairs, means.values, means.reach(), strict=True):
            if np.isfinite(reach) and is_told[pair]:
                weights = np.array([error[pair], reach / critical()]) ** -2
                gain[pair], error[pair] = np.average([gain[pair], value], weights=weights), weights.sum() ** -0.5
        return means

    def likeliest(most: int, least_z_score: float) -> list[tuple[int, int]]:
        z_scores = np.where(is_told, gain / error, 0)
        order = (divmod(int(place), len(gain)) for place in np.argsort(-z_scores, axis=None, kind="stable")[:most])
        return [pair for pair in order if z_scores[pair] > least_z_score]

    if heat := likeliest(in_heat, Z_SCORE_FOR_A_HEAT):
        play(heat, games // 2)
    numbers = sorted(map(list(plan.match.game.cards).index, suspects))
    named = [pair for pair in combinations(numbers, 2) if shared[pair]][:in_final]
    final, shown = list(dict.fromkeys([*named, *likeliest(in_final, Z_SCORE_FOR_THE_FINAL)])), {}
    if final:
        means = play(final, games * in_final)
        found = zip(final, means.estimates(), means.estimates(len(final)), strict=True)
        # Beside one real combo, any two other cards seem to gain a little: what replaces them may be that combo.
        shown = {
            pair: Synergy(_named(plan, pair), gained)
            for pair, gained, strict in found
            if strict.low > 0 and gained.value > tolerance
        }
    highest = [gain[pair] + critical() * error[pair] for pair in map(tuple, np.argwhere(is_told)) if pair not in shown]
    best_first = sorted(shown.values(), key=lambda each: -each.gain.value)
    return Screening(best_first, int(shared.sum()), int(is_told.sum()), float(max(0, 0, *highest)))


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


def _may_share(plan: TrialPlan) -> Any:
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
