"""`Associations`: the contrasts and findings of a table, seen as records, as votes and as a matrix."""

import copy
import html
import logging
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mdalib import storage, text
from mdalib.errors import UserError, choose, unknown
from mdalib.evidence.answers import Answer, answer, papers_in_words
from mdalib.evidence.columns import DECREASE, DETAILS, INCREASE, OF_DISEASE, OF_MICROBE, OF_RECORD, STANDARD, typed
from mdalib.evidence.contrasts import Findings, details_in
from mdalib.evidence.filters import Filters
from mdalib.evidence.provenance import Ledger, Version
from mdalib.evidence.votes import WHO_VOTES, count, paper_votes, studies_of
from mdalib.limits import check_size
from mdalib.names import asking, sites
from mdalib.names.ranks import RANKS

# Built on first use. The large ones are not sent to workers or kept in the cache.
_TABLES = ("known", "leanings", "_matrix", "_records", "_contrasts")
_CHECKSUMS = ("checksum", "_records_checksum")


def _entities(side: str, columns: tuple[str, ...], records: pd.DataFrame, more: Iterable[str]) -> pd.DataFrame:
    """A row for each name, with what is known of it. `more` adds names, or rows of an earlier such table."""
    extra = more.reset_index() if isinstance(more, pd.DataFrame) else pd.DataFrame({side: list(more)})
    both = pd.concat([typed(part.reindex(columns=[side, *columns])) for part in (records, extra)])
    return both.drop_duplicates().sort_values([side, *columns]).groupby(side).first()


