"""Which variants are shown to be fairer than others, allowing for how many were tried."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from evenhand.analysis.intervals import FAIR, NEGLIGIBLE, UNDECIDED, UNFAIR
from evenhand.analysis.line_ups import counted, strongest_first
from evenhand.analysis.metrics import FRESH_GAP, RELATIVE_GAP
from evenhand.analysis.results import Difference, Finding, Results
from evenhand.analysis.summaries import ranking, widened
from evenhand_kernels.facade import LineUp


class Standings:
    """A game that can also be played solo is two games: only variants of the baseline's kind are ranked."""

    def __init__(self, results: Results) -> None:
        self._results = results = counted(results)
        self.study = study = results.study
        self.baseline = study.baseline.name
        self.one_side = study.has_one_side(study.baseline.players)
        self.players = {v.name: v.players for v in study.variants if study.has_one_side(v.players) == self.one_side}
        self._gaps = {
            (row.metric, row.variant, row.bots): row
            for row in results.findings
            if row.metric in ("imbalance", RELATIVE_GAP) and row.variant in self.players
        }
        self._draws = {(row.variant, row.bots): row.estimate for row in results.findings if row.metric == "draw_rate"}
        self._changes = {(row.metric, row.baseline, row.variant, row.bots): row for row in results.differences}

    @cached_property
    def judges(self) -> list[LineUp]:
        """The line-ups that variants are ranked by: those that played them all, so that like is set against like."""
        runs = defaultdict(list)
        for row in self._gaps.values():
            if row.metric == "imbalance":
                runs[row.bots].append(row)
        line_ups = [bots for bots in runs if not bots.is_mixed] or list(runs)
        line_ups = [bots for bots in line_ups if 2 * sum(bool(row.verdict) for row in runs[bots]) >= len(runs[bots])]
        if self.one_side:  # against the game, poor play is meant to miss the target
            line_ups = [bots for bots in line_ups if self.gap(self.baseline, bots)]
            return sorted(strongest_first(self._results, line_ups), key=lambda bots: -len(runs[bots]))[:1]
        return [bots for bots in line_ups if len(runs[bots]) == len(self.players)] or line_ups

    @cached_property
    def ranked(self) -> list[Finding]:
        """Each variant's worst imbalance, the fairest first. One that a judge has no verdict on is left out."""
        return ranking(row for row in self._gaps.values() if row.bots in self.judges)

    @cached_property
    def verdicts(self) -> dict[str, str]:
        """Each ranked variant's verdict with the line-up that gives it the worst."""
        rows = [gap for row in self.ranked for bots in self.judges if (gap := self.gap(row.variant, bots))]
        return {row.variant: verdict for verdict in (FAIR, UNDECIDED, UNFAIR) for row in rows if row.verdict == verdict}

    @cached_property
    def rivals(self) -> list[Finding]:
        """The number of players is seldom a designer's to choose, so where they can, these keep to the baseline's."""
        alike = [row for row in self.ranked if row.players == self.players[self.baseline]]
        return alike if len(alike) > 1 else self.ranked

    def gap(self, variant: str, bots: LineUp) -> Finding | None:
        return self._gaps.get(("imbalance", variant, bots))

    def relative(self, row: Finding) -> Finding:
        """An imbalance as a share of the fair share. A target is the same for every number of players."""
        return self._gaps.get((RELATIVE_GAP, row.variant, row.bots), row)

    def is_smaller(self, one: Finding, other: Finding) -> bool:
        """Whether one imbalance is shown to be below another, however the two were picked."""
        one, other = self._comparable(one, other)
        return self._interval(one)[1] < self._interval(other)[0]

    def shifts(self, variant: str, against: str) -> Iterator[Difference]:
        """The change in the largest gap by line-up: paired if the two were compared, else from their own intervals."""
        for bots in self.judges:
            new, old = self.gap(variant, bots), self.gap(against, bots)
            if not (new and old and new.verdict and old.verdict):
                continue
            new, old = self._comparable(new, old)
            if shift := self._changes.get((new.metric, against, variant, bots)):
                yield shift
                continue
            (new_low, new_high), (old_low, old_high) = self._interval(new), self._interval(old)
            figures = new.estimate - old.estimate, new_low - old_high, new_high - old_low
            verdict = NEGLIGIBLE if max(map(abs, figures)) <= self.study.tolerance else UNDECIDED
            yield Difference(against, variant, bots, new.metric, "", *figures, new.games, verdict)

    def is_gain(self, shift: Difference) -> bool:
        """More draws shrink every gap but help nobody, so the gap must fall by more than they account for."""
        new, old = (1 - self._draws.get((each, shift.bots), 0) for each in (shift.variant, shift.baseline))
        diluted = 1 - new / old if shift.metric == "imbalance" and new < old else 0
        return shift.high < -diluted * self._gaps[shift.metric, shift.baseline, shift.bots].estimate

    def stands_out(self, variant: str) -> bool:
        """Whether its gap is shown to differ from the baseline's, with some line-up."""
        return self.is_worse(variant) or any(shift.high < 0 for shift in self.shifts(variant, self.baseline))

    def is_worse(self, variant: str) -> bool:
        return any(shift.low > 0 for shift in self.shifts(variant, self.baseline))

    @cached_property
    def are_alike(self) -> bool:
        """Whether the whole order may be luck."""
        others = self.verdicts.keys() - {self.baseline}
        return bool(others) and self.baseline in self.verdicts and not any(map(self.stands_out, others))

    @cached_property
    def leads(self) -> list[Difference]:
        """Where a rival beats the baseline. A negligible step counts only if it makes the game fair."""

        def cures(shift: Difference) -> bool:
            return self.verdicts[shift.variant] == FAIR and self.verdicts.get(self.baseline) != FAIR

        others = [row.variant for row in self.rivals if row.variant != self.baseline]
        shifts = (shift for variant in others for shift in self.shifts(variant, self.baseline))
        return [shift for shift in shifts if self.is_gain(shift) and (shift.verdict != NEGLIGIBLE or cures(shift))]

    @cached_property
    def favourites(self) -> list[Difference]:
        """The leads of the fairest rival; if it has none, the largest lead of any."""
        own = [lead for lead in self.leads if lead.variant == self.rivals[0].variant]
        return own or sorted(self.leads, key=lambda lead: lead.difference)[:1]

    @property
    def advice(self) -> list[Difference]:
        return list(filter(self.holds, self.favourites))

    @cached_property
    def rule_sets(self) -> list[list[Finding]]:
        """Where the same rules were tried at several player counts: the baseline's, then the others, the best first."""
        sets: dict[str, list[Finding]] = defaultdict(list)
        for row in sorted(self.ranked, key=lambda row: row.players):
            sets[without_players(row.variant)].append(row)
        usual = sets.pop(without_players(self.baseline), [])
        others = [rows for rows in sets.values() if [row.players for row in rows] == [row.players for row in usual]]
        others.sort(key=lambda rows: max(self.relative(row).estimate for row in rows))
        return [usual, *others] if len(usual) > 1 and others else []

    def proof(self, new: Finding, old: Finding) -> Difference | None:
        """The change that shows two variants' worst gaps to differ. The better must be so with every line-up."""
        better, worse = sorted((new, old), key=lambda row: row.estimate)
        shift = next((each for each in self.shifts(new.variant, old.variant) if each.bots == worse.bots), None)
        others = (self.gap(better.variant, bots) for bots in self.judges if bots != worse.bots)
        shown = shift and (self.is_gain(shift) if better is new else shift.low > 0)
        return shift if shown and all(self.is_smaller(row, worse) for row in others if row) else None

    @cached_property
    def to_confirm(self) -> list[Difference]:
        """Every lead that a report would give as advice."""
        pairs = zip(self.rule_sets[1], self.rule_sets[0], strict=True) if self.rule_sets else ()
        proofs = (self.proof(new, old) for new, old in pairs)
        return list(dict.fromkeys([*self.favourites, *(shift for shift in proofs if shift and shift.high < 0)]))

    def on_fresh_games(self, lead: Difference) -> Difference | None:
        return self._changes.get((FRESH_GAP.format(lead.metric), lead.baseline, lead.variant, lead.bots))

    def holds(self, lead: Difference) -> bool:
        """Results that come from fresh games already, as those of `tune` do, are not played a third time."""
        return (self.on_fresh_games(lead) or lead).high < 0

    def _comparable(self, one: Finding, other: Finding) -> tuple[Finding, Finding]:
        return (one, other) if one.players == other.players else (self.relative(one), self.relative(other))

    def _interval(self, row: Finding) -> tuple[float, float]:
        return widened(row, len(self.players) * len(self.judges))


def without_players(variant: str) -> str:
    return ", ".join(part for part in variant.split(", ") if not re.fullmatch(r"players=\d+", part))
