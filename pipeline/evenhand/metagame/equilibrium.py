"""The shares of the decks in a field that no deck of it can beat."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from evenhand.analysis.intervals import Floats

SLACK = 0.0005  # by which a deck may still beat the field
LEAST_SHARE = 0.02


def equilibrium(leads: Floats, reaches: Floats) -> Floats:
    """`leads[a, b]` is how far a's win rate against b lies above an even one, to within `reaches[a, b]`.

    A lead that is not shown counts as none. Of all Nash equilibria this is the one of greatest entropy, so decks that
    are as good as each other get equal shares.
    """
    shown = np.where(np.abs(leads) > reaches, leads, 0)

    def dual(prices: Floats) -> tuple[float, Floats]:
        return float(logsumexp(-prices @ shown) + SLACK * prices.sum()), SLACK - shown @ softmax(-prices @ shown)

    limits = {"ftol": 1e-15, "gtol": 1e-9}
    prices = minimize(dual, np.zeros(len(shown)), jac=True, bounds=[(0, None)] * len(shown), options=limits).x  # type: ignore[call-overload]
    shares = softmax(-prices @ shown)
    shares = np.where(shares >= min(LEAST_SHARE, shares.max()), shares, 0)
    return np.asarray(shares / shares.sum())
