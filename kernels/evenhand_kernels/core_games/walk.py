"""Steps through a game on the core, as plain Python.

What a seat may see is what stays the same when `resample` redeals the position for it. The real position has no part in
that, so a seat is shown no more than the search bot knows.
"""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np

from evenhand_kernels.bots.choosing import make_choose, needs_of
from evenhand_kernels.core.contract import Actions, GameState
from evenhand_kernels.core.rule import Rule
from evenhand_kernels.core.toolkit.chance import Chance
from evenhand_kernels.core.toolkit.sets import has
from evenhand_kernels.core_games.game import CoreGame
from evenhand_kernels.core_games.telling import Teller, copy_of, own_fields
from evenhand_kernels.engine.driver import settle_tie_break
from evenhand_kernels.engine.loop import MAX_DECISIONS, end_capped, seed_stream
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.scene import HIDDEN, LUCK_STREAM, Decide, Move, Scene, Seat, tie_in_words
from evenhand_kernels.engine.turn_order import ROUNDS_WATCHED, Opening, note_mover, seats_in_order, turn_order
from evenhand_kernels.model.layout import CAP
from evenhand_kernels.zones import Piece, Zone, value

REDEALS = 32
LOOSE_END = re.compile(r"(,| (against|and|by|with|the|of|to|from|for))+$")


class CoreWalk:
    def __init__(self, game: CoreGame, match: Match, index: int, viewer: int | None) -> None:
        """Without a viewer, everything is shown."""
        self.match, self.game, self.rules, self.index, self.viewer = match, game, match.compiled.rules, index, viewer
        self.teller = Teller(game, match, index, viewer)
        self.play, self.state, self.transcript = self.teller.play, self.teller.state, self.teller.transcript
        self.moves: list[int] = []
        self.legal: list[int] = []

    def run(self, decide: Decide) -> Scene:
        state, opening, players = self.state, Opening(), self.rules.players
        while not state.over and len(self.moves) < MAX_DECISIONS:
            if 0 <= state.turns < ROUNDS_WATCHED * players:
                note_mover(opening, state.turns, self.seat)
            self.legal = self.play.legal()
            action = self.legal[decide(self)]
            self.teller.move(len(self.moves) + 1, action, self.legal)
            self.moves.append(action)
        if not state.over:
            end_capped(state, self.rules, list(self.game.ends).index(CAP), self.game.about.cooperative)
        settle_tie_break(state, self.rules, len(self.game.tie_breaks) - 1)
        self.viewer, self.legal, first_seat = None, [], int(state.first_seat)
        return self.scene()._replace(
            to_move=None,
            ending=list(self.game.ends.values())[state._end],
            tie=tie_in_words(self.game, state._tied, state._tie_break),
            order=seats_in_order(turn_order(opening, players, first_seat, True), players, first_seat),
        )

    @property
    def seat(self) -> int:
        return int(self.state.seat)

    @property
    def move_count(self) -> int:
        return len(self.legal)

    def place_of(self, move: int) -> int | None:
        return self.legal.index(move) if move in self.legal else None

    def quick_move(self) -> int:
        luck = Chance()
        seed_stream(luck, self.match.seed, self.index, LUCK_STREAM + len(self.moves))
        seatings = self.match.compiled.seatings
        bot = seatings[self.index % len(seatings), self.seat]
        return self.legal.index(self._choose(copy_of(self.game, self.state), self.rules, Actions(), luck, bot, None))

    def listed_moves(self) -> list[Move]:
        return self._moves_in(self._as_it_may_be())

    def _moves_in(self, states: Sequence[GameState]) -> list[Move]:
        """A move's words may tell what comes of it, so only as many are kept as hold in every redeal."""
        return [Move(_agreed_words([self.teller.words(action, state) for state in states])) for action in self.legal]

    def scene(self, with_moves: bool = True) -> Scene:
        states = self._as_it_may_be()
        views = list(map(self._view, states))
        seats = [_agreed_seat(each) for each in zip(*(seats for seats, _ in views), strict=True)]
        by_name = [{(zone.name, zone.seat): zone for zone in zones} for _, zones in views]
        zones = [_agreed([each[key] for each in by_name]) for key in by_name[0] if all(key in each for each in by_name)]
        moves = self._moves_in(states) if with_moves and self.viewer in (None, self.seat) else []
        things: list[Seat | Zone | Piece] = [*seats, *zones, *(piece for zone in zones for piece in zone.pieces or ())]
        keys = {each.key for each in things if each.key}
        moves = [move._replace(keys=_keys_in(move.words, keys)) for move in moves]
        return Scene(seats, zones, self.teller.lines, self.seat, moves, int(self.state.rounds), int(self.state.turns))

    @cached_property
    def _choose(self) -> Rule:
        return make_choose(self.game.compiled.entries, needs_of(self.match.line_up.quick))

    def _as_it_may_be(self) -> list[GameState]:
        if self.viewer is None or not self.game.resample:
            return [self.state]
        states, luck = [copy_of(self.game, self.state) for _ in range(REDEALS)], Chance()
        for state in states:
            self.game.resample(state, self.rules, self.viewer, luck)
        return states

    def _view(self, state: GameState) -> tuple[list[Seat], list[Zone]]:
        roles, game = list(self.game.about.roles), self.game
        # Without `resample`, nothing says who may see a hidden field, so nobody does.
        unknown = game.hidden_fields if self.viewer is not None and not game.resample else []
        seats = [
            Seat(
                None if "score" in unknown else int(state.score[seat]),
                roles[state.role[seat]] if roles and "role" not in unknown else "",
                bool(state.over and has(state.winners, seat)),
                key=f"seat {seat + 1}",
            )
            for seat in range(self.rules.players)
        ]
        if view := self.teller.view:
            return seats, list(view.zones(state, self.rules))
        if game.describe_position and not unknown:
            return seats, [value(name, each) for name, each in game.describe_position(state, self.rules).items()]
        shown = {name: each for name, each in own_fields(game, state).items() if name not in unknown}
        return seats, [_field(name, each, game) for name, each in shown.items()]


