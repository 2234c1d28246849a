"""Who wins: samples of the win rates of seats, places, roles, teams, bots and cards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from evenhand.analysis.blocks import Block, Column
from evenhand.analysis.intervals import Floats
from evenhand.analysis.metrics import BY_COUNTER, DECK_MATCHUP, ONE_SIDE, Subject
from evenhand.analysis.samples import UNTOLD_ORDER, Groups, Sample, excess, excess_over_seats, one_hot, team_in
from evenhand_kernels.facade import ORDER_COLUMN, SHARED

COUNT_EDGES = (*range(11), 12, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200, 300, 500, 1000)
COUNTS = (
    "below 0",
    *(f"{low}-{next_low - 1}" if next_low > low + 1 else str(low) for low, next_low in pairwise(COUNT_EDGES)),
    f"{COUNT_EDGES[-1]}+",
)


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
        groups = Groups.by([block[ORDER_COLUMN], *block.by_seat("won", "role", "team", "deck", "bot"), *also_by])
        games = block.take(groups.members)
        won = np.array(games.by_seat("won"))
        side = np.array(games.by_seat("team")) if block.layout.teams else np.indices(won.shape)[0]
        speaks = np.array([(side[:seat] != side[seat]).all(axis=0) for seat in range(len(side))])
        return cls(games, groups, side, speaks, won / np.maximum(1, (won & speaks).sum(axis=0)))

    def even_share(self, among: Column) -> Floats:
        """What each of these seats would get, if what they won together were split evenly."""
        even: Floats = (self.share * among).sum(axis=0) / np.maximum(1, among.sum(axis=0))
        return even

    @cached_property
    def placed(self) -> Floats:
        """`[place, seat, outcome]`: 1 where the seat is known to have had that place in turn order."""
        players = self.games.layout.players
        seats = seats_in_order(self.games[ORDER_COLUMN], players)
        return one_hot(seats, players).swapaxes(0, 1)

    @cached_property
    def unplaced(self) -> Column:
        return np.asarray(self.placed.sum(axis=0) == 0)

    def places(self) -> Floats:
        """Seats whose places are unknown, as when a game ends before their turns, share the places that are left."""
        vacant = self.placed.sum(axis=1, keepdims=True) == 0
        return np.asarray(self.placed + vacant * self.unplaced / np.maximum(1, self.unplaced.sum(axis=0)))

    def order_is_untold(self) -> Column:
        """Whether seats whose places are unknown fared differently."""
        return np.asarray((self.unplaced & (self.share != (self.share * self.unplaced).max(axis=0))).any(axis=0))

    def holders(self) -> Iterator[tuple[str, Sequence[str], Floats]]:
        """For each way to tell seats apart: its name, its subjects, and `held[subject, seat, outcome]`."""
        layout = self.games.layout
        numbers = [str(seat + 1) for seat in range(layout.players)]
        seat = np.indices(self.share.shape)[0]
        yield "seat", numbers, one_hot(seat, layout.players)
        yield "order", numbers, self.places()
        if layout.roles:
            yield "role", layout.roles, self.holding("role", layout.roles)
        if layout.decks:
            yield "deck", layout.decks, self.holding("deck", layout.decks)

    def holding(self, stem: str, names: Sequence[str]) -> Floats:
        return one_hot(np.array(self.games.by_seat(stem)), len(names))

    def win_rate(self, metric: str, subjects: Sequence[str | Subject], held: Floats, part: str = "") -> Sample:
        return Sample(metric, subjects, np.einsum("kso,so->ko", held, self.share), held.sum(axis=1), self.groups, part)

    def judged(
        self, metric: str, subjects: Sequence[str | Subject], held: Floats, among: Column, part: str = ""
    ) -> list[Sample]:
        """A win rate among these seats, and the sums that tell its fair share."""
        rate, seats = self.win_rate(metric, subjects, held * among, part), (held * among).sum(axis=1)
        found = [rate, rate.excess_over(seats * self.even_share(among & self.speaks), excess)]
        if self.games.layout.teams:
            teams = np.einsum("kso,so->ko", held * among, self.side)
            found += [
                rate.excess_over(seats * self.even_share(among), excess_over_seats),
                replace(rate, metric=team_in(metric), amount=teams),
            ]
        return found


def seats_in_order(order: Column, players: int) -> Column:
    """`[place, game]`: the seat from 0, or -1 if it is not known, from the stored turn order."""
    return np.asarray(order // 10 ** np.arange(players)[::-1, None] % 10 - 1)


def win_samples(block: Block) -> Iterator[Sample]:
    layout = block.layout
    if layout.one_side:
        yield Sample.single("win_rate_team", ONE_SIDE, block["won_1"])
        yield from _card_samples(block)
        yield from _counter_samples(block, np.array(block.by_seat("won"), float))
        return
    outcomes = Outcomes.of(block)
    even = outcomes.even_share(outcomes.speaks)
    yield Sample("fair_share", [""], even[None], groups=outcomes.groups)
    won = outcomes.share > 0
    nobody, everybody = won.sum(axis=0) == 0, won.all(axis=0) & (outcomes.speaks.sum(axis=0) > 1)
    yield Sample("draw_rate", [""], (nobody | everybody)[None].astype(float), groups=outcomes.groups)
    yield Sample("no_winner_rate", [""], nobody[None].astype(float), groups=outcomes.groups)
    yield Sample(UNTOLD_ORDER[0], [""], outcomes.order_is_untold()[None].astype(float), groups=outcomes.groups)
    every_seat = np.ones_like(won)
    for name, subjects, held in outcomes.holders():
        yield from outcomes.judged(f"win_rate_{name}", subjects, held, every_seat)
    if layout.teams:
        once_a_team = outcomes.holding("team", layout.teams) * outcomes.speaks
        yield from outcomes.judged("win_rate_team", layout.teams, once_a_team, every_seat)
    if layout.bots:
        yield from outcomes.judged("win_rate_bot", layout.bots, outcomes.holding("bot", layout.bots), every_seat)
    if layout.roles:
        yield from _role_samples(outcomes)
    if layout.decks:
        yield _deck_matchups(outcomes)
    if layout.marks_rounds:
        leader = block["halfway_leader"]
        with_nobody = np.vstack([np.zeros_like(even), outcomes.share])
        yield Sample.single("halfway_leader_wins", "", with_nobody[leader, outcomes.groups.of_game], leader > 0)
    yield from _tie_samples(block)
    yield from _card_samples(block, outcomes)
    if layout.seat_counters:
        yield from _counter_samples(block, outcomes.share[:, outcomes.groups.of_game])


def _role_samples(outcomes: Outcomes) -> Iterator[Sample]:
    roles, groups = outcomes.games.layout.roles, outcomes.groups
    held = outcomes.holding("role", roles)
    winning = held * outcomes.share

    seated = [Subject(role, number=seat + 1) for role in roles for seat in range(len(outcomes.side))]
    yield Sample("win_rate_role_seat", seated, winning.reshape(len(seated), -1), held.reshape(len(seated), -1), groups)

    pairs = [f"{role} vs {other}" for role in roles for other in roles]
    wins, seats = (_against_each(outcomes, each, held) for each in (winning, held))
    yield Sample("win_rate_matchup", pairs, wins, seats, groups)


def _deck_matchups(outcomes: Outcomes) -> Sample:
    """The number is 1 for a deck that went first, and 2 for one that went later."""
    decks, first = outcomes.games.layout.decks, outcomes.places()[0]
    held = outcomes.holding("deck", decks)
    pairs = [Subject(f"{deck} vs {other}", number=place) for place in (1, 2) for deck in decks for other in decks]
    placed = np.concatenate([held * first, held * (1 - first)])
    wins, seats = (_against_each(outcomes, each, held) for each in (placed * outcomes.share, placed))
    return Sample(DECK_MATCHUP, pairs, wins, seats, outcomes.groups)


def _against_each(outcomes: Outcomes, amounts: Floats, held: Floats) -> Floats:
    """`amounts[subject, seat, outcome]`, added up for each subject and each thing that another side held."""
    opposed = (outcomes.side[:, None] != outcomes.side).astype(float)
    facing = np.minimum(1, np.einsum("sto,kto->kso", opposed, held))
    return np.asarray(np.einsum("rso,kso->rko", amounts, facing).reshape(len(amounts) * len(held), -1))


def _tie_samples(block: Block) -> Iterator[Sample]:
    for code, step in enumerate(block.layout.tie_breaks):
        if step == SHARED:
            continue
        ties = block.take(np.flatnonzero(block["tie_break"] == code))
        outcomes = Outcomes.of(ties, *ties.by_seat("tied"))
        tied = np.array(outcomes.games.by_seat("tied"))
        for name, subjects, held in outcomes.holders():
            at_step = [Subject(subject, step) for subject in subjects]
            yield from outcomes.judged(f"tie_win_rate_{name}", at_step, held, tied, part=step)


def _card_samples(block: Block, outcomes: Outcomes | None = None) -> Iterator[Sample]:
    layout = block.layout
    for tally in layout.tallies:
        cards = [Subject(card, tally) for card in layout.cards]
        taken = np.array([column.T for column in block.by_seat(tally)])  # [seat, game, card], as it is stored
        takers = taken.sum(axis=0, dtype=np.uint8).astype(float).T
        yield Sample("tally_rate", cards, takers / layout.players, part=tally)
        if outcomes:
            wins = np.einsum("sgc,sg->gc", taken, outcomes.share[:, outcomes.groups.of_game]).T
            yield Sample("win_rate_tally", cards, wins, takers, part=tally)


def _counter_samples(block: Block, share: Floats) -> Iterator[Sample]:
    games = np.arange(len(block))
    for counter in block.layout.seat_counters:
        wins, seats = np.zeros((2, len(COUNTS), len(block)))
        for counts, won in zip(block.by_seat(counter), share, strict=True):
            bins = np.searchsorted(COUNT_EDGES, counts, "right")
            wins[bins, games] += won
            seats[bins, games] += 1
        yield Sample(BY_COUNTER, [Subject(each, counter) for each in COUNTS], wins, seats, part=counter)
