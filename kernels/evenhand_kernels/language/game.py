"""The game and its players."""

import collections
from collections.abc import Callable, Iterable, Mapping, MutableSequence, Sequence
from typing import Any, NoReturn, TypeVar

from evenhand_kernels.core.contract import MAX_ACTIONS
from evenhand_kernels.core.mistakes import RulesMistake
from evenhand_kernels.core.toolkit import outcome as toolkit
from evenhand_kernels.core.toolkit.chance import below, shuffle
from evenhand_kernels.core.toolkit.sets import members
from evenhand_kernels.language import outcome
from evenhand_kernels.language.cards import Pile, SeenBy, check_seen_by, likeness, several
from evenhand_kernels.language.decks import DeckList
from evenhand_kernels.language.referee import QUIET_ROUNDS, Decision, GameOver, Referee
from evenhand_kernels.language.sets import in_order

Item = TypeVar("Item")
MOST_IN_A_GROUP = 62
NO_OPTIONS = "There is nothing to choose from. Ask only when there is, or give `or_else`."
TOO_MANY_OPTIONS = f"There are more than {MAX_ACTIONS:,} options. Split the choice into two."
TOO_MANY_TO_GROUP = f"`choose_several` takes at most {MOST_IN_A_GROUP} things. Choose them one at a time."


class Counts(collections.Counter[Any]):
    """A whole number for each word, which is 0 at first."""


class Player:
    """One seat. Each has its own copy of every pile, list and number that its class declares."""

    seat: int  # from 0
    score: int = 0
    role: Any = None
    team: Any = None
    _referee: Referee

    def choose(self, options: Iterable[Item], verb: str, or_else: str | None = None) -> Any:
        """One of the options, as this player's bot decides. With `or_else`, that too is a choice, and gives None."""
        distinct = list({likeness(each): each for each in _in_order(options)}.values())
        return self._ask(Decision(self, verb, distinct, or_else))

    def choose_several(self, cards: Iterable[Item], verb: str, between: tuple[int, int]) -> list[Item]:
        """From `between[0]` to `between[1]` of the cards, in one move."""
        if not isinstance(between, tuple | list) or len(between) != 2:
            raise RulesMistake("`between` takes the fewest and the most. For exactly two, write `between=(2, 2)`.")
        if not (groups := _groups(_in_order(cards), *between)):
            raise RulesMistake(f"There is no way to choose from {between[0]} to {between[1]} of these. Ask for fewer.")
        chosen: list[Item] = self._ask(Decision(self, verb, groups, several=True))
        return chosen

    def look_at(self, cards: Iterable[Item]) -> list[Item]:
        """This player knows these cards, or these players' roles, until it loses track of them."""
        seen = list(several(cards))
        self._referee.happened("look", self, seen)
        return seen

    def _ask(self, decision: Decision) -> Any:
        if not 0 < decision.moves <= MAX_ACTIONS:
            raise RulesMistake(TOO_MANY_OPTIONS if decision.moves else NO_OPTIONS)
        return self._referee.ask(decision)

    def __repr__(self) -> str:
        return f"seat {self.seat + 1}"


