"""Plays a variant's experiments, and gives each card its figures."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evenhand.analysis.cards.judging import excesses, verdict_on
from evenhand.analysis.cards.means import ROUND
from evenhand.analysis.cards.records import Appraisal, CardWorth, Estimate
from evenhand.conducting.cards import pairs
from evenhand.conducting.cards.chains import runaway_chain
from evenhand.conducting.cards.trial_plan import NO_MEASURE, TrialPlan, came_about, whole_rounds
from evenhand.study.costs import costs_in
from evenhand_kernels.facade import DRAWN, Trials

STAGES = ("early", "middle", "late")  # thirds of the usual number of decisions
FIRST_GAMES, MOST_GAMES = 10 * ROUND, 2000 * ROUND
RAREST = 6  # no card is played for so many times as long as the middle one needs
SPARE = 1.1


@dataclass(frozen=True)
class Effort:
    """Play goes on until each worth is known to ± `precision`, or one of the limits is reached."""

    precision: float
    playouts: float = math.inf
    games: int | None = None  # if given, just so many


@dataclass(frozen=True)
class Appraiser:
    effort: Effort
    cost_columns: Sequence[str]
    tolerance: float
    pairs: Sequence[tuple[int, int]] = ()  # to try in place of a screening

    def appraise(self, plan: TrialPlan, in_full: bool = False) -> Appraisal:
        """`in_full` adds the choices at which cards are not judged, the pairs, and any runaway chain."""
        trials, match = self._played(plan, in_full), plan.match
        tokens = [name for card, name in enumerate(match.game.cards) if card in plan.tokens]
        cards = [each for each in self._cards(plan, trials) if each.card not in tokens]
        found = Appraisal(match.line_up, trials.games, cards, self.cost_columns, tokens=tokens, spoilt=trials.spoilt)
        return self._with_pairs(found, plan, trials) if in_full else found

    def _with_pairs(self, found: Appraisal, plan: TrialPlan, trials: Trials) -> Appraisal:
        effort, is_brief = self.effort, math.isfinite(self.effort.playouts)
        if plan.match.game.decks and not is_brief:
            plan = pairs.with_built_decks(plan)
            trials = trials if self.pairs else plan.play(plan.rates(), range(trials.games))
        found = replace(found, runaway=runaway_chain(plan.match, trials.games, plan.runner.workers))
        if self.pairs:
            return replace(
                found, pairs=[pairs.tested(plan, each, effort.precision, effort.games) for each in self.pairs]
            )
        suspects = [card for card in (found.runaway.cards if found.runaway else ()) if card in plan.match.game.cards]
        screening = pairs.screened(plan, trials, suspects, self.tolerance, is_brief)
        return replace(found, pairs=screening.shown, screening=screening)

    def _played(self, plan: TrialPlan, in_full: bool) -> Trials:
        rates, effort = plan.rates(aside=in_full), self.effort
        if effort.games:
            return plan.play(rates, range(effort.games))
        trials = plan.play(rates, range(ROUND if math.isfinite(effort.playouts) else FIRST_GAMES))
        while True:
            games = trials.games
            growths = (plan.worths(trials).reach(among_batches=True) / effort.precision) ** 2
            growths = growths[np.isfinite(growths)]
            growth = min(growths.max(), RAREST * np.median(growths)) if len(growths) else FIRST_GAMES / games
            # A few games foretell the need poorly, so it is approached in steps.
            wanted = min(growth * SPARE, 10, effort.playouts / max(trials.playouts, 1), MOST_GAMES / games)
            if growth <= 1 or wanted * games < games + ROUND / 2:
                return trials
            trials = Trials.joined([trials, plan.play(rates, range(games, whole_rounds(wanted * games)))])

    def _cards(self, plan: TrialPlan, trials: Trials) -> list[CardWorth]:
        game, worths = plan.match.game, plan.worths(trials)
        costs = costs_in(game, plan.match.options, self.cost_columns)
        every = trials.rows[came_about(trials.rows)]
        rows = every[plan.judged(every)]
        stages = np.minimum(rows["decision"] * len(STAGES) // max(plan.decisions, 1), len(STAGES) - 1)
        by_verb, by_stage = _split(plan, every, every["verb"], plan.verbs), _split(plan, rows, stages, STAGES)
        by_role = _split(plan, rows, rows["role"], list(game.about.roles))
        found = []
        figures = zip(game.cards, worths.estimates(), excesses(worths, np.array(costs), plan.measures), strict=True)
        for card, (name, worth, excess) in enumerate(figures):
            verb, way = plan.measures[card]
            counts = trials.counts[:, :DRAWN, card].sum(axis=(0, 1)) if way == DRAWN else trials.counts[verb, way, card]
            offered, taken = counts.tolist() if verb != NO_MEASURE else (0, 0)
            found.append(
                CardWorth(
                    name,
                    plan.verbs[verb] if verb != NO_MEASURE else "",
                    offered / trials.games,
                    taken / offered if offered else math.nan,
                    worth,
                    costs[card],
                    excess,
                    verdict_on(excess, self.tolerance),
                    by_verb[card],
                    by_stage[card],
                    by_role[card],
                )
            )
        places = {name: place for place, name in enumerate(game.cards_as_written)}
        return sorted(found, key=lambda each: places[each.card])


def _split(plan: TrialPlan, rows: Any, parts: Any, names: Sequence[str]) -> list[Mapping[str, Estimate]]:
    """For each card, its worth in each named part of these trials."""
    cards, kept = len(plan.measures), (parts >= 0) & (parts < len(names))
    groups = rows["card"][kept].astype(np.int64) * len(names) + parts[kept]
    found = iter(plan.means(rows[kept], groups, cards * len(names)).estimates() if names else ())
    return [{name: each for name in names if (each := next(found)).is_known} for _ in range(cards)]
