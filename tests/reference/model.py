"""The plainest Python that plays the language's first words at random. It hides, checks and compiles nothing."""

import copy
import csv
import random
import re
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

__all__ = ["Card", "Counts", "Game", "Pile", "Player", "column", "counter", "highest", "option", "seats", "sheet"]


class Over(Exception):
    pass


class Card:
    """One printed card. Copies of a kind are alike, and make one choice."""

    copies = 1

    def __init__(self, **fields):
        vars(self).update(fields, kind=self)

    def move_to(self, pile):
        """Onto its top."""
        self.pile.remove(self)
        pile.put(self)


class Pile(list):
    """Cards in order, the top one last. `seen_by` is "all", "owner" or "nobody"."""

    def __init__(self, seen_by="all"):
        self.seen_by = seen_by

    def put(self, card):
        card.pile = self
        self.append(card)

    def fill(self, kinds):
        for kind in kinds:
            for _ in range(kind.copies):
                self.put(copy.copy(kind))

    def shuffle(self):
        random.shuffle(self)

    def draw(self, source, count=1, refill=None):
        """As many as there are. Whenever the source is empty, `refill` is shuffled into it."""
        for _ in range(count):
            if refill and not source:
                refill.move_all(source)
                source.shuffle()
            if source:
                self.put(source.pop())

    def move_all(self, pile):
        pile.draw(self, len(self))

    def top(self, count):
        return self[: -count - 1 : -1]

    def count(self, kind):
        return sum(card.kind is kind.kind for card in self)


class Counts(Counter):
    """A whole number for each word, 0 at first."""


class Owner:
    """Each game and player starts with its own copy of every pile, list and count that its class declares."""

    def __init__(self):
        for name, value in vars(type(self)).items():
            if isinstance(value, list | Counts) and name != "cards":
                setattr(self, name, copy.deepcopy(value))


class Player(Owner):
    score, role = 0, None
    seat: int  # from 0

    def choose(self, options, verb, or_else=None):
        """One of the cards, players, numbers or words. With `or_else`, that too is a choice, and gives None."""
        distinct = list({getattr(each, "kind", each): each for each in options}.values())
        return random.choice(distinct + [None] * (or_else is not None))

    def choose_several(self, cards, verb, between):
        groups = (group for size in range(between[0], between[1] + 1) for group in combinations(cards, size))
        return list(random.choice(list({tuple(sorted(id(card.kind) for card in group)): group for group in groups}.values())))

    def look_at(self, cards):
        """This player knows these cards from now on, until it loses track of them."""
        return list(cards)


class Game(Owner):
    low_score_wins, turns, rounds = False, 0, 0

    def __init__(self):
        super().__init__()
        kind, count = self.players
        self.players = [kind() for _ in range(count)]
        self.first_player = self.players[0]
        for seat, player in enumerate(self.players):
            player.seat = seat

    def score_of(self, player):
        """A game replaces this where the score follows from the position, or would give a secret away."""
        return player.score

    def roll(self, sides):
        return random.randint(1, sides)

    def around(self, player):
        place = self.players.index(player)
        return self.players[place:] + self.players[:place]

    def others(self, player):
        return self.around(player)[1:]

    def deal_roles(self, roles, seen_by="all"):
        for player, role in zip(self.players, random.sample(roles, len(roles))):
            player.role = role

    def note(self, text, public=False):
        pass

    def end_turn(self):
        self.turns += 1

    def end_round(self):
        self.rounds += 1

    def end(self, reason, winners=None, tie_breaks=None):
        """Ends the game at once, from any depth. The best score wins, unless the winners are named; there may be none."""
        sign = -1 if self.low_score_wins else 1
        self.reason = reason
        self.winners = highest(self.players, key=lambda player: sign * self.score_of(player)) if winners is None else winners
        self.tied = len(self.winners) > 1
        for key in (tie_breaks or {}).values():
            self.winners = highest(self.winners, key)
        raise Over


def highest(items, key):
    """All that share the highest key."""
    top = max(map(key, items))
    return [item for item in items if key(item) == top]


def seats(kind, default, between=None):
    return kind, default


def option(default, words, between=None):
    return default


def counter(words):
    return 0


def column(heading, find=None):
    return heading, find


def sheet(kind, path):
    def read(row, name, of_type):
        heading, find = getattr(kind, name)
        text = row[heading]
        if find:
            found = re.search(find, text)
            text = found[found.lastindex or 0] if found else ""
        return int(text or 0) if of_type is int else set(filter(None, text.split(", "))) if of_type == set[str] else of_type(text)

    with Path(sys.modules[kind.__module__].__file__).with_name(path).open() as file:
        rows = list(csv.DictReader(file))
    fields = kind.__annotations__.items()
    return [kind(name=[*row.values()][0], copies=int([*row.values()][1]), **{name: read(row, name, of) for name, of in fields}) for row in rows]
