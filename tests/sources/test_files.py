import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import pairs_of

import mdalib as mda
from mdalib import limits, text

PAIRS = {("Asthma", "Prevotella"), ("Asthma", "Rothia"), ("Sjögren syndrome", "Rothia")}
CLEAN = "disease,microbe\nAsthma,Prevotella\nAsthma,Rothia\nSjögren syndrome,Rothia\n"
MATRIX = ",Prevotella,Rothia\nAsthma,1,1\nSjögren syndrome,0,1\n"


@pytest.fixture
def read(tmp_path):
    def saved(content, encoding="utf-8", **options):
        (tmp_path / "table.csv").write_bytes(content.encode(encoding))
        return mda.read(tmp_path / "table.csv", **options)

    return saved


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        pytest.param(CLEAN.replace("\n", "," * 2000 + "\n"), id="empty columns"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Table 1: diseases, microbes and more\n\n" + CLEAN.replace("\n", "\n,\n") + "Source: our laboratory\n",
        "Taxon,ID,CONDITION\nPrevotella,1,Asthma\nRothia,2,Asthma\nRothia,3,Sjögren syndrome\n",
        CLEAN.replace("microbe\n", "microbe\n,(genus)\n") + "Asthma.,Ｒothia\n",
        MATRIX.replace("Rothia\n", "Rothia\n,-,-\n"),
        CLEAN + "ASTHMA ,\u00a0rothia\n",
        "disease,microbe,associated\nAsthma,Prevotella,yes\nAsthma,Rothia,1\nSjögren syndrome,Rothia,decrease\n"
        "Sjögren syndrome,Prevotella,No\nAsthma,Dorea,0\nAsthma,Blautia,\n",
        "disease,microbe,result\nAsthma,Prevotella,up\nAsthma,Rothia,down\nSjögren syndrome,Rothia,up\n"
        "Asthma,Dorea,no change\n",
        MATRIX,
        "A title\n" + MATRIX.replace("0", "no").replace("1", "yes") + "Total,1,2\n",
        "Prevotella,Rothia\nAsthma,1,-1\nSjögren syndrome,,1\n",
        "Prevotella,Rothia,Disease,Notes\n1,1,Asthma,checked\n0,1,Sjögren syndrome,\n",
        MATRIX.replace("Rothia\n", "Rothia\n,(present),(present)\n"),
        ",Asthma,Sjögren syndrome\nPrevotella,x,\nRothia,x,x\n",
    ],
)
def test_as_people_save_it(read, content):
    assert pairs_of(read(content)) == PAIRS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_as_excel_encodes_it(read, encoding):
    assert pairs_of(read(CLEAN, encoding)) == PAIRS


def test_pubmed_ids_however_a_spreadsheet_shows_them(read):
    ids = ["12,345,678", "12 345 678", "PMID: 12345678", "12345678.0", "1.2345678E+07"]
    assert set(read("disease;microbe;pmid\n" + "".join(f"a;b;{own}\n" for own in ids)).field("study")) == {"12345678"}


def test_na_can_be_a_name_and_every_row_is_accounted_for(read):
    data = read("disease,microbe,year,label,email\nNA,None,NA,1,a@b.example\nNA,Dorea,2019.0,0,\n", missing="name")
    assert pairs_of(data) == {("NA", "None")} and data.shape == (1, 2) and "email" not in data.records
    assert data.summary().query("unit == 'rows'")[["outcome", "count"]].to_numpy().tolist() == [
        ["dropped", 1],
        ["kept", 1],
    ]


@pytest.mark.parametrize(
    ("content", "message", "options", "pairs"),
    [
        (",a,b\nc,1,0\nd,0,0\n", "which axis.*rows='diseases'", {"rows": "microbes"}, {("a", "c")}),
        ("dx,bug\na,b\n", "disease='COLUMN'", {"disease": "DX", "microbe": "bug"}, {("a", "b")}),
        ("disease,microbe,ok\na,b,yes\na,c,no\n", "association='ok'", {"association": "ok"}, {("a", "b")}),
        ("disease,microbe,direction\na,b,sideways\n", "line 2: 'sideways'", {"direction": "none"}, {("a", "b")}),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, content, message, options, pairs):
    with pytest.raises(mda.UserError, match=message):
        read(content)
    assert pairs_of(read(content, **options)) == pairs


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("disease,microbe\n", "no record"),
        ("disease,microbe\na,b\n,c\nd,e\n", "line 3: the disease is missing"),
        ("disease,microbe\na,b\na,\n", "line 3: the microbe is missing"),
        ("disease,microbe\na,b\nColitis, ulcerative,c\nd,e\n", "line 3: there are more cells"),
        ('disease,microbe\na,"b\nc,d\n', "line 2: a quote"),
        (MATRIX.replace("0", "0.37"), "'0.37' under 'Prevotella'"),
        (MATRIX.replace("1", "0"), "no pair"),
        ("Prevotella,Rothia\n1,0\n1,1\n", "the rows have no names"),
        ("disease,year,pmid\nAsthma,2019,123\n", "no microbe column"),
        ("1\t2\n2\t3\n", "name lists"),
    ],
)
def test_a_broken_file_names_the_cause(read, content, message):
    with pytest.raises(mda.UserError, match=message):
        read(content)


