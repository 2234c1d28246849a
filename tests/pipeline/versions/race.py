"""A race of one roll each."""

from track import LENGTH

from evenhand.rules import Card, Game, Player, column, option, seats, sheet


class Boost(Card):
    steps: int = column("Steps")


class Race(Game):
    """Get furthest."""

    title = "The race"
    players = seats(Player, 2, between=(2, 3))
    cards = sheet(Boost, "boosts.csv")
    head_start = option(0, "Steps for the first seat", between=(0, 9))

    def play(self) -> None:
        self.deal_roles(["hare", "tortoise", "snail"])
        self.players[0].score = self.head_start + sum(kind.steps for kind in self.cards)
        for player in self.players:
            player.choose(["left", "right"], "lean")
            player.score += self.roll(LENGTH) // 1
            self.end_turn()
        self.end_round()
        self.end("all have rolled")