class Game:
    """A game's options, piles and rules. `play` runs from the set-up to the end."""

    title: str = ""
    credit: str = ""
    assumptions: Sequence[str] = ()
    low_score_wins: bool = False
    cooperative: bool = False

    players: Any
    first_player: Any
    turns: int = 0
    rounds: int = 0
    _starter: Any = None  # the first player when the first turn ended, since the rules may pass that marker on
    _referee: Referee

    def play(self) -> None:
        raise NotImplementedError

    def score_of(self, player: Any) -> int:
        """Replace this where the score follows from the position, or would give a secret away."""
        score: int = player.score
        return score

    def team_of(self, player: Any) -> Any:
        """Replace this where the team follows from a secret role."""
        return player.team

    def roll(self, sides: int) -> int:
        if sides < 1:
            raise RulesMistake(f"A die cannot have {sides} sides.")
        shown = self._referee.loaded_roll(sides) or below(self._referee.luck(), sides) + 1
        self._referee.happened("roll", shown)
        return shown

    def pick(self, items: Iterable[Item]) -> Item:
        """One of the items, at random."""
        if not (listed := _in_order(items)):
            raise RulesMistake("There is nothing to pick from.")
        picked: Item = listed[below(self._referee.luck(), len(listed))]
        return picked

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Put a list in a random order."""
        if isinstance(items, Pile):
            items.shuffle()
        elif isinstance(items, MutableSequence):
            shuffle(self._referee.luck(), items)  # type: ignore[arg-type]
        else:
            raise RulesMistake(f"Only a list or a pile can be shuffled, and {items!r} is not one. Use `list(...)`.")

    def deal_decks(self) -> list[DeckList]:
        """One of the game's decks for each seat, at random. Two seats may get the same."""
        referee = self._referee
        numbers = referee.pairings.deal(referee.luck(), len(referee.seats))
        referee.standing.deck[: len(numbers)] = [number + 1 for number in numbers]
        builds = (referee.pairings.builds[number] for number in numbers)
        decks = [DeckList((referee.kinds[card] for card in cards), name) for name, cards in builds]
        for player, deck in zip(referee.seats, decks, strict=True):
            referee.happened("deck", player, deck)
        return decks

    def may_hold(self, deck: DeckList, card: Any) -> bool:
        """Replace this to say what a deck may hold that is built from this list."""
        return True

    def around(self, player: Any) -> list[Any]:
        """All the players in turn, starting with this one."""
        place = self.players.index(player)
        return [*self.players[place:], *self.players[:place]]

    def others(self, player: Any) -> list[Any]:
        return self.around(player)[1:]

    def deal_roles(self, roles: Iterable[Any], seen_by: SeenBy = "all") -> None:
        check_seen_by(seen_by)
        self._referee.roles_seen_by = seen_by
        shuffled = _in_order(roles)
        shuffle(self._referee.luck(), shuffled)  # type: ignore[arg-type]
        for player, role in zip(self.players, shuffled, strict=False):
            player.role = role

    def all_choose(self, options: Callable[[Any], Iterable[Any]], verb: str, or_else: str | None = None) -> list[Any]:
        """Each player chooses from `options(player)`, and none sees another's choice first. Gives them by seat.

        A player with no options is not asked, and gets None.
        """
        if not callable(options):
            raise RulesMistake("`all_choose` takes a function, such as `lambda player: player.hand`.")
        chosen = []
        self._referee.all_are_choosing = True
        for player in self._referee.seats:
            own = _in_order(options(player)) if player in self.players else []
            chosen.append(player.choose(own, verb, or_else) if own else None)
        self._referee.all_are_choosing = False
        return chosen

    def note(self, text: object, public: bool = False) -> None:
        """Add a line to the replay. It might tell a secret, so one who plays a seat sees it only if it is `public`."""
        self._referee.happened("note", text, public)

    def end_turn(self) -> None:
        self.turns += 1
        self._referee.standing.turns += 1
        self._starter = self._starter or self.first_player
        self._referee.happened("turn")

    def end_round(self) -> None:
        referee = self._referee
        self.rounds += 1
        update_scores(self)
        toolkit.end_round(referee.standing, referee.standing)
        referee.leaders.append(referee.standing._round_leaders & 15)
        referee.happened("round")
        referee.quiet_rounds += 1
        if referee.quiet_rounds == QUIET_ROUNDS:
            referee.ask(Decision(None, "", [None]))

    def play_on(self, tie_break: str) -> bool:
        """Whether the lead is shared, so that the game goes on. The report counts that as a tie, settled by this."""
        update_scores(self)
        standing = self._referee.standing
        toolkit.play_on(standing, standing, self._referee.number("tie_breaks", tie_break))
        return outcome.lead_is_shared(standing, standing)

    def end(
        self,
        reason: str,
        winners: Iterable[Any] | None = None,
        tie_breaks: Mapping[str, Callable[[Any], Any]] | None = None,
    ) -> NoReturn:
        """End the game at once. The best score wins, unless the winners are named; there may be none."""
        referee, standing = self._referee, self._referee.standing
        if isinstance(winners, Player):
            raise RulesMistake("The winners are a list of players. For one, write `winners=[player]`.")
        update_seats(self)
        named = outcome.leaders_among(standing, standing, _seats(self.players)) if winners is None else _seats(winners)
        outcome.name_winners(standing, standing, referee.number("ends", reason), named)
        for step, key in (tie_breaks or {}).items():
            if outcome.is_tied(standing, standing):
                keys = {seat: key(referee.seats[seat]) for seat in members(standing.winners)}
                referee.happened("tie-break", step, keys)
                best = [referee.seats[seat] for seat in highest(keys, keys.__getitem__)]
                outcome.keep_winners(standing, standing, referee.number("tie_breaks", step), _seats(best))
        raise GameOver(reason)


def highest(items: Iterable[Item], key: Callable[[Item], Any]) -> list[Item]:
    """All the items that share the highest key."""
    keyed = [(key(item), item) for item in items]
    if not keyed:
        raise RulesMistake("`highest` needs at least one item.")
    top = max(value for value, _ in keyed)
    return [item for value, item in keyed if value == top]


def update_scores(game: Game) -> None:
    referee, standing = game._referee, game._referee.standing
    for player in referee.seats:
        standing.score[player.seat] = whole(game.score_of(player), f"The score of {player}")
        if referee.outline.teams:
            standing.team[player.seat] = referee.number("teams", game.team_of(player))
    if standing._has_teams:
        outcome.add_up_teams(standing, standing)


def update_seats(game: Game) -> None:
    update_scores(game)
    referee = game._referee
    for player in referee.seats if referee.outline.roles else ():
        referee.standing.role[player.seat] = referee.number("roles", player.role)


def whole(number: Any, what: str) -> int:
    if not hasattr(number, "__int__") or number % 1 != 0:
        raise RulesMistake(f"{what} is {number!r}, and must be a whole number. Divide with `//`, or count in halves.")
    return int(number)


def _seats(players: Iterable[Player]) -> int:
    return sum({1 << player.seat for player in players})


def _in_order(items: Iterable[Any]) -> list[Any]:
    return list(several(in_order(items)))


def _groups(items: list[Any], fewest: int, most: int) -> list[list[Any]]:
    """Each different group once. Of things that are alike, a group takes the last."""
    if len(items) > MOST_IN_A_GROUP:
        raise RulesMistake(TOO_MANY_TO_GROUP)
    groups: list[tuple[int, ...]] = [()]
    later: dict[Any, int] = {}
    alike = [likeness(each) for each in items]
    for place in reversed(range(len(items))):
        needed = later.get(alike[place])
        groups += [(place, *group) for group in groups if len(group) < most and (needed is None or needed in group)]
        groups = [group for group in groups if len(group) + place >= fewest]
        later[alike[place]] = place
        if len(groups) > MAX_ACTIONS:
            raise RulesMistake(TOO_MANY_OPTIONS)
    if most <= 2:  # the order in which compiled code can number them without a list
        groups.sort(key=lambda group: (len(group), len({alike[place] for place in group}), group))
    return [[items[place] for place in group] for group in groups if fewest <= len(group) <= most]
