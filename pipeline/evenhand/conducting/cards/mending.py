"""Finds the small change to a card that brings it into line."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evenhand.analysis.cards.judging import usual_worths
from evenhand.analysis.cards.records import Appraisal, CardWorth, Suggestion
from evenhand.conducting.cards.appraising import Appraiser, Effort
from evenhand.conducting.cards.trial_plan import TrialPlan
from evenhand.study.costs import cost_values, costs_in
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import Match, Value

MOST_SUGGESTED = 6
PROBE_SHARE = 0.5  # of an appraisal's games

Levers = Mapping[str, Sequence[int]]  # the values that each option may take, rising


@dataclass(frozen=True)
class Mender:
    """A probe tries one card alone. The other cards are taken to stay as they were appraised."""

    plan: TrialPlan
    appraisal: Appraisal
    tolerance: float

    def changes(self, card: CardWorth, levers: Levers) -> dict[str, Value]:
        """One lever as far as is needed, and the next only if that was not enough."""
        changes: dict[str, Value] = {}
        left, miss = dict(levers), abs(card.excess.value)
        while left and miss > self.tolerance / 2:
            paths = [(name, path) for name, values in left.items() for path in self._paths(card, name, values)]
            ends = [self._miss(card, changes | {name: path[-1]}) for name, path in paths]
            if not paths or min(ends) > miss - self.tolerance / 2:
                break
            name, path = paths[int(np.argmin(ends))]
            value, miss = self._nearest(card, changes, name, path, miss)
            changes |= {} if value is None else {name: value}
            del left[name]
        return changes

    def _paths(self, card: CardWorth, name: str, values: Sequence[int]) -> list[Sequence[int]]:
        """From its present value, upwards and downwards. For a cost the way is known."""
        now = int(str(self.plan.match.options[name]))
        up, down = [each for each in values if each > now], [each for each in reversed(values) if each < now]
        if self.plan.match.game.options[name].field in self.appraisal.cost_columns:
            return [path for path in [up if card.excess.value > 0 else down] if path]
        return [path for path in (up, down) if path]

    def _nearest(
        self, card: CardWorth, changes: dict[str, Value], name: str, path: Sequence[int], miss: float
    ) -> tuple[int | None, float]:
        """By halving: the first value that is near enough, or the one before it if that is nearer still."""
        misses, low, high = {-1: miss}, -1, len(path) - 1
        misses[high] = self._miss(card, changes | {name: path[high]})
        while high - low > 1 and misses[high] <= self.tolerance / 4:
            middle = (low + high) // 2
            misses[middle] = self._miss(card, changes | {name: path[middle]})
            low, high = (middle, high) if misses[middle] > self.tolerance / 4 else (low, middle)
        best = min((low, high), key=lambda place: abs(misses[place]))
        return (path[best] if best >= 0 else None), misses[best] if misses[high] > 0 else 0

    def _miss(self, card: CardWorth, changes: Mapping[str, Value]) -> float:
        """Its excess with these changes, counted in the direction in which it was out of line."""
        match, place = self.plan.match, list(self.plan.match.game.cards).index(card.card)
        try:
            probe = self.plan.runner.weights.carried(changed(match, changes), match.options)
        except InputError:  # the game refuses these options
            return math.inf
        games = range(max(int(self.appraisal.games * PROBE_SHARE), 1))
        worths = self.plan.worths(replace(self.plan, match=probe).play(self.plan.rates(only=[place]), games))
        peers = [each for each in self.appraisal.judged if each.measure == card.measure and each is not card]
        cost = costs_in(match.game, probe.options, self.appraisal.cost_columns)[place]
        known, costs = np.array([[each.worth.value for each in peers]]), np.array([each.cost for each in peers])
        excess = worths.values[place] - usual_worths(known, costs, np.array([cost]))[0, 0]
        # A card that nobody can afford any more is too weak.
        return float(np.sign(card.excess.value) * (excess if np.isfinite(worths.reach()[place]) else -1))


def changed(match: Match, changes: Mapping[str, Value]) -> Match:
    return replace(match, options=match.game.resolve({**match.options, **changes}), weights={})


def with_suggestions(plan: TrialPlan, appraisal: Appraisal, appraiser: Appraiser, fresh_seed: int) -> Appraisal:
    """The costs of the worst outliers are changed together, and then played on fresh games."""
    match, mender = plan.match, Mender(plan, appraisal, appraiser.tolerance)
    wanted = {
        card.card: changes
        for card in appraisal.outliers[:MOST_SUGGESTED]
        if (changes := mender.changes(card, cost_values(match.game, match.options, appraisal.cost_columns, card.card)))
    }
    if not wanted:
        return appraisal
    together = {name: value for changes in wanted.values() for name, value in changes.items()}
    mended = plan.runner.weights.ready(replace(changed(match, together), seed=fresh_seed))
    as_many = replace(appraiser, effort=Effort(appraiser.effort.precision, games=appraisal.games))
    after = as_many.appraise(TrialPlan.of(mended, plan.runner))
    # By name, as a new cost may change which tokens come into play.
    suggestions = {
        new.card: Suggestion(wanted[new.card], new.cost, new.excess, new.verdict)
        for new in after.cards
        if new.card in wanted
    }
    cards = [replace(old, suggestion=suggestions.get(old.card)) for old in appraisal.cards]
    return replace(appraisal, cards=cards)
