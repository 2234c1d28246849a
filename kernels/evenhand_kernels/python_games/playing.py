"""Plays a game in the language as the plain Python that it is, with the luck and the bots of compiled play."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from evenhand_kernels.bots.line_up import RANDOM, Bot, kind_name
from evenhand_kernels.core.mistakes import HUGE_NUMBER, RulesMistake
from evenhand_kernels.core.options import players_in
from evenhand_kernels.core.toolkit.actions import best_action
from evenhand_kernels.core.toolkit.chance import below
from evenhand_kernels.engine.driver import count_lead_changes, settle_tie_break
from evenhand_kernels.engine.loop import MAX_DECISIONS, end_capped, seed_stream
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.turn_order import ROUNDS_WATCHED, Opening, note_mover, turn_order
from evenhand_kernels.language.cards import Card
from evenhand_kernels.language.decks import DeckList
from evenhand_kernels.language.definition import PLAYED_OUT
from evenhand_kernels.language.game import update_seats, whole
from evenhand_kernels.language.referee import Decision, GameOver, Referee, Stream
from evenhand_kernels.model.layout import CAP
from evenhand_kernels.python_games.game import PythonGame


class Capped(GameOver):
    pass


class PlainGames:
    """One game with its options, its line-up and a seed."""

    def __init__(self, match: Match) -> None:
        assert isinstance(match.game, PythonGame)
        self.game = game = match.game
        self.options, self.line_up, self.seed = match.options, match.line_up, match.seed
        self.kinds = game.definition.kinds(match.options)
        self.numbers = {id(kind): number for number, kind in enumerate(self.kinds)}
        self.secrets = game.definition.secrets(game.definition.game_class, game.definition.player_class)
        self.tally_of = {verb: number for number, verb in enumerate(game.tallied_verbs)}

    def start(
        self, game_index: int, referee_class: type[Referee] = Referee, script: Sequence[int] | None = None
    ) -> "PlainGame":
        """With a `script`, those moves are made, and the bots are not asked."""
        return PlainGame(self, game_index, referee_class, script)


class PlainGame:
    def __init__(
        self, games: PlainGames, index: int, referee_class: type[Referee], script: Sequence[int] | None
    ) -> None:
        self.games, self.index, self.script = games, index, script
        self.referee = referee_class(self._decide)
        self.moves: list[int] = []
        self.before_each_move: Callable[[Decision], object] = lambda decision: None
        self.players = players_in(games.options)
        self.tallies = [0] * (len(games.tally_of) * self.players * len(games.kinds))
        self._opening = Opening()
        self._streams: list[Any] = [Stream() for _ in range(self.players + 1)]
        for number, stream in enumerate(self._streams):
            seed_stream(stream, games.seed, index, number)

    @property
    def luck(self) -> int:
        """How far the game's own stream has been read."""
        return int(self._streams[0]._position)

    def play(self) -> dict[str, int]:
        """Gives the game's row, by the names of the state's fields."""
        games, referee = self.games, self.referee
        game = games.game.definition.new_game(games.options, games.kinds, referee)
        referee.chance, standing = self._streams[0], referee.standing
        referee.happened("start")
        try:
            game.play()
            game.end(PLAYED_OUT)
        except Capped:
            update_seats(game)
            end_capped(standing, standing, list(games.game.ends).index(CAP), games.game.about.cooperative)
        except GameOver:
            pass
        finally:
            referee.chance = None
        referee.happened("end")
        settle_tie_break(standing, standing, len(games.game.tie_breaks) - 1)
        row = dict(self._row(game))
        if not all(-(1 << 31) <= each < 1 << 31 for each in row.values()):
            raise RulesMistake(HUGE_NUMBER)
        return row

    def _row(self, game: Any) -> Iterator[tuple[str, int]]:
        standing, leaders = self.referee.standing, [0, *self.referee.leaders]
        yield from ((name, getattr(standing, name)) for name in ("_end", "_tied", "_tie_break", "winners"))
        for stem in ("score", "role", "team", "deck"):
            yield from ((f"{stem}_{seat}", each) for seat, each in enumerate(getattr(standing, stem), 1))
        first_seat = (game._starter or game.first_player).seat
        yield "first_seat", first_seat
        yield "turn_order", turn_order(self._opening, self.players, first_seat, self.games.game.names_starter)
        yield "turns", whole(game.turns, "`turns`")
        yield "rounds", standing.rounds if self.games.game.marks_rounds else whole(game.rounds, "`rounds`")
        yield "lead_changes", count_lead_changes(leaders, standing.rounds)
        yield "halfway_leader", leaders[standing.rounds // 2]
        for name in self.games.game.counters:
            owners = [game] if hasattr(type(game), name) else self.referee.seats
            counts = [whole(getattr(each, name), f"The counter `{name}`") for each in owners]
            if name in self.games.game.seat_counters:
                yield from ((f"{name}_{seat}", count) for seat, count in enumerate(counts, 1))
            yield name, sum(counts)

    def _decide(self, decision: Decision) -> int:
        self.before_each_move(decision)
        self._check_secrets()
        made, seat = len(self.moves), decision.player.seat if decision.player else 0
        self._note_mover(decision)
        if made == MAX_DECISIONS:
            raise Capped
        if self.script is None:
            move = self._choice(self.games.line_up.bot_at(seat, self.index), decision, self._streams[seat + 1])
        elif made < len(self.script) and self.script[made] < decision.moves:
            move = self.script[made]
        else:
            raise ScriptEnded
        self.moves.append(move)
        if (tally := self.games.tally_of.get(decision.verb)) is not None:
            for card in taken_by(decision, move):
                if isinstance(card, Card) and (kind := self.games.numbers.get(id(card.kind))) is not None:
                    self.tallies[(tally * self.players + seat) * len(self.games.kinds) + kind] += 1
        return move

    def _note_mover(self, decision: Decision) -> None:
        turn = self.referee.standing.turns
        if turn < ROUNDS_WATCHED * self.players and decision.player and not self.referee.all_are_choosing:
            note_mover(self._opening, turn, decision.player.seat)

    def _check_secrets(self) -> None:
        for name, secret in self.games.secrets.items():
            for owner in (self.referee.game, *self.referee.seats):
                if getattr(type(owner), name, None) is secret and not secret.allows(value := getattr(owner, name)):
                    raise RulesMistake(
                        f"The secret `{name}` is {value!r}, which is not among its values. Add that to `secret(...)`."
                    )

    def _choice(self, bot: Bot, decision: Decision, luck: Any) -> int:
        """Luck is drawn just as the compiled bots draw it."""
        if bot == Bot(RANDOM):
            return below(luck, decision.moves)
        moves: Any = range(decision.moves)
        if bot.without:
            moves = [
                move for move in moves if bot.without not in map(kind_name, self._kinds_of(decision, move))
            ] or moves
        if len(moves) == 1 or bot.name == RANDOM:
            return int(moves[below(luck, len(moves)) if len(moves) > 1 else 0])
        referee = self.referee
        chance, referee.chance = referee.chance, None  # a strategy must not use up the game's luck
        try:
            return best_action(getattr(referee.game, bot.name), decision, moves, luck, rating_of)
        finally:
            referee.chance = chance

    def _kinds_of(self, decision: Decision, move: int) -> Iterator[str]:
        yield decision.verb if move < len(decision.options) else str(decision.or_else)
        for each in map(card_taken, taken_by(decision, move)):
            if isinstance(each, str):
                yield each
            elif isinstance(each, Card) and id(each.kind) in self.games.numbers:
                yield self.games.game.definition.card_names[self.games.numbers[id(each.kind)]]


class ScriptEnded(RulesMistake):
    def __init__(self) -> None:
        super().__init__("The game goes differently as plain Python than compiled.")


def taken_by(decision: Decision, move: int) -> Sequence[Any]:
    option = decision.options[move : move + 1]
    return option[0] if decision.several else option


def card_taken(option: Any) -> Any:
    """A tuple stands for its first card, if it has one. Any later one is only its target."""
    if not isinstance(option, tuple) or isinstance(option, DeckList):
        return option
    return next((each for each in option if isinstance(each, Card)), option)


def rating_of(strategy: Any, decision: Decision, move: int) -> float:
    if move == len(decision.options):
        return 0
    rating = strategy(decision.player, decision.verb, decision.options[move]) or 0
    if not hasattr(rating, "__float__"):
        raise RulesMistake(f"The strategy `{strategy.__name__}` gave {rating!r}, and must give a number.")
    return rating
