"""Where things lie in the state and the rules of a lowered game.

Both are rows of words. After the fields here come those of the game, and then the state has its tallies and its heap.
Every value is one word: a player is its seat, a word its number, and a card, a pile or a list its place in the heap.
"""

from typing import Annotated, Any, TypeAlias

from evenhand_kernels.core.contract import MAX_ACTIONS, MAX_SEATS, GameRules, GameState
from evenhand_kernels.core.records import Ints, fields_of

Memory: TypeAlias = Any  # from `memory_of`

NONE = -(1 << 62)
MISSING = NONE - 1  # in a field that has not been given a value
WAITS = -1  # in place of the block at which play goes on
HEAP_END = 1 << 17
STATE_WORDS = 2 * HEAP_END  # the upper half is scratch space
RATINGS = STATE_WORDS - MAX_ACTIONS  # a strategy's, of each move
RULES_WORDS = 2 * HEAP_END
NOTES_WORDS = 4096
MOST_LOGGED = 4096  # moves
EVERYBODY = (1 << MAX_SEATS) - 1


class Machine(GameState):
    _used: int
    _collect_at: int
    _collections: int
    _resume: int  # the block at which play goes on
    _site: int  # the line that last added to a list or called itself, by its place in the program's sites
    _depth: int
    _spins: int
    _quiet_rounds: int
    _has_copies: int  # whether any two cards are of one kind
    _deck: Annotated[Ints, MAX_SEATS]  # from 1
    _longest_move: int  # in statements

    # The decision that is waiting.
    _asked: int  # the number of its type of option, above its flags
    _moves: int
    _verb: int
    _or_else: int
    _lasts: int  # for small groups: the places of the last option of each kind, and of the second last
    _seconds: int
    _too_small: int  # how many of those groups are not on offer
    _waiting: int  # the seats that have yet to make a simultaneous choice

    # What seats know.
    _tracking: int
    _clock: int  # numbers the groups of cards, and times the choices
    _roles_hidden: Annotated[Ints, MAX_SEATS]  # for each seat, the seats whose roles it does not know
    _loose_fields: Annotated[Ints, MAX_SEATS]  # and the words of a card that were set on one that it could not see
    _scrambled: int  # the clock when a list of cards was shuffled, if that was since the last choice
    _time: int  # the moves so far, and one for the set-up
    _peeked: int  # the taint of what the statement at hand has read
    _peek_site: int  # one more than the site of the first reading that the seat to move could not see
    _held: int  # the taint of all that the rules hold while they wait
    _branched: int  # and of where they wait

    # In an imagined game.
    _imagining: int  # the seat for which play is being taken up again, as a set
    _secret_luck: int
    _is_doubtful: int  # whether a secret is imagined as None, which the rules may never make it

    # For the check on what the bots are given.
    _shuffles: int
    _shown: Annotated[Ints, MAX_SEATS]  # a hash of the cards that each seat has been shown

    # Lists.
    _offer: int
    _groups: int  # for `choose_several`: the groups, or else the options' keys
    _kinds: int
    _cards: int
    _piles: int
    _spare_roles: int
    _face_down: int  # the shuffled lists whose order nobody knows
    _saved_numbers: int
    _saved_lists: int


class Tables(GameRules):
    _used: int
    _image: int  # the state before play
    _image_size: int
    _heap_start: int
    _roots: int  # a count, and then the slots that hold places in the heap
    _card_size: int
    _card_fields_end: int
    _card_lists: int  # the set of a card's words that hold places in the heap
    _own_lists: int  # and of those that each new card gets a copy of
    _builds: int  # a count, and then where each deck lies
    _deals: int  # a count, and then for each a deck for each seat
    _pool: int  # a count, and then the kinds that some deck holds
    _role_slot: int
    _role_is_a_card: int
    _secrets: int
    _avoidable: int  # a count, and then the word for each kind of move
    _pile_fields: int  # a count, and then the slots of the player's fields that hold a pile
    _view: int  # what the learned bot is shown of a position
    _parts: int  # and of a move


class LoweredState(Machine):
    _rest: Annotated[Ints, STATE_WORDS]
    _notes: Annotated[Ints, NOTES_WORDS]  # the dealer's, which a copy of the state leaves behind


