"""Names as tools write them. The expected taxa and numbers are NCBI's."""

import pandas as pd
import pytest

import mdalib as mda

GNAVUS, LACHNO = (
    "Mediterraneibacter gnavus",
    "k__Bacteria;p__Firmicutes;c__Clostridia;o__Clostridiales;f__Lachnospiraceae",
)
SILVA = "D_0__Bacteria;D_1__Firmicutes;D_2__Clostridia;D_3__Clostridiales;D_4__Lachnospiraceae"


@pytest.mark.parametrize(
    ("written", "microbe", "match"),
    [
        # Greengenes
        ("g__Escherichia; s__coli", "Escherichia coli", "exact"),
        ("g__Campylobacter; s__coli", "Campylobacter coli", "exact"),
        ("g__[Ruminococcus]; s__gnavus", GNAVUS, "synonym"),
        (f"{LACHNO};g__[Ruminococcus];s__", "Lachnospiraceae", "broader"),
        (f"{LACHNO};g__Clostridium", "Lachnospiraceae", "broader"),
        (f"{LACHNO};g__", "Lachnospiraceae", "broader"),
        (f"{LACHNO};__;__", "Lachnospiraceae", "broader"),
        (f"{LACHNO};g__Dorea;s__uncultured_bacterium", "Dorea", "broader"),
        ("k__Bacteria; p__Actinobacteria; c__Actinobacteria", "Actinomycetes", "synonym"),
        # SILVA, DADA2 and mothur
        (f"{SILVA};D_5__Blautia", "Blautia", "exact"),
        (f"{SILVA};D_5__[Eubacterium] hallii group", "Anaerobutyricum hallii", "synonym"),
        (f"{SILVA};D_5__Blautia;D_6__Bacteroides sp. D2", "Blautia", "broader"),
        (
            "d__Bacteria;p__Firmicutes;c__Clostridia;o__Oscillospirales;f__Oscillospiraceae;g__UCG-002",
            "Oscillospiraceae",
            "broader",
        ),
        (
            "Bacteria;Bacteroidetes;Bacteroidia;Bacteroidales;Prevotellaceae;Prevotella_9;copri",
            "Segatella copri",
            "synonym",
        ),
        (
            "Bacteria(100);Firmicutes(100);Clostridia(99);Clostridiales(99);Lachnospiraceae(98);Dorea(90);",
            "Dorea",
            "exact",
        ),
        ("Bacteria;Proteobacteria;Alphaproteobacteria;Rickettsiales;Mitochondria", None, "unresolved"),
        ("Prevotella_9", "Prevotella", "broader"),
        ("Ruminococcus 2", "Ruminococcus", "broader"),
        ("Clostridium sensu stricto 1", "Clostridium", "broader"),
        ("Lachnospiraceae NK4A136 group", "Lachnospiraceae", "broader"),
        ("Ruminococcaceae_UCG-014", "Oscillospiraceae", "broader"),
        ("[Ruminococcus] gnavus group", GNAVUS, "synonym"),
        ("Escherichia-Shigella", "Escherichia", "broader"),
        ("Escherichia/Shigella", "Escherichia", "broader"),
        ("Clostridium_XlVa", "Lachnospiraceae", "broader"),
        # GTDB
        ("Blautia_A", "Blautia", "broader"),
        ("s__Blautia_A wexlerae", "Blautia wexlerae", "synonym"),
        ("Ruminococcus_B gnavus", GNAVUS, "synonym"),
        ("g__Ruminococcus_B", "Mediterraneibacter", "broader"),
        ("Blautia_sp900066145", "Blautia", "broader"),
        ("p__Firmicutes_A", "Bacillota", "broader"),
        # MetaPhlAn
        ("k__Bacteria|p__Firmicutes|g__Blautia|s__Ruminococcus_gnavus", GNAVUS, "synonym"),
        ("g__Akkermansia|s__Akkermansia_muciniphila|t__SGB9226", "Akkermansia muciniphila", "broader"),
        ("f__Lachnospiraceae|g__GGB3570|s__GGB3570_SGB4777", "Lachnospiraceae", "broader"),
        ("Lachnospiraceae_unclassified", "Lachnospiraceae", "broader"),
        # R and LEfSe
        ("X.Ruminococcus..gnavus", GNAVUS, "synonym"),
        (f"{LACHNO};g__Blautia".replace(";", "."), "Blautia", "exact"),
        ("k__Bacteria..p__Proteobacteria..g__Escherichia..s__coli", "Escherichia coli", "exact"),
        ("Bacteria.Firmicutes.Clostridia.Clostridiales.Lachnospiraceae.Blautia", "Blautia", "exact"),
        ("Bacteria.Firmicutes.Clostridia.Clostridiales.Lachnospiraceae..Ruminococcus..gnavus.group", GNAVUS, "synonym"),
        ("Bacteria.Proteobacteria.Enterobacteriaceae.Escherichia.Shigella", "Escherichia", "broader"),
        ("g_Blautia", "Blautia", "exact"),
        ("Bacteria.Firmicutes.Lachnospiraceae._Ruminococcus__gnavus_group", GNAVUS, "synonym"),
        # Names that sound like another family's or kingdom's
        ("[Eubacterium] ventriosum group", "Lachnospiraceae", "broader"),
        ("f__Ruminococcaceae|g__Ruminococcaceae_unclassified|s__Eubacterium_sp_CAG_180", "Oscillospiraceae", "broader"),
        ("Ruminococcus (Lachnospiraceae)", "Lachnospiraceae", "broader"),
        ("Escherichia phage T4", "Viruses", "broader"),
        ("Streptococcus mitis/oralis", "Streptococcus", "broader"),
        ("Prevotella/Bacteroides", "Bacteroidales", "broader"),
        # Greengenes2
        ("g__Blautia_A_141781;s__Blautia_A_141781 wexlerae", "Blautia wexlerae", "synonym"),
        # People
        ("Lactobacillus spp.", "Lactobacillus", "broader"),
        ("unclassified Lachnospiraceae", "Lachnospiraceae", "broader"),
        ("clostridium difficile", "Clostridioides difficile", "synonym"),
        ("F. prausnitzii", "Faecalibacterium prausnitzii", "synonym"),
        ("Lactobacillus reuteri", "Limosilactobacillus reuteri", "synonym"),
        ("Streptococcus mitis group", "Streptococcus", "broader"),
        ("Ruminococcaceae", "Oscillospiraceae", "synonym"),
        ("Bulleidia moorei", "Solobacterium moorei", "synonym"),
        ("Methanobacteriota", "Euryarchaeota", "synonym"),
        ("Mediterraneibacter torques", "[Ruminococcus] torques", "synonym"),
        ("Dysosmobacter welbionis", "Dysosmobacter welbionis", "exact"),
        (541000, "Oscillospiraceae", "synonym"),
        ("1239", "Bacillota", "exact"),
        *((nothing, None, "unresolved") for nothing in ("coli", "OTU_12", "Homo sapiens", "[Ruminococcus]", "", None)),
    ],
)
def test_names_as_they_are_written(written, microbe, match):
    (row,) = mda.resolve_taxa([written]).astype(object).replace({float("nan"): None}).to_dict("records")
    assert (row["microbe"], row["match"]) == (microbe, match)


