"""What to play: requests, study files and variants."""

from evenhand.sheets import Sheet, read_sheet
from evenhand.study.changed_decks import changed_decks
from evenhand.study.decks import open_game
from evenhand.study.loading import load_study
from evenhand.study.model import Study, Tune, Variant
from evenhand.study.overrides import Overrides
from evenhand.study.requests import (
    CardsRequest,
    CompareRequest,
    MetaRequest,
    PlayRequest,
    Request,
    SensitivityRequest,
    TuneRequest,
)
from evenhand.study.starting import new_game
from evenhand.study.targets import shipped_studies
from evenhand.study.variants import with_variants
from evenhand.study.writing import deck_sheet, study_files
