"""What a card is worth: the same game, played on from one position with the card and without it."""
