"""Tells one game move by move, in the words that the game gives its actions and positions."""

import io
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import wait
from contextlib import nullcontext, redirect_stdout
from typing import Any

import numpy as np

from evenhand_kernels.core.contract import GameState
from evenhand_kernels.core.records import fields_of
from evenhand_kernels.core.toolkit.sets import members
from evenhand_kernels.engine.background import in_background
from evenhand_kernels.engine.columns import Columns
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.narrator import Narrator
from evenhand_kernels.engine.playthrough import Playthrough
from evenhand_kernels.engine.stopping import Stop
from evenhand_kernels.errors import RunError
from evenhand_kernels.model.game import Game
from evenhand_kernels.model.python_game import PythonGame
from evenhand_kernels.system.shell import shell_words

GameRow = dict[str, Any]
SECONDS_BETWEEN_LOOKS = 0.1  # on Windows, Ctrl-C does not end a wait


def replay(match: Match, game_index: int) -> tuple[str, GameRow]:
    """The story of a game, and its row as it is stored."""
    moves, columns = _moves_heeding_ctrl_c(match, game_index)
    row = _named_row(match, columns)
    lines = [f"{match.game.about.title}: game {game_index} of seed {match.seed}, played by {match.line_up}."]
    seats = range(1, match.layout.players + 1)
    lines += [f"Seat {seat} is played by {row[f'bot_{seat}']}." for seat in seats if match.layout.bots]
    story, state = (_told_by_python if isinstance(match.game, PythonGame) else _told_by_rules)(match, game_index, moves)
    scores, winners = [row[f"score_{seat}"] for seat in seats], [seat - 1 for seat in seats if row[f"won_{seat}"]]
    if list(state.score[: len(seats)]) != scores or (state.over and list(members(state.winners)) != winners):
        raise RunError(
            f"Game {game_index} ends differently as plain Python than compiled, so it cannot be told. "
            f"`evenhand check {shell_words(match.game.target)}` looks for the cause."
        )
    return "\n".join([*lines, "", *story, "", *_ending(match.game, row, seats)]) + "\n", row


def _told_by_rules(match: Match, game_index: int, moves: list[int]) -> tuple[list[str], Any]:
    """The lines, and the state at the end."""
    narrator = _Narrator(match, game_index)
    for number, action in enumerate(moves, 1):
        narrator.move(number, action)
    return narrator.lines, narrator.play.state


def _told_by_python(match: Match, game_index: int, moves: list[int]) -> tuple[list[str], Any]:
    script = match.places_of(moves)
    game = match.plain_games.start(game_index, Narrator, script)
    try:
        # A debugger or a `print` has had its turn already, unless compiled code made the moves.
        with redirect_stdout(io.StringIO()) if match.is_plain else nullcontext():
            game.play()
    except Exception as error:
        raise match.explained(game_index, script, error) from error
    assert isinstance(game.referee, Narrator)
    return game.referee.lines, game.referee.standing


def _moves_heeding_ctrl_c(match: Match, game_index: int) -> tuple[list[int], Columns]:
    """Compiled code is deaf to Ctrl-C, so it plays on another thread while this one listens."""
    if match.debug:
        return match.moves(game_index)
    stop = Stop()
    try:
        played, _ = in_background(lambda: match.moves(game_index, stop))
        while not wait([played], SECONDS_BETWEEN_LOOKS).done:
            pass
        return played.result()
    finally:
        stop.set()


def watched_state(game: Game, at_round_end: Callable[[], None]) -> GameState:
    """A new state that reports each `end_round`, since one move may end a round and also deal the next."""

    def set_field(state: GameState, name: str, value: Any) -> None:
        game.state_class.__setattr__(state, name, value)
        if name == "rounds":
            at_round_end()

    state: GameState = type(game.state_class.__name__, (game.state_class,), {"__setattr__": set_field})()
    return state


class _Narrator:
    def __init__(self, match: Match, game_index: int) -> None:
        self.game, self.rules, self.lines = match.game, match.rules, ["Set-up"]
        self.shown: Mapping[str, object] = {}
        self.state = watched_state(match.game, self._round_ended)
        self.play = Playthrough(match.game, match.options, match.seed, game_index, self.state)
        self._show_changes()

    def move(self, number: int, action: int) -> None:
        describe = self.game.describe_action
        words = describe(self.state, self.rules, action) if describe else f"takes action {action}"
        self.lines.append(f"{number}. Seat {self.state.seat + 1} {words}.")
        self.play.apply(action)
        self._show_changes()

    def _round_ended(self) -> None:
        self._show_changes()
        scores = ", ".join(map(str, self.state.score[: self.rules.players]))
        self.lines.append(f"Round {self.state.rounds} ends. Scores: {scores}.")

    def _show_changes(self) -> None:
        describe = self.game.describe_position
        position = describe(self.state, self.rules) if describe else self._own_fields()
        now = {label: str(value) for label, value in position.items()}
        self.lines += [f"    {label}: {text}" for label, text in now.items() if self.shown.get(label) != text]
        self.shown = now

    def _own_fields(self) -> dict[str, object]:
        """The position of a game that has no words for it."""
        return own_fields(self.game, self.state) | {"score": self.state.score[: self.rules.players].tolist()}


def own_fields(game: Game, state: GameState) -> dict[str, object]:
    own = [name for name in fields_of(game.state_class) if name not in fields_of(GameState)]
    return {name: _without_padding(np.asarray(getattr(state, name))) for name in own}


def _without_padding(values: Any) -> object:
    """Arrays are sized for the largest game, so their unused ends are left out."""
    if values.ndim == 0 or values.size <= 16:
        return values.tolist()
    return values[tuple(slice(used.max(initial=-1) + 1) for used in values.nonzero())].tolist()


def _named_row(match: Match, columns: Columns) -> GameRow:
    row = {name: column[0].tolist() for name, column in columns.items()}
    return row | {name: names[row[name]] if row[name] >= 0 else None for name, names in match.layout.categories.items()}


def _ending(game: Game, row: GameRow, seats: range) -> Iterator[str]:
    rounds = f"{_counted(row['rounds'], 'round')} and " if row["rounds"] else ""
    ending = game.ends[row["end"]] + f" ({row['end']})" * (
        game.ends[row["end"]] != row["end"] or not isinstance(game, PythonGame)
    )
    yield f"The game ends after {rounds}{_counted(row['turns'], 'turn')}: {ending}."
    for seat in seats:
        labels = "".join(f" ({row[name]})" for name in (f"role_{seat}", f"team_{seat}") if name in row)
        yield f"    Seat {seat}{labels} scores {row[f'score_{seat}']}."
    if row["tied"]:
        tied = _seats([seat for seat in seats if row[f"tied_{seat}"]])
        opening = "" if row["tie_break"] == "shared" else "tie-break: "
        yield f"{tied} tied for the best score; {opening}{game.tie_breaks[row['tie_break']]}."
    winners = [seat for seat in seats if row[f"won_{seat}"]]
    yield f"{_seats(winners)} win{'s' * (len(winners) == 1)}." if winners else "Nobody wins."


def _seats(seats: list[int]) -> str:
    return f"Seats {', '.join(map(str, seats[:-1]))} and {seats[-1]}" if len(seats) > 1 else f"Seat {seats[0]}"


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"