class Associations:
    """Reports that a microbe is raised or lowered in a disease.

    Get one from `mda.load`, `mda.read` or `mda.simulate`. Names and records are kept sorted, so the order of the input
    decides nothing. A value never changes: every view is a new one.

    Parameters
    ----------
    records : DataFrame
        A row for each report, with the columns `disease` and `microbe`.
    name : str, default "table"
        The name that results carry.
    diseases : list of str, optional
        Further diseases, which have no record.
    microbes : list of str, optional
        Further microbes.
    ledger : Ledger, optional
        What became of the source's rows.
    details : DataFrame, optional
        Each record's kind of comparison, group sizes and assay; by default from columns of `records`.
    versions : tuple, optional
        The databases in it that are not the pinned copies.
    references : DataFrame, optional
        Each study's title, author, year, journal and DOI, as far as they are known.

    Examples
    --------
    >>> data = mda.load("hmdad")
    >>> data.n_pairs, len(data.records)
    (450, 483)
    """

    def __init__(
        self,
        records: pd.DataFrame,
        name: str = "table",
        diseases: Iterable[str] = (),
        microbes: Iterable[str] = (),
        ledger: Ledger | None = None,
        details: pd.DataFrame | None = None,
        versions: tuple[Version, ...] = (),
        references: pd.DataFrame | None = None,
    ) -> None:
        self.name, self.ledger, self.versions, self.references = name, ledger, versions, references
        self._disease_info = _entities("disease", OF_DISEASE, records, diseases)
        self._microbe_info = _entities("microbe", OF_MICROBE, records, microbes)
        check_size(*self.shape)
        self._note_names()
        self._findings = Findings.from_records(records, details_in(records) if details is None else details)
        self.rows = self.diseases.get_indexer(self.field("disease"))
        self.columns = self.microbes.get_indexer(self.field("microbe"))
        self.rows.flags.writeable = self.columns.flags.writeable = False

    def _note_names(self) -> None:
        """As tuples, under which each fold finds the annotations that an earlier one has loaded."""
        self.disease_names = tuple(self.diseases.tolist())
        self.disease_ids = tuple(self._disease_info["disease_id"].to_numpy(object, na_value=None))
        self.lineages = tuple(self._microbe_info["lineage"].to_numpy(object, na_value=None))

    @classmethod
    def from_full_records(cls, table: pd.DataFrame, name: str, **options: Any) -> "Associations":
        """A database's table, laid out like `full_records`. Any further column was for its loader alone."""
        records, details = (table[[own for own in names if own in table]] for names in (STANDARD, DETAILS))
        return cls(records, name, details=details, **options)

    def with_records(self, records: pd.DataFrame, name: str | None = None, **options: Any) -> "Associations":
        """A new table from some of `self.records`, changed or not. By its index, each keeps its contrast's details."""
        details = self._findings.table(DETAILS).loc[records.index]
        options |= {"versions": self.versions, "references": self.references}
        return Associations(records, name or self.name, details=details, **options)

    @property
    def title(self) -> str:
        """The name, with the version and checksum of any database that is not the pinned copy."""
        if not self.versions:
            return self.name
        return f"{self.name} ({'; '.join(map(str, self.versions))})"

    # Every fold shares these two tables. pandas copies on write, so an edit to what is returned never reaches them.
    @property
    def disease_info(self) -> pd.DataFrame:
        return self._disease_info.copy(deep=False)

    @property
    def microbe_info(self) -> pd.DataFrame:
        return self._microbe_info.copy(deep=False)

    @property
    def diseases(self) -> pd.Index:
        return self._disease_info.index

    @property
    def microbes(self) -> pd.Index:
        return self._microbe_info.index

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.diseases), len(self.microbes)

    def field(self, name: str) -> np.ndarray:
        """One column of the records or of their contrasts, with None where it is not known."""
        return self._findings.column(name)

    def fields(self, names: tuple[str, ...]) -> pd.DataFrame:
        """Some standard columns of the records or of their contrasts, empty where they are not known."""
        return typed(self._findings.table(names).reindex(columns=list(names)))

    # The three tables are built once. pandas copies on write, so an edit to what is returned never reaches ours.
    @property
    def contrasts(self) -> pd.DataFrame:
        """A row for each comparison in a paper: its disease, site, kind, group sizes and assay."""
        return self.stamp(self._contrasts.copy(deep=False))

    @property
    def records(self) -> pd.DataFrame:
        """A row for each finding: one microbe's change in one contrast."""
        return self._records.copy(deep=False)

    @property
    def matrix(self) -> pd.DataFrame:
        """0 or 1, diseases x microbes."""
        return self._matrix.copy(deep=False)

    @cached_property
    def _contrasts(self) -> pd.DataFrame:
        return self._findings.contrast_table()

    @cached_property
    def _records(self) -> pd.DataFrame:
        table = self._findings.table(("disease", "microbe", *OF_RECORD))
        for side, info in (("microbe", self.microbe_info), ("disease", self.disease_info)):
            table = table.join(info.dropna(axis=1, how="all"), on=side)
        return pd.concat([table, pd.DataFrame(self._findings.own, table.index)], axis=1)

    @cached_property
    def _matrix(self) -> pd.DataFrame:
        return self.label(self.known.astype(int))

    @property
    def full_records(self) -> pd.DataFrame:
        """`records`, with all that `contrasts` says of each: the one table to save."""
        details = self._findings.table(tuple(name for name in DETAILS if name not in self._records))
        return self.stamp(self._records.join(details))

    def votes(self, by_site: bool = True) -> Answer:
        """How many papers report each microbe up, down or both ways in each disease, and at each group of sites.

        Parameters
        ----------
        by_site : bool, default True
            False counts each paper once over all sites.

        Returns
        -------
        Answer
            A row for each finding, with the `direction` of most votes and its `strength`.
        """
        votes, keys = self._paper_votes(by_site), ["disease", "site", "microbe"] if by_site else ["disease", "microbe"]
        table = count(votes, keys).join(studies_of(votes, keys), on=keys)
        notes = [f"This rests on {papers_in_words(self.fields(('study', 'year')))} in {self.title}.", WHO_VOTES]
        shown = [*keys, "direction", "strength", "up", "down", "studies"]
        return answer(self.stamp(table), notes, shown, self.references, self._contrasts)

    def _paper_votes(self, by_site: bool) -> pd.DataFrame:
        records = self._findings.table(("disease", "site", "microbe", "study", "direction", "comparison"))
        return paper_votes(records, by_site)

    @cached_property
    def known(self) -> np.ndarray:
        """Whether each disease (row) and microbe (column) has a record."""
        known = np.zeros(self.shape, bool)
        known[self.rows, self.columns] = True
        known.flags.writeable = False
        return known

    @cached_property
    def leanings(self) -> np.ndarray:
        """For each pair, 1 if most of its papers report an increase, -1 if most report a decrease, and else 0."""
        votes, leanings = count(self._paper_votes(by_site=False), ["disease", "microbe"]), np.zeros(self.shape)
        pairs = self.diseases.get_indexer(votes["disease"]), self.microbes.get_indexer(votes["microbe"])
        leanings[pairs] = votes["direction"].map({INCREASE: 1, DECREASE: -1}).fillna(0)
        leanings.flags.writeable = False
        return leanings

    @property
    def pair_numbers(self) -> np.ndarray:
        """For each record, the place of its pair in `known.nonzero()`."""
        return np.unique(self.rows * self.shape[1] + self.columns, return_inverse=True)[1]

    @property
    def best_studied(self) -> str:
        """The disease with the most pairs."""
        return self.diseases[self.known.sum(axis=1).argmax()]

    @property
    def n_pairs(self) -> int:
        return int(self.known.sum())

    @cached_property
    def _records_checksum(self) -> str:
        return storage.digest(part.to_csv() for part in (self._records, self.disease_info, self.microbe_info))

    @cached_property
    def checksum(self) -> str:
        """The same for equal records and contrasts, whatever their source or order."""
        return storage.digest([self._records_checksum, self._contrasts.to_csv()])

    def label(self, values: np.ndarray) -> pd.DataFrame:
        """An array shaped like the matrix, with its names."""
        return pd.DataFrame(values, index=self.diseases, columns=self.microbes)

    def stamp(self, result: pd.DataFrame) -> pd.DataFrame:
        """A result from this table. Unless the data are the pinned copies, a column says which version they are."""
        return result.assign(dataset=self.title) if self.versions else result

    def subset(
        self, keep: np.ndarray, diseases: np.ndarray | None = None, microbes: np.ndarray | None = None
    ) -> "Associations":
        """The records marked in `keep`, holding no trace of the others. Names stay unless a mask is given."""
        part = copy.copy(self)
        for derived in (*_TABLES, *_CHECKSUMS):
            vars(part).pop(derived, None)
        part.ledger, part.rows, part.columns = None, self.rows[keep], self.columns[keep]
        part.references = None
        part._findings = self._findings.subset(keep)
        if diseases is not None:
            part._disease_info, part.rows = self._disease_info[diseases], (diseases.cumsum() - 1)[part.rows]
        if microbes is not None:
            part._microbe_info, part.columns = self._microbe_info[microbes], (microbes.cumsum() - 1)[part.columns]
        if diseases is not None or microbes is not None:
            part._note_names()
        return part

    def filter(self, query: str | None = None, **values: Any) -> "Associations":
        """The records that meet a pandas query and have the given values: `filter("cases >= 20", rank="genus")`.

        Parameters
        ----------
        query : str, optional
            A pandas query on the columns of `full_records`.
        **values
            For any column, the value to keep, or a list of them.

        Returns
        -------
        Associations
            A new table.
        """
        table = self.full_records
        for column, wanted in values.items():
            present = self._column(table, column)
            spelt = {str(value): value for value in present.dropna().unique()}
            listed = wanted if pd.api.types.is_list_like(wanted) else [wanted]
            table = table[present.isin([own for value in listed for own in self._meant(column, value, spelt)])]
        try:
            table = table.query(query, level=1) if query else table
        except (NameError, SyntaxError, TypeError, KeyError) as error:
            raise UserError(f"Cannot filter by {query!r} ({error}); the columns are {', '.join(table)}.") from None
        return self._view(self._records.loc[table.index], "that filter")

    def _meant(self, column: str, typed: Any, spelt: dict[str, Any]) -> list:
        """The values of a column that a typed one means. One that the column has as it is means only itself."""
        if text.fold(str(typed)) not in map(text.fold, spelt):
            if column == "disease":
                return list(self.ask(typed).members)
            if column == "microbe":
                return list(self.microbes[self.find_microbe(typed)])
            if column == "site" and text.fold(str(typed)) in (*sites.patterns(), *sites.specimen_patterns()):
                return list(Filters(*sites.meant(typed)).keep(pd.DataFrame({"site": list(spelt)}))["site"])
        return [spelt[choose(column, typed, spelt)]]

    def at_site(self, site: str) -> "Associations":
        """The records from one group of body sites, or from one specimen.

        Parameters
        ----------
        site : str
            A group of body sites, such as "gut"; a specimen, such as "stool"; or "all".

        Returns
        -------
        Associations
            A new table.
        """
        filters, records = Filters(*sites.meant(site)), self.records
        if filters != Filters():
            self._column(records, "site")
        return self._view(filters.keep(records), f"site {site!r}")

    def at_rank(self, rank: str) -> "Associations":
        """Records at a rank, with those below it counted for their ancestor and those above it left out.

        Parameters
        ----------
        rank : str
            A taxonomic rank, such as "genus".

        Returns
        -------
        Associations
            A new table.
        """
        rank, records = choose("rank", rank, RANKS), self.records
        cut = self._column(records, "lineage").str.extract(rf"^((?:.*\|)?{rank[0]}__([^|]+))")
        lineage, name = cut[0], cut[1]
        # A taxon that the table already has keeps that name, so that an old name and a new one do not split.
        own = self.microbe_info[self.microbe_info["rank"] == rank].reset_index().dropna(subset="lineage")
        own = own.drop_duplicates("lineage").set_index("lineage")
        names, ids = lineage.map(own["microbe"]).fillna(name), lineage.map(own["taxid"])
        lifted = records.assign(microbe=names, lineage=lineage, rank=rank, taxid=ids)
        unplaced = records[records["lineage"].isna()]
        as_given = unplaced[unplaced.reindex(columns=["rank"])["rank"] == rank]

        ledger, kept = Ledger(), pd.concat([lifted[lineage.notna()], as_given])
        ledger.add("records", "dropped", f"the microbe has no {rank}", len(records) - len(unplaced) - lineage.count())
        ledger.add("records", "dropped", "the microbe's name is not known", len(unplaced) - len(as_given))
        ledger.add("records", "kept", "", len(kept))
        if len(kept) < len(records):
            logging.getLogger("mdalib").log(
                logging.WARNING if self.understood else logging.INFO, "At the rank of %s: %s", rank, ledger.line()
            )
        return self._view(kept, f"rank {rank!r}", ledger)

    @property
    def understood(self) -> str:
        """For a user's table, one line on how it was read: which columns, how many rows, what was left out."""
        if not self.ledger or not self.ledger.layout:
            return ""
        line = f"{self.ledger.sign} Read {self.name} as {self.ledger.layout}. {self.ledger.line()}".lstrip()
        for side, known in (("diseases", self.disease_info["disease_id"]), ("microbes", self.microbe_info["lineage"])):
            if len(strange := known.index[known.isna()]):
                line += f" New to us: {len(strange):,} of the {side}, such as {', '.join(map(repr, strange[:3]))}."
        return line

    def ask(self, disease: str, subtypes: bool = True) -> asking.Choice:
        """The disease that a name, synonym, abbreviation or MeSH identifier means here, with its subtypes."""
        return asking.disease_in(self.disease_info["disease_id"], disease, self.name, subtypes)

    def find_disease(self, disease: str) -> str:
        """The one row of the matrix that a name means."""
        choice = self.ask(disease, subtypes=False)
        if choice.name not in self.diseases:
            raise UserError(
                f"{self.name} has {choice.name} only as {' or '.join(map(repr, choice.members))}; give one."
            )
        return choice.name

    def find_microbe(self, microbe: str) -> np.ndarray:
        """The columns of the taxon that a name, lineage or NCBI identifier means; several if it has several names."""
        return asking.microbe_in(self.microbe_info["lineage"], microbe, self.name)

    def known_for(self, choice: asking.Choice) -> np.ndarray:
        """Whether each microbe has a record for a disease or one of its subtypes, under any of its names."""
        return self.with_synonyms(self.known[self.diseases.get_indexer(choice.members)].any(axis=0))

    def with_synonyms(self, marked: np.ndarray) -> np.ndarray:
        """A mask of microbes, with the columns added that are the same taxa under other names."""
        lineages = self.microbe_info["lineage"]
        return marked | lineages.isin(lineages[marked].dropna()).to_numpy()

    def summary(self) -> pd.DataFrame:
        """What became of every row of the source: kept, merged, or dropped and why."""
        entries = self.ledger.entries if self.ledger else [("records", "kept", "", len(self))]
        return pd.DataFrame(entries, columns=["unit", "outcome", "reason", "count"])

    def _column(self, records: pd.DataFrame, column: str) -> pd.Series:
        if column in records:
            return records[column]
        if column in (*STANDARD, *DETAILS):
            raise UserError(f"The records of {self.name} have no {column}.")
        raise unknown("column", column, records.columns)

    def _view(self, records: pd.DataFrame, what: str, ledger: Ledger | None = None) -> "Associations":
        if records.empty:
            raise UserError(f"No record of {self.name} is left with {what}.")
        return self.with_records(records, ledger=ledger)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _TABLES}

    def __len__(self) -> int:
        return len(self.rows)

    def __eq__(self, other: object) -> bool:
        """Whether the names and records are the same."""
        return isinstance(other, Associations) and self._records_checksum == other._records_checksum

    def __hash__(self) -> int:
        return hash(self._records_checksum)

    def __repr__(self) -> str:
        diseases, microbes = self.shape
        sizes = f"{diseases:,} diseases x {microbes:,} microbes, {self.n_pairs:,} pairs, {len(self):,} records"
        return f"{self.title}: {sizes}"

    def _repr_html_(self) -> str:
        content = f"<b>{html.escape(repr(self))}</b><br>{html.escape(self.understood)}"
        return f'<div class="mathjax_ignore tex2jax_ignore">{content}</div>'
