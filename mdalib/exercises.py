"""Checking a student's own NumPy against the library."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mdalib.errors import UserError
from mdalib.methods import registry
from mdalib.methods.registry import MethodLike
from mdalib.sources.simulated import simulate, toy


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
        wrong = ~np.isclose(found, expected, rtol=1e-6, atol=1e-9 * np.abs(expected).max())
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            raise UserError(
                f"On {data.name}, {wrong.sum()} of your {wrong.size} scores differ. For {data.diseases[row]} and "
                f"{data.microbes[column]} you have {found[row, column]:.6g}, and {model.label} has "
                f"{expected[row, column]:.6g}."
            )
    print(f"Right: your scores equal those of {model.label} on both tables.")
