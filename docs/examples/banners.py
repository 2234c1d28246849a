"""Three Banners, a duel made up as a test: a deck for each player, triggered effects, and a broken combo."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from evenhand.rules import *


@dataclass
class Event:
    name: str
    player: object = None
    unit: object = None
    amount: int = 0


@dataclass
class Buff:
    attack: int
    health: int
    expires: int | None = None  # the turn number at whose end it wears off


Targets = list[Any] | None  # cards or players
ABILITIES: dict[str, Ability] = {}


def ability(*names: str) -> Callable[[type[Ability]], type[Ability]]:
    def register(cls: type[Ability]) -> type[Ability]:
        for name in names:
            ABILITIES[name] = cls()
        return cls

    return register


class Ability:
    def targets(self, game: Banners, me: Duelist) -> Targets:
        return None

    def on_play(self, game: Banners, me: Duelist, card: DuelCard, target: Any) -> None:
        pass

    def on_death(self, game: Banners, me: Duelist, card: DuelCard) -> None:
        pass

    def on_event(self, game: Banners, me: Duelist, card: DuelCard, event: Event) -> None:
        handler = getattr(self, f"on_{event.name}", None)
        if handler:
            handler(game, me, card, event)

    def aura(self, card: DuelCard, other: DuelCard) -> tuple[int, int]:
        return (0, 0)


@ability("Firebolt", "Lava Burst", "Ash Archer")
class Burn(Ability):
    def targets(self, game: Banners, me: Duelist) -> Targets:
        return [me.foe, *me.foe.board]

    def on_play(self, game: Banners, me: Duelist, card: DuelCard, target: Any) -> None:
        game.damage(target, card.n)


@ability("Wither")
class Wither(Burn):
    def targets(self, game: Banners, me: Duelist) -> Targets:
        return list(me.foe.board)


@ability("Powder Monkey")
class Explode(Ability):
    def on_death(self, game: Banners, me: Duelist, card: DuelCard) -> None:
        game.damage(me.foe, card.n)


@ability("War Chant")
class WarChant(Ability):
    def on_play(self, game: Banners, me: Duelist, card: DuelCard, target: Any) -> None:
        for unit in me.board:
            unit.buffs.append(Buff(card.n, 0, game.turns))


@ability("Flame Captain")
class Captain(Ability):
    def aura(self, card: DuelCard, other: DuelCard) -> tuple[int, int]:
        return (card.n, 0)


@ability("Elder Oak")
class Oak(Ability):
    def aura(self, card: DuelCard, other: DuelCard) -> tuple[int, int]:
        return (card.n, card.n)


@ability("Furnace Idol")
class Idol(Ability):
    def on_turn_start(self, game: Banners, me: Duelist, card: DuelCard, event: Event) -> None:
        if event.player is me:
            game.damage(me.foe, card.n)


@ability("Seed Tender")
class Tender(Ability):
    def on_play(self, game: Banners, me: Duelist, card: DuelCard, target: Any) -> None:
        game.summon(me, "Sapling")


@ability("Deep Roots")
class Roots(Ability):
    def on_play(self, game: Banners, me: Duelist, card: DuelCard, target: Any) -> None:
        me.wells = min(game.max_wells, me.wells + card.n)
        game.draw(me)


@ability("Bark Skin")
class Bark(Ability):
    def targets(self, game: Banners, me: Duelist) -> Targets:
        return list(me.board)

    def on_play(self, game: Banners, me: Duelist, card: DuelCard, target: Any) -> None:
        target.buffs.append(Buff(card.n, card.n))


@ability("Moss Healer")
class Healer(Ability):
    def on_play(self, game: Banners, me: Duelist, card: DuelCard, target: Any) -> None:
        game.heal(me, card.n)


@ability("Young Stag")
class Stag(Ability):
    def on_turn_start(self, game: Banners, me: Duelist, card: DuelCard, event: Event) -> None:
        if event.player is me:
            card.buffs.append(Buff(card.n, card.n))


@ability("Brood Mother")
class Brood(Ability):
    def on_turn_end(self, game: Banners, me: Duelist, card: DuelCard, event: Event) -> None:
        if event.player is me:
            game.summon(me, "Sapling")


@ability("Entangle")
class Entangle(Ability):
    def targets(self, game: Banners, me: Duelist) -> Targets:
        return list(me.foe.board)

    def on_play(self, game: Banners, me: Duelist, card: DuelCard, target: Any) -> None:
        target.buffs.append(Buff(-card.n, 0, game.turns + 1))
        game.draw(me)


@ability("Grave Rat")
class Rat(Ability):
    def on_death(self, game: Banners, me: Duelist, card: DuelCard) -> None:
        game.draw(me, card.n)


@ability("Bone Walker")
class Walker(Ability):
    def on_death(self, game: Banners, me: Duelist, card: DuelCard) -> None:
        game.summon(me, "Skeleton")


@ability("Blood Priest")
class Priest(Ability):
    def on_unit_died(self, game: Banners, me: Duelist, card: DuelCard, event: Event) -> None:
        if event.player is me:
            game.damage(me.foe, card.n)


@ability("Dark Pact")
class Pact(Ability):
    def targets(self, game: Banners, me: Duelist) -> Targets:
        return list(me.board)

    def on_play(self, game: Banners, me: Duelist, card: DuelCard, target: Any) -> None:
        target.damage += 99
        game.draw(me, card.n)


@ability("Last Rites")
class Rites(Ability):
    def targets(self, game: Banners, me: Duelist) -> Targets:
        return list(me.foe.board)

    def on_play(self, game: Banners, me: Duelist, card: DuelCard, target: Any) -> None:
        target.damage += 99


@ability("Plague")
class Plague(Ability):
    def on_play(self, game: Banners, me: Duelist, card: DuelCard, target: Any) -> None:
        for unit in me.foe.board:
            game.damage(unit, card.n)


@ability("Exhume")
class Exhume(Ability):
    def targets(self, game: Banners, me: Duelist) -> Targets:
        return [card for card in me.graveyard if card.type == "Unit"]

    def on_play(self, game: Banners, me: Duelist, card: DuelCard, target: Any) -> None:
        target.move_to(me.hand)


@ability("Pale King")
class King(Ability):
    def on_unit_died(self, game: Banners, me: Duelist, card: DuelCard, event: Event) -> None:
        if event.player is not me:
            game.summon(me, "Skeleton")


@ability("Bell Ringer")
class Bell(Ability):
    def on_life_gained(self, game: Banners, me: Duelist, card: DuelCard, event: Event) -> None:
        if event.player is me:
            game.damage(me.foe, card.n)


@ability("Leech Totem")
class Leech(Ability):
    def on_hero_damaged(self, game: Banners, me: Duelist, card: DuelCard, event: Event) -> None:
        if event.player is not me:
            game.heal(me, card.n)


VANILLA = Ability()


class DuelCard(Card):
    faction: str = column("Faction")
    type: str = column("Type")
    cost: int = column("Cost")
    attack: int = column("Attack")
    health: int = column("Health")
    keywords: set[str] = column("Keywords")
    n: int = column("Text", find=r"(\d+)")
    owner: Any = None
    damage = 0
    ready = False
    buffs: list[Buff] = []

    @property
    def ability(self) -> Ability:
        return ABILITIES.get(self.name, VANILLA)

    def bonuses(self) -> Iterator[tuple[int, int]]:
        yield from ((buff.attack, buff.health) for buff in self.buffs)
        for other in self.owner.board:
            if other is not self:
                yield other.ability.aura(other, self)

    @property
    def power(self) -> int:
        return max(0, self.attack + sum(a for a, _ in self.bonuses()))

    @property
    def toughness(self) -> int:
        return self.health + sum(h for _, h in self.bonuses()) - self.damage


class Duelist(Player):
    deck = Pile(seen_by="nobody")
    hand = Pile(seen_by="owner")
    board = Pile()
    graveyard = Pile()
    foe: Any = None
    life = 0
    wells = 0
    mana = 0
    fatigue = 0


class Banners(Game):
    """A duel with three faction decks. Bring the enemy hero to 0 life."""

    players = seats(Duelist, 2)
    title = "Three Banners"
    cards = sheet(DuelCard, "banners.csv")
    decks = deck_lists(cards, {"Ember": "Ember deck", "Grove": "Grove deck", "Crypt": "Crypt deck"}, most_copies=2)
    start_life = option(20, "Starting life", between=(10, 40))
    start_hand = option(4, "Opening hand", between=(2, 7))
    max_wells = option(8, "Most mana in a turn", between=(5, 10))
    board_limit = option(5, "Most units on a side", between=(3, 7))
    second_cards = option(0, "Extra cards for the second player", between=(0, 3))
    second_mana = option(0, "Extra mana on the second player's first turn", between=(0, 3))
    second_life = option(0, "Extra life for the second player", between=(0, 10))
    dead_turns = counter("turns with nothing to do")
    _events: deque[Event] = deque()

    def may_hold(self, deck: Any, card: DuelCard) -> bool:
        return card.faction in (deck.name, "Neutral")

    def play(self) -> None:
        first, second = self.players
        first.foe, second.foe = second, first
        for player, deck in zip(self.players, self.deal_decks(), strict=True):
            player.deck.fill(deck)
            for card in player.deck:
                card.owner = player
            player.deck.shuffle()
            player.life = self.start_life
            self.draw(player, self.start_hand)
        self.draw(second, self.second_cards)
        second.life += self.second_life
        while True:
            for player in self.players:
                self.take_turn(player)
                self.end_turn()
            self.end_round()

    def take_turn(self, me: Duelist) -> None:
        me.wells = min(self.max_wells, me.wells + 1)
        me.mana = me.wells + (self.second_mana if self.turns == 1 else 0)
        self.draw(me)
        for unit in me.board:
            unit.ready = True
        self.emit("turn_start", me)
        self.resolve()
        if not self.actions(me):
            self.dead_turns += 1
        while action := me.choose(self.actions(me), "act", or_else="end turn"):
            verb, card, target = action
            if verb == "play":
                self.play_card(me, card, target)
            else:
                self.fight(me, card, target)
            self.resolve()
        self.emit("turn_end", me)
        self.resolve()
        for player in self.players:
            for unit in player.board:
                unit.buffs = [buff for buff in unit.buffs if buff.expires != self.turns]

    def actions(self, me: Duelist) -> list[tuple[str, DuelCard, Any]]:
        found: list[tuple[str, DuelCard, Any]] = []
        for card in me.hand:
            if card.cost > me.mana or (card.type == "Unit" and len(me.board) >= self.board_limit):
                continue
            targets = card.ability.targets(self, me)
            found += [("play", card, target) for target in ([None] if targets is None else targets)]
        guards = [unit for unit in me.foe.board if "Guard" in unit.keywords]
        for unit in me.board:
            if unit.ready and unit.power > 0:
                found += [("attack", unit, target) for target in guards or [me.foe, *me.foe.board]]
        return found

    def play_card(self, me: Duelist, card: DuelCard, target: Any) -> None:
        me.mana -= card.cost
        card.move_to(me.board if card.type == "Unit" else me.graveyard)
        card.ready = "Swift" in card.keywords
        card.ability.on_play(self, me, card, target)

    def fight(self, me: Duelist, unit: DuelCard, target: Any) -> None:
        unit.ready = False
        power = unit.power
        if isinstance(target, DuelCard):
            self.damage(unit, target.power)
        self.damage(target, power)
        if "Drain" in unit.keywords:
            self.heal(me, power)

    def damage(self, target: Any, amount: int) -> None:
        if isinstance(target, Duelist):
            target.life -= amount
            self.emit("hero_damaged", target, amount=amount)
        else:
            target.damage += amount

    def heal(self, player: Duelist, amount: int) -> None:
        player.life += amount
        self.emit("life_gained", player, amount=amount)

    def draw(self, player: Duelist, count: int = 1) -> None:
        for _ in range(count):
            if player.deck:
                player.hand.draw(player.deck)
            else:
                player.fatigue += 1
                player.life -= player.fatigue

    def summon(self, player: Duelist, name: str) -> None:
        if len(player.board) < self.board_limit:
            player.board.put(next(kind for kind in self.cards if kind.name == name))
            player.board[-1].owner = player

    def emit(self, name: str, player: Duelist, unit: DuelCard | None = None, amount: int = 0) -> None:
        self._events.append(Event(name, player, unit, amount))

    def resolve(self) -> None:
        self.check_state()
        links = 0
        while self._events:
            if (links := links + 1) > 500:  # two heroes with the combo can hurt and heal each other for ever
                self.end("a chain of effects never ended", winners=[])
            event = self._events.popleft()
            for player in self.players:
                for unit in list(player.board):
                    unit.ability.on_event(self, player, unit, event)
            self.check_state()

    def check_state(self) -> None:
        while dead := [unit for player in self.players for unit in player.board if unit.toughness <= 0]:
            for unit in dead:
                unit.move_to(unit.owner.graveyard)
                unit.damage, unit.buffs, unit.ready = 0, [], False
            for unit in dead:
                unit.ability.on_death(self, unit.owner, unit)
                self.emit("unit_died", unit.owner, unit)
        alive = [player for player in self.players if player.life > 0]
        if len(alive) < 2:
            self.end("a hero fell", winners=alive)
