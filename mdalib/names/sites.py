"""Body sites, as the sources spell them, sorted into a few groups and specimens."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.errors import choose

ALL = "all"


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


@cache
def specimen_patterns() -> dict[str, re.Pattern[str]]:
    """Each specimen, and the pattern of the sites that name it."""
    return {name: re.compile(pattern, re.IGNORECASE) for name, pattern in storage.table("specimens.csv").to_numpy()}


@cache
def specimens(site: object) -> tuple[str, ...]:
    """The specimens that a site names: stool for "Feces", and none for "Colon"."""
    if not isinstance(site, str):
        return ()
    return tuple(name for name, pattern in specimen_patterns().items() if pattern.search(site))


def in_words(group: object) -> str:
    """A group as a sentence names it."""
    return "the urinary tract" if group == "urinary" else f"the {group}"


def meant(typed: str) -> tuple[str | None, str | None]:
    """The group and the specimen that a person means. "gut" names no specimen, "biopsy" no group, and "all" neither."""
    typed = str(typed).strip()
    if not groups(typed) and not specimens(typed):
        choose("site", typed, [ALL, *patterns(), *specimen_patterns()])
    return next(iter(groups(typed)), None), next(iter(specimens(typed)), None)


def of_specimen(sites: pd.Series, name: str) -> pd.Series:
    """Whether each site names a specimen."""
    return sites.isin([site for site in sites.unique() if name in specimens(site)])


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
