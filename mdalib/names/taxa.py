"""The one resolver for taxa: any way of writing a microbe, to a taxon of NCBI Taxonomy."""

import re
from collections.abc import Iterable
from functools import lru_cache
from numbers import Real
from typing import NamedTuple

import pandas as pd

from mdalib import text
from mdalib.errors import UserError
from mdalib.names import lineages
from mdalib.names.lineages import Step
from mdalib.names.ranks import LETTERS
from mdalib.names.taxonomy import BROADER, EXACT, SYNONYM, UNRESOLVED, Taxon, Taxonomy, depth, key, taxonomy

# Reference databases put these names on clades of several families, so the written family decides.
POLYPHYLETIC = ("Clostridium", "Eubacterium", "Ruminococcus", "Bacteroides")
_ORGANELLE = re.compile(r"(?i)(?<!cyanobacteria.)chloroplast|mitochondria")  # the host's or its food's, not a microbe
_GTDB_SUFFIX = re.compile(r"(?<=[a-z]{2})( [A-Z]{1,2}( \d{4,6})?| \d{4,6})(?= |$)")  # Greengenes2 adds numbers
_AUTHORS = re.compile(r" \(?ex [A-Z].* \d{4}\)?$")  # NCBI's "Ruminococcus bicirculans (ex Wegman et al. 2014)"
_QUALIFIER = re.compile(
    r"^((un|(otu|asv) ?\d+|unclassified|uncultured|unidentified|unknown|norank|other|[dkpcofg](?= .*(aceae|ales)$)) )+"
)
# After a known name, these words make a taxon of its own, as in "Blautia sp. SC05B48". Others make a part of it.
_OWN_TAXON = re.compile(r"(sp|bacterium|genomosp|subsp|oral taxon) ?\w.*|(?!spp?$)[a-z]{4,}(?: .*)?")
_LATIN = re.compile(r"(Candidatus )?[A-Z][a-z]{3,}( [a-z]{4,})?(?<!group)(?<!clade)")
_PART = re.compile(
    r".*\b(group|cluster|clade|complex|sensu|incertae|unclassified|uncultured|unknown|other|noname|like|genus|genera)\b.*"
    r"|bacteri(um|a)|species|family|spp"
)


class Match(NamedTuple):
    """What a name means. `own` is set where it names a taxon that we lack, somewhere within `taxon`."""

    taxon: Taxon | None = None
    match: str = UNRESOLVED
    own: Taxon | None = None

    @property
    def whole(self) -> bool:
        """Whether the name is this very taxon."""
        return self.match in (EXACT, SYNONYM)


def _whole_name(known: Taxonomy, name: str, rank: str | None, taxid: int | None) -> Match:
    meanings = known.meanings(name)
    # "c__Actinobacteria" is not the phylum of that name; an identifier can say which is meant, too.
    meanings.sort(key=lambda meaning: (meaning[0].taxid != taxid, meaning[0].rank != rank))
    for taxon, match in meanings[:1]:
        if taxon.taxid == taxid or rank in (None, "unranked", taxon.rank) or taxon.rank in ("unranked", "strain"):
            return Match(taxon, match)
        if depth(taxon.rank) < depth(rank):
            return Match(taxon, BROADER)
    return Match()


def _species(known: Taxonomy, words: list[str]) -> Match:
    """The species that two words name, under any name of its genus."""
    found = _whole_name(known, " ".join(words), "species", None)
    if not found.taxon and len(words) == 2 and (taxon := known.species(*words)):
        return Match(taxon, SYNONYM)
    return found


def _either(known: Taxonomy, written: str) -> Taxon | None:
    """The taxon over both sides of a slash: "Streptococcus mitis/oralis", "Prevotella/Veillonella"."""
    left, _, right = written.partition("/")
    if not right or known.meanings(key(f"{left} {right.split(' ')[0]}")):
        return None
    right = f"{left.split(' ')[0]} {right}" if right[0].islower() else right
    one, other = (_step(known, Step(part), None)[0].taxon for part in (left, right))
    return known.common_ancestor(one, other) if one and other else None


