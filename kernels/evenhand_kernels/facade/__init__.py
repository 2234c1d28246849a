"""The pipeline's one door to the kernels. It is internal: what a game is written with is in `evenhand_kernels`."""

from evenhand_kernels.bots.learned.weights import LEARNERS, Weights
from evenhand_kernels.bots.line_up import (
    ALL_RANDOM,
    FULL_COURSE,
    LEARNED,
    RANDOM,
    SEARCH,
    SHORT_COURSE,
    STAGES,
    Bot,
    LineUp,
    kind_name,
    read_line_up,
    stored_line_up,
)
from evenhand_kernels.checks.client import check, ensure_checked, fault_in_words, ready_to_tell
from evenhand_kernels.checks.examination import Summary
from evenhand_kernels.core.options import ANY_NUMBER, Option, Value, assignments, loosely, players_in, written
from evenhand_kernels.core.rule import KERNELS
from evenhand_kernels.core.toolkit.actions import FIRST_CARD_KIND
from evenhand_kernels.core.wording import without_wording
from evenhand_kernels.engine.background import in_background
from evenhand_kernels.engine.chains import runaway_in
from evenhand_kernels.engine.columns import Columns
from evenhand_kernels.engine.course import Choice, Course, Fork, Futures, Square, new_forks, shares_of
from evenhand_kernels.engine.fault import Fault
from evenhand_kernels.engine.game import Game
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.replay import GameRow, replay
from evenhand_kernels.engine.scene import Scene
from evenhand_kernels.engine.stopping import Stop
from evenhand_kernels.engine.stored_game import StoredGame
from evenhand_kernels.engine.variety import repeated_games
from evenhand_kernels.engine.work import offers_no_choice, work_of, work_to_follow
from evenhand_kernels.experiments.experiment import Experiment, Trials, has_cards, verbs_of
from evenhand_kernels.experiments.workspace import ALWAYS, DRAWN, GOT, HELD_BITS, USED, WHOLE_WIN, Design, Pair
from evenhand_kernels.language.cards import Card, Words
from evenhand_kernels.language.decks import PAIRINGS, Build, DeckLists, Pairings, as_listed
from evenhand_kernels.language.game import Counts
from evenhand_kernels.language.sheets import (
    COUNTS,
    NAME,
    NOT_IN_A_SHEET,
    TYPES,
    Cells,
    Column,
    Deck,
    are_alike,
    checked_cells,
    columns_of,
    counts_in,
    fields_from,
    keywords_in,
    with_decks,
    without_brackets,
)
from evenhand_kernels.learning.planning import carried, resembles
from evenhand_kernels.learning.record import Challenge, DamagedWeights, Habit, Learning
from evenhand_kernels.learning.training import Training
from evenhand_kernels.loading import builtin_ids, game_of_class, load_game
from evenhand_kernels.model.description import DeclaredSheet
from evenhand_kernels.model.fingerprint import digest, reached_from
from evenhand_kernels.model.game_copy import COPY_FORMAT, COPY_RECORD, Entry
from evenhand_kernels.model.layout import CAP, GAMES_A_TURN, LEADER_COLUMNS, ORDER_COLUMN, SHARED, Layout
from evenhand_kernels.model.reading import SYSTEM, FilesRead, Opened, SheetRead, reader_at
from evenhand_kernels.python_games.scenario import Stage
from evenhand_kernels.system import cache
from evenhand_kernels.system.locks import locked, take_lock
from evenhand_kernels.system.private import note_privately, private_note, seal
from evenhand_kernels.system.processes import process_pool, usable_cores
from evenhand_kernels.system.shell import shell_words
from evenhand_kernels.table.table import Table
from evenhand_kernels.zones import Piece, Zone
