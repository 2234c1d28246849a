"""What a designer waits for after an edit to a rule, beside the last release."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.figures import show
from tests.benchmarks.releases import LAST_RELEASE, PROJECT, Installation, probe

EXAMPLES, GAMES = PROJECT / "docs" / "examples", Path(__file__).with_name("games")
# For each game, the words of a rule, and what they are changed to in each edit.
EDITS = {
    "ironvale.py": ("player.ore += 2", "player.ore += 2 + {}"),
    "banners.py": ("player.fatigue += 1", "player.fatigue += 1 + {}"),
    "effects.py": ("self.deck, 4 - len", "self.deck, 4 + {} - len"),
}
EFFECTS = (
    """p.hand.draw(self.deck, 1, refill=self.discard)
        p.gold += {0} % 3
        if p.gold > foe.gold:
            p.score += 1""",
    """gone = foe.choose(foe.hand, "discard", or_else="keep")
        if gone:
            gone.move_to(self.discard)
        p.score += {0} % 4""",
    """p.score += sum(c.power for c in p.hand if c.power > {0} % 3)
        if self.roll(6) > 4:
            foe.gold = max(0, foe.gold - 2)
        p.gold += 1""",
)
GAME_OF_EFFECTS = """\
from evenhand.rules import *
class Seat(Player):
    hand = Pile(seen_by="owner")
    gold = 0
class Effects(Game):
    players = seats(Seat, 2)
    cards = [Card(name=f"c{number}", power=number % 5, copies=2) for number in range(COUNT)]
    deck = Pile(seen_by="nobody")
    discard = Pile()
    def play(self):
        self.deck.fill(self.cards)
        self.deck.shuffle()
        for _ in range(10):
            for p in self.players:
                p.hand.draw(self.deck, 4 - len(p.hand), refill=self.discard)
                card = p.choose(p.hand, "play")
                card.move_to(self.discard)
                self.resolve(p, self.others(p)[0], card)
                self.end_turn()
        self.end("time")
    def resolve(self, p, foe, card):
"""


def game_of_effects(count):
    tests = (f'        if card.name == "c{n}":\n            return self.effect_{n}(p, foe)\n' for n in range(count))
    effects = (f"    def effect_{n}(self, p, foe):\n        {EFFECTS[n % 3].format(n)}\n" for n in range(count))
    return "".join([GAME_OF_EFFECTS.replace("COUNT", str(count)), *tests, *effects])


def edit(installation, name, number):
    sources = {"ironvale.py": EXAMPLES, "banners.py": GAMES}
    if name in sources:
        shutil.copy((sources[name] / name).with_suffix(".csv"), installation.folder)
    text = (sources[name] / name).read_text("utf-8") if name in sources else game_of_effects(150)
    old, new = EDITS[name]
    assert old in text
    text = text.replace(", public=True", "")  # which the last release's notes do not take
    (installation.folder / name).write_text(text.replace(old, new.format(number)), encoding="utf-8")


def to_stored_games(sides, name, at_most, edits):
    def cost(installation, number):
        edit(installation, name, number)
        return installation.evenhand("simulate", name, "--games", 2000)

    turns = [[cost(side, number) for side in sides] for number in range(1, edits + 1)]
    then, now = (min(costs, key=lambda each: each.cpu_seconds) for costs in zip(*turns, strict=True))
    what = f"{name}: {now.cpu_seconds:.1f} CPU s in {now.seconds:.1f} s, against {then.cpu_seconds:.1f}"
    memory = f"    its largest process, against {then.megabytes:,.0f} MB"
    return [
        show(what, now.cpu_seconds / then.cpu_seconds, "{:.2f}", at_most=at_most),
        show(memory, now.megabytes, "{:.0f} MB", at_most=600),
    ]


def all_compiling(sides, name):
    spent = []
    for side in sides:
        for number in (8, 9):  # the first leaves all that does not depend on the rules in the cache
            edit(side, name, number)
            with probe(side) as ask:
                seconds = ask("compiling", name)
        spent.append(seconds)
    return show(f"{name}: {spent[1]:.1f} CPU s against {spent[0]:.1f}", spent[1] / spent[0], "{:.2f}", at_most=0.1)


def main():
    with TemporaryDirectory() as folder:
        sides = [Installation(Path(folder), release) for release in (LAST_RELEASE, None)]
        edit(sides[1], "ironvale.py", 0)
        first = sides[1].evenhand("simulate", "ironvale.py", "--games", 2000)
        show(f"An installation's first command, of {first.cpu_seconds:.0f} CPU s", first.seconds, "{:.0f} s")
        print(f"From an edit to 2,000 stored games, beside {LAST_RELEASE}")
        met = [
            *to_stored_games(sides, "ironvale.py", 1 / 3, edits=3),
            *to_stored_games(sides, "banners.py", 1 / 3, edits=3),
            *to_stored_games(sides, "effects.py", 1 / 5, edits=1),
        ]
        print("All the compiling that an edit causes, for every bot and the experiments")
        met += [all_compiling(sides, name) for name in ("ironvale.py", "banners.py")]
        return all(met)