def _step(known: Taxonomy, step: Step, taxid: int | None) -> tuple[Match, bool]:
    """The taxon that one step names or lies in, and whether the step is a named taxon that we lack."""
    written = step.name or ""
    if (found := _whole_name(known, key(written), step.rank, taxid)).taxon:
        return found, False
    if (bare := _AUTHORS.sub("", written)) != written and (found := _species(known, key(bare).split())).whole:
        return found, False

    if re.search(r"\w (bacterio|pro)?(phage|virus)\b", key(written)):  # "Escherichia phage T4" is no Escherichia
        return _whole_name(known, "viruses", None, None)._replace(match=BROADER), True
    if either := _either(known, written):
        return Match(either, BROADER), False

    plain = key(_GTDB_SUFFIX.sub("", written))
    words = _QUALIFIER.sub("", plain).split()
    qualified = " ".join(words) != plain
    if len(words) > 1 and (species := _species(known, words[:2])).whole:
        assert species.taxon
        if words[2:] == ["group"] and not step.bracketed and words[0].capitalize() not in POLYPHYLETIC:
            return _whole_name(known, key(species.taxon.ancestor("genus") or ""), None, None)._replace(
                match=BROADER
            ), False
        # SILVA's "[Ruminococcus] gnavus group" stands for that species; GTDB's "coli_D" for a part of one.
        if words[2:] in ([], ["group"]) and not qualified and not re.search(r" [a-z]+ [A-Z]$", written):
            return Match(species.taxon, SYNONYM), False
        return Match(species.taxon, BROADER), len(words) > 2 and not _PART.fullmatch(" ".join(words[2:]))

    # The longest start that we know, with GTDB's suffix if a table has that: "Ruminococcus_B" is no Ruminococcus.
    for start in (_QUALIFIER.sub("", key(written)).split(), words):
        for length in range(min(len(start), 4), 0, -1):
            found = _whole_name(known, " ".join(start[:length]), None, None)
            if found.taxon and not start[0].isdecimal():
                rest = " ".join(start[length:])
                rest = re.sub("^[a-z]{1,2} ", "", rest) if not rest.startswith("sp ") else rest
                own = bool(_OWN_TAXON.fullmatch(rest)) and not _PART.fullmatch(rest) and not known.meanings(rest)
                return Match(found.taxon, BROADER), own and not qualified and "/" not in written
    return Match(), True


def _fits(step: Step, found: Match, above: Taxon | None) -> bool:
    """Whether a step's taxon can stand under the ranks that are written above it."""
    taxon = found.taxon
    assert taxon
    if step.bracketed and taxon.rank == "genus":
        return False
    if above is None:
        return True
    if above.ancestor("kingdom") != taxon.ancestor("kingdom") and above.ancestor("kingdom"):
        return False
    if 0 <= depth(taxon.rank) <= depth(above.rank) and not (found.whole and step.rank == taxon.rank):
        return False
    same_family = above.ancestor("family") in (None, taxon.ancestor("family"))
    loosely_named = taxon.name in POLYPHYLETIC or " sp. " in taxon.name or key(step.name or "").endswith(" group")
    if loosely_named and taxon.ancestor("genus") in POLYPHYLETIC:
        return same_family
    if step.rank == "species" and taxon.rank != "species" and not found.whole:
        return same_family
    # SILVA's species are its submitters' labels, and some belong to another organism altogether.
    if taxon.rank == "species" and above.rank == "genus" and key(step.name or "").split()[0] != key(above.name):
        return above.ancestor("class") == taxon.ancestor("class")
    return True


def _graft(step: Step, parent: Taxon | None) -> Taxon:
    """A taxon that we lack, under the nearest one above it."""
    name = step.name or ""
    is_binomial = parent is not None and depth(parent.rank) >= depth("genus")
    if step.rank:
        rank = step.rank
    elif parent and parent.rank == "species":
        rank = "strain"
    else:
        rank = "species" if is_binomial else "unranked"
    above = f"{parent.lineage}|" if parent else ""
    return Taxon(name, rank, f"{above}{LETTERS[rank]}__{name}")


@lru_cache(maxsize=50_000)  # a result file is resolved as it is read, and again for each question
def _by_name(known: Taxonomy, written: str, taxid: int | None) -> Match:
    if _ORGANELLE.search(written):
        return Match()
    if " " in written and (found := _whole_name(known, key(written), None, taxid)).taxon:
        return found
    best, steps = Match(), lineages.steps(written)
    for step in steps:
        found, lacking = _step(known, step, taxid) if step.name else (Match(), False)
        if found.taxon and _fits(step, found, best.taxon):
            best = found._replace(own=_graft(step, found.taxon) if lacking else None)
        else:
            # A bare name that we know nothing of has no place; one with a rank keeps its written lineage.
            # Codes such as "Family XI" and "UCG-002" recur in several places, so only a Latin name is one taxon.
            is_taxon = _LATIN.fullmatch(step.name or "") or (taxid and step is steps[-1])
            placed = (
                lacking and (is_taxon if best.taxon else step.rank) and not (best.taxon and step.rank == "unranked")
            )
            own = _graft(step, best.own or best.taxon) if placed else best.own
            best = Match(best.taxon, BROADER if best.taxon else UNRESOLVED, own)
    return best


