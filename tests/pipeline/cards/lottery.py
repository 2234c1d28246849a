"""Each point adds one point to a seat's chance of winning, so every card's worth can be worked out by hand."""

from evenhand.rules import Card, Game, Pile, Player, column, option, seats, sheet, strategy


class Ware(Card):
    cost: int = column("Cost")
    points: int = column("Points")
    in_set: bool = column("Set")
    leaders_only: bool = column("Leaders only")


class Buyer(Player):
    hand = Pile(seen_by="owner")


class Lottery(Game):
    """Buy two cards, each from three. Then the winner is drawn by lot."""

    players = seats(Buyer, 2, between=(2, 2))
    cards = sheet(Ware, "lottery.csv")
    head_start = option(0, "Points for the first seat", between=(0, 30))
    bonus = option(0, "Points for two different cards of the set", between=(0, 50))
    dealt = option(False, "Cards are dealt, not bought")
    deck = Pile(seen_by="nobody")
    stall = Pile()
    box = Pile(seen_by="nobody")

    def play(self) -> None:
        self.players[0].score = self.head_start
        for player in self.players:
            self.stock(player)
            for _ in range(2):
                self.take(player)
                self.end_turn()
            player.score += sum(card.points - card.cost for card in player.hand)
            first, second = player.hand[0], player.hand[1]
            if first.in_set and second.in_set and first.name != second.name:
                player.score += self.bonus
        chance = 50 + self.players[0].score - self.players[1].score
        self.end("the lot was drawn", winners=[self.players[0 if self.roll(100) <= chance else 1]])

    def stock(self, player: Buyer) -> None:
        self.deck.move_all(self.box)
        self.deck.fill([kind for kind in self.cards if player.score > 0 or not kind.leaders_only])
        self.deck.shuffle()

    def take(self, player: Buyer) -> None:
        if self.dealt:
            player.hand.draw(self.deck)
            player.choose(["nod", "wink"], "greet")
        else:
            self.stall.draw(self.deck, 3)
            player.choose(self.stall, "buy").move_to(player.hand)
            self.stall.move_all(self.box)

    @strategy
    def heuristic(self, player: Buyer, verb: str, card: Ware) -> int:
        return card.points - card.cost if verb == "buy" else 0
