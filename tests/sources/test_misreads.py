"""Tables that can be read in two ways. Each gives the right records, or a message that names the option."""

import gzip
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import pairs_of, papers

import mdalib as mda
from mdalib import cli
from mdalib.tables import sheets

TWO = {("Asthma", "Prevotella"), ("IBD", "Dorea")}


@pytest.fixture
def read(tmp_path):
    def saved(content, **options):
        (tmp_path / "table.csv").write_text(content.replace(" / ", "\n").replace("→", "\t") + "\n", encoding="utf-8")
        return mda.read(tmp_path / "table.csv", **options)

    return saved


def signed(data):
    """Each microbe with +, - or no sign, in the order of the records."""
    signs = data.records.reindex(columns=["direction"])["direction"].map({"increase": "+", "decrease": "-"})
    return " ".join(data.records["microbe"] + signs.astype("str").fillna(""))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "Disease,Taxon,Direction / Asthma,Prevotella,up / IBD,Dorea,down / IBD,Blautia,-",
            "Prevotella+ Blautia Dorea-",
        ),
        ("Disease,Taxon,Direction / Asthma,Prevotella,+ / IBD,Dorea,-", "Prevotella+ Dorea-"),
        (
            "Disease,Taxon,Result / Asthma,Prevotella,no change / IBD,Dorea,increased / IBD,Blautia,decreased*",
            "Blautia- Dorea+",
        ),
        ("Disease,Taxon,Evidence / IBD,Dorea,16S sequencing", "Dorea"),
        ("Disease,Taxon,log2FoldChange,padj / IBD,Dorea,-2.1,0.001 / IBD,Blautia,0.1,0.97 / IBD,Rothia,3,NA", "Dorea-"),
        (
            "Disease;Taxon;Odds ratio;P value / IBD;Dorea;0,4;<0.05 / IBD;Blautia;1,2;0,01 / IBD;Rothia;2;ns",
            "Blautia+ Dorea-",
        ),
        ("Disease,Taxon,Fold change (log2),FDR / IBD,Dorea,0.5,0.01 / IBD,Rothia,-1,1e-300", "Dorea+ Rothia-"),
        ("Disease,Taxon,Direction,p / IBD,Dorea,up,0.01 / IBD,Rothia,down, / IBD,Blautia,up,0.2", "Dorea+ Rothia-"),
        (
            "Disease,Taxon,Enriched in,Effect size,p / IBD,Dorea,Controls,3,0.01 / IBD,Rothia,IBD,4,0.02",
            "Dorea- Rothia+",
        ),
        ("Disease,Taxon,Effect size (OR),Wilcoxon p / IBD,Dorea,0.4,0.01 / IBD,Rothia,2,0.9", "Dorea-"),
        ("Disease,Taxon,log2FC,p,p.adj.BH / IBD,Dorea,2,0.01,0.3 / IBD,Rothia,-2,0.001,0.01", "Rothia-"),
        ("Disease,Taxon,Direction,Significance / IBD,Dorea,up,ns / IBD,Rothia,down,**", "Rothia-"),
        ("Disease,Taxon,Change (in controls) / IBD,Dorea,up", "Dorea-"),
        ("Disease,Taxon,contrast,logFC,q / IBD,Dorea,IBD_vs_HC,2,0 / IBD,Rothia,Control vs IBD,2,0", "Dorea+ Rothia-"),
        ("Disease,Taxon,logFC,pvalues,adjPvalues / IBD,Dorea,0.4,0.04,0.3 / IBD,Rothia,1,0.001,0.01", "Rothia+"),
        ("Disease,Taxon,Direction,Cases,Controls / IBD,Dorea,up,20,30 / IBD,Rothia,down,50,40", "Dorea+ Rothia-"),
        ("|Disease|Taxon| / |---|---| / |IBD|Dorea|", "Dorea"),
        ("Disease,Genus,Species / IBD,Escherichia,coli / IBD,Dorea,NA", "Dorea Escherichia coli"),
        (
            "Taxon,Asthma,IBD,Obesity / Prevotella,+,-,+ / Dorea,-,+,+ / Blautia,0,-,+",
            "Dorea- Prevotella+ Blautia- Dorea+ Prevotella- Blautia+ Dorea+ Prevotella+",
        ),
        ("Taxon,Asthma,IBD / Prevotella,1,- / Dorea,-,1", "Prevotella Dorea"),
        ('disease→microbe / Asthma→"Eubacterium" rectale', "Eubacterium rectale"),
        ('disease,microbe,note / Asthma,Dorea,"two\nlines, really, truly" / IBD,Rothia,', "Dorea Rothia"),
    ],
)
def test_the_records_and_their_directions(read, content, expected):
    assert signed(read(content)) == expected


