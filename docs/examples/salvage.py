"""Salvage: sealed bids for the lots in a sheet. Each merchant has a secret tip, which makes one cargo worth more."""

from collections import Counter
from typing import NamedTuple

from evenhand.rules import *


class Lot(Card):
    value: int = column("Value")
    cargo: str = column("Cargo")
    refund: int = column("Text", find=r"Gain (\d+) coins")


class Merchant(Player):
    coins = 0
    hold = Pile()
    tip = Pile(seen_by="owner")

    def worth(self, lot: Lot) -> int:
        return lot.value + 2 * any(each.cargo == lot.cargo for each in self.tip)


class Bid(NamedTuple):
    amount: int
    bidder: Merchant


class Salvage(Game):
    """Bid in secret for what the sea washes up. A lot scores its value, and 2 more if your tip is of its cargo.
    Lots of one cargo add half their number squared, and every 3 coins add 1."""

    assumptions = ["Of level bids, the one whose bidder has the fewest lots wins, and then one at random."]
    players = seats(Merchant, 4, between=(2, 5))
    cards = sheet(Lot, "salvage.csv")
    purse = option(15, "Coins at the start", between=(5, 30))
    pricing = option("first", "Which bid the winner pays", choices=["first", "second"])
    spent = counter("coins paid")
    deck = Pile(seen_by="nobody")
    block = Pile()

    def score_of(self, player: Merchant) -> int:
        sets = sum(count**2 // 2 for count in Counter(lot.cargo for lot in player.hold).values())
        return sum(player.worth(lot) for lot in player.hold) + sets + player.coins // 3

    def play(self) -> None:
        self.deck.fill(self.cards)
        self.deck.shuffle()
        for player in self.players:
            player.coins = self.purse
            player.tip.draw(self.deck)
        while self.deck:
            self.block.draw(self.deck)
            self.auction()
            self.end_turn()
            self.end_round()
        self.end("the beach was bare", tie_breaks={"most coins": lambda player: player.coins})

    def auction(self) -> None:
        amounts = self.all_choose(lambda player: range(1, min(player.coins, 8) + 1), "bid", or_else="pass")
        bids = [Bid(amount, player) for player, amount in zip(self.players, amounts, strict=True) if amount]
        if not bids:
            self.note("Nobody bids, so the lot joins the next sale.", public=True)
            return
        best = self.pick(highest(bids, key=lambda bid: (bid.amount, -len(bid.bidder.hold))))
        second = max((bid.amount for bid in bids if bid != best), default=1)
        price = best.amount if self.pricing == "first" else second
        self.note(
            f"The bids are {', '.join(str(each or 'none') for each in amounts)}, so {best.bidder} pays {price}.",
            public=True,
        )
        best.bidder.coins += sum(lot.refund for lot in self.block) - price
        self.spent += price
        self.block.move_all(best.bidder.hold)

    @strategy
    def honest(self, player: Merchant, verb: str, amount: int) -> float:
        worth: float = sum(player.worth(lot) + lot.refund / 3 for lot in self.block)
        return amount if amount <= worth else -1

    @strategy
    def miser(self, player: Merchant, verb: str, amount: int) -> int:
        return amount if amount <= 2 else -1
