"""Deep Dive: push your luck with a cup of dice. Three sharks, or a throw with no treasure, lose the whole haul."""

import math
from collections import Counter

from evenhand.rules import *

FACES = ["pearl", "pearl", "coin", "coin", "shark", "air"]
VALUE = {"pearl": 3, "coin": 1}


class Diver(Player):
    haul = 0
    sharks = 0
    best_dive = 0
    busts = counter("hauls lost")


class DeepDive(Game):
    """Roll, keep one kind of treasure, and surface before the sharks come. A pearl is worth 3, and a coin 1."""

    players = seats(Diver, 3, between=(2, 5))
    goal = option(60, "Points that end the game", between=(10, 100))
    dice = option(5, "Dice in the cup", between=(3, 8))
    mercy = option(False, "A bust keeps half of the haul")
    faces: Counter[str] = Counter()

    def play(self) -> None:
        while max(diver.score for diver in self.players) < self.goal:
            if self.rounds == 50:
                self.end("the tide turned")
            for diver in self.players:
                gain = self.dive(diver)
                diver.score += gain
                diver.best_dive = max(diver.best_dive, gain)
                self.end_turn()
            self.end_round()
        self.end("the goal was reached", tie_breaks={"best dive": lambda diver: diver.best_dive})

    def dive(self, diver: Diver) -> int:
        diver.haul = diver.sharks = 0
        left = self.dice
        while True:
            self.faces = Counter(FACES[self.roll(6) - 1] for _ in range(left))
            diver.sharks = max(diver.sharks + self.faces["shark"] - self.faces["air"], 0)
            self.note("That is " + ", ".join(f"{face} ×{count}" for face, count in self.faces.items()) + ".")
            treasures = self.faces.keys() & VALUE.keys()
            if diver.sharks >= 3 or not treasures:
                self.note(f"{diver} goes bust, with {'three sharks' if treasures else 'no treasure'}.")
                diver.busts += 1
                return math.ceil(diver.haul / 2) if self.mercy else 0
            kept = diver.choose(treasures, "keep")
            diver.haul += VALUE[kept] * self.faces[kept]
            left = left - self.faces[kept] or self.dice
            if diver.choose(["dive", "surface"], "decide") == "surface":
                return diver.haul

    def rate(self, diver: Diver, move: str, enough: float) -> int:
        if move in VALUE:
            return VALUE[move] * self.faces[move]
        return move == ("dive" if diver.haul < enough else "surface")

    @strategy
    def timid(self, diver: Diver, verb: str, move: str) -> int:
        return self.rate(diver, move, 0 if diver.sharks else 6)

    @strategy
    def bold(self, diver: Diver, verb: str, move: str) -> int:
        behind = max(each.score for each in self.players) - diver.score
        return self.rate(diver, move, 10 + math.sqrt(behind))
