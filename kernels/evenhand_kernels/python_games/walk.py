"""Steps through a game in the language."""

from itertools import count
from typing import Any

from evenhand_kernels.core.toolkit.sets import has
from evenhand_kernels.engine.loop import MAX_DECISIONS, seed_stream
from evenhand_kernels.engine.scene import LUCK_STREAM, Decide, Move, Scene, tie_in_words
from evenhand_kernels.engine.turn_order import seats_in_order
from evenhand_kernels.language.referee import Decision, Stream
from evenhand_kernels.python_games.narrator import numbered, options_in_words
from evenhand_kernels.python_games.onlooker import Onlooker, cards_in
from evenhand_kernels.python_games.playing import Capped, PlainGame, PlainGames
from evenhand_kernels.python_games.tabletop import Tabletop


class PythonWalk(PlainGame):
    referee: Onlooker

    def __init__(self, games: PlainGames, index: int, viewer: int | None) -> None:
        super().__init__(games, index, Onlooker, None)
        referee, definition = self.referee, games.game.definition
        referee.viewer, referee.face_down = viewer, definition.face_down_lists
        referee.hides, referee.hides_roles = definition.hides_something, definition.hides_roles
        self.decision, self.transcript, self._tabletop = Decision(None, "", []), referee.lines, Tabletop(referee)

    def run(self, decide: Decide) -> Scene:
        self.decide = decide
        row = self.play()
        self.referee.viewer, self.decision = None, Decision(None, "", [])
        scene, standing, game = self.scene(), self.referee.standing, self.games.game
        counted = "score" if scene.seats[0].team_score is None else "team_score"
        results = ({counted: standing.score[seat], "won": bool(has(standing.winners, seat))} for seat in count())
        return scene._replace(
            seats=[each._replace(**result) for each, result in zip(scene.seats, results, strict=False)],
            to_move=None,
            ending=list(game.ends.values())[row["_end"]],
            tie=tie_in_words(game, row["_tied"], row["_tie_break"]),
            order=seats_in_order(row["turn_order"], self.players, row["first_seat"]),
        )

    def _decide(self, decision: Decision) -> int:
        self._check_secrets()
        self._note_mover(decision)
        if len(self.moves) == MAX_DECISIONS:
            raise Capped
        self.decision = decision
        if decision.player and decision.player.seat == self.referee.viewer:
            self.referee.show(cards_in(list(decision.options)))
        self.moves.append(move := self.decide(self))
        return move

    @property
    def seat(self) -> int:
        return int(self.decision.player.seat) if self.decision.player else 0

    @property
    def move_count(self) -> int:
        return self.decision.moves

    def place_of(self, move: int) -> int | None:
        return move if move < self.decision.moves else None

    def quick_move(self) -> int:
        luck: Any = Stream()
        seed_stream(luck, self.games.seed, self.index, LUCK_STREAM + len(self.moves))
        return self._choice(self.games.line_up.bot_at(self.seat, self.index), self.decision, luck)

    def listed_moves(self) -> list[Move]:
        decision, referee = self.decision, self.referee
        if not decision.player:
            return []
        keys = [self._tabletop.keys_of(option) for option in decision.options]
        texts = [referee.move_in_words(decision, option) for option in decision.options]
        texts = numbered(texts, [each or place for place, each in enumerate(keys)])
        passing = [decision.or_else] if decision.or_else is not None else []
        choices = options_in_words(decision, referee)
        return list(map(Move, [*texts, *passing], [*keys, ()], choices))

    def scene(self, with_moves: bool = True) -> Scene:
        referee, game = self.referee, self.referee.game
        chance, referee.chance = referee.chance, None  # looking must not use up the game's luck
        try:
            referee.happened("look at the table")
            seats, zones = self._tabletop.laid_out(with_keys=with_moves)
            moves = self.listed_moves() if with_moves and referee.viewer in (None, self.seat) else []
        finally:
            referee.chance = chance
        return Scene(seats, zones, referee.lines, self.seat, moves, game.rounds, game.turns)