def resolve(written: object, taxid: int | None = None, known: Taxonomy | None = None) -> Match:
    """What a name, lineage or NCBI identifier means. `taxid` never overrides a name that means something else."""
    known = known or taxonomy()
    if isinstance(written, Real):
        written = int(float(written)) if float(written).is_integer() else ""
    name = text.tidy(str(written))
    if number := re.fullmatch(r"(?i)(?:ncbi\w*?|taxid|txid)?[:_ ]?(\d{1,9})", name):
        return Match(*known.numbered(int(number[1])) or ())
    found = _by_name(known, name, taxid)
    if not found.whole and (numbered := known.numbered(taxid)):
        return Match(numbered[0], SYNONYM)
    return found._replace(own=found.own._replace(taxid=taxid)) if found.own else found


def identify(name: str, taxid: int | None, lineage: str | None, known: Taxonomy) -> Match:
    """`resolve` for a microbe that comes with a lineage as well. The lineage speaks where the name does not."""
    by_lineage = resolve(lineage, taxid, known) if lineage else Match()
    if by_lineage.whole and by_lineage.taxon:
        taxid = taxid or by_lineage.taxon.taxid  # it tells the class Actinobacteria from the phylum
    by_name = resolve(name, None, known)
    if by_name.whole or not lineage:
        return resolve(name, taxid, known)
    if by_name.own and not by_lineage.own:
        return resolve(f"{lineage};{name}", None, known) if by_lineage.taxon else by_name
    # The lineage of "OTU 7" says where it belongs, not that it is the whole of that taxon.
    return by_lineage._replace(match=BROADER) if by_lineage.taxon else by_lineage


def part_of(taxon: Taxon, name: str) -> Taxon:
    """A place under a taxon, for a name that covers only a part of it."""
    return Taxon(name, "unranked", f"{taxon.lineage}|x__{key(name)[-60:].strip()}")


def are_ncbi_ids(names: list[str], ids: list[int]) -> bool:
    """Whether a column of numbers is NCBI's. SILVA and Kraken have their own, and people number their rows."""
    known = taxonomy()
    named = (
        (resolve(name, taxid, known), resolve(name, None, known), taxid) for name, taxid in zip(names, ids, strict=True)
    )
    agree = [both.taxon == (known.numbered(taxid) or [None])[0] for both, alone, taxid in named if alone.whole]
    if agree:
        return 2 * sum(agree) > len(agree)
    return not ids or not all(0 <= taxid <= 2 * len(ids) for taxid in ids)


def last_name(lineage: object) -> str:
    """The lowest name of a lineage, as it is written."""
    return next((step.name for step in reversed(lineages.steps(str(lineage))) if step.name), "unclassified")


def resolve_taxa(names: Iterable[object] | str) -> pd.DataFrame:
    """Find the NCBI taxon that each name means.

    Parameters
    ----------
    names : list of object or str
        NCBI identifiers, names old or new, or lineages of Greengenes, SILVA, GTDB, MetaPhlAn or QIIME 2, also as R and
        LEfSe rewrite them. A DataFrame gives one column for each rank, from the top.

    Returns
    -------
    DataFrame
        A row for each name, in order: `given`, `microbe`, `rank`, `taxid`, `match` and `lineage`. `match` is "exact",
        "synonym", "broader" (the name is a part of `microbe`, or an unnamed taxon within it) or "unresolved".

    Examples
    --------
    >>> mda.resolve_taxa(["Clostridium difficile"])["microbe"].tolist()
    ['Clostridioides difficile']
    """
    if isinstance(names, pd.DataFrame):
        ranks = [column for column in names if str(column).casefold() in ("domain", *LETTERS)]
        if not ranks:
            raise UserError("Give one column of names, or a table with a column for each rank, such as Genus.")
        names = [lineages.joined(dict(zip(ranks, row, strict=True))) for row in names[ranks].to_numpy(object)]
    given, known = list(names) if pd.api.types.is_list_like(names) else [names], taxonomy()
    matches = {name: resolve(name, known=known) for name in set(given)}
    rows = []
    for name in given:
        taxon, match, _ = matches[name]
        microbe, rank, lineage, taxid = taxon or (None,) * 4
        rows.append((name, microbe, rank, taxid, match, lineage))
    table = pd.DataFrame(rows, columns=["given", "microbe", "rank", "taxid", "match", "lineage"], dtype=object)
    return table.astype({"taxid": "Int64"} | dict.fromkeys(["microbe", "rank", "match", "lineage"], "str"))
