"""What card duels are written with means the same lowered as plain: generators, targets, lists on cards and more."""

import shutil
from pathlib import Path

import pytest

from evenhand_kernels.engine.failures import GameFailure
from evenhand_kernels.loading import load_game
from evenhand_kernels.python_games.secrets import first_leak
from tests.examples.commands import EXAMPLES
from tests.kernels.games.harness import match_of
from tests.language.both_ways import game_from, same_both_ways

NATURAL = Path(__file__).parents[1] / "benchmarks" / "games" / "natural_banners.py"
UNITS = """
        @dataclasses.dataclass
        class Buff:
            size: int = 0
        class Unit(Card):
            buffs = []
            counters = Counts()
            grid = [[0], [0]]
            status = Buff()
            aim = None
            def hurt(self, amount): self.status.size += amount
        class Hero(Seat):
            life = 9
            def hurt(self, amount): self.life -= amount
        class Duel(Table):
            players = seats(Hero, 3)
            tiles = [Unit(name=name, rank=rank, copies=4) for rank, name in enumerate("abc")]
"""
PROGRAMS = {
    "a generator runs bit by bit": """
        def dice(game, count):
            for _ in range(count):
                game.see(77)
                yield game.roll(6)
            yield from (8, 9)
        ---
        for die in dice(self, 4):
            if die == 1:
                continue
            see(die + roll(2))
            if die == 5:
                break
        else:
            see(55)
        see_all([next(dice(self, 9)), any(each > 4 for each in dice(self, 9)), sum(dice(self, 2)), *dice(self, 1)])
        see_all([a * b for a in dice(self, 2) for b in dice(self, 1)])
        see(me.choose(dice(self, 2), "take"))
    """,
    "a generator that returns, or never ends": """
        def turns(game):
            while True:
                yield from game.players
        def until_six(game):
            for each in turns(game):
                for _ in (n for n in range(3) if n):
                    if game.roll(6) == 6:
                        return
                    yield each.seat, each.choose([1, 2], "say")
                game.see(3)
        def first_two(game):
            for seat, said in until_six(game):
                if said == 2:
                    return seat
        ---
        for count, player in enumerate(turns(self)):
            see(player.seat)
            if count > roll(9):
                break
        see_all([seat + said for seat, said in until_six(self)])
        see(first_two(self))
    """,
    "generators among methods": """
        class Quiet:
            def noises(self, game): return []
        class Loud(Quiet):
            def noises(self, game):
                yield game.roll(4)
                yield 7
        ---
        found = []
        for _ in range(5):
            each = [Quiet(), Loud()][roll(2) - 1]
            found += each.noises(self)
            for noise in each.noises(self):
                see(noise)
        see_all(found)
    """,
    "names that are built": """
        class When(enum.Enum):
            DAWN, DUSK = "dawn", "dusk"
        @dataclasses.dataclass
        class Event:
            sort: str
        class Plain:
            def on_play(self, a, b, c): pass
        class Early(Plain):
            def on_dawn(self, game): game.see(1)
            def before_dusk(self, game): game.see(2)
        class Late(Plain):
            def on_dusk(self, game): game.see(3)
        ---
        self.wood_1 = self.wood_2 = self.ore_1 = self.ore_2 = 0
        for _ in range(9):
            each, event = [Plain(), Early(), Late(), None][roll(4) - 1], Event(self.pick(["dawn", "dusk", "noon"]))
            if handler := getattr(each, f"on_{event.sort}", None):
                handler(self)
            name = self.pick(["on", "before"]) + "_" + event.sort
            see_all([hasattr(each, name), getattr(each, name, None) is None])
            getattr(each, f"on_{self.pick([When.DAWN, When.DUSK]).name.lower()}", lambda game: game.see(4))(self)
            good, number = self.pick(["Wood", "Ore"]), roll(2)
            setattr(self, f"{good.lower()}_{number}", getattr(self, f"{good.lower()}_{number}") + 1)
        see_all([self.wood_1, self.wood_2, self.ore_1, self.ore_2])
    """,
    "or on lists": """
        self.deal()
        high = [card for card in me.hand if card.rank == 3]
        see_all([card.rank for card in high or me.hand])
        see(len(high or [me, *me.hand]) + len([] or high or [None]))
    """,
    "shuffling": """
        self.deal()
        numbers, queue, order, cards = [1, 2, 3, 4], collections.deque([1.5, 2.5]), list(self.players), list(me.hand)
        for each in range(2):
            self.shuffle(numbers); self.shuffle(queue); self.shuffle(order); self.shuffle(cards); self.shuffle(me.hand)
        see_all([*numbers, *queue, *(each.seat for each in order), *(each.rank for each in [*cards, *me.hand])])
    """,
    "logging": """
        import logging
        log = logging.getLogger(__name__)
        ---
        class Trial(Table):
            logger = logging.getLogger("mine")
            def play(self):
                log.debug("%s rolls %d", self.players, self.roll(6))
                logging.debug(f"{self.players[0]}")
                self.logger.debug("{}".format(self.roll(4)))
                logging.getLogger("other").debug(str(self.deck), extra={"a": 1})
                self.see(self.roll(9))
    """,
    "lists and objects on cards": UNITS
    + """
        ---
        class Trial(Duel):
            def play(self):
                me = self.players[0]
                me.hand.fill(self.tiles)
                for _ in range(900):  # long enough for the heap to be tidied
                    card, how = me.choose(me.hand, "change"), self.roll(6)
                    if how == 1 and len(card.buffs) < 2:
                        card.buffs.append(Buff(self.roll(2)))
                    elif how == 2:
                        card.counters["rust"] = self.roll(2)
                    elif how == 3:
                        card.grid[1][0] = self.roll(2) - 1
                    elif how == 4:
                        card.status.size = self.roll(2) - 1
                    else:
                        card.buffs = card.buffs[1:]
                    self.see_all([len(each.buffs) + each.counters["rust"] + each.grid[1][0] for each in me.hand])
                self.see(len(me.choose_several(me.hand, "keep", between=(0, 2))))
    """,
    "a card or a player": UNITS
    + """
        ---
        class Trial(Duel):
            def play(self):
                self.deal()
                me, you, _ = self.players
                for _ in range(400):
                    target = me.choose([you, *you.hand, me, "nobody"], "aim", or_else="wait")
                    self.see_all([target is you, target in you.hand, isinstance(target, Unit), hasattr(target, "life")])
                    if target and target != "nobody":
                        target.hurt(1)
                        me.hand[0].aim = target
                    if isinstance(target, Hero):
                        target.life += 2
                        target.hand.draw(self.deck)
                    elif isinstance(target, Unit) and self.roll(9) == 1:
                        target.move_to(self.discard)
                    self.see(getattr(me.hand[0].aim, "life", -1))
                    _, card, at = me.choose([("hit", one, at) for one in me.hand for at in [you, *you.hand]], "act")
                    self.see(card.rank + self.players.index(at) if at in self.players else at.rank)
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_lowered_rows_are_those_of_plain_python(name, tmp_path):
    rows = same_both_ways(game_from(PROGRAMS[name], tmp_path), games=4)
    assert [each for each in rows if isinstance(each, str)] == []


@pytest.mark.parametrize("name", ["lists and objects on cards", "a card or a player", "shuffling"])
def test_the_bots_can_play_them(name, tmp_path):
    game_from(PROGRAMS[name].replace("range(900)", "range(9)").replace("range(400)", "range(9)"), tmp_path)
    for bots in ("search:sims=4", "learned"):
        assert len(match_of(tmp_path / "trial.py", bots=bots).untaught.play(0, 3)["trace"]) == 3


@pytest.mark.parametrize("file", [NATURAL, EXAMPLES / "banners.py"])
def test_three_banners_compiles_as_it_was_first_written_and_gives_nothing_away(file):
    game = load_game(file)
    assert not game.warnings and not any(isinstance(row, str) for row in same_both_ways(game, games=20))
    assert first_leak(match_of(file), decisions=2000) is None


def test_a_chain_that_never_ends_stops_the_run_and_its_cards_are_named(tmp_path):
    shutil.copy(EXAMPLES / "banners.csv", tmp_path)
    rules = (EXAMPLES / "banners.py").read_text(encoding="utf-8").replace("if player.life > 0]", "if self.turns < 30]")
    rules = rules.replace("links + 1) > 500", "links + 1) < 0")
    rules = rules.replace("player.deck.fill(deck)", "player.deck.fill([c for c in self.cards if c.cost == 3])")
    (tmp_path / "endless.py").write_text(rules, encoding="utf-8")
    with pytest.raises(GameFailure, match=r"(?s)while self\._events.*never ends.*“Bell Ringer” and “Leech Totem”\."):
        match_of(tmp_path / "endless.py").play(0, 50)
