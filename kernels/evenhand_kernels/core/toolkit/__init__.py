"""What games share: chance, small sets, bags of cards, actions and ranking."""
