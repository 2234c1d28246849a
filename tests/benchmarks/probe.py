"""Measures inside a process of either release, and so uses only what both have. It reads a request from each line."""

import dataclasses
import functools
import json
import sys
import time

from evenhand_kernels import facade
from evenhand_kernels.facade import Design, Experiment, Match, Stop, load_game, read_line_up

EFFORT = 2000
Training = getattr(facade, "Training", None) or facade.Course


@functools.cache
def match_of(target, bots):
    game = load_game(target)
    match = Match(game, options := game.resolve({}), read_line_up(bots, game))
    if not match.line_up.learns:
        return match
    return Match(game, options, match.line_up, weights={match.line_up[0]: learnt(game, EFFORT).weights})


def learnt(game, effort, start=None):
    course = facade.Bot("learned", effort=effort) if hasattr(facade, "Training") else effort
    *_, learning = Training(game, game.resolve({}), 1, course, start).lessons(None, 2, Stop(), lambda *_: None)
    return learning


def learning(target, effort):
    """The CPU seconds of a first and a further course, once compiled."""
    game = load_game(target)
    learnt(game, 1)
    start = time.process_time()
    learnt(game, effort, learnt(game, effort))
    return time.process_time() - start


def experiment_in(match):
    return Experiment(match, Design(((50_000,) * len(match.game.cards),) * 3))


@functools.cache
def player_of(target, bots, way):
    match = dataclasses.replace(match_of(target, bots))
    if way == "long run" and hasattr(match, "compiled"):
        match.compiled.specialise()
    return experiment_in(match) if way == "experiments" else match


def speed(target, bots, games, way=""):
    """Games a CPU second."""
    player = player_of(target, bots, way)
    player.play(0, 0)
    start = time.thread_time()
    player.play(0, games)
    return games / (time.thread_time() - start)


def compiling(target):
    """The CPU seconds from loading a game to having all that a deep report plays it with."""
    start = time.process_time()
    game = load_game(target)
    options = game.resolve({})
    for bots in ("random", *list(game.strategies)[:1], "search", "learned"):
        Match(game, options, read_line_up(bots, game)).compile()
    Training(game, options, 1).compile()
    experiment_in(Match(game, options)).compile()
    return time.process_time() - start


for line in sys.stdin:
    name, *arguments = json.loads(line)
    print(globals()[name](*arguments), flush=True)
