"""Orchard: worker placement. Pick fruit on a board of plots, where each rival next door costs you one."""

from dataclasses import dataclass

from evenhand.rules import *

Square = tuple[int, int]
SIZE, RIPEST = 3, 4
CROPS = ("apple", "pear", "plum")


class Farmer(Player):
    basket = Counts()


@dataclass
class Plot:
    crop: str
    fruit: int = 1
    picker: Farmer | None = None


def neighbours(row: int, column: int) -> list[Square]:
    beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return [square for square in beside if min(square) >= 0 and max(square) < SIZE]


class Orchard(Game):
    """Send pickers into the orchard, and sell the fruit at market. Each rival next door costs you one fruit."""

    players = seats(Farmer, 3, between=(2, 4))
    seasons = option(6, "Rounds in a game", between=(1, 10))
    prices = option({"apple": 1, "pear": 2, "plum": 3}, "Price of each fruit", between=(0, 6))
    crowded = counter("pickers placed beside a rival")
    board: dict[Square, Plot] = {}
    town: list[str] = []  # the places there that are still free

    def play(self) -> None:
        self.board = {(row, column): Plot(self.pick(CROPS)) for row in range(SIZE) for column in range(SIZE)}
        for _ in range(self.seasons):
            self.town = ["inn", *["market"] * (len(self.players) - 1)]
            for player in self.around(self.first_player) * 2:
                self.place(player)
                self.end_turn()
            for plot in self.board.values():
                plot.fruit, plot.picker = min(plot.fruit + 1, RIPEST), None
            self.end_round()
        self.end("winter came", tie_breaks={"most fruit": lambda player: player.basket.total()})

    def place(self, player: Farmer) -> None:
        free = [square for square, plot in self.board.items() if plot.picker is None]
        spot = player.choose([*free, *self.town], "place")
        if spot in self.town:
            self.town.remove(spot)
        if spot == "market":
            self.note(
                f"The basket sells for {self.worth(player)}: {self.price_list()}, and 3 for each set of all three."
            )
            player.score += self.worth(player)
            player.basket.clear()
        elif spot == "inn":
            self.first_player = player
        else:
            self.harvest(player, spot)

    def harvest(self, player: Farmer, square: Square) -> None:
        plot = self.board[square]
        rivals = {self.board[each].picker for each in neighbours(*square)} - {None, player}
        self.crowded += bool(rivals)
        picked = max(plot.fruit - len(rivals), 0)
        player.basket[plot.crop] += picked
        plot.fruit -= picked
        plot.picker = player

    def price_list(self) -> str:
        return ", ".join(f"{price} for each {crop}" for crop, price in self.prices.items())

    def worth(self, player: Farmer) -> int:
        """Each set of all three fruits earns 3 more."""
        sets = min(player.basket[crop] for crop in CROPS)
        return 3 * sets + sum(int(self.prices[crop]) * count for crop, count in player.basket.items())

    @strategy
    def greedy(self, player: Farmer, verb: str, spot: Square | str) -> int:
        if isinstance(spot, str):
            return self.worth(player) - 2 if spot == "market" else 0
        return int(self.board[spot].fruit * self.prices[self.board[spot].crop])

    @strategy
    def hoarder(self, player: Farmer, verb: str, spot: Square | str) -> int:
        if isinstance(spot, str):
            return self.worth(player) if spot == "market" and self.rounds >= self.seasons - 2 else 0
        return self.board[spot].fruit
