"""Who wins: samples of the win rates of seats, places, roles, teams, bots and cards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.analysis.blocks import Block, Column
from evenhand.analysis.intervals import Floats
from evenhand.analysis.metrics import ONE_SIDE
from evenhand.analysis.samples import Groups, Sample, one_hot
from evenhand_kernels.facade import SHARED


@dataclass(frozen=True)
class Outcomes:
    """The distinct outcomes of a block. Arrays are `[seat, outcome]`."""

    games: Block  # one for each outcome
    groups: Groups
    side: Column
    speaks: Column  # the first seat of each side, so that a side can be counted once
    share: Floats  # of the win

    @classmethod
    def of(cls, block: Block, *also_by: Column) -> "Outcomes":
        groups = Groups.by([block["first_seat"], *block.by_seat("won", "role", "team", "bot"), *also_by])
        games = block.take(groups.members)
        won = np.array(games.by_seat("won"))
        side = np.array(games.by_seat("team")) if block.layout.teams else np.indices(won.shape)[0]
        speaks = np.array([(side[:seat] != side[seat]).all(axis=0) for seat in range(len(side))])
        return cls(games, groups, side, speaks, won / np.maximum(1, (won & speaks).sum(axis=0)))

    def even_share(self, among: Column) -> Floats:
        """What each of these sides would get, if what they won together were split evenly."""
        even: Floats = (self.share * among).sum(axis=0) / np.maximum(1, among.sum(axis=0))
        return even

    def holders(self) -> Iterator[tuple[str, Sequence[str], Floats]]:
        """For each way to tell seats apart: its name, its subjects, and `held[subject, seat, outcome]`."""
        layout = self.games.layout
        numbers = [str(seat + 1) for seat in range(layout.players)]
        seat = np.indices(self.share.shape)[0]
        yield "seat", numbers, one_hot(seat, layout.players)
        yield "order", numbers, one_hot((seat + 1 - self.games["first_seat"]) % layout.players, layout.players)
        if layout.roles:
            yield "role", layout.roles, self.holding("role", layout.roles)

    def holding(self, stem: str, names: Sequence[str]) -> Floats:
        return one_hot(np.array(self.games.by_seat(stem)), len(names))

    def win_rate(self, metric: str, subjects: Sequence[str], held: Floats, part: str = "") -> Sample:
        return Sample(metric, subjects, np.einsum("kso,so->ko", held, self.share), held.sum(axis=1), self.groups, part)

    def judged(self, metric: str, subjects: Sequence[str], held: Floats, even: Floats, part: str = "") -> list[Sample]:
        return self.win_rate(metric, subjects, held, part).with_excess(held.sum(axis=1) * even)


def win_samples(block: Block) -> Iterator[Sample]:
    layout = block.layout
    if layout.one_side:
        yield Sample.single("win_rate_team", ONE_SIDE, block["won_1"])
        yield from _card_samples(block)
        return
    outcomes = Outcomes.of(block)
    even = outcomes.even_share(outcomes.speaks)
    yield Sample("fair_share", [""], even[None], groups=outcomes.groups)
    won = outcomes.share > 0
    nobody, everybody = won.sum(axis=0) == 0, won.all(axis=0) & (outcomes.speaks.sum(axis=0) > 1)
    yield Sample("draw_rate", [""], (nobody | everybody)[None].astype(float), groups=outcomes.groups)
    yield Sample("no_winner_rate", [""], nobody[None].astype(float), groups=outcomes.groups)
    for name, subjects, held in outcomes.holders():
        yield from outcomes.judged(f"win_rate_{name}", subjects, held, even)
    if layout.teams:
        once_a_team = outcomes.holding("team", layout.teams) * outcomes.speaks
        yield from outcomes.judged("win_rate_team", layout.teams, once_a_team, even)
    if layout.bots:
        yield outcomes.win_rate("win_rate_bot", layout.bots, outcomes.holding("bot", layout.bots))
    if layout.roles:
        yield from _role_samples(outcomes)
    if layout.marks_rounds:
        leader = block["halfway_leader"]
        with_nobody = np.vstack([np.zeros_like(even), outcomes.share])
        yield Sample.single("halfway_leader_wins", "", with_nobody[leader, outcomes.groups.of_game], leader > 0)
    yield from _tie_samples(block)
    yield from _card_samples(block, outcomes)


def _role_samples(outcomes: Outcomes) -> Iterator[Sample]:
    roles, groups = outcomes.games.layout.roles, outcomes.groups
    held = outcomes.holding("role", roles)
    winning = held * outcomes.share

    seated = [f"{role}.{seat + 1}" for role in roles for seat in range(len(outcomes.side))]
    yield Sample("win_rate_role_seat", seated, winning.reshape(len(seated), -1), held.reshape(len(seated), -1), groups)

    opposed = (outcomes.side[:, None] != outcomes.side).astype(float)
    facing = np.minimum(1, np.einsum("sto,kto->kso", opposed, held))
    pairs = [f"{role} vs {other}" for role in roles for other in roles]
    wins, seats = (np.einsum("rso,kso->rko", each, facing).reshape(len(pairs), -1) for each in (winning, held))
    yield Sample("win_rate_matchup", pairs, wins, seats, groups)


def _tie_samples(block: Block) -> Iterator[Sample]:
    for code, step in enumerate(block.layout.tie_breaks):
        if step == SHARED:
            continue
        ties = block.take(np.flatnonzero(block["tie_break"] == code))
        outcomes = Outcomes.of(ties, *ties.by_seat("tied"))
        tied = np.array(outcomes.games.by_seat("tied"))
        even = outcomes.even_share(tied & outcomes.speaks)
        for name, subjects, held in outcomes.holders():
            at_step = [f"{step}.{subject}" for subject in subjects]
            yield from outcomes.judged(f"tie_win_rate_{name}", at_step, held * tied, even, part=step)


def _card_samples(block: Block, outcomes: Outcomes | None = None) -> Iterator[Sample]:
    layout = block.layout
    for tally in layout.tallies:
        cards = [f"{tally}.{card}" for card in layout.cards]
        taken = np.array([column.T for column in block.by_seat(tally)])  # [seat, game, card], as it is stored
        takers = taken.sum(axis=0, dtype=np.uint8).astype(float).T
        yield Sample("tally_rate", cards, takers / layout.players, part=tally)
        if outcomes:
            of_game = outcomes.groups.of_game
            wins = np.einsum("sgc,sg->gc", taken, outcomes.share[:, of_game]).T
            fair = takers * outcomes.even_share(outcomes.speaks)[of_game]
            yield from Sample("win_rate_tally", cards, wins, takers, part=tally).with_excess(fair)
