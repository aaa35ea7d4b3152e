"""From effects to reports and back. A paper reports only what passes its test, so its direction is the surer."""

import numpy as np
import scipy

from mdalib.evidence.cohorts import standard_error
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.pooling import Z95
from mdalib.evidence.votes import UNCLEAR
from mdalib.similarity.graph import Matrix

TYPICAL_SE = standard_error(50, 50)
SURE = 0.65  # a direction less likely than this is "unclear"


def chance_reported_up(effect: Matrix, spread: Matrix) -> Matrix:
    """The chance that a study of typical size finds a rise, if it finds a change at p < 0.05."""
    measured_spread, threshold = np.hypot(spread, TYPICAL_SE), Z95 * TYPICAL_SE
    rise = scipy.special.log_ndtr((effect - threshold) / measured_spread)
    fall = scipy.special.log_ndtr((-effect - threshold) / measured_spread)
    return scipy.special.expit(rise - fall)


def effect_per_log_odds(spread: float) -> float:
    """The effect that gives a reported rise log odds of 1. The two are very nearly proportional."""
    small = np.array([0.01])
    return float((small / scipy.special.logit(chance_reported_up(small, np.array([spread]))))[0])


def in_words(chance_of_increase: Matrix) -> np.ndarray:
    return np.select([chance_of_increase >= SURE, chance_of_increase <= 1 - SURE], [INCREASE, DECREASE], UNCLEAR)
