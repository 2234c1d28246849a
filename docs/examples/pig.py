"""Pig: roll as often as you dare, but a 1 loses all that you rolled in this turn."""

from evenhand.rules import *


class Pig(Game):
    """Be the first to bank the target."""

    credit = "A folk dice game."
    players = seats(Player, 2, between=(2, 6))
    target = option(100, "Points that win", between=(1, 500))
    hold_at = option(20, "Turn total at which the careful strategy stops", between=(1, 50))
    busts = counter("turns lost to a 1")
    turn_total: int = 0

    def play(self) -> None:
        while True:
            for player in self.players:
                self.take_turn(player)
                self.end_turn()
                if player.score >= self.target:
                    self.end_round()
                    self.end("a seat reached the target")
            self.end_round()

    def take_turn(self, player: Player) -> None:
        self.turn_total = 0
        while player.score + self.turn_total < self.target and player.choose(["roll", "stop"], "decide") == "roll":
            die = self.roll(6)
            if die == 1:
                self.busts += 1
                return
            self.turn_total += die
        player.score += self.turn_total

    @strategy
    def careful(self, player: Player, verb: str, move: str) -> bool:
        return move == ("stop" if self.turn_total >= self.hold_at else "roll")
