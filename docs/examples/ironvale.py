"""Ironvale, a game made up as a test: factions, keywords, attacks, reactions and peeks. Its sheet is read as a designer keeps it."""

from evenhand.rules import *


class Work(Card):
    ore: int = column("Ore Cost")
    gold: int = column("Gold Cost")
    points: int = column("VP")
    type: str = column("Type")
    keywords: set[str] = column("Keywords")
    ore_income: int = column("Rules Text", find=r"Income: gain (\d+) ore")
    gold_income: int = column("Rules Text", find=r"Income: gain (\d+) gold")
    smelts: bool = column("Rules Text", find="spend 2 ore to score")
    discounts: str = column("Rules Text", find=r"Your (\w+) cards cost 1 less ore")
    ore_gain: int = column("Rules Text", find=r"Gain (\d+) ore")
    gold_gain: int = column("Rules Text", find=r"Gain (\d+) gold")
    draws: int = column("Rules Text", find=r"Draw (\d+)")
    peeks: int = column("Rules Text", find=r"Look at the top (\d+)")
    spies: bool = column("Rules Text", find="opponent's hand")
    raids: bool = column("Rules Text", find="each opponent discards")
    steals: int = column("Rules Text", find=r"steal (\d+) gold")
    wards: int = column("Rules Text", find=r"ignore an attack and score (\d+)")
    again: bool = column("Rules Text", find="Build again")
    favours: str = column("Rules Text", find=r"(?:build a|VP per) (\w+) card")
    on_build: int = column("Rules Text", find=r"card score (\d+) VP")
    at_end: int = column("Rules Text", find=r"End: (\d+) VP")


class Lord(Player):
    hand = Pile(seen_by="owner")
    tableau = Pile()
    ore: int = 1
    gold: int = 1

    def ore_price(self, card: Work) -> int:
        return max(0, card.ore - sum(each.discounts in card.keywords for each in self.tableau))

    def can_pay(self, card: Work) -> bool:
        return self.ore_price(card) <= self.ore and card.gold <= self.gold


class Ironvale(Game):
    """Draft a card, build a card, grow an engine. The most VP win."""

    players = seats(Lord, 3, between=(2, 4))
    cards = sheet(Work, "ironvale.csv")
    tableau_size = option(10, "Cards in a tableau that end the game", between=(4, 15))
    merchant_income = option(1, "The merchants' extra gold each turn", between=(0, 2))
    dwarf_ore = option(3, "The dwarves' extra ore at the start", between=(0, 12))
    deck = Pile(seen_by="nobody")
    market = Pile()
    discard = Pile()

    def play(self) -> None:
        self.deck.fill(self.cards)
        self.deck.shuffle()
        self.deal_roles(["dwarves", "merchants", "seers", "warlords"])
        for player in self.players:
            player.ore += self.dwarf_ore if player.role == "dwarves" else 0
            player.hand.draw(self.deck, 3)
        self.market.draw(self.deck, 5)
        while self.rounds < 16 and all(len(player.tableau) < self.tableau_size for player in self.players):
            for player in self.players:
                self.take_turn(player)
                self.end_turn()
            self.end_round()
        for player in self.players:
            for card in player.tableau:
                self.award(player, card.at_end * sum(card.favours in each.keywords for each in player.tableau), card)
        self.end("the last round was played", tie_breaks={"most gold": lambda player: player.gold})

    def award(self, player: Lord, points: int, card: Work) -> None:
        if points:
            self.note(f"{player} scores {points} for {card}.", public=True)
            player.score += points

    def take_turn(self, player: Lord) -> None:
        self.take_income(player)
        if self.market and len(player.hand) < 6:
            player.choose(self.market, "draft").move_to(player.hand)
            self.market.draw(self.deck)
        while card := player.choose([card for card in player.hand if player.can_pay(card)], "build", or_else="gather"):
            self.build(player, card)
            if not card.again:
                return
        player.ore += 2
        player.gold += 2

    def take_income(self, player: Lord) -> None:
        player.ore += 1 + sum(card.ore_income for card in player.tableau)
        player.gold += 1 + sum(card.gold_income for card in player.tableau)
        player.gold += self.merchant_income if player.role == "merchants" else 0
        for card in player.tableau:
            if card.smelts and player.ore >= 2:
                player.ore -= 2
                self.award(player, 1, card)

    def build(self, player: Lord, card: Work) -> None:
        player.ore += card.ore_gain - player.ore_price(card)
        player.gold += card.gold_gain - card.gold + (player.role == "warlords" and "Military" in card.keywords)
        self.award(player, card.points, card)
        if player.role == "seers" and "Arcane" in card.keywords:
            self.note("The seers score 1 for each Arcane card.", public=True)
            player.score += 1
        for each in player.tableau:
            if each.favours in card.keywords:
                self.award(player, each.on_build, each)
        card.move_to(self.discard if card.type == "Event" else player.tableau)
        player.hand.draw(self.deck, card.draws)
        if card.peeks and self.deck:
            seen = player.look_at(self.deck.top(card.peeks))
            player.choose(seen, "keep").move_to(player.hand)
        if card.spies:
            victim = player.choose(self.others(player), "spy on")
            if victim.hand:
                player.choose(player.look_at(victim.hand), "take").move_to(player.hand)
        if card.raids or card.steals:
            for victim in self.others(player):
                self.attack(player, victim, card)

    def attack(self, player: Lord, victim: Lord, card: Work) -> None:
        if ward := victim.choose([each for each in victim.hand if each.wards], "ward with", or_else="accept"):
            ward.move_to(self.discard)
            self.award(victim, ward.wards, ward)
        elif card.steals:
            taken = min(card.steals, victim.gold)
            victim.gold -= taken
            player.gold += taken
        elif victim.hand:
            victim.choose(victim.hand, "discard").move_to(self.discard)
