"""Real results, from a sheet as people keep them."""

from evenhand.study.playtests.reading import read_playtests
from evenhand.study.playtests.records import Player, Playtest, Playtests
