"""A match, packed for a machine that shares no disk with this one, and what that machine does with it."""

import functools
import io
import pickle
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from importlib.metadata import version
from types import FunctionType
from typing import Any

import cloudpickle
import distributed

from evenhand.runs.chunks import ChunkResult, play
from evenhand_kernels.errors import InputError, RunError
from evenhand_kernels.facade import Game, LineUp, Match, Value, reached_from

SOFTWARE = f"evenhand {version('evenhand')} on Python {sys.version_info.major}.{sys.version_info.minor}"


@dataclass(frozen=True)
class RemoteMatch:
    game: bytes  # from `pack_game`
    options: Mapping[str, Value]
    line_up: LineUp
    seed: int
    id: str
    software: str

    @classmethod
    def of(cls, match: Match, game: bytes) -> "RemoteMatch":
        return cls(game, dict(match.options), match.line_up, match.seed, match.id, SOFTWARE)

    def compile(self) -> None:
        self._open().compile()

    def play(self, games: range, part_of: str | None) -> ChunkResult:
        match = self._open()
        match.compile()  # a worker may have joined late, and this must not count as playing time
        return play(match, games, part_of)

    def _open(self) -> Match:
        """The id is worked out afresh from this machine's code, and so shows whether that is the sender's."""
        worker = distributed.get_worker().address
        if self.software != SOFTWARE:
            raise refusal(worker, f"it has {SOFTWARE}, not {self.software}")
        try:
            game = _unpack_game(self.game)
            match = Match(game, self.options, self.line_up, self.seed)
            found = match.id
        except Exception as error:
            raise refusal(worker, f"it cannot load the game ({type(error).__name__}: {error})") from error
        if found != self.id:
            raise refusal(worker, f"it has other rules code for {game.about.title}")
        return match


def pack_game(game: Game) -> bytes:
    """Installed code goes by name. A designer's own goes whole, with its modules and the data that they have read."""
    bare = replace(game)  # without what it has cached
    packed = io.BytesIO()
    try:
        _Pickler(packed).dump((bare, _scopes(game)))
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"{game.path} cannot be sent to a cluster: {error}. Open such things inside a function, and keep only "
            "what you read from them."
        ) from error
    return packed.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        """Leaves behind the files and readers with which a module read its data."""
        return (type(None), ()) if isinstance(value, Iterator) else super().reducer_override(value)


def _scopes(game: Game) -> list[tuple[FunctionType, dict[str, object]]]:
    """cloudpickle sends the globals that a function uses. A fingerprint also takes those that it only might."""
    reached = {id(value): value for rule in game.rules for value in reached_from(rule)}
    functions = (getattr(value, "py_func", value) for value in reached.values() if callable(value))
    own = {
        id(each.__globals__): each
        for each in functions
        if isinstance(each, FunctionType) and each.__module__ not in sys.modules
    }
    return [(each, {k: v for k, v in each.__globals__.items() if id(v) in reached}) for each in own.values()]


@functools.lru_cache(maxsize=32)
def _unpack_game(packed: bytes) -> Game:
    game, scopes = pickle.loads(packed)
    assert isinstance(game, Game)
    for function, scope in scopes:
        function.__globals__.update(scope)
    return game


def refusal(worker: str, reason: str) -> RunError:
    return RunError(
        f"The worker at {worker} is refused, as {reason}. Install there what is installed here, and start it again."
    )
