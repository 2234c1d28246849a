"""From a game in the language to typed code, and the runtime that this code calls.

As plain Python, `choose` is an ordinary call to a referee. Lowered, the same source becomes a tree of typed statements
(`code`), which `compiler.emitting` writes out: once without what the seats know, and once with it if a bot needs it.

- A function is translated once for each set of argument types, and the translation repeats until no type grows.
- Every value is one word. Lists, piles and cards lie in a heap within the state, so a copy of that is a copy of the
  game. A helper's lists are given up as it returns, unless one of them may outlast it.
- A method that can reach a `choose` is cut into blocks there (`machine`). Recursion has a stack in the heap.
- Options, cells, decks and the numbers of words lie in the rules' table, so a variant compiles nothing.
- Compiled code only notes that it failed. That game is played again as plain Python, for the designer's line.
- What cannot be lowered raises `Unsupported` with a remedy, and translation goes on, so that the warning lists every
  such line. A crash in here leaves a designer's game as plain Python, but fails any test.

A variable, an operand or the place at which the rules wait may follow from something hidden. `secrecy` taints those,
`runtime.view` leaves them out of the learned bot's view, and `runtime.imagining` works them out again for search. A
card that is put at a tainted place is merged with its pile. A strategy that advises another bot is asked again after a
redeal if it peeks. `python_games.secrets` tests all this from outside, by exchanging two cards or changing one move.
"""
