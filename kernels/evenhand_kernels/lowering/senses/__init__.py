"""How a lowered game is shown to the learned bot: the tables that `look` and `parts_of` read, and the labels.

- Players are counted onward from the seat to move.
- A pile has a size, a count of each kind that the seat knows there, and sums of those cards' changing fields. Its top
  card is shown if the seat knows it, unless it is a hand. The game's open piles of up to 8 also show the bottom one.
- The known cards of a rival's hand or a face-down pile are not counted while one has been chosen from it unseen. Nor
  are a hand's, while one has been taken out and lies in no pile.
- A card in a variable is shown if the seat sees its pile, or knows both the card and the order of its face-down pile.
- A list has a length and its first items, or all of them if it starts longer.
- A dict or a set has a place for each possible key: a word, a player, a card, a small number or a pair of those. A dict
  with other keys is shown as two lists, and a set of other things is left out.
- Locals are shown while they are live in a method that is waiting, unless they are tainted. Once a method has called
  itself, its earlier calls and their callers are left out.
- A move is the verb with the option. A tuple has a part for each item and one for the whole, and a group has one for
  each member. A card has more if its fields have changed, or if the options lie in several piles.

Left out are what play never changes, counters that the rules never read, the results of `score_of` and `team_of`, the
choices of an unfinished `all_choose`, and which line is being played, since that may depend on a secret.
"""
