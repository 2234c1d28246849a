"""Small programs in the Python that designers write. `both_ways.py` says what they can use."""

ORDINARY = {
    "a deque is equal only to a deque": """
        queue = collections.deque([1, roll(2)])
        see_all([queue == [1, 2], (1, 2) == queue, queue != [1, 1], queue == collections.deque([1, 2])])
    """,
    "pairwise reads its list as it goes": """
        row = [1, 2, 3, roll(6)]
        for place, (a, b) in enumerate(itertools.pairwise(row)):
            if place < 2:
                row[place + 2] += b
            see(a * b)
        see_all([b - a for a, b in itertools.pairwise(roll(6) for _ in range(roll(3) - 1))])
    """,
    "a list is empty to the key that sorts it": """
        dice = [5, 5, 2, roll(6)]
        see_all(sorted(dice, key=lambda die: (-dice.count(die), die)))
        dice.sort(key=lambda die: (-dice.count(die), die))
        see_all(dice)
        self.deal()
        me.hand.sort(key=lambda card: card.rank * (len(me.hand) - 1))
        see_all([card.rank for card in me.hand])
    """,
    "a note that reads a defaultdict adds the key": """
        def stock_of(goods, name):
            return goods[name]
        ---
        mine = collections.defaultdict(int)
        alias = mine
        self.note(f"stone: {mine['stone']}, wood: {alias['wood'] + 1}, ore: {stock_of(mine, 'ore')}")
        see(len(mine))
    """,
    "a sum of fractions": """
        shares = [roll(3) / 10 for _ in range(7)]
        see_all([int(sum(shares) * 10), sum([0.1] * 10) == 1, sum([1, 0.1, 10**16, -(10**16), 0.3], 0.2) * 2])
    """,
    "a list of 100,000": """
        log = []
        for number in range(100_000):
            log.append(number)
        see(log[-roll(6)])
    """,
    "the keys of a dict as a set": """
        prices, thrown = {1: 3, 2: 1, 5: 2}, collections.Counter(roll(6) for _ in range(4))
        see_all(sorted(set(thrown) & prices.keys()) + sorted(thrown.keys() - [1, 2]) + sorted({9} | thrown.keys()))
        see_all([thrown.keys() >= {1}, prices.keys() == {5, 2, 1}, prices.keys() == [1, 2, 5]])
        see_all([thrown.keys() < prices.keys(), len(prices.items() ^ thrown.items())])
    """,
    "a card's field called number": """
        class Trial(Table):
            numbered = [Tile(number=77), Tile(number=5)]

            def play(self):
                self.see(self.pick(self.numbered).number)
    """,
    "a generator's source comes before a later argument": """
        see(next((die for die in [roll(6), roll(6)] if die > 3), roll(100)))
        see(max((die for die in range(roll(4) - 1)), default=roll(100)))
        see(sum((die for die in [roll(6), roll(8)]), roll(100)))
    """,
    "whole numbers": """
        a, b = roll(21) - 11, roll(2) * 6 - 9
        see_all([a // b, a % b, -a // 4, -a % 4, a * b, a ** 2, abs(a), a << 3, a >> 1, a & b, a | b, a ^ b, ~a, +a])
        see_all([*divmod(a, b), pow(a, 3), 2 ** roll(9), max(a, b, 0), min(a, b), (a > 0) + (b > 0), True + True])
        see_all([math.gcd(a, b), math.isqrt(roll(99)), math.prod([a, b, 2]), roll(99).bit_count(), a >> 70])
    """,
    "fractions": """
        a, b = (roll(21) - 11) / 2, roll(2) * 3 - 4.5
        see_all([a // b, a % b, a / b, a * b, round(a), int(a), math.floor(a), math.ceil(a), abs(a), a ** 2, 2 ** -1])
        see_all([math.sqrt(abs(a)), max(a, 1), min(1, a), sum([a, b, 1]), float(roll(3)), math.log(roll(9)), 4 ** 0.5])
        best = -math.inf
        for each in (roll(6), roll(6)):
            best = max(best, each)
        me.score = best
        places = [0, 1]
        see_all([best < float("inf"), (best > 3) is True, *(places + [0.5]), [5, 6][places[1]]])
    """,
    "conditions": """
        a, b, c = roll(3) - 1, roll(3) - 1, roll(3) - 1
        see_all([a and b, a or b, a and b or c, not a, a < b <= c, a == b != c, 0 < roll(2) < roll(3), a if b else c])
        see_all([bool([1] * a), len([1] * a or [2, 3]), ("" if a else "x") == "x", bool(("", "x", None)[a]), bool()])
    """,
    "conditions of mixed kinds": """
        def can_pay(player, cards):
            if player.gold > 4:
                return True
            return cards and player.gold > 2
        ---
        me.gold, cards = roll(6), self.tiles[: roll(2) - 1]
        is_ready = can_pay(me, cards) or self.pick(["", "yes"])
        see_all([bool(is_ready), not can_pay(me, cards), any(cards and each.seat for each in self.players)])
    """,
    "none": """
        best = None
        for _ in range(roll(3) - 1):
            if best is None or roll(6) > best:
                best = roll(6)
        see_all([best, best or 9, best == 3, best is not None and best > 2, None in [best, 1], [None, 2].count(best)])
        half = 0.5 if best else None
        see_all([half, half is None, half == best])
    """,
    "loops": """
        for a in range(roll(4)):
            for b in range(5, -2, -2):
                if b == a:
                    continue
                if roll(9) == 1:
                    break
                see(b)
            else:
                see(100)
                continue
            see(200)
        n = roll(5)
        while n:
            n -= 1
            if roll(6) == 1:
                break
        else:
            see(300)
        growing = [1]
        for each in growing:
            if len(growing) < 5:
                growing.append(each + roll(3))
        for each in growing:
            if each % 2:
                growing.remove(each)
        see_all(growing)
    """,
    "a loop over a generator sees what the loop changes": """
        alive = [True] * 5
        for place in (each for each in range(5) if alive[each]):
            alive[roll(5) - 1] = False
            see(place)
        for count, place in enumerate(each for each in range(5) if alive[each]):
            alive[roll(5) - 1] = False
            see(count + place)
        for a, b in ((a, b) for a in range(3) for b in range(roll(3))):
            if roll(3) == 1:
                continue
            if roll(4) == 1:
                break
            see(a * 3 + b)
        else:
            see(9)
        see(2 in (roll(3) for _ in range(4)))
        see(roll(100))
    """,
    "comprehensions": """
        grid = [[roll(4) for _ in range(3)] for _ in range(3)]
        see_all([cell for row in grid if sum(row) > 5 for cell in row if cell != 2])
        see_all([sum(row[column] for row in grid) for column in range(3)])
        see_all([max(line) for line in [[a * b for a in row] for row in grid for b in row]])
        see_all([any(cell > 3 for cell in row) and all(cell > 1 for cell in row) for row in grid])
        row = 5
        see_all([row for row in range(row)] + [row])
        see_all([kept for _ in range(4) if (kept := roll(6)) > 2])
        see(next((cell for cell in grid[0] if cell > 2), None))
    """,
    "lists that stay empty": """
        pairs = []
        for _ in range(3):
            see_all([a + b for a, b in pairs])
            see(sum(a for a, b in pairs))
            see(len({a: b for a, b in pairs}))
            pairs.append((roll(6), roll(6)))
        never = []
        see_all([a.rank for a, b in never])
        see(max((a for a, b in never), default=4))
        see(len(sorted(never, key=lambda each: each.rank)))
    """,
    "two lists that start empty and meet in one function": """
        def last(items):
            for item in reversed(items):
                return item
        def nest(items, depth):
            return depth and nest([], depth - 1) + len(items)
        ---
        cards, shares = [], []
        for _ in range(2):
            see_all([last(cards) is None, last(shares), nest([], 2)])
            cards.append(self.tiles[0])
            shares.append(0.5)
    """,
    "built-in functions": """
        dice = [roll(6) for _ in range(5)]
        see_all(sorted(dice) + sorted(dice, reverse=True) + sorted(dice, key=lambda die: die % 3, reverse=True))
        see_all([min(dice), max(dice, key=lambda die: die % 3)])
        see_all([min(dice, key=lambda die: (die % 2, -die)), sum(dice, 3)])
        see_all([a * b for a, b in zip(dice, dice[1:])] + [n * die for n, die in enumerate(dice, start=1)])
        see_all(list(reversed(dice)) + list(reversed(range(3))) + [3 in dice, 3 not in dice, dice[0] in range(2, 5)])
        see_all([max([], default=2), dice[0] in range(0, 10**9), dice[0] in range(9, 0, -2), len(range(1, 9, 3))])
        see_all(list(map(abs, dice)) + list(filter(lambda die: die > 2, dice)) + list(filter(None, [0, 1, None])))
        see_all(sum([dice, dice[:2]], []) + [sum(map(lambda a, b: a * b, dice, dice)), max(dice, key=dice.count)])
    """,
    "itertools": """
        dice = [roll(6) for _ in range(4)]
        see_all([a * 7 + b for a, b in itertools.combinations(dice, 2)])
        see_all([sum(group) for size in range(6) for group in itertools.combinations(dice, size)])
        see_all([a * 7 + b for a, b in itertools.permutations(dice, 2)])
        see_all([a * 7 + (b == "x") for a, b in itertools.product(dice, ["x", "y"])])
        see_all([a * 7 + b for a, b in itertools.product(range(2), repeat=2)])
        see_all([b - a for a, b in itertools.pairwise(dice)] + list(itertools.chain(dice, range(2))))
        for player in itertools.cycle(self.players):
            if roll(7) == 1:
                break
            see(player.seat)
        see_all([next(n for n in itertools.count(2) if roll(3) == 1), next(iter(dice))])
    """,
    "list methods": """
        row = [roll(4) for _ in range(4)]
        row.append(2); row.insert(roll(15) - 8, 9); row.extend(row); row += range(2); row.remove(2)
        see_all([row.pop(), row.pop(0), row.pop(-2), row.index(9) if 9 in row else 0, row.count(2)])
        row.reverse(); see_all(row)
        row.sort(key=lambda each: each % 3); see_all(row)
        del row[1]
        copy = row.copy(); row.clear(); see_all(copy * 2 + row + 2 * [1] + [3] * -1)
    """,
    "slices": """
        row = list(range(6))
        for _ in range(4):
            a, b = roll(17) - 9, roll(17) - 9
            see_all(row[a:b] + row[a:] + row[:b] + row[a:b:2] + row[a:b:-1] + row[::-2] + row[:: (None, 2)[a % 2]])
            other = row[:]
            other[a:b] = [7, 8]
            del other[b:a]
            see_all(other)
        end = self.pick([2, None, "all"])
        see_all(row if end == "all" else row[:end])
        alias = row
        row[:] = [each for each in row if each % 2]
        see_all(alias)
    """,
    "aliases": """
        one = [1]
        other, rows = one, [[0] * 2] * 2
        other.append(roll(6)); other += [3]
        other = other + [4]
        rows[0][1] = roll(6)
        see_all(one + other + rows[1] + [one is other, rows[0] is rows[1]])
    """,
    "tuples": """
        a, (b, c) = roll(3), (roll(3), roll(3))
        a, b = b, a
        first, *rest, last = [a, b, c, 7]
        pair = (a, "x")
        see_all([first, last, *rest, pair[0], pair[-1] == "x"])
        see_all([len(pair), (a, b) < (b, c), (a, b) >= (b, c), (a, b) == (b, a)])
        see_all([(a, b) in [(1, 2), (2, 1)], (a, b, c).count(2), max((a, b), (c, a))[1]])
        see_all([(a, b, c)[c - 1], (a,) < (a, b)])
        see_all([*(a, b, c)[1:], *((a, b) + (c,)), *sorted([(a, b), (b, c), (c, a)])[1], (a, "x", me)[:2] == (1, "x")])
    """,
    "a tuple is not a list": """
        dice = sorted([roll(2), roll(2)])
        see_all([dice == (1, 2), dice == [1, 2], tuple(dice) == (1, 2)])
        see_all([tuple(dice) == [1, 2], dice in [(1, 1), (2, 2)]])
        see_all([tuple(dice)[:1] == (1,), tuple(dice) + (1,) == (1, 2, 1), isinstance(tuple(dice), tuple)])
        path, paths = (), []
        for _ in range(3):
            path += (roll(6),)
            paths.append(path)
        see_all([len(each) for each in paths])
        known = before = frozenset([1])
        known |= {2}
        see_all([len(known), len(before)])
    """,
    "tuples that hold cards are compared only as far as needed": """
        self.deal()
        see(max((place, card) for place, card in enumerate(me.hand))[1].rank)
        see_all([card.rank for _, card in sorted((-place, card) for place, card in enumerate(me.hand))])
    """,
    "words": """
        COLOURS = ["red", "green", "blue"]
        ---
        colour = self.pick(COLOURS)
        see_all([colour == "red", colour in ("red", "blue"), colour < "h"])
        see_all([len(colour), colour.startswith("g"), "e" in colour])
        see_all([COLOURS.index(each) for each in sorted(COLOURS)] + [each == "b" for each in "abc"])
        see_all([colour.upper() == "RED", colour[0] == "r", colour[:2] == "bl", colour in "red or green"])
    """,
    "dicts": """
        PRICES = {"ore": 2, "gold": 5}
        ---
        stock = {name: roll(3) for name in PRICES}
        stock["wood"] = stock.get("wood", 0) + 1
        stock["ore"] += 2
        stock.setdefault("clay", 4)
        stock.update({"gold": roll(6)})
        see_all([stock.pop("ore"), stock.pop("silk", None), "ore" in stock, len(stock), stock.get("silk")])
        see_all([count * PRICES.get(name, 1) for name, count in stock.items()] + list(stock.values()))
        see(len(max(stock, key=stock.get)))
        del stock["wood"]
        see_all([stock == dict(stock), stock == PRICES])
        see_all([*dict.fromkeys([1, 2], 5).values(), *{**stock, "gold": 0}.values()])
        owners = {(roll(2), roll(2)): player for player in self.players}
        see_all([x + y + owner.seat for (x, y), owner in owners.items()] + [(1, 1) in owners])
        groups = {}
        for player in self.players:
            groups.setdefault(roll(2), []).append(player)
        see_all([len(each) for each in groups.values()] + list(dict(zip("ab", (1, 2))).values()))
    """,
    "default dicts": """
        totals, groups = collections.defaultdict(int), collections.defaultdict(list)
        for _ in range(5):
            totals[roll(3)] += 1
            groups[roll(3)].append(roll(6))
        see_all([totals[7], len(totals), totals.get(8), *totals.values(), *(sum(each) for each in groups.values())])
        del totals[7]
        see(len(totals.copy()))
    """,
    "sets": """
        one, other = {roll(4) for _ in range(3)}, {roll(4), roll(4)}
        see_all(sorted(one | other) + sorted(one & other) + sorted(one - other) + sorted(one ^ other))
        see_all([one == other, one <= other, one >= other, one < other])
        see_all([one > other, one.isdisjoint(other), sum(one), max(one)])
        alias = one
        one.add(9); one.discard(1); one |= {5}; one -= {2}; one &= {3, 4, 5, 9}; one.remove(9); one.update([7])
        see_all(sorted(alias) + [len(set([1, 1, 2])), (1, 2) in {(1, roll(2))}, len(one.union([1]))])
    """,
    "counts": """
        counts = Counts(roll(4) for _ in range(6))
        counts[9] += 2; counts.update([1, 1]); counts.subtract([2]); counts.subtract({3: 2})
        see_all([counts[1], counts[8], len(counts)])
        see_all([counts.total(), *counts.most_common(1)[0], *sorted(counts.values())])
        purse, cost = Counts(ore=roll(3), gold=1), Counts(ore=2)
        see_all([purse >= cost, purse == cost, cost <= purse, *(purse - cost).values(), *(purse + cost).values()])
        alias = purse
        purse -= cost
        purse += Counts(wood=1)
        see_all([*alias.values(), *counts.elements()])
    """,
    "enums": """
        class Suit(enum.Enum):
            RED = 1
            BLUE = 5
            def beats(self, other):
                return self.value > other.value
            @property
            def double(self):
                return self.value * 2
        class Rank(enum.IntEnum):
            LOW = 1
            HIGH = 2
        class Good(str, enum.Enum):
            ORE = "z"
            GOLD = "a"
        ---
        plain = self.pick(["z", "a"])
        suit, rank, good = self.pick(Suit), self.pick(list(Rank)), self.pick(Good)
        see_all([suit is Suit.RED, suit == Suit.BLUE, suit.value, suit.name == "RED"])
        see_all([len(Suit), suit == 1, suit.double])
        see_all([suit.beats(Suit.RED), {Suit.RED: 3, Suit.BLUE: 4}[suit], isinstance(suit, Suit), Suit(5) is suit])
        see_all([rank + 1, rank > Rank.LOW, rank.value, good == plain])
        see_all([good.value == "a", good < Good.ORE, good.name == "ORE"])
    """,
    "named tuples": """
        class Spot(typing.NamedTuple):
            x: int
            y: int = 0
            def far(self, other):
                return abs(self.x - other.x) + abs(self.y - other.y)
        Move = collections.namedtuple("Move", "who to")
        HOME = Spot(1, 1)
        ---
        spot = Spot(roll(3), y=roll(3))
        x, y = spot
        move = me.choose([Move(player, Spot(player.seat)) for player in self.players], "move")
        see_all([x, spot.y, spot[0], spot.far(HOME), spot == HOME])
        see_all([spot < HOME, spot == (1, 2), move.to.x, move.who.seat])
        see_all([*spot._replace(x=9), spot.count(1), Spot(*spot).y])
    """,
    "dataclasses": """
        @dataclasses.dataclass
        class Unit:
            health: int
            kind: str = "foot"
            wounds: list = dataclasses.field(default_factory=list)
            tag: int = dataclasses.field(default=0, compare=False)
            def hit(self, harm):
                self.health -= harm
                self.wounds.append(harm)
        @dataclasses.dataclass(frozen=True, order=True)
        class Bid:
            gold: int
            seat: int
        @dataclasses.dataclass
        class Late:
            first: int = dataclasses.field(default=1, init=False)
            second: int = 2
            third: int = dataclasses.field(init=False)
            def __post_init__(self):
                self.third = self.first + self.second
        ---
        units = [Unit(roll(2), tag=place) for place in range(3)]
        see_all([units[0] == units[1], units.index(units[2]), Unit(1) in units])
        me.choose(units, "hit").hit(roll(3))
        see_all([each.health + len(each.wounds) for each in units])
        bids = [Bid(roll(2), player.seat) for player in self.players]
        see_all([max(bids).seat, len({*bids, Bid(1, 0)}), dataclasses.replace(bids[0], seat=7).seat])
        see_all([Late(5).third, Late(5).first])
    """,
    "small classes": """
        class Track:
            limit = 9
            def __init__(self, start=0):
                self.place, self.before = start, None
            def advance(self, steps):
                self.place = min(self.place + steps, self.limit)
                return self
            @property
            def left(self):
                return self.limit - self.place
            @staticmethod
            def twice(number):
                return 2 * number
            @classmethod
            def halfway(cls):
                return cls(cls.limit // 2)
        class Fast(Track):
            def __init__(self):
                super().__init__(1)
            def advance(self, steps):
                return super().advance(self.twice(steps))
        ---
        slow, fast = Track(), Fast()
        slow.before = Track.halfway()
        see_all([slow.advance(roll(6)).advance(2).left, fast.advance(roll(6)).left])
        see_all([slow.before.place, slow == slow.before])
        see_all([isinstance(fast, Track), isinstance(slow, Fast), Track.limit])
    """,
    "objects of kindred classes in one list": """
        class Effect:
            cost = 1
            def apply(self, player):
                player.gold -= self.cost
        class Gain(Effect):
            def __init__(self, gold):
                self.gold = gold
            def apply(self, player):
                super().apply(player)
                player.gold += self.gold
        class Toll(Effect):
            cost = 3
        EFFECTS = [Gain(4), Toll()]
        ---
        for effect in [*EFFECTS, Effect(), Gain(roll(6))]:
            effect.apply(me)
            see_all([me.gold, effect.cost, isinstance(effect, Gain) and effect.gold])
    """,
    "match": """
        for _ in range(4):
            match self.pick(["a", "b", "c", None]):
                case "a" | "b" if roll(2) == 1:
                    see(1)
                case None:
                    see(2)
                case other:
                    see(other == "c")
            match roll(2), self.pick(["x", "y"]):
                case 1, "x":
                    see(3)
                case (1 | 2) as number, _:
                    see(number)
            match [roll(2) for _ in range(roll(3))]:
                case [one]:
                    see(one)
                case [1, other]:
                    see(other + 5)
    """,
    "functions": """
        def price(base: int, tax=1, *, cut: float = 0) -> float:
            if cut:
                return base * (1 - cut)
            return base + tax
        def same(value):
            for _ in range(1):
                return value
        def nothing(number):
            if number > 3:
                return number
        def total(*numbers):
            return sum(numbers) + len(numbers)
        def gain(amount):
            return lambda player: player.gold + amount
        GAINS = {"small": gain(1), "large": gain(5), "none": lambda player: 0}
        ---
        see_all([price(roll(6)), price(2, 3), price(tax=2, base=roll(6)), price(8, cut=0.25), price(*(1, 2))])
        see_all([same(3), same("a") == "a", same(me).seat, same([4])[0], nothing(roll(6)), total(1, roll(6)), total()])
        see(GAINS[self.pick(GAINS)](me))
    """,
    "closures": """
        def twice(function, value):
            for _ in range(2):
                value = function(value)
            return value
        ---
        step, log = 1, []
        def add(number, times=1):
            log.append(number)
            return number + step * times
        scale = lambda number: number * step
        effects = {"up": lambda: step, "down": lambda: -step}
        step = roll(6)
        see_all([add(1), scale(2), twice(add, 1), twice(lambda number: scale(number) + step, 1), *log])
        see(effects[self.pick(["up", "down"])]())
        for player in self.players:
            see(max(range(4), key=lambda number, player=player: (number + player.seat) % 4))
        def depth(number):
            return step if number == 0 else 1 + depth(number - 1)
        see(depth(roll(4)))
    """,
    "the order of evaluation": """
        def bump(player):
            player.gold += 1
            return player.gold
        ---
        see_all([me.gold + bump(me), bump(me) - me.gold, me.gold])
        see_all([(me.gold, bump(me))[0], max(me.gold, bump(me), me.gold)])
        me.gold += bump(me)
        row = [0] * 20
        row[bump(me)] = bump(me)
        row[roll(3)] += roll(3)
        see_all(row + [max([bump(me) for _ in range(2)], key=lambda each: -bump(me), default=me.gold)])
    """,
    "what a note does is still done": """
        def describe(card):
            parts = []
            parts.append(card.name.upper())
            return ", ".join(parts)
        ---
        self.deal()
        self.note(f"{me} rolls {roll(6)} and takes {me.choose(me.hand, 'show')}: {describe(me.hand[0])}")
        row = [1, 2, 3]
        self.note(row.pop())
        see_all([roll(100), *row])
    """,
    "fields and boards": """
        SIZE = 3
        STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
        START = [[0, 1], [2, 3]]
        class Builder(Seat):
            track = [0] * SIZE
            stock = Counts()
            path = ()
            @property
            def wealth(self):
                return self.gold + sum(self.track)
        ---
        class Trial(Table):
            players = seats(Builder, 2)
            LIMIT = 4
            board = [[None] * SIZE for _ in range(SIZE)]
            names = ()
            queue = collections.deque([1])
            class Way(enum.Enum):
                UP = (0, 1)
                RIGHT = (1, 0)
            def __init__(self):
                self.owners = {}
            def free(self):
                return [(x, y) for x in range(SIZE) for y in range(SIZE) if self.board[x][y] is None]
            def play(self):
                self.copy = [row[:] for row in START]
                for turn in range(Trial.LIMIT + self.LIMIT):
                    player = self.players[turn % 2]
                    x, y = player.choose(self.free(), "place")
                    self.board[x][y] = self.owners[x, y] = player
                    player.track[x] += 1
                    player.stock["wall"] += y
                    player.path += (x,)
                    self.names += ("a",)
                    self.queue.append(self.pick(self.Way).value[0])
                    self.see(sum(self.queue))
                    self.copy[x % 2][y % 2] += 1
                    player.score += sum(self.owners.get((x + dx, y + dy)) is player for dx, dy in STEPS)
                    self.see_all([player.wealth, player.stock["wall"], *player.path, *self.copy[0]])
    """,
    "a field by its name": """
        class Trader(Seat):
            ore = 1
        ---
        class Trial(Table):
            players = seats(Trader, 2)
            def play(self):
                for player in self.players * 2:
                    good = player.choose(["gold", "ore"], "take")
                    setattr(player, good, getattr(player, good) + self.roll(6))
                    self.see_all([player.gold, player.ore, getattr(player, "ore")])
    """,
    "inheritance": """
        class Spell(Card):
            def cast(self, game, player):
                player.gold += 1
        class Bolt(Spell):
            def cast(self, game, player):
                super().cast(game, player)
                player.choose(game.others(player), "strike").score -= self.power
        class Basic(Table):
            def bonus(self):
                return 1
        ---
        class Trial(Basic):
            spells = [Spell(name="spark", cost=(1, 0), copies=2), Bolt(name="bolt", cost=(2, 1), power=2, copies=2)]
            def bonus(self):
                return super().bonus() + 1
            def play(self):
                self.deck.fill(self.spells)
                self.deck.shuffle()
                for card, player in zip(self.deck, self.players):
                    card.cast(self, player)
                    self.see_all(card.cost)
                    self.see_all([player.gold + self.bonus(), isinstance(card, Bolt)])
                    self.see_all([getattr(card, "power", 0), hasattr(card, "power")])
    """,
    "piles as lists": """
        self.deal()
        me.hand.sort(key=lambda card: (card.suit, -card.rank))
        me.hand[0].marks += 2
        self.discard.put(self.deck.pop())
        for card in me.hand[:] + self.deck[-1:]:
            see_all([card.rank, card.marks, card in me.hand, card.pile is me.hand, me.hand.count(card)])
        for pile in (me.hand, self.discard):
            pile[-1].move_to(self.deck)
        self.discard += self.tiles[:1]
        see_all([card.rank for card in reversed(self.deck)] + [self.discard[-1].pile is self.discard])
    """,
    "recursion": """
        def fill(board, place):
            if not 0 <= place < len(board) or board[place]:
                return []
            board[place] = 1
            return [place, *fill(board, place - 1), *fill(board, place + 1)]
        def is_even(number):
            return number == 0 or is_odd(number - 1)
        def is_odd(number):
            return number != 0 and is_even(number - 1)
        def depth(number):
            return number and 1 + depth(number - 1)
        ---
        see_all(fill([roll(5) // 5 for _ in range(9)], 4) + [is_even(roll(9)), depth(19 * 19)])
    """,
    "recursion through a choice": """
        def respond(game, player, chain):
            mine, share = [*chain, player.seat], len(chain) / 2
            for other in game.others(player):
                if len(chain) < 3 and other.choose(["counter"], "react", or_else="pass"):
                    share += respond(game, other, mine)
                game.see_all(mine)
            return share
        ---
        see(respond(self, me, []))
    """,
    "methods and lambdas that are kept": """
        class Trial(Table):
            def mine(self, player):
                player.gold += self.roll(3)
            def sell(self, player):
                player.score += player.gold
            def play(self):
                actions = {"mine": self.mine, "sell": self.sell, "rest": lambda player: self.see(player.seat)}
                for player in self.players:
                    actions[player.choose(actions, "do")](player)
                    for phase in (self.mine, self.sell):
                        phase(player)
                    self.see((min if player.seat else max)(player.gold, 2))
    """,
    "a queue and a turned board": """
        queue = collections.deque(range(4))
        queue.append(queue.popleft()); queue.appendleft(9); queue.rotate(roll(9) - 5)
        see_all([*queue, queue.pop(), queue[0], len(queue)])
        board = [[roll(6) for _ in range(3)] for _ in range(2)]
        see_all([sum(line) for line in zip(*board)] + [a + b for a, b in zip(board[0], board[1], strict=True)])
    """,
    "a long chain of tests": "die = roll(150)\nif die == 0: pass\n"
    + "".join(f"elif die == {face}: see({face % 7})\n" for face in range(1, 150))
    + f"see(die in {tuple(range(0, 600, 2))})",
    "a choice anywhere": """
        ask = lambda player, most=3: player.choose(range(most), "say")
        you = self.players[1]
        if ask(me) and ask(you) or ask(me) == ask(you):
            see(ask(me) * 3 - ask(you, ask(me) + 1))
        while ask(you):
            see_all([ask(player) for player in self.players if ask(player) for _ in range(ask(me))])
        see_all([player.seat for player in sorted(self.players, key=ask)] + [max(self.players, key=ask).seat])
        see_all([any(ask(each) == 2 for each in self.players), sum(ask(each) / 2 for each in self.players)])
        see_all([*{ask(me): ask(you), ask(me): ask(you)}.values(), [4, 5, 6][ask(me)], *[4, 5, 6][ask(me) : ask(you)]])
        see(me.choose(self.players, "name").choose([0.5, 1.5], "say", or_else="pass"))
    """,
    "a choice in a tie-break": """
        def bid(player):
            self.end_turn()
            see(amount := player.choose(range(3), "bid"))
            return amount
        self.end("time", tie_breaks={"the highest bid": bid})
    """,
    "values outlive collections": """
        @dataclasses.dataclass
        class Link:
            share: float
            rest: object
            cards: list
        def descend(game, player, depth, held):
            own = {depth: (held, [depth] * 40)}
            litter = [[turn] * 300 for turn in range(12)]
            player.choose(range(2), "wait")
            if depth:
                descend(game, player, depth - 1, [*held, depth])
            game.see_all(own[depth][0] + [sum(own[depth][1]), litter[5][7]])
        ---
        self.deal()
        chain, alias = None, me.hand
        for card in [*me.hand, *self.deck]:
            chain = Link(roll(9) / 4, chain, [card])
            see_all([each.rank + len([0] * 3000) + me.choose(range(3), "say") for each in alias])
        descend(self, me, 5, [])
        while chain:
            see(chain.share + chain.cards[0].rank)
            chain = chain.rest
    """,
    "litter with no choice in between": """
        def region(start):
            seen, waiting = {start}, [start]
            while waiting:
                x, y = waiting.pop()
                for spot in [(x + 1, y), (x, y + 1)]:
                    if max(spot) < 3 and spot not in seen and len([0] * 1000):
                        seen.add(spot)
                        waiting.append(spot)
            return len(seen)
        ---
        see(sum(region((turn % 2, 0)) for turn in range(20)))
        kept = []
        while len(kept) < 60:
            kept = [*kept, len([roll(6)] * 3000)]
        see_all(kept)
    """,
}

