"""Which column is which. Headers and options decide; cells never give a column a role that its header does not."""

import re
from dataclasses import dataclass, field

from mdalib import text
from mdalib.errors import UserError, how, unknown
from mdalib.tables.cells import header_key, number

NONE = "none"  # as an option's value: the table has no such column
NAMES = ("disease", "microbe")
# Best first. They are compared without case, spaces, punctuation or a plural s.
HEADERS = {
    "disease": "disease, disease name, condition, disorder, phenotype, diagnosis, illness, trait",
    "microbe": "microbe, microbe name, microbe scientific name, microorganism, organism, organism name, taxon, taxa, "
    "taxon name, bacteria, bacterium, bacterial taxon, bacterial taxa, microbial taxon, microbial taxa, "
    "bacterial species, bacterial genus, scientific name, feature",
    "direction": "direction, direction of change, qualitative outcome, relationship name, change, abundance change, "
    "regulation, up down, trend",
    "association": "association, associated, is associated, significant",
    "raised_in": "raised in, enriched in, higher in, increased in, more abundant in, enriched group",
    "effect": "effect size, log2 fold change, log fold change, log2 fc, log fc, lfc, log2 ratio, log ratio, coef, "
    "coefficient, beta, estimate, log odds ratio, log or, correlation, rho",
    "ratio": "ratio, fold change, fc, fold, odds ratio, or, hazard ratio, risk ratio, relative risk",
    "q": "q, fdr",  # `key` knows their many spellings
    "p": "p, p value",
    "site": "site, body site, position, sample site, sample type, sample name, samples origin name, tissue",
    "study": "study, pmid, pubmed id, pubmed, publication pmid, study id, publication, paper, doi, reference",
    "year": "year, publication year, year of publication",
    "release": "release",
    "source": "source, database",
    "host": "host, host species, host species name",
    "contrast": "contrast",
    "rank": "taxonomic rank, tax rank name",
    "lineage": "lineage, taxonomy",
    "taxid": "taxid, taxon id, ncbi taxid, ncbi taxonomy id, ncbi id, microbe ncbi tax id",
    "disease_id": "disease id, mesh id, disease mesh id",
    "reported_disease": "reported disease",
    "reported_microbe": "reported microbe",
}
# These have their role unless no cell fits it: "Evidence" may say "increase", or "16S sequencing".
VAGUE_HEADERS = {
    "direction": "result, outcome, finding, evidence, effect, abundance, alteration, relationship",
    "association": "known, label, link, linked, value, score, weight, count, freq, frequency, interaction, status, y, "
    "significance, signif, sig, p signif, p adj signif",
    "p": "significance, signif, sig",
    "effect": "effect",
    "rank": "rank",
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
_RATIO = re.compile(r"fold|ratio|odds|\b(or|hr|rr|fc)\b")
_Q = {"q", "qval", "qvalue", "qvalues", "fdr", "pfdr", "padj", "adjp", "bh", "ebh", "holm", "bonferroni"}
_ADJUSTED = {"adj", "adjust", "adjusted", "corr", "corrected", *_Q}
# A second column for one of these could give other records. For the rest, the best header serves.
_ONLY_ONE = (*NAMES, "direction", "association", "raised_in", "effect", "ratio", "q", "p")


def key(header: str) -> str:
    """`header_key`, but words that change the meaning count: "Change (fold)", "Effect size (OR)", "Holm p"."""
    plain, lower = header_key(header), header.casefold()
    remark, words = "".join(re.findall(r"[(\[].*", lower)), set(re.findall("[a-z]+", lower))
    if plain in (*ALIASES["direction"], *ALIASES["ratio"]) and "log" in remark:
        return "logfc"
    if plain in (*ALIASES["direction"], *ALIASES["effect"], "effect") and _RATIO.search(remark) and "log" not in lower:
        return "foldchange"
    if plain in ("p", "q") or words & {"log", "signif", "method", "threshold", "cutoff", "correction"}:
        return "fdr" if plain == "p" and words & _ADJUSTED else plain
    is_p = bool(words & {"p", "pval", "pvals", "pvalue", "pvalues"})
    if words & _Q or (is_p and words & _ADJUSTED):
        return "fdr"
    return "pvalue" if is_p else plain


@dataclass(frozen=True)
class Options:
    """What the user has said of a table; `columns` maps roles to headers."""

    columns: dict[str, str] = field(default_factory=dict)
    rows: str | None = None
    threshold: float = 0.05
    lists: str | None = None
    dash: str | None = None
    missing: str | None = None
    row_names: bool | None = None
    ignore: tuple[str, ...] | None = None

    def candidates(self, header: list[str], role: str, aliases: dict[str, list[str]] = ALIASES) -> list[int]:
        """The places in a header that could have a role, the best first."""
        if role in self.columns:
            wanted = text.fold(self.columns[role])
            places = [place for place, cell in enumerate(header) if wanted in (text.fold(cell), f"column {place + 1}")]
            return places if aliases is ALIASES and wanted != NONE else []
        taken = {text.fold(name) for name in (*self.columns.values(), *(self.ignore or ()))}
        keys = [None if text.fold(cell) in taken else key(cell) for cell in header]
        return [place for alias in aliases.get(role, ()) for place, own in enumerate(keys) if own == alias]

    def rank_columns(self, header: list[str]) -> dict[str, int]:
        """Where a genus or a species column stands in for the microbe: the place of each rank."""
        taken = {text.fold(name) for name in (*self.columns.values(), *(self.ignore or ()))}
        free = {place: header_key(cell) for place, cell in enumerate(header) if text.fold(cell) not in taken}
        found = {RANK_HEADERS[own]: place for place, own in free.items() if own in RANK_HEADERS}
        return found if {"genus", "species"} & set(found) and "microbe" not in self.columns else {}

    def names_both(self, header: list[str]) -> bool:
        """Whether a row is the header of records."""
        if sum(map(bool, header)) > 5000 or not self.candidates(header, "disease"):
            return False
        return bool(self.candidates(header, "microbe") or self.rank_columns(header))

    def places(self, header: list[str], label: str) -> dict[str, int]:
        """The place of each role that a header gives."""
        places = {}
        for role in HEADERS:
            found = self.candidates(header, role)
            if not found and self.columns.get(role, NONE).casefold() != NONE:
                raise unknown("column", self.columns[role], header)
            if not found:
                continue
            best, other = header[found[0]], header[found[1]] if found[1:] else None
            if other is not None and text.fold(best) == text.fold(other):
                raise UserError(f"{label}: two columns are called {best!r}; rename one.")
            if other is not None and role in _ONLY_ONE and not (role == "p" and "q" in places) and key(best) != role:
                raise UserError(
                    f"{label}: both {best!r} and {other!r} could be the {role}; "
                    f"give {how(role, other)} or {role}={best!r}."
                )
            places[role] = found[0]
        return places


def checked_threshold(threshold: float | str) -> float:
    """The option `threshold=`, as a number."""
    level = number(threshold)
    if level is None or not 0 < level <= 1:
        raise UserError(f"threshold must be above 0 and at most 1, not {threshold!r}.")
    return level


def means_diseases(rows: str) -> bool:
    """Whether the option `rows=` says diseases."""
    if header_key(rows) not in NAMES:
        raise UserError(f"rows must be 'diseases' or 'microbes', not {rows!r}.")
    return header_key(rows) == "disease"
