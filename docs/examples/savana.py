"""Savana, at its default tie rules and scoring."""

from evenhand.rules import *


class Animal(Card):
    value: int = column("Value")


class Backer(Player):
    hand = Pile(seen_by="owner")
    face_down = Pile(seen_by="owner")


class Savana(Game):
    """Each player secretly backs one animal and tries to make it the strongest on the table."""

    players = seats(Backer, 4, between=(2, 4))
    cards = sheet(Animal, "savana.csv")
    hand_size = option(5, "Cards in a hand", between=(2, 10))
    face_down_limit = option(3, "Face-down cards that end a round", between=(1, 10))
    round_ties = counter("rounds in which the top strength was shared")
    deck = Pile(seen_by="nobody")
    table = Pile()
    gone = Pile()
    cards_taken = Counts()

    def score_of(self, player: Backer) -> int:
        return self.cards_taken[player.role]

    def play(self) -> None:
        self.deal_roles(["antelope", "giraffe", "elephant", "lion"], seen_by="owner")
        self.deck.fill(self.cards)
        self.deck.shuffle()
        for player in self.players:
            player.hand.draw(self.deck, self.hand_size)
        while any(player.hand for player in self.players):
            for player in self.players:
                if player.hand:
                    self.take_turn(player)
        self.end("the hands ran out")

    def take_turn(self, player: Backer) -> None:
        """Play two cards face up or one face down, and draw as many."""
        cards = player.choose_several(player.hand, "play", between=(1, 2))
        for card in cards:
            card.move_to(self.table if len(cards) == 2 else player.face_down)
        player.hand.draw(self.deck, len(cards))
        self.end_turn()
        if sum(len(each.face_down) for each in self.players) == self.face_down_limit:
            self.settle_round()

    def settle_round(self) -> None:
        """The strongest animal takes the table. Of several, the one with most cards does."""
        for player in self.players:
            player.face_down.move_all(self.table)
        strongest = highest(self.cards, key=lambda animal: self.table.count(animal) * animal.value)
        self.round_ties += len(strongest) > 1
        takers = highest(strongest, key=lambda animal: self.table.count(animal))
        self.note(
            "Strengths: " + ", ".join(f"{each} {self.table.count(each) * each.value}" for each in self.cards) + ".",
            public=True,
        )
        if len(takers) == 1:
            self.note(f"The {takers[0]} takes {len(self.table)} cards, and its backer scores as many.", public=True)
            self.cards_taken[takers[0].name] += len(self.table)
        self.table.move_all(self.gone)
        self.end_round()
        if not self.deck:
            self.end("the deck ran out")
