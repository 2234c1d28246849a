"""One game, with its options, its line-up and a seed: all that decides the rows of a run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from evenhand_kernels.bots.choosing import needs_of
from evenhand_kernels.bots.learned.weights import LEARNERS, UNTAUGHT, Weights
from evenhand_kernels.bots.line_up import ALL_RANDOM, Bot, LineUp
from evenhand_kernels.core.mistakes import NEGATIVE_INDEX, RulesMistake
from evenhand_kernels.core.options import Value, players_in
from evenhand_kernels.engine.columns import Columns
from evenhand_kernels.engine.failures import GameFailure, Mistake
from evenhand_kernels.engine.game import Game, PlainRules
from evenhand_kernels.engine.playing import CompiledPlay
from evenhand_kernels.engine.stopping import Stop
from evenhand_kernels.language.decks import PAIRINGS
from evenhand_kernels.model import versions
from evenhand_kernels.model.fingerprint import digest
from evenhand_kernels.model.layout import Layout
from evenhand_kernels.system.shell import shell_words


@dataclass(frozen=True, eq=False)
class Match:
    game: Game
    options: Mapping[str, Value]  # every option, as from `Game.resolve`
    line_up: LineUp = ALL_RANDOM
    seed: int = 1
    debug: bool = False  # play as plain Python; the rows are the same
    weights: Mapping[Bot, Weights] = field(default_factory=dict)  # for each learned bot, by its `unrestricted`

    def __post_init__(self) -> None:
        object.__setattr__(self, "game", self.game.for_options(self.options))

    @property
    def players(self) -> int:
        return players_in(self.options)

    @cached_property
    def layout(self) -> Layout:
        bots = tuple(dict.fromkeys(map(str, self.line_up))) if self.line_up.is_mixed else ()
        layout = replace(self.game.layout(self.players, bots), learners=LEARNERS * self.line_up.learns)
        pairings: Any = self.options.get(PAIRINGS)
        return replace(layout, decks=tuple(map(str, range(len(pairings.builds))))) if pairings else layout

    @cached_property
    def fingerprint(self) -> str:
        """Names the rules that play: the game's own, and the versions of only the machinery that this line-up needs."""
        needs = needs_of(self.line_up)
        machinery = versions.PLAY, needs.search and versions.SEARCH, needs.network and versions.LEARNED
        return digest(self.game.identity(self.options), machinery)

    @cached_property
    def id(self) -> str:
        """Names all that decides the rows."""
        weights = [self.weights[bot].digest for bot in self.line_up.learned_bots if bot in self.weights]
        options, bots = sorted(self.options.items()), (str(self.line_up), weights)
        return digest(self.fingerprint, options, asdict(self.layout), bots, self.seed)[:20]

    @cached_property
    def compiled(self) -> CompiledPlay:
        return CompiledPlay(self)

    @cached_property
    def plain(self) -> PlainRules:
        return self.game.plain(self)

    @property
    def is_plain(self) -> bool:
        """Whether the designer's own Python plays."""
        if not self.game.is_compiled:
            return True
        return self.debug and (self.plain.has_every_bot or not self.line_up.needs_compiling)

    @property
    def untaught(self) -> "Match":
        """It needs the same code, and no learning."""
        return replace(self, weights=dict.fromkeys(self.line_up.learned_bots, UNTAUGHT))

    def compile(self) -> None:
        """Compile or load the code now, which `play` would otherwise do. It can take many seconds."""
        self.untaught.play(0, 0)

    def play(self, first_game: int, games: int, stop: Stop | None = None) -> Columns:
        """The columns of these games. Threads may call this at once, and compiled play does not hold the GIL."""
        return (self.plain if self.is_plain else self.compiled).play(first_game, games, stop or Stop())

    def moves(self, game_index: int, stop: Stop | None = None) -> tuple[list[int], Columns]:
        """The moves of one game, as its plain rules take them, and its row."""
        moves: list[int] = []
        return moves, (self.plain if self.is_plain else self.compiled).play(game_index, 1, stop or Stop(), moves)

    def failure(
        self, game_index: int, error: BaseException, mistake: Mistake | None = None, when: str | None = None
    ) -> GameFailure:
        when = f" in game {game_index} of seed {self.seed}" if when is None else when
        opening = f"The rules of {self.game.about.title} failed{when}."
        if mistake:
            return GameFailure(f"{opening}\n{mistake}", game_index, mistake)
        cause = str(error) if isinstance(error, RulesMistake) else f"{type(error).__name__}: {error}."
        if isinstance(error, IndexError):
            cause += f" It is too high, or negative: {NEGATIVE_INDEX}"
        advice = f"`evenhand check {shell_words(self.game.target)}` can tell more."
        return GameFailure(f"{opening} {cause} {advice}", game_index)