def test_a_workbook_with_notes_and_merged_cells(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for row in (
        ["Results"],
        [],
        ["Disease", "Microbe"],
        ["Asthma", "Prevotella"],
        [None, "Rothia"],
        ["Sjögren syndrome", "Rothia"],
    ):
        sheet.append(row)
    sheet.merge_cells("A4:A5")
    book.save(path)
    assert pairs_of(mda.read(path)) == PAIRS
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(mda.UserError, match="sheet='Data'"):
        mda.read(path)
    assert pairs_of(mda.dataset(f"{path}::sheet=data")) == PAIRS


def test_a_stray_cell_far_from_the_table(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    for line in CLEAN.splitlines():
        book.active.append(line.split(","))
    book.active["XFD2"] = " "
    book.save(path)
    assert pairs_of(mda.read(path)) == PAIRS
    book.active["XFD1000000"] = " "
    book.save(path)
    with pytest.raises(mda.UserError, match="spans more than the limit"):
        mda.read(path)


def test_index_files_with_their_name_lists(read, tmp_path):
    (tmp_path / "diseases.txt").write_text("1,Asthma\n2,Sjögren syndrome\n", encoding="utf-8")
    lists = {"diseases": tmp_path / "diseases.txt", "microbes": ["Dorea", "Prevotella", "Rothia"]}
    for content in ("1 2\n1  3\n2 3\n", "2\t1\t1\n3\t1\t1\n3\t2\t1\n1\t1\t0\n"):
        assert pairs_of(read(content, **lists)) == PAIRS
    with pytest.raises(mda.UserError, match="come first"):
        read("1,2\n2,1\n", **lists)
    with pytest.raises(mda.UserError, match="do not fit"):
        read("1,9\n2,1\n", **lists)
    assert pairs_of(read("Our pairs\nd,m\n1,2\n1,3\n2,3\n", **lists)) == PAIRS
    for content, line in (("NA,2\n1,3\n", 1), (",d,m\n1,1,1\n2,1,3\n", 3)):  # a bad first pair; row numbers
        with pytest.raises(mda.UserError, match=f"line {line}: expected two whole numbers"):
            read(content, **lists)


@pytest.mark.parametrize(
    "content",
    [
        "Microbe\nDorea\nColi, uncultured\n",
        "# from the paper\nMicrobe list\nDorea,\n,\nColi, uncultured,\n",
        "Supplement 2\nname\nDorea\nColi, uncultured\n",
        'sep=,\nOur microbes\n2.0,"Coli, uncultured",562,\n,,\n1E+00,Dorea,189330,\n',
        "1 Dorea\n2 Coli, uncultured\n",
        "1,Dorea\n2,Coli, uncultured\n",
        "microbe;id\nColi, uncultured;2\nDorea;1\n",
    ],
)
def test_name_lists_as_people_save_them(read, tmp_path, content):
    (tmp_path / "names.txt").write_text(content)
    data = read("1,1\n2,2\n", diseases=["a", "b"], microbes=tmp_path / "names.txt", rows="diseases")
    assert pairs_of(data) == {("a", "Dorea"), ("b", "Coli, uncultured")} and data.shape == (2, 2)


def test_bugsigdbs_full_dump(read, public):
    public("mesh")
    header = "BSDB ID,Study,PMID,Year,Host species,Body site,Condition,EFO ID,Curator,Group 0 name,Group 1 name,"
    header += "Abundance in Group 1,MetaPhlAn taxon names,NCBI Taxonomy IDs"
    taxa = '"k__Bacillati|p__Bacillota,p__Bacteroidota|g__Novelgenus","1783272|1239;976|9999999"'
    rows = [
        f'b1,Study 1,11,2024,Homo sapiens,"Feces,Mouth",Asthma,NA,"A\nCurator",Controls,Cases,increased,{taxa}',
        f"b2,Study 2,NA,NA,Mus musculus,Feces,Asthma,NA,NA,a,b,increased,{taxa}",
        f"b3,Study 3,13,2024,Homo sapiens,Feces,Exercise,EFO:1,NA,a,b,increased,{taxa}",
        "b4,Study 4,14,2024,Homo sapiens,Feces,Asthma,NA,NA,a,b,NA,NA,NA",
    ]
    data = read("\n".join(["# BugSigDB 2025-08-01, License: CC BY 4.0, URL: x", header, *rows]))
    assert pairs_of(data) == {("Asthma", "Bacillota"), ("Asthma", "Novelgenus")}
    assert set(data.records["direction"]) == {"increase"}
    assert (
        data.summary().query("unit == 'rows'")["count"].sum() == 4
        and "Curator" not in data.records.to_csv()
        and len(data.at_site("mouth")) == 2
    )


def test_limits(read, monkeypatch):
    with pytest.raises(mda.UserError, match="past the limit of 10,000 diseases"):
        mda.Associations(pd.DataFrame({"disease": range(10_001), "microbe": range(10_001)}))
    monkeypatch.setattr(limits, "MOST_BYTES", 10)
    with pytest.raises(mda.UserError, match="past the limit"):
        read(CLEAN)


@given(
    st.lists(st.text("=+-@'\",;<>$_ab1 ", min_size=1, max_size=6).map(text.tidy).filter(bool), min_size=1, max_size=4)
)
def test_odd_names_stay_text_and_come_back_whole(tmp_path_factory, names):
    data, path = (
        mda.Associations(pd.DataFrame({"disease": names, "microbe": "Dorea"})),
        tmp_path_factory.getbasetemp() / "odd.csv",
    )
    path.write_text(text.to_csv(data.records), encoding="utf-8")
    assert not pd.read_csv(path, dtype=str, keep_default_na=False)["disease"].str.match("[=+@-]").any()
    assert pairs_of(mda.read(path)) == pairs_of(data)
