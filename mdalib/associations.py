"""The `Associations` value: records, their diseases and microbes, and the matrix."""

import copy
import html
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mdalib import sites, storage
from mdalib.errors import UserError, choose, unknown

RANKS = ("kingdom", "phylum", "class", "order", "family", "genus", "species")
# These leave with a held-out record.
OF_RECORD = ("direction", "site", "study", "year", "release", "source", "host", "reported_disease", "reported_microbe")
# These belong to the disease or microbe, and survive a hold-out.
OF_DISEASE = ("disease_id",)
OF_MICROBE = ("rank", "lineage", "taxid")
WHOLE_NUMBERS = ("year", "release", "taxid")
MOST_DISEASES, MOST_MICROBES, MOST_CELLS = 10_000, 100_000, 100_000_000


def check_size(diseases: int, microbes: int) -> None:
    """Refuse a matrix past the stated limits, before it is made."""
    if diseases > MOST_DISEASES or microbes > MOST_MICROBES or diseases * microbes > MOST_CELLS:
        raise UserError(
            f"{diseases:,} diseases x {microbes:,} microbes is past the limit of {MOST_DISEASES:,} diseases, "
            f"{MOST_MICROBES:,} microbes and {MOST_CELLS:,} cells; keep fewer, such as one rank or one site."
        )


@dataclass
class Ledger:
    """What became of a source's rows."""

    entries: list[tuple[str, str, str, int]] = field(default_factory=list)

    def add(self, unit: str, outcome: str, reason: str, count: int) -> None:
        if count:
            self.entries.append((unit, outcome, reason, int(count)))

    def drop(self, rows: pd.DataFrame, unwanted: pd.Series, reason: str, unit: str = "rows") -> pd.DataFrame:
        """The rows that are not `unwanted`, with the others accounted for."""
        self.add(unit, "dropped", reason, unwanted.sum())
        return rows[~unwanted]


def _typed(records: pd.DataFrame) -> pd.DataFrame:
    return records.astype({name: "Int64" if name in WHOLE_NUMBERS else "str" for name in records})


def _entities(side: str, columns: tuple[str, ...], records: pd.DataFrame, more: Iterable[str]) -> pd.DataFrame:
    """A row for each name, with what is known of it. `more` adds names, or rows of an earlier such table."""
    extra = more.reset_index() if isinstance(more, pd.DataFrame) else pd.DataFrame({side: list(more)})
    both = pd.concat([_typed(part.reindex(columns=[side, *columns])) for part in (records, extra)])
    return both.drop_duplicates().sort_values([side, *columns]).groupby(side).first()


