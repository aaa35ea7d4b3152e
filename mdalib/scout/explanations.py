"""What drove a score, and the records behind it."""

import numpy as np
import pandas as pd

from mdalib.evidence.citations import PUBMED
from mdalib.evidence.votes import paper_votes
from mdalib.names import sites
from mdalib.scout.features import NAMES, REASONS, Evidence, Queries
from mdalib.scout.scout import Learnt
from mdalib.similarity.graph import Matrix

SPECIFIC = ("similar microbiomes", "related diseases", "related taxa")
RELATIVE_WEIGHT = 0.7  # a relative in this disease says about as much as the microbe in a close disease


def factors(learnt: Learnt, features: Matrix) -> pd.DataFrame:
    """For each microbe, what each reason multiplies its score by. "Often reported" is against the average microbe."""
    parts = features * learnt.weights
    parts[:, 0] += learnt.weights[0] * np.log(len(parts))
    return pd.DataFrame({reason: np.exp(parts @ np.isin(NAMES, names)) for reason, names in REASONS.items()})


def in_brief(own: pd.Series) -> str:
    """The three reasons that raise a score the most."""
    strongest = sorted(own.items(), key=lambda reason: -reason[1])[:3]
    told = [f"{reason} x{factor:.{1 if factor < 10 else 0}f}" for reason, factor in strongest if factor >= 1.05]
    return "; ".join(told)


def _known_kin(evidence: Evidence, query: Queries, column: int) -> tuple[np.ndarray, np.ndarray]:
    """The microbe's ancestors and descendants that the disease already has."""
    known = query.counts[0] > 0
    above, below = evidence.ancestors[[column]].indices, evidence.ancestors[:, [column]].nonzero()[0]
    return above[known[above]], below[known[below]]


def restated(evidence: Evidence, query: Queries) -> np.ndarray:
    """For each microbe, the known taxon that it may only restate at another rank, in words; or an empty text.

    That is so of a known taxon's ancestors, of a known genus's species, and of a taxon with most of the reports under
    a known one, as Fusobacterium has in its family. Any other genus of a known family is news.
    """
    known, names = np.flatnonzero(query.counts[0]), evidence.data.microbes.to_numpy(object)
    below_each = evidence.rate @ evidence.ancestors
    child, ancestor = evidence.ancestors[:, known].nonzero()
    ancestor = known[ancestor]
    is_low = evidence.data.microbe_info["rank"].isin(["genus", "species"]).to_numpy()
    restates = is_low[ancestor] | (evidence.rate[child] + below_each[child] > below_each[ancestor] / 2)
    place, above = evidence.ancestors[known].nonzero()

    found = [(own, other, "child") for own, other in zip(child[restates], ancestor[restates], strict=True)]
    found += [(own, other, "parent") for own, other in zip(above, known[place], strict=True)]
    depth = evidence.ancestors.sum(axis=1)
    flags = np.full(len(names), "", object)
    for own, other, relation in sorted(found, key=lambda tie: -abs(depth[tie[0]] - depth[tie[1]])):  # the nearest last
        flags[own] = f"{relation} of {names[other]}"
    return flags


def _closeness(evidence: Evidence, query: Queries) -> dict[str, Matrix]:
    return {"similar microbiomes": evidence.alike(query)[0], "related diseases": (query.mesh + query.symptoms**2)[0]}


def explain(learnt: Learnt, query: Queries, column: int) -> pd.DataFrame:
    """Each reason's factor for one microbe, and the facts that it rests on."""
    evidence, data = learnt.evidence, learnt.evidence.data
    years = pd.Series(data.field("year")[data.columns == column], dtype=float).dropna()
    site = int(query.sites[0].argmax())
    kin = np.concatenate(_known_kin(evidence, query, column)[::-1])
    facts = {
        "often reported": f"known for {evidence.degrees[column]} of {data.shape[0]} diseases",
        "recent reports": f"reported from {years.min():.0f} to {years.max():.0f}" if len(years) else "no year is known",
        "body site": f"{evidence.site_mentions[site, column]:.0f} mention(s) from the {list(sites.patterns())[site]}"
        if query.sites.any()
        else "no site is known",
        "common in healthy people": f"carried by {evidence.healthy_at(query.sites)[0, column]:.0%} of healthy adults"
        if evidence.healthy[:, column].any()
        else "no prevalence is known",
        "related taxa": f"this disease has {', '.join(data.microbes[kin[:3]])}"
        if len(kin)
        else "no ancestor or descendant",
    }
    for reason, closeness in _closeness(evidence, query).items():
        weights = closeness * data.known[:, column]
        nearest = [place for place in np.argsort(-weights, kind="stable")[:3] if weights[place] > 0]
        facts[reason] = f"known for {'; '.join(data.diseases[nearest])}" if nearest else "known for none of them"
    table = factors(learnt, evidence.features(query)[0]).iloc[column].rename("factor").rename_axis("reason").to_frame()
    return table.assign(facts=pd.Series(facts)).sort_values("factor", ascending=False)


def records_behind(evidence: Evidence, query: Queries, columns: np.ndarray) -> pd.DataFrame:
    """A row for each paper and group of sites, with that paper's vote.

    The pair's own papers come first. Then come the microbe's in the diseases most like the query, and its nearest
    relatives' in the query itself.
    """
    data, closeness = evidence.data, pd.DataFrame(_closeness(evidence, query))
    column, of_disease, of_microbe = columns[0], ~query.others[0][data.rows], np.isin(data.columns, columns)
    kin = np.concatenate([_known_kin(evidence, query, column)[1], evidence.parents[[column]].indices])
    keep = of_microbe | (of_disease & np.isin(data.columns, kin))
    of_disease, of_microbe, rows = of_disease[keep], of_microbe[keep], data.rows[keep]

    table = data.subset(keep).records.reindex(columns=["disease", "microbe", "direction", "site", "study", "year"])
    weight = closeness.sum(axis=1).to_numpy()[rows]
    elsewhere = np.where(weight > 0.05, closeness.idxmax(axis=1).to_numpy()[rows], "often reported")
    table.insert(0, "reason", np.select([of_disease & of_microbe, of_disease], ["known", "related taxa"], elsewhere))
    table["weight"] = np.where(of_disease, RELATIVE_WEIGHT, weight)

    table["comparison"] = pd.array(data.field("comparison")[keep], "str")
    votes = paper_votes(table)
    table = table.loc[votes.index].assign(direction=votes["direction"].to_numpy()).drop_duplicates()
    studies = table["study"].astype("str")
    table["link"] = (PUBMED + studies + "/").where(studies.str.fullmatch(r"\d+"))
    table = table.sort_values(["year", "study"], ascending=False, kind="stable", ignore_index=True)
    # One paper of each disease or relative comes before the second of any.
    turn = table.groupby(["disease", "microbe"]).cumcount() + table.groupby("disease").cumcount()
    table["weight"] = (table["weight"] / (1 + turn)).mask(table["reason"] == "known", np.inf)
    return table.sort_values("weight", ascending=False, kind="stable", ignore_index=True).drop(columns="weight")
