"""Tells a game in the language as it is played: its choices, its cards and its fields."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import lru_cache
from logging import Logger
from typing import Any, NamedTuple

from evenhand_kernels.language import declarations
from evenhand_kernels.language.cards import Card, Pile, fields_of, piles_in
from evenhand_kernels.language.decks import DeckList, DeckLists
from evenhand_kernels.language.game import Game, Player
from evenhand_kernels.language.referee import Decision, Referee, label
from evenhand_kernels.language.sheets import Deck
from evenhand_kernels.python_games.boards import as_board

UNSEEN_CARD = "a hidden card"
MOST_NAMED = 14  # cards in one line
MOST_TOLD_APART = 6  # cards of one pile that change alike
UNTOLD = ("players", "seat", "turns", "rounds", "score")


class Shown(NamedTuple):
    text: str
    blank: str = "none"  # what it counts as before it is there and after it has gone


class Narrator(Referee):
    def __init__(self, decide: Callable[[Decision], int]) -> None:
        super().__init__(decide)
        self.lines = ["Set-up"]
        self.choices: list[str] = []
        self._shown: dict[str, Shown] = {}
        self._cards_shown: dict[int, tuple[Card, dict[str, str]]] = {}  # by id, which keeping the card reserves
        self._cards_may_differ = False  # from their kinds. If none does, they need no watching
        self._moving: tuple[str, list[str]] | None = None  # cards that go the same way make one line
        self._dice: tuple[int, list[str]] = 0, []  # so do dice: its number, and their faces

    def chose(self, decision: Decision, chosen: Any) -> None:
        if decision.player is None:
            return
        self._catch_up()
        self.choices.append(f"Seat {decision.player.seat + 1} {self.choice_in_words(decision, chosen)}.")
        self.lines.append(f"{len(self.choices)}. {self.choices[-1]}")

    def choice_in_words(self, decision: Decision, chosen: Any) -> str:
        passed = chosen is None and decision.or_else is not None
        what = decision.or_else if passed else self.move_in_words(decision, chosen)
        return f"chooses to {what}{' (no other choice)' if decision.moves == 1 else ''}"

    def move_in_words(self, decision: Decision, option: Any) -> str:
        """A tuple reads as a phrase, such as "play Firebolt → seat 2's Sapling"."""
        if not isinstance(option, tuple) or isinstance(option, DeckList) or all(type(each) is int for each in option):
            return f"{decision.verb}: {in_words(option, self)}"
        words, follows_a_thing = [f"{decision.verb}:"], False
        for part in [each for each in option if each is not None] or [None]:
            is_a_thing = not isinstance(part, str | Enum)
            holder = self._holder_of(part) if isinstance(part, Card) and self.sees_card(part) else None
            whose = "" if holder in (None, decision.player) else f"{holder}'s "
            words.append(f"{'→ ' if is_a_thing and follows_a_thing else ''}{whose}{in_words(part, self)}")
            follows_a_thing = is_a_thing
        return " ".join(words)

    def team_scores(self) -> dict[Any, int]:
        """By team, where seats add up their scores. All who co-operate have the team None."""
        totals: dict[Any, int] = {}
        if self.standing._has_teams and len(self.seats) > 1 and self.sees_teams():
            for player in self.seats:
                if (score := self.score_of(player)) is None:
                    return {}
                totals[self.team_of(player)] = totals.get(self.team_of(player), 0) + score
        return totals

    def team_of(self, player: Any) -> Any:
        return self.game.team_of(player) if self.outline.teams else None

    def score_of(self, player: Any) -> int | None:
        if self.sees_score(player):
            with suppress(Exception):  # in the middle of the set-up, there may be no score to work out
                return int(self.game.score_of(player))
        return None

    # A narrator for one seat leaves out what that seat cannot see.
    def sees_card(self, card: Card) -> bool:
        return True

    def sees_field(self, owner: Any, name: str) -> bool:
        return True

    def sees_score(self, player: Any) -> bool:
        return True

    def sees_teams(self) -> bool:
        return True

    def moving_name(self, card: Card, source: Pile | None) -> str:
        return str(card)

    def moved(self, cards: Sequence[Any], source: Any, target: Any, under: bool = False) -> None:
        self._cards_may_differ |= any(card._may_differ for card in cards)
        if self.chance is None or not cards:
            return
        start = "" if source is None else f"from {self.pile_name(source)} "
        way = f"{start}{'under' if under else 'to'} {self.pile_name(target)}"
        if not self._moving or self._moving[0] != way:
            self._catch_up({} if source is None else dict.fromkeys(map(id, cards), source))
            self._moving = way, []
        self._moving[1].extend(self.moving_name(card, source) for card in cards)

    def happened(self, what: str, *details: Any) -> None:
        if what == "start":
            self._shown = dict(self._position())
            return
        self._catch_up()
        if what == "round":
            self.lines.append(f"Round {self.standing.rounds} ends.{self._scores_in_words()}")
        elif what == "tie-break":
            values = (f"seat {seat + 1} has {in_words(each, self)}" for seat, each in details[1].items())
            self._tell(f"Tie-break, {label(details[0])}: {', '.join(values)}.")
        elif what == "look":
            self._tell(f"{details[0]} looks at {in_words(details[1], self)}.")
        elif what in ("shuffle", "sort"):
            self._tell(f"{self.pile_name(details[0])} is {what.removesuffix('e')}ed.")
        elif what == "deck":
            self._tell(f"{details[0]} has the deck {details[1].name}.")
        elif what == "roll":
            self._tell_of_die(str(details[0]))
        elif what == "note":
            self._tell(str(details[0]))

    def pile_name(self, pile: Pile) -> str:
        for owner, name, value in self._fields():
            if value is pile:
                return f"{owner}{name}"
            for key, each in (
                value.items() if isinstance(value, dict) else enumerate(value, 1) if type(value) is list else ()
            ):
                if each is pile:
                    return f"{owner}{name} {key}"
        return "a pile"

    def _tell(self, text: str) -> None:
        self.lines.append(f"    {text[:1].upper()}{text[1:]}")

    def _holder_of(self, card: Card) -> Any:
        return next((each for each in self.seats if any(pile is card.pile for pile in piles_in(vars(each)))), None)

    def _scores_in_words(self) -> str:
        if None in (scores := list(map(self.score_of, self.seats))):
            return ""
        teams = ["together" if team is None else f"{label(team)} team" for team in self.team_scores()]
        totals = ", ".join(f"{team} {total}" for team, total in zip(teams, self.team_scores().values(), strict=True))
        return f" Scores: {', '.join(map(str, scores))}{f'; {totals}' if totals else ''}."

    def _tell_of_die(self, face: str) -> None:
        line, faces = self._dice
        if line == len(self.lines):
            self.lines[-1] = f"    Dice show {', '.join(faces)} and {face}."
        else:
            faces = []
            self._tell(f"A die shows {face}.")
        self._dice = len(self.lines), [*faces, face]

    def _catch_up(self, left: Mapping[int, Pile] | None = None) -> None:
        """Tell of the cards that have moved, and of the fields that have changed.

        `left` has, by a card's id, the pile from which it has only just moved, and in which it changed.
        """
        if self._moving:
            way, names = self._moving
            cards = _cards(names)
            opening = cards[0].upper() + cards[1:] if names[0] == UNSEEN_CARD else cards
            self.lines.append(f"    {opening} {'goes' if len(names) == 1 else 'go'} {way}.")
            self._moving = None
        if (now := dict(self._position())) != self._shown:
            gone = {name: Shown(each.blank, each.blank) for name, each in self._shown.items() if name not in now}
            for name, (value, blank) in (now | gone).items():
                old = self._shown[name].text if name in self._shown else None
                if value != (blank if old is None else old):
                    self._tell(f"{name}: {'' if old in (None, 'none') else f'{old} → '}{value}")
            self._shown = now
        if self._cards_may_differ:
            self._tell_of_changed_cards(left or {})

    def changed(self) -> None:
        self._cards_may_differ = True

    def _tell_of_changed_cards(self, left: Mapping[int, Pile]) -> None:
        """What befell a card out of sight is not told when it comes into view."""
        cards = (card for _, _, value in self._fields() for pile in piles_in(value) for card in pile)
        changed: dict[str, list[Any]] = {}
        for card in (each for each in cards if each._may_differ):
            _, shown = self._cards_shown.setdefault(id(card), (card, {}))
            for name, value in fields_of(card).items():
                printed = getattr(card.kind, name, None)
                if name not in shown and value is printed:
                    continue
                old = shown.get(name) or in_words(printed, self)
                shown[name] = in_words(value, self)
                is_its_holder = isinstance(value, Player) and old == "none" and value is self._holder_of(card)
                if shown[name] != old and self.sees_card(card) and not is_its_holder:
                    pile = self.pile_name(left.get(id(card), card.pile))
                    change = f"{name.replace('_', ' ')}, in {pile}: {old} → {shown[name]}"
                    changed.setdefault(change, []).append(card)
        for change, alike in changed.items():
            for whose in [f"{len(alike)} cards'"] if len(alike) > MOST_TOLD_APART else [f"{card}'s" for card in alike]:
                self._tell(f"{whose} {change}")

    def _fields(self) -> Iterator[tuple[str, str, Any]]:
        for name, value, is_counter in self.fields_in(self.game):
            yield "" if is_counter else "the ", name, value
        for player in self.seats:
            whose = f"{player}'s "
            yield from ((whose, name, value) for name, value, _ in self.fields_in(player))

    def fields_in(self, owner: Any) -> Iterator[tuple[str, Any, bool]]:
        """Those of the game or a player, in words, and whether each is a counter."""
        defaults, counters, untold = _declared_by(owner.__class__)
        for name, value in (defaults | vars(owner)).items():
            if name[0] != "_" and name not in untold and not _lists_kinds(value) and self.sees_field(owner, name):
                yield counters.get(name) or name.replace("_", " "), value, name in counters

    def _position(self) -> Iterator[tuple[str, Shown]]:
        for whose, name, value in self._fields():
            if not isinstance(value, Pile):
                yield from self._parts(f"{whose}{name}", value, ())
        for player in self.seats:
            if (score := self.score_of(player)) is not None:
                yield f"{player}'s score", Shown(str(score))

    def _parts(self, name: str, value: Any, within: tuple[Any, ...]) -> Iterator[tuple[str, Shown]]:
        """A board is told square by square, so that a move shows only what it changes."""
        parts: dict[str, Any]
        if type(value) in (int, str):  # as most are, and this runs several times for each move
            yield name, Shown(str(value))
            return
        if isinstance(value, Pile):
            return
        is_row = bool(within) and isinstance(within[-1], list)
        if isinstance(value, list) and (board := as_board(value)):
            parts = {f"{name} {place}": each for place, each in board[0]}
        elif isinstance(value, dict):
            keys = {key: in_words(key, self) for key in value}
            parts = {
                f"{name} {keys[key]}" if isinstance(key, tuple) else f"{name} ({keys[key]})": each
                for key, each in value.items()
            }
        elif isinstance(value, list) and (len(value) > MOST_NAMED or is_row or any(map(_has_parts, value))):
            parts = {f"{name} ({place})": each for place, each in enumerate(value)}
        elif is_record(value):
            parts = {f"{name}, {field.replace('_', ' ')}": each for field, each in vars(value).items()}
        else:
            yield name, Shown(in_words(value, self))
            return
        for part, each in parts.items():
            if isinstance(value, Counter):
                yield part, Shown(in_words(each, self), "0")
            elif not (is_record(each) and any(map(is_record, (*within, value)))):  # they may point to each other
                yield from self._parts(part, each, (*within, value))
            else:
                yield part, Shown(in_words(each, self))


@lru_cache(maxsize=64)
def _declared_by(owner: type) -> tuple[dict[str, Any], dict[str, str], set[str]]:
    """Its fields with their defaults; the words of its counters; and the names that are no part of a position."""
    declared = declarations.declared(owner, object)
    fields = {name: value for name, value in declared.items() if name[0] != "_" and not hasattr(value, "__get__")}
    counters = {name: value.words for name, value in fields.items() if isinstance(value, declarations.Counter)}
    fixed = {name for name, value in fields.items() if isinstance(value, Deck | DeckLists | Logger)}
    untold = {*UNTOLD, *fixed, *vars(Game)}
    return {name: value for name, value in fields.items() if name not in untold}, counters, untold


def _lists_kinds(held: Any) -> bool:
    """A list of the game's kinds of card is no part of the position."""
    return type(held) in (list, tuple) and len(held) > 1 and all(isinstance(e, Card) and e.kind is e for e in held)