class LoweredRules(Tables):
    _rest: Annotated[Ints, RULES_WORDS]
    # These lie past the words in use, and are set for each call of a kernel.
    _entries: Annotated[Ints, 4]  # the addresses of the game's machine code
    _tracking_entries: Annotated[Ints, 2]  # and of the code that also keeps what the seats know
    _hides: bool
    _keeps_knowledge: bool
    _remembers: bool  # whether the true game is logged, for `imagining`
    _heuristic: int  # the strategy that guides search, or NOTHING
    _adviser: int  # and the one that the learned bot hears
    _work: int  # the statements that the game's loops have run
    _pause_step: int  # the round, or else the turn, at whose end a game is forked; or 0
    _pause_seat: int

    # For the check on what the bots are given.
    _is_witnessed: bool
    _altered_shuffle: int  # from 1: after this one, two cards change places
    _alteration: int  # the luck that picks them

    # Room for `imagining`.
    _imagined_roles: Annotated[Ints, MAX_SEATS]
    _log: Annotated[Ints, 4 * MOST_LOGGED]
    _stand_ins: Annotated[Ints, HEAP_END // 4]  # by card's number
    _faces_from: Annotated[Ints, HEAP_END]  # by card's place: the card whose face the last redeal gave it
    _before: Annotated[Ints, HEAP_END]
    _now: Annotated[Ints, HEAP_END]


def _state(name: str) -> int:
    return fields_of(Machine)[name].start


def _rules(name: str) -> int:
    return fields_of(LoweredRules)[name].start


SEAT, FIRST_SEAT, TURNS, ROUNDS, WINNERS = map(_state, ("seat", "first_seat", "turns", "rounds", "winners"))
SCORE, ROLE, TEAM, OVER = map(_state, ("score", "role", "team", "over"))
USED, COLLECT_AT, RESUME, SITE, DEPTH = map(_state, ("_used", "_collect_at", "_resume", "_site", "_depth"))
QUIET, HAS_COPIES, WAITING, SPINS = map(_state, ("_quiet_rounds", "_has_copies", "_waiting", "_spins"))
ASKED, MOVES, VERB, OR_ELSE = map(_state, ("_asked", "_moves", "_verb", "_or_else"))
LASTS, SECONDS, TOO_SMALL = map(_state, ("_lasts", "_seconds", "_too_small"))
TRACKING, CLOCK, ROLES_HIDDEN, LOOSE_FIELDS = map(_state, ("_tracking", "_clock", "_roles_hidden", "_loose_fields"))
TIME, PEEKED, PEEK_SITE, HELD, BRANCHED = map(_state, ("_time", "_peeked", "_peek_site", "_held", "_branched"))
IMAGINING, SECRET_LUCK, IS_DOUBTFUL = map(_state, ("_imagining", "_secret_luck", "_is_doubtful"))
SHUFFLES, SHOWN = map(_state, ("_shuffles", "_shown"))
OFFER, GROUPS, KINDS, CARDS, PILES = map(_state, ("_offer", "_groups", "_kinds", "_cards", "_piles"))
SPARE_ROLES, SAVED_NUMBERS, SAVED_LISTS = map(_state, ("_spare_roles", "_saved_numbers", "_saved_lists"))
DECK, LONGEST_MOVE, SCRAMBLED, FACE_DOWN = map(_state, ("_deck", "_longest_move", "_scrambled", "_face_down"))
COLLECTIONS = _state("_collections")
LIST_SLOTS = range(OFFER, SAVED_LISTS + 1)

PLAYERS, KIND_COUNT = map(_rules, ("players", "cards"))
IMAGE, IMAGE_SIZE, HEAP_START, ROOTS = map(_rules, ("_image", "_image_size", "_heap_start", "_roots"))
CARD_SIZE, CARD_FIELDS_END, CARD_LISTS = map(_rules, ("_card_size", "_card_fields_end", "_card_lists"))
ROLE_SLOT, SECRETS, AVOIDABLE = map(_rules, ("_role_slot", "_secrets", "_avoidable"))
ROLE_IS_A_CARD, IMAGINED_ROLES, STAND_INS = map(_rules, ("_role_is_a_card", "_imagined_roles", "_stand_ins"))
LOG, FACES_FROM, BEFORE, NOW = map(_rules, ("_log", "_faces_from", "_before", "_now"))
IS_WITNESSED, ALTERED_SHUFFLE, ALTERATION = map(_rules, ("_is_witnessed", "_altered_shuffle", "_alteration"))
PAUSE_STEP, PAUSE_SEAT = map(_rules, ("_pause_step", "_pause_seat"))
OWN_LISTS, BUILDS, DEALS, POOL = map(_rules, ("_own_lists", "_builds", "_deals", "_pool"))
VIEW, PARTS, PILE_FIELDS, WORK = map(_rules, ("_view", "_parts", "_pile_fields", "_work"))

# A list, pile, tuple or object in the heap. Its items follow this head, until it outgrows them.
SHAPE, LENGTH, ROOM, ITEMS, WATCHERS, HEAD = range(6)
# A shape is the set of the items that are places in the heap. The last member stands for all from there on.
NUMBERS, LISTS, LAST_SHAPED = 0, (1 << 62) - 1, 61
A_CARD, MOVED = -1, -2

# A card. ROW is where its kind's columns lie in the rules, the first being the kind's number. The fields that play
# changes follow, and then for each seat the group of cards that it could confuse with this one, or 0.
ROW, PILE, MARKS, CARD_FIELDS = range(1, 5)
COPIES = 1  # a column
