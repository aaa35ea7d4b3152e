"""One vocabulary for every table: MeSH for diseases and NCBI Taxonomy for microbes."""

from collections.abc import Callable
from contextlib import suppress

import pandas as pd

from mdalib import text
from mdalib.errors import DataUnavailable, UserError, unknown
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import OF_MICROBE
from mdalib.evidence.provenance import Ledger
from mdalib.names import diseases
from mdalib.names.taxa import Taxon, taxonomy


def _look_up(records: pd.DataFrame, by: list[str], find: Callable, fields: tuple[str, ...]) -> pd.DataFrame:
    """`find` for each record, called once for each distinct value of the columns `by`."""
    given = records.reindex(columns=by).astype(object)
    keys = list(map(tuple, given.where(given.notna(), None).to_numpy()))
    found = {key: find(*key) or (None,) * len(fields) for key in set(keys)}
    return pd.DataFrame([found[key] for key in keys], index=records.index, columns=list(fields), dtype=object)


def _terms(records: pd.DataFrame, find: Callable = diseases.find) -> pd.DataFrame:
    return _look_up(records, ["disease", "disease_id"], find, diseases.Term._fields).replace("", None)


def _taxa(records: pd.DataFrame) -> pd.DataFrame:
    known = taxonomy()

    def find(name: str, taxid: int | None, lineage: str | None) -> Taxon | None:
        return known.find(name, taxid) or (known.find(lineage) if lineage else None)

    return _look_up(records, ["microbe", "taxid", "lineage"], find, Taxon._fields)


def _fill(table: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    return table.reindex(columns=found.columns).astype(object).where(lambda given: given.notna(), found)


def annotate(data: Associations) -> Associations:
    """The same names, with the identifiers and lineages that they lack."""
    named, ledger = data.disease_info.reset_index(), data.ledger or Ledger()
    lacking = named[named["disease_id"].isna()]
    try:
        terms = _terms(lacking)
    except DataUnavailable as error:
        terms = _terms(lacking, lambda name, _: diseases.labelled(name))
        ledger.add("diseases", "note", f"not looked up in MeSH: {error}", terms["mesh_id"].isna().sum())
    named["disease_id"] = named["disease_id"].fillna(terms["mesh_id"])
    microbes = data.microbe_info.reset_index()
    microbes[list(OF_MICROBE)] = _fill(microbes, _taxa(microbes[microbes["lineage"].isna()])[list(OF_MICROBE)])
    return data.with_records(
        data.records, diseases=named.set_index("disease"), microbes=microbes.set_index("microbe"), ledger=ledger
    )


def standardise(records: pd.DataFrame) -> pd.DataFrame:
    """Records under their standard names, with the source's own in `reported_disease` and `reported_microbe`."""
    terms, taxa = _terms(records), _taxa(records)
    renamed = records.assign(
        reported_disease=records.get("reported_disease", records["disease"]),
        reported_microbe=records.get("reported_microbe", records["microbe"]),
        disease=terms["heading"].fillna(one_spelling(records["disease"])),
        microbe=taxa["name"].fillna(one_spelling(records["microbe"])),
    )
    found = taxa[list(OF_MICROBE)].assign(disease_id=terms["mesh_id"])
    return renamed.assign(**found.where(found.notna(), records.reindex(columns=found.columns).astype(object)))


def harmonise(data: Associations) -> Associations:
    """A table renamed to MeSH and NCBI Taxonomy, so that it can be compared with the databases."""
    return data.with_records(standardise(data.records))


def one_spelling(names: pd.Series) -> pd.Series:
    """Names that differ only in case, under their commonest spelling."""
    counts = names.value_counts()
    ranked = sorted(counts.index, key=lambda name: (counts[name], name[0].isupper(), not name.isupper(), name))
    best = {text.fold(name): name for name in ranked}
    return names.map({name: best[text.fold(name)] for name in ranked})


def drop_non_diseases(rows: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """Rows without the conditions that the crosswalk marks as no disease, such as diet or age."""
    terms = _terms(rows, lambda name, _: diseases.labelled(name))
    return ledger.drop(rows, terms["match"] == diseases.NOT_A_DISEASE, "the condition is not a disease")


def coverage(data: Associations) -> pd.Series:
    """The shares of names and of records that are in the vocabulary."""
    disease, microbe = data.disease_info["disease_id"].notna(), data.microbe_info["lineage"].notna()
    both = disease.to_numpy()[data.rows] & microbe.to_numpy()[data.columns]
    return pd.Series({"diseases": disease.mean(), "microbes": microbe.mean(), "records": both.mean()}, name=data.name)


def unmatched(data: Associations, most: int = 200) -> pd.DataFrame:
    """The names that are not in the vocabulary, with a near match for the first `most` a side. None is merged."""
    rows = []
    for side, missing, suggest in (
        ("disease", data.disease_info["disease_id"].isna(), diseases.suggest),
        ("microbe", data.microbe_info["lineage"].isna(), taxonomy().suggest),
    ):
        for place, name in enumerate(missing.index[missing]):
            near = None
            with suppress(DataUnavailable):
                near = suggest(name) if place < most else None
            rows.append((side, name, near))
    return pd.DataFrame(rows, columns=["side", "name", "suggestion"])


def mesh_id(name: str) -> str | None:
    """The MeSH identifier for a typed name, from the crosswalk alone if MeSH is out of reach."""
    try:
        term = diseases.find(name)
    except DataUnavailable:
        return None
    return term.mesh_id or None if term else None


def _resolve(side: str, name: str, ids: pd.Series, identify: Callable[[str], object]) -> str:
    if name in ids.index:
        return name
    matches = [known for known in ids.index if text.fold(known) == text.fold(str(name))]
    if not matches and ids.notna().any() and (wanted := identify(str(name))):
        matches = list(ids.index[ids.isin([wanted])])
    if len(matches) > 1 and side == "disease":  # "IBS" means the syndrome, not its subtypes
        matches = [m for m in matches if (term := diseases.labelled(m)) is None or term.match == "same"] or matches
    if len(matches) > 1:
        raise UserError(f"{name!r} could be {' or '.join(map(repr, matches))}; give one of these in full.")
    if not matches:
        raise unknown(side, name, ids.index)
    return matches[0]


def find_disease(data: Associations, name: str) -> str:
    """The disease of this table that a name, synonym, abbreviation or MeSH identifier means."""
    return _resolve("disease", name, data.disease_info["disease_id"], mesh_id)


def find_microbe(data: Associations, name: str) -> str:
    """The microbe of this table that a name old or new, an NCBI identifier or a lineage means."""
    return _resolve("microbe", name, data.microbe_info["lineage"], lineage_of)


def lineage_of(name: str) -> str | None:
    """The lineage for a typed name, NCBI identifier or MetaPhlAn lineage."""
    taxon = taxonomy().find(name, int(name) if name.strip().isdecimal() else None)
    return taxon.lineage if taxon else None
