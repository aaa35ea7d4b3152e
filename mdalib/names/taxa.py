"""Microbes to NCBI Taxonomy: by identifier first, then by name."""

import re
from functools import cache
from typing import NamedTuple

from mdalib import storage
from mdalib.errors import closest, unknown
from mdalib.names import extensions
from mdalib.names.ranks import RANKS

LETTERS = {rank: rank[0] for rank in RANKS} | {"strain": "t", "unranked": "x"}
_RANK_OF = {letter: rank for rank, letter in LETTERS.items()} | {"d": "kingdom"}
_STEP = re.compile(r"\s*([a-z])__(.+?)\s*")


class Taxon(NamedTuple):
    name: str
    rank: str | None = None
    lineage: str | None = None
    taxid: int | None = None


def key(name: str) -> str:
    """What the spellings of one taxon share: "[Ruminococcus]_gnavus" and "ruminococcus gnavus"."""
    return " ".join(re.sub(r"[\[\]']", "", name).replace("_", " ").casefold().split())


class Taxonomy:
    """The project's extract of NCBI Taxonomy. It holds no animal or plant namesakes, so Bacillus is the bacterium."""

    def __init__(self) -> None:
        rows = storage.table("taxa.csv").to_numpy().tolist()
        self._nodes = {int(taxid): (name, rank, int(parent or 0)) for taxid, name, rank, parent in rows}
        self._ids = {key(name): int(taxid) for name, taxid in storage.table("taxon_synonyms.csv").to_numpy().tolist()}
        # Of two taxa with one name, the older identifier is the one that papers mean.
        self._ids |= {key(name): taxid for taxid, (name, _, _) in reversed(self._nodes.items())}
        for name, meant in extensions.labelled("microbes.csv")[["name", "ncbi_name"]].to_numpy():
            if key(meant) not in self._ids:
                raise unknown("NCBI name in microbes.csv", meant, self.names())
            self._ids[key(name)] = self._ids[key(meant)]

    def names(self) -> list[str]:
        return [name for name, _, _ in self._nodes.values()]

    def _taxon(self, taxid: int) -> Taxon:
        name, rank, parent = self._nodes[taxid]
        above = f"{self._taxon(parent).lineage}|" if parent else ""
        return Taxon(name, rank, f"{above}{LETTERS[rank]}__{name}", taxid)

    def find(self, text: str, taxid: int | None = None) -> Taxon | None:
        """The taxon for an identifier, a name old or new, or a MetaPhlAn lineage."""
        if taxid in self._nodes:
            return self._taxon(taxid)
        steps = [step.groups() for part in re.split("[|;]", text) if (step := _STEP.fullmatch(part))]
        if not steps:
            found = self._ids.get(key(text))
            return self._taxon(found) if found else None
        letter, name = steps[-1]
        # "c__Actinobacteria" is not the phylum of the same name.
        if (taxon := self.find(name)) and (taxon.rank == _RANK_OF.get(letter) or taxon.rank not in RANKS):
            return taxon
        # A taxon newer than our extract hangs under its nearest known ancestor.
        parent = self.find("|".join(f"{prefix}__{ancestor}" for prefix, ancestor in steps[:-1]))
        name = name.replace("_", " ") + (f" ({_RANK_OF.get(letter)})" if taxon else "")
        above = f"{parent.lineage}|" if parent else ""
        return Taxon(name, _RANK_OF.get(letter), f"{above}{letter}__{name}", taxid)

    def suggest(self, name: str) -> str | None:
        """A near match, for a person to confirm."""
        return closest(name, (known for known in self.names() if known[:1] == name[:1].upper()), cutoff=0.85)


@cache
def _taxonomy(_version: str) -> Taxonomy:
    return Taxonomy()


def taxonomy() -> Taxonomy:
    return _taxonomy(extensions.version())
