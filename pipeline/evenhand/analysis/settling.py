"""Whether the baseline's win rates have stopped moving as play gets better, and what a better bot does otherwise."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evenhand.analysis.intervals import HABITS, critical, reach_of_mean
from evenhand.analysis.results import Finding, Results
from evenhand.analysis.summaries import are_apart, widened
from evenhand.study.line_ups import stages_of
from evenhand_kernels.facade import ALL_RANDOM, LineUp

SETTLED, MOVING, NOT_SHOWN = "settled", "moving", "not shown"
NOTABLE = 0.1  # of the larger figure: a smaller contrast with random play is not worth a designer's time


class Move(NamedTuple):
    """How a win rate changes from one line-up to another, with a 95% interval."""

    before: Finding
    after: Finding
    low: float
    high: float
    verdict: str

    @property
    def change(self) -> float:
        return self.after.estimate - self.before.estimate


@dataclass(frozen=True)
class Climb:
    """One win rate of the baseline, at each level of skill."""

    learned: Finding
    steps: Sequence[Finding]  # random play, the heuristic, each stage, the finished bot and search, as far as played
    learners: Sequence[Finding]  # the rate at each learner's own table
    learners_differ: bool  # for certain, and by more than the tolerance or by enough to leave the rate undecided
    in_learning: Move | None  # from the last stage to the finished bot
    to_search: Move | None

    @property
    def moves(self) -> list[Move]:
        return [move for move in (self.in_learning, self.to_search) if move]

    @property
    def verdict(self) -> str:
        """Empty if the bot failed to learn, only repeats a few games, or did not play its last stage."""
        verdicts = {move.verdict for move in self.moves}
        if not self.in_learning:
            return ""
        return MOVING if MOVING in verdicts else NOT_SHOWN if NOT_SHOWN in verdicts else SETTLED

    @property
    def spread(self) -> float:
        rates = [row.estimate for row in self.learners]
        return max(rates) - min(rates) if rates else 0


def climbs(results: Results, learned: LineUp, metrics: Sequence[str]) -> list[Climb]:
    """For each win rate of these metrics that the `learned` line-up has on the baseline."""
    rates: dict[tuple[str, str], dict[LineUp, Finding]] = defaultdict(dict)
    own: dict[tuple[tuple[str, str], LineUp], list[Finding]] = defaultdict(list)
    undecided_by_habits = set()
    for row in _of_baseline(results):
        if row.metric in metrics:
            rates[row.metric, row.subject][row.bots] = row
        elif row.metric == "win_rate_learner":
            own[(row.parts.group, row.parts.name), row.bots].append(row)
        elif row.verdict == HABITS and row.bots == learned:
            undecided_by_habits.add((row.parts.group, row.parts.name))
    rates = {key: rates[key] for key in sorted(rates, key=lambda key: metrics.index(key[0])) if learned in rates[key]}
    ladder, last = _ladder(results, learned), stages_of(learned)[-1]
    tolerance = results.study.tolerance
    claims = len(rates) * (1 + ladder[-1].searches)
    found = []
    for key, rows in rates.items():
        now, learners = rows[learned], own[key, learned]
        in_learning = to_search = None
        if last in rows and math.isfinite(now.low):
            in_learning = _move(rows[last], now, tolerance, claims, own[key, last], learners)
        if in_learning and ladder[-1].searches and ladder[-1] in rows:
            to_search = _move(now, rows[ladder[-1]], tolerance, claims)
        differ = key in undecided_by_habits or _differ(learners, tolerance, len(rates))
        found.append(
            Climb(now, [rows[bots] for bots in ladder if bots in rows], learners, differ, in_learning, to_search)
        )
    return found


def contrasts(results: Results, bots: LineUp, metric: str) -> list[tuple[Finding, Finding]]:
    """Figures of the baseline with random play and with `bots`, where the two are well apart. The widest first."""
    rows = [row for row in _of_baseline(results) if row.metric == metric]
    at_random = {row.subject: row for row in rows if row.bots == ALL_RANDOM}
    pairs = [(at_random[row.subject], row) for row in rows if row.bots == bots and row.subject in at_random]

    def size(pair: tuple[Finding, Finding]) -> float:
        return abs(pair[1].estimate - pair[0].estimate) / max(abs(row.estimate) for row in pair)

    apart = (pair for pair in pairs if are_apart(*pair, len(pairs)))
    return sorted((pair for pair in apart if size(pair) >= NOTABLE), key=size, reverse=True)


def _of_baseline(results: Results) -> Iterator[Finding]:
    return (row for row in results.findings if row.variant == results.study.baseline.name)


def _ladder(results: Results, learned: LineUp) -> list[LineUp]:
    """Of several searches, the one that thinks longest. A game's other strategies are styles, not steps."""
    free = {row.bots for row in _of_baseline(results) if not (row.bots.is_mixed or row.bots[0].without)}
    quick = [bots for name in results.study.game.quick_bots for bots in free if bots[0].name == name]
    searches = sorted((bots for bots in free if bots.searches), key=lambda bots: bots[0].sims)
    return [*quick, *stages_of(learned), learned, *searches[-1:]]


def _move(
    before: Finding,
    after: Finding,
    tolerance: float,
    claims: int,
    learners_before: Sequence[Finding] = (),
    learners_after: Sequence[Finding] = (),
) -> Move:
    """Settled needs the whole interval within the tolerance, so a wide one settles nothing."""
    change = after.estimate - before.estimate
    reach = math.hypot(_reach(before), _reach(after))
    wider = reach * critical(claims) / critical()
    pairs = [(old, new) for old in learners_before for new in learners_after if old.subject == new.subject]
    if len(pairs) > 1:
        # Each learner is set against its earlier self, so that the habits which it keeps cancel out.
        changes = np.array([new.estimate - old.estimate for old, new in pairs])
        luck = math.hypot(*(_reach(row) for pair in pairs for row in pair)) / len(pairs)
        reach = max(luck, reach_of_mean(changes))
        wider = max(luck * critical(claims) / critical(), reach_of_mean(changes, claims))
    verdict = SETTLED if abs(change) + reach <= tolerance else NOT_SHOWN
    if abs(change) > wider and abs(change) > tolerance:
        verdict = MOVING
    return Move(before, after, change - reach, change + reach, verdict)


def _reach(row: Finding) -> float:
    return max(row.high - row.estimate, row.estimate - row.low)


def _differ(learners: Sequence[Finding], tolerance: float, claims: int) -> bool:
    """Whether two learners' rates are shown to lie further apart than the tolerance."""
    ends = [widened(row, claims * len(learners)) for row in learners]
    return bool(ends) and max(low for low, _ in ends) - min(high for _, high in ends) > tolerance
