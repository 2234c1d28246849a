"""Puts back the levers that a finalist moved for nothing. A search cannot tell a lever's effect from its luck."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from evenhand.tuning.search import MOST_GAMES
from evenhand.tuning.space import Candidate, Space
from evenhand.tuning.trials import ESTIMATED, Evidence, Sampler, Trial, is_shown_better
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import Match


@dataclass
class Trimmer:
    space: Space
    matches: Callable[[Candidate], Sequence[Match]]  # on a seed that the search did not use
    sampler: Sampler
    trials: dict[Candidate, Trial] = field(default_factory=dict)

    @property
    def games(self) -> int:
        return sum(each.games for trial in self.trials.values() for each in trial.evidence)

    def trimmed(self, finalists: Sequence[Trial], wanted: int, budget: int) -> list[Trial]:
        """The finalists, each with only the moves that are shown to help. Each trial gets up to `wanted` games."""
        moves = [len(self.space.moves(each.candidate)) for each in finalists]
        most_trials = sum(2 * count - 1 for count in moves if count > 1)
        games = min(wanted, MOST_GAMES, budget // max(1, most_trials * len(finalists[0].evidence)))
        found: dict[Candidate, Trial] = {}
        for finalist, count in zip(finalists, moves, strict=True):
            # A single move is left to the comparison with the rules as they are.
            trial = self._trim(finalist, games) if count > 1 and games > 1 else finalist
            found.setdefault(trial.candidate, trial)
        return list(found.values())

    def _trim(self, finalist: Trial, games: int) -> Trial:
        """The least useful move goes first. Each loss is measured from the finalist, so small ones cannot add up."""
        whole = kept = self._trial(finalist.candidate, games)
        assert whole and kept
        moves = self.space.moves(whole.candidate)
        without = [(move, t) for move in moves if (t := self._trial(self.space.undone(whole.candidate, move), games))]
        for move, alone in sorted(without, key=lambda each: each[1].miss[ESTIMATED]):
            left = self.space.moves(kept.candidate)
            if len(left) > 1 and move in left and not is_shown_better(whole, alone, len(moves)):
                trial = self._trial(self.space.undone(kept.candidate, move), games)
                if trial and not is_shown_better(whole, trial, len(moves)):
                    kept = trial
        return finalist if kept is whole else kept

    def _trial(self, candidate: Candidate, games: int) -> Trial | None:
        """None if it cannot be played."""
        if candidate not in self.trials:
            try:
                matches = self.matches(candidate)
            except InputError:
                return None
            sums = self.sampler.sums([(match, range(games)) for match in matches])
            evidence = [Evidence(m, self.sampler.goals, games, each) for m, each in zip(matches, sums, strict=True)]
            self.trials[candidate] = Trial(candidate, self.space.change(np.array([candidate]))[0], evidence)
        return self.trials[candidate]
