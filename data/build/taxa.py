"""Build data/taxa.csv, taxon_synonyms.csv and gtdb_names.csv from NCBI Taxonomy.

    pip install taxoniq          # the 2024 tree, without synonyms
    python data/build/taxa.py OLD_DUMP FOLDER

OLD_DUMP is a folder with an older names.dmp and nodes.dmp, for the names that papers still use; Debian's
emboss-data has those of 2013. FOLDER holds curatedMetagenomicData's cmd/profiles.tsv.bz2, the prevalence tables
of TypicalMicrobiomeSignatures in healthy/, and GTDB's gtdb/ncbi-vs-gtdb-r220.xlsx.

The table holds every genus and named species of prokaryotes and tailed phages, the taxa that the databases name,
those found in people by the two surveys, and the named species of their genera.
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import gtdb
import pandas as pd
import taxoniq

from mdalib import storage
from mdalib.downloads import fetch
from mdalib.names.ranks import RANKS
from mdalib.names.taxonomy import BROADER, SYNONYM, key

BACTERIA, ARCHAEA, EUKARYOTES, ANIMALS, PLANTS = 2, 2157, 2759, 33208, 33090
TAILED_PHAGES = 2731619
OLD_NAMES = ("scientific name", "synonym", "equivalent name", "genbank synonym")
NAMED_SPECIES = re.compile(r"(Candidatus )?\[?[A-Z][a-z]+\]? (?!sp\b|bacterium\b)[a-z]+( \(ex .*\))?")
# NCBI has nodes for "Streptococcus sp." and the like. They name no taxon, so the resolver takes the one above.
NO_TAXON = re.compile(
    r"(uncultured|unclassified|unidentified) \S+( sp\.| bacterium)?|\S+ (sp\.?|bacterium|incertae sedis)|bacterium"
)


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


def named_below(node):
    """Genera and the ranks above them, and the named species that have no genus."""
    if node.rank.name == "species":
        yield from [node] if NAMED_SPECIES.fullmatch(node.scientific_name) else []
    elif "environmental" not in node.scientific_name:
        yield from [node] if rank(node) in RANKS else []
        for child in children(node) if node.rank.name != "genus" else ():
            yield from named_below(child)


def species_below(node):
    for child in children(node):
        if child.rank.name == "species":
            yield child
        else:
            yield from species_below(child)


def names_with_ids():
    """The names that BugSigDB and Peryton give beside an NCBI id."""
    signatures = pd.read_csv(fetch("bugsigdb/signatures.csv")).dropna(subset="NCBI Taxonomy IDs")
    for names, ids in zip(signatures["MetaPhlAn taxon names"], signatures["NCBI Taxonomy IDs"], strict=True):
        for lineage, numbers in zip(names.split(","), ids.split(";"), strict=True):
            for step, number in zip(lineage.split("|")[::-1], numbers.split("|")[::-1], strict=False):
                yield step[3:], int(number)
    peryton = pd.read_csv(fetch("peryton/peryton.tsv"), sep="\t")
    yield from zip(peryton["microbe_scientific_name"], peryton["microbe_ncbi_tax_id"], strict=True)


def bare_names(folder):
    yield from pd.read_csv(fetch("hmdad/HMDAD.txt"), sep="\t")["Microbe"]
    yield from pd.read_csv(fetch("disbiome/records-2023.csv"))["organism_name"]
    yield from storage.table("microbes.csv")["ncbi_name"]
    features = pd.read_csv(folder / "cmd" / "profiles.tsv.bz2", sep="\t", usecols=[0]).iloc[:, 0]
    yield from features[features.str.startswith("s__")].str[3:].str.replace("_", " ")


def dump(path):
    for line in path.read_text(encoding="utf-8").splitlines():
        yield line.removesuffix("\t|").split("\t|\t")


def wanted_taxa(folder, reported, old_ids):
    wanted = [taxon(tax_id=number) for _, number in reported]
    for table in ("genera", "species"):
        wanted += [taxon(tax_id=int(number)) for number in pd.read_csv(folder / "healthy" / f"{table}.csv")["NCBI"]]
    names = {" ".join(name.split()) for name in bare_names(folder)}
    for name in names:
        wanted += [taxon(scientific_name=name), *(taxon(tax_id=number) for number in old_ids[key(name)])]
    wanted = [node for node in wanted if node and is_microbe(node)]
    wanted += [node for root in (BACTERIA, ARCHAEA, TAILED_PHAGES) for node in named_below(taxon(tax_id=root))]
    genera = {above.tax_id: above for node in wanted for above in node.lineage if above.rank.name == "genus"}
    keys = set(map(key, names))
    for species in (species for genus in genera.values() for species in species_below(genus)):
        if NAMED_SPECIES.fullmatch(species.scientific_name) or key(species.scientific_name) in keys:
            wanted.append(species)
    return [node for node in wanted if not NO_TAXON.fullmatch(node.scientific_name)]


def tree(wanted):
    """For each identifier, its name, rank and parent."""
    # A namesake of a prokaryotic genus is a look-up gone wrong: nobody reports the puffball Morganella in stool.
    prokaryotes = {node.scientific_name for node in wanted if rank(node) == "genus" and not is_eukaryote(node)}
    rows = {}
    for node in wanted:
        if node.tax_id in rows or (is_eukaryote(node) and prokaryotes & {n.scientific_name for n in node.lineage}):
            continue
        chain = [node, *(above for above in node.lineage[1:] if rank(above) in RANKS)]
        for child, parent in zip(chain, [*chain[1:], None], strict=True):
            rows[child.tax_id] = (child.scientific_name, rank(child), parent.tax_id if parent else "")
    # Where two groups coined one species name, papers mean the first: "Blautia massiliensis (ex Durand et al. 2017)".
    names = {name for name, _, _ in rows.values()}
    for number, (name, *rest) in sorted(rows.items()):
        if (plain := name.split(" (ex ")[0]) not in names:
            rows[number] = (plain, *rest)
            names.add(plain)
    return rows


def ancestor(rows, number, wanted_rank):
    while number and rows[number][1] != wanted_rank:
        number = rows[number][2]
    return number or None


def merged(rows, old_nodes):
    """Taxa whose identifier is gone, each with the taxon of its rank that now holds nearly all of its members."""
    heirs = defaultdict(Counter)
    for number in rows.keys() & old_nodes.keys():
        parent = old_nodes[number][0]
        if old_nodes[parent][1] in RANKS[:-1] and parent not in rows and not taxon(tax_id=parent):
            heirs[parent][ancestor(rows, number, old_nodes[parent][1])] += 1
    for gone, counts in heirs.items():
        heir, count = counts.most_common(1)[0]
        if heir and count >= 0.7 * counts.total():
            yield gone, heir


def recombined(rows):
    """Names that follow from the tree: "[Ruminococcus] torques" under its real genus, and Lactobacillus before 2020."""
    lactobacilli = defaultdict(list)
    for number, (name, own_rank, parent) in rows.items():
        if own_rank == "species" and NAMED_SPECIES.fullmatch(name) and rows[parent][1] == "genus":
            genus, epithet = rows[parent][0], key(name).split()[1]
            yield f"{genus} {epithet}", number
            if genus.endswith("lactobacillus") or (genus.endswith("bacillus") and genus.startswith("La")):
                lactobacilli[epithet].append(number)
    yield from ((f"Lactobacillus {epithet}", found[0]) for epithet, found in lactobacilli.items() if len(found) == 1)


def write(file, credit, rows, columns):
    table = pd.DataFrame(rows, columns=columns).sort_values(columns[0], kind="stable").to_csv(index=False)
    storage.write_text(storage.TABLES / file, f"# From {credit}, by data/build/taxa.py.\n{table}")


def main(old_dump, folder):
    old_nodes = {int(number): (int(parent), own) for number, parent, own, *_ in dump(old_dump / "nodes.dmp")}
    old, old_ids = defaultdict(list), defaultdict(list)
    for number, name, _, kind in dump(old_dump / "names.dmp"):
        if kind in OLD_NAMES and not re.search(r'\d{4}|"', name):
            old[int(number)].append((OLD_NAMES.index(kind), name))
            old_ids[key(name)].append(int(number))
    reported = {(name, number) for name, number in set(names_with_ids()) if taxon(tax_id=number)}
    rows = tree(wanted_taxa(folder, reported, old_ids))

    # Where taxa share an old name, a scientific name beats a synonym, and a phylum beats its class.
    offers = [(kind, name, number) for number in rows for kind, name in old[number]]
    offers += [(0, name, number) for name, number in reported if number in rows]
    for gone, heir in merged(rows, old_nodes):
        offers += [(4, name, heir) for name in (str(gone), *(name for kind, name in old[gone] if kind == 0))]
    offers += [(5, name, number) for name, number in recombined(rows)]
    height = {own: place for place, own in enumerate((*RANKS, "strain", "unranked"))}
    taken, synonyms = defaultdict(dict), []  # for each name, what it means at each rank
    for number, (name, own_rank, _) in sorted(rows.items(), reverse=True):
        taken[key(name)][own_rank] = number
    for _, _, name, number in sorted((kind, height[rows[n][1]], name, n) for kind, name, n in offers):
        own_rank, others = rows[number][1], taken[key(name)]
        # Only a phylum and its class may share a name, and NCBI has given some classes' numbers to phyla.
        shares = {own_rank, *others} == {"phylum", "class"} and old_nodes.get(number, (0, own_rank))[1] == own_rank
        if own_rank not in others and (not others or shares) and not NO_TAXON.fullmatch(name):
            others[own_rank] = number
            synonyms.append((name, number))
    of_gtdb = gtdb.names(folder / "gtdb" / "ncbi-vs-gtdb-r220.xlsx", rows, taken, ancestor)

    ncbi = "NCBI Taxonomy (public domain)"
    write("taxa.csv", ncbi, [(number, *row) for number, row in rows.items()], ["taxid", "name", "rank", "parent"])
    write("taxon_synonyms.csv", ncbi, synonyms, ["name", "taxid"])
    placed = [(name, number, SYNONYM if same else BROADER) for name, number, same in of_gtdb]
    write("gtdb_names.csv", "GTDB R220 (Parks et al. 2022, CC BY-SA 4.0)", placed, ["name", "taxid", "match"])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
