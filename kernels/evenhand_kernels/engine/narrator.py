"""Tells a game in the language as it is played: its choices, its cards and its fields."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from types import FrameType
from typing import Any

from evenhand_kernels.language.cards import Card, Pile, fields_of
from evenhand_kernels.language.referee import Decision, Referee, label

MOST_NAMED = 14  # cards in one line
UNTOLD = ("players", "seat", "turns", "rounds", "score")


class Narrator(Referee):
    def __init__(self, decide: Callable[[Decision], int]) -> None:
        super().__init__(decide)
        self.lines = ["Set-up"]
        self.choices: list[str] = []
        self._shown: dict[str, Any] = {}
        self._moving: tuple[str, list[str]] | None = None  # cards that go the same way make one line

    def chose(self, decision: Decision, chosen: Any) -> None:
        if decision.player is None:
            return
        self._catch_up()
        passed = chosen is None and decision.or_else is not None
        what = decision.or_else if passed else f"{decision.verb}: {in_words(chosen, self)}"
        forced = " (no other choice)" * (decision.moves == 1)
        self.choices.append(f"Seat {decision.player.seat + 1} chooses to {what}{forced}.")
        self.lines.append(f"{len(self.choices)}. {self.choices[-1]}")

    def moved(self, cards: Sequence[Any], source: Any, target: Any, under: bool = False) -> None:
        if self.chance is None or not cards:
            return
        start = "" if source is None else f"from {self.pile_name(source)} "
        way = f"{start}{'under' if under else 'to'} {self.pile_name(target)}{_reason()}"
        if not self._moving or self._moving[0] != way:
            self._catch_up()
            self._moving = way, []
        self._moving[1].extend(map(str, cards))

    def happened(self, what: str, *details: Any) -> None:
        if what == "start":
            self._shown = dict(self._position())
            return
        self._catch_up()
        if what == "round":
            scores = ", ".join(map(str, self.standing.score[: len(self.seats)]))
            self.lines.append(f"Round {self.standing.rounds} ends. Scores: {scores}.")
        elif what == "look":
            self._tell(f"{details[0]} looks at {in_words(details[1], self)}.")
        elif what in ("shuffle", "sort"):
            self._tell(f"{self.pile_name(details[0])} is {what.removesuffix('e')}ed{_reason()}.")
        elif what == "roll":
            self._tell(f"A die shows {details[0]}{_reason()}.")
        elif what == "note":
            self.lines.append(f"    {details[0]}")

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
        self.lines.append(f"    {text[0].upper()}{text[1:]}")

    def _catch_up(self) -> None:
        """Tell of the cards that have moved, and of the fields that have changed."""
        if self._moving:
            way, names = self._moving
            self.lines.append(f"    {_cards(names)} {'goes' if len(names) == 1 else 'go'} {way}.")
            self._moving = None
        now = dict(self._position())
        for name, value in now.items():
            if (old := self._shown.get(name)) != value:
                self._tell(f"{name}: {'' if old in (None, 'none') else f'{old} → '}{value}")
        self._shown = now

    def _fields(self) -> Iterator[tuple[str, str, Any]]:
        for whose, owner in [("the ", self.game), *((f"{each}'s ", each) for each in self.seats)]:
            declared = {
                name: value for base in reversed(type(owner).__mro__[:-1]) for name, value in vars(base).items()
            }
            for name, value in (declared | vars(owner)).items():
                if name[0] != "_" and name not in UNTOLD and not hasattr(value, "__get__"):
                    yield whose, name.replace("_", " "), value

    def _position(self) -> Iterator[tuple[str, str]]:
        for whose, name, value in self._fields():
            if isinstance(value, Pile):
                yield from _card_fields(f"{whose}{name}", value)
            elif isinstance(value, dict):
                yield from (
                    (f"{whose}{name} ({in_words(key, self)})", in_words(each, self))
                    for key, each in value.items()
                    if not isinstance(each, Pile)
                )
            elif isinstance(value, list) and len(value) > MOST_NAMED:
                yield from ((f"{whose}{name}[{place}]", in_words(each, self)) for place, each in enumerate(value))
            else:
                yield f"{whose}{name}", in_words(value, self)
        for player in self.seats:
            with suppress(Exception):  # in the middle of the set-up, there may be no score to work out
                yield f"{player}'s score", str(self.game.score_of(player))


def in_words(value: Any, narrator: Narrator | None) -> str:
    """A pile is given by its name if there is a narrator, and else by its cards."""
    if isinstance(value, Pile) and narrator:
        return narrator.pile_name(value)
    if isinstance(value, dict):
        return in_words(list(value.items()), narrator)
    if isinstance(value, list | tuple | set | frozenset):
        parts = [in_words(each, narrator) for each in value]
        joined = ", ".join(parts if isinstance(value, list | tuple) else sorted(parts))
        return f"({joined})" if isinstance(value, tuple) else joined or "none"
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    has_no_words = all(getattr(type(value), name) is getattr(object, name) for name in ("__repr__", "__str__"))
    is_bare = has_no_words and hasattr(value, "__dict__")
    return f"({', '.join(f'{name} {each}' for name, each in vars(value).items())})" if is_bare else label(value)


def _card_fields(where: str, pile: Sequence[Card]) -> Iterator[tuple[str, str]]:
    """What play has changed on a card."""
    for card in pile:
        for name, value in fields_of(card).items():
            if value is not getattr(card.kind, name, None):
                yield f"{card}'s {name.replace('_', ' ')}, in {where}", str(value)


def _cards(names: Sequence[str]) -> str:
    if len(counts := Counter(names)) > MOST_NAMED:
        return f"{len(names)} cards"
    *first, last = (name if count == 1 else f"{name} ×{count}" for name, count in counts.items())
    return f"{', '.join(first)} and {last}" if first else last


def _reason() -> str:
    """The name of the designer's method that is running."""
    frame: FrameType | None = sys._getframe()
    while frame and (
        frame.f_globals.get("__name__", "").startswith("evenhand_kernels.") or frame.f_code.co_name[0] == "<"
    ):
        frame = frame.f_back
    name = frame.f_code.co_name if frame else "play"
    return "" if name == "play" else f" ({name.strip('_').replace('_', ' ')})"
