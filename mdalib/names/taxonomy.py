"""The project's extract of NCBI Taxonomy, and the names that its taxa go by."""

import re
from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from mdalib import storage
from mdalib.errors import closest, unknown
from mdalib.names import extensions
from mdalib.names.ranks import LETTERS, RANKS

EXACT, SYNONYM, BROADER, UNRESOLVED = "exact", "synonym", "broader", "unresolved"
_WORD = re.compile(r"[^\W_]+")
_GENDER = re.compile(r"(us|a|um|is|e)$")  # an epithet's ending follows its genus: ramosum, ramosa


class Taxon(NamedTuple):
    name: str
    rank: str | None = None
    lineage: str | None = None
    taxid: int | None = None

    def ancestor(self, rank: str) -> str | None:
        """The name at a rank of its lineage."""
        found = re.search(rf"(?:^|\|){LETTERS[rank]}__([^|]+)", self.lineage or "")
        return found[1] if found else None


def key(name: str) -> str:
    """What the spellings of one taxon share: "[Ruminococcus]_gnavus" and "ruminococcus.gnavus"."""
    return " ".join(_WORD.findall(name.casefold())).removeprefix("candidatus ")


class Taxonomy:
    """It holds no animal or plant namesakes, so Bacillus is the bacterium."""

    def __init__(self) -> None:
        rows = storage.table("taxa.csv").to_numpy().tolist()
        self._nodes = {int(taxid): (name, rank, int(parent or 0)) for taxid, name, rank, parent in rows}
        self._taxa: dict[int, Taxon] = {}
        # For each name, the taxa that it can mean and how it matches them, the likeliest first.
        self._meanings: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for taxid, (name, _, _) in self._nodes.items():
            self._meanings[key(name)].append((taxid, EXACT))
        for name, taxid in storage.table("taxon_synonyms.csv").to_numpy().tolist():
            self._meanings[key(name)].append((int(taxid), SYNONYM))
        for name, taxid, match in storage.table("gtdb_names.csv").to_numpy().tolist():
            self._meanings[key(name)].append((int(taxid), match))
        for name, meant, match in extensions.labelled("microbes.csv").to_numpy().tolist():
            found = self.meanings(key(meant)) or self.meanings(re.sub("^un[a-z]+ed | (sp|bacterium)$", "", key(meant)))
            if not found:
                raise unknown("NCBI name in microbes.csv", meant, filter(None, [self.suggest(meant)]))
            self._meanings[key(name)].insert(0, (found[0][0].taxid or 0, match or SYNONYM))

    def names(self) -> list[str]:
        return [name for name, _, _ in self._nodes.values()]

    def _taxon(self, taxid: int) -> Taxon:
        if taxid not in self._taxa:
            name, rank, parent = self._nodes[taxid]
            above = f"{self._taxon(parent).lineage}|" if parent else ""
            self._taxa[taxid] = Taxon(name, rank, f"{above}{LETTERS[rank]}__{name}", taxid)
        return self._taxa[taxid]

    def meanings(self, name_key: str) -> list[tuple[Taxon, str]]:
        """The taxa that a name can mean, each with how it matches."""
        return [(self._taxon(taxid), match) for taxid, match in self._meanings.get(name_key, ())]

    def numbered(self, taxid: int | None) -> tuple[Taxon, str] | None:
        """The taxon with an identifier, or the one that it was merged into."""
        if taxid in self._nodes:
            return self._taxon(taxid), EXACT
        return next(iter(self.meanings(str(taxid))), None) if taxid else None

    def common_ancestor(self, one: Taxon, other: Taxon) -> Taxon | None:
        taxid = one.taxid
        while taxid and not f"{other.lineage}|".startswith(f"{self._taxon(taxid).lineage}|"):
            taxid = self._nodes[taxid][2]
        return self._taxon(taxid) if taxid else None

    @cached_property
    def _by_epithet(self) -> dict[str, set[tuple[str, int]]]:
        found = defaultdict(set)
        for name, meanings in self._meanings.items():
            words, (taxid, match) = name.split(), meanings[0]
            if len(words) == 2 and match != BROADER and self._nodes[taxid][1] == "species":
                found[_GENDER.sub("", words[1])].add((name, taxid))
        return found

    def species(self, genus: str, epithet: str) -> Taxon | None:
        """The one species with this epithet, under a genus's initial or another of its names: "F. prausnitzii"."""
        namesakes = self._by_epithet.get(_GENDER.sub("", epithet), ())
        if len(genus) == 1:
            found = {taxid for name, taxid in namesakes if name[0] == genus and name.endswith(f" {epithet}")}
        else:
            genera = {taxid for taxid, match in self._meanings.get(genus, ()) if match != BROADER}
            found = {taxid for _, taxid in namesakes if self._nodes[taxid][2] in genera}
        return self._taxon(found.pop()) if len(found) == 1 else None

    def suggest(self, name: str) -> str | None:
        """A near match, for a person to confirm."""
        return closest(name, (known for known in self.names() if known[:1] == name[:1].upper()), cutoff=0.85)


def depth(rank: str | None) -> int:
    """A rank's place from the top. A strain is below a species, and an unranked taxon counts as the highest."""
    return (*RANKS, "strain").index(rank) if rank in (*RANKS, "strain") else -1


@cache
def _taxonomy(_version: str) -> Taxonomy:
    return Taxonomy()


def taxonomy() -> Taxonomy:
    return _taxonomy(extensions.version())
