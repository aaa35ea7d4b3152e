"""Newer exports of BugSigDB, from files and from a server on loopback."""

import hashlib
import json

import pandas as pd
import pytest
import serving
from tables import pairs_of

import mdalib as mda
from mdalib import cli, downloads
from mdalib.sources.bugsigdb import releases
from mdalib.sources.bugsigdb.comparisons import by_group_names

ROW = {
    "BSDB ID": "bsdb:40000001/1/1",
    "Study": "40000001",
    "PMID": "40000001",
    "Year": "2025",
    "Experiment": "Experiment 1",
    "Host species": "Homo sapiens",
    "Body site": "Feces",
    "Condition": "Asthma",
    "EFO ID": "MONDO:0004979",
    "Group 0 name": "Healthy controls",
    "Group 1 name": "Asthma patients",
    "Group 0 sample size": "30",
    "Group 1 sample size": "25",
    "Sequencing type": "WMS",
    "Curator": "A\nCurator",
    "Abundance in Group 1": "increased",
    "MetaPhlAn taxon names": "k__Bacillati|p__Bacillota",
    "NCBI Taxonomy IDs": "1783272|1239",
}


def export(*changes, date="2026-08-01"):
    table = pd.DataFrame([ROW | change for change in changes or [{}]]).to_csv(index=False, na_rep="NA")
    return f"# BugSigDB {date}_00:24_UTC, License: Creative Commons Attribution 4.0 International\n{table}".encode()


@pytest.fixture
def saved(tmp_path, combined):
    def save(*changes):
        (tmp_path / "full_dump.csv").write_bytes(export(*changes))
        return tmp_path / "full_dump.csv"

    return save


