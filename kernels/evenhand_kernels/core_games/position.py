"""A moment at which a seat must decide, and the checks on what the rules say of it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from evenhand_kernels.core.contract import MAX_ACTIONS, NOTHING, Actions, GameRules, GameState
from evenhand_kernels.core.mistakes import EMPTY_DECISION, LONG_DECISION, NO_SUCH_SEAT
from evenhand_kernels.core.records import words_in
from evenhand_kernels.core.toolkit.actions import card_kind
from evenhand_kernels.core.toolkit.chance import Chance
from evenhand_kernels.core_games.game import CoreGame
from evenhand_kernels.core_games.telling import copy_of
from evenhand_kernels.core_games.tripwires import read_only
from evenhand_kernels.engine.fault import Breach
from evenhand_kernels.model.source import place_of

MOVES_LISTED = 12


@dataclass(frozen=True)
class Position:
    game: CoreGame
    state: GameState
    rules: GameRules

    def copy(self) -> "Position":
        return replace(self, state=copy_of(self.game, self.state))

    def ask(self, name: str, *arguments: object) -> Any:
        """Call one of the game's functions that may only read the state."""
        with read_only(words_in(self.state)):
            return getattr(self.game, name)(self.state, self.rules, *arguments)

    def blame(self, name: str, problem: str) -> Breach:
        return Breach(problem, place_of(getattr(self.game, name)))

    @cached_property
    def moves(self) -> list[int]:
        actions = Actions()
        self.ask("legal", actions)
        if actions._count > MAX_ACTIONS:
            raise self.blame("legal", LONG_DECISION)
        listed: list[int] = actions._moves[: actions._count].tolist()
        return listed

    def resampled(self, chance: Chance) -> "Position":
        assert self.game.resample
        twin = self.copy()
        self.game.resample(twin.state, twin.rules, twin.state.seat, chance)
        return twin

    def check_decision(self, made_by: str) -> None:
        if not 0 <= self.state.seat < self.rules.players:
            raise self.blame(made_by, f"{NO_SUCH_SEAT} `{made_by}` left it at {self.state.seat}.")
        if not self.moves:
            raise self.blame("legal", f"A decision is empty. {EMPTY_DECISION}")
        if min(self.moves) < 0:
            raise self.blame("legal", f"`legal` listed {min(self.moves)}. An action is a whole number from 0 up.")
        if len(set(self.moves)) < len(self.moves):
            action, times = Counter(self.moves).most_common(1)[0]
            raise self.blame(
                "legal",
                f"A decision has a repeated move: `legal` listed {self.named(action)} {times} times, which would make "
                "the random bot favour it. List each action once, even for two cards that are alike.",
            )

    def check_choice(self, name: str, action: object, listed: list[int]) -> None:
        if action not in listed:
            chosen = self.named(action)
            raise self.blame(name, f"`{name}` chose {chosen}, which is not among the actions {self.shown(listed)}.")

    def named(self, action: object) -> str:
        """Its number, and the game's words for it if it has any. It need have none for a move that is not legal."""
        try:
            words = self.ask("describe_action", action) if self.game.describe_action else None
        except Exception:
            words = None
        return f"{action} ({words})" if isinstance(words, str) else str(action)

    def shown(self, moves: list[int]) -> str:
        return f"[{', '.join(map(self.named, moves[:MOVES_LISTED]))}{', …' * (len(moves) > MOVES_LISTED)}]"

    def check_words(self) -> None:
        if self.game.describe_position and not isinstance(self.ask("describe_position"), Mapping):
            raise self.blame("describe_position", "`describe_position` must return a dict, from labels to values.")

    def words_for(self, action: int) -> str:
        words = self.ask("describe_action", action) if self.game.describe_action else f"takes action {action}"
        if not isinstance(words, str):
            raise self.blame("describe_action", f"`describe_action` gave {words} for {action}. It must return text.")
        return f"Seat {self.state.seat + 1} {words}."

    def kind_of(self, action: int) -> int:
        kind: int = self.ask("kind", action) if self.game.kind else NOTHING
        named = kind in range(len(self.game.kinds)) or kind in range(card_kind(0), card_kind(self.rules.cards))
        if kind != NOTHING and not named:
            raise self.blame(
                "kind",
                f"`kind` gave {kind} for {self.named(action)}. "
                "It must give one of About's kinds, a `card_kind`, or NOTHING.",
            )
        return kind

    def heuristic_choice(self, listed: list[int], luck: Chance) -> int:
        action: int = self.ask("heuristic", np.array(listed), luck)
        self.check_choice("heuristic", action, listed)
        return action
