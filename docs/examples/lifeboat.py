"""Lifeboat: a co-operative game, also for one player. Reach the shore before the boat sinks or night falls."""

from evenhand.rules import *


class Lifeboat(Game):
    """Row for the shore, and bail enough to get there."""

    cooperative = True
    players = seats(Player, 2, between=(1, 4))
    distance = option(lambda players: 20 * players, "Lengths to the shore", between=(1, 200))
    capacity = option(lambda players: 6 * players, "Water that sinks the boat", between=(1, 100))
    daylight = option(10, "Rounds until night falls", between=(1, 50))
    rowed = counter("lengths rowed")
    water: int = 0

    def play(self) -> None:
        for _ in range(self.daylight):
            for player in self.players:
                self.take_turn(player)
            self.water += sum(self.roll(3) for _ in self.players)
            self.end_round()
            if self.water >= self.capacity:
                self.end("the boat sank", winners=[])
        self.end("night fell", winners=[])

    def take_turn(self, player: Player) -> None:
        if player.choose(["row", "bail"] if self.water else ["row"], "work") == "row":
            lengths = self.roll(6)
            self.rowed += lengths
            player.score += lengths
        else:
            self.water = max(self.water - self.roll(6), 0)
        self.end_turn()
        if self.rowed >= self.distance:
            self.end_round()
            self.end("the boat reached the shore", winners=self.players)

    @strategy
    def steady(self, player: Player, verb: str, work: str) -> bool:
        """Row, unless the next wave could sink the boat."""
        return work == ("bail" if self.water + 3 * len(self.players) >= self.capacity else "row")
