"""Which of many steps are worth learning. Each is played with the weights of the rules as they are."""

from collections.abc import Mapping, Sequence

import numpy as np

from evenhand.analysis import BALANCE_METRICS, workflow
from evenhand.analysis.sums import Key
from evenhand.runs import School, play_unstored
from evenhand.study import Study
from evenhand.tuning.settings import matches_with
from evenhand.tuning.trials import sums_of
from evenhand_kernels.facade import Match, Value, ensure_checked

MOST_GAMES = 20_000
TIES, TURNS = ("tie_rate", ""), ("mean", "turns")


def by_effect(changes: Sequence[Mapping[str, Value]], plain: Study, school: School) -> list[int]:
    """The places of the changes, in turn by what they do to win rates, to ties and to length, the largest first."""
    apart = workflow.on_fresh_seed(plain)  # so that the games which are reported have no say in what is reported
    sizes = [min(games, MOST_GAMES) for each in plain.variants for games in each.games.values()]
    usual, *changed = (matches_with(each, apart) for each in ({}, *changes))
    ensure_checked([match for matches in (usual, *changed) for match in matches])
    effects = np.zeros((len(changes), 3))
    for setting, (old, games) in enumerate(zip(usual, sizes, strict=True)):
        before = _figures(old, old, games, school)
        for place, matches in enumerate(changed):
            after = _figures(matches[setting], old, games, school)
            moves = {key: abs(after.get(key, value) - value) for key, value in before.items()}
            ties, turns = moves.pop(TIES, 0), moves.pop(TURNS) / max(before[TURNS], 1)
            effects[place] = np.maximum(effects[place], [max(moves.values()), ties, turns])
    ranks = np.argsort(np.argsort(-effects, axis=0, kind="stable"), axis=0)
    best = np.where(effects > 0, ranks, len(changes)).min(axis=1)
    return sorted(range(len(changes)), key=lambda place: best[place])


def _figures(match: Match, learnt: Match, games: int, school: School) -> dict[Key, float]:
    played = play_unstored([(school.carried(match, learnt.options), range(games))], school.workers)
    sums = sums_of(match, games, (frame for _, frame in played))
    keys = [key for key in sums.seen() if key[0] in BALANCE_METRICS or key in (TIES, TURNS)]
    return dict(zip(keys, sums[keys].estimate.tolist(), strict=True))
