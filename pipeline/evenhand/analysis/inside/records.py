"""What is found inside one variant's games. A step is a round, or a turn in a game that marks no rounds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evenhand.analysis.cards.records import Estimate
from evenhand_kernels.facade import LineUp, Square

ALL, WINNERS, LOSERS = "all", "winners", "losers"
DECIDED, COMEBACKS, HOPELESS = "decided_round", "comeback_rate", "hopeless_rounds"
NEGLIGIBLE = 0.02  # stakes
SURE = 0.8  # the chance at which a game counts as decided


class Spread(NamedTuple):
    """By step, from 1: the mean, and the quartiles."""

    steps: Sequence[int]
    mean: Sequence[float]
    low: Sequence[float]
    high: Sequence[float]


class FieldCurve(NamedTuple):
    name: str
    groups: Mapping[str, Spread]  # ALL; and for a seat's field WINNERS, LOSERS and each role or deck
    mean: Estimate  # over all steps
    movement: float  # these three are in standard deviations, and 0 where luck may account for them
    parts_winners: float
    parts_roles: float


class Supply(NamedTuple):
    name: str
    share: float  # of the games, in which it runs out
    step: int  # by whose end it usually has, in those


class Suspense(NamedTuple):
    chance: Spread  # the eventual winner's; or with one side, that of the eventual result
    decided: Estimate
    comebacks: Estimate
    hopeless: Estimate  # the steps that a loser plays after its hope is gone
    length: float  # of the median game


class ChoiceSummary(NamedTuple):
    verb: str
    per_game: Estimate
    options: Estimate
    forced: Estimate
    passed: float
    stakes: Estimate = Estimate()  # unknown if it is always forced
    always_right: Sequence[str] = ()
    never_right: Sequence[str] = ()


class CardInPlay(NamedTuple):
    card: str
    per_game: float
    step: Estimate  # the mean
    quartiles: tuple[float, float, float]
    left: Estimate  # the share of the copies that were held at a choice, and were still in a hand at the end


class Board(NamedTuple):
    verb: str
    use: Mapping[Square, Estimate]  # the share of the verb's choices that go to the square
    worth: Mapping[Square, Estimate]  # against the average option


class Figure(NamedTuple):
    metric: str
    subject: str
    estimate: Estimate


@dataclass(frozen=True)
class Inside:
    bots: LineUp
    games: int
    unit: str  # round or turn
    one_side: bool
    going: Sequence[float]  # by step: the share of the games that have it
    curves: Sequence[FieldCurve]
    supplies: Sequence[Supply]
    suspense: Suspense | None
    choices: Sequence[ChoiceSummary]
    cards: Sequence[CardInPlay]
    boards: Sequence[Board]

    @property
    def headline_figures(self) -> list[Figure]:
        if not (found := self.suspense):
            return []
        named = {DECIDED: found.decided, COMEBACKS: found.comebacks, HOPELESS: found.hopeless}
        return [Figure(metric, "", each) for metric, each in named.items() if each.is_known]

    @property
    def figures(self) -> list[Figure]:
        """All that variants and versions are compared by."""
        return [each for each in (*self.headline_figures, *self._details()) if each.estimate.is_known]

    def _details(self) -> Iterator[Figure]:
        yield from (Figure("field_mean", each.name, each.mean) for each in self.curves)
        for choice in self.choices:
            for name in ("per_game", "options", "forced", "stakes"):
                yield Figure(f"choice_{name}", choice.verb, getattr(choice, name))
        for card in self.cards:
            yield from (Figure("card_round", card.card, card.step), Figure("card_left", card.card, card.left))
        for board in self.boards:
            yield from (Figure("square_use", f"{board.verb} {square}", each) for square, each in board.use.items())
            yield from (Figure("square_worth", f"{board.verb} {square}", each) for square, each in board.worth.items())


Insides = Mapping[str, Inside]  # by variant, the baseline first
