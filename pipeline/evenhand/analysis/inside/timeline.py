"""The numbers of a sample of games, step by step; and the curves that they make."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from evenhand.analysis.inside.estimates import FEWEST_GAMES, ratio
from evenhand.analysis.inside.records import ALL, LOSERS, WINNERS, FieldCurve, Spread, Supply
from evenhand.analysis.intervals import critical
from evenhand_kernels.facade import Columns, Course, Layout, shares_of

GROUPS = {"role": "role", "team": "team", "deck": "deck_list"}  # a player's own pile is often called `deck`
OURS = ("variant", "bots", "game_index", "round", "seat", "won", *GROUPS.values())
MOST_GROUPS, FEWEST_GOING, MOST_POINTS = 8, 0.1, 60
OFTEN_RUNS_OUT, SELDOM_GROWS = 0.05, 0.1


@dataclass(frozen=True)
class Sample:
    courses: Sequence[Course]
    rows: Columns  # the stored columns of the same games
    layout: Layout

    @cached_property
    def lengths(self) -> Any:
        return np.array([len(course.of_game) for course in self.courses])

    @cached_property
    def shares(self) -> Any:
        """Of the win, by game and seat."""
        return shares_of(self._by_seat("won") * 1.0, self._by_seat("team") if self.layout.teams else None, self.layout)

    @cached_property
    def last_step(self) -> int:
        """That enough of the games reach."""
        enough = min(max(int(FEWEST_GOING * len(self.lengths)), FEWEST_GAMES), len(self.lengths))
        return int(np.sort(self.lengths)[-enough])

    @property
    def going(self) -> list[float]:
        return [float((self.lengths >= step).mean()) for step in range(1, self.last_step + 1)]

    @cached_property
    def of_seats(self) -> pd.DataFrame:
        """By game, step and seat."""
        fields = _numbers([each for course in self.courses for step in course.of_seats for each in step])
        return fields.rename(columns=lambda name: f"player.{name}" if name in OURS else name)

    @cached_property
    def of_game(self) -> pd.DataFrame:
        """By game and step."""
        fields = _numbers([step for course in self.courses for step in course.of_game])
        return fields.rename(columns=lambda name: f"game.{name}" if name in (*OURS, *self.of_seats) else name)

    @cached_property
    def keys(self) -> pd.DataFrame:
        """Of each row of `of_seats`."""
        players, games = self.layout.players, np.arange(len(self.courses)).repeat(self.lengths)
        steps = np.concatenate([np.arange(1, length + 1) for length in self.lengths])
        keys = {
            "game_index": self.rows["game_index"][games].repeat(players),
            "round": steps.repeat(players),
            "seat": np.tile(np.arange(1, players + 1), len(games)),
            "won": self._by_seat("won")[games].ravel(),
        }
        for stem, name in GROUPS.items():
            if names := self.layout.categories.get(f"{stem}_1"):
                keys[name] = pd.Categorical.from_codes(self._by_seat(stem)[games].ravel(), pd.Index(names))
        return pd.DataFrame(keys)

    @property
    def timeline(self) -> pd.DataFrame:
        shared = self.of_game.iloc[np.arange(len(self.of_game)).repeat(self.layout.players)].reset_index(drop=True)
        return pd.concat([self.keys, self.of_seats, shared], axis=1)

    def _by_seat(self, stem: str) -> Any:
        return np.array([self.rows[name] for name in self.layout.by_seat(stem)]).T


def _numbers(rows: Sequence[Mapping[str, float]]) -> pd.DataFrame:
    """A count that a dict does not hold yet is 0. Any other gap is a field that holds no number just then."""
    fields = pd.DataFrame(list(rows), index=pd.RangeIndex(len(rows)))
    fields = fields.astype(float).fillna({name: 0 for name in fields if "." in str(name)})
    fields = fields.where(np.isfinite(fields))
    is_whole = ((fields % 1 == 0) & (fields.abs() < 2**53)).all().to_numpy()
    return fields.astype(dict.fromkeys(fields.columns[is_whole], np.int64))


def curves_in(sample: Sample) -> list[FieldCurve]:
    """The most telling first."""
    keys, once = sample.keys, sample.keys.iloc[:: sample.layout.players].reset_index(drop=True)
    by_role = next((name for name in ("deck_list", "role", "team") if name in keys), None)
    roles = {} if by_role is None else {str(name): keys[by_role] == name for name in keys[by_role].cat.categories}
    found = list(_curves(sample, sample.of_seats, keys, roles if 1 < len(roles) <= MOST_GROUPS else {}, True))
    found += _curves(sample, sample.of_game, once, {}, sample.layout.one_side)
    return sorted(found, key=lambda each: -(3 * each.parts_winners + min(each.movement, 3)))


def _curves(
    sample: Sample, fields: pd.DataFrame, keys: pd.DataFrame, roles: Mapping[str, Any], by_result: bool
) -> Iterator[FieldCurve]:
    if fields.columns.empty:
        return
    steps = np.unique(np.linspace(1, sample.last_step, min(sample.last_step, MOST_POINTS)).round())
    results = {WINNERS: keys["won"], LOSERS: ~keys["won"]} if by_result else {}
    shown, games = keys["round"].isin(steps), keys["game_index"]
    roles = {f"the {name}" if name in (ALL, *results) else name: kept for name, kept in roles.items()}
    spreads = {name: _spreads(fields, keys, kept & shown) for name, kept in {ALL: shown, **results, **roles}.items()}
    by_step = fields[shown].groupby(keys["round"][shown])
    deviation = np.sqrt(by_step.var().mean()).clip(lower=1e-9)
    movement = ((means := by_step.mean()).max() - means.min()) / deviation
    unusual = (fields - by_step.transform("mean")) / deviation
    is_late = keys["round"] > sample.last_step * 2 // 3  # a score may come only near the end
    gaps = [_gaps(unusual, keys, list(each.values())) for each in (results, roles)]
    late = _gaps(unusual, keys, [each & is_late for each in results.values()])
    gaps[0] = {name: gap or late[name] / 2 for name, gap in gaps[0].items()}
    totals, counts = fields.groupby(games).sum(), fields.groupby(games).count()
    noise = 2 * critical(len(steps)) / np.sqrt(max(FEWEST_GOING * len(totals), FEWEST_GAMES))
    for name in map(str, fields):
        groups = {group: each[name] for group, each in spreads.items() if each and each[name].steps}
        if ALL in groups and fields[name].any():
            moves = float(movement[name]) if movement[name] > min(noise, 1) else 0.0
            yield FieldCurve(name, groups, ratio(totals[name], counts[name]), moves, gaps[0][name], gaps[1][name])


def _spreads(fields: pd.DataFrame, keys: pd.DataFrame, kept: Any) -> dict[str, Spread]:
    if not kept.any():
        return {}
    by_step = fields[kept].groupby(keys["round"][kept])
    counts, figures = by_step.count(), (by_step.mean(), by_step.quantile(0.25), by_step.quantile(0.75))
    is_known = counts.to_numpy() >= min(FEWEST_GAMES / 2, counts.to_numpy().max(initial=1))
    columns = [each.to_numpy(float).T for each in figures]
    return {
        str(name): Spread(counts.index[known].tolist(), *(each[place][known].tolist() for each in columns))
        for place, (name, known) in enumerate(zip(fields, is_known.T, strict=True))
    }


def _gaps(unusual: pd.DataFrame, keys: pd.DataFrame, groups: Sequence[Any]) -> dict[str, float]:
    """By field: how far apart the groups' means are, if that is more than luck."""
    by_game = [unusual[kept].groupby(keys["game_index"][kept]).mean() for kept in groups]
    by_game = [each for each in by_game if len(each) >= FEWEST_GAMES]
    if len(by_game) < 2:
        return dict.fromkeys(map(str, unusual), 0.0)
    means, errors = pd.DataFrame([each.mean() for each in by_game]), pd.DataFrame([each.sem() for each in by_game])
    gaps = means.max() - means.min()
    is_shown = gaps > 2 * critical(unusual.shape[1] * (len(by_game) - 1)) * errors.max()
    return {str(name): float(gap) for name, gap in gaps.where(is_shown, 0).items()}


def supplies_in(sample: Sample) -> list[Supply]:
    """The game's fields and the players' piles that shrink, and reach 0."""
    players, found = sample.layout.players, []
    piles = [name for name in sample.of_seats if name in sample.courses[0].piles]
    starts = np.cumsum(sample.lengths) - sample.lengths
    steps = sample.keys["round"].to_numpy()[::players]
    amounts = {name: sample.of_game[name].to_numpy(float)[:, None] for name in sample.of_game}
    amounts |= {name: sample.of_seats[name].to_numpy(float).reshape(-1, players) for name in piles}
    for name, amount in amounts.items():
        changes = np.diff(amount, axis=0)[steps[1:] > 1]
        if (amount[starts] > 0).all() and (changes < 0).any() and (changes > 0).mean() <= SELDOM_GROWS:
            first = np.minimum.reduceat(np.where((amount == 0).any(axis=1), steps, np.inf), starts)
            if (share := float(np.isfinite(first).mean())) >= OFTEN_RUNS_OUT:
                found.append(Supply(str(name), share, int(np.median(first[np.isfinite(first)]))))
    return found
