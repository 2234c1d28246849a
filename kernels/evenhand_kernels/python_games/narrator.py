"""Tells a game in the language as it is played: its choices, its cards and its fields."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from types import FrameType
from typing import Any, NamedTuple

from evenhand_kernels.language import declarations
from evenhand_kernels.language.cards import Card, Pile, fields_of, piles_in
from evenhand_kernels.language.decks import DeckList
from evenhand_kernels.language.game import Game, Player
from evenhand_kernels.language.referee import Decision, Referee, label

UNSEEN_CARD = "a hidden card"
MOST_NAMED = 14  # cards in one line
MOST_TOLD_APART = 6  # cards of one pile that change alike
LIBRARIES = {"evenhand_kernels", *sys.stdlib_module_names}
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
        self._moving: tuple[str, list[str]] | None = None  # cards that go the same way make one line
        self._dice: tuple[int, str, list[str]] = 0, "", []  # so do dice: its number, their reason and their faces

    def chose(self, decision: Decision, chosen: Any) -> None:
        if decision.player is None:
            return
        self._catch_up()
        self.choices.append(f"Seat {decision.player.seat + 1} {self.choice_in_words(decision, chosen)}.")
        self.lines.append(f"{len(self.choices)}. {self.choices[-1]}")

    def choice_in_words(self, decision: Decision, chosen: Any) -> str:
        passed = chosen is None and decision.or_else is not None
        what = decision.or_else if passed else f"{decision.verb}: {in_words(chosen, self)}"
        return f"chooses to {what}{' (no other choice)' * (decision.moves == 1)}"

    # A narrator for one seat leaves out what that seat cannot see.
    def sees_card(self, card: Card) -> bool:
        return True

    def sees_field(self, owner: Any, name: str) -> bool:
        return True

    def sees_score(self, player: Any) -> bool:
        return True

    def moving_name(self, card: Card, source: Pile | None) -> str:
        return str(card)

    def moved(self, cards: Sequence[Any], source: Any, target: Any, under: bool = False) -> None:
        if self.chance is None or not cards:
            return
        start = "" if source is None else f"from {self.pile_name(source)} "
        way = f"{start}{'under' if under else 'to'} {self.pile_name(target)}{_reason()}"
        if not self._moving or self._moving[0] != way:
            self._catch_up()
            self._moving = way, []
        self._moving[1].extend(self.moving_name(card, source) for card in cards)

    def happened(self, what: str, *details: Any) -> None:
        if what == "start":
            self._shown = dict(self._position())
            return
        self._catch_up()
        if what == "round":
            scores = ", ".join(map(str, self.standing.score[: len(self.seats)]))
            told = f" Scores: {scores}." * all(map(self.sees_score, self.seats))
            self.lines.append(f"Round {self.standing.rounds} ends.{told}")
        elif what == "look":
            self._tell(f"{details[0]} looks at {in_words(details[1], self)}.")
        elif what in ("shuffle", "sort"):
            self._tell(f"{self.pile_name(details[0])} is {what.removesuffix('e')}ed{_reason()}.")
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

    def _tell_of_die(self, face: str) -> None:
        line, reason, faces = self._dice
        if (line, reason) == (len(self.lines), _reason()):
            self.lines[-1] = f"    Dice show {', '.join(faces)} and {face}{reason}."
        else:
            faces = []
            self._tell(f"A die shows {face}{_reason()}.")
        self._dice = len(self.lines), _reason(), [*faces, face]

    def _catch_up(self) -> None:
        """Tell of the cards that have moved, and of the fields that have changed."""
        if self._moving:
            way, names = self._moving
            cards = _cards(names)
            opening = cards[0].upper() + cards[1:] if names[0] == UNSEEN_CARD else cards
            self.lines.append(f"    {opening} {'goes' if len(names) == 1 else 'go'} {way}.")
            self._moving = None
        now = dict(self._position())
        gone = {name: Shown(each.blank, each.blank) for name, each in self._shown.items() if name not in now}
        for name, (value, blank) in (now | gone).items():
            old = self._shown[name].text if name in self._shown else None
            if value != (blank if old is None else old):
                self._tell(f"{name}: {'' if old in (None, 'none') else f'{old} → '}{value}")
        self._shown = now
        self._tell_of_changed_cards()

    def _tell_of_changed_cards(self) -> None:
        cards = (card for _, _, value in self._fields() for pile in piles_in(value) for card in pile)
        changed: dict[str, list[Any]] = {}
        for card in (each for each in cards if each._may_differ and self.sees_card(each)):
            _, shown = self._cards_shown.setdefault(id(card), (card, {}))
            for name, value in fields_of(card).items():
                old = shown.get(name) or in_words(getattr(card.kind, name, None), self)
                shown[name] = in_words(value, self)
                if shown[name] != old:
                    change = f"{name.replace('_', ' ')}, in {self.pile_name(card.pile)}: {old} → {shown[name]}"
                    changed.setdefault(change, []).append(card)
        for change, alike in changed.items():
            for whose in [f"{len(alike)} cards'"] if len(alike) > MOST_TOLD_APART else [f"{card}'s" for card in alike]:
                self._tell(f"{whose} {change}")

    def _fields(self) -> Iterator[tuple[str, str, Any]]:
        for owner in (self.game, *self.seats):
            for name, value, is_counter in self.fields_in(owner):
                yield f"{owner}'s " if owner is not self.game else "" if is_counter else "the ", name, value

    def fields_in(self, owner: Any) -> Iterator[tuple[str, Any, bool]]:
        """Those of the game or a player, in words, and whether each is a counter."""
        declared = {name: value for base in reversed(type(owner).__mro__[:-1]) for name, value in vars(base).items()}
        for name, value in (declared | vars(owner)).items():
            is_told = name[0] != "_" and name not in UNTOLD and not hasattr(value, "__get__")
            if is_told and self.sees_field(owner, name):
                counter = declared.get(name)
                if isinstance(counter, declarations.Counter):
                    yield counter.words, value, True
                else:
                    yield name.replace("_", " "), value, False

    def _position(self) -> Iterator[tuple[str, Shown]]:
        for whose, name, value in self._fields():
            yield from self._parts(f"{whose}{name}", value, ())
        for player in filter(self.sees_score, self.seats):
            with suppress(Exception):  # in the middle of the set-up, there may be no score to work out
                yield f"{player}'s score", Shown(str(self.game.score_of(player)))

    def _parts(self, name: str, value: Any, within: tuple[Any, ...]) -> Iterator[tuple[str, Shown]]:
        """A board is told square by square, so that a move shows only what it changes."""
        parts: dict[str, Any]
        is_row = bool(within) and isinstance(within[-1], list)
        if isinstance(value, Pile):
            return
        if isinstance(value, dict):
            keys = {key: in_words(key, self) for key in value}
            parts = {
                f"{name} {keys[key]}" if isinstance(key, tuple) else f"{name} ({keys[key]})": each
                for key, each in value.items()
            }
        elif isinstance(value, list) and (len(value) > MOST_NAMED or is_row or any(map(_has_parts, value))):
            parts = {f"{name}[{place}]": each for place, each in enumerate(value)}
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


def is_record(value: object) -> bool:
    """An object of the designer's own class, with no words of its own."""
    if not hasattr(value, "__dict__") or isinstance(value, Card | Player | Game) or callable(value):
        return False
    return type(value).__str__ is object.__str__ and (is_dataclass(value) or type(value).__repr__ is object.__repr__)


def _has_parts(value: object) -> bool:
    return is_record(value) or (isinstance(value, list | dict) and not isinstance(value, Pile))


def in_words(value: Any, narrator: Narrator | None) -> str:
    """A pile is given by its name if there is a narrator, and else by its cards."""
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
    texts = [*(in_words(each, narrator) for each in decision.options), *filter(None, [decision.or_else])]
    return [
        f"{text} #{texts[: place + 1].count(text)}" if texts.count(text) > 1 else text
        for place, text in enumerate(texts)
    ]


def _reason() -> str:
    """The name of the designer's method that is running."""
    frame: FrameType | None = sys._getframe()
    while frame and (
        frame.f_globals.get("__name__", "").partition(".")[0] in LIBRARIES or frame.f_code.co_name[0] == "<"
    ):
        frame = frame.f_back
    name = frame.f_code.co_name if frame else "play"
    return "" if name == "play" else f" ({name.strip('_').replace('_', ' ')})"
