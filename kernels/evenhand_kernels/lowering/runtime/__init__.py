"""The rules that lowered code calls. `mem` is the words of the state, and `table` those of the rules."""
