"""The words that a designer's game is written with. It is ordinary Python, and runs as it is."""

from evenhand_kernels.language.cards import Card, Pile
from evenhand_kernels.language.declarations import counter, option, seats, secret, strategy
from evenhand_kernels.language.game import Counts, Game, Player, highest
from evenhand_kernels.language.sheets import column