def test_a_row_for_each_name_in_order_and_namesakes_are_the_bacteria():
    names = ["Proteus", "Firmicutes", "Bacillus", "Proteus", "Morganella", "Actinobacteria", "Elusimicrobia"]
    table = mda.resolve_taxa(names)
    assert list(table)[:5] == ["given", "microbe", "rank", "taxid", "match"] and table["given"].tolist() == names
    assert table["taxid"].tolist() == [583, 1239, 1386, 583, 581, 201174, 74152]


def test_a_column_for_each_rank():
    ranks = pd.DataFrame({"Family": "Enterobacteriaceae", "Genus": ["Escherichia", None], "Species": ["coli", None]})
    assert mda.resolve_taxa(ranks)["microbe"].tolist() == ["Escherichia coli", "Enterobacteriaceae"]


def test_no_taxon_of_the_databases_stands_under_two_names(combined):
    records = mda.load("combined", comparisons="all").records
    info = records.drop_duplicates("microbe").dropna(subset="lineage")
    assert info["lineage"].is_unique and info["taxid"].dropna().is_unique
    for old in (
        "Ruminococcaceae",
        "Leuconostocaceae",
        "Bulleidia moorei",
        "Catabacter",
    ):
        assert old in set(records["reported_microbe"]) and old not in set(records["microbe"])
    # One written name is one taxon, but for the few that are both a phylum and its class.
    meanings = records.groupby(records["reported_microbe"].str.casefold())["rank"].agg(
        lambda ranks: set(ranks.dropna())
    )
    assert all(len(ranks) < 2 or ranks == {"phylum", "class"} for ranks in meanings)


def test_a_table_with_two_names_for_a_taxon_is_not_offered_the_other_as_new():
    pairs = [("a", "Ruminococcaceae"), ("b", "Oscillospiraceae"), ("b", "Dorea"), ("c", "Oscillospiraceae")]
    data = mda.read(pd.DataFrame(pairs, columns=["disease", "microbe"]))
    for method in ("Scout", "Popularity"):
        assert mda.predict("a", data, method)["microbe"].tolist() == ["Dorea"]
