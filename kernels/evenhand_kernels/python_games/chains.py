"""Finds the cards that keep setting each other off within one move, by playing that game as plain Python.

A card has acted if the game changes while one of the rules' variables has newly come to hold it. So a card that is only
asked whether it has anything to do is not named.
"""

import io
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from types import FrameType
from typing import Any

from evenhand_kernels.engine.game import Chain
from evenhand_kernels.engine.watch import Stuck, watched
from evenhand_kernels.language.cards import Card
from evenhand_kernels.language.referee import Decision, Referee
from evenhand_kernels.model.source import is_authors
from evenhand_kernels.python_games.playing import PlainGames

MOST_LINKS = 100  # then it is taken to be endless
PATIENCE = 2.0  # seconds for a move


class _Endless(BaseException):
    pass


class _ChainWatcher(Referee):
    def __init__(self, decide: Callable[[Decision], int]) -> None:
        super().__init__(decide)
        self.longest, self._made = Chain(), 0
        self._held: set[tuple[FrameType, Card]] = set()
        self._acts = Counter[tuple[object, Card]]()  # in this move, by the function that held the card

    def happened(self, what: str, *details: Any) -> None:
        for owner in (self.game, *self.seats) if what == "start" else ():
            owner.__class__ = type(type(owner).__name__, (type(owner),), {"__setattr__": _set_and_tell})

    def chose(self, decision: Decision, chosen: Any) -> None:
        self._made += 1
        self._acts.clear()

    def moved(self, *details: Any, **named: Any) -> None:
        self.changed()

    def changed(self) -> None:
        held = set(_cards_held()) if self._made else set()
        self._acts.update((frame.f_code, card) for frame, card in held - self._held)
        self._held = held
        if (links := max(self._acts.values(), default=0)) > self.longest.links:
            acting = {str(card.kind) for (_, card), count in self._acts.items() if 2 * count > links}
            self.longest = Chain(links, tuple(sorted(acting)), self._made)
        if links >= MOST_LINKS:
            raise _Endless


def longest_chain(games: PlainGames, index: int, moves: Sequence[int]) -> Chain:
    """Up to the last of these moves, or to any failure."""
    game = games.start(index, _ChainWatcher, moves)
    assert isinstance(game.referee, _ChainWatcher)
    with suppress(Exception, SystemExit, Stuck, _Endless), redirect_stdout(io.StringIO()):
        watched(game.play, lambda: len(game.moves), PATIENCE)
    return game.referee.longest


def cards_to_blame(games: PlainGames, index: int, moves: Sequence[int]) -> str:
    """To follow the news that the last of these moves never ends."""
    chain = longest_chain(games, index, moves)
    names = " and ".join(f"“{card}”" for card in chain.cards)
    return f" It is a runaway chain of the effects of {names}." * (chain.links >= MOST_LINKS)


def _set_and_tell(owner: Any, name: str, value: object) -> None:
    object.__setattr__(owner, name, value)
    owner._referee.changed()


def _cards_held() -> Iterator[tuple[FrameType, Card]]:
    frame: FrameType | None = sys._getframe()
    while frame:
        if is_authors(frame.f_code.co_filename):
            yield from ((frame, each) for each in frame.f_locals.values() if isinstance(each, Card))
        frame = frame.f_back
