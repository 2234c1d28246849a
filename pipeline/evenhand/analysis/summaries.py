"""What the findings say across variants and bots. Mixed line-ups measure skill, not balance, so they are left out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from evenhand.analysis.intervals import UNFAIR, critical, student
from evenhand.analysis.metrics import BALANCE_METRICS, RELATIVE_GAP
from evenhand.analysis.results import Difference, Finding
from evenhand_kernels.facade import GAMES_A_TURN, LEARNERS


def ranking(findings: Iterable[Finding]) -> list[Finding]:
    """Each variant's worst imbalance over its line-ups, the fairest variant first. One with no verdict has no rank.

    The worst line-up is the one whose imbalance is shown to be greatest, since few games overstate the estimate.
    A point is worth more the more players share the wins, so across player counts the relative gaps set the order.
    """
    variants, relative = defaultdict(list), {}
    for row in findings:
        if row.metric == "imbalance" and not row.bots.is_mixed:
            variants[row.variant].append(row)
        elif row.metric == RELATIVE_GAP:
            relative[row.variant, row.bots] = row.estimate
    judged = (rows for rows in variants.values() if all(row.verdict for row in rows))
    worst = [max(reversed(rows), key=lambda row: (row.low, row.games, row.estimate)) for rows in judged]
    if len({row.players for row in worst}) > 1:
        return sorted(worst, key=lambda row: relative.get((row.variant, row.bots), row.estimate))
    return sorted(worst, key=lambda row: row.estimate)


def widened(row: Finding, claims: int) -> tuple[float, float]:
    """A row's interval, stretched so that this many such hold at once."""
    stretch = widening(row, claims)
    return row.estimate - (row.estimate - row.low) * stretch, row.estimate + (row.high - row.estimate) * stretch


def widening(row: Finding | Difference, claims: int) -> float:
    """By what factor. An interval that rests on a few learners needs more."""
    if not row.bots.learns:
        return critical(claims) / critical()
    freedom = min(LEARNERS, max(2, row.games // GAMES_A_TURN)) - 1
    return float(student(freedom, claims) / student(freedom))


def are_apart(one: Finding, other: Finding, claims: int) -> bool:
    """Two errors added make at least the error of the gap, however the runs share their luck."""
    (low, high), (other_low, other_high) = widened(one, claims), widened(other, claims)
    return low > other_high or other_low > high


def disagreements(findings: Iterable[Finding]) -> list[tuple[Finding, Finding]]:
    """Win rates whose intervals under two line-ups do not meet, once widened for all that are compared."""
    rates = defaultdict(list)
    for row in findings:
        if row.metric in BALANCE_METRICS and not row.bots.is_mixed:
            rates[row.variant, row.metric, row.subject].append(row)
    pairs = [pair for rows in rates.values() for pair in combinations(rows, 2)]
    apart = (pair for pair in pairs if are_apart(*pair, len(pairs)))
    return sorted(apart, key=lambda pair: -abs(pair[1].estimate - pair[0].estimate))


def unfair_runs(findings: Sequence[Finding]) -> list[Finding]:
    """The imbalance of each run that is shown to be unfair. Mixed line-ups count only in a study that has no other."""
    runs = [row for row in findings if row.metric == "imbalance"]
    return [row for row in [row for row in runs if not row.bots.is_mixed] or runs if row.verdict == UNFAIR]
