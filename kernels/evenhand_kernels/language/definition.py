"""What a game's classes declare, with one list of cards, and how a new game is made from them."""

import ast
import copy
import inspect
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from types import FunctionType
from typing import Any

from evenhand_kernels.core.annotations import signature_of
from evenhand_kernels.core.contract import MAX_CARDS, MAX_SEATS
from evenhand_kernels.core.options import Option, Value, players_in
from evenhand_kernels.core.wording import unread_words
from evenhand_kernels.errors import InputError
from evenhand_kernels.language import declarations
from evenhand_kernels.language.cards import MUTABLE, Card, fields_of, piles_in
from evenhand_kernels.language.data import Describer
from evenhand_kernels.language.decks import PAIRINGS, Build, DeckList, DeckLists, Pairings
from evenhand_kernels.language.declarations import Seats, Secret, Setting, declared
from evenhand_kernels.language.game import Game, Player
from evenhand_kernels.language.referee import NUMBERED, OTHER, Outline, Referee, Standing, current_referee
from evenhand_kernels.language.row_order import RowOrder
from evenhand_kernels.language.sheet_uses import SheetUses
from evenhand_kernels.language.sheets import (
    NAME,
    Cells,
    Deck,
    are_alike,
    cells_with,
    column_options,
    fields_from,
    kind_from,
)
from evenhand_kernels.language.source import Source
from evenhand_kernels.language.words import CHOICES, WordFlow, argument, name_of

PLAYED_OUT = "the game was played out"  # the end of a `play` that returns
BUILT_IN_BOTS = ("random", "learned", "search")
FIXED_SHEET = (
    "its file uses the sheet as it loads, and so must be loaded again to change the cards. Name the game by its file, "
    "or work out all that follows from the sheet in `play` or `__init__`, from `self.cards`."
)


