"""The widgets that a researcher uses, with what people really do to them."""

import re

import pandas as pd
import pytest
from panels import choose, downloaded, set_to
from tables import papers

import mdalib as mda
from mdalib.widgets.panel import Panel

LEFSE = "Dorea\t3.1\tN\t3.5\t0.001\nRothia\t2.9\t\t\t-\n"


def text_of(page):
    return re.sub('base64,[^"]+', "", page)


@pytest.fixture
def comparing(tmp_path):
    data = mda.read(papers("A 11111 Dorea+\nA 22222 Dorea+ Rothia+"))
    mine = pd.DataFrame({"taxon": ["g__Dorea"], "log2FC": [2.5], "q": [0.004]})
    mine.to_csv(tmp_path / "mine.csv", index=False)
    (tmp_path / "lefse.res").write_text(LEFSE)
    return mda.widgets.comparison(data, mine, "A")


def test_your_own_paper_stays_left_out_after_an_upload(comparing, tmp_path):
    page = set_to(comparing, without="11111", path=str(tmp_path / "mine.csv"))
    assert comparing.controls["without"].value == "11111" and downloaded(page)["up"].tolist() == [1]
    assert all(f"<td>{cell}</td>" in page for cell in ("Dorea", "2.5", "0.004"))


@pytest.mark.parametrize("typed", ["11112", "10.1000/unknown"])
def test_a_paper_that_cannot_be_left_out_is_a_warning(comparing, typed):
    assert re.search(f"<b>[^<]*no paper {typed} to leave out", set_to(comparing, without=typed))


def test_the_groups_found_are_offered_and_never_guessed(comparing, tmp_path):
    page = set_to(comparing, path=str(tmp_path / "lefse.res"), cases="PD")
    assert "did you mean" not in page and "choose in the menus" in page
    for label, verdict in (("'N' is the controls", "contradicts"), ("'N' is the patients", "replicates")):
        assert downloaded(choose(comparing, label))["verdict"].tolist() == [verdict]


def test_all_that_a_file_leaves_open_is_asked_at_once_in_menus(comparing, tmp_path):
    rows = ["taxon,site,lfc_armB,p_armB,BY", "Dorea,gut,1,0.001,0.01", "Dorea,mouth,-1,0.001,0.01"]
    (tmp_path / "open.csv").write_text("\n".join(rows))
    set_to(comparing, path=str(tmp_path / "open.csv"))
    assert len(comparing.controls["answers"].menus) == 3
    page = choose(comparing, "'BY' holds adjusted p-values", "'B' is the patients", "'gut' is the one to read")
    assert downloaded(page)[["verdict", "q"]].to_numpy().tolist() == [["replicates", 0.01]]
    assert downloaded(choose(comparing, "'mouth' is the one to read"))["verdict"].tolist() == ["contradicts"]
    page = set_to(comparing, path=str(tmp_path / "mine.csv"))
    assert not comparing.controls["answers"].menus and re.search("<b>[^<]*taken as raised in patients", page)


@pytest.mark.parametrize("where", ["changed", "answer"])
@pytest.mark.parametrize("error", [TypeError, SystemExit])
def test_no_error_leaves_a_widget_working_or_stale(comparing, monkeypatch, where, error):
    def fail(*_):
        raise error("out of order")

    monkeypatch.setattr(comparing, where, fail)
    page = set_to(comparing, without="11111")
    assert isinstance(comparing, Panel) and "out of order" in page and "Working" not in page and "Dorea" not in page


def test_filters_that_leave_no_candidate_say_so(combined, cohorts):
    panel = mda.widgets.discovery(mda.discover(combined), "Parkinson's disease")
    assert "No candidate is left" in set_to(panel, site="eye", rank="species")
    page = set_to(panel, disease="Marfan syndrome")
    assert "the forecast" in page and "--" not in page.split("</style>")[-1]


def test_a_disease_or_a_microbe_with_the_papers_of_one_row(combined, cohorts):
    panel = mda.widgets.known(combined, "colorectal cancer")
    page = text_of(set_to(panel, row="Parvimonas"))
    assert "Parvimonas in Colorectal Neoplasms" in page and ">Zeller 2014</a>" in page and "<th>assay</th>" in page
    names = {f"Colorectal_Neoplasms-gut-genus.{ending}" for ending in ("csv", "png", "ris", "bib")}
    assert set(re.findall('download="([^"]+)"', page)) == names | {"Parvimonas-Colorectal_Neoplasms-cohorts.png"}
    page = set_to(panel, disease="Akkermansia")
    assert downloaded(page)["disease"][0] == "Parkinson Disease" and "Akkermansia in Parkinson Disease" in page
    assert "No public cohort" in set_to(panel, disease="periodontitis")
    assert "did you mean &#x27;Akkermansia" in set_to(panel, disease="Akermansia")


def test_the_forecasts_figure_and_table_have_the_same_taxa(simulated):
    expected = mda.forecast(simulated.best_studied, data=simulated)
    drawn = {label.get_text() for label in mda.plots.forecast(expected, 20).get_yticklabels()}
    assert drawn == set(expected["microbe"].head(20))


def test_a_report_sets_another_questions_files_aside(tmp_path):
    for disease in ("Asthma", "Asthma", "Obesity"):
        report = mda.Report("page", "simulated", 0, tmp_path, "quick")
        report.table(report.about(disease, "gut"), pd.DataFrame({"a": [1]}))
    kept = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.csv")}
    assert kept == {"page/Obesity-gut.csv", "page.Asthma-gut-1/Asthma-gut.csv"}
