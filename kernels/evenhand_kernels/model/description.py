"""What a game says of itself: its title, names, options, cards and columns. A stored run has only this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from evenhand_kernels.core.contract import About
from evenhand_kernels.core.names import words_of
from evenhand_kernels.core.options import Option, Value, loosely, players_in
from evenhand_kernels.errors import InputError, suggestion
from evenhand_kernels.language.sheets import Cells, Deck, cells_with
from evenhand_kernels.model.layout import CAP, SHARED, Layout, is_a_stored_name


class DeclaredSheet(NamedTuple):
    """A sheet that a game's own file reads into cards of its own class."""

    name: str
    deck: Deck  # as the file read it
    cells: Cells  # as they are now
    labels: Mapping[str, str]  # each card's name among those of all sheets

    def cells_with(self, values: Mapping[str, Value]) -> Cells:
        return cells_with(self.deck.card_class, self.cells, self.labels, values)


@dataclass(frozen=True, eq=False, kw_only=True)
class Description:
    id: str
    path: Path | None = None  # of a designer's own game
    about: About
    options: Mapping[str, Option]  # by flat name, `players` first
    counters: Mapping[str, str]  # each one's words, by name
    seat_counters: Sequence[str] = ()  # those that are the sum of the players' own
    tallies: Mapping[str, str]
    marks_rounds: bool
    strategies: Sequence[str] = ()  # its own quick bots
    warnings: Sequence[str] = ()
    unmet_need: str = ""  # what it lacks, if search and the learned bot cannot play it

    cards: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)  # in the order of their numbers
    cards_as_written: Sequence[str] = ()  # in the designer's order
    card_columns: Mapping[str, Option] = field(default_factory=dict)  # by field; `deck` is the count
    card_verbs: Sequence[str] = ()  # of the choices that may be of cards
    tells_cards: bool = False  # whether it can say which card a move takes
    decks: Sequence[str] = ()  # the names of those that it deals. Each is a group of options
    sheets: Sequence[Cells] = ()  # the card lists that can be replaced
    declared_sheets: Sequence[DeclaredSheet] = ()
    deck_flags: tuple[str, ...] = ()  # how a command names those card lists

    @property
    def target(self) -> str:
        """How a command names it."""
        return str(self.path or self.id)

    @property
    def quick_bots(self) -> list[str]:
        """Its usual bots that neither search nor learn, the weakest first."""
        return ["random", "heuristic"] if "heuristic" in self.strategies else ["random", *self.strategies[:1]]

    @property
    def player_counts(self) -> range:
        low, high = self.options["players"].between or (0, 0)
        return range(low, high + 1)

    @property
    def listed_cards(self) -> Sequence[str]:
        """Those that are in no sheet."""
        return self.cards_as_written[sum(map(len, self.sheets)) :]

    @property
    def ends(self) -> dict[str, str]:
        """Each end reason's words, by name. The driver can cap any game."""
        ends = words_of(self.about.ends)
        return ends | {CAP: ends.get(CAP, "it was stopped at the limit on its length")}

    @property
    def tie_breaks(self) -> dict[str, str]:
        """Each tie-break step's words, by name, and last `shared`."""
        return words_of(self.about.tie_breaks) | {SHARED: "the win is shared"}

    @property
    def kinds(self) -> dict[str, str]:
        """The words for each kind of action, by name."""
        return words_of(self.about.kinds)

    def option_named(self, name: str) -> Option:
        """The option that a designer means, whatever the case."""
        alike = [name] if name in self.options else self._loose_names.get(loosely(name), [])
        if len(alike) > 1:
            raise InputError(f"'{name}' could mean {' or '.join(alike)}. Write one of those exactly.")
        if alike:
            return self.options[alike[0]]
        if group := [each for each in self.options if each.startswith(f"{name}.")]:
            raise InputError(f"'{name}' is a group of options. Set one of its members, such as {group[0]}.")
        raise InputError(f"{self.about.title} has no option '{name}'. {suggestion(name, self.options)}")

    @cached_property
    def _loose_names(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.options:
            found.setdefault(loosely(name), []).append(name)
        return found

    def resolve(self, changes: Mapping[str, object]) -> dict[str, Value]:
        """Every option's value, with these changes to the defaults."""
        named = [(self.option_named(name), given) for name, given in changes.items()]
        changed = {each.name: each.read(given) for each, given in named}
        players = changed.get("players", self.options["players"].default)
        assert isinstance(players, int)
        return {name: changed.get(name, each.default_for(players)) for name, each in self.options.items()}

    def changes_in(self, values: Mapping[str, Value]) -> dict[str, Value]:
        """Those of its options that these values take away from their defaults."""
        players = players_in(values)
        defaults = {name: each.default_for(players) for name, each in self.options.items() if name in values}
        return {name: values[name] for name, default in defaults.items() if values[name] != default}

    def check_names(self) -> None:
        for each in self.options.values():
            for players in self.player_counts:
                each.read(each.default_for(players))
        for name in [*self.counters, *self.tallies]:
            if is_a_stored_name(name, [*self.tallies, *["deck"] * bool(self.decks)]):
                raise InputError(f"'{name}' is a name that stored results use. Give the counter or tally another.")
        if SHARED in list(self.about.tie_breaks):
            raise InputError(f"'{SHARED}' is what remains when no tie-break settles a tie. Take it out of tie_breaks.")
        if self.about.cooperative and len(self.about.teams) > 0:
            raise InputError("a co-operative game is one side, and so cannot have teams.")

    def layout(self, players: int, bots: tuple[str, ...] = ()) -> Layout:
        one_side = self.about.cooperative or players == 1
        return Layout(
            players=players,
            ends=tuple(self.ends),
            tie_breaks=tuple(self.tie_breaks),
            roles=tuple(self.about.roles),
            teams=() if one_side else tuple(self.about.teams),
            bots=bots,
            counters=tuple(self.counters),
            tallies=tuple(self.tallies),
            cards=tuple(self.cards),
            low_score_wins=self.about.low_score_wins,
            marks_rounds=self.marks_rounds,
            one_side=one_side,
            has_turn_order=True,
            decks=tuple(self.decks),
            seat_counters=tuple(self.seat_counters),
        )
