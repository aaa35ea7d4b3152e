"""Build data/taxa.csv and data/taxon_synonyms.csv from NCBI Taxonomy.

    pip install taxoniq          # the 2024 tree, without synonyms
    python data/build/taxa.py NAMES_DMP

NAMES_DMP is an older names.dmp, for the names that papers still use; Debian's emboss-data has the one of 2013.
The table holds every prokaryotic genus and its ancestors, the taxa that the databases name, and the named
species of those taxa's genera.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

import pandas as pd
import taxoniq

from mdalib import storage
from mdalib.downloads import fetch
from mdalib.names.ranks import RANKS
from mdalib.names.taxa import key

BACTERIA, ARCHAEA, EUKARYOTES, ANIMALS, PLANTS = 2, 2157, 2759, 33208, 33090
OLD_NAMES = ("scientific name", "synonym", "equivalent name", "genbank synonym")


def taxon(**by):
    try:
        return taxoniq.Taxon(**by)
    except KeyError:
        return None


def children(node):
    try:
        return node.child_nodes
    except taxoniq.NoValue:
        return []


def rank(node):
    name = node.rank.name.rstrip("_")
    if name == "superkingdom":
        return "kingdom"
    if name in RANKS[1:]:
        return name
    return "strain" if any(above.rank.name == "species" for above in node.lineage) else "unranked"


def is_microbe(node):
    return not {ANIMALS, PLANTS} & {above.tax_id for above in node.lineage}


def is_eukaryote(node):
    return EUKARYOTES in {above.tax_id for above in node.lineage}


def genera_below(node):
    if node.rank.name == "genus":
        yield node
    elif node.rank.name != "species" and "environmental" not in node.scientific_name:
        for child in children(node):
            yield from genera_below(child)


def species_below(node):
    for child in children(node):
        if child.rank.name == "species" and re.fullmatch(r"\[?[A-Z][a-z]+\]? [a-z]+", child.scientific_name):
            yield child
        elif child.rank.name in ("species_group", "species_subgroup"):
            yield from species_below(child)


def names_with_ids():
    """The names that BugSigDB, Peryton and STRING give beside an NCBI id."""
    signatures = pd.read_csv(fetch("bugsigdb/signatures.csv")).dropna(subset="NCBI Taxonomy IDs")
    for names, ids in zip(signatures["MetaPhlAn taxon names"], signatures["NCBI Taxonomy IDs"], strict=True):
        for lineage, numbers in zip(names.split(","), ids.split(";"), strict=True):
            yield lineage.split("|")[-1][3:], int(numbers.split("|")[-1])
    peryton = pd.read_csv(fetch("peryton/peryton.tsv"), sep="\t")
    yield from zip(peryton["microbe_scientific_name"], peryton["microbe_ncbi_tax_id"], strict=True)


def bare_names():
    yield from pd.read_csv(fetch("hmdad/HMDAD.txt"), sep="\t")["Microbe"]
    yield from pd.read_csv(fetch("disbiome/records-2023.csv"))["organism_name"]
    yield from storage.table("microbes.csv")["ncbi_name"]


def main(names_dmp):
    old, old_ids = defaultdict(list), defaultdict(list)
    for line in Path(names_dmp).read_text(encoding="utf-8").splitlines():
        number, name, _, kind = line.removesuffix("\t|").split("\t|\t")
        if kind in OLD_NAMES and not re.search(r'\d{4}|"', name):
            old[int(number)].append((OLD_NAMES.index(kind), name))
            old_ids[key(name)].append(int(number))

    reported = {(name, number) for name, number in names_with_ids() if taxon(tax_id=number)}
    wanted = [taxon(tax_id=number) for _, number in reported]
    for name in {" ".join(name.split()) for name in bare_names()}:
        found = [taxon(scientific_name=name), *(taxon(tax_id=number) for number in old_ids[key(name)])]
        wanted += [node for node in found if node and is_microbe(node)]
    genera = {above.tax_id: above for node in wanted for above in node.lineage if above.rank.name == "genus"}
    wanted += [species for genus in genera.values() if is_microbe(genus) for species in species_below(genus)]
    wanted += [genus for root in (BACTERIA, ARCHAEA) for genus in genera_below(taxon(tax_id=root))]

    # A namesake of a prokaryotic genus is a look-up gone wrong: nobody reports the puffball Morganella in stool.
    prokaryotes = {node.scientific_name for node in wanted if rank(node) == "genus" and not is_eukaryote(node)}
    rows = {}
    for node in filter(is_microbe, wanted):
        if is_eukaryote(node) and prokaryotes & {above.scientific_name for above in node.lineage}:
            continue
        chain = [node, *(above for above in node.lineage[1:] if rank(above) in RANKS)]
        for child, parent in zip(chain, [*chain[1:], None], strict=True):
            rows[child.tax_id] = (child.tax_id, child.scientific_name, rank(child), parent.tax_id if parent else "")
    taxa = pd.DataFrame(rows.values(), columns=["taxid", "name", "rank", "parent"]).sort_values("taxid")

    # Where taxa share an old name, a scientific name beats a synonym, and a phylum beats its class.
    depth = {number: len(taxon(tax_id=number).lineage) for number in rows}
    offers = [(kind, depth[number], name, number) for number in rows for kind, name in old[number]]
    offers += [(0, depth[number], name, number) for name, number in reported if number in rows]
    taken, synonyms = set(taxa["name"].map(key)), []
    for _, _, name, number in sorted(offers):
        if key(name) not in taken:
            taken.add(key(name))
            synonyms.append((name, number))

    credit = "# From NCBI Taxonomy (public domain), by data/build/taxa.py.\n"
    for file, table in {
        "taxa.csv": taxa,
        "taxon_synonyms.csv": pd.DataFrame(sorted(synonyms), columns=["name", "taxid"]),
    }.items():
        (storage.TABLES / file).write_text(credit + table.to_csv(index=False), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
