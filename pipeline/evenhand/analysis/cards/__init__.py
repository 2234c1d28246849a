"""What each card is worth, by experiment. docs/cards.md gives the method."""
