"""What the experiments on a variant's cards come to."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from evenhand_kernels.facade import LineUp, Match, Value

TOO_STRONG, TOO_WEAK, FINE = "too strong", "too weak", "fine"
WHEN_DRAWN = "drawn"  # in place of a verb
CARD_GAP = "card_imbalance"  # the metric of the card that is furthest out of line


class Estimate(NamedTuple):
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    trials: int = 0

    @property
    def is_known(self) -> bool:
        return math.isfinite(self.low)


class Suggestion(NamedTuple):
    """The figures are from fresh games, with every suggestion in force."""

    changes: Mapping[str, Value]
    cost: float
    excess: Estimate
    verdict: str


@dataclass(frozen=True)
class CardWorth:
    card: str
    measure: str  # the verb of the choice that it is judged at, or WHEN_DRAWN; empty if no seat ever met it
    offered: float  # times in a game
    taken: float  # NaN if it is never a choice
    worth: Estimate
    cost: float
    excess: Estimate  # over the cards of like cost. The intervals of all cards hold at once
    verdict: str
    by_verb: Mapping[str, Estimate]  # and WHEN_DRAWN
    by_stage: Mapping[str, Estimate]
    by_role: Mapping[str, Estimate]
    suggestion: Suggestion | None = None

    @property
    def is_outlier(self) -> bool:
        return self.verdict in (TOO_STRONG, TOO_WEAK)


class Synergy(NamedTuple):
    cards: tuple[str, str]
    gain: Estimate


class Screening(NamedTuple):
    shown: Sequence[Synergy]  # the best first
    pairs: int  # that one seat may hold
    screened: int  # those of them that met often enough
    missed: float  # the most that another of those may be worth


class RunawayChain(NamedTuple):
    links: int  # how often one card acted in that move
    cards: tuple[str, ...]
    move: int
    game_index: int
    seen_in: int  # so many games at the least
    games: int
    match: Match


@dataclass(frozen=True)
class Appraisal:
    bots: LineUp
    games: int
    cards: Sequence[CardWorth]  # in the order of the sheet
    cost_columns: Sequence[str] = ()
    pairs: Sequence[Synergy] = field(default=())  # those that were confirmed, or else those that were asked about
    screening: Screening | None = None
    runaway: RunawayChain | None = None
    tokens: Sequence[str] = ()  # which are not judged
    spoilt: int = 0  # games left out, as the rules failed with another deal

    @property
    def peers(self) -> str:
        """What a card's excess is over."""
        return "cards of like cost" if self.cost_columns else "the usual card"

    @property
    def judged(self) -> list[CardWorth]:
        """The furthest out of line first."""
        return sorted((each for each in self.cards if each.excess.is_known), key=lambda each: -abs(each.excess.value))

    @property
    def outliers(self) -> list[CardWorth]:
        return [each for each in self.judged if each.is_outlier]

    @property
    def gap(self) -> Estimate:
        """How far out of line the worst card is."""
        if not (found := [each.excess for each in self.judged]):
            return Estimate()
        low, high = max(max(e.low, -e.high, 0) for e in found), max(max(e.high, -e.low) for e in found)
        return Estimate(abs(found[0].value), low, high, sum(each.trials for each in found))

    def of(self, card: str) -> CardWorth | None:
        return next((each for each in self.cards if each.card == card), None)


Appraisals = Mapping[tuple[str, LineUp], Appraisal]  # by the variant's name and the line-up
