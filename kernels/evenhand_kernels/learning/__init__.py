"""Teaches the learned bot a game, by having it play itself."""
