"""Tells a game on the core move by move, in the words that it gives its actions and positions."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from evenhand_kernels.core.contract import GameState
from evenhand_kernels.core.memory import copy_into
from evenhand_kernels.core.records import fields_of
from evenhand_kernels.core_games.game import CoreGame
from evenhand_kernels.core_games.views import view_of
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.playthrough import Playthrough


def watched_state(game: CoreGame, at_round_end: Callable[[], None]) -> GameState:
    """A new state that reports each `end_round`, since one move may end a round and also deal the next."""

    def set_field(state: GameState, name: str, value: Any) -> None:
        game.state_class.__setattr__(state, name, value)
        if name == "rounds":
            at_round_end()

    state: GameState = type(game.state_class.__name__, (game.state_class,), {"__setattr__": set_field})()
    return state


class Teller:
    """The `transcript` has every change to the position. The `lines` leave those to a view, where there is one."""

    def __init__(self, game: CoreGame, match: Match, game_index: int, viewer: int | None) -> None:
        self.game, self.rules, self.viewer, self.view = game, match.compiled.rules, viewer, view_of(game)
        self.lines, self.transcript = ["Set-up"], ["Set-up"]
        self._sees_all = viewer is None or not game.hidden_fields
        self._secret = getattr(self.view, "SECRET_MOVE", "makes a secret choice")
        self._shown: Mapping[str, str] = {}
        self._unexplained: tuple[GameState, int] | None = None  # a move, and the state before it
        self.state = watched_state(game, self._round_ended)
        self.play = Playthrough(match, game_index, self.state)
        self._catch_up()

    def move(self, number: int, action: int, legal: list[int]) -> None:
        seat = self.state.seat
        if self.viewer in (None, seat) or not self._is_secret(action, legal):
            self._tell(
                f"{f'{number}. ' if self.viewer is None else ''}Seat {seat + 1} {self.words(action, self.state)}."
            )
        elif self.lines[-1] != (line := f"Seat {seat + 1} {self._secret}."):
            self._tell(line)  # only once, as even their number might tell
        self._unexplained = copy_of(self.game, self.state), action
        self.play.apply(action)
        self._catch_up()

    def words(self, action: int, state: GameState) -> str:
        describe = self.game.describe_action
        return describe(state, self.rules, action) if describe else f"takes action {action}"

    def _is_secret(self, action: int, legal: list[int]) -> bool:
        if not (seen_as := self.game.seen_as):
            return False
        looks = [seen_as(self.state, self.rules, each) for each in legal]
        return (seen := seen_as(self.state, self.rules, action)) != action or looks.count(seen) > 1

    def _tell(self, line: str) -> None:
        self.lines.append(line)
        self.transcript.append(line)

    def _round_ended(self) -> None:
        self._catch_up()
        scores = ", ".join(map(str, self.state.score[: self.rules.players]))
        sees_scores = self._sees_all or (self.view and not self.view.HAS_SECRET_SCORES)
        self._tell(f"Round {self.state.rounds} ends.{f' Scores: {scores}.' if sees_scores else ''}")

    def _catch_up(self) -> None:
        if self.view and self._unexplained:
            for reason in self.view.reasons(*self._unexplained, self.state, self.rules):
                self._tell(f"    {reason}")
        self._unexplained = None
        if self._sees_all:
            now = {label: str(value) for label, value in self._position().items()}
            changes = [f"    {label}: {text}" for label, text in now.items() if self._shown.get(label) != text]
            self._shown = now
            self.transcript += changes
            self.lines += [] if self.view else changes

    def _position(self) -> Mapping[str, object]:
        if self.game.describe_position:
            return self.game.describe_position(self.state, self.rules)
        return own_fields(self.game, self.state) | {"score": self.state.score[: self.rules.players].tolist()}


def copy_of(game: CoreGame, state: GameState) -> GameState:
    copy = game.state_class()
    copy_into(copy, state)
    return copy


def own_fields(game: CoreGame, state: GameState) -> dict[str, object]:
    own = [name for name in fields_of(game.state_class) if name not in fields_of(GameState)]
    return {name: _without_padding(np.asarray(getattr(state, name))) for name in own}


def _without_padding(values: Any) -> object:
    """Arrays are sized for the largest game, so their unused ends are left out."""
    if values.ndim == 0 or values.size <= 16:
        return values.tolist()
    return values[tuple(slice(used.max(initial=-1) + 1) for used in values.nonzero())].tolist()
