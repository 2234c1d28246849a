"""Playing a game by hand, watching it, and turning its dials."""
