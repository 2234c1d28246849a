"""A small working game, to edit into your own. After each edit, run `evenhand check NAME.py`."""

from evenhand.rules import *


class Number(Card):
    """What is printed on a card. To keep your cards in a spreadsheet, see `sheet` and `column` in the manual."""

    value: int


class Seat(Player):
    """What each player has. Every player also has a `score`."""

    hand = Pile(seen_by="owner")


class MyGame(Game):
    """In each round every player plays a card, and the highest takes the round. Whoever takes the most rounds wins."""

    title = "High Card"
    players = seats(Seat, 3, between=(2, 5))
    cards = [Number(value=value) for value in range(1, 10)]

    # Options are what `--set` and `--vary` change. The rules read them as plain values.
    hand_size = option(5, "Cards dealt to each seat", between=(1, 10))
    copies = option(4, "Copies of each card from 1 to 9", between=(1, 10))
    lead_bonus = option(0, "Added to the first card of each round", between=(0, 9))
    rotate = option(False, "The lead moves on one seat each round")

    # Each game starts with its own copy of these. A counter shows in the report.
    deck = Pile(seen_by="nobody")
    table = Pile()
    discard = Pile()
    best_strength = 0
    level_cards = counter("cards that only equalled the best one")

    def __init__(self) -> None:
        """Optional: refuse options that cannot be played."""
        if len(self.players) * self.hand_size > len(self.cards) * self.copies:
            raise ValueError("there are too few cards for the deal.")

    def play(self) -> None:
        """The whole game, from the deal to the end."""
        for _ in range(self.copies):
            self.deck.fill(self.cards)
        self.deck.shuffle()
        for player in self.players:
            player.hand.draw(self.deck, self.hand_size)
        leader = self.first_player
        while leader.hand:
            self.play_round(leader)
            if self.rotate:
                leader = self.others(leader)[0]
        self.end("the hands were played out")  # the best score wins

    def play_round(self, leader: Seat) -> None:
        """Of equal cards, the first one played wins."""
        winner, self.best_strength = leader, 0
        for player in self.around(leader):
            card = player.choose(player.hand, "play")  # this player's bot decides
            card.move_to(self.table)
            strength = card.value + (self.lead_bonus if player is leader else 0)
            if strength > self.best_strength:
                winner, self.best_strength = player, strength
            elif strength == self.best_strength:
                self.level_cards += 1
            self.end_turn()
        winner.score += 1
        self.table.move_all(self.discard)
        self.end_round()

    @strategy
    def thrifty(self, player: Seat, verb: str, card: Number) -> int:
        """Optional: a bot that takes the option rated highest. Here, its lowest card that leads, or else its lowest."""
        return (10 if card.value > self.best_strength else 0) - card.value
