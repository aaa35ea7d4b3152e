"""Build data/former_names.csv: for each renamed taxon, the earlier name that the databases use most.

A genus that was split off gets the genus that its species were reported under.
"""

from difflib import SequenceMatcher

import pandas as pd

import mdalib as mda
from mdalib import storage
from mdalib.names.taxonomy import taxonomy

# These genera took in other genera's species, and are older and better known than that.
ESTABLISHED = (
    *("Adlercreutzia", "Erythrobacter", "Fusarium", "Gulosibacter", "Hapsidospora", "Hydrogenovibrio", "Lachnospira"),
    *("Lacrimispora", "Leptographium", "Micromonospora", "Paraclostridium", "Pichia", "Vairimorpha"),
)

reported = mda.load("combined").records["reported_microbe"].str.replace(r"[\[\]]", "", regex=True).str.replace("_", " ")
profiled = pd.Series(mda.cohorts().effects["lineage"].unique())
synonyms = storage.table("taxon_synonyms.csv")["name"].str.replace(r"[\[\]]", "", regex=True)
names = reported[reported.isin(synonyms) & reported.str.fullmatch(r"[A-Z][a-z]+( [a-z]+)?")]
table = mda.resolve_taxa(names).query("match == 'synonym'")
# A mended spelling, as in Lactobacillus sake for sakei, is no other name.
alike = [SequenceMatcher(None, old, new).ratio() for old, new in table[["given", "microbe"]].to_numpy()]
moved = table["given"].str.split().str[0] != table["microbe"].str.split().str[0]
table = table[(pd.Series(alike, table.index) < 0.9) | moved & (table["rank"] == "species")]
former = table.groupby("microbe")["given"].agg(lambda given: given.mode()[0])
# A name that was merged into a better-known one, as Catabacter into Christensenella, is not the familiar one.
uses = reported.value_counts()
is_familiar = (
    4 * former.map(uses) >= uses.reindex(former.index.str.replace(r"[\[\]]", "", regex=True), fill_value=0).to_numpy()
)
former = former[is_familiar]

# The cohorts' species that no paper names, where NCBI knows them under one other genus of today.
genera = set(mda.load("combined").microbe_info.query("rank == 'genus'").index)
others = mda.resolve_taxa(synonyms[synonyms.str.fullmatch(r"[A-Z][a-z]+ [a-z]+")].unique())
others = others[others["lineage"].isin(profiled) & (others["match"] == "synonym")]
old, new = (others[column].str.split() for column in ("given", "microbe"))
others = others[old.str[0].isin(genera) & (old.str[0] != new.str[0]) & new.str[0].map(lambda name: name not in genera)]
former = former.combine_first(others.drop_duplicates("microbe", keep=False).set_index("microbe")["given"])

species = table[table["rank"] == "species"]
old, new = (species[column].str.split().str[0] for column in ("given", "microbe"))
as_today = reported[reported.str.contains(" ") & ~reported.isin(table["given"])].str.split().str[0].value_counts()
for genus, earlier in old[old != new].groupby(new):
    is_genus = any(taxon.rank == "genus" for taxon, _ in taxonomy().meanings(genus.casefold()))
    if is_genus and genus not in former and 4 * len(earlier) >= as_today.get(genus, 0):
        former[genus] = f"split from {earlier.mode()[0]}"

former = former[~former.index.str.startswith("[")]  # the brackets keep the familiar genus
written = former.drop(list(ESTABLISHED), errors="ignore").sort_index().rename("formerly").rename_axis("name").to_csv()
storage.write_text(storage.TABLES / "former_names.csv", f"# By data/build/former_names.py.\n{written}")
