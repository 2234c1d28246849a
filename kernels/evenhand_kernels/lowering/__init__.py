"""From a game in the language to the rules of the core contract."""
