"""Lays out the table of a game in the language, from what it declares."""

from collections.abc import Iterator
from typing import Any

from evenhand_kernels.engine.scene import HIDDEN, Seat
from evenhand_kernels.language.cards import Card, Pile, fields_of, likeness, piles_in
from evenhand_kernels.language.declarations import Setting, declared
from evenhand_kernels.language.game import Player
from evenhand_kernels.language.referee import label
from evenhand_kernels.language.sheets import columns_of
from evenhand_kernels.python_games.boards import as_board, as_track
from evenhand_kernels.python_games.narrator import in_words, is_record
from evenhand_kernels.python_games.onlooker import Onlooker
from evenhand_kernels.zones import EMPTY, Piece, Zone, value

IN_THE_SEATS_HEADING = ("role", "first player")
SUIT_FIELDS = ("suit", "colour", "color", "type", "faction")
BACK = Piece("", face_down=True)


class Tabletop:
    def __init__(self, referee: Onlooker) -> None:
        self.referee = referee
        self._keys: dict[Any, str] | None = None
        self._printed: dict[int, Piece] = {}  # by the id of a kind
        self._unshown: dict[type, set[str]] = {}

    def laid_out(self, with_keys: bool) -> tuple[list[Seat], list[Zone]]:
        """Keys are numbered afresh for each scene, so that none can follow a card."""
        referee, self._keys = self.referee, {} if with_keys else None
        owners = [(None, referee.game), *enumerate(referee.seats)]
        zones = [zone for seat, owner in owners for zone in self._zones(owner, seat)]
        totals = referee.team_scores()
        return [self._seat(player, totals) for player in referee.seats], zones

    def keys_of(self, option: Any) -> tuple[str, ...]:
        """Of what an option is, or else of its parts, among the things that were last laid out."""
        if self._keys and (key := self._keys.get(_identity(option))):
            return (key,)
        is_made_of_parts = isinstance(option, list | tuple) and not all(type(each) is int for each in option)
        return tuple(key for part in option for key in self.keys_of(part)) if is_made_of_parts else ()

    def _key(self, thing: Any) -> str:
        return "" if self._keys is None else self._keys.setdefault(_identity(thing), str(len(self._keys)))

    def _seat(self, player: Any, totals: dict[Any, int]) -> Seat:
        referee = self.referee
        role = "" if player.role is None else label(player.role) if referee.sees_field(player, "role") else HIDDEN
        team_score = totals[referee.team_of(player)] if totals else None
        return Seat(referee.score_of(player), role, False, team_score, self._key(player))

    def _zones(self, owner: Any, seat: int | None) -> Iterator[Zone]:
        if (kind := type(owner)) not in self._unshown:
            self._unshown[kind] = {*IN_THE_SEATS_HEADING, *(name.replace("_", " ") for name in declared(kind, Setting))}
        for name, held, _ in self.referee.fields_in(owner):
            if name not in self._unshown[kind] and not (name == "team" and held is None):
                at_the_start = getattr(kind, name.replace(" ", "_"), None)
                yield from self._zones_of(name[:1].upper() + name[1:], held, seat, at_the_start)

    def _zones_of(self, name: str, held: Any, seat: int | None, at_the_start: Any = None) -> Iterator[Zone]:
        if isinstance(held, Pile):
            yield Zone(name, seat, tuple(self._card(card, seat) for card in held), key=self._key(held))
        elif board := as_board(held) or as_track(held, at_the_start):
            squares, columns = board
            yield Zone(name, seat, tuple(self._square(*each) for each in squares), columns, in_order=True)
        elif piles_in(held):
            for key, each in held.items() if isinstance(held, dict) else enumerate(held, 1):
                yield from self._zones_of(f"{name} {self._words(key)}", each, seat)
        elif isinstance(held, dict):
            pairs = (f"{self._words(key)}: {self._words(each)}" for key, each in held.items())
            yield value(name, ", ".join(pairs) or "none", seat)
        else:
            yield value(name, self._words(held), seat)

    def _words(self, held: Any) -> str:
        return in_words(held, self.referee)

    def _card(self, card: Card, holder: int | None) -> Piece:
        if not self.referee.sees_card(card):
            return BACK
        if card._may_differ:
            piece = self._face(card, holder)
        elif not (piece := self._printed.get(id(card.kind), BACK)).name:
            piece = self._printed[id(card.kind)] = self._face(card, holder)
        return piece if self._keys is None else piece._replace(key=self._key(card))

    def _face(self, card: Card, holder: int | None) -> Piece:
        """What a sheet prints on a card is left to the page, which has the sheet's own words for it."""
        fields, printed = fields_of(card), columns_of(type(card))
        suit = next((self._words(fields[name]) for name in SUIT_FIELDS if fields.get(name)), "")
        owner = next((each.seat for each in fields.values() if isinstance(each, Player) and each.seat != holder), None)
        stats = []
        for name, held in fields.items():
            is_as_printed = held == getattr(card.kind, name, None)
            if name in printed and not is_as_printed:
                stats.append(f"{name.replace('_', ' ')} now {self._words(held)}")
            elif held and name not in ("name", *printed) and (card.name or not is_as_printed):  # or it is in the name
                stats += [] if isinstance(held, Player) and held.seat == holder else [self._stat(name, held)]
        return Piece(
            str(card), tuple(stats), seat=owner, suit=suit, kind=vars(card).get("_label", "") if printed else ""
        )

    def _stat(self, name: str, held: Any) -> str:
        return name.replace("_", " ") + ("" if held is True else f" {self._words(held)}")

    def _square(self, place: Any, held: Any) -> Piece:
        if isinstance(held, Card):
            piece = self._card(held, None)
        elif is_record(held):
            first, *rest = [(name, each) for name, each in vars(held).items() if each is not None] or [("", EMPTY)]
            name = first[1] if isinstance(first[1], str) else self._stat(*first)
            piece = Piece(name, tuple(self._stat(*each) for each in rest), seat=_seat_in(list(vars(held).values())))
        else:
            shown = list(held) if isinstance(held, Pile) else held
            piece = Piece(self._words(shown) if shown or shown == 0 else EMPTY, seat=_seat_in(held))
        key = self._key(place)
        if self._keys is not None and (is_record(held) or isinstance(held, Card | Pile)):
            self._keys[_identity(held)] = key  # a move may name what is on a square
        return piece._replace(key=key, place=self._words(place))


def _seat_in(held: Any) -> int | None:
    players = (each for each in (held if isinstance(held, list | tuple) else [held]) if isinstance(each, Player))
    return next((each.seat for each in players), None)


def _identity(thing: Any) -> Any:
    """Cards that are alike, in one pile, are one thing."""
    if is_record(thing):
        return id(thing)
    return likeness(thing), type(thing) is bool, id(thing.pile) if isinstance(thing, Card) else 0
