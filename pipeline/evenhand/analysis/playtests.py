"""Whether real results are surprising, if games go as the bots play them.

A measure is a mean over the playtests that give it. Chance's spread of that mean comes from drawing, for each
playtest, a simulated game with as many players. So it holds for few games, and needs no bell curve.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.analysis.intervals import RISK, Floats
from evenhand.study.playtests import Playtest
from evenhand_kernels.facade import Layout, LineUp

DRAWS = 20_000
MANY = 200  # playtests, whose mean is near enough to a bell curve
TO_TELL = 2.8  # standard errors, at which a true gap is seen four times in five


class Simulated(NamedTuple):
    """Some games of one line-up, at one number of players."""

    rows: pd.DataFrame
    layout: Layout

    def by_seat(self, stem: str) -> Floats:
        return self.rows[self.layout.by_seat(stem)].to_numpy(float)

    @property
    def shares(self) -> Floats:
        won = self.by_seat("won")
        return np.asarray(won / np.maximum(won.sum(axis=1, keepdims=True), 1))

    def holding(self, role: str) -> Floats:
        return np.asarray(self.rows[self.layout.by_seat("role")].astype(object).to_numpy() == role)


class Measure(NamedTuple):
    name: str
    is_rate: bool


class Seen(NamedTuple):
    """One measure in one playtest, and how to take it in simulated games."""

    measure: Measure
    value: float
    kind: object  # playtests of one kind are drawn from the same games
    of: Callable[[Simulated], Floats]


@dataclass(frozen=True)
class Check:
    measure: Measure
    bots: LineUp
    real: Sequence[float]
    expected: float
    low: float  # 95 in 100 such means lie from here
    high: float
    error: float  # of the mean
    chance: float  # of a mean at least as far out, on either side
    surprising: bool
    simulated: Floats  # single games, mixed as the playtests are

    @property
    def mean(self) -> float:
        return float(np.mean(self.real))

    @property
    def distance(self) -> float:
        """In standard errors."""
        return abs(self.mean - self.expected) / max(self.error, 1e-9)

    @property
    def least_gap(self) -> float:
        """The smallest true difference that so many playtests would usually show."""
        return TO_TELL * self.error

    def games_to_see(self, gap: float) -> int:
        return math.ceil(len(self.real) * (self.least_gap / gap) ** 2)


def checks(playtests: Sequence[Playtest], usual: int, bots: LineUp, games: Mapping[int, Simulated]) -> list[Check]:
    """`games` are by the number of players, which is `usual` for a playtest that gives none."""
    pools: dict[tuple[Measure, int, object], Floats] = {}
    seen: dict[Measure, list[tuple[float, tuple[Measure, int, object]]]] = defaultdict(list)
    for playtest in playtests:
        simulated = games[players := playtest.players or usual]
        for each in _seen_in(playtest, simulated.layout):
            if (key := (each.measure, players, each.kind)) not in pools:
                pools[key] = each.of(simulated)
            seen[each.measure] += [(each.value, key)] * bool(len(pools[key]))
    luck, found = np.random.default_rng(0), []
    seen = {measure: each for measure, each in seen.items() if each}
    for measure, values in seen.items():
        real, keys = [value for value, _ in values], [key for _, key in values]
        parts = [(pools[key], keys.count(key)) for key in dict.fromkeys(keys)]
        means = sum(_sums(pool, count, luck) for pool, count in parts) / len(real)
        tails = (np.sum(side * (means - np.mean(real)) >= -1e-9) for side in (1, -1))
        chance = min(1.0, 2 * (1 + float(min(tails))) / (1 + DRAWS))
        mixed = np.concatenate([luck.choice(pool, DRAWS * count // len(real)) for pool, count in parts])
        expected = sum(float(pool.mean()) * count for pool, count in parts) / len(real)
        low, high = np.quantile(means, [RISK / 2, 1 - RISK / 2]).tolist()
        figures = expected, low, high, float(np.std(means)), chance, chance < RISK / len(seen)
        found.append(Check(measure, bots, real, *figures, mixed))
    return found


def seconds_a_turn(playtests: Sequence[Playtest], usual: int, games: Mapping[int, Simulated]) -> float | None:
    """A playtest's turns are those that it gives, or else as many as bots take in its rounds, or in a game."""
    minutes = turns = 0.0
    for each in (each for each in playtests if each.minutes):
        rows = games[each.players or usual].rows
        in_rounds = each.rounds and rows["rounds"].any() and each.rounds * rows["turns"].sum() / rows["rounds"].sum()
        minutes, turns = minutes + (each.minutes or 0), turns + (each.turns or in_rounds or rows["turns"].mean())
    return float(f"{60 * minutes / turns:.3g}") if turns else None


