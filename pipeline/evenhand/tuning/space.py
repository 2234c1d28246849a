"""All the candidates that some levers allow."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenhand.analysis.blocks import Column
from evenhand.analysis.intervals import Floats
from evenhand.tuning.levers import Lever
from evenhand_kernels.facade import Value

Candidate = tuple[int, ...]  # for each lever, the place of its value
Move = tuple[int, ...]  # a lever; or, in a kept total, one that rose and one that fell to pay for it


@dataclass(frozen=True)
class Space:
    """Methods that take `places` work on many candidates at once, one a row."""

    levers: Sequence[Lever]
    kept: Sequence[Sequence[int]] = ()  # groups of levers whose sum stays as it is

    @cached_property
    def last(self) -> Column:
        return np.array([len(lever.values) - 1 for lever in self.levers])

    @property
    def start(self) -> Floats:
        """As near to the rules as they are as the levers allow."""
        return np.array([[lever.nearest_place for lever in self.levers]], dtype=float)

    @cached_property
    def origin(self) -> Candidate:
        return tuple(self.snapped(self.start)[0].tolist())

    def moves(self, candidate: Candidate) -> list[Move]:
        """The parts of a change that can each be undone alone."""
        steps = np.subtract(candidate, self.origin)
        tied = {lever for group in self.kept for lever in group}
        pairs = [(up, down) for group in self.kept for up in group for down in group if steps[up] > 0 > steps[down]]
        return [*((lever,) for lever, step in enumerate(steps) if step and lever not in tied), *pairs]

    def undone(self, candidate: Candidate, move: Move) -> Candidate:
        steps = np.subtract(candidate, self.origin)[list(move)]
        places = np.array(candidate)
        places[list(move)] -= np.sign(steps) * np.abs(steps).min()
        return tuple(places.tolist())

    def values(self, candidate: Candidate) -> dict[str, Value]:
        return {lever.name: lever.values[place] for lever, place in zip(self.levers, candidate, strict=True)}

    def snapped(self, points: Floats) -> Column:
        """The candidate that stands for each point: in range, whole, and with its totals kept."""
        points = np.clip(points, 0, self.last)
        places = np.rint(points).astype(np.int64)
        for group in map(list, self.kept):
            total = sum(self.levers[n].steps_above_lowest for n in group)
            gap = total - points[:, group].sum(axis=1, keepdims=True)
            room = np.where(gap > 0, self.last[group] - points[:, group], points[:, group])
            shifted = points[:, group] + gap * room / np.maximum(room.sum(axis=1, keepdims=True), 1e-9)
            # Rounding the running sum keeps the total, and moves no lever past a whole number.
            running = np.floor(shifted.cumsum(axis=1).round(6) + 0.5 + 1e-7)
            places[:, group] = np.diff(running, axis=1, prepend=0)
        return places

    def change(self, places: Column) -> Floats:
        """How big a change each is: the steps that its numbers move, and 1 for each other choice."""
        changes = (lever.change(column) for lever, column in zip(self.levers, places.T, strict=True))
        return sum(changes, np.zeros(len(places)))

    def features(self, places: Column) -> Floats:
        """Coordinates in which candidates that lie near each other should play alike."""
        return np.hstack([lever.features(column) for lever, column in zip(self.levers, places.T, strict=True)])
