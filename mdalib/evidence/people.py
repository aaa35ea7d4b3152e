"""Which papers report on the same people."""

from functools import cache

import pandas as pd

from mdalib import storage


@cache
def known_groups() -> pd.DataFrame:
    """A row for each known group of people, with the `papers` on them and the re-analyses that they are `pooled_in`."""
    cohorts = storage.table("cohorts.csv")
    cohorts["papers"] = cohorts["study"] + " " + cohorts["also_in"]
    table = pd.concat([cohorts, storage.table("same_people.csv")]).fillna("")
    return table.groupby("subjects")[["papers", "pooled_in"]].agg(lambda cells: sorted(set(" ".join(cells).split())))


@cache
def subjects() -> dict[str, str]:
    """The group of people of each paper that has one."""
    return {paper: name for name, papers in known_groups()["papers"].items() for paper in papers}


@cache
def reanalyses() -> dict[str, list[str]]:
    """The groups of people of each paper that only re-analyses other papers' people."""
    pooling = known_groups()["pooled_in"].explode().dropna()
    return {paper: list(pooling.index[pooling == paper]) for paper in pooling.unique() if paper not in subjects()}


def on_the_same_people(papers: list[str]) -> tuple[list[str], list[str]]:
    """These papers with all others on any of their people, and the names of those groups of people."""
    found, names = set(papers), []
    for name, own, pooled_in in known_groups().itertuples():
        if not set(papers).isdisjoint([*own, *pooled_in]):
            found.update(own, pooled_in)
            names.append(name)
    return sorted(found), names