def _sums(pool: Floats, count: int, luck: np.random.Generator) -> Floats:
    if count > MANY:
        sums = luck.normal(count * pool.mean(), math.sqrt(count) * pool.std(), DRAWS)
    else:
        sums = luck.choice(pool, (DRAWS, count)).sum(axis=1)
    # The simulated mean is uncertain too, which matters once the playtests are many.
    return sums + luck.normal(0, count * pool.std() / math.sqrt(len(pool)), DRAWS) * (count > len(pool) / 50)


def _seen_in(playtest: Playtest, layout: Layout) -> Iterator[Seen]:
    for unit, length in (("rounds", playtest.rounds), ("turns", playtest.turns)):
        if length is not None:
            yield Seen(Measure(f"Length in {unit}", False), length, 0, _length(unit))
    yield from _scores(playtest, layout)
    if playtest.beat_the_game is not None:
        yield Seen(
            Measure("The players win", True), playtest.beat_the_game, 0, lambda games: games.by_seat("won")[:, 0]
        )
    if not (winners := playtest.winners) or layout.one_side:
        return
    if not layout.teams:
        yield Seen(
            Measure("The win is shared", True),
            len(winners) > 1,
            0,
            lambda games: (games.by_seat("won").sum(axis=1) > 1) * 1.0,
        )
    for place in range(1, layout.players + 1) if all(each.place for each in winners) else ():
        share = sum(each.place == place for each in winners) / len(winners)
        yield Seen(Measure(f"Player {place} in turn wins", True), share, 0, _of_place(place))
    roles = [each.role for each in playtest.seats if each.role]
    is_whole = len(roles) == layout.players
    for role in layout.roles if all(each.role for each in winners) else ():
        if role in roles or not is_whole:
            share = sum(each.role == role for each in winners) / len(winners)
            yield Seen(Measure(f"Role “{role}” wins", True), share, is_whole, _of_role(role, is_whole))


def _scores(playtest: Playtest, layout: Layout) -> Iterator[Seen]:
    sign, scores = -1 if layout.low_score_wins else 1, [each.score for each in playtest.seats if each.score is not None]

    def ranked(games: Simulated) -> Floats:
        return np.sort(sign * games.by_seat("score"), axis=1)

    if len(scores) == layout.players:
        own = sorted(sign * each for each in scores)
        yield Seen(Measure("The best score", False), sign * own[-1], 0, lambda games: sign * ranked(games)[:, -1])
        if layout.players > 1:
            yield Seen(
                Measure("The mean score", False),
                float(np.mean(scores)),
                0,
                lambda games: games.by_seat("score").mean(axis=1),
            )
            yield Seen(
                Measure("The lead over second place", False),
                own[-1] - own[-2],
                0,
                lambda games: np.diff(ranked(games))[:, -1],
            )
    elif playtest.winners and (score := playtest.winners[0].score) is not None:
        yield Seen(Measure("The winner's score", False), score, 0, _winners_score)


def _winners_score(games: Simulated) -> Floats:
    shares = games.shares
    return np.asarray((games.by_seat("score") * shares).sum(axis=1)[shares.any(axis=1)])


def _length(unit: str) -> Callable[[Simulated], Floats]:
    """Nothing, for a game that does not count them."""
    return lambda games: games.rows[unit].to_numpy(float)[: len(games.rows) * bool(games.rows[unit].any())]


def _of_place(place: int) -> Callable[[Simulated], Floats]:
    def shares(games: Simulated) -> Floats:
        seats = (games.rows["first_seat"].to_numpy(int) + place - 2) % games.layout.players
        return np.asarray(games.shares[np.arange(len(seats)), seats][games.shares.any(axis=1)])

    return shares


def _of_role(role: str, is_in_play: bool) -> Callable[[Simulated], Floats]:
    def shares(games: Simulated) -> Floats:
        holding = games.holding(role)
        kept = games.shares.any(axis=1) & (holding.any(axis=1) | (not is_in_play))
        return np.asarray((games.shares * holding).sum(axis=1)[kept])

    return shares
