"""MeSH's disease headings, and which stands under which."""

import re
from functools import cache

import pandas as pd

from mdalib import storage
from mdalib.downloads import fetch

IDENTIFIER = re.compile(r"[CD]\d{6,9}")


@cache
def descriptors() -> pd.DataFrame:
    """A row for each place in MeSH's trees."""
    return pd.read_csv(fetch("mesh/tree-numbers.tsv"), sep="\t", keep_default_na=False)


@cache
def _trees() -> tuple[dict[str, list[str]], dict[str, str]]:
    places: dict[str, list[str]] = {}
    owners = dict(descriptors()[["mesh_tree_number", "mesh_id"]].to_numpy().tolist())
    for number, mesh_id in owners.items():
        places.setdefault(mesh_id, []).append(number)
    return places, owners


def steps_up(numbers: list[str], owners: dict[str, str]) -> dict[str, int]:
    """The headings at and above these tree numbers, each with the fewest steps up to it."""
    steps: dict[str, int] = {}
    for number in numbers:
        for up in range(number.count(".") + 1):
            above = number.rsplit(".", up)[0]
            owner = owners.get(above, above)
            steps[owner] = min(up, steps.get(owner, up))
    return steps


def ancestors(mesh_id: str) -> dict[str, int]:
    """A descriptor and those above it in the pinned trees."""
    places, owners = _trees()
    return steps_up(places.get(mesh_id, []), owners)


@cache
def headings_over(mesh_id: str) -> dict[str, int]:
    """`ancestors` as researchers mean them: with the newer headings, and without those that only MeSH would add."""
    if not IDENTIFIER.fullmatch(mesh_id):
        return {mesh_id: 0}
    steps = {mesh_id: 0} | ancestors(mesh_id)
    for parent in _corrections()["yes"].get(mesh_id, ()):
        steps = {above: up + 1 for above, up in headings_over(parent).items()} | steps
    apart = {parent for own in steps for parent in _corrections()["no"].get(own, ())}
    return {above: up for above, up in steps.items() if above not in apart}


def also_filed_as(mesh_id: str) -> list[str]:
    """Headings that papers use for this very subtype, as eczema is used for atopic dermatitis."""
    return _corrections()["same"].get(mesh_id, [])


@cache
def _corrections() -> dict[str, dict[str, list[str]]]:
    table = storage.table("disease_parents.csv").groupby("subtype")
    return {answer: rows.groupby("mesh_id")["parent"].agg(list).to_dict() for answer, rows in table}