class Definition:
    def __init__(self, game_class: type[Game], sources: Sequence[Source], sheets: Sequence[Cells] = ()) -> None:
        """`sheets` take the place of the cells that the file has read."""
        self.game_class, self.sources = game_class, sources
        self._own_modules = {source.names.get("__name__", "") for source in sources}
        seats = getattr(game_class, "players", None)
        if not isinstance(seats, Seats) or not issubclass(seats.player_class, Player):
            raise InputError(f"{game_class.__name__} needs `players = seats(YourPlayerClass, 3, between=(2, 4))`.")
        if game_class.play is Game.play:
            raise InputError(f"{game_class.__name__} needs `def play(self):`, which runs a game from start to end.")
        low, high = seats.option.between or (0, 0)
        if not 1 <= low <= high <= MAX_SEATS:
            raise InputError(f"a game has 1 to {MAX_SEATS} players, and this has {low} to {high}.")
        self.seats, self.player_class = seats, seats.player_class
        cards = [(name, card) for name, value in self._constants() for card in _cards_in(value)]
        decks = _decks_among(list(self._constants()), cards)
        self.decks, self.sheet_names = list(decks.values()), list(decks)
        self.sheets = list(sheets) or [deck.cells for deck in self.decks]
        from_sheets = {id(kind) for deck in self.decks for kind in deck.kinds}
        self.listed = list({id(card): card for _, card in cards if id(card) not in from_sheets}.values())
        self.names_as_written = _distinct([*(name for each in self.sheets for name in each), *map(_name, self.listed)])
        names = iter(self.names_as_written)
        self.labels = [{card: next(names) for card in sheet} for sheet in self.sheets]  # unlike those of other sheets
        self.is_fixed: list[bool] = []  # for each sheet: whether other cells need the file to be loaded again
        self.card_names: list[str] = []  # by each kind's number
        for deck, sheet, labels in zip(self.decks, self.sheets, self.labels, strict=True):
            uses = SheetUses(sources, game_class, self.player_class, deck)
            self.is_fixed.append(self._is_copied(deck) or not uses.is_only_a_field())
            names_differ = not any(NAME in row for row in sheet.values())
            is_sorted = not self.is_fixed[-1] and RowOrder(uses, names_differ).is_ignored()
            self.card_names += [labels[card] for card in (_by_name(sheet) if is_sorted else sheet)]
        self.card_names += names
        self._check_declarations()
        if len(self.card_names) > MAX_CARDS:
            raise InputError(f"a game takes up to {MAX_CARDS} kinds of card, and this has {len(self.card_names)}.")

    @property
    def title(self) -> str:
        return self.game_class.title or re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", self.game_class.__name__)

    @property
    def summary(self) -> str:
        return " ".join((inspect.cleandoc(self.game_class.__doc__ or "").split("\n\n")[0]).split())

    @cached_property
    def counters(self) -> dict[str, str]:
        """A counter of the players' is stored as their sum."""
        owners = (self.game_class, self.player_class)
        return {name: each.words for owner in owners for name, each in declared(owner, declarations.Counter).items()}

    @cached_property
    def seat_counters(self) -> list[str]:
        """Those of the players', unless the name of a seat's column is another counter's."""
        own = (name for name in self.counters if not hasattr(self.game_class, name))
        return [name for name in own if not any(re.fullmatch(rf"{name}_\d", other) for other in self.counters)]

    @cached_property
    def strategies(self) -> dict[str, FunctionType]:
        found = declared(self.game_class, FunctionType)
        return {name: method for name, method in found.items() if vars(method).get("is_strategy")}

    @cached_property
    def deck_lists(self) -> DeckLists | None:
        return next(iter(declared(self.game_class, DeckLists).values()), None)

    @cached_property
    def dealt_decks(self) -> tuple[str, ...]:
        """Their names, if the rules deal them."""
        return self.deck_lists.names if self.deck_lists and self._deals_decks else ()

    @cached_property
    def face_down_lists(self) -> set[str]:
        """The names of the lists that are shuffled and drawn from."""
        drawn = (call.func for call in self.flow.calls("pop", "popleft"))
        shuffled = set(map(name_of, self.flow.arguments(["shuffle"], 0, "items")))
        return shuffled.intersection(name_of(each.value) for each in drawn if isinstance(each, ast.Attribute))

    @cached_property
    def options(self) -> dict[str, Option]:
        """Every option by its flat name: `players`, the game's own, and then each cell of each sheet."""
        settings = self._settings
        found = [
            self.seats.option,
            *(replace(each, field=name) for name in settings for each in settings[name].options),
        ]
        for deck, sheet, labels in zip(self.decks, self.sheets, self.labels, strict=True):
            for name, column in column_options(deck.card_class, sheet).items():
                found += [replace(column, member=labels[card], default=row[name]) for card, row in sheet.items()]
        return {each.name: each for each in found}

    @property
    def _settings(self) -> dict[str, Setting]:
        return declared(self.game_class, Setting) | declared(self.player_class, Setting)

    @cached_property
    def flow(self) -> WordFlow:
        rows = [(deck, row) for deck, sheet in zip(self.decks, self.sheets, strict=True) for row in sheet.values()]
        lists = {
            name: each.value_from([each.options[0].default]) for name, each in self._settings.items() if each.in_words
        }
        known = [
            *self._constants(),
            *(each for deck, row in rows for each in fields_from(deck.card_class, row).items()),
            *(each for card in self.listed for each in fields_of(card).items()),
            *(each for card in self.listed for each in declared(type(card), str).items()),
            *(
                (each.field, [lists.get(each.field, each.default), *each.choices, each.member])
                for each in self.options.values()
                if each.place is not None or each.member is None
            ),
            *((each.field, OTHER) for each in self.options.values() if each.takes is str and each.member is None),
            *((name, each.values) for name, each in self.secrets(self.game_class, self.player_class).items()),
            ("name", [name for sheet in self.sheets for name in sheet]),
            ("name", self.deck_lists and self.deck_lists.names),
        ]
        return WordFlow(self.sources, known)

    @cached_property
    def outline(self) -> Outline:
        flow = self.flow
        plays = [node for _, node in flow.nodes if isinstance(node, ast.FunctionDef) and node.name == "play"]
        ends = flow.words(*flow.arguments(["end"], 0, "reason")) + [PLAYED_OUT] * (
            not plays or not all(map(_ends, plays))
        )
        steps = [*flow.arguments(["play_on"], 0, "tie_break"), *flow.arguments(["end"], 2, "tie_breaks")]
        roles, teams = flow.given_to("role"), [*flow.given_to("team"), *flow.given_to("team_of")]
        return Outline(tuple(dict.fromkeys(ends)), tuple(flow.words(*steps)), self._sides(roles), self._sides(teams))

    @cached_property
    def verbs(self) -> list[str]:
        return self.flow.words(*self.flow.arguments(CHOICES, 1, "verb"))

    @cached_property
    def card_verbs(self) -> list[str]:
        """The verbs of the choices that may be of cards, as far as the text shows."""
        calls = [call for call in self.flow.calls(*CHOICES) if self.card_names and not self._offers_no_cards(call)]
        return self.flow.words(*filter(None, (argument(call, 1, "verb") for call in calls)))

    @cached_property
    def kinds_of_move(self) -> list[str]:
        """What a bot can do without, besides a card: a verb, an `or_else`, or a word that is an option."""
        flow = self.flow
        offered = (
            each.body if isinstance(each, ast.Lambda) else each for each in flow.arguments(CHOICES, 0, "options")
        )
        found = [*self.verbs, *flow.words(*flow.arguments(CHOICES, 2, "or_else"), *offered)]
        return [word for word in dict.fromkeys(found) if word and word != OTHER]

    @cached_property
    def marks_rounds(self) -> bool:
        return any(name_of(node) == "end_round" for _, node in self.flow.nodes)

    @cached_property
    def names_starter(self) -> bool:
        return any(name_of(node) == "first_player" for _, node in self.flow.nodes)

    @cached_property
    def hides_something(self) -> bool:
        words = {
            getattr(node, "value", None) if isinstance(node, ast.Constant) else name_of(node)
            for _, node in self.flow.nodes
        }
        return bool(words & {"owner", "nobody", "all_choose", "secret"} or self.face_down_lists)

    @cached_property
    def hides_roles(self) -> bool:
        calls = (node for _, node in self.flow.nodes if isinstance(node, ast.Call))
        return any(name_of(each.func) == "deal_roles" and len(each.args + each.keywords) > 1 for each in calls)

    @property
    def line(self) -> int:
        """Of the game's class."""
        classes = (node for _, node in self.flow.nodes if isinstance(node, ast.ClassDef))
        return next((node.lineno for node in classes if node.name == self.game_class.__name__), 1)

    @property
    def data(self) -> list[str]:
        """What the file worked out as it loaded, as from another file that it read."""
        unread = unread_words([node for source in self.sources for node in ast.walk(source.syntax)])
        describe = Describer(self._own_modules)
        return [f"{name}={describe(value)}" for name, value in self._constants() if name not in unread]

    def __getstate__(self) -> dict[str, Any]:
        """For another process, which plays the game but does not read it again."""
        needed = declared(Definition, cached_property)
        return vars(self) | {name: getattr(self, name) for name in needed} | {"sources": (), "flow": None}

    @staticmethod
    def secrets(*owners: type) -> dict[str, Secret]:
        return {name: each for owner in owners for name, each in declared(owner, Secret).items()}

    def kinds(self, values: Mapping[str, Value]) -> list[Card]:
        """Every kind of card, with these values of the options, in the order of `card_names`."""
        kinds = list[Card]()
        for number, deck in enumerate(self.decks):
            now = cells_with(deck.card_class, self.sheets[number], self.labels[number], values)
            if are_alike(now, deck.cells):
                kinds += deck.kinds
            elif self.is_fixed[number]:
                raise ValueError(FIXED_SHEET)
            else:
                kinds += (kind_from(deck.card_class, name, cells) for name, cells in now.items())
        by_name = dict(zip(self.names_as_written, [*kinds, *self.listed], strict=True))
        for name, kind in by_name.items():
            vars(kind)["_label"] = name
        return [by_name[name] for name in self.card_names]

    def cards_of(self, sheet: Deck) -> Iterator[int]:
        """The numbers of its kinds."""
        labels = next(labels for deck, labels in zip(self.decks, self.labels, strict=True) if deck is sheet)
        return map(self.card_names.index, labels.values())

    def listed_decks(self, values: Mapping[str, Value]) -> list[Build]:
        """The cards of each are in the order of `card_names`."""
        builds = []
        for name in self.deck_lists.names if self.deck_lists else ():
            counts = [int(str(values.get(f"{name}.{card}", 0))) for card in self.card_names]
            builds.append(Build(name, tuple(card for card, copies in enumerate(counts) for _ in range(copies))))
            if not builds[-1].cards:
                raise ValueError(f"the deck {name} has no cards.")
        return builds

    def new_game(self, values: Mapping[str, Value], kinds: Sequence[Card], referee: Referee) -> Game:
        """A game as it stands before `play`."""
        current_referee.set(referee)
        players = players_in(values)
        referee.outline, together = self.outline, self.game_class.cooperative
        referee.standing = Standing(
            players, -1 if self.game_class.low_score_wins else 1, together or bool(self.outline.teams)
        )
        referee.kinds, referee.pairings = kinds, Pairings.among(values, self.listed_decks(values))
        self._check_copies(referee.pairings.builds if PAIRINGS not in values else (), kinds)
        game = referee.game = self._new(self.game_class, values, kinds, referee)
        game.players = [self._new(self.player_class, values, kinds, referee) for _ in range(players)]
        game.first_player, referee.seats = game.players[0], list(game.players)
        for seat, player in enumerate(game.players):
            player.seat = seat
            player.__init__()
        game.__init__()
        return game  # type: ignore[no-any-return]

    def game_before_play(self, values: Mapping[str, Value], kinds: Sequence[Card] | None = None) -> Game:
        """One that will not be played."""
        return self.new_game(values, self.kinds(values) if kinds is None else kinds, Referee(lambda decision: 0))

    def data_at_the_start(self, values: Mapping[str, Value]) -> object:
        """What `__init__` works out, which may come from anywhere."""
        if self.game_class.__init__ is self.player_class.__init__ is object.__init__:
            return None
        game, describe = self.game_before_play(values), Describer(self._own_modules)
        return [describe(vars(each)) for each in (game, *game._referee.seats)]

    def _new(self, owner: type, values: Mapping[str, Value], kinds: Sequence[Card], referee: Referee) -> Any:
        made: Any = object.__new__(owner)
        made._referee = referee
        for name, value in self._fields[owner].items():
            if isinstance(value, Deck):
                number = next(place for place, deck in enumerate(self.decks) if deck is value)
                start = sum(map(len, self.sheets[:number]))
                value = list(value if self.is_fixed[number] else kinds[start : start + len(self.sheets[number])])
            elif isinstance(value, DeckLists):
                value = [DeckList((kinds[n] for n in cards), deck) for deck, cards in self.listed_decks(values)]
            elif isinstance(value, Setting):
                value = value.value_from([values[replace(each, field=name).name] for each in value.options])
            else:
                value = (
                    0
                    if isinstance(value, declarations.Counter)
                    else copy.deepcopy(value.start if isinstance(value, Secret) else value)
                )
            vars(made)[name] = value
        return made

    @cached_property
    def _fields(self) -> dict[type, dict[str, Any]]:
        """What each new game and player needs its own copy of."""
        needed = (*MUTABLE, tuple, Setting, Secret, declarations.Counter, DeckLists)
        return {
            owner: {
                name: value
                for name, value in declared(owner, object).items()
                if name[:2] != "__" and (isinstance(value, needed) or self._is_own_object(value))
            }
            for owner in (self.game_class, self.player_class)
        }

    def _check_copies(self, builds: Sequence[Build], kinds: Sequence[Card]) -> None:
        """A limit that is the same for all cards is the range of their options."""
        most = self.deck_lists and self.deck_lists.most_copies
        for name, cards in builds:
            for card, copies in Counter(cards).items():
                if not kinds[card].copies:
                    way_out = f"To take it out of that deck, set `{name}.{kinds[card]}` to 0."
                    raise ValueError(f"the deck {name} has {kinds[card]}, of which there are no copies. {way_out}")
                if callable(most) and copies > most(kinds[card]):
                    raise ValueError(f"the deck {name} has {copies} of {kinds[card]}, and `most_copies` allows fewer.")

    def _check_declarations(self) -> None:
        """These would be played without complaint, but not as they were meant."""
        for owner in (self.game_class, self.player_class):
            for name, piles in ((name, piles_in(value)) for name, value in declared(owner, object).items()):
                if len({id(pile) for pile in piles}) < len(piles):
                    raise InputError(f"`{name}` holds the same pile more than once. Write `[Pile() for _ in ...]`.")
                if owner is self.game_class and any(pile.seen_by == "owner" for pile in piles):
                    raise InputError(f"`{name}` is the game's, and so has no owner. Declare it in the player's class.")
        for owner in {*(deck.card_class for deck in self.decks), *map(type, self.listed)}:
            for name in declared(owner, (Secret, Setting, declarations.Counter)):
                raise InputError(f"{owner.__name__}.{name} belongs in the game's class or the player's.")
        in_classes = {
            id(each) for owner in (self.game_class, self.player_class) for each in declared(owner, object).values()
        }
        for name, value in self._constants():
            if isinstance(value, Secret | Setting | declarations.Counter) and id(value) not in in_classes:
                raise InputError(f"`{name}` belongs in the game's class or the player's, to be read as `self.{name}`.")
        lists = {id(value) for _, value in self._constants() if isinstance(value, DeckLists)}
        if len(lists) > 1 or ((lists or self._deals_decks) and not self.deck_lists):
            raise InputError("Declare the decks once, in the game's class, as `decks = deck_lists(cards, {...})`.")
        for name in self._settings.keys() & set(self.deck_lists.names if self.deck_lists else ()):
            raise InputError(f"'{name}' names both a deck and an option. Give one of them another name.")
        for name, method in self.strategies.items():
            if name in BUILT_IN_BOTS:
                raise InputError(f"'{name}' is the name of a built-in bot. Give the strategy another.")
            try:
                signature_of(method).bind("self", "player", "verb", "option")
            except TypeError:
                raise InputError(f"The strategy `{name}` needs the parameters (self, player, verb, option).") from None

    @property
    def _deals_decks(self) -> bool:
        return self.game_class.deal_decks is Game.deal_decks and bool(self.flow.calls("deal_decks"))

    def _is_own_object(self, value: object) -> bool:
        return type(value).__module__ in self._own_modules

    def _constants(self) -> Iterator[tuple[str, Any]]:
        for owner in (self.game_class, self.player_class):
            yield from (each for each in declared(owner, object).items() if each[0][:2] != "__")
        for source in self.sources:
            yield from (each for each in source.names.items() if each[0][:2] != "__")

    def _is_copied(self, deck: Deck) -> bool:
        others = [value for _, value in self._constants() if value is not deck]
        return any(vars(card).get("_sheet") is deck for card in _cards_in(others))

    def _sides(self, given: list[ast.expr]) -> tuple[str, ...]:
        """The roles or the teams. They are usually words, but may be numbers or cards."""
        if all(isinstance(each, ast.Constant) and each.value is None for each in given):
            return ()
        may_be_cards = any(isinstance(each, ast.Name | ast.Attribute | ast.Call | ast.Subscript) for each in given)
        names = self.flow.words(*given) or [*self.names_as_written * may_be_cards, *map(str, NUMBERED)]
        return tuple(dict.fromkeys([*filter(None, names), OTHER]))

    def _offers_no_cards(self, call: ast.Call) -> bool:
        options = argument(call, 0, "options")
        options = options.body if isinstance(options, ast.Lambda) else options
        if options is None:
            return False
        called = name_of(options.func if isinstance(options, ast.Call) else options)
        return called in ("range", "others", "around", "players") or bool(self.flow.words(options))