class Associations:
    """Reports that a microbe is raised or lowered in a disease.

    Names and records are kept sorted, so the order of the input decides nothing. A value never changes:
    every view is a new one. `diseases` and `microbes` add names that have no record.
    """

    def __init__(
        self,
        records: pd.DataFrame,
        name: str = "table",
        diseases: Iterable[str] = (),
        microbes: Iterable[str] = (),
        ledger: Ledger | None = None,
    ) -> None:
        self.name, self.ledger = name, ledger
        self.disease_info = _entities("disease", OF_DISEASE, records, diseases)
        self.microbe_info = _entities("microbe", OF_MICROBE, records, microbes)
        check_size(*self.shape)
        own = ["disease", "microbe", *(column for column in OF_RECORD if column in records)]
        ordered = _typed(records[own]).sort_values(own)
        self.rows = self.diseases.get_indexer(ordered["disease"])
        self.columns = self.microbes.get_indexer(ordered["microbe"])
        # Plain arrays, since leave-one-out cuts them hundreds of times a second.
        self._fields = {column: ordered[column].to_numpy(object, na_value=None) for column in own[2:]}

    @property
    def diseases(self) -> pd.Index:
        return self.disease_info.index

    @property
    def microbes(self) -> pd.Index:
        return self.microbe_info.index

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.diseases), len(self.microbes)

    def field(self, name: str) -> np.ndarray:
        """One column of the records, with None where it is not known."""
        return self._fields.get(name, np.full(len(self), None))

    @property
    def records(self) -> pd.DataFrame:
        """A row for each report."""
        table = _typed(
            pd.DataFrame({"disease": self.diseases[self.rows], "microbe": self.microbes[self.columns], **self._fields})
        )
        for side, info in (("microbe", self.microbe_info), ("disease", self.disease_info)):
            table = table.join(info.dropna(axis=1, how="all"), on=side)
        return table.copy()  # or an edit to it would reach our own arrays

    @cached_property
    def known(self) -> np.ndarray:
        """Whether each disease (row) and microbe (column) has a record."""
        known = np.zeros(self.shape, bool)
        known[self.rows, self.columns] = True
        known.flags.writeable = False
        return known

    @property
    def matrix(self) -> pd.DataFrame:
        """0 or 1, diseases x microbes."""
        return self.label(self.known.astype(int))

    @property
    def leanings(self) -> np.ndarray:
        """For each pair, 1 if most of its records are increases, -1 if most are decreases, and else 0."""
        net, directions = np.zeros(self.shape), self.field("direction")
        np.add.at(net, (self.rows, self.columns), (directions == "increase").astype(int) - (directions == "decrease"))
        return np.sign(net)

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
    def checksum(self) -> str:
        """The same for equal contents, whatever their source or order."""
        return storage.digest(part.to_csv() for part in (self.records, self.disease_info, self.microbe_info))

    def label(self, values: np.ndarray) -> pd.DataFrame:
        """An array shaped like the matrix, with its names."""
        return pd.DataFrame(values, index=self.diseases, columns=self.microbes)

    def subset(
        self, keep: np.ndarray, diseases: np.ndarray | None = None, microbes: np.ndarray | None = None
    ) -> "Associations":
        """The records marked in `keep`, holding no trace of the others. Names stay unless a mask is given."""
        part = copy.copy(self)
        for derived in ("known", "checksum"):
            vars(part).pop(derived, None)
        part.ledger, part.rows, part.columns = None, self.rows[keep], self.columns[keep]
        part._fields = {name: values[keep] for name, values in self._fields.items()}
        if diseases is not None:
            part.disease_info, part.rows = self.disease_info[diseases], (diseases.cumsum() - 1)[part.rows]
        if microbes is not None:
            part.microbe_info, part.columns = self.microbe_info[microbes], (microbes.cumsum() - 1)[part.columns]
        return part

    def filter(self, query: str | None = None, **values: Any) -> "Associations":
        """The records that meet a pandas query and have the given values: `filter("year > 2018", rank="genus")`."""
        records = self.records
        for column, wanted in values.items():
            present = self._column(records, column)
            spelt = {str(value): value for value in present.dropna().unique()}
            listed = wanted if pd.api.types.is_list_like(wanted) else [wanted]
            records = records[present.isin([spelt[choose(column, value, spelt)] for value in listed])]
        try:
            records = records.query(query, level=1) if query else records
        except (NameError, SyntaxError, TypeError, KeyError) as error:
            raise UserError(f"Cannot filter by {query!r} ({error}); the columns are {', '.join(records)}.") from None
        return self._view(records, "that filter")

    def at_site(self, site: str) -> "Associations":
        """The records from one group of body sites, such as "gut" or "mouth"."""
        group, records = choose("site", site, sites.patterns()), self.records
        return self._view(records[[group in sites.groups(s) for s in self._column(records, "site")]], f"site {site!r}")

    def at_rank(self, rank: str) -> "Associations":
        """Records at a rank, with those below it counted for their ancestor and those above it left out."""
        rank, records = choose("rank", rank, RANKS), self.records
        cut = self._column(records, "lineage").str.extract(rf"^((?:.*\|)?{rank[0]}__([^|]+))")
        same = records.get("rank", pd.Series(index=records.index, dtype="str")) == rank
        # An ancestor that the table already has keeps that name, so that an old name and a new one do not split.
        own = self.microbe_info[self.microbe_info["rank"] == rank].reset_index()
        names = cut[0].map(own.drop_duplicates("lineage").dropna(subset="lineage").set_index("lineage")["microbe"])
        lifted = records.assign(microbe=names.fillna(cut[1]), lineage=cut[0], rank=rank, taxid=None)
        return self._view(pd.concat([records[same], lifted[~same & cut[0].notna()]]), f"rank {rank!r}")

    def summary(self) -> pd.DataFrame:
        """What became of every row of the source: kept, merged, or dropped and why."""
        entries = self.ledger.entries if self.ledger else [("records", "kept", "", len(self))]
        return pd.DataFrame(entries, columns=["unit", "outcome", "reason", "count"])

    def _column(self, records: pd.DataFrame, column: str) -> pd.Series:
        if column in records:
            return records[column]
        if column in (*OF_RECORD, *OF_MICROBE, *OF_DISEASE):
            raise UserError(f"The records of {self.name} have no {column}.")
        raise unknown("column", column, records.columns)

    def _view(self, records: pd.DataFrame, what: str) -> "Associations":
        if records.empty:
            raise UserError(f"No record of {self.name} is left with {what}.")
        return Associations(records, self.name)

    def __len__(self) -> int:
        return len(self.rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Associations) and self.checksum == other.checksum

    def __hash__(self) -> int:
        return hash(self.checksum)

    def __repr__(self) -> str:
        diseases, microbes = self.shape
        return (
            f"{self.name}: {diseases:,} diseases x {microbes:,} microbes, {self.n_pairs:,} pairs, {len(self):,} records"
        )

    def _repr_html_(self) -> str:
        return f'<b class="mathjax_ignore tex2jax_ignore">{html.escape(repr(self))}</b>'
