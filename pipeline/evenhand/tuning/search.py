"""The search: try promising candidates on a few games, and give more to those that may yet be the answer."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import numpy as np

from evenhand.tuning.proposals import promising, scattered
from evenhand.tuning.space import Candidate, Space
from evenhand.tuning.trials import AT_BEST, AT_WORST, ESTIMATED, Evidence, Sampler, Trial
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import Match

FEWEST_GAMES, FIRST_GAMES = 50, 2_000  # of a new candidate in each setting; a small budget lowers the second
TRIALS_AFFORDED = 200
GROWTH = 4
MOST_GAMES = 512_000
MOST_GAMES_FOR_A_MISS = 32_000  # enough to rank candidates that are known to fail
NEW_EACH_ROUND, DEEPENED_EACH_ROUND = 5, 2
DRAWS_TO_FIND_PLAYABLE = 2_000
PROGRESS = 0.95  # the nearest miss must shrink to this share for the search to count it


@dataclass
class Search:
    space: Space
    matches: Callable[[Candidate], Sequence[Match]]  # one for each setting; raises InputError if it cannot be played
    settings: int
    sampler: Sampler
    budget: int
    seed: int
    trials: dict[Candidate, Trial] = field(default_factory=dict)
    seen: set[Candidate] = field(default_factory=set)  # tried, or unplayable
    games: int = 0
    refusal: str = ""  # why the first unplayable candidate was so

    def run(self) -> None:
        """Until many new candidates in a row bring no progress and the close ones are settled, or the budget ends."""
        random = np.random.default_rng(self.seed)
        levers = len(self.space.levers)
        start = self.space.origin
        opening = 4 + 2 * self.space.features(np.array([start])).size
        draws = (scattered(self.space, count, random) for count in (opening, DRAWS_TO_FIND_PLAYABLE))
        self._try(chain([start], *draws), min(opening, max(2, self.budget // (2 * self._first_cost))))
        if not self.trials:
            raise InputError(f"No candidate that the levers allow could be played. {self.refusal}")

        patience, mark, marked_at = 20 + 10 * min(levers, 20), (math.inf, math.inf), 0
        while True:
            spent = self.games
            to_beat, nearest = self._change_to_beat, max(self._nearest_miss, 0)
            if to_beat < mark[0] or nearest < PROGRESS * mark[1]:
                mark, marked_at = (to_beat, nearest), len(self.trials)
            if len(self.trials) < marked_at + patience and to_beat > 0:
                self._try(promising(self.space, self.trials.values(), self.seen, to_beat, random), NEW_EACH_ROUND)
            self._deepen(self._contenders())
            if self.games == spent:
                return

    def finalists(self, count: int) -> list[Trial]:
        """The best candidate, then smaller changes that seem to meet the goals, then the next best."""
        best, *others = sorted(self.trials.values(), key=lambda trial: trial.rank)
        to_beat = self._change_to_beat
        others.sort(key=lambda trial: not (trial.change < to_beat and trial.miss[ESTIMATED] <= 0))
        return [best, *others][:count]

    @property
    def out_of_budget(self) -> bool:
        """Whether the search ended for want of games, and not of ideas."""
        return self.games + self._first_cost > self.budget or bool(self._contenders())

    @property
    def _first_games(self) -> int:
        return min(FIRST_GAMES, max(FEWEST_GAMES, self.budget // (TRIALS_AFFORDED * self.settings)))

    @property
    def _first_cost(self) -> int:
        return self._first_games * self.settings

    @property
    def _change_to_beat(self) -> float:
        return min((trial.change for trial in self.trials.values() if trial.is_shown_to_meet), default=math.inf)

    @property
    def _nearest_miss(self) -> float:
        """That some candidate is shown not to exceed."""
        return float(min(trial.miss[AT_WORST] for trial in self.trials.values()))

    def _playable(self, candidates: Iterable[Candidate]) -> Iterable[tuple[Candidate, Sequence[Match]]]:
        for candidate in candidates:
            if candidate not in self.seen:
                self.seen.add(candidate)
                try:
                    yield candidate, self.matches(candidate)
                except InputError as refusal:
                    self.refusal = self.refusal or str(refusal)

    def _try(self, candidates: Iterable[Candidate], most: int) -> None:
        games = self._first_games
        new = list(islice(self._playable(candidates), min(most, (self.budget - self.games) // self._first_cost)))
        sums = iter(self.sampler.sums([(match, range(games)) for _, matches in new for match in matches]))
        self.games += len(new) * self._first_cost
        for candidate, matches in new:
            evidence = [Evidence(match, self.sampler.goals, games, next(sums)) for match in matches]
            self.trials[candidate] = Trial(candidate, self.space.change(np.array([candidate]))[0], evidence)

    def _contenders(self) -> list[Trial]:
        """Those that more games could show to be the best, the likeliest first."""
        to_beat, bar = self._change_to_beat, max(self._nearest_miss, 0)
        may_lead = (t for t in self.trials.values() if t.change < to_beat and t.miss[AT_BEST] <= bar)
        return sorted(filter(self._next_games, may_lead), key=lambda trial: trial.miss[ESTIMATED])

    def _next_games(self, trial: Trial) -> dict[int, range]:
        """For the one setting most in doubt, since failing there makes the others needless."""
        most = MOST_GAMES if trial.may_meet else MOST_GAMES_FOR_A_MISS
        doubts = {
            setting: each.overshoot[:, AT_WORST].max()
            for setting, each in enumerate(trial.evidence)
            if not each.is_shown_to_meet and each.games * GROWTH <= most
        }
        chosen = sorted(doubts, key=doubts.__getitem__)[-1:]
        return {n: range(trial.evidence[n].games, trial.evidence[n].games * GROWTH) for n in chosen}

    def _deepen(self, trials: Sequence[Trial]) -> None:
        steps: list[tuple[Trial, int, range]] = []
        for trial in trials:
            for setting, games in self._next_games(trial).items():
                if len(steps) < DEEPENED_EACH_ROUND and self.games + len(games) <= self.budget:
                    self.games += len(games)
                    steps.append((trial, setting, games))
        sums = self.sampler.sums([(trial.evidence[setting].match, games) for trial, setting, games in steps])
        for (trial, setting, games), more in zip(steps, sums, strict=True):
            evidence = list(trial.evidence)
            evidence[setting] = replace(evidence[setting], games=games.stop, sums=evidence[setting].sums + more)
            self.trials[trial.candidate] = replace(trial, evidence=evidence)
