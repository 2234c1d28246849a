"""Foretells a deck's win rate from its cards, and finds the deck for which that is highest.

The decks that it is fitted to were built at random, so what a card seems to add is what it does add.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from evenhand.analysis.cards.records import Estimate
from evenhand.analysis.intervals import Floats, critical
from evenhand.metagame.building import Builder, Counts, Deck, deck_of

LEAST_Z_SCORE, MOST_PAIRS = 3.0, 12  # of the pairs that the model takes in
LEAST_GAIN = 1e-4  # of a swap that is worth making
LEAST_SPREAD = 0.003  # of what a copy adds against one field, beside what it adds against any


class Record(NamedTuple):
    """How some decks have done."""

    decks: Sequence[Deck]
    leads: Floats  # the mean of each, in its share of the win less an even share
    games: Floats

    @property
    def counts(self) -> Floats:
        return np.array([deck.counts for deck in self.decks], float)

    @property
    def counts_by_family(self) -> Floats:
        """Else a card that does more for one list would seem to gain by each card that only that list may hold."""
        families, counts = np.array([deck.family for deck in self.decks]), self.counts
        apart = np.hstack([counts * (families == family)[:, None] for family in np.unique(families)])
        return np.asarray(apart[:, apart.any(axis=0)])

    def __add__(self, other: Any) -> "Record":
        return Record([*self.decks, *other.decks], np.r_[self.leads, other.leads], np.r_[self.games, other.games])

    def centred(self, values: Floats) -> Floats:
        """By deck: less the mean of its family, which takes in all that a list's name does."""
        families, values = np.array([deck.family for deck in self.decks]), values.astype(float)
        for family in np.unique(families):
            own = families == family
            values[own] -= np.average(values[own], axis=0, weights=self.games[own] + 1e-9)
        return values


@dataclass(frozen=True)
class Strength:
    by_copy: Floats
    by_pair: Floats  # symmetric: what each copy of one adds for each of the other

    @classmethod
    def fitted(cls, record: Record, pairs: Sequence[tuple[int, int]] = ()) -> "Strength":
        kinds, terms = len(record.decks[0].counts), np.column_stack([record.counts, *_products(record.counts, pairs)])
        weights, by_pair = _regress(record, terms)[0], np.zeros((kinds, kinds))
        for (one, other), weight in zip(pairs, weights[kinds:], strict=True):
            by_pair[one, other] = by_pair[other, one] = weight
        return cls(weights[:kinds], by_pair)

    def of(self, counts: Counts) -> Floats:
        return np.asarray(counts @ self.by_copy + ((counts @ self.by_pair) * counts).sum(axis=-1) / 2)

    def against(self, record: Record) -> "Strength":
        """Corrected by some games against one field, as far as those are sure enough: empirical Bayes."""
        counts, games = record.centred(record.counts), record.games
        foretold, leads = record.centred(self.of(record.counts)), record.centred(record.leads)
        scale = float(np.clip((games * foretold) @ leads / ((games * foretold) @ foretold + 1e-12), 0, 1.5))
        left = leads - scale * foretold
        noise, gram, moments = np.mean(games * left**2), counts.T * games @ counts, counts.T @ (games * left)
        spread = max((moments @ moments - noise * np.trace(gram)) / ((gram**2).sum() + 1e-12), LEAST_SPREAD**2)
        correction = np.linalg.solve(gram + (noise / spread + 1e-9) * np.eye(len(gram)), moments)
        return Strength(scale * self.by_copy + correction, scale * self.by_pair)

    def best(self, start: Deck, builder: Builder) -> Deck:
        """By swaps from that deck, and from that deck with each combo, since neither half of one may pay alone."""
        limits, luck = builder.limits[start.family], np.random.default_rng(0)
        combos = [pair for pair in np.argwhere(np.triu(self.by_pair) > 0).tolist() if limits[pair].all()]
        starts = [start, *(builder.varied(start, 0, luck, pair) for pair in combos)]
        return deck_of(
            start.family, max((self._climbed(np.array(each.counts), limits) for each in starts), key=self.of)
        )

    def swaps(self, deck: Deck, builder: Builder, most: int) -> list[Deck]:
        """Each changes the copies of one card for another's. No card comes or goes in more than two of them."""
        counts, limits, found = np.array(deck.counts), builder.limits[deck.family], []
        for out in np.flatnonzero(counts):
            for into in np.setdiff1d(np.flatnonzero(counts < limits), out):
                swapped = counts.copy()
                swapped[[out, into]] += np.array([-1, 1]) * min(counts[out], limits[into] - counts[into])
                found.append((float(self.of(swapped)), out, into, swapped))
        used, best = np.zeros(len(counts)), list[Deck]()
        for strength, out, into, swapped in sorted(found, key=lambda each: -each[0]):
            if strength > self.of(counts) and len(best) < most and used[[out, into]].max() < 2:
                used[[out, into]] += 1
                best.append(deck_of(deck.family, swapped))
        return best

    def _climbed(self, counts: Counts, limits: Counts) -> Counts:
        while True:
            slopes = self.by_copy + self.by_pair @ counts
            gains = np.where((counts > 0)[:, None] & (counts < limits), slopes - slopes[:, None] - self.by_pair, 0)
            out, into = np.unravel_index(gains.argmax(), gains.shape)
            if gains[out, into] <= LEAST_GAIN:
                return counts
            counts[out], counts[into] = counts[out] - 1, counts[into] + 1


def likely_pairs(record: Record) -> list[tuple[int, int]]:
    """Of all pairs, those whose decks did better or worse than their cards foretell, the surest first."""
    counts, errors = record.centred(record.counts), record.games * _regress(record, record.counts_by_family)[2]
    z_scores = np.abs(counts.T * errors @ counts) / np.sqrt((counts**2).T * errors**2 @ counts**2 + 1e-12)
    found = [pair for pair in combinations(range(len(z_scores)), 2) if z_scores[pair] > LEAST_Z_SCORE]
    return sorted(found, key=lambda pair: -z_scores[pair])[:MOST_PAIRS]


def pair_gains(record: Record, pairs: Sequence[tuple[int, int]]) -> list[Estimate]:
    """What a deck gains by full sets of both cards, beyond what each adds alone. The intervals hold all at once."""
    alone = record.counts_by_family
    weights, errors, _ = _regress(record, np.column_stack([alone, *_products(record.counts, pairs)]))
    sets, games = record.counts.max(axis=0), int(record.games.sum())
    found = []
    for (one, other), weight, error in zip(pairs, weights[alone.shape[1] :], errors[alone.shape[1] :], strict=True):
        gain, reach = np.array([weight, error * critical(len(pairs))]) * sets[one] * sets[other]
        found.append(Estimate(float(gain), float(gain - reach), float(gain + reach), games))
    return found


def _products(counts: Floats, pairs: Sequence[tuple[int, int]]) -> list[Floats]:
    return [counts[:, one] * counts[:, other] for one, other in pairs]


def _regress(record: Record, terms: Floats) -> tuple[Floats, Floats, Floats]:
    """Weighted least squares: the weights, their standard errors by White's sandwich, and the residuals."""
    terms, leads = record.centred(terms), record.centred(record.leads)
    inverse = np.linalg.inv(terms.T * record.games @ terms + np.eye(terms.shape[1]))  # counts add up to a deck's size
    weights = inverse @ terms.T @ (record.games * leads)
    residuals = leads - terms @ weights
    return weights, np.sqrt((((terms * (record.games * residuals)[:, None]) @ inverse) ** 2).sum(axis=0)), residuals
