"""Tug of War: seats join the two teams by turns, so with an odd number of players the blue team is one short."""

from evenhand.rules import *


class Puller(Player):
    efforts: list[int]


class TugOfWar(Game):
    """In each round every seat spends one of its efforts, 1 to 5, and the stronger team takes the round."""

    title = "Tug of War"
    players = seats(Puller, 4, between=(2, 8))
    hand_size = option(5, "Each seat has the efforts from 1 to this", between=(1, 12))
    handicap = option(3, "Strength added to a team that is one short", between=(0, 12))
    level_rounds = counter("rounds that neither team took")

    def play(self) -> None:
        for player in self.players:
            player.team = "blue" if player.seat % 2 else "red"
            player.efforts = list(range(1, self.hand_size + 1))
        leader = self.first_player = self.pick(self.players)
        for _ in range(self.hand_size):
            self.pull(leader)
            self.end_round()
            leader = self.others(leader)[0]
        self.end("every effort was spent")

    def pull(self, leader: Puller) -> None:
        strength = {"red": 0, "blue": self.handicap if len(self.players) % 2 else 0}
        for player in self.around(leader):
            effort = player.choose(player.efforts, "pull")
            player.efforts.remove(effort)
            strength[player.team] += effort
            self.end_turn()
        self.note(f"Red pulls {strength['red']}, and blue {strength['blue']}.")
        red, blue = self.players[:2]  # a team's score is the sum of its members', so one of them keeps it
        red.score += strength["red"] > strength["blue"]
        blue.score += strength["blue"] > strength["red"]
        self.level_rounds += strength["red"] == strength["blue"]