@pytest.fixture
def server(monkeypatch, tmp_path, combined, public):
    """Stands in for GitHub and Zenodo, with the pinned tables already in the cache."""
    (tmp_path / "downloads").symlink_to(public("bugsigdb").parent)
    with serving.serve() as running:
        monkeypatch.setattr(releases, "GITHUB", running.address + "/github/{}")
        monkeypatch.setattr(releases, "ZENODO", running.address + "/zenodo/{}")
        monkeypatch.setenv("MDALIB_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("MDALIB_DATA")
        yield running


@pytest.mark.parametrize(
    ("controls", "cases", "comparison"),
    [
        ("Healthy controls (HC)", "Crohn's disease", "case-control"),
        ("age-matched healthy children", "untreated patients", "case-control"),
        ("Adjacent normal tissue", "Tumor tissue", "tissue"),
        ("Asthma patients", "Healthy controls", "other"),
        ("CIN regression", "CIN non-regression", "other"),
        ("Non-responders", "Responders", "other"),
        ("well-controlled asthma", "uncontrolled asthma", "other"),
        ("Control", "Probiotic group", "other"),
        ("Healthy controls", "Recovered patients", "other"),
        ("Healthy baby meconium", "Baby meconium with DM mothers", "other"),
        ("Normal cognition PD", "PD dementia", "other"),
        ("Control (multiple system atrophy)", "PD", "other"),
        ("non-IBD controls", "Crohn's disease", "case-control"),
        ("HIV-uninfected men", "HIV-infected men", "case-control"),
        ("", "", "other"),
    ],
)
def test_an_unread_experiment_needs_plain_controls(controls, cases, comparison):
    assert by_group_names(controls, cases) == comparison


def test_a_new_row_is_never_reversed_and_an_edited_experiment_loses_its_label(saved):
    swapped = {"Group 0 name": "Asthma", "Group 1 name": "Controls"}
    path = saved({}, swapped | {"Study": "Study 3", "PMID": "3"})  # we labelled 3/1 as case-control
    (row,) = mda.load("bugsigdb", bugsigdb=path).contrasts.to_dict("records")
    assert [row[name] for name in ("study", "cases", "controls", "assay")] == ["40000001", 25, 30, "shotgun"]
    assert mda.load("bugsigdb", comparisons="all", bugsigdb=path).records["direction"].tolist() == ["increase"] * 2


def test_unknown_taxa_and_conditions_keep_their_own_lineages_and_ids(saved):
    taxon = {
        "MetaPhlAn taxon names": "p__Bacteroidota|f__Novaceae|g__Novella",
        "NCBI Taxonomy IDs": "976|9999998|9999999",
    }
    other = {"Condition": "Treatment outcome measurement", "EFO ID": "EFO:2", "Experiment": "Experiment 2"}
    data = mda.load("bugsigdb", bugsigdb=saved(taxon | {"Condition": "Zed fever", "EFO ID": "EFO:1"}, other))
    (row,) = data.records.to_dict("records")
    assert (row["disease"], row["disease_id"], row["taxid"], row["rank"]) == ("Zed fever", "EFO:1", 9999999, "genus")
    assert row["lineage"] == "k__Bacteria|p__Bacteroidota|f__Novaceae|g__Novella"
    assert "Curator" not in data.full_records.to_csv()


def test_latest_moves_only_on_update_and_an_earlier_export_stays_within_reach(server, capsys):
    first, second = export(), export({}, {"Condition": "Psoriasis", "Experiment": "Experiment 2"}, date="2026-09-01")
    server.answers["/github/devel"] = [first, second, b"<html>an error page</html>"]
    before = mda.load("bugsigdb", bugsigdb="latest")
    assert before == mda.load("bugsigdb", bugsigdb="latest") and len(server.asked) == 1
    with pytest.raises(SystemExit):
        cli.main(["update"])
    assert "BugSigDB 2026-09-01" in capsys.readouterr().out
    with pytest.raises(mda.UserError, match="not BugSigDB's export"):
        mda.update()
    assert len(mda.load("bugsigdb", bugsigdb="latest")) == 2 and len(mda.load("bugsigdb")) > 9000
    assert mda.load("bugsigdb", bugsigdb=hashlib.sha256(first).hexdigest()[:12]) == before


def test_a_release_is_fetched_once_by_its_number(server):
    server.answers["/zenodo/10627578"] = [export()]
    for _ in range(2):
        assert pairs_of(mda.load("bugsigdb", bugsigdb=10627578)) == {("Asthma", "Bacillota")}
    assert server.asked == ["/zenodo/10627578"]


def test_with_mdalib_data_the_maintainers_are_never_asked(monkeypatch, tmp_path):
    monkeypatch.setenv("MDALIB_CACHE", str(tmp_path))
    monkeypatch.setattr(downloads, "download", pytest.fail)
    with pytest.raises(mda.UserError, match="MDALIB_DATA is set"):
        mda.load("combined", bugsigdb="latest")
    with pytest.raises(mda.UserError, match="holds nothing of BugSigDB"):
        mda.load("hmdad", bugsigdb="latest")


def test_every_result_and_report_names_the_export(saved, tmp_path):
    path = saved()
    checksum, name = hashlib.sha256(path.read_bytes()).hexdigest(), f"combined::bugsigdb={path}"
    data = mda.dataset(name).at_site("gut").at_rank("genus")
    run = mda.evaluate("Popularity", data, "studies")
    results = [run.summary, run.leaderboard(), data.votes(), mda.enrich(["Dorea"], data)]
    results += [mda.predict("asthma", data), mda.predict("asthma", data, "RP3"), mda.consensus("asthma", ["RP3"], data)]
    for table in results:
        assert set(table["dataset"]) == {f"combined (BugSigDB 2026-08-01, sha256 {checksum[:12]})"}
    assert checksum[:12] in mda.export_gmt(tmp_path / "sets.gmt", data).read_text()

    mda.Report("mine", name, 0, tmp_path, "quick").table("summary", run.summary)
    record = json.loads((tmp_path / "mine" / "record.json").read_text())
    assert record["releases"] == [{"database": "BugSigDB", "date": "2026-08-01", "sha256": checksum}]


def test_a_download_that_stops_within_a_line_does_not_become_the_latest(server):
    server.answers["/github/devel"] = [export(), export({}, {"PMID": "2"})[:-9]]
    whole = mda.update()
    with pytest.raises(mda.UserError, match="ends within a line"):
        mda.update()
    assert releases.locate("latest") == whole
    assert whole.stem[:12] in mda.load("bugsigdb", bugsigdb="latest").full_records["dataset"][0]


def test_an_unknown_checksum_is_not_looked_for_online(server):
    with pytest.raises(mda.UserError, match="No export with the checksum"):
        mda.load("bugsigdb", bugsigdb="f5119f132fb7")
    assert not server.asked


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("devel", "/github/devel"),
        ("1234567", "/github/1234567"),
        ("1" * 40, "/github/" + "1" * 40),
        ("5606165", "/zenodo/5606165"),
        ("10.5281/zenodo.10627578", "/zenodo/10627578"),
        ("https://doi.org/10.5281/zenodo.10627578", "/zenodo/10627578"),
    ],
)
def test_update_takes_what_the_maintainers_client_takes(server, typed, address):
    server.answers["/github/5606165"] = [404]
    server.answers[address] = [export()]
    assert mda.update(typed).read_bytes() == export() and server.asked[-1] == address


def test_after_an_update_questions_use_it_and_benchmarks_do_not(server, combined):
    described = {"PMID": "39999999", "Year": 2026, "Title": "A newer paper", "Authors list": "Doe J, Roe R"}
    server.answers["/github/devel"] = [export(described)]
    mda.update()
    known = mda.signature("asthma", "all", cohorts=mda.Cohorts.none())
    assert "the newest from 2026" in " ".join(known.notes) and "BugSigDB 2026-08-01" in known["dataset"][0]
    assert mda.papers(39999999)[["title", "author"]].iloc[0].tolist() == ["A newer paper", "Doe, J.; Roe, R."]
    assert mda.load("combined") == combined
