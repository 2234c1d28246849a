"""Which lever matters, and which change meets a designer's goals. `tuner` is left out here, as it loads SciPy."""

from evenhand.tuning.outcome import Tuned
from evenhand.tuning.record import RECORD, recalled, record_of
from evenhand.tuning.sensitivity import Sensitivity, sensitivity
