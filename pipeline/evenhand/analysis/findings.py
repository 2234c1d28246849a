"""From a run's totals to its rows of findings."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from evenhand.analysis.balance import Distances, Gains, slack_of, widened
from evenhand.analysis.histograms import bin_variances, binned, quantiles
from evenhand.analysis.intervals import HABITS, NO_VERDICT, UNDECIDED, Floats, rate_interval, wilson
from evenhand.analysis.metrics import BALANCE_METRICS, GAIN, RELATIVE_GAP, TIE_METRICS, UNLEARNT, Subject
from evenhand.analysis.repeats import unjudged
from evenhand.analysis.results import Figure, Finding
from evenhand.analysis.samples import HIDDEN
from evenhand.analysis.sums import Key, Sums
from evenhand.analysis.totals import Totals
from evenhand.study.model import Study
from evenhand_kernels.facade import LineUp

PERCENTS = np.array([5, 25, 50, 75, 95, 100])
WIDEST_SPREAD = 0.5  # the standard deviation of a rate that is 0 or 1
MEANS = ("mean", "fair_share")


New = Callable[..., Figure]  # makes a figure of one run, from its metric on


def findings(
    totals: Totals,
    study: Study,
    variant: str,
    bots: LineUp,
    repeats: int | None = None,
    unlearnt: bool = False,
    gains: Gains = (),
) -> list[Finding]:
    """`repeats` is the number of distinct games, in a run that only repeats them. `unlearnt` if its bot failed to."""

    def new(metric: str, subject: str | Subject, *figures: Any) -> Finding:
        parts = subject if isinstance(subject, Subject) else Subject(subject)
        return Finding(variant, totals.layout.players, bots, metric, str(subject), *figures)._replace(parts=parts)

    tolerance = study.tolerance
    balance = Distances.of(totals.sums, target=study.target_win_rate, gains=gains)
    judged = dict(zip(balance.keys, balance.verdicts(tolerance), strict=True))
    growths = zip(
        balance.keys, balance.growth_to_settle(tolerance).tolist(), balance.hangs_on_skill(tolerance), strict=True
    )
    to_settle = {key: growth for key, growth, for_good in growths if judged[key] == UNDECIDED and not for_good}
    found = [
        *_imbalance(new, balance, totals, tolerance),
        *(
            row._replace(verdict=judged.get((row.metric, row.subject), ""))
            for row in _rates_and_means(new, totals, gains)
        ),
        *(new(GAIN, str(seat), gain, math.nan, math.nan, totals.games) for seat, gain in enumerate(gains, start=1)),
        *_own_fair_shares(new, totals.sums),
        *_tie_advantages(new, totals, tolerance),
        *_games_to_settle(new, to_settle, totals.games),
        *_learners(new, totals.sums, [key for key, growth in to_settle.items() if math.isinf(growth)]),
        *_distributions(new, totals),
        *_examples(new, totals),
    ]
    if reasons := {name: count for name, count in (("distinct_games", repeats), (UNLEARNT, int(unlearnt))) if count}:
        why = [new(name, "", count, math.nan, math.nan, totals.games) for name, count in reasons.items()]
        found = [*why, *unjudged(found)]
    return [*found, *_in_minutes(found, study.seconds_per_turn / 60)] if study.seconds_per_turn else found


def rows(
    new: New[Figure], keys: Sequence[Key], estimate: Floats, low: Floats, high: Floats, games: Floats
) -> list[Figure]:
    columns = (estimate.tolist(), low.tolist(), high.tolist(), games.astype(np.int64).tolist())
    return [new(*key, *numbers) for key, *numbers in zip(keys, *columns, strict=True)]


def _in_minutes(found: list[Finding], pace: float) -> Iterator[Finding]:
    """The means and quantiles of turns, as playing time."""
    for row in found:
        if row.metric in ("mean", "quantile") and row.parts.name == "turns":
            parts = row.parts._replace(name="minutes")
            timed = row._replace(estimate=row.estimate * pace, low=row.low * pace, high=row.high * pace)
            yield timed._replace(subject=str(parts), parts=parts)


def _of_rate(key: Key, learner: int | None = None) -> Subject:
    """The subject of a figure that is about this win rate."""
    metric, subject = key
    return Subject(str(subject), metric, learner)


def _imbalance(new: New[Finding], balance: Distances, totals: Totals, tolerance: float) -> Iterator[Finding]:
    if balance.keys:
        estimate, low, high = balance.imbalance()
        [verdict] = balance.judge(np.array([low]), np.array([high]), tolerance)
        yield new("imbalance", "", estimate, low, high, totals.games, verdict)
        if not totals.layout.one_side and (relative := balance.relative_imbalance()):
            yield new(RELATIVE_GAP, "", *relative, totals.games)


def _rates_and_means(new: New[Finding], totals: Totals, gains: Gains) -> list[Finding]:
    keys = [key for key in totals.sums.seen() if not key[0].startswith((HIDDEN, *TIE_METRICS))]
    rates, means = (totals.sums[[key for key in keys if (key[0] in MEANS) == wanted]] for wanted in (False, True))
    low, high = widened(rates.rate_interval(), slack_of(rates.keys, gains))
    return [
        *rows(new, rates.keys, rates.estimate, low, high, rates.games),
        *rows(new, means.keys, means.estimate, *means.mean_interval(), means.games),
    ]


def _own_fair_shares(new: New[Finding], sums: Sums) -> Iterator[Finding]:
    """Of the subjects whose fair share is not the usual one."""
    if usual := sums.seen(["fair_share"]):
        rates = Distances.of(sums, [*BALANCE_METRICS, "win_rate_bot"])
        for key, fair, games in zip(rates.keys, rates.rate - rates.distance, rates.games, strict=True):
            if not math.isclose(fair, sums[usual[:1]].estimate[0], abs_tol=1e-9):
                yield new("own_fair_share", _of_rate(key), float(fair), math.nan, math.nan, int(games))


def _tie_advantages(new: New[Finding], totals: Totals, tolerance: float) -> list[Finding]:
    ties = Distances.of(totals.sums, TIE_METRICS)
    found = rows(new, ties.keys, ties.distance, *ties.interval(claims=1), ties.games)
    return [row._replace(verdict=verdict) for row, verdict in zip(found, ties.verdicts(tolerance), strict=True)]


def _games_to_settle(new: New[Finding], growths: Mapping[Key, float], games: int) -> Iterator[Finding]:
    for key, growth in growths.items():
        if math.isfinite(growth):
            needed = games * max(growth, 1.1)
            step = 10 ** max(0, math.floor(math.log10(needed)) - 1)  # two figures are all that it is good for
            yield new("games_to_settle", _of_rate(key), math.ceil(needed / step) * step, math.nan, math.nan, games)


def _learners(new: New[Finding], sums: Sums, kept_undecided: Collection[Key]) -> Iterator[Finding]:
    """Each learner's own win rates, and the spread between them."""
    rates = sums[sums.seen(BALANCE_METRICS)]
    if rates.by_learner is None or not rates.learners:
        return
    for number, table in enumerate(rates.by_learner, start=1):
        own = Sums(rates.keys, table)
        own = own[own.seen()]
        keys = [("win_rate_learner", _of_rate(key, number)) for key in own.keys]
        yield from rows(new, keys, own.estimate, *own.rate_interval(), own.games)
    keys = [("learner_spread", _of_rate(key)) for key in rates.keys]
    estimate, low, high = np.minimum(rates.learners.spread(rates.variance), WIDEST_SPREAD)
    for key, row in zip(rates.keys, rows(new, keys, estimate, low, high, rates.games), strict=True):
        if not math.isnan(row.estimate):
            yield row._replace(verdict=HABITS if key in kept_undecided else NO_VERDICT)


