"""What a BugSigDB experiment compares: our label where we have read it, and else a cautious rule."""

import re
import zlib

import pandas as pd

from mdalib import storage, text
from mdalib.evidence.columns import CASE_CONTROL, OTHER, TISSUE
from mdalib.names import diseases

UNREAD = "group 0 is not plainly the controls"

_HEALTHY = re.compile(
    r"\bcontrols?\b|(?<!non-)(?<!non )\bhealthy\b|\bhcs?\b|\bnormal\b|\blean\b"
    r"|neurotypical|typically.develop|uninfected"
)
_HEALTHY_TISSUE = re.compile(r"adjacent|para-?cancerous|non-?(lesional|tumou?r)|paired")
_LESION = re.compile(r"tumou?r|lesion|cancer|carcinoma")
_ILL = re.compile(r"patient|\bcases?\b|\bwith\b|disease control|glyc[ae]+mic|\+|positive")
# In either group's name, these mark a comparison of treatments, times or generations.
_NOT_ABOUT_THE_DISEASE = re.compile(
    r"(?<!un)treat(?!ment.na)|therapy|placebo|probiotic|antibiotic|\bdiet|supplement|intervention|transplant|surgery"
    r"|baseline|\b(before|after)\b|\b(pre|post)\W|(pre|post)op|respon|recover|convalesc|surviv"
    r"|mother|maternal|offspring|born to"
)
_DISEASE_WORD = re.compile(r"(itis|oma|osis|emia|pathy|phy|disease|disorder|syndrome|cancer|dementia)s?$")
_DENIED = re.compile(r"\b(non|no|without|free)\b.*|\S+.(free(?! of)|negative|uninfected)|.*matched")
_RELATIVES = re.compile(r"sibling|relative|spouse")


def _names_a_disease(group: str) -> bool:
    """Whether a group such as "normal cognition PD" has a disease. "Non-IBD controls" have none."""
    words = re.findall(r"\w+", _DENIED.sub("", group))
    return any(_DISEASE_WORD.search(word) or _is_disease(word) for word in words)


def _is_disease(word: str) -> bool:
    term = diseases.labelled(word)
    return bool(term and term.mesh_id) or word in set(storage.table("disease_words.csv")["word"].str.casefold())


def by_group_names(controls: str, cases: str) -> str:
    """The kind of comparison, where group 0 is plainly the controls and group 1 is not; otherwise `other`."""
    controls, cases = text.fold(controls), text.fold(cases)
    if not cases or _NOT_ABOUT_THE_DISEASE.search(f"{controls} / {cases}"):
        return OTHER
    if _HEALTHY.search(cases) or _HEALTHY_TISSUE.search(cases) or _RELATIVES.search(cases):
        return OTHER
    if _HEALTHY_TISSUE.search(controls) and _LESION.search(cases):
        return TISSUE
    if _ILL.search(controls) or _names_a_disease(controls):
        return OTHER
    return CASE_CONTROL if _HEALTHY.search(controls) else OTHER


def _groups_checksum(controls: str, cases: str) -> str:
    return f"{zlib.crc32(f'{text.fold(controls)}|{text.fold(cases)}'.encode()):08x}"


def labels(experiments: pd.Series, controls: pd.Series, cases: pd.Series) -> pd.DataFrame:
    """For each row: `comparison`, `reason`, and any correction under `reversed`, `only` or `site`.

    A label holds only while its groups keep the names that we read, since a later release may edit an experiment.
    """
    groups = list(zip(controls.fillna(""), cases.fillna(""), strict=True))
    keys = pd.MultiIndex.from_arrays([experiments, [_groups_checksum(*names) for names in groups]])
    read = storage.table("bugsigdb_contrasts.csv").set_index(["experiment", "groups"])
    found = read.reindex(keys).set_axis(experiments.index)

    unread = found["comparison"].isna()
    found["comparison"] = found["comparison"].fillna(pd.Series([by_group_names(*g) for g in groups], found.index))
    found["reason"] = found["reason"].mask(unread & (found["comparison"] == OTHER), UNREAD)
    return found.replace("", None)