@pytest.mark.parametrize(
    "content",
    [
        "microbe,taxid,Asthma,IBD / Prevotella,838,1,0 / Dorea,189330,0,1",
        "No.,Phylum,Family,Genus,Asthma,IBD,Total / 1,Bacteroidota,Prevotellaceae,Prevotella,1,0,1"
        " / 2,Bacillota,Lachnospiraceae,Dorea,0,1,1",
        "Unnamed: 0,disease,Prevotella,Dorea / 0,Asthma,1,0 / 1,IBD,0,1",
        ",disease,Prevotella,Dorea / 0,Asthma,1,0 / 1,IBD,0,1",
        '"disease" "microbe" / "1" "Asthma" "Prevotella" / "2" "IBD" "Dorea"',
        "disease→microbe→notes / 1→Asthma→Prevotella→ / 2→IBD→Dorea→",
        "id,disease,microbe / 1,Asthma,Prevotella, / 2,IBD,Dorea,",
        "Disease,Organism,Microbe / Asthma,Human,Prevotella / IBD,Mouse,Dorea",
        "Disease,Taxon,Rank,Link / Asthma,Prevotella,1,a.example / IBD,Dorea,2,b.example / Total,2,,",
    ],
)
def test_other_columns_are_not_taken_for_names(read, content):
    data = read(content)
    assert pairs_of(data) == TWO and data.shape == (2, 2) and set(data.records["rank"]) == {"genus"}


