"""From a game in the language to typed code, and the runtime that this code calls."""
