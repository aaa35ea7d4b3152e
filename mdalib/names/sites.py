"""Body sites, as the sources spell them, sorted into a few groups."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.errors import choose


@cache
def patterns() -> dict[str, re.Pattern[str]]:
    """Each group, and the pattern of the sites in it."""
    return {group: re.compile(pattern, re.IGNORECASE) for group, pattern in storage.table("sites.csv").to_numpy()}


@cache
def groups(site: object) -> tuple[str, ...]:
    """The groups that a site belongs to: several for "Feces,Mouth", none for "Tissue" or a missing site."""
    if not isinstance(site, str):
        return ()
    return tuple(group for group, pattern in patterns().items() if pattern.search(site))


def group(site: str, among: Iterable[str] | None = None) -> str:
    """The group that a person means by "gut", "stool" or "oral"."""
    return choose("site", next(iter(groups(str(site))), site), patterns() if among is None else among)


def present(sites: Iterable[object]) -> list[str]:
    """The groups that any of these sites belongs to, sorted."""
    return sorted({own for site in set(sites) for own in groups(site)})


def in_group(sites: pd.Series, name: str) -> pd.Series:
    """Whether each site belongs to a group."""
    return sites.isin([site for site in sites.unique() if name in groups(site)])


def membership(sites: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` owners, how many of its records are from each group of sites."""
    codes, distinct = pd.factorize(sites, use_na_sentinel=False)
    within = np.array([[group in groups(site) for group in patterns()] for site in distinct], float)
    totals = np.zeros((count, len(patterns())))
    np.add.at(totals, owners, within.reshape(-1, len(patterns()))[codes])
    return totals
