"""Finds a stored game by what happened in it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from evenhand.conducting.playing import Runner
from evenhand.runs import Run
from evenhand.studio.project import Project
from evenhand.studio.tasks import current_task
from evenhand.study import Variant
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import Game, Match, Table, read_line_up

GAMES, SLOW_GAMES = 20_000, 200  # for a line-up that the study does not play
POSITIONS, PLAYOUTS = 60, 400

Test = Callable[[pd.DataFrame], Any]


def searches(game: Game, players: int) -> dict[str, Test]:
    """Each gives a number for each game, and those with the highest are found."""
    layout = game.layout(players)
    won = layout.by_seat("won")

    def won_by(stem: str, name: str) -> Test:
        return lambda rows: ((rows[layout.by_seat(stem)].astype(object) == name).to_numpy() & rows[won].to_numpy()).any(
            axis=1
        )

    def equal(column: str, wanted: object) -> Test:
        return lambda rows: rows[column] == wanted

    def lead(rows: pd.DataFrame) -> Any:
        return np.ptp(rows[layout.by_seat("score")].to_numpy(np.int64), axis=1) + 1

    found: dict[str, Test] = {
        "any game": lambda rows: np.ones(len(rows)),
        "the longest": lambda rows: rows["turns"].astype(int) + 1,
        "the shortest": lambda rows: 1 / (rows["turns"].astype(int) + 1),
        "a tie": equal("tied", True),
        "the widest spread of scores": lead,
    }
    found |= {f"a win by the {name}": won_by("role", name) for name in layout.roles}
    found |= {f"a win by {name}": won_by("deck", name) for name in layout.decks}
    found |= {f"a win by the {name} team": won_by("team", name) for name in layout.teams}
    found |= {f"a win by seat {seat}": equal(column, True) for seat, column in enumerate(won, 1)}
    found["a game that nobody wins"] = lambda rows: ~rows[won].any(axis=1)
    return found | {f"an ending: {told}": equal("end", name) for name, told in game.ends.items()}


def table_of(project: Project, variant: Variant, bots: str, index: int) -> Table:
    study = project.study
    line_up = read_line_up(bots, variant.game, variant.players)
    project.check([Match(variant.game, variant.options, line_up, study.seed)])
    with project.workers() as workers:
        return Table(Runner(study, project.data, workers).match(study, variant, line_up), index)


def find(project: Project, variant: Variant, bots: str, wanted: str, after: int) -> tuple[int | None, str]:
    """The next such game after this index, going round; and how many there are, in words."""
    study = project.study
    line_up = read_line_up(bots, variant.game, variant.players)
    games = variant.games.get(line_up) or (SLOW_GAMES if line_up.searches or not variant.game.is_compiled else GAMES)
    one = replace(study, variants=(replace(variant, games={line_up: games}),), precision=None)
    with project.workers() as workers:
        [run] = Runner(study, project.data, workers).play(one).values()
    if (test := searches(variant.game, variant.players).get(wanted)) is None:
        raise InputError(f"This variant cannot be searched for {wanted}.")
    first, following, count = _best(run, test, after)
    if not count:
        return None, f"None of the {games:,} stored games fits."
    return first if following is None else following, f"{count:,} of the {games:,} stored games fit."


def chances(table: Table) -> dict[str, Any]:
    script, found = table.as_the_bots_played(), list[list[float]]()
    places = sorted({round(len(script) * step / POSITIONS) for step in range(POSITIONS + 1)})
    method = (
        f"Each seat's chance of winning, with the cards as they lie, if {table.judge.line_up} bots play on. "
        f"Each point is from {PLAYOUTS} games, and so is good to about 5 points."
    )
    for made in places:
        current_task().tell("Working out each seat's chances", len(found) / len(places))
        found.append(table.chances(script[:made], PLAYOUTS))
    return {"made": places, "chances": found, "method": method}


def _best(run: Run, test: Test, after: int) -> tuple[int, int | None, int]:
    best, first, following, count = 0.0, 0, None, 0
    for rows in run.batches():
        scores = np.asarray(test(rows), float)
        indices = rows["game_index"].to_numpy()[scores == max(scores.max(), best, 1e-300)]
        if scores.max() > best:
            best, first, following, count = scores.max(), int(indices[0]), None, 0
        count += len(indices)
        if following is None and (indices > after).any():
            following = int(indices[indices > after][0])
    return first, following, count
