"""Fictitious data with HMDAD's size and skew, planted structure, and every column and annotation.

Diseases fall into groups. Each group has a body site and favours some families of microbes; the
annotations of a disease follow from the group in its identifier.
"""

import numpy as np
import pandas as pd

from mdalib.errors import UserError, whole_number
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import CASE_CONTROL, TISSUE
from mdalib.limits import check_size
from mdalib.names import mesh
from mdalib.sources.scope import Scope

FILES = ()
PREFIX, KINGDOM = "SIM:", "k__Simulata"
SITES = ("Faeces", "Saliva", "Faeces", "Skin", "Faeces", "Sputum")
GROUPS = len(SITES)


def _microbes(count: int) -> pd.DataFrame:
    """A taxonomy of families, each with three genera of three species."""
    rows = []
    for number in range(count):
        family, place = divmod(number, 13)
        genus, species = divmod(place - 1, 4)
        steps = [f"p__Fictophyta{family % 3 + 1}", f"c__Fictia{family % 3 + 1}", f"o__Fictales{family % GROUPS + 1}"]
        steps += [f"f__Fictaceae{family + 1}", f"g__Fictus{3 * family + genus + 1}"]
        steps += [f"s__Fictus{3 * family + genus + 1} {('', 'primus', 'secundus', 'tertius')[species]}"]
        rank, depth = ("species", 6) if species else ("genus", 5)
        if place == 0:
            rank, depth = "family", 4
        rows.append((steps[depth - 1][3:], rank, "|".join([KINGDOM, *steps[:depth]]), -1 - number, family % GROUPS))
    return pd.DataFrame(rows, columns=["microbe", "rank", "lineage", "taxid", "group"])


def simulate(diseases: int = 39, microbes: int = 292, pairs: int = 450, seed: int = 0) -> Associations:
    """A table of this size, in which every disease and every microbe has a pair.

    Parameters
    ----------
    diseases : int, default 39
        The number of diseases.
    microbes : int, default 292
        The number of microbes.
    pairs : int, default 450
        The number of known pairs.
    seed : int, default 0
        For the random choices, so that they can be repeated.

    Returns
    -------
    Associations
        Fictitious records, with every column that a database has.

    Examples
    --------
    >>> mda.simulate(12, 40, 90).n_pairs
    90
    """
    check_size(whole_number("diseases", diseases, 2), whole_number("microbes", microbes, 2))
    if not diseases + microbes <= pairs <= diseases * microbes // 2:
        raise UserError(f"pairs must be between {diseases + microbes} and {diseases * microbes // 2}, not {pairs}.")
    rng, taxa, group = np.random.default_rng(seed), _microbes(microbes), np.arange(diseases) % GROUPS
    studied = rng.permutation(np.arange(1, diseases + 1) ** -1.1)
    common = rng.permutation(np.arange(1, microbes + 1) ** -1.1)
    weight = np.outer(studied, np.ones(microbes)) * np.where(group[:, None] == taxa["group"].to_numpy(), 25.0, 1.0)
    # Dividing by exponential noise and keeping the largest draws cells in proportion to their weight.
    once = (weight / rng.exponential(size=weight.shape)).argmax(axis=0)
    draw = weight**0.6 * common / rng.exponential(size=weight.shape)
    draw[np.arange(diseases), draw.argmax(axis=1)] = draw[once, np.arange(microbes)] = np.inf
    cells = np.sort(np.argpartition(draw.ravel(), -pairs)[-pairs:])
    often = common[cells % microbes]
    cells = np.concatenate([cells, rng.choice(cells, pairs * 33 // 450, p=often / often.sum())])
    disease, microbe = np.divmod(cells, microbes)

    papers = 1 + np.bincount(disease) // 12
    study = (papers.cumsum() - papers)[disease] + rng.integers(papers[disease])
    year = rng.integers(2008, 2023, papers.sum())[study]
    rises = rng.random(len(cells)) < rng.beta(0.6, 0.6, microbes)[microbe]
    cases, controls = rng.integers(10, 120, (2, papers.sum()))[:, study]
    assay = rng.choice(["16S", "shotgun", "PCR"], papers.sum(), p=[0.8, 0.15, 0.05])[study]
    width = len(str(diseases))
    reports = pd.DataFrame(
        {
            "disease": [f"Fictitious disease {number + 1:0{width}}" for number in disease],
            "disease_id": [f"{PREFIX}{group[number]}.{number}" for number in disease],
            "direction": np.where(rises, "increase", "decrease"),
            "site": np.array(SITES)[group[disease]],
            "study": [f"simulated:{number + 1}" for number in study],
            "year": year,
            "source": "simulated",
            "contrast": [f"simulated:{number + 1}/1" for number in study],
            "comparison": np.where(
                (np.array(SITES)[group[disease]] == "Skin") & (study % 3 == 0), TISSUE, CASE_CONTROL
            ),
            "cases": cases,
            "controls": controls,
            "assay": assay,
        }
    )
    return Associations.from_full_records(reports.join(taxa.iloc[microbe].reset_index(drop=True)), "simulated")


def toy(empty_microbe: bool = False) -> Associations:
    """Three diseases and four microbes in a chain: small enough to check by hand.

    Parameters
    ----------
    empty_microbe : bool, default False
        Add a fifth microbe, with no pair.

    Returns
    -------
    Associations
        The table.

    Examples
    --------
    >>> mda.toy().matrix.loc["D1"].tolist()
    [1, 1, 0, 0]
    """
    pairs = [("D1", "M1"), ("D1", "M2"), ("D2", "M2"), ("D2", "M3"), ("D3", "M3"), ("D3", "M4")]
    unpaired = ["M5"] if empty_microbe else []
    return Associations(pd.DataFrame(pairs, columns=["disease", "microbe"]), "toy", microbes=unpaired)


def load(scope: Scope) -> Associations:
    return simulate()


def _weights(kind: str, disease_id: str) -> dict[str, float]:
    """A fictitious disease's symptoms or genes: most are its group's."""
    group, number = map(int, disease_id.removeprefix(PREFIX).split("."))
    rng = np.random.default_rng([number, len(kind)])
    chosen = [*(10 * group + rng.choice(10, 5, replace=False)), *rng.choice(10 * GROUPS, 2)]
    return {f"fictitious {kind} {item}": rng.uniform(0.2, 0.9) for item in chosen}


def symptoms(disease_id: str) -> dict[str, float]:
    return _weights("symptom", disease_id)


def genes(disease_id: str) -> dict[str, float]:
    return _weights("gene", disease_id)


def ancestors(disease_id: str) -> dict[str, int]:
    group, number = map(int, disease_id.removeprefix(PREFIX).split("."))
    return mesh.steps_up([f"S{group}.{number // GROUPS % 2}.{number}"], {})


def annotated_as(lineages: pd.Series) -> pd.Series:
    """Each lineage down to its genus, which is as far as `functional` looks."""
    return lineages.str.extract(r"^(.*g__[^|]+)")[0].fillna(lineages)


def functional(lineages: pd.Series) -> np.ndarray:
    """Fictitious microbes share more functions the closer they are related."""
    steps = [pd.factorize(lineages.str.extract(rf"{letter}__([^|]+)")[0].fillna(lineages))[0] for letter in "ofg"]
    return 0.1 + 0.2 * np.sum([step[:, None] == step for step in steps], axis=0)


def is_simulated(data: Associations) -> bool:
    return bool(data.microbe_info["lineage"].str.startswith(KINGDOM).any())
