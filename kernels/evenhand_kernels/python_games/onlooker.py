"""Tells a game in the language as one seat sees it. Where in doubt, it shows less."""

import sys
from collections.abc import Collection, Iterator
from functools import cache
from types import FrameType
from typing import Any

from evenhand_kernels.language.cards import Card, Pile, piles_in
from evenhand_kernels.language.declarations import Secret, declared
from evenhand_kernels.language.game import Game, Player
from evenhand_kernels.language.referee import Decision
from evenhand_kernels.model.fingerprint import names_in
from evenhand_kernels.python_games.narrator import UNSEEN_CARD, Narrator


class Onlooker(Narrator):
    viewer: int | None = None  # None sees everything
    hides = True  # whether the game hides anything
    hides_roles = True
    face_down: Collection[str] = ()  # the names of the lists whose order nobody knows

    def __init__(self, decide: Any) -> None:
        super().__init__(decide)
        self.shown: dict[int, Any] = {}  # by id: cards and players that the viewer has been shown
        self._offered: set[int] = set()  # the cards that it has just chosen among
        self._blind: tuple[int, list[Card | None]] = 0, []  # the line of a rival's choice, and the cards that it hides

    def show(self, things: Any) -> None:
        self.shown |= {id(each): each for each in _things_in(things)}

    def sees_pile(self, pile: Pile | None) -> bool:
        if self.viewer is None or pile is None or pile.seen_by == "all":
            return True
        return pile.seen_by == "owner" and any(each is pile for each in piles_in(vars(self.seats[self.viewer])))

    def sees_card(self, card: Card) -> bool:
        return self.sees_pile(card.pile) or id(card) in self.shown

    def sees_field(self, owner: Any, name: str) -> bool:
        if self.viewer is None:
            return True
        is_own = owner is self.seats[self.viewer]
        if name == "role" and owner is not self.game and self.roles_seen_by != "all":
            return (is_own and self.roles_seen_by == "owner") or id(owner) in self.shown
        return name not in self.face_down and (is_own or not isinstance(getattr(type(owner), name, None), Secret))

    def sees_score(self, player: Any) -> bool:
        if self.viewer is None:
            return True
        read = _read_by_score_of(self.game.__class__, player.__class__)
        owners = [self.game, *(self.seats if read & {"players", "others", "around"} else [player])]
        piles = (pile for owner in owners for name in read for pile in piles_in(vars(owner).get(name)))
        return all(self.sees_field(owner, name) for owner in owners for name in read) and all(
            map(self.sees_pile, piles)
        )

    def sees_teams(self) -> bool:
        if self.viewer is None or not self.outline.teams:
            return True
        is_plain = type(self.game).team_of is Game.team_of and not self.hides_roles
        return is_plain and all(self.sees_field(player, "team") for player in self.seats)

    def moving_name(self, card: Card, source: Pile | None) -> str:
        """It follows a card that it saw go into a hidden pile, until something leaves that pile unseen."""
        self._name_if_shown(card)
        if source is not None and self.sees_pile(source):
            self.show(card)
        elif not self.sees_pile(card.pile) and id(card) not in self._offered:
            self.shown.pop(id(card), None)
            self._forget(source or [])
        return str(card) if source is None or self.sees_card(card) else UNSEEN_CARD

    def happened(self, what: str, *details: Any) -> None:
        if what in ("shuffle", "sort"):
            self._forget(details[0])
        if self.viewer is not None and what == "look":
            if details[0].seat != self.viewer:
                self._catch_up()
                self._tell(f"{details[0]} looks at something hidden.")
                return
            self.show(details[1])
        if what != "note" or self.viewer is None or not self.hides or details[1]:  # a note may say anything
            super().happened(what, *details)

    def chose(self, decision: Decision, chosen: Any) -> None:
        super().chose(decision, chosen)
        is_own = decision.player and decision.player.seat == self.viewer
        self._offered = set(map(id, cards_in(list(decision.options)))) if is_own else set()
        hidden: list[Card | None] = [card for card in cards_in(chosen) if not self.sees_pile(card.pile)]
        self._blind = len(self.lines) - 1, hidden if self.lines[-1].count(UNSEEN_CARD) == len(hidden) else []

    def choice_in_words(self, decision: Decision, chosen: Any) -> str:
        if self.viewer in (None, decision.player.seat):
            return super().choice_in_words(decision, chosen)
        if _is_within_all_choose() or self._may_be_kept_secret(decision):
            return f"chooses to {decision.verb}, in secret"
        self.shown, shown = {}, self.shown
        # That a move was forced would tell of the hand that it came from.
        words = super().choice_in_words(decision, chosen).removesuffix(" (no other choice)")
        self.shown = shown
        return words

    def _name_if_shown(self, card: Card) -> None:
        """A card that a rival chose unseen is named in that choice, if it goes straight to where it can be seen."""
        line, hidden = self._blind
        place = next((place for place, each in enumerate(hidden) if each is card), None)
        if place is not None and self.sees_pile(card.pile):
            parts = self.lines[line].split(UNSEEN_CARD)
            parts[place : place + 2] = [f"{parts[place]}{card}{parts[place + 1]}"]
            self.lines[line] = UNSEEN_CARD.join(parts)
            del hidden[place]
        elif place is not None:
            hidden[place] = None

    def _forget(self, pile: list[Card]) -> None:
        for card in pile:
            self.shown.pop(id(card), None)

    def _may_be_kept_secret(self, decision: Decision) -> bool:
        secrets = [each for owner in (self.game, decision.player) for each in declared(type(owner), Secret).values()]
        return any(secret.allows(option) for secret in secrets for option in decision.options)


def _things_in(value: Any) -> Iterator[Any]:
    if isinstance(value, Card | Player):
        yield value
    elif isinstance(value, list | tuple) and not isinstance(value, Pile):
        for each in value:
            yield from _things_in(each)


def cards_in(value: Any) -> list[Card]:
    return [each for each in _things_in(value) if isinstance(each, Card)]


def _is_within_all_choose() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code is not Game.all_choose.__code__:
        frame = frame.f_back
    return frame is not None


@cache
def _read_by_score_of(game_class: type, player_class: type) -> set[str]:
    """Every name that it uses, or that the methods and functions which it may call do."""
    names = ["score_of"]
    scope = game_class.score_of.__globals__  # type: ignore[attr-defined]
    for name in names:
        for found in (getattr(game_class, name, None), getattr(player_class, name, None), scope.get(name)):
            if code := getattr(getattr(found, "fget", found), "__code__", None):
                names += [each for each in dict.fromkeys(names_in(code)) if each not in names]
    return set(names)