@pytest.mark.parametrize(
    ("content", "message", "options", "expected"),
    [
        (
            "Disease,Taxon,Abundance in controls,Abundance in cases / Asthma,Prevotella,high,low",
            "direction='Abundance in",
            {"direction": "Abundance in cases"},
            "Prevotella-",
        ),
        (
            "Disease,Taxon,Change (fold) / Asthma,Prevotella,0.25 / IBD,Dorea,3.1",
            "q='none'",
            {"q": "none"},
            "Prevotella- Dorea+",
        ),
        (
            "Disease,Taxon,Change / Asthma,Prevotella,0.25 / IBD,Dorea,3",
            "ratio='Change'",
            {"ratio": "Change", "q": "none"},
            "Prevotella- Dorea+",
        ),
        (
            "Disease,Taxon,Direction / Asthma,Prevotella,0 / IBD,Dorea,1",
            "is a number",
            {"ratio": "Direction", "q": "none"},
            "Prevotella-",
        ),
        (
            "Disease,Organism,Taxon / Asthma,Human,Prevotella / IBD,Mouse,Dorea",
            "microbe='Taxon'",
            {"microbe": "Taxon"},
            "Prevotella Dorea",
        ),
        ('disease,microbe / "Asthma; IBD",Prevotella', "lists=';'", {"lists": ";"}, "Prevotella Prevotella"),
        ('disease,microbe / "Colitis, Ulcerative","Dorea, Rothia"', "lists=','", {"lists": ","}, "Dorea Rothia"),
        ("Taxon,Asthma,IBD / Prevotella,+,- / Dorea,-,+", "dash='decrease'", {"dash": "nothing"}, "Prevotella+ Dorea+"),
        (
            "Taxon,Asthma,IBD,Reports / Prevotella,1,0,12 / Dorea,0,1,1",
            "ignore='Reports'",
            {"ignore": "Reports"},
            "Prevotella Dorea",
        ),
        (
            "Taxon,Asthma,IBD / Prevotella,1,0 / Dorea,1,1 / All,2,1",
            "ignore='All'",
            {"ignore": "All"},
            "Dorea Prevotella Dorea",
        ),
        (
            'disease→microbe→note / Asthma→Prevotella→" / Asthma→Dorea→" / IBD→Blautia→',
            "quotes='no'",
            {"quotes": "no"},
            "Dorea Prevotella Blautia",
        ),
        (
            "Disease,Taxon,contrast,logFC,q / IBD,Dorea,IBD_vs_HC,2,0 / IBD,Rothia,UC vs CD,2,0",
            "cannot tell who the patients are in 'UC vs CD'",
            {"raised_in": "none"},
            "Dorea+ Rothia+",
        ),
        ("Disease,Taxon,Label / IBD,Dorea,-1 / IBD,Rothia,1", "dash='nothing'", {"dash": "nothing"}, "Rothia"),
        ("Disease,Taxon,Label / IBD,Dorea,-1 / IBD,Rothia,1", "'-1' could", {"dash": "decrease"}, "Dorea- Rothia+"),
        ("Taxon,Asthma,IBD / Dorea,-1,1 / Rothia,1,-1", "'-1' could", {"dash": "nothing"}, "Rothia Dorea"),
        ("Prevotella,Dorea,Rothia / Asthma,1,0, / IBD,0,1,", "a cell short", {"row_names": "yes"}, "Prevotella Dorea"),
        (
            "Microbe,Disease,Score,Tendency / Dorea,Asthma,-0.3,Decrease / Rothia,Null,0.2,Increase",
            "line 3: the disease is missing",
            {"missing": "name"},
            "Dorea- Rothia+",
        ),
        (
            "Disease,Taxon,Direction,Group / IBD,Dorea,up,Controls / IBD,Rothia,up,Patients",
            "raised_in='Group'",
            {"raised_in": "Group"},
            "Dorea- Rothia+",
        ),
        (
            "disease,taxon,term,coef,p / IBD,Dorea,age,5,0.9 / IBD,Dorea,IBD,-1,0",
            "the terms 'age', 'IBD'",
            {"term": "IBD"},
            "Dorea-",
        ),
        (
            "Disease,Taxon,estimate,p / IBD,Dorea,0.4,0 / IBD,Rothia,2,0",
            "ratio='estimate'",
            {"ratio": "estimate"},
            "Dorea- Rothia+",
        ),
        (
            '"","logFC","padj","disease" / "Dorea",-2,0.01,"IBD"',
            "microbe='column 1'",
            {"microbe": "column 1"},
            "Dorea-",
        ),
        ("disease,microbe / IBD,Dorea / Asthma,NA", "missing='drop'", {"missing": "drop"}, "Dorea"),
        (
            "#OTU ID,S1,S2,S3 / Dorea,120,0,33 / Rothia,5,77,0",
            "like samples",
            {"rows": "microbes"},
            "Dorea Rothia Rothia Dorea",
        ),
        (
            "disease,microbe / IBD,Bacteria;Firmicutes;Dorea / Asthma,Dorea; Rothia",
            "lists=';'",
            {"lists": ";"},
            "Dorea Rothia Bacteria;Firmicutes;Dorea",
        ),
        ("pmid→disease→microbe→notes / 1→111→IBD→Dorea→", "row_names='yes'", {"row_names": "yes"}, "Dorea"),
        ("Disease,Taxon,Direction,logFC,q / IBD,Dorea,up,-2,0.01", "goes against", {"effect": "none"}, "Dorea+"),
    ],
)
def test_two_readings_stop_and_name_the_option(read, content, message, options, expected):
    with pytest.raises(mda.UserError, match=message):
        read(content)
    assert signed(read(content, **options)) == expected


