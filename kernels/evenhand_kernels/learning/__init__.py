"""Teaches the learned bot a game, by having it play itself.

Each value of each thing in view has two rows of weights. The rows in view are added up, and the two sums are multiplied
to give a picture of the position. A move's rating is the dot product of its parts' rows with that picture. Stored
weights are whole numbers, so that they play alike on every machine.

Step sizes follow from how much is in view, and the λ of TD(λ) from the length of a game. The weights that are kept are
the average of the last ones, since self-play circles round a good mixture of moves. The full course plays a quarter of
its games against the heuristic, if there is one.

A finished bot's ratings are multiplied by four, which drops the slips that it kept for the sake of learning. That would
also spoil a bluff, so in a game with secrets the sharp or the mixed table is kept, whichever gives a challenger less.

A variant's further course is the second half of a short course. After a full one it stops soon if it brings no clear
gain. If it does, the variant is taken for another game, and gets a long course so that the old habits can fade.

Of a game on the core, the bot does not see what `resample` changes, at the times at which it changes it. If such a
field has a row for each seat, it sees its own.
"""
