"""The first seat can take a sure win, or leave it to a die."""

from evenhand.rules import Card, Game, Pile, Player, column, seats, sheet


class Prize(Card):
    points: int = column("Points")


class Owner(Player):
    hand = Pile(seen_by="owner")


class Coin(Game):
    """Take the best prize."""

    players = seats(Owner, 2, between=(2, 3))
    cards = sheet(Prize, "prizes.csv")
    shelf = Pile()

    def play(self) -> None:
        self.shelf.fill(self.cards)
        for _ in range(2):
            for player in self.players:
                prize = player.choose(self.shelf, "take")
                prize.move_to(player.hand)
                player.score += prize.points
                self.end_turn()
            self.end_round()
        self.end("the prizes were taken")
