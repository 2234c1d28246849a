"""A match, packed for a machine that shares no disk with this one, and what that machine does with it."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version

import distributed

from evenhand.runs.chunks import ChunkResult, play
from evenhand.runs.packing import unpack_game
from evenhand_kernels.errors import RunError
from evenhand_kernels.facade import Bot, LineUp, Match, Value, Weights

SOFTWARE = f"evenhand {version('evenhand')} on Python {sys.version_info.major}.{sys.version_info.minor}"


@dataclass(frozen=True)
class RemoteMatch:
    game: bytes  # from `pack_game`
    options: Mapping[str, Value]
    line_up: LineUp
    seed: int
    learned: tuple[Bot, ...]  # the bots whose weights come with each call
    id: str
    software: str

    @classmethod
    def of(cls, match: Match, game: bytes) -> "RemoteMatch":
        return cls(game, dict(match.options), match.line_up, match.seed, tuple(match.weights), match.id, SOFTWARE)

    def compile(self, *weights: Weights) -> None:
        self._open(weights).compile()

    def play(self, games: range, part_of: str | None, *weights: Weights) -> ChunkResult:
        match = self._open(weights)
        match.compile()  # a worker may have joined late, and this must not count as playing time
        return play(match, games, part_of)

    def _open(self, weights: Sequence[Weights]) -> Match:
        """The id is worked out afresh from this machine's code, and so shows whether that is the sender's."""
        worker = distributed.get_worker().address
        if self.software != SOFTWARE:
            raise refusal(worker, f"it has {SOFTWARE}, not {self.software}")
        try:
            game = unpack_game(self.game)
            match = Match(
                game, self.options, self.line_up, self.seed, weights=dict(zip(self.learned, weights, strict=True))
            )
            found = match.id
        except Exception as error:
            raise refusal(worker, f"it cannot load the game ({type(error).__name__}: {error})") from error
        if found != self.id:
            raise refusal(worker, f"it has other rules code for {game.about.title}")
        return match


def refusal(worker: str, reason: str) -> RunError:
    return RunError(
        f"The worker at {worker} is refused, as {reason}. Install there what is installed here, and start it again."
    )
