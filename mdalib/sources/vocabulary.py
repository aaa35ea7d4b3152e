"""One vocabulary for every table: MeSH for diseases and NCBI Taxonomy for microbes."""

import unicodedata
from collections.abc import Callable
from contextlib import suppress

import pandas as pd

from mdalib import text
from mdalib.errors import DataUnavailable
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import OF_MICROBE
from mdalib.evidence.provenance import Ledger
from mdalib.names import diseases, mesh, taxa
from mdalib.names.taxonomy import Taxon, taxonomy


def _look_up(records: pd.DataFrame, by: list[str], find: Callable, fields: tuple[str, ...]) -> pd.DataFrame:
    """`find` for each record, called once for each distinct value of the columns `by`."""
    keys = list(map(tuple, records.reindex(columns=by).to_numpy(object, na_value=None)))
    found = {key: find(*key) or (None,) * len(fields) for key in set(keys)}
    return pd.DataFrame([found[key] for key in keys], index=records.index, columns=list(fields), dtype=object)


def _terms(records: pd.DataFrame, find: Callable = diseases.find) -> pd.DataFrame:
    return _look_up(records, ["disease", "disease_id"], find, diseases.Term._fields).replace("", None)


def _taxa(records: pd.DataFrame, keep_parts: bool) -> pd.DataFrame:
    """Each record's taxon, with what the record itself says where we know nothing."""
    known = taxonomy()

    def find(name: str, reported: str | None, rank: str | None, lineage: str | None, taxid: int | None) -> Taxon:
        found = taxa.identify(name, taxid and int(taxid), lineage, known)
        new_to_us = None if known.numbered(taxid and int(taxid)) else taxid
        if found.own:
            return found.own._replace(taxid=found.own.taxid or new_to_us)
        if found.taxon and keep_parts and not found.whole:
            part = taxa.part_of(found.taxon, reported if reported and "__" in name else name)
            return part._replace(taxid=new_to_us)
        return found.taxon or Taxon(name, rank, None, taxid)

    return _look_up(records, ["microbe", "reported_microbe", *OF_MICROBE], find, Taxon._fields)


def annotate(data: Associations) -> Associations:
    """The same names, with their identifiers and lineages."""
    ledger, named, microbes = data.ledger or Ledger(), data.disease_info.reset_index(), data.microbe_info.reset_index()
    in_mesh = named["disease_id"].str.fullmatch(mesh.IDENTIFIER.pattern)
    asked = named.assign(disease_id=named["disease_id"].where(in_mesh))
    try:
        terms = _terms(asked)
    except DataUnavailable as error:
        terms = _terms(asked, lambda name, _: diseases.labelled(name))
        ledger.add("diseases", "note", f"not looked up in MeSH: {error}", terms["mesh_id"].isna().sum())
    named["disease_id"] = terms["mesh_id"].where(terms["mesh_id"].notna(), named["disease_id"])

    numbered = microbes.dropna(subset="taxid")
    if not taxa.are_ncbi_ids(list(numbered["microbe"]), list(numbered["taxid"])):
        ledger.add("taxon ids", "dropped", "they do not agree with the names, so they are not NCBI's", len(numbered))
        microbes["taxid"] = None
    microbes[list(OF_MICROBE)] = _taxa(microbes, keep_parts=True)[list(OF_MICROBE)]

    records = data.records.drop(columns=[*OF_MICROBE, "disease_id"], errors="ignore")
    info = {"diseases": named.set_index("disease"), "microbes": microbes.set_index("microbe")}
    return data.with_records(records, ledger=ledger, **info)


def standardise(records: pd.DataFrame, keep_parts: bool = True) -> pd.DataFrame:
    """Records under their standard names, with the source's own in `reported_disease` and `reported_microbe`.

    A database's "Bacteroides sp." is one unnamed species, and stays apart so that it casts no vote for its genus.
    """
    terms, found = _terms(records), _taxa(records, keep_parts)
    found["name"] = found.groupby("lineage")["name"].transform("max").fillna(found["name"])  # "sp" and "sp."
    return records.assign(
        reported_disease=records.get("reported_disease", records["disease"]),
        reported_microbe=records.get("reported_microbe", records["microbe"]),
        disease=terms["heading"].fillna(one_spelling(records["disease"])),
        disease_id=terms["mesh_id"].where(terms["mesh_id"].notna(), records.get("disease_id")),
        microbe=one_spelling(found["name"]),
        **found[list(OF_MICROBE)],
    )


def harmonise(data: Associations) -> Associations:
    """A table renamed to MeSH and NCBI Taxonomy, so that it can be compared with the databases.

    A name for a part of a taxon, such as Prevotella_9, becomes that taxon, unless it is a database's own.

    Parameters
    ----------
    data : Associations
        The table of associations.

    Returns
    -------
    Associations
        The renamed table.

    Examples
    --------
    >>> mine = mda.read(pd.DataFrame({"disease": ["IBD"], "microbe": ["Prevotella_9"]}))
    >>> list(mda.harmonise(mine).microbes)
    ['Prevotella']
    """
    return data.with_records(standardise(data.records, keep_parts="reported_microbe" in data.records))


def one_spelling(names: pd.Series) -> pd.Series:
    """Names that differ only in case or a final full stop, under their commonest spelling."""
    counts = names.value_counts().to_dict()
    ranked = sorted(counts, key=lambda name: (counts[name], name[0].isupper(), not name.isupper(), name))
    plain = {name: unicodedata.normalize("NFKC", text.fold(name)).removesuffix(".") for name in ranked}
    best = {plain[name]: name for name in ranked}
    return names.map({name: best[plain[name]] for name in ranked})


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
    """The names that are not in the vocabulary. None is merged.

    Parameters
    ----------
    data : Associations
        The table of associations.
    most : int, default 200
        For this many names of a side, a near match is suggested.

    Returns
    -------
    DataFrame
        A row for each name.

    Examples
    --------
    >>> len(mda.unmatched(mda.read(pd.DataFrame({"disease": ["Asthma"], "microbe": ["Prevotela"]}))))
    1
    """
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
