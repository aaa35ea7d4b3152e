"""Whether votes are more one-sided than coin tosses would be."""

import numpy as np
import scipy


def binomial_tail(successes: np.ndarray | int, trials: np.ndarray | int) -> np.ndarray:
    """The chance of this many heads or more. `scipy.stats` has it too, but takes half a second to import."""
    return scipy.special.bdtrc(successes - 1, trials, 0.5)


def sign_test(up: np.ndarray, papers: np.ndarray) -> np.ndarray:
    """Two-sided p-values against an even split."""
    return np.minimum(2 * binomial_tail(np.maximum(up, papers - up), papers), 1)


def false_discovery_rates(up: np.ndarray, down: np.ndarray) -> np.ndarray:
    """At each taxon's p-value, the taxa that chance would pass over those that do pass.

    This is Heyse's rule for discrete tests: the many taxa with too few papers to pass cost nothing.
    """
    papers = up + down
    levels, level_of, passing = np.unique(sign_test(up, papers), return_inverse=True, return_counts=True)
    by_chance = np.zeros(len(levels))
    for size, taxa in zip(*np.unique(papers, return_counts=True), strict=True):
        possible = sign_test(np.arange(size + 1), size)
        # The chance that such a taxon passes is the largest of its possible p-values that does.
        by_chance += taxa * np.where(possible <= levels[:, None] * (1 + 1e-9), possible, 0).max(axis=1)
    rates = by_chance / passing.cumsum()
    return np.minimum(np.minimum.accumulate(rates[::-1])[::-1], 1)[level_of]
