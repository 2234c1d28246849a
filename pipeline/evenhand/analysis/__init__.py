"""Rows of games in, findings out. Nothing here plays a game or knows where one is stored."""

from evenhand.analysis.balance import games_for_precision, precision_of
from evenhand.analysis.line_ups import counted, strongest_first
from evenhand.analysis.metrics import BALANCE_METRICS
from evenhand.analysis.reading import add_up
from evenhand.analysis.results import Difference, Finding, Results, frame
from evenhand.analysis.standings import Standings
from evenhand.analysis.studies import analyse
from evenhand.analysis.summaries import disagreements, unfair_runs, widened
from evenhand.analysis.totals import Totals
