"""Plays games on from the middle, on this machine's threads."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_kernels.facade import Futures, Match, Stop

FEWEST_IN_A_PART = 200


@dataclass
class Forker:
    match: Match
    most_decisions: int
    threads: int
    stop: Stop
    played: int = 0

    def play(self, forks: Any) -> Futures:
        count = 1 if self.match.is_plain else int(np.clip(len(forks) // FEWEST_IN_A_PART, 1, 8))  # whatever the threads
        self.played += len(forks)

        def play_part(part: Any) -> Futures:
            return self.match.plain.futures(part, self.most_decisions, self.stop)

        if not self.match.is_plain:
            self.match.compiled.compiled.prepare(keeps_knowledge=True)  # or each thread would compile it
        with ThreadPoolExecutor(self.threads, "evenhand") as pool:
            parts = list(pool.map(play_part, np.array_split(forks, count)))
        return Futures(*map(np.concatenate, zip(*parts, strict=True)))


def mean_of(values: Any, axis: int) -> Any:
    """Of those that are known. It is NaN where none is."""
    count = np.isfinite(values).sum(axis=axis)
    return np.nansum(values, axis=axis) / np.where(count > 0, count, np.nan)
