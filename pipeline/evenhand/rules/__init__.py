"""What a game is written with: `from evenhand.rules import *`. docs/your-game.md says what each name does."""

from evenhand.rules.decks import deck_lists
from evenhand.rules.scenario import Scenario
from evenhand.rules.sheets import sheet
from evenhand_kernels.language import (
    Card,
    Counts,
    Game,
    Pile,
    Player,
    column,
    counter,
    highest,
    option,
    seats,
    secret,
    strategy,
)

__all__ = [
    "Card",
    "Counts",
    "Game",
    "Pile",
    "Player",
    "Scenario",
    "column",
    "counter",
    "deck_lists",
    "highest",
    "option",
    "seats",
    "secret",
    "sheet",
    "strategy",
]
