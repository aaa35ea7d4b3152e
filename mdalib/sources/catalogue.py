"""The built-in data sets."""

import logging
import re
from pathlib import Path
from typing import Any

import pandas as pd

from mdalib import storage
from mdalib.downloads import fetch
from mdalib.errors import DataUnavailable, UserError, choose
from mdalib.evidence.associations import Associations
from mdalib.names import extensions
from mdalib.sources import bugsigdb, combined, disbiome, hmdad, peryton, simulated
from mdalib.sources.bugsigdb import releases
from mdalib.sources.files import read
from mdalib.sources.scope import Scope

_SETS: dict[str, tuple[Any, str, str]] = {
    "hmdad": (hmdad, "Ma et al. 2017: the field's benchmark, as published", "none stated"),
    "disbiome": (disbiome, "Janssens et al. 2018: the 2023 records", "non-commercial use, unconfirmed"),
    "bugsigdb": (bugsigdb, "Geistlinger et al. 2023: papers up to 2022, or a newer export", "CC BY 4.0"),
    "peryton": (peryton, "Skoufos et al. 2021: cancers, gut and brain disorders", "none stated"),
    "combined": (combined, "the four databases in one vocabulary", "those of its sources"),
    "simulated": (simulated, "fictitious, with HMDAD's size and skew; needs no download", "MIT"),
}
CURRENT = "current"  # what questions about the literature are put to
_OPTIONS = ("hosts", "conditions", "comparisons", "bugsigdb")
_OPTION = re.compile(
    r"""(?P<name>\w+) *= *(?:(?P<quote>['"])(?P<quoted>.*?)(?P=quote)|(?P<bare>.*?))"""
    r"""(?: *:: *|(?:,| and)? +(?=\w+=)|$)"""
)


def datasets() -> pd.DataFrame:
    """The data sets that `load` knows.

    Returns
    -------
    DataFrame
        A row for each.

    Examples
    --------
    >>> "hmdad" in mda.datasets().index
    True
    """
    rows = [(name, about, licence) for name, (_, about, licence) in _SETS.items()]
    return pd.DataFrame(rows, columns=["name", "about", "licence"]).set_index("name")


def _summed(data: Associations) -> Associations:
    """The checksum is worked out before the table is cached, since nearly every question asks for it."""
    assert data.checksum
    return data


def _database(name: str, scope: Scope, export: Path | None) -> Associations:
    if export and name == "bugsigdb":
        return releases.read(export, scope)
    source = _SETS[name][0]
    for file in source.FILES:
        fetch(file)
    return storage.remembered("data", [name, repr(scope), extensions.version()], lambda: _summed(source.load(scope)))


def load(
    name: str,
    hosts: str = "human",
    conditions: str = "diseases",
    comparisons: str = "controlled",
    bugsigdb: str | Path = "pinned",
) -> Associations:
    """A built-in data set: by default, findings in people with a disease against their controls.

    Parameters
    ----------
    name : str
        One of `mda.datasets()`; or "current", which is "combined" with the BugSigDB that `mda.update` last fetched.
    hosts : str, default "human"
        "all" adds animal studies.
    conditions : str, default "diseases"
        "all" adds the likes of diet and age.
    comparisons : str, default "controlled"
        "all" adds comparisons of two diseases, stages or treatments.
    bugsigdb : str or Path, default "pinned"
        "pinned", "latest", a release's Zenodo number, or the file or address of an export. It applies to "bugsigdb" and
        "combined".

    Returns
    -------
    Associations
        The table.

    Examples
    --------
    >>> mda.load("hmdad").shape
    (39, 292)
    """
    name, scope = choose("data set", name, [*_SETS, CURRENT]), Scope(hosts, conditions, comparisons)
    if name == CURRENT:
        name, bugsigdb = "combined", releases.last_fetched() if bugsigdb == "pinned" else bugsigdb
    pinned = bugsigdb in (None, "pinned")
    if not pinned and name not in ("bugsigdb", "combined"):
        raise UserError(f"{name} holds nothing of BugSigDB; bugsigdb= is for 'bugsigdb' and 'combined'.")
    export = None if pinned else releases.locate(bugsigdb)
    if name != "combined":
        return _database(name, scope, export)
    parts = [_database(part, scope, export) for part in combined.PARTS]
    key = [name, repr(scope), extensions.version(), parts[0].title]
    return storage.remembered("data", key, lambda: _summed(combined.union(parts, scope)))


def parse_options(typed: str) -> dict[str, Any]:
    """Options as our messages write them: `sheet=Results::q=none`, or `sheet='Results', q='none'`."""
    options, rest = {}, typed.strip()
    while rest:
        if not (found := _OPTION.match(rest)):
            raise UserError(f"Cannot understand {rest!r}; write options as option=value, with :: between them.")
        options[found["name"]] = found["bare"] if found["quoted"] is None else found["quoted"]
        rest = rest[found.end() :]
    return options


def dataset(which: "str | Path | pd.DataFrame | Associations | None" = None, default: str = "hmdad") -> Associations:
    """What `--dataset` means: a built-in name or a file, with any options of `load` or `read` as `::option=value`.

    Parameters
    ----------
    which : str or Path or DataFrame or Associations, optional
        A name, a file or a table.
    default : str, default "hmdad"
        Taken if nothing is named. Where it is out of reach, the simulated set is.

    Returns
    -------
    Associations
        The table.

    Examples
    --------
    >>> mda.dataset("simulated").shape
    (39, 292)
    """
    if isinstance(which, Associations):
        return which
    if isinstance(which, pd.DataFrame):
        return read(which)
    if not which:
        try:
            return load(default)
        except DataUnavailable as error:
            logging.getLogger("mdalib").warning("Using simulated data, since %s is out of reach. %s", default, error)
            return load("simulated")
    location, _, settings = str(which).partition("::")
    options = parse_options(settings)
    if location.casefold() not in (*_SETS, CURRENT) and (Path(location).suffix or Path(location).is_file()):
        return read(location, **options)
    return load(location, **{choose("option", option, _OPTIONS): options[option] for option in options})
