"""What people call the columns of a table, and what they write in them."""

import re
from functools import lru_cache

from mdalib.errors import UserError

# Best name first. Compared without case, spaces, punctuation or a plural s.
HEADERS = {
    "disease": "disease, disease name, condition, disorder, phenotype, diagnosis, illness, trait",
    "microbe": "microbe, microbe name, microbe scientific name, microorganism, organism, organism name, taxon, taxa, "
    "taxon name, bacteria, bacterium, scientific name, species, genus",
    "direction": "direction, qualitative outcome, change, abundance change, regulation",
    "association": "association, associated, is associated, known, label, link, linked, significant",
    "site": "site, body site, position, sample site, sample type, sample name, samples origin name, tissue",
    "study": "study, pmid, pubmed id, pubmed, publication pmid, study id, publication, paper, doi, reference",
    "year": "year, publication year, year of publication",
    "release": "release",
    "source": "source, database",
    "host": "host, host species, host species name",
    "rank": "rank, taxonomic rank, tax rank name",
    "lineage": "lineage",
    "taxid": "taxid, taxon id, ncbi taxid, ncbi taxonomy id, ncbi id, microbe ncbi tax id",
    "disease_id": "disease id, mesh id, disease mesh id",
    "contrast": "contrast",
    "reported_disease": "reported disease",
    "reported_microbe": "reported microbe",
}
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "unknown", "?", "."})

YES, NO, INCREASE, DECREASE = "yes", "no", "increase", "decrease"
_SIGNS = {
    YES: "yes, y, true, t, x, ✓, ✔, associated, known, significant, altered, changed, mixed, both, unclear",
    NO: "no, n, false, f, no change, unchanged, no difference, ns, n.s., not significant, not associated, "
    "no association, unassociated",
    INCREASE: "increase, increased, elevated, enriched, up, higher, high, more, present, upregulated, +, ↑",
    DECREASE: "decrease, decreased, reduced, depleted, down, lower, low, less, downregulated, ↓",
}
_MEANING = {word: sign for sign, words in _SIGNS.items() for word in words.split(", ")}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE](\+?0?\d{1,2}|-\d{1,3}))?")  # never so large as to be infinite


def header_key(cell: str) -> str:
    return re.sub(r"[\W_]", "", re.sub(r"\(.*\)$", "", cell.casefold())).removesuffix("s")


ALIASES = {column: [header_key(name) for name in names.split(", ")] for column, names in HEADERS.items()}


def number(cell: str) -> float | None:
    """A cell's value if it is a plain number, with a decimal point or comma."""
    plain = cell.replace("−", "-").replace(",", ".").lstrip("'")
    return float(plain) if _NUMBER.fullmatch(plain) else None


@lru_cache(maxsize=1024)
def sign(cell: str) -> str | None:
    """What a cell says of a pair: yes, no, increase or decrease; "" for nothing, and None if we cannot tell."""
    if cell.casefold() in MISSING:
        return ""
    if (value := number(cell)) is None:
        return _MEANING.get(cell.casefold())
    if value == -1:
        return DECREASE
    return NO if value == 0 else YES if value > 0 and value.is_integer() else None


def axis(option: str, value: str) -> bool:
    """Whether an option such as `rows=` says diseases."""
    if header_key(value) not in ("disease", "microbe"):
        raise UserError(f"{option} must be 'diseases' or 'microbes', not {value!r}.")
    return header_key(value) == "disease"


def how(option: str, value: str) -> str:
    """An option as it is written in Python and on the command line."""
    return f"{option}={value!r} (on the command line, FILE::{option}={value})"
