"""Hearts: one hand for four, with no passing."""

from evenhand.rules import *


class HeartsCard(Card):
    suit: str
    rank: int  # the ace is 14

    def is_opener(self) -> bool:
        return self.suit == "clubs" and self.rank == 2


class Seat(Player):
    hand = Pile(seen_by="owner")
    taken = Pile()


class Hearts(Game):
    """Take as few hearts as you can, and not the queen of spades."""

    low_score_wins = True
    players = seats(Seat, 4)
    cards = [HeartsCard(suit=suit, rank=rank) for suit in ("clubs", "diamonds", "spades", "hearts") for rank in range(2, 15)]
    queen = option(13, "Points for the queen of spades", between=(1, 26))
    deck = Pile(seen_by="nobody")
    trick = Pile()
    broken: bool = False

    def play(self) -> None:
        self.deck.fill(self.cards)
        self.deck.shuffle()
        for player in self.players:
            player.hand.draw(self.deck, 13)
            if any(card.is_opener() for card in player.hand):
                self.first_player = player
        leader = self.first_player
        for _ in range(13):
            leader = self.play_trick(leader)
            self.end_round()
        if any(player.score == 13 + self.queen for player in self.players):
            self.note("One seat took all the points, so they go to the others instead.", public=True)
            for player in self.players:
                player.score = 13 + self.queen - player.score
            self.end("a seat shot the moon")
        self.end("the tricks were played out")

    def play_trick(self, leader: Seat) -> Seat:
        winner, best = leader, None
        for player in self.around(leader):
            card = player.choose(self.playable(player), "play")
            card.move_to(self.trick)
            self.broken = self.broken or self.points(card) > 0
            if best is None or (card.suit == best.suit and card.rank > best.rank):
                winner, best = player, card
            self.end_turn()
        self.note(f"{best} wins the trick for {winner}. Each heart in it costs 1, and the queen of spades {self.queen}.", public=True)
        winner.score += sum(self.points(card) for card in self.trick)
        self.trick.move_all(winner.taken)
        return winner

    def playable(self, player: Seat) -> list[HeartsCard]:
        hand = list(player.hand)
        if self.turns == 0:
            return [card for card in hand if card.is_opener()]
        if not self.trick:
            return [card for card in hand if self.broken or card.suit != "hearts"] or hand
        following = [card for card in hand if card.suit == self.trick[0].suit]
        return following or [card for card in hand if self.rounds > 0 or self.points(card) == 0] or hand

    def points(self, card: HeartsCard) -> int:
        return self.queen if card.suit == "spades" and card.rank == 12 else int(card.suit == "hearts")
