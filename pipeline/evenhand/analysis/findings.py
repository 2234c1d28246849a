"""From a run's totals to its rows of findings."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from evenhand.analysis.balance import Distances
from evenhand.analysis.histograms import binned, quantiles
from evenhand.analysis.intervals import UNDECIDED, Floats, mean_reach, rate_interval, wilson
from evenhand.analysis.metrics import RELATIVE_GAP, TIE_METRICS
from evenhand.analysis.repeats import unjudged
from evenhand.analysis.results import Figure, Finding
from evenhand.analysis.samples import excess
from evenhand.analysis.sums import Key
from evenhand.analysis.totals import Totals
from evenhand.study.model import Study
from evenhand_kernels.facade import LineUp

PERCENTS = np.array([5, 25, 50, 75, 95, 100])
MEANS = ("mean", "fair_share")


New = Callable[..., Figure]  # makes a figure of one run, from its metric on


def findings(totals: Totals, study: Study, variant: str, bots: LineUp, repeats: int | None = None) -> list[Finding]:
    """`repeats` is the number of distinct games, in a run that only repeats them."""
    new, tolerance = partial(Finding, variant, totals.layout.players, bots), study.tolerance
    balance = Distances.of(totals.sums, target=study.target_win_rate)
    cards = Distances.of(totals.sums, ["win_rate_tally"])
    judged = dict(zip(balance.keys + cards.keys, balance.verdicts(tolerance) + cards.verdicts(tolerance), strict=True))
    found = [
        *_imbalance(new, balance, totals, tolerance),
        *(row._replace(verdict=judged.get((row.metric, row.subject), "")) for row in _rates_and_means(new, totals)),
        *_tie_advantages(new, totals, tolerance),
        *_games_to_settle(new, balance, totals.games, tolerance),
        *_distributions(new, totals),
        *_examples(new, totals),
    ]
    if repeats:
        found = [new("distinct_games", "", repeats, math.nan, math.nan, totals.games), *unjudged(found)]
    return found + in_minutes(new, found, study.seconds_per_turn)


def rows(new: New[Figure], keys: list[Key], estimate: Floats, low: Floats, high: Floats, games: Floats) -> list[Figure]:
    columns = (estimate.tolist(), low.tolist(), high.tolist(), games.astype(np.int64).tolist())
    return [new(*key, *numbers) for key, *numbers in zip(keys, *columns, strict=True)]


def in_minutes(new: New[Figure], found: list[Figure], seconds_per_turn: float | None) -> list[Figure]:
    """The means and quantiles of turns, as playing time."""
    if not seconds_per_turn:
        return []
    pace = seconds_per_turn / 60
    return [
        new(metric, subject.replace("turns", "minutes"), estimate * pace, low * pace, high * pace, games, verdict)
        for _, _, _, metric, subject, estimate, low, high, games, verdict in found
        if (metric, subject) == ("mean", "turns") or (metric == "quantile" and subject.startswith("turns."))
    ]


def _imbalance(new: New[Finding], balance: Distances, totals: Totals, tolerance: float) -> Iterator[Finding]:
    if balance.keys:
        estimate, low, high = balance.imbalance()
        [verdict] = balance.judge(np.array([low]), np.array([high]), tolerance)
        yield new("imbalance", "", estimate, low, high, totals.games, verdict)
        if not totals.layout.one_side and (relative := balance.relative_imbalance()):
            yield new(RELATIVE_GAP, "", *relative, totals.games)


def _rates_and_means(new: New[Finding], totals: Totals) -> list[Finding]:
    keys = [key for key in totals.sums.seen() if not key[0].startswith((excess(""), *TIE_METRICS))]
    rates, means = (totals.sums[[key for key in keys if (key[0] in MEANS) == wanted]] for wanted in (False, True))
    reach = mean_reach(means.variance, means.games)
    return [
        *rows(
            new, rates.keys, rates.estimate, *rate_interval(rates.estimate, rates.variance, rates.games), rates.games
        ),
        *rows(new, means.keys, means.estimate, means.estimate - reach, means.estimate + reach, means.games),
    ]


def _tie_advantages(new: New[Finding], totals: Totals, tolerance: float) -> list[Finding]:
    ties = Distances.of(totals.sums, TIE_METRICS)
    found = rows(new, ties.keys, ties.distance, *ties.interval(claims=1), ties.games)
    return [row._replace(verdict=verdict) for row, verdict in zip(found, ties.verdicts(tolerance), strict=True)]


def _games_to_settle(new: New[Finding], balance: Distances, games: int, tolerance: float) -> Iterator[Finding]:
    growths = balance.growth_to_settle(tolerance)
    for key, verdict, growth in zip(balance.keys, balance.verdicts(tolerance), growths, strict=True):
        if verdict == UNDECIDED:
            needed = games * max(growth, 1.1)
            step = 10 ** max(0, math.floor(math.log10(needed)) - 1)  # two figures are all that it is good for
            yield new("games_to_settle", ".".join(key), math.ceil(needed / step) * step, math.nan, math.nan, games)


def _distributions(new: New[Finding], totals: Totals) -> Iterator[Finding]:
    for name, counts in totals.histograms.items():
        if games := min(counts.total(), totals.games):
            estimate, low, high = quantiles(counts, PERCENTS, games)
            low, high = (np.where(PERCENTS < 100, bound, np.nan) for bound in (low, high))
            keys = [("quantile", f"{name}.{percent}") for percent in PERCENTS]
            yield from rows(new, keys, estimate, low, high, np.full(len(keys), games))
    for name in ("rounds", "turns"):
        bins = binned(totals.histograms[name])
        rate = np.array(list(bins.values())) / totals.games
        keys = [("length_rate", f"{name}.{label}") for label in bins]
        yield from rows(new, keys, rate, *wilson(rate, totals.games), np.full(len(keys), totals.games))


def _examples(new: New[Finding], totals: Totals) -> Iterator[Finding]:
    median, longest = quantiles(totals.histograms["turns"], np.array([50, 100]), totals.games)[0]
    first = totals.first_of_length
    for name, index in {"typical": first[median], "longest": first[longest], "tie": totals.first_tie}.items():
        if index is not None:
            yield new("example_game", name, index, math.nan, math.nan, totals.games)
