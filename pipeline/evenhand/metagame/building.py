"""The decks that can be built from a game's lists. A deck is a row of counts, with one for each kind of card."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

import numpy as np

from evenhand_kernels.facade import PAIRINGS, Build, Match, Pairings, Value

Counts = Any
USUAL_COPIES = 4  # at most, of a card that a deck gains. It keeps more of one that it has more of, such as a land
FULL_SETS = 0.75  # the share of its new cards of which a deck takes as many as it may
PRACTICE_DECKS, LISTED_IN_PRACTICE = 240, 0.2
MOST_WORDS = 150_000  # that the decks of one match may take up in its rules


class Deck(NamedTuple):
    family: int  # the list that it grew from
    counts: tuple[int, ...]

    def shares_with(self, other: "Deck") -> float:
        """The part of its cards that the other has too."""
        return float(np.minimum(self.counts, other.counts).sum() / sum(self.counts))


@dataclass(frozen=True)
class Builder:
    names: Sequence[str]
    listed: Sequence[Deck]
    limits: Counts  # by list and card

    @classmethod
    def of(cls, match: Match) -> "Builder":
        limits, kinds = match.game.deck_limits(match.options), len(match.game.cards)
        listed = [deck_of(family, np.bincount(build.cards, minlength=kinds)) for family, build in enumerate(limits)]
        return cls([build.name for build in limits], listed, np.array(list(limits.values())))

    @property
    def most_decks(self) -> int:
        return MOST_WORDS // (max(sum(deck.counts) for deck in self.listed) + 8)

    @property
    def may_share(self) -> Any:
        """By card and card: whether some deck may hold both."""
        allowed = (self.limits > 0).astype(int)
        return allowed.T @ allowed > 0

    def can_vary(self, family: int) -> bool:
        return bool(self.limits[family].sum() > sum(self.listed[family].counts))

    def varied(self, deck: Deck, share: float, luck: np.random.Generator, keeping: Sequence[int] = ()) -> Deck:
        """With about that share of its cards changed for others. It has all the copies that it may of those kept."""
        old, limits = np.array(deck.counts), self.limits[deck.family]
        sets = np.minimum(limits, np.maximum(old, USUAL_COPIES))
        counts = old - (luck.random(len(old)) < share) * np.where(
            old > USUAL_COPIES, luck.integers(0, 4, len(old)), old
        )
        for card in keeping:
            counts[card] = min(sets[card], max(old.sum() // len(keeping), 1))
        while counts.sum() > old.sum():
            counts[luck.choice(np.setdiff1d(np.flatnonzero(counts), keeping))] -= 1
        room = int(old.sum() - counts.sum())
        while room:
            for card in luck.permutation(np.flatnonzero(counts < sets)).tolist():
                free = int(sets[card] - counts[card])
                added = min(free if luck.random() < FULL_SETS else int(luck.integers(1, free + 1)), room)
                counts[card], room = counts[card] + added, room - added
                if not room:
                    break
        return deck_of(deck.family, counts)

    def at_random(self, count: int, luck: np.random.Generator, holding: Sequence[int] = ()) -> list[Deck]:
        """From each list in turn that may hold those cards, and far from it."""
        lists = [deck for deck in self.listed if self.limits[deck.family, list(holding)].all()]
        return [self.varied(lists[n % len(lists)], luck.uniform(0.5, 1), luck, holding) for n in range(count)]

    def for_practice(self, match: Match) -> Match:
        """So that a bot can play a deck that it has never met."""
        if not any(self.can_vary(deck.family) for deck in self.listed):
            return match
        listed = list(self.listed) * max(round(PRACTICE_DECKS * LISTED_IN_PRACTICE / len(self.listed)), 1)
        return self.dealing(match, [*listed, *self.at_random(PRACTICE_DECKS, np.random.default_rng(match.seed))])

    def dealing(self, match: Match, decks: Iterable[Deck], deals: Iterable[tuple[int, ...]] = ()) -> Match:
        """The match with these decks in place of the listed ones. Without `deals`, any may meet any."""
        cards = np.arange(self.limits.shape[1])
        builds = (Build(self.names[deck.family], tuple(cards.repeat(deck.counts).tolist())) for deck in decks)
        return replace(match, options={**match.options, PAIRINGS: cast(Value, Pairings(tuple(builds), tuple(deals)))})


def deck_of(family: int, counts: Counts) -> Deck:
    return Deck(family, tuple(counts.tolist()))
