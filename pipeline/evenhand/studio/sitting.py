"""A game in which people take some of the seats. The terminal and the studio both play it."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from evenhand.conducting.playing import Runner
from evenhand.runs import Workers
from evenhand.study import Study
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import RANDOM, Match, Scene, Table, ensure_checked, read_line_up

PERSON = "you"
HINT_PLAYOUTS, FEWEST_PLAYOUTS, MOST_PLAYOUTS = 16_000, 30, 2500  # in all, and for each move


class Made(NamedTuple):
    """A person's choice."""

    words: str
    place: int  # among the moves, as two may have the same words


@dataclass
class Sitting:
    table: Table
    seats: Sequence[str]  # PERSON, or a bot
    script: list[int] = field(default_factory=list)
    to_move: int | None = None  # None once it is over
    earlier: list[int] = field(default_factory=list)  # the length of the script at each choice of a person's
    made: list[Made] = field(default_factory=list)  # each of those choices
    rewound: Sequence[Made] = ()  # those that an edit took back, kept for the next edit until a person plays on
    changes: Mapping[str, object] = field(default_factory=dict)  # to the study's options
    playtests: dict[tuple[int, ...], Path] = field(default_factory=dict)  # where each finished script was saved

    @classmethod
    def begin(cls, study: Study, seats: Sequence[str], seed: int | None, data: Path, workers: Workers) -> "Sitting":
        game, baseline = study.game, study.baseline
        study.require_playable()
        if len(seats) != baseline.players:
            raise InputError(f"The game has {baseline.players} seats, and {len(seats)} were given.")
        line_up = read_line_up(",".join(RANDOM if each == PERSON else each for each in seats), game, len(seats))
        match = Match(game, baseline.options, line_up, secrets.randbelow(1_000_000) if seed is None else seed)
        if line_up.needs_compiling:
            ensure_checked([match])
        sitting = cls(Table(Runner(study, data, workers).weights.ready(match)), seats)
        sitting._go_on([])
        return sitting

    def scene(self, reveal: bool = False) -> Scene:
        """As the person to move sees it. At the end the table lies open, but the story stays the first person's."""
        viewer = self.to_move if self.to_move is not None or PERSON not in self.seats else self.seats.index(PERSON)
        return self.table.scene(self.script, None if reveal else viewer)

    def choose(self, move: int) -> None:
        if self.to_move is None or not 0 <= move < len(moves := self.scene().moves):
            raise InputError("That move is not on offer.")
        before = len(self.script)
        self._go_on([*self.script, move])
        self.earlier.append(before)
        self.made.append(Made(moves[move].words, move))
        self.rewound = ()

    def repeat(self, old: "Sitting") -> None:
        """The choices that people made there, for as long as they are on offer."""
        self.playtests, wanted = old.playtests, [*old.made, *old.rewound]
        for words, place in wanted:
            offered = [move.words for move in self.scene().moves] if self.to_move is not None else []
            if words not in offered:
                break
            self.choose(place if offered[place : place + 1] == [words] else offered.index(words))
        self.rewound = wanted[len(self.made) :]

    def undo(self) -> None:
        if not self.earlier:
            raise InputError("There is no move to take back.")
        self._go_on(self.script[: self.earlier.pop()])
        self.made.pop()
        self.rewound = ()

    def hint(self) -> tuple[list[float], str]:
        """The chance of winning after each move, and how it was found."""
        if self.to_move is None:
            raise InputError("The game is over.")
        moves, judge = len(self.scene().moves), self.table.judge
        ensure_checked([replace(judge, seed=1)])
        playouts = min(max(HINT_PLAYOUTS // moves, FEWEST_PLAYOUTS), MOST_PLAYOUTS)
        method = (
            f"Your chance of winning if {judge.line_up} bots play on for everybody, from what you can see: "
            f"{playouts:,} games for each move, good to about {98 / playouts**0.5:.0f} points."
        )
        return self.table.hint(self.script, self.to_move, moves, playouts), method

    def _go_on(self, script: list[int]) -> None:
        people = [seat for seat, each in enumerate(self.seats) if each == PERSON]
        self.script, self.to_move = self.table.played_on(script, people)
