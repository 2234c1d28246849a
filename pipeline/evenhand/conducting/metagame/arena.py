"""Plays any decks against any others. No game is used twice, so each answer is fresh of all that came before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from evenhand.analysis.cards.means import ROUND, Means
from evenhand.analysis.cards.records import Estimate
from evenhand.analysis.intervals import Floats
from evenhand.conducting.cards.trial_plan import whole_rounds
from evenhand.metagame.building import Builder, Deck
from evenhand.metagame.equilibrium import equilibrium
from evenhand.metagame.strength import Record
from evenhand.remembering import remembered
from evenhand.runs import Workers, play_unstored
from evenhand_kernels.facade import Match

BATCH_WORK, PLAIN_BATCH_WORK, MOST_IN_A_BATCH = 3e9, 1.5e9, 24_000
USUAL_LISTS = 3  # with more, each has fewer games
BATCHES_EXPECTED = 70
GAMES_A_CELL = 4 * ROUND  # at the least, of one deck going first against another
DEALS = 2000  # among which a field's shares are kept


@dataclass(frozen=True)
class Played:
    """Each array has an item for each seat of each game."""

    decks: Sequence[Deck]
    deck: Any
    rival: Any
    first: Any
    won: Floats
    lead: Floats  # half of what it won less what its rival did
    game: Any
    learns: bool

    def means(self, values: Floats, groups: Any, size: int) -> Means:
        kept = (groups >= 0) & (groups < size)
        return Means.of(values[kept], groups[kept], size, self.game[kept], self.learns)

    def leads(self, claims: int) -> list[Estimate]:
        return self.means(self._without_the_start, self.deck, len(self.decks)).estimates(claims)

    def gains_over_the_first(self, claims: int) -> list[Estimate]:
        """Batch by batch, so that a learner's habits, which both share, do not widen the interval."""
        means = self.means(self._without_the_start, self.deck, len(self.decks))
        first = means.totals[0] / np.maximum(means.counts[0], 1)
        return Means(means.totals[1:] - first * means.counts[1:], means.counts[1:], self.learns).estimates(claims)

    def record(self) -> Record:
        size = len(self.decks)
        games, totals = (np.bincount(self.deck, each, size)[:size] for each in (None, self._without_the_start))
        return Record(self.decks, totals / np.maximum(games, 1), games.astype(float))

    @property
    def _without_the_start(self) -> Floats:
        """Going first is as likely for every deck, so what it is worth is only noise."""
        return np.asarray(self.lead - np.where(self.first, 1, -1) * self.lead[self.first].mean())


@dataclass(frozen=True)
class Standings:
    """Of a round robin. A square array is by deck and rival."""

    played: Played

    @property
    def size(self) -> int:
        return len(self.played.decks)

    @cached_property
    def _leads(self) -> Means:
        played = self.played
        return played.means(played._without_the_start, played.deck * self.size + played.rival, self.size**2)

    @property
    def leads(self) -> Floats:
        return self._leads.values.reshape(self.size, self.size)

    @property
    def reaches(self) -> Floats:
        """They hold all at once."""
        return self._leads.reach(self.size * (self.size - 1) // 2).reshape(self.size, self.size)

    @cached_property
    def shares(self) -> Floats:
        return equilibrium(self.leads, self.reaches)

    def against_first(self, count: int) -> list[Estimate]:
        """Each deck's win rate against the first so many."""
        played = self.played
        return _rates(played.means(played.won, np.where(played.rival < count, played.deck, -1), self.size))

    def matchups(self) -> dict[tuple[int, int, bool], Estimate]:
        """By deck, rival, and whether the deck went first."""
        played, keys = self.played, list(product(range(self.size), range(self.size), (True, False)))
        groups = (played.deck * self.size + played.rival) * 2 + ~played.first
        return dict(zip(keys, _rates(played.means(played.won, groups, len(keys))), strict=True))


@dataclass
class Arena:
    match: Match  # with the weights that its bots play with
    builder: Builder
    workers: Workers
    batch: int  # the games in which the search counts
    games: int = 0
    decks_tried: int = 0

    @classmethod
    def of(cls, match: Match, builder: Builder, workers: Workers, games: int | None) -> "Arena":
        """Without `games`, a batch follows from what a game costs."""
        cost = remembered(("work", match.untaught.id), partial(workers.measure, match))
        work = (PLAIN_BATCH_WORK if match.is_plain else BATCH_WORK) * min(USUAL_LISTS / len(builder.listed), 1)
        batch = whole_rounds(games or min(work / cost, MOST_IN_A_BATCH))
        forecast, lists = workers.forecast, len(builder.listed)
        forecast.costs[match.line_up, match.players] = cost
        forecast.done, forecast.expected = 0, cost * batch * BATCHES_EXPECTED * lists / USUAL_LISTS
        return cls(match, builder, workers, batch)

    def free_for_all(self, decks: Sequence[Deck], batches: float) -> Played:
        return self._play(decks, len(decks), [], batches * self.batch)

    def against(self, decks: Sequence[Deck], field: Sequence[Deck], shares: Floats, batches: float) -> Played:
        """Each of the decks meets the field, as often going first as going second."""
        count = max(DEALS // len(decks), 1) * len(decks)
        rivals = np.searchsorted(np.cumsum(shares), (np.arange(count) + 0.5) / count * shares.sum())
        pairs = [(place % len(decks), len(decks) + rival) for place, rival in enumerate(rivals.tolist())]
        return self._play([*decks, *field], len(decks), [*pairs, *(each[::-1] for each in pairs)], batches * self.batch)

    def round_robin(self, decks: Sequence[Deck], batches: float) -> Standings:
        """`batches` are for each deck."""
        games = max(batches * self.batch * len(decks), GAMES_A_CELL * len(decks) ** 2)
        return Standings(self._play(decks, len(decks), [], games))

    def _play(self, decks: Sequence[Deck], judged: int, deals: list[tuple[int, int]], games: float) -> Played:
        match, indexes = (
            self.builder.dealing(self.match, decks, deals),
            range(self.games, self.games + whole_rounds(games)),
        )
        self.games, self.decks_tried = indexes.stop, self.decks_tried + len(set(decks[:judged]))
        deck, won, first = remembered(("decks", match.id, indexes), partial(self._rows, match, indexes))
        shares, index = won / np.maximum(won.sum(axis=0), 1), np.tile(np.array(indexes), 2)
        seats = (deck, deck[::-1], np.array([first == 1, first == 2]), shares, (shares - shares[::-1]) / 2)
        own, rival, is_first, share, lead = (each.ravel() for each in seats)
        return Played(decks[:judged], own, rival, is_first, share, lead, index, match.line_up.learns)

    def _rows(self, match: Match, games: range) -> tuple[Any, Any, Any]:
        """By seat and game, the deck and whether it won; and by game, the seat that went first."""
        decks, won, first = [], [], []
        for _, rows in play_unstored([(match, games)], self.workers):
            decks.append(np.array([rows[name].cat.codes for name in match.layout.by_seat("deck")], np.int32))
            won.append(rows[match.layout.by_seat("won")].to_numpy().T)
            first.append(rows["first_seat"].to_numpy(np.int8))
        return np.hstack(decks), np.hstack(won), np.concatenate(first)


def _rates(means: Means) -> list[Estimate]:
    return [each._replace(low=max(each.low, 0), high=min(each.high, 1)) for each in means.estimates()]
