"""Vikings Are Landing!: players scout a face-down coast, and sail boats to capture kings and queens.

To follow the rules page, read `about`, `options` and `state`, then `deal`, `supply`, `land`, `boats`, `choices`,
`actions` and `turns`.
"""

from evenhand_kernels.games.vikings_landing.about import ABOUT
from evenhand_kernels.games.vikings_landing.actions import apply, kind, legal, random_action
from evenhand_kernels.games.vikings_landing.deal import resample, setup
from evenhand_kernels.games.vikings_landing.options import Rules, prepare
from evenhand_kernels.games.vikings_landing.state import State
from evenhand_kernels.games.vikings_landing.strategy import heuristic
from evenhand_kernels.games.vikings_landing.words import describe_action, describe_position
