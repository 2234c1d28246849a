"""Win rates against their fair shares: distances, verdicts, and how many games they need."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from evenhand.analysis.intervals import FAIR, NO_VERDICT, UNFAIR, Floats, rate_interval, size, verdicts, wilson
from evenhand.analysis.metrics import BALANCE_METRICS, TIE_METRICS
from evenhand.analysis.samples import excess
from evenhand.analysis.sums import Key, Sums
from evenhand.analysis.totals import Totals

NARROWEST_GAP = 0.001  # a rate on the very edge of the tolerance would need games without end
MOSTLY = 0.5  # of games drawn: beyond this, every win rate is near its fair share for want of wins
OVERSHOOT = 1.02  # so that the next look at the widths is most likely the last


@dataclass(frozen=True)
class Distances:
    """How far each of a family of win rates lies above its fair share."""

    keys: list[Key]
    summed_as: list[Key]  # the keys whose sums move as the distances do
    rate: Floats
    distance: Floats
    variance: Floats
    games: Floats
    decided: float = 1  # the share of games that are not drawn, where most are

    @classmethod
    def of(cls, sums: Sums, metrics: Collection[str] = BALANCE_METRICS, target: float | None = None) -> "Distances":
        """A game with one side has no fair share, only a `target`; without one, the family is empty."""
        if ("fair_share", "") in sums.keys:
            keys = sums.seen(metrics)
            summed_as, line = [(excess(metric), subject) for metric, subject in keys], 0.0
        else:
            keys = [] if target is None else sums.seen(metrics)
            summed_as, line = keys, target or 0.0
        above = sums[summed_as]
        decided = 1 if metrics == TIE_METRICS else _decided(sums)
        return cls(keys, summed_as, sums[keys].estimate, above.estimate - line, above.variance, above.games, decided)

    def interval(self, claims: float | None = None) -> tuple[Floats, Floats]:
        """By default, intervals that hold for the whole family at once."""
        low, high = rate_interval(self.rate, self.variance, self.games, claims or len(self.keys))
        return self.distance + (low - self.rate), self.distance + (high - self.rate)

    def verdicts(self, tolerance: float) -> list[str]:
        return self.judge(*self.interval(), tolerance)

    def judge(self, low: Floats, high: Floats, tolerance: float) -> list[str]:
        """Where most games are drawn, a rate is fair only if it is so among the others too."""
        usual = verdicts(low, high, tolerance, FAIR, UNFAIR)
        if self.decided == 1:
            return usual
        fair = size(low, high)[1] < tolerance * self.decided
        return [word if word == UNFAIR or shown else NO_VERDICT for word, shown in zip(usual, fair, strict=True)]

    def imbalance(self) -> tuple[float, float, float]:
        """The greatest distance, and its interval."""
        least, most = size(*self.interval())
        return float(np.abs(self.distance).max()), float(least.max()), float(most.max())

    def relative_imbalance(self, claims: float | None = None) -> tuple[float, float, float] | None:
        """The same, with each distance as a share of its fair share. None if nobody ever wins."""
        fair = self.rate - self.distance
        if not (won := fair > 0).any():
            return None
        estimate, least, most = (
            float((each[won] / fair[won]).max()) for each in (np.abs(self.distance), *size(*self.interval(claims)))
        )
        return estimate, least, most

    def growth_to_settle(self, tolerance: float) -> Floats:
        """By what factor the games must grow for each interval to clear the tolerance, if the rate stays put."""
        low, high = self.interval()
        gap = np.maximum(np.abs(np.abs(self.distance) - tolerance), NARROWEST_GAP)
        growth: Floats = (np.maximum(high - self.distance, self.distance - low) / gap) ** 2
        return growth


def _decided(sums: Sums) -> float:
    draws = sums[sums.seen(["draw_rate"])]
    return 1 - float(draws.estimate[0]) if (wilson(draws.estimate, draws.games)[0] > MOSTLY).any() else 1


def games_for_precision(totals: Totals, precision: float) -> int:
    """About how many games in all give every win rate to ±`precision`; `totals.games` if they already do."""
    rates = totals.sums[totals.sums.seen((*BALANCE_METRICS, "win_rate_bot"))]
    low, high = rate_interval(rates.estimate, rates.variance, rates.games)
    reach = float(np.maximum(high - rates.estimate, rates.estimate - low).max())
    return totals.games if reach <= precision else math.ceil(totals.games * OVERSHOOT * (reach / precision) ** 2)
