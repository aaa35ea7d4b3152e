"""Where the names that only GTDB uses belong in NCBI Taxonomy, judged by the genomes that bear both."""

import re
from collections import Counter, defaultdict

import pandas as pd

from mdalib.names.taxonomy import key

MOST = 0.8  # the share of genomes that settles where a name belongs
_ENTRY = re.compile(r"[a-z]__([^(,]+?)(?:\([a-z]__([^)]*)\))? ([\d.]+)%")


def genomes(sheet, rank, taken):
    """For each GTDB name, its genomes under each NCBI taxon, and its GTDB parent where that is not NCBI's."""
    counts, parents = defaultdict(Counter), {}
    for ncbi_name, total, _, listed in sheet.to_numpy():
        number = taken.get(key(ncbi_name[3:]), {}).get(rank)
        for name, parent, percent in _ENTRY.findall(listed) if number else ():
            counts[name][number] += total * float(percent) / 100
            if parent:
                parents[name] = parent
    return counts, parents


def settled(counts):
    number, count = counts.most_common(1)[0]
    return number if count >= MOST * counts.total() else None


def names(path, rows, taken, ancestor):
    """Each name, its NCBI taxon, and whether the two are the same taxon."""
    sheets = pd.read_excel(path, sheet_name=None, engine="calamine")

    def known(name, rank):
        return taken.get(key(name), {}).get(rank)

    def stem(name):
        return re.sub(r"_[A-Z]+\b", "", name)

    families = {}
    for rank in ("phylum", "class", "order", "family"):
        for name, counts in genomes(sheets[rank.capitalize()], rank, taken)[0].items():
            number = settled(counts) if counts.total() >= 10 else None
            if rank == "family":
                families[name] = number or known(stem(name), rank)
            if number and not taken.get(key(stem(name))) and stem(name).isalpha() and stem(name) == name:
                yield name, number, False

    counts, parents = genomes(sheets["Genus"], "genus", taken)
    for name in (name for name in counts if not taken.get(key(name))):
        commonest = settled(counts[name]) or counts[name].most_common(1)[0][0]
        family = families.get(parents[name]) if name in parents else ancestor(rows, commonest, "family")
        namesake = known(stem(name), "genus")
        if not family or (namesake and ancestor(rows, namesake, "family") == family):
            continue  # Blautia_A is a part of Blautia, which needs no table
        # Ruminococcus_B is in another family than Ruminococcus, and all but the same as Mediterraneibacter.
        in_one_genus = namesake and settled(counts[name]) and ancestor(rows, commonest, "family") == family
        yield name, commonest if in_one_genus else family, False

    for name, counts in genomes(sheets["Species"], "species", taken)[0].items():
        number, epithet = settled(counts), name.split()[-1]
        # A species that has only moved to another genus keeps its epithet.
        if number and not taken.get(key(stem(name))) and key(rows[number][0]).split()[1][:-2] in epithet:
            yield name, number, stem(epithet) == epithet
