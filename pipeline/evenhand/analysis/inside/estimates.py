"""Means and medians over a sample of games, in which each game is one independent term."""

import math
from typing import Any

import numpy as np

from evenhand.analysis.cards.records import Estimate
from evenhand.analysis.intervals import critical, rate_interval, student

FEWEST_GAMES = 8


def ratio(amounts: Any, exposures: Any = None, is_a_rate: bool = False, claims: int = 1) -> Estimate:
    """The sum of the amounts over the sum of the exposures, which are 1 unless they are given."""
    amounts = np.asarray(amounts, float)
    exposures = np.ones(len(amounts)) if exposures is None else np.asarray(exposures, float)
    if (games := int(np.count_nonzero(exposures))) < FEWEST_GAMES:
        return Estimate(amounts.sum() / exposures.sum() if games else math.nan, trials=games)
    value = float(amounts.sum() / exposures.sum())
    variance = ((amounts - value * exposures) ** 2).sum() / exposures.sum() ** 2 * games / (games - 1)
    if is_a_rate:
        low, high = rate_interval(np.array(value), np.array(variance + 1e-18), np.array(float(games)), claims)
        return Estimate(value, float(low), float(high), games)
    reach = float(student(games - 1, claims)) * math.sqrt(variance)
    return Estimate(value, value - reach, value + reach, games)


def median(values: Any) -> Estimate:
    """The least value that half of them do not exceed."""
    ordered, count = np.sort(values), len(values)
    if count < FEWEST_GAMES:
        return Estimate(trials=count)
    reach = critical() * math.sqrt(count) / 2
    places = np.clip(np.ceil(count / 2 + np.array([0, -reach, reach + 1])).astype(int) - 1, 0, count - 1)
    value, low, high = ordered[places].astype(float).tolist()
    return Estimate(value, low, high, count)
