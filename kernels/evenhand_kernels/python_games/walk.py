"""Steps through a game in the language, and lays out its table from what it declares."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from logging import Logger
from typing import Any

from evenhand_kernels.core.toolkit.sets import has
from evenhand_kernels.engine.loop import MAX_DECISIONS, seed_stream
from evenhand_kernels.engine.scene import HIDDEN, LUCK_STREAM, Decide, Move, Scene, Seat
from evenhand_kernels.engine.turn_order import seats_in_order
from evenhand_kernels.language.cards import Card, Pile, fields_of, likeness, piles_in
from evenhand_kernels.language.decks import DeckLists
from evenhand_kernels.language.declarations import Setting, declared
from evenhand_kernels.language.game import Game
from evenhand_kernels.language.referee import Decision, Stream, label
from evenhand_kernels.language.sheets import Deck
from evenhand_kernels.python_games.narrator import in_words, is_record, options_in_words
from evenhand_kernels.python_games.onlooker import Onlooker, cards_in
from evenhand_kernels.python_games.playing import Capped, PlainGame, PlainGames
from evenhand_kernels.zones import Piece, Zone, value

WIDEST_BOARD = 32
IN_THE_SEATS_HEADING = ("role", "first player")


class PythonWalk(PlainGame):
    referee: Onlooker

    def __init__(self, games: PlainGames, index: int, viewer: int | None) -> None:
        super().__init__(games, index, Onlooker, None)
        self.referee.viewer, self.referee.hides = viewer, games.game.definition.hides_something
        self.referee.face_down = games.game.definition.face_down_lists
        self.decision = Decision(None, "", [])
        self._keys: dict[Any, str] = {}

    def run(self, decide: Decide) -> Scene:
        self.decide = decide
        row = self.play()
        self.referee.viewer, self.decision = None, Decision(None, "", [])
        scene, standing = self.scene(), self.referee.standing
        seats = [
            Seat(standing.score[n], each.role, bool(has(standing.winners, n))) for n, each in enumerate(scene.seats)
        ]
        ending = list(self.games.game.ends.values())[row["_end"]]
        order = seats_in_order(row["turn_order"], self.players, row["first_seat"])
        return replace(scene, seats=seats, to_move=None, ending=ending, order=order)

    def _decide(self, decision: Decision) -> int:
        self._note_mover(decision)
        if len(self.moves) == MAX_DECISIONS:
            raise Capped
        self.decision = decision
        if decision.player and decision.player.seat == self.referee.viewer:
            self.referee.show(cards_in(list(decision.options)))
        self.moves.append(move := self.decide(self))
        return move

    @property
    def seat(self) -> int:
        return int(self.decision.player.seat) if self.decision.player else 0

    @property
    def move_count(self) -> int:
        return self.decision.moves

    def place_of(self, move: int) -> int:
        return move

    def quick_move(self) -> int:
        luck: Any = Stream()
        seed_stream(luck, self.games.seed, self.index, LUCK_STREAM + len(self.moves))
        return self._choice(self.games.line_up.bot_at(self.seat, self.index), self.decision, luck)

    def listed_moves(self) -> list[Move]:
        decision = self.decision
        texts = options_in_words(decision, self.referee) if decision.player else []
        found = [
            Move(f"{decision.verb}: {text}", tuple(map(self._key, cards_in(option) or [option])), text)
            for option, text in zip(decision.options, texts, strict=False)
        ]
        return found + [Move(text, (), text) for text in texts[len(found) :]]

    def scene(self, with_moves: bool = True) -> Scene:
        referee, game = self.referee, self.referee.game
        chance, referee.chance = referee.chance, None  # looking must not use up the game's luck
        try:
            referee.happened("look at the table")
            self._keys = {}
            zones = [
                zone for seat, owner in [(None, game), *enumerate(referee.seats)] for zone in self._zones(owner, seat)
            ]
            seats = list(map(self._seat, referee.seats))
            moves = self.listed_moves() if with_moves and referee.viewer in (None, self.seat) else []
        finally:
            referee.chance = chance
        return Scene(seats, zones, list(referee.lines), self.seat, moves, "", game.rounds, game.turns)

    def _seat(self, player: Any) -> Seat:
        score = None
        if self.referee.sees_score(player):
            with suppress(Exception):  # in the middle of the set-up, there may be no score to work out
                score = int(self.referee.game.score_of(player))
        role = label(player.role) if self.referee.sees_field(player, "role") else HIDDEN
        return Seat(score, "" if player.role is None else role)

    def _zones(self, owner: Any, seat: int | None) -> Iterator[Zone]:
        fixed = {
            name.replace("_", " ")
            for kind in (Setting, Deck, DeckLists, Logger)
            for name in declared(type(owner), kind)
        }
        fixed |= {name.replace("_", " ") for name in vars(Game)} | {*IN_THE_SEATS_HEADING}
        for name, held, _ in self.referee.fields_in(owner):
            if name not in fixed and not (name == "team" and held is None) and not _lists_kinds(held):
                yield from self._zones_of(name[:1].upper() + name[1:], held, seat)

    def _zones_of(self, name: str, held: Any, seat: int | None) -> Iterator[Zone]:
        if isinstance(held, Pile):
            yield Zone(name, seat, tuple(map(self._card, held)))
        elif board := as_board(held):
            squares, columns = board
            yield Zone(name, seat, tuple(self._square(*each) for each in squares), columns, in_order=True)
        elif piles_in(held):
            for key, each in held.items() if isinstance(held, dict) else enumerate(held, 1):
                yield from self._zones_of(f"{name} {in_words(key, self.referee)}", each, seat)
        elif isinstance(held, dict):
            yield value(
                name,
                ", ".join(f"{self._words(key)}: {self._words(each)}" for key, each in held.items()) or "none",
                seat,
            )
        else:
            yield value(name, self._words(held), seat)

    def _words(self, held: Any) -> str:
        return in_words(held, self.referee)

    def _card(self, card: Card) -> Piece:
        if not self.referee.sees_card(card):
            return Piece("", face_down=True)
        fields = {name.replace("_", " "): each for name, each in fields_of(card).items() if name != "name" and each}
        stats = (name if each is True else f"{name} {self._words(each)}" for name, each in fields.items())
        return Piece(str(card), tuple(stats) if card.name else (), self._key(card))  # else its name is its stats

    def _square(self, place: Any, held: Any) -> Piece:
        if is_record(held):
            fields = [f"{name} {self._words(each)}" for name, each in vars(held).items() if each is not None]
            first, *rest = fields or ["·"]
            return Piece(first, tuple(rest), self._key(place))
        shown = list(held) if isinstance(held, Pile) else held
        return Piece(self._words(shown) if shown or shown == 0 else "·", key=self._key(place))

    def _key(self, thing: Any) -> str:
        """Numbered afresh for each scene, so that no key can follow a card."""
        return self._keys.setdefault(
            (likeness(thing), id(thing.pile) if isinstance(thing, Card) else 0), str(len(self._keys))
        )


def _lists_kinds(held: Any) -> bool:
    """A list of the game's kinds of card is no part of the table."""
    return type(held) in (list, tuple) and len(held) > 1 and all(isinstance(e, Card) and e.kind is e for e in held)


def as_board(held: Any) -> tuple[Sequence[tuple[Any, Any]], int] | None:
    """Its squares by row, each with its place, and the number of columns."""
    if type(held) in (list, tuple) and len(held) > 1 and all(type(row) is list for row in held):
        if len({len(row) for row in held}) == 1 and 1 < len(held[0]) <= WIDEST_BOARD:
            squares = [((down, across), each) for down, row in enumerate(held) for across, each in enumerate(row)]
            return squares, len(held[0])
    elif (
        isinstance(held, dict)
        and held
        and all(type(key) is tuple and list(map(type, key)) == [int, int] for key in held)
    ):
        downs, acrosses = (range(min(each), max(each) + 1) for each in zip(*held, strict=True))
        if max(len(downs), len(acrosses)) <= WIDEST_BOARD:
            return [((down, across), held.get((down, across))) for down in downs for across in acrosses], len(acrosses)
    return None
