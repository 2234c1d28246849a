"""Win rates against their fair shares: distances, verdicts, and how many games they need."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evenhand.analysis.intervals import FAIR, NO_VERDICT, UNFAIR, Floats, rate_interval, size, verdicts, wilson
from evenhand.analysis.metrics import BALANCE_METRICS, ONE_SIDE, TIE_METRICS
from evenhand.analysis.sums import Key, Sums
from evenhand.analysis.totals import Totals
from evenhand_kernels.facade import CAP

NARROWEST_GAP = 0.001  # a rate on the very edge of the tolerance would need games without end
MOSTLY = 0.5  # of games drawn: beyond this, every win rate is near its fair share for want of wins
CAPPED = ("end_rate", CAP)
FEW_CAPPED = 0.001  # of games: too few to move a win rate by anything that a report shows
SMALL_PART = 0.5  # of the precision that was asked for
OVERSHOOT = 1.02  # so that the next look at the widths is most likely the last

Gains = Sequence[float]  # of a challenger, by seat
Slack = tuple[Floats, Floats] | tuple[float, float]  # how far down and up better play may move each rate


@dataclass(frozen=True)
class Distances:
    """How far each of a family of win rates lies above its fair share."""

    keys: list[Key]
    sums: Sums  # which move as the distances do
    rate: Floats
    distance: Floats
    decided: float = 1  # the share of games that are not drawn, where most are
    unfinished: float = 0  # the share of games that were capped, unless they are few
    slack: Slack = (0, 0)

    @classmethod
    def of(
        cls, sums: Sums, metrics: Collection[str] = BALANCE_METRICS, target: float | None = None, gains: Gains = ()
    ) -> "Distances":
        """A game with one side has no fair share, only a `target`; without one, the family is empty."""
        if ("fair_share", "") in sums.keys:
            keys = sums.seen(metrics)
            summed_as, line = list(map(sums.excess_of, keys)), 0.0
        else:
            keys = [] if target is None else sums.seen(metrics)
            summed_as, line = keys, target or 0.0
        above = sums[summed_as]
        doubts = () if metrics == TIE_METRICS else (_decided(sums), unfinished(sums))
        found = cls(keys, above, sums[keys].estimate, above.estimate - line, *doubts)
        return replace(found, slack=slack_of(keys, gains))

    @property
    def games(self) -> Floats:
        return self.sums.games

    def interval(self, claims: float | None = None) -> tuple[Floats, Floats]:
        """By default, intervals that hold for the whole family at once."""
        claims = claims or len(self.keys)
        low, high = widened(rate_interval(self.rate, self.sums.variance_for(claims), self.games, claims), self.slack)
        return self.distance + (low - self.rate), self.distance + (high - self.rate)

    def verdicts(self, tolerance: float) -> list[str]:
        return self.judge(*self.interval(), tolerance)

    def judge(self, low: Floats, high: Floats, tolerance: float) -> list[str]:
        """A verdict must hold however the capped games would have ended.

        Where most games are drawn, a rate is fair only if it is so among the others too.
        """
        found = verdicts(low - self.unfinished, high + self.unfinished, tolerance, FAIR, UNFAIR)
        if self.decided < 1:
            holds = size(low, high)[1] < tolerance * self.decided - self.unfinished
        else:  # more games may yet settle it, unless the capped ones alone leave it open
            holds = np.abs(np.abs(low + high) / 2 - tolerance) >= self.unfinished
        return [word if word == UNFAIR or shown else NO_VERDICT for word, shown in zip(found, holds, strict=True)]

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

    def hangs_on_skill(self, tolerance: float) -> list[bool]:
        """Whether what a challenger gains would leave each undecided after any number of games."""
        return list(((self._room(tolerance) <= 0) & (np.maximum(*self.slack) > 0)).tolist())

    def _room(self, tolerance: float) -> Floats:
        """How far each interval may reach by luck, and still give a verdict."""
        least, most = size(self.distance - self.slack[0], self.distance + self.slack[1])
        return np.maximum(least - tolerance, tolerance - most)

    def growth_to_settle(self, tolerance: float) -> Floats:
        """By what factor the games must grow for each interval to clear the tolerance, if the rate stays put.

        It is infinite where the spread between learners alone would keep the interval too wide.
        """
        low, high = replace(self, slack=(0, 0)).interval()
        gap = np.maximum(self._room(tolerance) - self.unfinished, NARROWEST_GAP)
        growth: Floats = (np.maximum(high - self.distance, self.distance - low) / gap) ** 2
        if not (learners := self.sums.learners):
            return growth
        claims = len(self.keys)
        room = gap**2 - learners.lasting_reach(self.sums.variance, claims) ** 2
        by_luck = replace(self, sums=replace(self.sums, by_learner=None)).growth_to_settle(tolerance)
        return np.where(room > 0, by_luck * (learners.stretch(claims) * gap) ** 2 / np.where(room > 0, room, 1), np.inf)


def slack_of(keys: Sequence[Key], gains: Gains) -> tuple[Floats, Floats]:
    """A seat may rise by what a challenger gains there, and fall by what one gains elsewhere.

    With two sides, best play lies within these bounds, if the challenger has found all that there is to gain.
    """
    down, up = np.zeros(len(keys)), np.zeros(len(keys))
    for place, (metric, subject) in enumerate(keys if gains else ()):
        if metric == "win_rate_seat":
            seat = int(str(subject)) - 1
            down[place], up[place] = max((*gains[:seat], *gains[seat + 1 :]), default=0), gains[seat]
        elif metric in BALANCE_METRICS:
            down[place], up[place] = 0 if subject == ONE_SIDE else max(gains), max(gains)
    return down, up


def widened(interval: tuple[Floats, Floats], slack: Slack) -> tuple[Floats, Floats]:
    return np.maximum(interval[0] - slack[0], 0), np.minimum(interval[1] + slack[1], 1)


def unfinished(sums: Sums) -> float:
    capped = float(sums[[CAPPED]].estimate[0]) if CAPPED in sums.keys else 0
    return capped if capped > FEW_CAPPED else 0


def _decided(sums: Sums) -> float:
    draws = sums[sums.seen(["draw_rate"])]
    return 1 - float(draws.estimate[0]) if (wilson(draws.estimate, draws.games)[0] > MOSTLY).any() else 1


def games_for_precision(totals: Totals, precision: float) -> int:
    """About how many games in all give every win rate to ±`precision`; `totals.games` if they already do.

    Games cannot narrow the spread between learners, so they are also enough once their own luck is a small part.
    """
    rates = _win_rates(totals)
    reaches = _reaches(rates)
    if rates.learners:
        by_luck = _reaches(replace(rates, by_learner=None)) * rates.learners.stretch()
        reaches = np.minimum(reaches, by_luck / SMALL_PART)
    reach = float(reaches.max())
    return totals.games if reach <= precision else math.ceil(totals.games * OVERSHOOT * (reach / precision) ** 2)


def precision_of(totals: Totals) -> float:
    """The furthest that a win rate's interval reaches."""
    return float(_reaches(_win_rates(totals)).max())


def _win_rates(totals: Totals) -> Sums:
    return totals.sums[totals.sums.seen((*BALANCE_METRICS, "win_rate_bot"))]


def _reaches(rates: Sums) -> Floats:
    low, high = rates.rate_interval()
    return np.maximum(high - rates.estimate, rates.estimate - low)
