"""Which line-ups play a variant, and how many games each."""

from collections.abc import Iterable, Iterator, Mapping

from evenhand.sheets.files import blaming
from evenhand.study.bots import can_learn
from evenhand.study.recipe import Seating
from evenhand.study.schema import DeepKeys, Games
from evenhand_kernels.facade import (
    ALL_RANDOM,
    FULL_COURSE,
    LEARNED,
    SHORT_COURSE,
    STAGES,
    Bot,
    Game,
    LineUp,
    kind_name,
    read_line_up,
)

DEFAULT_GAMES = 100_000
DEFAULT_SEARCH_GAMES = 2_000
FIRST_GAMES_FOR_PRECISION = 1_000
MOST_DEEP_LADDER_GAMES = 2_000  # ranking bots takes far fewer games than judging seats
MOST_LEARNED_LADDER_GAMES = 10_000
MOST_STAGE_GAMES = 40_000  # these give ±0.5 points, and learners differ by more


class Usual(int):
    """A number of games that nobody gave, and that a report fits to the game."""


def games_by_line_up(seating: Seating, game: Game, players: int, is_baseline: bool, precise: bool) -> dict[LineUp, int]:
    def planned(line_up: LineUp, *wishes: Games | None) -> tuple[LineUp, int]:
        default = Usual(DEFAULT_SEARCH_GAMES if line_up.searches else DEFAULT_GAMES)
        wished = (_games_for(line_up, each, game) for each in wishes)
        return line_up, next(filter(None, wished), FIRST_GAMES_FOR_PRECISION if precise else default)

    wishes = [seating.games] if is_baseline else [seating.variant_games, seating.games]
    line_ups = [
        read_line_up(text, game, players) for text in (*(seating.baseline_bots if is_baseline else ()), *seating.bots)
    ]
    if seating.deep.always and seating.deep.learned:
        line_ups = [FULL_COURSE if each == SHORT_COURSE else each for each in line_ups]
    found = dict(planned(line_up, *wishes) for line_up in line_ups)
    if not is_baseline:
        return found
    extra = []
    if seating.skill:
        extra += [planned(each, seating.skill.games) for each in _skill_line_ups(game, players)]
    if seating.deep.always:
        [deep] = read_line_up(seating.deep.bot, game, 1)
        ladder = (planned(_one_against(deep, Bot(name), game, players), seating.deep.games) for name in game.quick_bots)
        extra.append(planned(LineUp([deep]), seating.deep.games))
        extra += [(line_up, min(games, MOST_DEEP_LADDER_GAMES)) for line_up, games in ladder]
        if learned := _deep_learner(seating.deep, [*found, LineUp([deep])], game):
            extra.append(planned(LineUp([learned]), seating.games))
            for rival in dict.fromkeys([*map(Bot, game.quick_bots), deep]):
                slow = rival == deep
                line_up, games = planned(
                    _one_against(learned, rival, game, players), seating.deep.games if slow else seating.games
                )
                extra.append((line_up, min(games, MOST_DEEP_LADDER_GAMES if slow else MOST_LEARNED_LADDER_GAMES)))
    for line_up, games in extra:
        found[line_up] = max(games, found.get(line_up, 0))
    return found


def games_for_skill_chart(asked: Mapping[LineUp, int]) -> dict[LineUp, int]:
    """What else must play, to show how win rates move as a table of learned bots learns."""
    wanted = {
        line_up: min(games, MOST_STAGE_GAMES)
        for bots, games in asked.items()
        if bots.is_finished_learner and not bots[0].short
        for line_up in (ALL_RANDOM, *stages_of(bots))
    }
    return {line_up: games for line_up, games in wanted.items() if line_up not in asked}


def stages_of(bots: LineUp) -> list[LineUp]:
    return [LineUp([bots[0]._replace(stage=stage)]) for stage in range(1, STAGES + 1)]


def check_bots_named(seating: Seating, game: Game) -> None:
    """A mistyped bot is refused even where it would not play this time."""
    for key, games in (("games", seating.games), ("variant_games", seating.variant_games)):
        with blaming(key):
            _by_line_up(games, game)
    if "bot" in seating.deep.model_fields_set:
        with blaming("deep.bot"):
            read_line_up(seating.deep.bot, game, 1)


def _deep_learner(deep: DeepKeys, asked: Iterable[LineUp], game: Game) -> Bot | None:
    """Learning is dear, so a learned bot that the study already has serves here too."""
    if not (deep.learned and can_learn(game)):
        return None
    if deep.effort:
        with blaming("deep.effort"):
            return read_line_up(f"{LEARNED}:effort={deep.effort}", game)[0]
    efforts = (bot.effort for bots in asked for bot in bots if bot.name == LEARNED and not bot.short)
    return Bot(LEARNED, effort=next(efforts, 0))


def _by_line_up(games: Games | None, game: Game) -> dict[tuple[Bot, ...], int]:
    return {read_line_up(text, game): count for text, count in games.items()} if isinstance(games, dict) else {}


def _games_for(line_up: LineUp, games: Games | None, game: Game) -> int | None:
    """Games by bot go by the whole line-up if it is named, and else by its slowest bot."""
    if not isinstance(games, dict):
        return games
    named = _by_line_up(games, game)
    slowest = max(line_up, key=lambda bot: (bot.unrestricted.skill, bot.sims))
    return named.get(line_up) or named.get((slowest,)) or named.get(read_line_up(slowest.name, game))


def _skill_line_ups(game: Game, players: int) -> Iterator[LineUp]:
    weakest, best = Bot(game.quick_bots[0]), Bot(game.quick_bots[-1])
    if game.layout(players).one_side:
        yield from (LineUp([weakest]), LineUp([best]))
    elif best != weakest:
        yield _one_against(best, weakest, game, players)
    for kind in game.kinds:
        yield _one_against(best._replace(without=kind_name(kind)), best, game, players)


def _one_against(one: Bot, others: Bot, game: Game, players: int) -> LineUp:
    """Where all seats are on one side there is nobody to play against, so the one bot takes them all."""
    return LineUp([one] if game.layout(players).one_side else [one, *[others] * (players - 1)])
