"""All of the Numba machinery. Nothing imports Numba until there are games to play.

- Most of a compile is Numba's own Python, not LLVM. `inlining` and `tuning` cut that down.
- There are no reference counts, which are slow, unless a rule makes an array. Then all have them, as a mixture leaks.
- Every index in a core game is checked. That costs a few per cent, and no mistake can corrupt memory.
  `core_games.guards` stops plain Python at the same mistakes as `lowering` does here.
- A lowered game's loops are neither unrolled nor vectorised, and a large game is cut into parts. Its loops are short,
  and LLVM's time grows faster than a function's length.
- Short branches become conditional moves, and stay so. LLVM prefers branches, which shuffled cards mispredict.
- Signed overflow is undefined, as in C. `wrapping_product` is for where it is meant.
- Ctrl-C cannot break a compiled loop, so the driver and search look at a stop flag.

This uses some of Numba's private interfaces, so `pyproject.toml` gives Numba an upper bound. Run the tests and
`make bench ONLY=kernels` before raising it.
"""
