"""Which column is which. Headers and options decide; cells never give a column a role that its header does not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from mdalib import text
from mdalib.errors import UserError, choose, unknown
from mdalib.sources.files.effects.groups import Groups
from mdalib.tables.cells import as_text, header_key, number
from mdalib.tables.sheets import Table

NONE = "none"  # as an option's value: the table has no such column
NAMES = ("disease", "microbe")
# Best first. They are compared without case, spaces, punctuation or a plural s.
HEADERS = {
    "disease": "disease, disease name, condition, disorder, phenotype, diagnosis, illness, trait",
    "microbe": "microbe, microbe name, microbe scientific name, microorganism, organism, organism name, taxon, taxa, "
    "taxon name, bacteria, bacterium, bacterial taxon, bacterial taxa, microbial taxon, microbial taxa, "
    "bacterial species, bacterial genus, scientific name, feature",
    "site": "site, body site, position, sample site, sample type, sample name, samples origin name, tissue",
    "study": "study, pmid, pubmed id, pubmed, publication pmid, study id, publication, paper, doi, reference",
    "year": "year, publication year, year of publication",
    "release": "release",
    "source": "source, database",
    "host": "host, host species, host species name",
    "contrast": "contrast",
    "rank": "taxonomic rank, tax rank name, rank",
    "lineage": "lineage, taxonomy",
    "taxid": "taxid, taxon id, ncbi taxid, ncbi taxonomy id, ncbi id, microbe ncbi tax id",
    "disease_id": "disease id, mesh id, disease mesh id",
    "reported_disease": "reported disease",
    "reported_microbe": "reported microbe",
}
# These have their role unless no cell fits it: "Evidence" may say "increase", or "16S sequencing".
VAGUE_HEADERS = {
    "direction": "result, outcome, finding, evidence, effect, abundance, alteration, relationship, shift, sign",
    "association": "known, label, link, linked, value, score, weight, count, freq, frequency, interaction, status, y, "
    "significance, signif, sig, p signif, p adj signif",
    "p": "significance, signif, sig",
    "effect": "effect",
}
ALIASES, VAGUE = (
    {role: [header_key(name) for name in names.split(", ")] for role, names in headers.items()}
    for headers in (HEADERS, VAGUE_HEADERS)
)
RANK_HEADERS = {
    header_key(rank): rank for rank in ["domain", "kingdom", "phylum", "class", "order", "family", "genus", "species"]
}
TOTAL = re.compile(r"(?i)(grand |sub-?)?(totals?|sum):?")
ROW_NUMBERS = re.compile(r"(?i)|unnamed:? ?\d+|\.\.\.1|x(\.\d)?|#|no\.?|nr\.?|s\.? ?no\.?|n|id|index|row|number")
EFFECT_ROLES = ("direction", "association", "raised_in", "effect", "ratio", "q", "p")  # `effects` finds these


@dataclass(frozen=True)
class Options:
    """What the user has said of a table; `columns` maps roles to headers."""

    columns: dict[str, str] = field(default_factory=dict)
    groups: Groups = field(default_factory=Groups)
    terms: tuple[str, ...] = ()
    rows: str | None = None
    threshold: float = 0.05
    lists: str | None = None
    dash: str | None = None
    missing: str | None = None
    row_names: bool | None = None
    ignore: tuple[str, ...] | None = None

    def named(self, header: list[str], role: str, strictly: bool = True) -> list[int]:
        """The place of the column that an option names."""
        wanted = text.fold(self.columns[role])
        places = [place for place, cell in enumerate(header) if wanted in (text.fold(cell), f"column {place + 1}")]
        if strictly and not places and wanted != NONE:
            raise unknown("column", self.columns[role], header)
        return places if wanted != NONE else []

    def free(self, header: list[str]) -> list[int]:
        """The places of the columns that no option names."""
        taken = {text.fold(name) for name in (*self.columns.values(), *(self.ignore or ()))}
        return [at for at, cell in enumerate(header) if not {text.fold(cell), f"column {at + 1}"} & taken]

    def candidates(self, header: list[str], role: str) -> list[int]:
        """The places in a header that could have a role, the best first."""
        if role in self.columns:
            return self.named(header, role, strictly=False)
        keys = {place: header_key(header[place]) for place in self.free(header)}
        return [place for alias in ALIASES[role] for place, own in keys.items() if own == alias]

    def rank_columns(self, header: list[str]) -> dict[str, int]:
        """Where a genus or a species column stands in for the microbe: the place of each rank."""
        free = {place: header_key(header[place]) for place in self.free(header)}
        found = {RANK_HEADERS[own]: place for place, own in free.items() if own in RANK_HEADERS}
        return found if {"genus", "species"} & set(found) and "microbe" not in self.columns else {}

    def names_both(self, header: list[str]) -> bool:
        """Whether a row is the header of records."""
        if sum(map(bool, header)) > 5000 or not self.candidates(header, "disease"):
            return False
        return bool(self.candidates(header, "microbe") or self.rank_columns(header))

    def places(self, table: Table) -> dict[str, int]:
        """The place of each role that a header gives."""
        places: dict[str, int] = {}
        for role in HEADERS:
            found = self.named(table.header, role) if role in self.columns else self.candidates(table.header, role)
            titles = [table.header[place] for place in found[:2]]
            if titles[1:] and text.fold(titles[0]) == text.fold(titles[1]):
                raise table.error(table.line, f"two columns are called {titles[0]!r}; rename one.")
            if titles[1:] and role in NAMES and header_key(titles[0]) != role:
                choices = {f"it is {title!r}": {role: title} for title in titles[::-1]}
                table.ask(f"both {titles[0]!r} and {titles[1]!r} could be the {role}", choices)
            places |= {role: found[0]} if found else {}
        return places


def listed(values: str | Sequence[str] | None) -> tuple[str, ...]:
    """An option that takes several values, as a list or parted by ;."""
    parts = values.split(";") if isinstance(values, str) else [values] if isinstance(values, Real) else values or ()
    return tuple(map(as_text, parts))


def checked_options(
    columns: dict[str, str],
    known: Sequence[str],
    *,
    term: str | None,
    cases: str | None,
    controls: str | None,
    positive: str | None,
    threshold: float | str,
    ignore: str | Sequence[str] | None,
    **others: Any,
) -> Options:
    """The options that `read` and `read_results` share, and any others as they are."""
    level = number(threshold)
    if level is None or not 0 < level <= 1:
        raise UserError(f"threshold must be above 0 and at most 1, not {threshold!r}.")
    cases, controls = (None if name is None else as_text(name) for name in (cases, controls))
    return Options(
        {choose("option", option, known): str(column) for option, column in columns.items()},
        Groups(cases, controls, positive and choose("value of positive", positive, ("cases", "controls"))),
        tuple(map(text.fold, listed(term))),
        threshold=level,
        ignore=None if ignore is None else listed(ignore),
        **others,
    )


def means_diseases(rows: str) -> bool:
    """Whether the option `rows=` says diseases."""
    if header_key(rows) not in NAMES:
        raise UserError(f"rows must be 'diseases' or 'microbes', not {rows!r}.")
    return header_key(rows) == "disease"
