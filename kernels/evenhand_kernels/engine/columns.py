"""Turns the words that the driver takes from each final state into the stored columns."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand_kernels.bots.line_up import LineUp
from evenhand_kernels.core.contract import GameState
from evenhand_kernels.core.mistakes import NO_SUCH_WINNER, RulesMistake
from evenhand_kernels.core.records import Ints, fields_of
from evenhand_kernels.engine.driver import FIRST_PICKED, HALFWAY_LEADER, LEAD_CHANGES, TURN_ORDER
from evenhand_kernels.model.layout import ORDER_COLUMN, Layout

WHOLE_GAME = ("first_seat", "rounds", "turns", "_end", "_tied", "_tie_break", "winners")

Columns = dict[str, NDArray[Any]]
"""In stored order. A categorical column holds codes into `Layout.categories`, -1 for null; a tally has a row of counts
for each game; the leader columns are left out unless the game marks rounds."""


class ColumnPlan:
    """Which words of the state a run stores, and what becomes of them."""

    def __init__(self, layout: Layout, line_up: LineUp) -> None:
        self.layout, self.line_up, self.cards = layout, line_up, len(layout.cards)
        start = {name: field.start for name, field in fields_of(GameState).items()}
        self._places = {name: start[name] for name in WHOLE_GAME}
        for stem, names in (("score", True), ("role", layout.roles), ("team", layout.teams)):
            self._places |= {name: start[stem] + seat for seat, name in enumerate(layout.by_seat(stem)) if names}
        self._own_names = [*layout.counters, *layout.counted_by_seat, *(layout.by_seat("deck") if layout.decks else ())]
        self.names = [*self._places, *self._own_names]

    def number_places(self, counter_places: Mapping[str, int]) -> Ints:
        return np.array([*self._places.values(), *(counter_places[name] for name in self._own_names)], np.int64)

    def empty(self, games: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        # Rows that lie a power of two apart would all compete for the same few lines of the processor's cache.
        padded = (games + 31) // 32 * 32 + 16
        numbers = np.empty((FIRST_PICKED + len(self.names), padded), np.int32)
        return numbers, np.empty((len(self.layout.tallies) * self.layout.players, games, self.cards), np.int32)

    def columns(self, first_game: int, numbers: NDArray[np.int32], tallies: NDArray[np.int32]) -> Columns:
        layout, games = self.layout, tallies.shape[1]
        words = dict(zip(self.names, numbers[FIRST_PICKED:, :games], strict=True))
        index = np.arange(first_game, first_game + games)
        if words["winners"].view(np.uint32).max(initial=0) >> layout.players:
            raise RulesMistake(NO_SUCH_WINNER)
        winners, tied = words["winners"].astype(np.uint8), words["_tied"].astype(np.uint8)
        order = numbers[TURN_ORDER, :games]
        declared = _within(words["first_seat"], layout.players, "`state.first_seat`") + np.int32(1)
        found: Columns = {
            "game_index": index,
            "first_seat": np.where(order > 0, order // 10 ** (layout.players - 1), declared),
            "rounds": words["rounds"],
            "turns": words["turns"],
            "end": _codes(words["_end"], layout.ends, "The reason given to `end_game`"),
            "tied": tied != 0,
        }
        found |= {name: words[name] for name in layout.by_seat("score")}
        found |= {name: winners & (1 << seat) != 0 for seat, name in enumerate(layout.by_seat("won"))}
        for stem, names in (("role", layout.roles), ("team", layout.teams)):
            found |= {name: _codes(words[name], names, f"A `state.{stem}`") for name in layout.by_seat(stem) if names}
        for name in layout.by_seat("deck") if layout.decks else ():
            if not words[name].all():
                raise RulesMistake("A game ended with no decks dealt. Call `self.deal_decks()` in every game.")
            found[name] = (words[name] - 1).astype(np.int16)
        if layout.bots:
            codes = np.array([layout.bots.index(str(bot)) for bot in self.line_up], np.int16)
            turned = index % layout.players
            found |= {name: codes[seat - turned] for seat, name in enumerate(layout.by_seat("bot"))}
        found |= {name: tied & (1 << seat) != 0 for seat, name in enumerate(layout.by_seat("tied"))}
        found["tie_break"] = words["_tie_break"].astype(np.int16)
        if layout.marks_rounds:
            found |= {"lead_changes": numbers[LEAD_CHANGES, :games], "halfway_leader": numbers[HALFWAY_LEADER, :games]}
        found |= {name: words[name] for name in (*layout.counters, *layout.counted_by_seat)}
        names = tuple(name for tally in layout.tallies for name in layout.by_seat(tally))
        found |= dict(zip(names, tallies, strict=True))
        found[ORDER_COLUMN] = order
        _check_teams(found, layout)
        return found


def _within(values: NDArray[np.int32], limit: int, what: str) -> NDArray[np.int32]:
    if values.view(np.uint32).max(initial=0) >= limit:
        raise RulesMistake(f"{what} is out of range: there are {limit}, numbered from 0.")
    return values


def _codes(values: NDArray[np.int32], names: tuple[str, ...], what: str) -> NDArray[np.int16]:
    return _within(values, len(names), what).astype(np.int16)


def _check_teams(found: Columns, layout: Layout) -> None:
    """Ranking seats ranks teams only if team-mates share a score."""
    for one in range(1, layout.players + 1) if layout.teams else ():
        for other in range(1, one):
            mates = found[f"team_{one}"] == found[f"team_{other}"]
            if np.any(mates & (found[f"score_{one}"] != found[f"score_{other}"])):
                raise RulesMistake("Two seats of one team have different scores. Give each seat its team's score.")
