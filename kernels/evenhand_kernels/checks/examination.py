"""The quick check and the full one: which games they play, and in what order."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from time import process_time

from evenhand_kernels.bots.line_up import ALL_RANDOM, RANDOM, SEARCH, Bot, LineUp
from evenhand_kernels.checks.compiled_play import check_agreement, play_many
from evenhand_kernels.checks.fault import Scene
from evenhand_kernels.checks.inspector import Crash, InspectedGame, Inspector, fault_from
from evenhand_kernels.checks.ranges import changes_over_ranges
from evenhand_kernels.checks.secrets import check_resample_exists
from evenhand_kernels.checks.uniformity import Uniformity
from evenhand_kernels.engine.match import Match
from evenhand_kernels.errors import InputError

BRIEF_SEARCH = Bot(SEARCH, sims=8)
LONGEST_PLAIN_GAME = 3000
POSITIONS_DRAWN_FROM = 300
NO_TURNS = "`state.turns` stayed at 0, so reports will give no length. Add 1 to it for each turn."


@dataclass(frozen=True)
class Effort:
    """The most that a check plays. Only a slow game runs into the seconds."""

    games: int
    seconds: float
    plain_decisions: int
    plain_seconds: float

    def shared_by(self, count: int) -> "Effort":
        return Effort(
            -(-self.games // count), self.seconds / count, -(-self.plain_decisions // count), self.plain_seconds / count
        )


QUICK = Effort(games=5000, seconds=0.15, plain_decisions=600, plain_seconds=0.15)


@dataclass
class Summary:
    """What a game that passed was put through."""

    settings: int = 0
    refused: int = 0  # settings that the game says cannot be played
    games: int = 0
    decisions_inspected: int = 0
    bots: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def quick_check(matches: Sequence[Match]) -> Summary:
    """What a run needs: that these very matches stay in bounds, end, and follow from their seed."""
    inspector = Inspector(matches[0].game, thorough=False, searching=any(each.line_up.searches for each in matches))
    return _examine(inspector, [(match, QUICK.shared_by(len(matches))) for match in matches])


def full_check(matches: Sequence[Match], games: int, seconds: float) -> Summary:
    """The whole contract, with every bot: half the effort goes to these matches, and half to the options' ranges."""
    game = matches[0].game
    with _as_fault(matches[0]):
        check_resample_exists(game)
    others, refused = _over_ranges(matches[0])
    half = Effort(games // 2 + 1, seconds / 40, games // 25 + 1, seconds / 80)
    plan: list[tuple[Match, Effort]] = []
    for group in filter(None, (matches, others)):
        quick = [LineUp([Bot(name)]) for name in game.quick_bots]
        alike = _distinct([*group, *(replace(match, line_up=each) for match in group for each in quick)])
        searching = _distinct([replace(match, line_up=LineUp([BRIEF_SEARCH])) for match in group])
        plan += [(match, half.shared_by(len(alike))) for match in alike]
        plan += [(match, Effort(half.games // 50 + 1, half.seconds, 0, 0).shared_by(len(group))) for match in searching]
    return replace(_examine(Inspector(game, thorough=True, searching=True), plan), refused=refused)


def _examine(inspector: Inspector, plan: list[tuple[Match, Effort]]) -> Summary:
    """Plain Python goes first, since it needs no compile and knows the line."""
    try:
        played = [each for match, effort in plan for each in _inspect(inspector, match, effort)]
    except Crash:
        plan[0][0].compile()
        raise
    with _as_fault(plan[0][0]):
        for breach in inspector.tripwires.certain:
            raise breach
    with _as_fault(plan[0][0], played[0].scene()):
        inspector.secrets.check_all_were_redealt()
    summary = Summary(decisions_inspected=sum(len(each.actions) for each in played), notes=inspector.secrets.notes())
    counts_turns = False
    for match, effort in sorted(plan, key=lambda step: step[0].line_up.searches):
        turns = _play_compiled(inspector, _with_search_as(BRIEF_SEARCH, match), effort)
        summary.games += len(turns)
        counts_turns |= any(turns)
    for each in played:
        if each.row and any(each.match is match for match, _ in plan):  # what stood in for search is not compiled
            check_agreement(inspector, each)
    _check_uniformity(inspector)
    summary.settings = len(_distinct([replace(match, line_up=ALL_RANDOM) for match, _ in plan]))
    summary.bots = list(dict.fromkeys(bot.name for match, _ in plan for bot in match.line_up))
    if summary.games and not counts_turns:
        summary.notes.append(NO_TURNS)
    return summary


def _inspect(inspector: Inspector, match: Match, effort: Effort) -> Iterator[InspectedGame]:
    """Whole games, as faults gather at the end of one; but a slow game is left after a few times its share."""
    match, start, decisions, index = _with_search_as(Bot(RANDOM), match), process_time(), 0, 0

    def enough(moves: int) -> bool:
        return moves >= LONGEST_PLAIN_GAME or process_time() - start > 4 * effort.plain_seconds

    while decisions < effort.plain_decisions and (index == 0 or process_time() - start < effort.plain_seconds):
        yield (played := inspector.play(match, index, enough))
        decisions, index = decisions + len(played.actions) + 1, index + 1


def _play_compiled(inspector: Inspector, match: Match, effort: Effort) -> list[int]:
    match.compile()
    turns = play_many(inspector, match, effort.games, effort.seconds)
    if not turns and match.line_up.searches:  # too slow to end a game, or else no game ends
        return _play_compiled(inspector, _with_search_as(Bot(RANDOM), match), effort)
    return turns


def _check_uniformity(inspector: Inspector) -> None:
    if samples := inspector.samples:
        uniformity = Uniformity(inspector.game)
        for position, played, moves in random.Random(0).sample(samples, min(len(samples), POSITIONS_DRAWN_FROM)):
            with _as_fault(played.match, played.scene(moves)):
                uniformity.check(position)


def _over_ranges(match: Match) -> tuple[list[Match], int]:
    """Matches with other options, and how many more settings the game refused."""
    game, found, refused = match.game, [], 0
    for changes in changes_over_ranges(game, match.options):
        with _as_fault(match, Scene(match.seed, 0, "random", changes)):
            try:
                found.append(replace(match, options=game.resolve(changes), line_up=ALL_RANDOM))
            except InputError:
                refused += 1
    return _distinct([each for each in found if each.options != match.options]), refused


@contextmanager
def _as_fault(match: Match, scene: Scene | None = None) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise fault_from(error, match.game, scene) from error


def _distinct(matches: list[Match]) -> list[Match]:
    return list({(repr(match.options), match.line_up): match for match in matches}.values())


def _with_search_as(stand_in: Bot, match: Match) -> Match:
    if not match.line_up.searches:
        return match
    bots = (stand_in._replace(without=bot.without) if bot.name == SEARCH else bot for bot in match.line_up)
    return replace(match, line_up=LineUp(bots))
