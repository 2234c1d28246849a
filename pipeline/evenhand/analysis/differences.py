"""A variant against its baseline, paired game by game."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from evenhand.analysis.balance import Distances, Gains
from evenhand.analysis.findings import New, rows
from evenhand.analysis.intervals import MATTERS, NEGLIGIBLE, Floats, mean_reach, rate_difference_reach, size, verdicts
from evenhand.analysis.metrics import (
    BALANCE_METRICS,
    OTHER_COMPARED_METRICS,
    RELATIVE_GAP,
    UNJUDGED_METRICS,
    WIN_METRICS,
)
from evenhand.analysis.results import Difference
from evenhand.analysis.samples import excess, excess_over_seats
from evenhand.analysis.sums import Key, PairedSums
from evenhand.study.model import Study
from evenhand_kernels.facade import Layout

GRAVE_GAIN = 0.1


def paired_metrics(before: Layout, after: Layout) -> Collection[str]:
    if before.players == after.players or (before.one_side and after.one_side):
        distances = (name(metric) for metric in BALANCE_METRICS for name in (excess, excess_over_seats))
        return {*OTHER_COMPARED_METRICS, *WIN_METRICS, *distances}
    return OTHER_COMPARED_METRICS


@dataclass(frozen=True)
class Comparison:
    new: New[Difference]
    sums: PairedSums
    study: Study
    same_rules: bool = False  # then no game can ever differ, and no interval need allow for one
    among: int = 1  # the comparisons in the study: the more there are, the further luck takes one of them
    gains: tuple[Gains, Gains] = ((), ())  # of challengers, before and after

    def differences(self) -> list[Difference]:
        seen = {*self.sums.before.seen(WIN_METRICS + OTHER_COMPARED_METRICS)} & {*self.sums.after.seen()}
        keys = [key for key in self.sums.crossed.keys if key in seen]
        cards = [key for key in keys if key[0] in UNJUDGED_METRICS]
        others = [key for key in keys if key[0] not in UNJUDGED_METRICS]
        found = [*self._imbalance(), *self._family(others), *self._family(cards)]
        pace = (self.study.seconds_per_turn or 0) / 60
        return found + [
            row._replace(subject="minutes", difference=row.difference * pace, low=row.low * pace, high=row.high * pace)
            for row in found
            if pace and row.measure == ("mean", "turns")
        ]

    def _family(self, keys: list[Key]) -> list[Difference]:
        before, after = self.sums.before[keys], self.sums.after[keys]
        change = after.estimate - before.estimate
        is_mean = np.array([metric == "mean" for metric, _ in keys], dtype=bool)
        tolerance = self.study.tolerance * np.where(is_mean, np.abs(before.estimate), 1)
        reach, wider = self._reach(keys, 1), self._reach(keys, len(keys) * self.among)
        limit = np.where(is_mean, np.inf, 1)
        low, high = np.maximum(change - reach, -limit), np.minimum(change + reach, limit)
        named = [(metric, str(subject)) for metric, subject in keys]
        found = rows(self.new, named, change, low, high, np.minimum(before.games, after.games))
        judged = verdicts(change - wider, change + wider, tolerance, NEGLIGIBLE, MATTERS)
        return [row._replace(verdict=verdict) for row, verdict in zip(found, judged, strict=True)]

    def _reach(self, keys: list[Key], claims: float) -> Floats:
        if self.same_rules:
            return np.zeros(len(keys))
        variance = self.sums.variance_for(keys, claims)
        games = np.minimum(self.sums.before[keys].games, self.sums.after[keys].games)
        reach = rate_difference_reach(variance, games, claims)
        means = np.array([metric == "mean" for metric, _ in keys], dtype=bool)
        reach[means] = mean_reach(variance[means], games[means], claims)
        reach[[metric not in OTHER_COMPARED_METRICS for metric, _ in keys]] += self._slack
        return reach

    @property
    def _slack(self) -> float:
        """Faults that both tables have mostly cancel in a change of win rate, unless they are grave."""
        before, after = (max(each, default=0.0) for each in self.gains)
        return max(before, after) if max(before, after) > GRAVE_GAIN else abs(after - before)

    def _imbalance(self) -> Iterator[Difference]:
        before, after = (
            Distances.of(sums, target=self.study.target_win_rate, gains=gains)
            for sums, gains in zip((self.sums.before, self.sums.after), self.gains, strict=True)
        )
        if not (before.keys and after.keys):
            return
        # These intervals hold all at once: every distance before, every one after, and every change in one.
        paired = before.sums.keys == after.sums.keys and {*before.sums.keys} <= {*self.sums.crossed.keys}
        claims = (len(before.keys) * (2 if paired else 1) + len(after.keys)) * self.among
        change = after.distance - before.distance if paired else np.zeros(1)
        reach = self._reach(before.sums.keys, claims) if paired else np.full(1, np.inf)
        old, new = before.interval(claims), after.interval(claims)
        low = 0.0 - _greatest_rise(new, old, -change, reach)
        high = _greatest_rise(old, new, change, reach)
        [verdict] = verdicts(np.array([low]), np.array([high]), self.study.tolerance, NEGLIGIBLE, MATTERS)
        estimate = float(np.abs(after.distance).max() - np.abs(before.distance).max())
        yield self.new("imbalance", "", estimate, low, high, int(before.games.max()), verdict)
        if not paired and ("fair_share", "") in {*self.sums.before.keys} & {*self.sums.after.keys}:
            yield from self._relative_imbalance(before, after, claims)

    def _relative_imbalance(self, before: Distances, after: Distances, claims: int) -> Iterator[Difference]:
        old, new = before.relative_imbalance(claims), after.relative_imbalance(claims)
        if old and new:
            low, high = new[1] - old[2], new[2] - old[1]
            tolerance = self.study.tolerance / self.sums.before[[("fair_share", "")]].estimate
            [verdict] = verdicts(np.array([low]), np.array([high]), tolerance, NEGLIGIBLE, MATTERS)
            yield self.new(RELATIVE_GAP, "", new[0] - old[0], low, high, int(before.games.max()), verdict)


def _greatest_rise(old: tuple[Floats, Floats], new: tuple[Floats, Floats], change: Floats, reach: Floats) -> float:
    """The most that the greatest distance can have grown, given the intervals of the distances and of their changes.

    Whichever is now the greatest, above the fair share or below, it is no further ahead than it has itself grown.
    """
    low, high = new
    at_most = np.array([high, -low])
    rise = np.minimum(at_most - size(*old)[0].max(), np.array([change, -change]) + reach)
    return float(rise[at_most >= size(low, high)[0].max()].max()) + 0.0  # never -0.0
