"""A written name or lineage as its steps, whichever tool wrote it and however R or LEfSe then mangled it."""

import re
from typing import NamedTuple

from mdalib.names.ranks import LETTERS, RANKS

_RANK_OF = {letter: rank for rank, letter in LETTERS.items()} | {"d": "kingdom", "sk": "kingdom"}
_RANK_OF |= {f"D_{place}": rank for place, rank in enumerate(RANKS)}  # SILVA 132
_PREFIX = r"(?:D_\d+|sk|[dkpcofgstx])"
# Ranks are parted by ; or |, or by whatever stands before the next rank's prefix. R and LEfSe make that a dot.
_BETWEEN = re.compile(rf"[;|]\s*|[.,_ ]{{1,2}}(?={_PREFIX}__)|,(?=[pcofgs]:)|\.(?=NA\b|Ambiguous_taxa|__)")
_DOTTED = re.compile(r"(?:Root|Bacteria|Archaea|Eukaryota|Fungi|Viruses)\.|[A-Za-z]+(?:aceae|ales)\.+[A-Z][a-z]")
_BETWEEN_DOTTED = re.compile(r"(?<!Candidatus)\.(?=[._]?[A-Z][a-z]{3}|NA\b|un[a-z]+ed|__)")
_STEP = re.compile(
    rf"\s*(?:(?P<rank>{_PREFIX})(?:__|[_:](?=[A-Z\[]))|(?P<word>(?i:{'|'.join(RANKS)})):)?"  # ANCOM-BC2's "Genus:"
    r"\s*(?P<name>.*?)(?:\(\d+(?:\.\d+)?\))?\s*",
    re.DOTALL,
)
_WITH_FAMILY = re.compile(r"(?P<name>[^;|]+?) ?\((f__)?(?P<family>[A-Z][a-z]+aceae)\)")
_BRACKETED = re.compile(r"\[|X?[._][A-Z]")
_EPITHET = re.compile(r"[a-z]+(?:[/ _.][a-zA-Z]+)*")
# What tools write where they have no name. MetaPhlAn 4 numbers its unnamed clades.
_NO_NAME = re.compile(
    r"(?i)[\W_]*|na|nan|none|null|other|root|sp+\.?|bacterium|ambiguous.taxa|incertae.sedis|.*metagenome|human.gut"
    r"|(uncultured|unidentified|unclassified|unassigned|unknown|norank)([\W_](?-i:[a-z]+))*"
    r"|([pcof]?f|g|s)gb\d+([\W_].*)?"
)


class Step(NamedTuple):
    name: str | None  # None where the rank is left open
    rank: str | None = None
    bracketed: bool = False  # as in "[Ruminococcus]": known not to belong to the genus of that name


def steps(written: str) -> list[Step]:
    """The ranks of a lineage from the top, or the one step of a bare name."""
    written = written.strip()
    if within := _WITH_FAMILY.fullmatch(written):
        written = f"f__{within['family']};{within['name']}"
    dotted = _DOTTED.match(written) and not re.search(rf"\.{_PREFIX}__", written)
    found: list[Step] = []
    for part in (_BETWEEN_DOTTED if dotted else _BETWEEN).split(written.rstrip("; ")):
        step = _STEP.fullmatch(part)
        assert step  # every part of the pattern is optional
        rank, name = step["word"].lower() if step["word"] else _RANK_OF.get(step["rank"]), step["name"].strip('"')
        bracketed, name = bool(_BRACKETED.match(name)), re.sub(r"^X(?=[._])", "", name)
        if _NO_NAME.fullmatch(name):
            found.append(Step(None, rank))
            continue
        above = found[-1].name if found else None
        # An epithet needs its genus: Greengenes writes "g__Escherichia; s__coli".
        if above and rank in (None, "species") and _EPITHET.fullmatch(name) and not name.startswith("un"):
            genus = re.findall("[A-Za-z]+", above.replace("Candidatus", ""))
            name, rank = " ".join([*genus[:1], name]), "species"
        found.append(Step(" ".join(name.replace("_", " ").split()).lstrip("."), rank, bracketed))
    return found


def joined(by_rank: dict[str, object]) -> str:
    """One lineage from a cell for each rank."""
    cells = {rank.casefold().replace("domain", "kingdom"): cell for rank, cell in by_rank.items()}
    parts = []
    for rank in (rank for rank in LETTERS if rank in cells):
        cell = cells[rank]
        parts.append(f"{LETTERS[rank]}__{re.sub(f'^{_PREFIX}__', '', cell.strip()) if isinstance(cell, str) else ''}")
    # 16S seldom tells species apart, so a genus beside an empty cell for the species is that genus.
    if len(parts) > 1 and parts[-1] == "s__" and parts[-2] != "g__":
        parts.pop()
    return ";".join(parts)
