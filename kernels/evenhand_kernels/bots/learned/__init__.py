"""The learned bot in play. `learning` teaches it."""
