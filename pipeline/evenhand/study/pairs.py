"""The two cards that `--pair` names."""

from evenhand.sheets.words import card_meant
from evenhand_kernels.errors import InputError, suggestion
from evenhand_kernels.facade import Game


def read_pair(text: str, game: Game) -> tuple[int, int]:
    """Their numbers. A card's own name may hold a comma."""
    cards = list(game.cards)
    halves = [(text[:place].strip(), text[place + 1 :].strip()) for place, letter in enumerate(text) if letter == ","]
    for both in halves:
        one, other = (card_meant(name, cards) for name in both)
        if one and other and one != other:
            return cards.index(one), cards.index(other)
    unknown = [name for both in halves[:1] for name in both if not card_meant(name, cards)]
    hint = f"There is no card '{unknown[0]}'. {suggestion(unknown[0], cards)}" if unknown else ""
    raise InputError(f"--pair takes two different cards with a comma between them, and not '{text}'. {hint}".strip())