def is_record(value: object) -> bool:
    """An object of the designer's own class, with no words of its own."""
    if not hasattr(value, "__dict__") or isinstance(value, Card | Player | Game) or callable(value):
        return False
    return type(value).__str__ is object.__str__ and (is_dataclass(value) or type(value).__repr__ is object.__repr__)


def _has_parts(value: object) -> bool:
    return is_record(value) or (isinstance(value, list | dict) and not isinstance(value, Pile))


def in_words(value: Any, narrator: Narrator | None) -> str:
    """A pile is given by its name if there is a narrator, and else by its cards."""
    if type(value) in (int, str):
        return str(value)
    if isinstance(value, Pile) and narrator:
        return narrator.pile_name(value)
    if isinstance(value, Card) and narrator and not narrator.sees_card(value):
        return UNSEEN_CARD
    if isinstance(value, DeckList):
        return value.name
    if isinstance(value, dict):
        return in_words(list(value.items()), narrator)
    if isinstance(value, list | tuple | set | frozenset | deque):
        parts = [in_words(each, narrator) for each in value]
        joined = ", ".join(parts if isinstance(value, list | tuple | deque) else sorted(parts))
        return f"({joined})" if isinstance(value, tuple) else joined or "none"
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    if is_record(value):
        plain = {name: each for name, each in vars(value).items() if not _has_parts(each)}
        return f"({', '.join(f'{name} {in_words(each, narrator)}' for name, each in plain.items())})"
    return label(value)


def _cards(names: Sequence[str]) -> str:
    if len(counts := Counter(names)) > MOST_NAMED or counts[UNSEEN_CARD] == len(names) > 1:
        return f"{len(names)} cards"
    *first, last = (name if count == 1 else f"{name} ×{count}" for name, count in counts.items())
    return f"{', '.join(first)} and {last}" if first else last


def options_in_words(decision: Decision, narrator: Narrator) -> list[str]:
    """Each move of a decision, as a scenario can name it. Those that read alike are numbered."""
    return numbered([*(in_words(each, narrator) for each in decision.options), *filter(None, [decision.or_else])])


def numbered(texts: Sequence[str], meanings: Sequence[object] = ()) -> list[str]:
    """Tells apart the texts that read alike, unless they also mean the same."""
    alike: dict[str, dict[object, int]] = {}
    meant = list(zip(texts, meanings or range(len(texts)), strict=True))
    for text, meaning in meant:
        numbers = alike.setdefault(text, {})
        numbers.setdefault(meaning, len(numbers) + 1)
    return [f"{text} #{alike[text][meaning]}" if len(alike[text]) > 1 else text for text, meaning in meant]
