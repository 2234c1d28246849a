"""Plays games: the one loop, a match that calls it, and replays."""