# Each fails in some games, at the line that is marked, and for the cause that is given there.
FAILING = {
    "an index": "see([1, 2][roll(3) - 1])  # IndexError",
    "a negative index": "see((1, 2)[-roll(3)])  # IndexError",
    "an empty list": "([1] * (roll(2) - 1)).pop()  # IndexError",
    "a list that is never filled": "see(roll(2) == 1 and bool([][0]))  # IndexError",
    "a key": "see({1: 2}[roll(2)])  # KeyError",
    "a member": "{1}.remove(roll(2))  # KeyError",
    "an item": "[1].index(roll(2))  # ValueError",
    "a division": "see(6 // (roll(2) - 1))  # ZeroDivisionError",
    "a remainder that is not used": "6.0 % (roll(2) - 1)  # ZeroDivisionError",
    "a root": "math.sqrt(roll(2) - 2)  # ValueError",
    "a shift": "1 << roll(2) - 2  # ValueError",
    "infinity": "int(math.inf if roll(2) == 1 else 0.0)  # OverflowError",
    "an attribute of None": "me.choose(self.players, 'name', or_else='pass').gold += 1  # This is None",
    "a sum with None": "see(me.choose([1], 'say', or_else='pass') + 1)  # TypeError",
    "the most of nothing": "see(max(range(roll(2) - 1)))  # ValueError",
    "unpacking": "a, b = [1] * (roll(2) + 1)  # ValueError",
    "nothing next": "next(n for n in [roll(2)] if n == 1)  # StopIteration",
    "an assertion": "assert roll(2) == 1, f'{me} was unlucky'  # was unlucky",
    "a raise": "if roll(2) == 1: raise ValueError('no such luck')  # no such luck",
    "a misspelt field": "see(roll(2) == 1 and me.glod)  # Seat has no `glod`",
    "a misspelt name": "see(roll(2) == 1 and glod)  # NameError",
    "a tie between cards": "sorted((roll(2), card) for card in self.tiles[:2])  # TypeError",
    "a tuple that is changed": "if roll(2) == 1: tuple([1]).append(2)  # AttributeError",
    "a list as a key": "if roll(2) == 1: {[1]: 2}  # TypeError",
    "a variable with no value": """
        if roll(2) == 1:
            bonus = 1
        see(bonus == 1)  # UnboundLocalError
    """,
    "a dict that grows in a loop": """
        stock = {1: 1}
        for key in stock:  # RuntimeError
            stock[roll(2)] = 2
    """,
    "a frozen field": """
        @dataclasses.dataclass(frozen=True)
        class Bid:
            gold: int
        ---
        if roll(2) == 1: Bid(1).gold = 2  # FrozenInstanceError
    """,
}