def _field(name: str, held: Any, game: Any) -> Zone:
    if np.ndim(held) == 2 and np.size(held) and name not in game.tallies:
        squares = (Piece(str(each), place=f"({n}, {m})") for n, row in enumerate(held) for m, each in enumerate(row))
        return Zone(name.replace("_", " "), None, tuple(squares), len(held[0]), in_order=True)
    return value(name.replace("_", " "), held)


def _keys_in(words: str, keys: Collection[str]) -> tuple[str, ...]:
    """A key is a phrase. One that is part of a longer one gives way to it."""
    found = sorted((at.start(), key) for key in keys if (at := re.search(rf"\b{re.escape(key)}s?\b", words)))
    return tuple(key for _, key in found if not any(key != other and key in other for _, other in found))


def _agreed_words(texts: Sequence[str]) -> str:
    if len(set(texts)) == 1:
        return texts[0]
    shared = takewhile(lambda words: len(set(words)) == 1, zip(*map(str.split, texts), strict=False))
    return LOOSE_END.sub("", " ".join(words[0] for words in shared)) or "makes a move"


def _agreed_seat(views: Sequence[Seat]) -> Seat:
    scores, roles = {each.score for each in views}, {each.role for each in views}
    first = views[0]
    return first._replace(
        score=first.score if len(scores) == 1 else None, role=first.role if len(roles) == 1 else HIDDEN
    )


def _agreed(views: Sequence[Zone]) -> Zone:
    first, piles = views[0], [each.pieces or () for each in views]
    if len(set(views)) == 1:
        return first
    if first.pieces is None or len(set(map(len, piles))) > 1:
        return Zone(first.name, first.seat, text=HIDDEN)
    return first._replace(pieces=tuple(_agreed_piece(each, first) for each in zip(*piles, strict=True)))


def _agreed_piece(views: Sequence[Piece], zone: Zone) -> Piece:
    if zone.in_order and len(set(views)) == 1:
        return views[0]
    backs = {each._replace(name="", suit="", face_down=True) for each in views}
    return backs.pop() if zone.columns and len(backs) == 1 else Piece("", face_down=True)
