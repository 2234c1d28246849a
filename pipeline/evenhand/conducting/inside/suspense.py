"""When a game is decided: each of some games is played on many times from the ends of its steps."""

from typing import Any

import numpy as np

from evenhand.analysis.inside.estimates import FEWEST_GAMES, median, ratio
from evenhand.analysis.inside.records import SURE, Spread, Suspense
from evenhand.analysis.inside.timeline import Sample
from evenhand.conducting.inside.forks import Forker, mean_of
from evenhand_kernels.facade import Fork, new_forks

NO_HOPE, FAR_BEHIND = 0.05, 0.4  # the last is a part of a fair share
FEWEST_PLAYOUTS, MOST_PLAYOUTS, ENOUGH_GAMES = 16, 64, 64  # from each position; more games come before more of those
MOST_STEPS, LATER_STRIDE = 10, 1.3
FEWEST_FOR_A_PRIOR = 8


def suspense_in(sample: Sample, forker: Forker, playouts: int) -> Suspense | None:
    """Of games that one side wins, or of all if there is only one. None if they are too few, or too short to tell."""
    one_side, steps = sample.layout.one_side, _steps_tried(sample)
    games = np.flatnonzero(one_side | (sample.shares.max(axis=1) == 1))
    games = np.random.default_rng(0).permutation(games)  # so that any first few are of every learner
    points = np.cumsum((steps < sample.lengths[games, None]).sum(axis=1) + np.log2(np.diff(steps, prepend=0).mean()))
    games = games[points * FEWEST_PLAYOUTS <= playouts]
    if len(games) < FEWEST_GAMES or sample.last_step < 2:
        return None
    each = int(np.clip(playouts / max(points[:ENOUGH_GAMES][-1], 1), FEWEST_PLAYOUTS, MOST_PLAYOUTS))
    games = games[points[: len(games)] * each <= playouts]
    lengths, won = sample.lengths[games], sample.shares[games] == 1
    chances = _Chances(sample, forker, games, each)
    by_seat = np.repeat(won[:, None] * 1.0, len(steps), axis=1)  # by game, step and seat
    rows, columns = np.nonzero(steps < lengths[:, None])
    by_seat[rows, columns] = chances.at(rows, steps[columns])
    if not len(rows) or np.isnan(by_seat[rows, columns]).mean() > 0.5:
        return None
    by_seat = np.where(np.isnan(by_seat), mean_of(by_seat, axis=0), by_seat)
    raw = chances.of_the_result(np.arange(len(games)), by_seat)
    for column in range(len(steps)):
        going = rows[columns == column]
        by_seat[going, column] = _shrunk(by_seat[going, column], each)
    sure = chances.of_the_result(np.arange(len(games)), by_seat)
    behind = FAR_BEHIND / (2 if one_side else len(sample.layout.teams) or sample.layout.players)
    gone = np.logical_and.accumulate(by_seat[:, ::-1] < NO_HOPE, axis=1)[:, ::-1]
    hopeless = np.where(gone, lengths[:, None, None] - steps[:, None], 0).max(axis=1).clip(min=0) * ~won
    in_vain, shown = ratio(hopeless.sum(axis=1), (~won).sum(axis=1)), steps <= sample.last_step
    curve = (raw.mean(axis=0), *np.quantile(sure, [0.25, 0.75], axis=0))
    return Suspense(
        Spread(steps[shown].tolist(), *(each[shown].tolist() for each in curve)),
        median(_decided(chances, steps, sure, lengths)),
        ratio((sure.min(axis=1) <= behind) & won.any(axis=1), won.any(axis=1), is_a_rate=True),
        in_vain._replace(low=max(in_vain.low, 0)),
        float(np.quantile(sample.lengths, 0.5, method="inverted_cdf")),
    )


class _Chances:
    def __init__(self, sample: Sample, forker: Forker, games: Any, playouts: int) -> None:
        self.forker, self.playouts, self.indexes = forker, playouts, sample.rows["game_index"][games]
        self.winners, self.is_lost = sample.shares[games].argmax(axis=1), sample.shares[games].max(axis=1) == 0

    def at(self, games: Any, steps: Any) -> Any:
        """Each seat's, at the end of each step of each game, from what the eventual winner then knows."""
        forks = new_forks(len(games) * self.playouts)
        asked = np.column_stack([self.indexes[games], steps, self.winners[games]])
        forks[:, [Fork.game, Fork.step, Fork.seat]] = asked.repeat(self.playouts, axis=0)
        forks[:, Fork.luck] = self.forker.played + np.arange(len(forks))
        shares = self.forker.play(forks).shares
        return mean_of(shares.reshape(len(games), self.playouts, shares.shape[1]), axis=1)

    def of_the_result(self, games: Any, by_seat: Any) -> Any:
        """`by_seat` is by game, step and seat."""
        chances = by_seat[np.arange(len(games)), :, self.winners[games]]
        return np.where(self.is_lost[games, None], 1 - chances, chances)


def _steps_tried(sample: Sample) -> Any:
    steps = np.unique(np.linspace(1, sample.last_step, min(sample.last_step, MOST_STEPS)).round()).astype(int).tolist()
    while steps[-1] < sample.lengths.max():
        steps.append(int(steps[-1] * LATER_STRIDE) + 1)
    return np.array(steps)


def _shrunk(chances: Any, playouts: int) -> Any:
    """Toward the seat's usual chance at this step, as far as luck may account for their spread: empirical Bayes."""
    if len(chances) < FEWEST_FOR_A_PRIOR:
        return chances
    usual = chances.mean(axis=0)
    noise, spread = (chances * (1 - chances)).mean() / (playouts - 1), ((chances - usual) ** 2).mean()
    return usual + (chances - usual) * max(1 - noise / max(spread, 1e-12), 0)


def _decided(chances: _Chances, steps: Any, sure: Any, lengths: Any) -> Any:
    """For each game. Between the last step that was in doubt and the next that was tried, it is found by halving."""
    in_doubt = np.where(sure < SURE, steps, 0).max(axis=1)
    decided = np.minimum(steps[np.searchsorted(steps, in_doubt, "right").clip(max=len(steps) - 1)], lengths)
    while len(games := np.flatnonzero(decided - in_doubt > 1)):
        middle = (in_doubt[games] + decided[games]) // 2
        is_sure = chances.of_the_result(games, chances.at(games, middle)[:, None])[:, 0] >= SURE
        decided[games[is_sure]], in_doubt[games[~is_sure]] = middle[is_sure], middle[~is_sure]
    return decided
