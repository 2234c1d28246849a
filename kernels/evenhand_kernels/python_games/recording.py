"""Follows a game in the language as plain Python, and notes its numbers and its choices."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum
from math import isqrt, nan
from typing import Any

from evenhand_kernels.engine.course import Choice, Course, Option, Square
from evenhand_kernels.language.cards import Card, Pile
from evenhand_kernels.language.decks import DeckLists
from evenhand_kernels.language.declarations import Setting, declared
from evenhand_kernels.language.game import Game, Player, update_scores
from evenhand_kernels.language.referee import Decision, Referee, label
from evenhand_kernels.language.sheets import Deck
from evenhand_kernels.python_games.boards import as_board
from evenhand_kernels.python_games.playing import PlainGames, card_taken

GAMES_OWN, PLAYERS_OWN = ("turns", "rounds", "low_score_wins", "cooperative"), ("seat", "score", "role", "team")
MOST_MEMBERS = 500  # of a dict or a list whose members are each a field
LEAST_SIDE = 3  # of a board that is kept as one flat list


class _Recorder(Referee):
    def begin(self, games: PlainGames) -> None:
        self.step_end = "round" if games.game.marks_rounds else "turn"
        self.of_seats, self.of_game, self.choices = list[Any](), list[Any](), list[Choice]()
        self.held: dict[int, Card] = {}
        self.made, self.is_within_a_step = 0, True
        self.side = 0  # of a flat board
        self.has_a_board = False

    def happened(self, what: str, *details: Any) -> None:
        if what == "start":
            self.names = {type(owner): _fields_of(type(owner)) for owner in (self.game, self.seats[0])}
        elif what == self.step_end or (what == "end" and self.is_within_a_step):
            self._note_step(is_over=what == "end")
        elif what == "turn":
            self.is_within_a_step = True

    def chose(self, decision: Decision, chosen: Any) -> None:
        self.made += 1
        if not (player := decision.player):
            return
        if not self.choices:
            self._look_for_a_board()
        self.is_within_a_step = True
        hands = [pile for name, pile in vars(player).items() if _is_a_hand(name, pile)]
        self.held |= {id(card): card for hand in hands for card in hand}
        options = [self._option(each) for each in decision.options]
        options += [Option(decision.or_else)] if decision.or_else is not None else []
        place = next((n for n, each in enumerate(decision.options) if each is chosen), len(decision.options))
        taken = map(card_taken, chosen if decision.several else [chosen])
        cards = [str(card) for card in taken if isinstance(card, Card) and any(card.pile is hand for hand in hands)]
        is_a_pass = place == len(decision.options) or (decision.several and not chosen) or options[place].name == "pass"
        step = len(self.of_game) + 1
        self.choices.append(Choice(self.made - 1, step, player.seat, decision.verb, options, place, is_a_pass, cards))

    def course(self, index: int) -> Course:
        hands = [pile for player in self.seats for name, pile in vars(player).items() if _is_a_hand(name, pile)]
        left = {id(card) for hand in hands for card in hand}
        piles = frozenset(name for name, value in vars(self.seats[0]).items() if isinstance(value, Pile))
        held = [(str(card), key in left) for key, card in self.held.items()]
        return Course(index, self.of_seats, self.of_game, self.choices, piles, held, self.has_a_board)

    def _note_step(self, is_over: bool) -> None:
        scores = self.standing.score
        if self.step_end == "turn" and not is_over:
            scores = [nan] * len(self.seats)
            with suppress(Exception):  # the rules may be able to work out a score only at the end
                update_scores(self.game)
                scores = self.standing.score
        self.of_seats.append([{"score": scores[each.seat], **self._numbers(each)} for each in self.seats])
        self.of_game.append(self._numbers(self.game))
        self.is_within_a_step = False

    def _numbers(self, owner: Any) -> dict[str, float]:
        usual, fixed = self.names.get(type(owner)) or _fields_of(type(owner))
        fields = (usual | vars(owner)).items()
        return dict(each for name, value in fields if name not in fixed for each in _numbers_in(name, value))

    def _look_for_a_board(self) -> None:
        for value in (each for owner in (self.game, *self.seats) for each in vars(owner).values()):
            self.has_a_board |= as_board(value) is not None
            if type(value) is list and (side := isqrt(len(value))) >= LEAST_SIDE and side**2 == len(value):
                self.side = self.side if isinstance(value[0], Card | Player) else side

    def _option(self, option: Any) -> Option:
        if isinstance(option, Card | str | Enum):
            return Option(str(option) if isinstance(option, Card) else label(option))
        if isinstance(option, int):
            is_a_square = type(option) is int and 0 <= option < self.side**2
            return Option(str(option), divmod(option, self.side) if is_a_square else None)
        if not isinstance(option, tuple):
            return Option(str(option[0]) if isinstance(option, list) and _is_one_card(option) else "")
        if len(option) == 2 and (square := _square(option)):
            return Option(str(square), square)
        words = [each for each in option[:1] if isinstance(each, str)]
        cards = [str(each) for each in option if isinstance(each, Card)][:1]
        squares = [square for each in (*option, option[-2:]) if (square := _square(each))]
        return Option(" ".join(words + cards), squares[-1] if squares else None)


def course_of(games: PlainGames, index: int, moves: Sequence[int] | None) -> Course:
    """Without `moves`, the bots are asked."""
    game = games.start(index, _Recorder, moves)
    assert isinstance(game.referee, _Recorder)
    game.referee.begin(games)
    game.play()
    return game.referee.course(index)


def _fields_of(owner: type) -> tuple[dict[str, Any], set[str]]:
    """The numbers that its class declares, and the names that are no part of a position."""
    fixed = {name for kind in (Setting, Deck, DeckLists) for name in declared(owner, kind)}
    fixed |= {*GAMES_OWN} if issubclass(owner, Game) else {*PLAYERS_OWN}
    return declared(owner, int | float), fixed


def _numbers_in(name: str, value: Any) -> Iterator[tuple[str, float]]:
    if name[0] == "_" or isinstance(value, Enum):
        return
    if isinstance(value, Pile | int | float):
        yield name, len(value) if isinstance(value, Pile) else value
    elif type(value) is list and len(value) <= MOST_MEMBERS:
        yield from ((f"{name}.{place}", len(each)) for place, each in enumerate(value, 1) if isinstance(each, Pile))
    elif isinstance(value, dict) and len(value) <= MOST_MEMBERS:
        for key, each in value.items():
            yield from _numbers_in(f"{name}.{label(key)}", each) if isinstance(key, str | int | Enum) else ()


def _is_a_hand(name: str, value: Any) -> bool:
    return isinstance(value, Pile) and (value.seen_by == "owner" or name == "hand")


def _is_one_card(group: list[Any]) -> bool:
    return len(group) == 1 and isinstance(group[0], Card)


def _square(value: Any) -> Square | None:
    is_a_pair = isinstance(value, tuple) and len(value) == 2 and type(value[0]) is type(value[1]) is int
    return (value[0], value[1]) if is_a_pair else None
