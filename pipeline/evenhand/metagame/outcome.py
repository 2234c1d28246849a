"""What players will find once they build decks. Every figure is from games that had no part in finding the decks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from evenhand.analysis.cards.frames import figures
from evenhand.analysis.cards.records import Estimate, RunawayChain, Synergy
from evenhand.study import Study
from evenhand_kernels.facade import LineUp


class Matchup(NamedTuple):
    deck: str
    against: str
    first: bool  # whether `deck` went first
    win_rate: Estimate


class Swap(NamedTuple):
    out: str
    into: str
    copies: int
    gain: Estimate  # against the listed decks


@dataclass(frozen=True)
class FieldDeck:
    name: str
    grown_from: str | None  # None if it is listed
    cards: Mapping[str, int]
    share: float  # at equilibrium
    win_rate: Estimate  # against the listed decks
    is_good: bool  # whether it holds its own against the field at equilibrium
    swaps: Sequence[Swap] = ()


@dataclass(frozen=True)
class Metagame:
    study: Study
    bots: LineUp
    decks: Sequence[FieldDeck]  # the listed ones first
    matchups: Sequence[Matchup]
    dominant: str | None
    pool: Sequence[str]  # the cards that some deck may hold
    combos: Sequence[Synergy]
    runaway: RunawayChain | None
    is_settled: bool  # whether the search ended because no deck beat the field
    decks_tried: int
    games: int

    @property
    def survivors(self) -> list[FieldDeck]:
        return sorted((deck for deck in self.decks if deck.share), key=lambda deck: -deck.share)

    @property
    def has_built(self) -> bool:
        """If no deck beats the lists, what those hold says nothing of the cards."""
        return any(deck.grown_from for deck in self.survivors)

    @property
    def in_every_good_deck(self) -> list[str]:
        good = [deck for deck in self.decks if deck.is_good]
        return [card for card in self.pool if self.has_built and all(card in deck.cards for deck in good)]

    def as_json(self) -> dict[str, Any]:
        return {
            "matchups": [
                {"deck": each.deck, "against": each.against, "first": each.first, **figures("win_rate", each.win_rate)}
                for each in self.matchups
            ],
            "decks": [
                {
                    "name": each.name,
                    "cards": dict(each.cards),
                    "share": each.share,
                    **figures("win_rate", each.win_rate),
                }
                | {"grown_from": each.grown_from}
                for each in self.decks
            ],
            "dominant": self.dominant,
            "in_every_good_deck": self.in_every_good_deck,
            "in_no_good_deck": self.in_no_good_deck,
            "swaps": [
                {"deck": deck.name, "out": each.out, "in": each.into, "copies": each.copies}
                | figures("gain", each.gain)
                for deck in self.decks
                for each in deck.swaps
            ],
            "combos": [{"cards": list(each.cards), **figures("gain", each.gain)} for each in self.combos],
            "settled": self.is_settled,
        }

    @property
    def in_no_good_deck(self) -> list[str]:
        good = [deck for deck in self.decks if deck.is_good]
        return [card for card in self.pool if self.has_built and not any(card in deck.cards for deck in good)]

    def frames(self) -> dict[str, pd.DataFrame]:
        """The numbers, by the name of their file."""
        found = self.as_json()
        decks = pd.DataFrame(found["decks"]).drop(columns="cards")
        swaps = pd.DataFrame(found["swaps"], columns=["deck", "out", "in", "copies", "gain", "low", "high"])
        return {"decks.csv": decks, "matchups.csv": pd.DataFrame(found["matchups"]), "swaps.csv": swaps}