def test_a_second_sheet_is_read_on_request_and_every_sheet_is_accounted_for(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.append(["Read me first"])
    for title, rows in (("A", ["Disease,Taxon", "Asthma,Prevotella"]), ("B", ["Dx,Bug", "IBD,Dorea"])):
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row.split(","))
    for header in ("Bug", "Bacterial taxon"):
        book["B"]["B1"] = header
        book.save(path)
        with pytest.raises(mda.UserError, match="sheets 'A', 'B'"):
            mda.read(path)
    data = mda.read(path, sheet="B", disease="Dx")
    assert pairs_of(data) == {("IBD", "Dorea")} and "'A'" in data.understood and "'Sheet'" in data.understood


def test_a_cell_merged_across_two_diseases_counts_for_both(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    for row in (["Table 1"], ["Taxon", "Asthma", "IBD"], ["Prevotella", 1], ["Dorea", 0, 1], ["Our own data"]):
        book.active.append(row)
    for merged in ("A1:C1", "B3:C3", "A5:C5"):
        book.active.merge_cells(merged)
    book.save(path)
    assert pairs_of(mda.read(path)) == TWO | {("IBD", "Prevotella")}


def test_an_id_never_overrides_a_name(read):
    assert list(mda.harmonise(read("disease,microbe,taxid / Asthma,Blautia,1578")).microbes) == ["Blautia"]
    numbered = read("disease,microbe,taxid / Asthma,Blautia,1 / Asthma,Mystery bug,2")  # 2 is Bacteria
    assert list(mda.harmonise(numbered).microbes) == ["Blautia", "Mystery bug"]
    real = read("disease,microbe,taxid / Asthma,Blautia,572511 / Asthma,OTU 7,838")
    assert list(mda.harmonise(real).microbes) == ["Blautia", "Prevotella"]


def test_an_epithet_keeps_its_genus(read):
    data = read("disease,microbe / IBD,g__Escherichia; s__coli / IBD,g__Campylobacter; s__coli")
    assert list(mda.harmonise(data).microbes) == ["Campylobacter coli", "Escherichia coli"]


def test_enrich_finds_a_taxon_under_each_of_its_names(read):
    data = read("Disease,Taxon / Asthma,Bacillota / IBD,Firmicutes")
    assert mda.enrich([1239], data, least=1)["overlap"].tolist() == [1, 1]


def test_at_rank_keeps_every_part_of_a_genus_and_tells_of_the_rest(read, caplog):
    names = ["Escherichia-Shigella", "Prevotella_9", "Lactobacillus spp.", "Dorea", "Firmicutes", "Mystery bug"]
    genera = read("disease,microbe / " + " / ".join(f"IBD,{name}" for name in names)).at_rank("genus")
    assert list(genera.microbes) == ["Dorea", "Escherichia", "Lactobacillus", "Prevotella"]
    assert genera.summary()["count"].tolist() == [1, 1, 4] and "Left out 1 record" in caplog.text


def test_a_similarity_that_matches_few_names_stops_and_synonyms_match(hmdad):
    def halves(names):
        return pd.DataFrame(0.5, names, names)

    with pytest.raises(mda.UserError, match="matches only 1 of our 39"):
        mda.similarity_matrix(hmdad, halves(["Asthma", *(f"d{number}" for number in range(38))]))
    aligned = mda.similarity_matrix(hmdad, halves(["asthma", "Crohn Disease"]), fill=False)
    assert aligned.loc["Asthma", "Crohn's disease(CD)"] == 0.5 and aligned.notna().sum(axis=None) == 4


def test_one_line_says_what_was_understood(read, tmp_path, capsys):
    data = read("Disease,Taxon,logFC,FDR,my note / IBD,Dorea,-2,0.01,a / IBD,Rothia,1,0.5,b / Asthma,Blautia,1,0.001,c")
    for words in ("microbe from 'Taxon'", "2 rows", "1 row ('FDR' is not below 0.05)", "'my note'"):
        assert words in data.understood
    assert "\n" not in data.understood and "is not below 0.05" in data._repr_html_()
    assert data.records["my note"].tolist() == ["c", "a"] and data.filter("logFC < 0").n_pairs == 1
    with pytest.raises(SystemExit):
        cli.main(["predict", "IBD", "--dataset", str(tmp_path / "table.csv"), "--method", "Popularity"])
    assert data.understood in capsys.readouterr().err


def test_gzip_and_parquet(tmp_path, small):
    (tmp_path / "t.tsv.gz").write_bytes(gzip.compress(small.records.to_csv(sep="\t").encode()))
    small.records.to_parquet(tmp_path / "t.parquet")
    small.matrix.to_parquet(tmp_path / "matrix.parquet")
    assert mda.read(tmp_path / "t.tsv.gz") == mda.read(tmp_path / "t.parquet") == small
    assert pairs_of(mda.read(tmp_path / "matrix.parquet")) == pairs_of(small)
    for name in ("t.tsv.gz", "t.parquet"):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:200])
        with pytest.raises(mda.UserError, match="again"):
            mda.read(tmp_path / name)


