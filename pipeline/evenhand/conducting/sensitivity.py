"""Plays one step of each lever, on the same seeds as the rules as they are."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from evenhand.analysis import BALANCE_METRICS
from evenhand.analysis.sums import Key
from evenhand.conducting.playing import Runner, on_fresh_seed
from evenhand.conducting.results import require_learning, require_skill, results_of
from evenhand.runs import Workers, play_unstored
from evenhand.study import Study, with_variants
from evenhand.tuning.sensitivity import Sensitivity, Step, steps_of
from evenhand.tuning.settings import matches_with, unchanged
from evenhand.tuning.trials import sums_of
from evenhand_kernels.facade import Match, ensure_checked

MOST_STEPS_LEARNT = 16
MOST_GAMES = 20_000  # to screen a step with
TIES, TURNS = ("tie_rate", ""), ("mean", "turns")


def sensitivity(study: Study, levers: Sequence[str], data: Path, workers: Workers) -> Sensitivity:
    plain = unchanged(study)
    require_skill(plain)
    steps, untried = steps_of(levers, plain)
    runner, screened_out = Runner(plain, data, workers), []
    require_learning(plain, runner)
    if len(steps) > MOST_STEPS_LEARNT and any(bots.learns for each in plain.variants for bots in each.games):
        screened_out = _by_effect(steps, plain, runner)[MOST_STEPS_LEARNT:]
    steps = [step for step in steps if step not in screened_out]
    stepped = with_variants(plain, {str(step): {step.lever: step.value} for step in steps})
    # Named variants follow the unchanged ones, each at every [vary] value in turn.
    names = (each.name for each in stepped.variants[len(plain.variants) :])
    taken = dict(zip(names, (step for step in steps for _ in plain.variants), strict=True))
    return Sensitivity(results_of(stepped, data, workers), taken, untried, list(map(str, screened_out)))


def _by_effect(steps: Sequence[Step], plain: Study, runner: Runner) -> list[Step]:
    """In turn by what they do to win rates, to ties and to length, the largest first.

    Each is played with the weights of the rules as they are, to tell whether it is worth learning.
    """
    apart = on_fresh_seed(plain)  # so that the games which are reported have no say in what is reported
    sizes = [min(games, MOST_GAMES) for each in plain.variants for games in each.games.values()]
    usual, changed = matches_with({}, apart), [matches_with({step.lever: step.value}, apart) for step in steps]
    ensure_checked([match for matches in (usual, *changed) for match in matches])
    effects = np.zeros((len(steps), 3))
    for setting, (old, games) in enumerate(zip(usual, sizes, strict=True)):
        before = _figures(old, old, games, runner)
        for place, matches in enumerate(changed):
            after = _figures(matches[setting], old, games, runner)
            moves = {key: abs(after.get(key, value) - value) for key, value in before.items()}
            ties, turns = moves.pop(TIES, 0), moves.pop(TURNS) / max(before[TURNS], 1)
            effects[place] = np.maximum(effects[place], [max(moves.values()), ties, turns])
    ranks = np.argsort(np.argsort(-effects, axis=0, kind="stable"), axis=0)
    best = np.where(effects > 0, ranks, len(steps)).min(axis=1)
    return [steps[place] for place in np.argsort(best, kind="stable")]


def _figures(match: Match, learnt: Match, games: int, runner: Runner) -> dict[Key, float]:
    played = play_unstored([(runner.weights.carried(match, learnt.options), range(games))], runner.workers)
    sums = sums_of(match, (frame for _, frame in played))
    keys = [key for key in sums.seen() if key[0] in BALANCE_METRICS or key in (TIES, TURNS)]
    return dict(zip(keys, sums[keys].estimate.tolist(), strict=True))
