"""The one vote count and direction rule. All that speaks of a reported direction starts from `paper_votes`."""

import numpy as np
import pandas as pd

from mdalib.evidence import people
from mdalib.evidence.columns import DECREASE, INCREASE, OTHER, TISSUE
from mdalib.names import sites

BOTH, CONFLICTING, UNCLEAR, UNKNOWN_SITE = "both", "conflicting", "unclear", "unknown"
STRONG, MODERATE, WEAK = STRENGTHS = ("strong", "moderate", "weak")
# For each grade, the papers that the majority must lead by, and the share of the votes that it must have.
GRADES = {STRONG: (3, 3 / 4), MODERATE: (2, 2 / 3), WEAK: (1, 1 / 2)}
WHO_VOTES = "Only comparisons of patients with controls vote, and papers on the same people share one vote."


def _one_row_each(table: pd.DataFrame, voter: np.ndarray) -> pd.DataFrame:
    """The first row of each voter, with the direction of all its rows, or "both" if they differ."""
    rose = np.bincount(voter, table["direction"].isin([INCREASE, BOTH]))[voter] > 0
    fell = np.bincount(voter, table["direction"].isin([DECREASE, BOTH]))[voter] > 0
    said = np.select([rose & fell, rose, fell], [BOTH, INCREASE, DECREASE], UNCLEAR)
    return table.assign(direction=said)[~pd.Series(voter).duplicated().to_numpy()]


def paper_votes(records: pd.DataFrame, by_site: bool = True) -> pd.DataFrame:
    """Each paper's `direction` for each disease, group of sites and microbe, however often the records repeat it.

    A paper that says both gets "both", and casts no vote. With `by_site=False` it has one vote for all sites.
    What it says of a lesion against the tissue beside it has a row of its own, marked `tissue`. So has each record
    that names no paper, with no `study`. A comparison of the kind `other` gives no direction. The index is that of
    the first record.
    """
    table = records.reindex(columns=["disease", "site", "microbe", "study", "direction", "comparison"]).astype("str")
    comparison = table.pop("comparison")
    table["direction"] = table["direction"].mask(comparison == OTHER)
    table["tissue"] = comparison == TISSUE
    table["as_reported"] = records.get("as_reported", True)
    if by_site:
        groups = {site: sites.groups(site) or (UNKNOWN_SITE,) for site in table["site"].fillna("").unique()}
        table = table.assign(site=table["site"].fillna("").map(groups.get)).explode("site").astype({"site": "str"})
    else:
        table = table.drop(columns="site")

    as_reported = table.pop("as_reported").to_numpy(bool)
    same_paper = table.groupby([name for name in table if name != "direction"]).ngroup()
    unnamed = table["study"].isna().to_numpy()
    voter = np.where(unnamed, len(table) + np.arange(len(table)), same_paper).astype(int)
    # What a paper says of a genus itself comes before what it says of one of its species.
    has_own = np.bincount(voter, as_reported & table["direction"].notna().to_numpy())[voter] > 0
    return _one_row_each(table.assign(direction=table["direction"].mask(has_own & ~as_reported)), voter)


def independent(votes: pd.DataFrame) -> pd.DataFrame:
    """`paper_votes`, with the papers on the same people as one row, under the first of them."""
    votes = votes.reset_index(drop=True)
    shared = votes[votes["study"].isin([*people.subjects(), *people.reanalyses()])]
    if len(shared) < 2:
        return votes
    finding = shared.groupby(list(shared.columns.drop(["study", "direction"]))).ngroup()
    subjects = shared["study"].map(people.subjects()).fillna(shared["study"])
    # A re-analysis joins one of the papers that it pools, wherever one of them reports the taxon.
    for paper, pooled in people.reanalyses().items():
        first_pooled = subjects.where(subjects.isin(pooled)).groupby(finding).transform("first")
        subjects = subjects.mask((shared["study"] == paper) & first_pooled.notna(), first_pooled)
    merged = _one_row_each(shared, shared.groupby([finding, subjects]).ngroup().to_numpy())
    return pd.concat([votes.drop(shared.index), merged]).sort_index()


def of_patients(votes: pd.DataFrame) -> pd.DataFrame:
    """The `independent` votes on patients against controls."""
    return independent(votes[~votes["tissue"]])


def _strengths(up: pd.Series, down: pd.Series) -> np.ndarray:
    lead, most = (up - down).abs(), np.maximum(up, down)
    reached = [(lead >= papers) & (most >= share * (up + down)) for papers, share in GRADES.values()]
    return np.select(reached, list(GRADES), "")


def count(votes: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The sums of `paper_votes` for each value of `keys`, the `direction` of most of them, and its `strength`.

    Lesions and records that name no paper are counted apart. The records decide the direction only where no paper
    gives one, and it is then weak.
    """
    votes = independent(votes)
    rose, fell, tissue = votes["direction"] == INCREASE, votes["direction"] == DECREASE, votes["tissue"]
    named, unnamed = votes["study"].notna() & ~tissue, votes["study"].isna() & ~tissue
    marks = {
        "up": named & rose,
        "down": named & fell,
        "both": named & (votes["direction"] == BOTH),
        "unnamed_up": unnamed & rose,
        "unnamed_down": unnamed & fell,
        "tissue_up": tissue & rose,
        "tissue_down": tissue & fell,
    }
    counts = votes[keys].assign(**marks).groupby(keys).sum()
    has_papers = counts["up"] + counts["down"] + counts["both"] > 0
    up, down = (counts[side].where(has_papers, counts[f"unnamed_{side}"]) for side in ("up", "down"))
    cases = [up > down, up < down, has_papers | (up > 0)]
    counts.insert(0, "direction", np.select(cases, [INCREASE, DECREASE, CONFLICTING], UNCLEAR))
    counts.insert(1, "strength", np.where(has_papers | (up == down), _strengths(up, down), WEAK))
    return counts.reset_index()


def studies_of(votes: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """For each value of `keys`, its papers as one text: all on patients, those of each direction, those on lesions."""
    votes = votes.sort_values("study")
    groups = votes.groupby(keys)
    on_patients, named = ~votes["tissue"], votes["study"].notna()
    kinds = {
        "studies": on_patients,
        "studies_up": on_patients & (votes["direction"] == INCREASE),
        "studies_down": on_patients & (votes["direction"] == DECREASE),
        "tissue_studies": votes["tissue"],
    }
    place, table = groups.ngroup(), pd.DataFrame(index=groups.size().index)
    for column, marked in kinds.items():
        listed: list[list[str]] = [[] for _ in table.index]
        for row, study in zip(place[marked & named].tolist(), votes["study"][marked & named].tolist(), strict=True):
            listed[row].append(study)
        table[column] = pd.array(["; ".join(dict.fromkeys(studies)) for studies in listed], "str")
    return table