def _cards_in(values: object) -> Iterator[Card]:
    if isinstance(values, Card):
        yield values
    elif isinstance(values, list | tuple | dict):
        for each in [*values, *values.values()] if isinstance(values, dict) else values:
            yield from _cards_in(each)


def _decks_among(constants: Sequence[tuple[str, Any]], cards: Sequence[tuple[str, Card]]) -> dict[str, Deck]:
    """Those that have a name, and those that are used whole without one, as in `cards = sheet(...) + [joker]`."""
    found = [(name, value) for name, value in constants if isinstance(value, Deck)]
    held = {id(card) for _, card in cards}
    for name, card in cards:
        if (deck := vars(card).get("_sheet")) and card is deck.kinds[0] and held.issuperset(map(id, deck.kinds)):
            found.append((name, deck))
    first: dict[int, tuple[str, Deck]] = {}
    for name, deck in found:
        first.setdefault(id(deck), (name, deck))
    return dict(zip(_distinct([name for name, _ in first.values()]), (deck for _, deck in first.values()), strict=True))


def _by_name(sheet: Cells) -> list[str]:
    """An order that is the same however the rows are sorted, and that an edit to a cell leaves as it is."""

    def key(card: str) -> tuple[str, str]:
        row = dict(sheet[card])
        return str(row.pop(NAME, card)), repr(sorted(row.items()))

    return sorted(sheet, key=key)


def _name(card: Card) -> str:
    shown = [str(value) for value in fields_of(card).values() if isinstance(value, str | int | float)]
    return str(card.name) or " ".join(shown) or type(card).__name__


def _distinct(names: Sequence[str]) -> list[str]:
    found: dict[str, None] = {}
    for name in names:
        choices = (f"{name} ({number})" if number > 1 else name for number in range(1, len(names) + 2))
        found[next(each for each in choices if each not in found)] = None
    return list(found)


def _ends(play: ast.FunctionDef) -> bool:
    """Whether `play` plainly cannot return."""
    if any(isinstance(node, ast.Return) for node in ast.walk(play)):
        return False
    match play.body[-1]:
        case ast.Expr(ast.Call(function)):
            return name_of(function) == "end"
        case ast.While(ast.Constant(True)) as loop:
            return not any(isinstance(node, ast.Break) for node in ast.walk(loop))
    return False
