"""The taxa in stool that common drugs move, from MetaCardis (Forslund et al. 2021)."""

import logging
import warnings
from functools import lru_cache

import pandas as pd

from mdalib import storage
from mdalib.downloads import fetch
from mdalib.errors import DataUnavailable
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.names import extensions, taxa
from mdalib.sources import simulated

FILE, STUDY = "drugs/forslund2021.xlsx", "34880489"
COLUMNS = ["drug", "patients", "microbe", "name", "rank", "direction"]
_NAMES = {
    "PPI (and related drugs)": "proton-pump inhibitors",
    "ACE": "ACE inhibitors",
    "Angiotensin anti-hta": "angiotensin receptor blockers",
    "Anti-thrombocyte": "antiplatelets",
    "Aspirine": "aspirin",
    "Central anti-HTA": "central antihypertensives",
    "DPPIV inhibitor": "DPP-4 inhibitors",
    "GLP-1 agonist": "GLP-1 agonists",
    "Insulin basal": "insulin",
    "Insulin bolus": "insulin",
    "K-sparing diuretic": "potassium-sparing diuretics",
    "Other antiarhythmetic": "antiarrhythmics",
    "Plavix": "clopidogrel",
    "SGLT2": "SGLT2 inhibitors",
    **{name: name.lower() for name in ("Amiodarone", "Digitalis", "Ezetimibe", "Metformin")},
}


def _read() -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # between pandas and calamine
        rows = pd.read_excel(fetch(FILE), sheet_name="Drug group effect", engine="calamine")
    # "SD" marks the effects that no other drug, and no feature of the disease, explains as well.
    rows = rows[rows["Feature space"].str.match("mOTU|MGS") & (rows["Confounder status"] == "SD")]
    names = rows["Feature display name"].str.replace(r"( \d+)? \(.*", "", regex=True)
    matches = [taxa.resolve(name) for name in names]
    drugs = rows["Effector"].str.removesuffix(" intake").map(lambda name: _NAMES.get(name, f"{name.lower()}s"))
    ways = (rows["Effect size"] > 0).map({True: INCREASE, False: DECREASE})
    found = [
        (drug, patients, match.taxon.lineage, match.taxon.name, match.taxon.rank, way)
        for drug, patients, match, way in zip(drugs, rows["Sample set"], matches, ways, strict=True)
        if match.taxon and match.whole
    ]
    return pd.DataFrame(found, columns=COLUMNS).drop_duplicates()


@lru_cache(maxsize=1)
def _kept(vocabulary: str) -> pd.DataFrame:
    return storage.remembered("drugs", [vocabulary], _read)


@lru_cache(maxsize=1)
def _warn_once(message: str) -> None:
    logging.getLogger("mdalib").warning("No drug is named, since their table is out of reach. %s", message)


def changes(data: Associations, site: str | None) -> pd.DataFrame:
    """A row for each drug, group of patients and taxon that moved, if the site is the gut and the data are real."""
    try:
        if site == "gut" and not simulated.is_simulated(data):
            fetch(FILE)
            return _kept(extensions.version())
    except DataUnavailable as error:
        _warn_once(str(error))
    return pd.DataFrame(columns=COLUMNS, dtype="str")