def test_a_dataframes_own_columns_keep_their_values_and_types():
    own = {"weight kg": [0.1 + 0.2, 1 / 3], "seen": pd.to_datetime(["2020-01-02", None]), "code": ["007", " a "]}
    frame = pd.DataFrame({"disease": ["Asthma", "IBD"], "microbe": ["Prevotella", "Dorea"]} | own)
    pd.testing.assert_frame_equal(mda.read(frame).records[list(frame)], frame)


def test_too_many_names_are_refused_before_the_table_is_built(read, monkeypatch):
    monkeypatch.setattr(sheets.Sheet, "table", pytest.fail)
    with pytest.raises(mda.UserError, match="past the limit"):
        read("disease,microbe / " + " / ".join(f"d{number},Dorea" for number in range(10_100)))


EXTRA = st.one_of(
    st.just([1, 2, 3]),  # row numbers
    st.lists(st.integers(0, 3), min_size=3, max_size=3),
    st.lists(st.floats(-3, 3).map(lambda value: round(value, 2)), min_size=3, max_size=3),
    st.lists(st.sampled_from(["high", "low", "yes", "no", "", "-", "Mouse", "see text"]), min_size=3, max_size=3),
)
TABLES = [
    "disease,microbe\nAsthma,Prevotella\nIBD,Dorea\nIBD,Rothia",
    "Disease,Taxon,Direction\nAsthma,Prevotella,up\nIBD,Dorea,down\nIBD,Rothia,",
    "Taxon,Asthma,IBD\nPrevotella,1,0\nDorea,0,1\nRothia,1,1",
    "Disease,Prevotella,Dorea\nAsthma,1,0\nIBD,0,1\nObesity,1,1",
]


@given(
    st.sampled_from(TABLES),
    st.sampled_from(["", "No.", "Total", "batch", "Checked by"]),
    EXTRA,
    st.integers(0, 3),
    st.booleans(),
)
def test_an_irrelevant_column_or_a_total_never_changes_the_records_silently(
    tmp_path_factory, clean, title, cells, place, total
):
    table, path = pd.read_csv(io.StringIO(clean)), tmp_path_factory.getbasetemp() / "extra.csv"
    expected = mda.read(table)
    table.insert(min(place, table.shape[1]), title, cells)
    if total:
        table = table.astype(object)
        table.loc[3] = ["Total" if name in ("disease", "Disease", "Taxon") else 2 for name in table]
    table.to_csv(path, index=False)
    try:
        data = mda.read(path)
    except mda.UserError:
        return
    # A column of zeros and ones in a matrix cannot be told from a name that is new to us, so the line names it.
    assert (signed(data) == signed(expected) and pairs_of(data) == pairs_of(expected)) or (
        f"such as {title!r}" in data.understood
    )


@pytest.mark.parametrize(
    "content",
    [
        "disease,Bacteria,Dorea / Asthma,1,0 / IBD,0,1",
        ",Dorea,Bacteria / Asthma,0,3 / IBD,2,0",
        "No,Bacteria,Asthma,IBD / 1,Bacteria,1,0 / 2,Dorea,0,1",
    ],
)
def test_the_taxon_bacteria_is_not_a_header(read, content):
    assert pairs_of(read(content)) == {("Asthma", "Bacteria"), ("IBD", "Dorea")}


