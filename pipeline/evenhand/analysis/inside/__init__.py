"""What happens inside a game, from a sample of games and their forks."""
