"""Three moves each, of which running is plainly the best. The first seat has a head start."""

from evenhand.rules import Game, Player, option, seats


class Dash(Game):
    """Get furthest."""

    players = seats(Player, 2, between=(2, 3))
    head_start = option(4, "Steps that the first seat starts with", between=(-20, 20))
    moves = option(3, "Moves for each seat", between=(1, 9))
    luck_only = option(False, "Every move is a run")

    def play(self) -> None:
        self.players[0].score = self.head_start
        for _ in range(self.moves):
            for player in self.players:
                if player.choose(["rest", "run", "nap"], "move") == "run" or self.luck_only:
                    player.score += self.roll(12)
                self.end_turn()
            self.end_round()
        self.end("the moves were made")
