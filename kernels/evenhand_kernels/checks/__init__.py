"""Tests a game against the contract. A game may hang, so `client` has that done in a process of its own."""
