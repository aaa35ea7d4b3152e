"""References: what the databases give, in forms that a reference manager reads, and nothing more."""

import io

import pandas as pd
import pytest
from tables import papers

import mdalib as mda
from mdalib import cli
from mdalib.sources import references

FENG = "Gut microbiome development along the colorectal adenoma-carcinoma sequence"


def with_reference(**fields):
    described = pd.DataFrame([{"study": "1234567", "title": None, "by": None, "year": None, "in": None, "doi": None}])
    table = references.from_columns(described.assign(**fields), list(described))
    return mda.Associations(papers("A 1234567 Dorea+"), references=table)


@pytest.mark.parametrize(
    ("written", "author"),
    [
        ("Tomova A", "Tomova, A."),
        ("Thomas A M", "Thomas, A. M."),
        ("K.N. Nagy", "Nagy, K. N."),
        ("Elabdeen, H.R.Z.", "Elabdeen, H. R. Z."),
        ("Paul Ryan", "Ryan, Paul"),
        ("Marcus de Goffau", "de Goffau, Marcus"),
        ("Le Chatelier E", "Le Chatelier, E."),
        ("H. Dean Hosgood III", "Hosgood, H. Dean"),
    ],
)
def test_a_first_author_as_the_databases_write_one(written, author):
    assert mda.papers(1234567, with_reference(by=written))["author"].item() == f"{author}; et al."


def test_the_papers_of_some_rows_with_their_contrasts(combined, cohorts):
    rows = mda.signature("colorectal cancer").head(3)
    cited = mda.papers(rows).set_index("study")
    assert set(cited.index) == set(rows["studies"].str.split("; ").explode())
    feng = mda.papers(25758642).iloc[0]
    assert [feng["title"], feng["year"], feng["doi"]] == [FENG, 2015, "10.1038/ncomms7528"]
    assert feng["author"].startswith("Feng, Q.; Liang, S.") and "shotgun" in feng["contrasts"]
    saved = pd.read_csv(io.StringIO(rows.to_csv()))
    assert set(mda.papers(saved)["study"]) == set(cited.index)


def test_both_formats_by_hand(tmp_path):
    data = with_reference(title="T_cells & 50% {x}.", by="Núñez AB", year=2001, doi="https://doi.org/10.1000/a_b Free")
    cited = mda.papers("PMID: 1234567", data)
    assert cited.to_bibtex().splitlines() == [
        "@article{Nunez2001_1234567,",
        "  author = {Núñez, A. B. and others},",
        r"  title = {{T\_cells \& 50\% \textbraceleft{}x\textbraceright{}}},",
        "  year = {2001},",
        "  doi = {10.1000/a_b},",
        "  pmid = {1234567},",
        "  url = {https://pubmed.ncbi.nlm.nih.gov/1234567/},",
        "}",
    ]
    lines = cited.head(1).to_ris(tmp_path / "a.ris").read_text(encoding="utf-8").splitlines()
    assert lines[:4] == ["TY  - JOUR", "AU  - Núñez, A. B.", "TI  - T_cells & 50% {x}", "PY  - 2001"]
    assert lines[-1] == "ER  - "


def test_a_missing_field_stays_missing():
    cited = mda.papers(mda.signature("A", data=papers("A 1234567 Dorea+\nA mine Dorea+")))
    assert cited[["title", "author", "year", "journal", "doi"]].isna().all(axis=None)
    assert "no title for 1234567, mine" in cited.notes[-1]
    assert not any(word in cited.to_bibtex() + cited.to_ris() for word in ("author", "title", "nan", "AU ", "/mine"))


@pytest.mark.parametrize("asked", [["25758642"], ["colorectal cancer", "--site", "stool"], ["10.1038/ncomms7528"]])
def test_the_command(combined, cohorts, capsys, asked):
    for options, expected in ([], f"25758642,{FENG}"), (["--format", "ris"], f"TI  - {FENG}"):
        with pytest.raises(SystemExit):
            cli.main(["papers", *asked, *options])
        assert expected in capsys.readouterr().out


def test_one_row_gives_its_papers_and_other_text_is_refused(combined, cohorts):
    known = mda.signature("colorectal cancer")
    assert list(mda.papers(known.iloc[0])["study"]) == known["studies"][0].split("; ")
    with pytest.raises(mda.UserError, match="'Fusobacterium' is not a PubMed id"):
        mda.papers(known["microbe"])
