"""Finding methods by name."""

import dataclasses
import importlib
import inspect
import pkgutil
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from mdalib.errors import choose
from mdalib.methods.base import REGISTRY, Method
from mdalib.methods.help import help_of

PUBLISHED = ("path", "walk", "local", "factorisation", "other")
FAMILIES = (*PUBLISHED, "rivals", "baseline", "scout")
COMPARED = ("KATZHMDA", "BRWMDA", "NGRHMDA", "LRLSHMDA", "NMFMDA")

MethodLike = str | Method | type[Method]


@cache
def registry() -> dict[str, type[Method]]:
    """Every method by name. A new file in a family's folder is found by itself."""
    for module in pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}."):
        importlib.import_module(module.name)
    for cls in REGISTRY.values():
        if cls.is_built_in():
            cls.__doc__ = help_of(cls)
    return REGISTRY


def method(name: MethodLike, /, **parameters: Any) -> Method:
    """A method by name, with its published defaults except for `parameters`.

    `help(mda.method(name))` gives a method's paper, equations and parameters.

    Parameters
    ----------
    name : str or Method
        One of `mda.methods()`, or a method or its class.
    **parameters
        Changes to the defaults.

    Returns
    -------
    Method
        The method, to fit or to evaluate.

    Examples
    --------
    >>> mda.method("KATZHMDA", beta=0.1).label
    'KATZHMDA(beta=0.1)'
    """
    found = name if isinstance(name, Method | type) else registry()[choose("method", name, registry())]
    made = found() if isinstance(found, type) else found
    return made.but(**parameters) if parameters else made


def methods(forecasts: bool = False) -> pd.DataFrame:
    """Every method, with its family, paper, default parameters and fidelity.

    Parameters
    ----------
    forecasts : bool, default False
        Add those that only the `cohorts` protocol can judge.

    Returns
    -------
    DataFrame
        A row for each.

    Examples
    --------
    >>> mda.methods().loc["KATZHMDA", "family"]
    'path'
    """
    order = {family: place for place, family in enumerate(FAMILIES)}
    rows = []
    for cls in sorted(registry().values(), key=lambda cls: (order.get(cls.family, len(order)), cls.name.casefold())):
        if cls.only_forecasts() and not forecasts:
            continue
        defaults = {field.name: field.default for field in dataclasses.fields(cls)}
        shown = [*cls.ranges(), *(("disease_similarity", "microbe_similarity") if cls.uses_similarities else ())]
        parameters = ", ".join(f"{name}={defaults[name]!r}" for name in shown)
        about = (inspect.getdoc(cls) or "").split("\n\n")[0].replace("\n", " ")
        rows.append((cls.name, cls.family, str(cls.paper or ""), parameters, cls.fidelity, about))
    return pd.DataFrame(rows, columns=["name", "family", "paper", "parameters", "fidelity", "about"]).set_index("name")


def published() -> list[str]:
    """The names of the 29 published methods.

    Returns
    -------
    list of str
        In the order of their families.

    Examples
    --------
    >>> len(mda.published())
    29
    """
    return list(methods().query("family in @PUBLISHED").index)