def _distributions(new: New[Finding], totals: Totals) -> Iterator[Finding]:
    for name, counts in totals.histograms.items():
        if games := min(counts.total(), totals.games):
            estimate, low, high = quantiles(counts, PERCENTS, games, totals.by_learner(name))
            low, high = (np.where(PERCENTS < 100, bound, np.nan) for bound in (low, high))
            keys = [("quantile", Subject(name, number=percent)) for percent in PERCENTS.tolist()]
            yield from rows(new, keys, estimate, low, high, np.full(len(keys), games))
    for name in ("rounds", "turns"):
        bins = binned(totals.histograms[name])
        rate = np.array(list(bins.values())) / totals.games
        keys = [("length_rate", Subject(name, span=span)) for span in bins]
        games_in_each = np.full(len(keys), totals.games)
        low, high = wilson(rate, totals.games)
        if learners := totals.by_learner(name):
            variance = np.maximum(rate * (1 - rate) / totals.games, bin_variances(totals.histograms[name], learners))
            low, high = rate_interval(rate, variance, games_in_each)
        yield from rows(new, keys, rate, low, high, games_in_each)


def _examples(new: New[Finding], totals: Totals) -> Iterator[Finding]:
    median, longest = quantiles(totals.histograms["turns"], np.array([50, 100]), totals.games)[0]
    first = totals.first_of_length
    for name, index in {"typical": first[median], "longest": first[longest], "tie": totals.first_tie}.items():
        if index is not None:
            yield new("example_game", name, index, math.nan, math.nan, totals.games)
