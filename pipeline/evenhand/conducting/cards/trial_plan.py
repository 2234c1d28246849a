"""Where each card is judged, and how often it is tried there, from a first look at some games."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evenhand.analysis.cards.means import ROUND, Means
from evenhand.analysis.cards.records import WHEN_DRAWN
from evenhand.analysis.intervals import Floats
from evenhand.conducting.playing import Runner
from evenhand_kernels.facade import ALWAYS, DRAWN, GOT, USED, WHOLE_WIN, Design, Experiment, Match, Trials, verbs_of

FIRST_LOOK, FIRST_LOOK_WITH_SEARCH = 5 * ROUND, 24  # games
TRIALS_A_GAME = 0.5  # of each card. More would lean too hard on one deal
ASIDE = 0.08  # as many of those, where a card is not judged
WAYS = (GOT, DRAWN, USED)  # the first that a card has is judged: to play a card is only to time what one was dealt
NO_MEASURE = -1


@dataclass(frozen=True)
class TrialPlan:
    match: Match
    runner: Runner
    offers: Floats  # in a game, by verb, way and card
    decisions: float  # in a game

    @classmethod
    def of(cls, match: Match, runner: Runner) -> "TrialPlan":
        games = FIRST_LOOK_WITH_SEARCH if match.line_up.searches else ROUND if match.is_plain else FIRST_LOOK
        seen = runner.trials(Experiment.without_trials(match), range(games))
        return cls(match, runner, seen.counts[..., 0] / games, seen.decisions / games)

    @cached_property
    def verbs(self) -> list[str]:
        return [*verbs_of(self.match.game), WHEN_DRAWN]

    @cached_property
    def measures(self) -> Any:
        """By card: the verb and the way. The game's commonest comes first, so that like is set against like."""
        found = np.full((self.offers.shape[2], 2), NO_MEASURE)
        for way in (DRAWN, GOT, USED) if self.match.game.decks else WAYS:  # a deck's cards are there to be drawn
            for verb in np.argsort(-self.offers[:, way].sum(axis=1), kind="stable"):
                found[(found[:, 0] == NO_MEASURE) & (self.offers[verb, way] > 0)] = verb, way
        found[list(self.tokens)] = NO_MEASURE
        return found

    @cached_property
    def tokens(self) -> set[int]:
        """A card that a seat can gain or draw is judged, whatever it is called, unless the game has decks."""
        game, is_gained = self.match.game, self.offers[:, [GOT, DRAWN]].sum(axis=(0, 1)) > 0
        return {card for card in game.tokens(self.match.options) if game.decks or not is_gained[card]}

    def rates(self, aside: bool = False, only: Collection[int] = ()) -> Floats:
        """By way and card."""
        cards, (verbs, ways) = np.arange(len(self.measures)), self.measures.T
        rates = np.minimum(ASIDE * TRIALS_A_GAME * aside / np.maximum(self.offers.sum(axis=0), 1e-9), 1)
        rates[ways, cards] = np.minimum(TRIALS_A_GAME / np.maximum(self.offers[verbs, ways, cards], 1e-9), 1)
        return np.asarray(rates * np.isin(cards, list(only)) if only else rates)

    def play(self, rates: Floats, games: range) -> Trials:
        return self.runner.trials(Experiment(self.match, design_of(rates)), games)

    def judged(self, rows: Any) -> Any:
        """Which of these trials came about, and at their card's measure."""
        verbs, ways = self.measures[rows["card"]].T
        return came_about(rows) & (rows["verb"] == verbs) & (rows["way"] == ways)

    def means(self, rows: Any, groups: Any, size: int) -> Means:
        return Means.of(gains(rows), groups, size, rows["game"], self.match.line_up.learns)

    def worths(self, trials: Trials) -> Means:
        rows = trials.rows[self.judged(trials.rows)]
        return self.means(rows, rows["card"], len(self.measures))


def design_of(rates: Floats) -> Design:
    return Design(tuple(map(tuple, np.ceil(rates * ALWAYS).astype(np.int64).tolist())))


def came_about(rows: Any) -> Any:
    return (rows["with_card"] >= 0) & (rows["without_card"] >= 0)


def gains(rows: Any) -> Floats:
    return np.asarray((rows["with_card"].astype(float) - rows["without_card"]) / WHOLE_WIN)


def whole_rounds(games: float) -> int:
    return max(1, int(-(-games // ROUND))) * ROUND