def test_saved_records_keep_identifiers_that_we_lack(read):
    data = read(
        "disease,microbe,taxid / IBD,Dorea,189330 / IBD,Blautia,572511 / IBD,Bacteroides sp.,29523 / "
        "IBD,Ruminococcus bicirculans (ex Wegman et al. 2014),"
    )
    assert list(data.microbe_info["taxid"]) == [29523, 572511, 189330, 1160721]


def test_a_saved_signature_keeps_its_directions(tmp_path):
    data = mda.read(papers("A 11111 Dorea+ Rothia- Blautia+\nA 22222 Dorea+ Blautia-"))
    for table in (mda.signature("A", data=data), data.votes()):
        table.to_csv(tmp_path / "saved.csv")
        assert signed(mda.read(tmp_path / "saved.csv")) == "Blautia Dorea+ Rothia-"


def test_a_column_of_lists_is_carried_along(tmp_path):
    frame = pd.DataFrame({"disease": "IBD", "microbe": ["Dorea", "Rothia"], "logFC": [1, -1], "q": 0.01})
    frame = frame.assign(tags=[["a", "b"], ["c"]], about=[{"by": "x", "n": 1}] * 2)
    frame.to_parquet(tmp_path / "lists.parquet")
    for source in (frame, tmp_path / "lists.parquet"):
        data = mda.read(source)
        assert signed(data) == "Dorea+ Rothia-" and list(map(list, data.records["tags"])) == [["a", "b"], ["c"]]
        assert mda.read_results(source)["direction"].tolist() == ["increase", "decrease"]


def test_a_disease_as_the_reference_group_stops_however_it_is_spelt(read):
    with pytest.raises(mda.UserError, match="'Compared with' names a group"):
        read("Disease,Taxon,Direction,Compared with / asthma,Dorea,up,asthma / IBD,Rothia,up,Asthma")


def test_a_column_that_is_named_as_the_rank_is_used(read):
    assert "rank from 'lvl'" in read("disease,microbe,lvl / IBD,Bug one,OTU", rank="lvl").understood


def test_one_message_lists_all_that_is_open(read):
    content = "Disease,Taxon,year,p,BY,ok / IBD,Dorea,soon,0.01,0.02,yes / IBD,NA,2020,0.01,0.02,yes"
    content += " / Asthma; IBD,Rothia,2020,0.01,0.03,no"
    with pytest.raises(mda.UserError, match="5 things open") as raised:
        read(content)
    options = {}
    for question in raised.value.questions:
        first = next(iter(question.choices.values()))
        assert all(f"{option}={value!r}" in str(raised.value) for option, value in first.items())
        options |= first
    assert pairs_of(read(content, **options)) == {("IBD", "Dorea")}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Disease,Taxon,logFC,FDR / IBD,Dorea,-2,0.15 / IBD,Rothia,1,0.01", {"threshold": 0.2}),
        ("Disease,Taxon,contrast,logFC,q / IBD,Dorea,HC_vs_IBD,2,0 / IBD,Rothia,IBD_vs_HC,2,0", {}),
        ("Disease,Taxon,contrast,logFC,q / Mystery,Bug one,HC_vs_IBD,2,0 / Mystery,Bug two,IBD_vs_HC,2,0", {}),
        (
            "Disease,Taxon,logFC,q,ok / IBD,Dorea,2,0,no / IBD,Rothia,-1,0,yes",
            {"positive": "controls", "association": "none"},
        ),
    ],
)
def test_saved_records_read_back_the_same(read, tmp_path, content, options):
    data = read(content, **options)
    for saved in (data.records, data.full_records):
        saved.to_csv(tmp_path / "saved.csv", index=False)
        assert signed(mda.read(tmp_path / "saved.csv")) == signed(data) == signed(mda.read(saved))
        assert len(data.records) == 2 and "-" in signed(data)
