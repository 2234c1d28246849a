"""How a lowered game is shown to the learned bot: the tables that `look` and `parts_of` read, and the labels."""
