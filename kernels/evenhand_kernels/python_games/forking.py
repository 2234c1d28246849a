"""Forks of a game that plays only as plain Python. With no record of what seats know, it reshuffles only the decks."""

from collections.abc import Sequence
from typing import Any

from evenhand_kernels.bots.line_up import Bot
from evenhand_kernels.engine.course import Fork
from evenhand_kernels.engine.loop import seed_stream
from evenhand_kernels.engine.probing import STREAMS_A_FORK
from evenhand_kernels.language.cards import piles_in
from evenhand_kernels.language.referee import Decision, Referee
from evenhand_kernels.python_games.playing import PlainGame, PlainGames


class ForkedGame(PlainGame):
    def __init__(self, games: PlainGames, fork: Sequence[int]) -> None:
        super().__init__(games, fork[Fork.game], Referee, None)
        self.fork, self.steps = fork, 0
        self.referee.happened = self._happened  # type: ignore[method-assign]

    def _happened(self, what: str, *details: Any) -> None:
        if what == ("round" if self.games.game.marks_rounds else "turn"):
            self.steps += 1
            if self.steps == self.fork[Fork.step]:
                self._change_the_luck()

    def _choice(self, bot: Bot, decision: Decision, luck: Any) -> int:
        if len(self.moves) != self.fork[Fork.decision]:
            return super()._choice(bot, decision, luck)
        self._change_the_luck()
        return self.fork[Fork.place]

    def _change_the_luck(self) -> None:
        for number, stream in enumerate(self._streams, -STREAMS_A_FORK * (self.fork[Fork.luck] + 1)):
            seed_stream(stream, self.games.seed, self.index, number)
        for owner in (self.referee.game, *self.referee.seats):
            for pile in piles_in(list(vars(owner).values())):
                if pile.seen_by == "nobody":
                    pile.shuffle()
