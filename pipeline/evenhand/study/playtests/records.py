"""Playtests as they were read. Whatever a sheet does not say is None."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Player:
    name: str = ""
    place: int | None = None  # in the order of play, from 1
    role: str | None = None
    score: float | None = None
    won: bool | None = None


@dataclass
class Playtest:
    row: int
    players: int | None = None
    seats: list[Player] = field(default_factory=list)  # may be only the winners
    rounds: float | None = None
    turns: float | None = None
    minutes: float | None = None
    beat_the_game: bool | None = None

    @property
    def winners(self) -> list[Player]:
        return [each for each in self.seats if each.won]


@dataclass(frozen=True)
class Playtests:
    path: Path
    content: bytes = field(repr=False)
    games: Sequence[Playtest]
    layout: str  # in words
    used: Mapping[str, str]  # what each heading was taken for
    ignored: Sequence[str]
    notes: Sequence[str]

    def receipt(self) -> list[str]:
        count = f"{len(self.games):,} playtest{'s' * (len(self.games) != 1)}"
        used = ", ".join(f"'{heading}' as {meaning}" for heading, meaning in self.used.items())
        ignored = [f"  Ignored: {', '.join(self.ignored)}."] * bool(self.ignored)
        return [
            f"Read {count} from {self.path}: {self.layout}.",
            f"  Used: {used}.",
            *ignored,
            *(f"  {n}" for n in self.notes),
        ]
