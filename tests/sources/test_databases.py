"""Each loader against a count made with the csv module alone."""

import csv
import re

import pandas as pd
import pytest
from tables import pairs_of

import mdalib as mda
from mdalib import storage
from mdalib.sources import agreement, vocabulary
from mdalib.sources.bugsigdb.comparisons import UNREAD


def rows_of(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def test_hmdad(hmdad, public):
    assert (*hmdad.shape, hmdad.n_pairs, len(hmdad)) == (39, 292, 450, 483)
    assert hmdad.records["direction"].value_counts().to_dict() == {"increase": 267, "decrease": 216}
    published = mda.read(public("hmdad/HMDAD.txt")).records.drop(columns="contrast")
    assert published.equals(hmdad.records[list(published)]) and mda.load("hmdad", comparisons="all") == hmdad


def test_disbiome(combined, public):
    rows = rows_of(public("disbiome/records-2023.csv"))
    everything = mda.load("disbiome", conditions="all", comparisons="all")
    assert len(everything) == len(rows) == mda.load("disbiome").summary()["count"].sum()
    records = everything.records
    assert records["release"].value_counts().to_dict() == {2019: 5476, 2023: 5327}
    assert (records["direction"] == "increase").sum() == sum(row["qualitative_outcome"] == "Elevated" for row in rows)
    assert (
        records.query("release == 2023")["study"].isna().all()
        and records.query("release == 2019")["year"].notna().all()
    )
    assert everything.microbe_info.loc["Lactobacillus", "taxid"] == 1578  # the source gives a species' id
    assert "Smoking" in everything.diseases and "Smoking" not in mda.load("disbiome").diseases


def test_peryton(combined, public):
    rows, data = rows_of(public("peryton/peryton.tsv"), "\t"), mda.load("peryton", comparisons="all")
    human = [row for row in rows if row["host_species_name"] == "Homo sapiens"]
    assert len(data) == len(human) and len(mda.load("peryton", hosts="all", comparisons="all")) == len(rows)
    assert mda.load("peryton").summary()["count"].sum() == len(rows)
    reported = set(map(tuple, data.records[["disease_id", "reported_microbe"]].to_numpy()))
    assert reported == {(row["disease_mesh_id"][5:], " ".join(row["microbe_scientific_name"].split())) for row in human}


def test_bugsigdb(combined, public):
    signatures, data = rows_of(public("bugsigdb/signatures.csv")), mda.load("bugsigdb", comparisons="all")
    experiments = {
        (row["Study"], row["Experiment page name"]): row for row in rows_of(public("bugsigdb/experiments.csv"))
    }
    counts = {}
    for row in signatures:
        experiment = experiments.get((row["Study"], row["Experiment"]), {})
        if experiment.get("Host species") == "Homo sapiens" and experiment["Condition"] and row["NCBI Taxonomy IDs"]:
            for condition in re.split(",(?! )", experiment["Condition"]):
                counts[condition] = counts.get(condition, 0) + row["NCBI Taxonomy IDs"].count(";") + 1
    everything = mda.load("bugsigdb", conditions="all", comparisons="all")
    assert everything.records["reported_disease"].value_counts().to_dict() == counts
    accounted = mda.load("bugsigdb").summary().groupby("unit")["count"].sum()
    assert accounted.to_dict() == {"rows": len(signatures), "records": len(data)}
    assert "diet" in mda.load("bugsigdb", conditions="all").diseases
    assert (data.records["disease"] == "Parkinson Disease").sum() == counts["Parkinson's disease"]
    assert not {"diet", "age", "antimicrobial agent"} & set(data.diseases)


@pytest.mark.parametrize("name", ["disbiome", "bugsigdb", "peryton"])
def test_the_vocabulary_covers_each_and_no_person_is_carried(combined, name):
    data = mda.load(name)
    assert vocabulary.coverage(data)["records"] > 0.95
    assert mda.read(data.records) == data
    assert not re.search("@|WikiWorks|Elsafoury", data.full_records.to_csv())
    assert mda.similarity_matrix(data, "symptom", fill=False).notna().mean(axis=None) > 0.7


def test_combined_is_the_union_with_a_shared_paper_counted_once(combined):
    parts = [mda.harmonise(data) for data in agreement.public_databases().values()]
    assert pairs_of(combined) == set().union(*map(pairs_of, parts))
    assert combined.summary().query("outcome != 'dropped'")["count"].sum() == sum(map(len, parts)) > len(combined)
    assert not combined.records.duplicated().any() and combined.contrasts["contrast"].is_unique
    # Merging loses no site and hides no disagreement between two databases' readings of one paper.
    # Where Disbiome names no organ, or does not tell a lesion's comparison from another, the union knows better.
    lesions = combined.contrasts.query("comparison == 'tissue'")["study"]
    corrected = sorted({*lesions, *storage.table("paper_sites.csv")["study"]})
    unmerged = mda.Associations(pd.concat([part.full_records for part in parts]))
    compared = f"study not in {corrected} and disease != 'Periodontitis'"  # which has records under a wrong paper
    one, other = (data.filter(compared).votes() for data in (combined, unmerged))
    assert one.equals(other)


def test_only_patients_against_controls_are_loaded(combined):
    everything = mda.load("combined", comparisons="all")
    assert set(combined.contrasts["comparison"]) == {"case-control", "tissue"} and pairs_of(combined) < pairs_of(
        everything
    )
    # Newborns against adults; lesions that regress against those that do not; Crohn's against colitis.
    for paper in ("24223144", "32332850", "30239655"):
        assert paper in set(everything.filter(source=["bugsigdb", "peryton"]).field("study"))
        assert paper not in set(combined.field("study"))


def test_contrasts_against_the_sources_own_rows(combined):
    found = mda.load("combined", comparisons="all").contrasts.set_index("contrast")
    columns = ["study", "disease", "comparison", "cases", "controls", "assay"]
    assert found.loc["peryton:1", columns].tolist() == [
        "21987382",
        "Colitis, Ulcerative",
        "case-control",
        31,
        43,
        "16S",
    ]
    assert found.loc["peryton:2", columns].tolist() == ["9813727", "Mouth Neoplasms", "tissue", 21, 21, "culture"]
    assert found.loc["bugsigdb:105/1", "why_other"] == "another condition"  # bipolar disorder, filed as depression


def test_a_direction_is_reversed_only_where_we_have_read_that_it_must_be(combined):
    said = mda.load("bugsigdb").records.set_index(["contrast", "microbe"])["direction"].to_dict()
    assert said["bugsigdb:379/1", "Bifidobacterium"] == "decrease"  # commoner in the non-obese, who are group 1
    assert said["bugsigdb:629/1", "Fusobacterium nucleatum"] == "increase"  # in the tumour, whatever the groups' names


def test_every_pinned_experiment_is_labelled(combined, public):
    rows = rows_of(public("bugsigdb/experiments.csv"))
    names = {f"{row['Study'].split()[1]}/{row['Experiment page name'].split()[1]}" for row in rows}
    assert set(storage.table("bugsigdb_contrasts.csv")["experiment"]) == names
    everything = mda.load("bugsigdb", hosts="all", conditions="all", comparisons="all")
    assert UNREAD not in set(everything.field("why_other"))


def test_the_union_is_not_compared_with_its_own_parts(combined):
    assert list(agreement.with_public(combined)) == ["hmdad", "disbiome", "bugsigdb", "peryton"]
    assert list(agreement.with_public(mda.toy()))[4:] == ["toy"]


def test_bugsigdb_joined_into_a_full_dump_reads_as_it_loads(combined, public, tmp_path):
    studies = {row["Study page name"]: row for row in rows_of(public("bugsigdb/studies.csv"))}
    experiments = {(r["Study"], r["Experiment page name"]): r for r in rows_of(public("bugsigdb/experiments.csv"))}
    joined = [
        studies.get(row["Study"], {}) | experiments.get((row["Study"], row["Experiment"]), {}) | row
        for row in rows_of(public("bugsigdb/signatures.csv"))
    ]
    dump = pd.DataFrame(joined).replace("", None).to_csv(index=False, na_rep="NA")
    (tmp_path / "full_dump.csv").write_text(f"# BugSigDB 2022-01-01, License: CC BY 4.0\n{dump}", encoding="utf-8")
    assert mda.read(tmp_path / "full_dump.csv") == mda.load("bugsigdb")


def test_agreement_by_hand():
    columns = ["disease", "microbe", "direction", "study"]
    one = [("IBD", "Firmicutes", "increase", "1"), ("IBD", "x", "increase", "1"), ("COPD", "x", "increase", "2")]
    other = [("IBD", "Bacillota", "increase", "1"), ("IBD", "x", "decrease", "3")]
    tables = {
        name: mda.Associations(pd.DataFrame(rows, columns=columns)) for name, rows in (("one", one), ("other", other))
    }
    assert agreement.pairwise(tables).to_numpy().tolist() == [["one", "other", 1, 2, 0.5]]
    assert agreement.overlap(tables).to_numpy().tolist() == [[True, True, 2], [True, False, 1]]
