"""Plays single games in the language as the plain Python that they are, and finds what Python would let pass."""

import functools
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from evenhand_kernels.engine.failures import GameFailure
from evenhand_kernels.engine.fault import Fault
from evenhand_kernels.engine.inspection import Enough, InspectedGame
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.watch import Stuck, watched
from evenhand_kernels.language.cards import Pile
from evenhand_kernels.language.referee import Decision
from evenhand_kernels.model.source import Place, authors_places, is_authors, place_of
from evenhand_kernels.python_games.chains import cards_to_blame
from evenhand_kernels.python_games.explaining import in_words
from evenhand_kernels.python_games.game import PythonGame
from evenhand_kernels.python_games.narrator import Narrator
from evenhand_kernels.python_games.playing import PlainGame, PlainGames
from evenhand_kernels.python_games.secrets import check_secrets

PATIENCE = 1.0  # seconds for one move
GAMES_REPEATED = 10
NOT_REPEATABLE = (
    "The same seed gave two different games. Take all luck from `roll`, `pick` and `shuffle`, and keep all that "
    "changes in fields of the game, its players and its cards."
)
DIFFERENT = (
    "The same seed gives different games compiled and as plain Python. Look for a number of more than 18 digits, or a "
    "decision that rests on the last digits of a fraction."
)
SKIPS = (
    "A card leaves this pile while the loop goes through it, so Python skips the next card. "
    "To reach them all, loop over `list(pile)`."
)


class _Choices(Narrator):
    """Tells only the choices, which is far quicker."""

    def moved(self, *details: Any, **named: Any) -> None:
        pass

    def happened(self, what: str, *details: Any) -> None:
        pass

    def _catch_up(self, left: object = None) -> None:
        pass


class PythonInspector:
    ending = "end"
    no_turns = "`end_turn` was never called, so reports will give no length. Call `self.end_turn()` after each turn."

    def __init__(self, game: PythonGame, thorough: bool) -> None:
        self.game, self.thorough = game, thorough
        self._games = functools.cache(PlainGames)
        self._skipping_loops: dict[Place, None] = {}

    def play(self, match: Match, game_index: int, enough: Callable[[int], bool]) -> InspectedGame:
        """Play a game to its end, or until `enough(decisions so far)`. Raises a Fault at the first mistake."""
        game = self._games(match).start(game_index, _Choices)
        assert isinstance(game.referee, _Choices)
        played = InspectedGame(match, game_index, game.moves, game.referee.choices)

        def stop_in_time(decision: Decision) -> None:
            if enough(len(game.moves)):
                raise Enough

        game.before_each_move = stop_in_time
        try:
            with self._watching_loops():
                row = watched(game.play, lambda: len(game.moves), PATIENCE)
            if game_index < GAMES_REPEATED:
                self._repeat(played, game, row)
        except Enough:
            pass
        except Fault:
            raise
        except Stuck as stuck:
            raise Fault(
                f"{stuck}{cards_to_blame(game.games, game_index, game.moves)}", stuck.place, played.scene()
            ) from stuck
        except (Exception, SystemExit) as error:
            places = [place_of(self.game.main_rule), *authors_places(traceback.extract_tb(error.__traceback__))]
            blame = cards_to_blame(game.games, game_index, game.moves) if isinstance(error, RecursionError) else ""
            raise Fault(in_words(error) + blame, places[-1], played.scene()) from error
        return played

    def review(self, played: Sequence[InspectedGame]) -> list[str]:
        """Notes on the games so far."""
        return [f"{place}\n{SKIPS}" for place in self._skipping_loops]

    def check_secrets(self, matches: Sequence[Match]) -> list[str]:
        return check_secrets(matches, self.thorough)

    def divergence(self, plain: InspectedGame) -> Fault:
        return Fault(DIFFERENT, None, plain.scene())

    def check_drawing(self) -> None:
        """The language itself draws the random moves."""

    def _repeat(self, played: InspectedGame, game: PlainGame, row: dict[str, int]) -> None:
        again = game.games.start(game.index)
        if watched(again.play, lambda: len(again.moves), PATIENCE) != row or again.moves != game.moves:
            raise Fault(NOT_REPEATABLE, None, played.scene())
        if self.game.is_compiled:
            try:
                played.row = replace(played.match, debug=True).play(game.index, 1)
            except GameFailure as failure:
                raise Fault(NOT_REPEATABLE, None, played.scene()) from failure

    @contextmanager
    def _watching_loops(self) -> Iterator[None]:
        Pile.__iter__ = lambda pile: self._watched_loop(pile)  # type: ignore[method-assign, arg-type]
        try:
            yield
        finally:
            del Pile.__iter__

    def _watched_loop(self, pile: Pile) -> Iterator[Any]:
        for place, card in enumerate(list.__iter__(pile)):
            yield card
            if place < len(pile) and pile[place] is not card and not any(each is card for each in pile[place:]):
                loop = sys._getframe(1)
                if is_authors(loop.f_code.co_filename):
                    self._skipping_loops[Place(loop.f_code.co_filename, loop.f_lineno)] = None
