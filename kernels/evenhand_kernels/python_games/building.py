"""Which cards are only tokens, and which a deck may be built from."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from evenhand_kernels.core.options import Value
from evenhand_kernels.engine.match import Match
from evenhand_kernels.errors import InputError
from evenhand_kernels.language.cards import Card, Words, fields_of
from evenhand_kernels.language.decks import Build, DeckList, as_listed
from evenhand_kernels.language.referee import Referee
from evenhand_kernels.python_games.explaining import in_words
from evenhand_kernels.python_games.game import PythonGame
from evenhand_kernels.python_games.playing import PlainGames

GAMES_WATCHED = 12
A_TOKEN = re.compile(r"tokens?\b[^.]*|\S+ token", re.IGNORECASE)  # a type, and not a sentence that makes one


class _Maker(Referee):
    made: frozenset[int] = frozenset()

    def moved(self, cards: Sequence[Any], source: Any, target: Any, under: bool = False) -> None:
        self.made |= {id(card.kind) for card in cards if source is None}


def tokens_in(game: PythonGame, values: Mapping[str, Value]) -> set[int]:
    """By their numbers. No deck lists a token, and a cell calls it one, or the rules are seen to make it."""
    games = PlainGames(Match(game, as_listed(values)))
    made: set[int] = set()
    for index in range(GAMES_WATCHED if game.decks else 0):
        played = games.start(index, _Maker)
        with suppress(Exception):  # the check tells of any mistake
            played.play()
        assert isinstance(played.referee, _Maker)
        made |= played.referee.made
    listed = {card for build in game.definition.listed_decks(values) for card in build.cards}
    return {number for number, kind in enumerate(games.kinds) if id(kind) in made or _is_called_a_token(kind)} - listed


def deck_limits(game: PythonGame, values: Mapping[str, Value]) -> dict[Build, list[int]]:
    """For each listed deck, the most copies of each card in a deck that is built from it."""
    definition, tokens = game.definition, tokens_in(game, values)
    assert definition.deck_lists
    builds, kinds, lists = definition.listed_decks(values), definition.kinds(values), definition.deck_lists
    most = lists.most_copies or max(max(Counter(build.cards).values()) for build in builds)
    rules, in_sheet = definition.game_before_play(values, kinds), set(definition.cards_of(lists.sheet))

    def limit(build: Build, deck: DeckList, number: int) -> int:
        kind = kinds[number]
        may_hold = number in in_sheet and number not in tokens and kind.copies > 0 and rules.may_hold(deck, kind)
        return max(int(most(kind) if callable(most) else most) if may_hold else 0, build.cards.count(number))

    decks = {build: DeckList((kinds[card] for card in build.cards), build.name) for build in builds}
    try:
        return {build: [limit(build, deck, number) for number in range(len(kinds))] for build, deck in decks.items()}
    except Exception as error:  # the designer's own functions may fail in any way
        raise InputError(f"`may_hold` or `most_copies` of {game.about.title} fails. {in_words(error)}") from None


def _is_called_a_token(kind: Card) -> bool:
    cells = (value for name, value in fields_of(kind).items() if name != "name")
    words = (word for cell in cells for word in (cell if isinstance(cell, Words) else [cell]))
    return any(isinstance(word, str) and A_TOKEN.fullmatch(word) for word in words)
