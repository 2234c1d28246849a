"""Writes a tiny game whose `apply` starts with some given lines."""

import textwrap

GAME = """\
from typing import Annotated
import numpy as np
from evenhand_kernels import *

End = Names(done="one move was made")
ABOUT = About(title="Tiny", ends=End)
{above}

class Rules(GameRules):
    players: int = option(2, "Seats", between=(2, 2))
    {options}

class State(GameState):
    pile: Annotated[Ints, 4]
    total: int = counter("a result")
    {fields}

@rule
def setup(state, rules, chance):
    pass

@rule
def legal(state, rules, actions):
    actions.append(0)

@rule
def apply(state, rules, action, chance):
{body}
    end_game(state, rules, End.done)
"""


def write_game(folder, body, above="", options="", fields=""):
    path = folder / "tiny.py"
    text = GAME.format(above=above, body=textwrap.indent(body, "    "), options=options, fields=fields)
    path.write_text(text, encoding="utf-8")
    return path


def line_of(path, text):
    """The number of the only line that holds this text."""
    (number,) = (n for n, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1) if text in line)
    return number
