"""One game, stepped through as plain Python with the same rules and the same luck as in a run."""

from collections.abc import Mapping

from evenhand_kernels.core.contract import Actions, GameState
from evenhand_kernels.core.options import Value
from evenhand_kernels.core.toolkit.chance import Chance
from evenhand_kernels.engine.driver import seed_stream
from evenhand_kernels.model.game import Game


class Playthrough:
    def __init__(
        self, game: Game, options: Mapping[str, Value], seed: int, game_index: int, state: GameState | None = None
    ) -> None:
        self.game = game
        self.rules = game.rules_for(options)
        self.state = state or game.state_class()
        self.chance = Chance()
        self._actions = Actions()
        seed_stream(self.chance, seed, game_index, 0)
        game.setup(self.state, self.rules, self.chance)

    def legal(self) -> list[int]:
        self._actions._count = 0
        self.game.legal(self.state, self.rules, self._actions)
        moves: list[int] = self._actions._moves[: self._actions._count].tolist()
        return moves

    def apply(self, action: int) -> None:
        self.game.apply(self.state, self.rules, action, self.chance)
