"""The decks that players may build, how to find strong ones, and what a field of them settles into."""
