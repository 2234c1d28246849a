"""What each card is worth, by experiment. docs/methods.md gives the method."""