# Compiled play has limits of its own.
BEYOND_LIMITS = {
    "a list that is never emptied": """
        log = []
        while True:
            log.extend([me.choose(range(2), "say")] * 500)  # overfull
    """,
    "a chain without end": """
        def respond(player):
            player.choose(range(2), "say")
            respond(player)  # deep
        ---
        respond(me)
    """,
    "a product": """
        stake = 1
        for _ in range(70):
            stake *= 2  # 18 digits
        see(stake % 7)
    """,
    "a doubling": """
        stake = 1
        for _ in range(70):
            stake += stake  # 18 digits
    """,
    "a sum of two": """
        a, b = 1, roll(2)
        for _ in range(95):
            a, b = b, a + b  # 18 digits
        see(b % 7)
    """,
    "a difference": """
        a, b = -(10**18), 10**18 * roll(3)
        see((a - b - b - b - b) % 7)  # 18 digits
    """,
    "a sum of many": "see(sum([10**18 * roll(2)] * 12) % 7)  # 18 digits",
    "a power": "see(3 ** (roll(6) + 50) % 7)  # 18 digits",
    "a shift": "see((roll(6) << 63) % 7)  # 18 digits",
    "a negative power": "see(2 ** -roll(6))  # fraction",
}

# The warning names the line that is marked, and holds the words that are given there.
DECLINED = {
    "try": """
        try:  # `if`
            see(1)
        except ValueError:
            pass
    """,
    "a generator that calls itself": """
        def down(start):
            yield start
            if start:
                yield from down(start - 1)  # return a list
        ---
        see(sum(down(3)))
    """,
    "a method that is a generator in some classes": """
        class Quiet:
            def noises(self): return []
        class Loud(Quiet):
            def noises(self): yield 1
        ---
        see(1 if [Quiet(), Loud()][roll(2) - 1].noises() else 0)  # list(...)
    """,
    "text": "me.choose([1], f'pay {roll(6)}')  # whole words",
    "other luck": "see(random.randint(1, 1))  # self.roll",
    "mixed kinds": "see(len([1, me]))  # one kind of thing",
    "the order of a set": "see_all([each for each in {roll(6), 9}])  # sorted",
    "luck in the order of a set": "see(sum(each * roll(6) for each in {9, 1}))  # sorted",
    "a fraction as an index": "see([1, 2][roll(2) / 2 if me.gold else 0])  # //",
    "nonlocal": """
        count = 0
        def bump():
            nonlocal count  # field of the game
            count += 1
        bump()
    """,
    "a generator that is kept": """
        dice = (roll(6) for _ in range(3))  # list
        see(sum(dice) + sum(dice))
    """,
    "a zip that is kept": """
        pairs = zip([1], [2])  # list
        see(len(list(pairs)) + len(list(pairs)))
    """,
    "a constant that is changed": """
        START = [[0], [0]]
        ---
        self.rows = list(START)
        self.rows[0][0] += 1  # copy
    """,
    "a default that is changed": """
        def log(item, items=[]):
            items.append(item)  # copy
        ---
        log(1)
    """,
    "a table that is too large": """
        SQUARES = list(range(100_000))
        ---
        class Trial(Table):  # too large
            def play(self):
                self.see(SQUARES[self.roll(6)])
    """,
    "the value of a mixed condition": """
        found = [1] * (roll(2) - 1) and roll(6)
        see(found == 3)  # bool
    """,
    "false or zero": "see((roll(2) - 1) is False)  # False from 0",
    "a lambda that holds a local": "see([lambda: n for n in range(2)][0]())  # as arguments",
    "recursion in a score": """
        class Trial(Table):
            def road(self, steps):
                return steps and 1 + self.road(steps - 1)
            def score_of(self, player):  # recursion
                return self.road(player.seat)
            def play(self):
                pass
    """,
    "a list or a tuple": """
        row = [1] if roll(2) == 1 else (1,)
        see(row == [1])  # a list or a tuple
    """,
    "two kinds of named tuple": """
        One, Other = collections.namedtuple("One", "x y"), collections.namedtuple("Other", "y x")
        ---
        see((One(1, 2) if roll(2) == 1 else Other(1, 2)).x)  # one kind of thing
    """,
    "an operator of a named tuple": """
        class Spot(typing.NamedTuple):
            x: int
            def __add__(self, other):
                return Spot(self.x + other.x)
        ---
        see(len(Spot(1) + Spot(2)))  # ordinary method
    """,
    "a dataclass with its own equality": """
        @dataclasses.dataclass
        class Unit:
            health: int
            def __eq__(self, other):
                return True
        ---
        see(Unit(1) == Unit(2))  # ordinary method
    """,
    "a class that extends a list": """
        class Row(list):
            def append(self, item):
                pass
        ROW = Row()
        ---
        see(len(ROW))  # extends
    """,
    "a cached property": """
        class Unit:
            @functools.cached_property
            def power(self):
                return 1
        ---
        see(Unit().power)  # property
    """,
}
