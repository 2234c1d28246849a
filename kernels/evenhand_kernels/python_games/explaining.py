"""Finds the designer's own line behind a failure, by playing that game again as plain Python."""

import io
import traceback
from collections.abc import Sequence
from contextlib import redirect_stdout

from evenhand_kernels.core.mistakes import RulesMistake
from evenhand_kernels.engine.failures import Mistake
from evenhand_kernels.errors import suggestion
from evenhand_kernels.language.cards import Card
from evenhand_kernels.language.game import Game, Player
from evenhand_kernels.lowering.runtime import arithmetic, heap
from evenhand_kernels.model.source import Place, authors_places
from evenhand_kernels.python_games.chains import cards_to_blame
from evenhand_kernels.python_games.narrator import Narrator
from evenhand_kernels.python_games.playing import PlainGames, ScriptEnded

RUNAWAY = (heap.ENDLESS, heap.OVERFULL, heap.TOO_DEEP)
LIMITS = (*RUNAWAY, arithmetic.TOO_LARGE, arithmetic.NEGATIVE_POWER)
IMAGINED = (
    "The rules failed in a game that search imagined from here, with the unseen cards dealt afresh. They must work for "
    "any such deal. Random play may meet the same mistake: try `evenhand check`."
)
PERHAPS_IMAGINED = " That may have been at another line, in a game that search imagined from here."
ONLY_COMPILED = "This happened only in compiled play. Look for a number of more than 18 digits."
TOO_DEEP = "A chain of calls is too deep for Python. Does a method call itself without end?"


def explain(
    games: PlainGames,
    index: int,
    script: Sequence[int],
    error: BaseException,
    site: Place | None,
    forced: bool,
) -> Mistake:
    """`script` holds the moves before the failure. `site` is the line that compiled play noted, for its own limits."""
    is_a_limit = str(error) in LIMITS  # plain Python would go on, perhaps until its memory was full
    # The simple bots are asked again, as the mistake may lie in a strategy.
    game = games.start(
        index,
        Narrator,
        script[:-1] if is_a_limit else script if forced or games.line_up.needs_compiling else None,
    )
    assert isinstance(game.referee, Narrator)
    try:
        if script or not is_a_limit:
            with redirect_stdout(io.StringIO()):
                game.play()
    except ScriptEnded:
        pass
    except (Exception, SystemExit) as again:
        error = error if is_a_limit and isinstance(again, RecursionError) else again
    moves = game.referee.choices
    if str(error) in RUNAWAY or isinstance(error, RecursionError):
        cause = cards_to_blame(games, index, script) or PERHAPS_IMAGINED * games.line_up.searches
        error = RulesMistake(in_words(error) + cause).with_traceback(error.__traceback__)
    if places := authors_places(traceback.extract_tb(error.__traceback__)):
        return Mistake(in_words(error), places[-1], moves)
    if isinstance(error, RulesMistake) and str(error) != heap.FAILED:
        return Mistake(str(error), site if is_a_limit else None, moves)
    return Mistake(IMAGINED if games.line_up.searches else f"{in_words(error)} {ONLY_COMPILED}", None, moves)


def in_words(error: BaseException) -> str:
    if isinstance(error, RulesMistake):
        return str(error)
    if isinstance(error, RecursionError):
        return TOO_DEEP
    if isinstance(error, AttributeError) and error.name:
        if isinstance(error.obj, Card | Player | Game):
            hint = suggestion(error.name, (name for name in dir(error.obj) if name[0] != "_"))
            return f"{type(error.obj).__name__} has no `{error.name}`. {hint}"
        if error.obj is None and "NoneType" in str(error):
            return (
                f"This is None, and so has no `{error.name}`. A choice with `or_else` gives None when that is chosen."
            )
    return f"{type(error).__name__}: {error}".rstrip(": ")
