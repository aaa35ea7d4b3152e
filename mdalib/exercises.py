"""Checking a student's own NumPy against the library."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mdalib.errors import UserError
from mdalib.evidence.associations import Associations
from mdalib.methods import registry
from mdalib.methods.registry import MethodLike
from mdalib.similarity.graph import divide
from mdalib.sources.simulated import simulate, toy


def _worst(found: np.ndarray, expected: np.ndarray, is_wrong: np.ndarray, data: Associations) -> str:
    """The common factor if there is one, and else the pair that is farthest off in proportion."""
    factor = (found * expected).sum() / (expected**2).sum()
    if factor and np.allclose(found, factor * expected, rtol=1e-6, atol=0):
        return f"Yours are all {factor:.4g} times the library's."
    gaps = divide(np.abs(found - expected), np.abs(found) + np.abs(expected))
    row, column = np.unravel_index((gaps * is_wrong).argmax(), gaps.shape)
    pair = f"{data.diseases[row]} and {data.microbes[column]}"
    return f"For {pair} you have {found[row, column]:.7g}, and the library has {expected[row, column]:.7g}."


def check(function: Callable[..., np.ndarray], method: MethodLike, **parameters: Any) -> None:
    """Compare your own function with a method, on the toy and on a larger table, and say where they differ.

    Parameters
    ----------
    function : callable
        Takes the arrays A, Sd and Sm, and returns scores shaped like A.
    method : str or Method
        A method, or its name from `mda.methods()`.
    **parameters
        Changes to the method's defaults.

    Examples
    --------
    >>> mda.check(lambda A, Sd, Sm: 0 * A + A.sum(axis=0), "Popularity")
    Right: your scores equal those of Popularity on both tables.
    """
    model = registry.method(method, **parameters)
    for data in (toy(), simulate(8, 20, 45)):
        network = model.network(data)
        expected = model.run(network)
        found = function(network.known.copy(), network.diseases.copy(), network.microbes.copy())
        if np.shape(found) != expected.shape:
            raise UserError(
                f"Return a row for each disease and a column for each microbe: {expected.shape} on {data.name}, "
                f"not {np.shape(found) or found}."
            )
        found = np.asarray(found, float)
        is_wrong = ~np.isclose(found, expected, rtol=1e-6, atol=1e-9 * np.abs(expected).max())
        if is_wrong.any():
            told = _worst(found, expected, is_wrong, data)
            raise UserError(f"On {data.name}, {is_wrong.sum()} of your {is_wrong.size} scores differ. {told}")
    print(f"Right: your scores equal those of {model.label} on both tables.")
