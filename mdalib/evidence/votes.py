"""One vote a paper. All that speaks of a reported direction starts from `paper_votes`."""

import numpy as np
import pandas as pd

from mdalib.evidence.columns import DECREASE, INCREASE, OTHER
from mdalib.names import sites

BOTH, UNCLEAR, UNKNOWN_SITE = "both", "unclear", "unknown"


def paper_votes(records: pd.DataFrame, by_site: bool = True) -> pd.DataFrame:
    """Each paper's `direction` for each disease, group of sites and microbe, however often the records repeat it.

    A paper that says both gets "both", and casts no vote. With `by_site=False` it has one vote for all sites.
    A record that names no paper keeps a row of its own, with no `study`. A comparison of the kind `other`
    gives no direction. The index is that of the first record.
    """
    table = records.reindex(columns=["disease", "site", "microbe", "study", "direction"]).astype("str")
    if "comparison" in records:  # their first group is not patients, or their second not controls
        table["direction"] = table["direction"].mask(records["comparison"] == OTHER)
    if by_site:
        groups = {site: sites.groups(site) or (UNKNOWN_SITE,) for site in table["site"].fillna("").unique()}
        table = table.assign(site=table["site"].fillna("").map(groups.get)).explode("site").astype("str")
    else:
        table = table.drop(columns="site")

    same_paper = table.groupby([name for name in table if name != "direction"]).ngroup()
    unnamed = table["study"].isna().to_numpy()
    voter = np.where(unnamed, len(table) + np.arange(len(table)), same_paper).astype(int)
    rose = np.bincount(voter, table["direction"] == INCREASE)[voter] > 0
    fell = np.bincount(voter, table["direction"] == DECREASE)[voter] > 0
    said = np.select([rose & fell, rose, fell], [BOTH, INCREASE, DECREASE], UNCLEAR)
    return table.assign(direction=said)[~pd.Series(voter).duplicated().to_numpy()]


def tally(records: pd.DataFrame, by_site: bool = True) -> pd.DataFrame:
    """The votes for each disease, site and microbe, and the direction that most papers report."""
    return count(paper_votes(records, by_site), ["disease", "site", "microbe"] if by_site else ["disease", "microbe"])


def count(votes: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The sums of `paper_votes` for each value of `keys`.

    Records that name no paper are counted apart. They decide the direction only where no paper gives one.
    """
    votes = votes.reset_index(drop=True)
    named, said = votes["study"].notna(), votes["direction"]
    marks = {
        "up": named & (said == INCREASE),
        "down": named & (said == DECREASE),
        "both": said == BOTH,
        "unnamed_up": ~named & (said == INCREASE),
        "unnamed_down": ~named & (said == DECREASE),
    }
    counts = votes[keys].assign(**marks).groupby(keys).sum()
    has_papers = counts["up"] + counts["down"] + counts["both"] > 0
    lead = np.where(has_papers, counts["up"] - counts["down"], counts["unnamed_up"] - counts["unnamed_down"])
    counts.insert(0, "direction", np.select([lead > 0, lead < 0], [INCREASE, DECREASE], UNCLEAR))
    return counts.reset_index()
