"""One vote a paper, on cases worked by hand."""

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import mdalib as mda

UP, DOWN = "increase", "decrease"
COUNTS = ["direction", "up", "down", "both", "unnamed_up", "unnamed_down"]


def pair(*reports):
    table = pd.DataFrame(reports, columns=["study", "site", "direction"])
    return mda.Associations(table.assign(disease="Asthma", microbe="Streptococcus"))


def counted(data, by_site=False):
    return data.votes(by_site)[["site", *COUNTS] if by_site else COUNTS].to_numpy().tolist()


def test_three_papers_outvote_two_however_many_rows_those_have():
    loud = [("1", "Sputum", UP)] * 4 + [("2", "Sputum", UP), ("2", "Lung", UP)]
    data = pair(*loud, ("3", "Nose", DOWN), ("4", "Sputum", DOWN), ("5", "Throat", DOWN))
    assert counted(data) == [[DOWN, 2, 3, 0, 0, 0]] and data.leanings.tolist() == [[-1]]
    assert counted(data, by_site=True) == [["airway", DOWN, 2, 3, 0, 0, 0]]


def test_a_paper_that_says_both_casts_none():
    data = pair(("1", "Stool", DOWN), ("1", "Feces", DOWN), ("1", "Colon", UP), ("2", "Stool", UP))
    assert counted(data) == [[UP, 1, 0, 1, 0, 0]] and data.leanings.tolist() == [[1]]


def test_a_paper_has_a_vote_at_each_group_of_sites():
    data = pair(("1", "Stool", DOWN), ("1", "Saliva", UP), ("2", "Feces,Mouth", UP), ("3", "Tissue", DOWN))
    assert counted(data, by_site=True) == [
        ["gut", "conflicting", 1, 1, 0, 0, 0],
        ["mouth", UP, 2, 0, 0, 0, 0],
        ["unknown", DOWN, 0, 1, 0, 0, 0],
    ]
    assert counted(data) == [["conflicting", 1, 1, 1, 0, 0]]


def test_records_without_a_paper_never_outvote_or_break_a_tie_and_speak_only_alone():
    unnamed = [(None, None, UP), (None, None, UP), (None, None, DOWN)]
    assert counted(pair(*unnamed, ("1", None, DOWN))) == [[DOWN, 0, 1, 0, 2, 1]]
    assert pair(*unnamed, ("1", None, DOWN), ("2", None, UP)).leanings.tolist() == [[0]]
    assert counted(pair(*unnamed, ("1", None, None))) == [[UP, 0, 0, 0, 2, 1]]


def test_a_bare_table_has_no_direction():
    assert set(mda.toy().votes()["direction"]) == {"unclear"} and not mda.toy().leanings.any()


REPORTS = st.tuples(st.sampled_from("123"), st.sampled_from(["Stool", "Saliva", None]), st.sampled_from([UP, DOWN]))


@given(st.lists(REPORTS, min_size=1, max_size=8))
def test_repeating_a_papers_findings_changes_no_vote(reports):
    assert counted(pair(*reports), by_site=True) == counted(pair(*reports, *reports[::2]), by_site=True)


def test_scout_states_the_planted_direction():
    records = mda.simulate(60, 300, 1500).records
    rises = records["taxid"] % 2 == 0
    data = mda.Associations(records.assign(direction=rises.map({True: UP, False: DOWN})))
    stated = mda.discover(data).microbes(data.best_studied, 20).set_index("microbe")["direction"]
    planted = (data.microbe_info["taxid"] % 2 == 0).map({True: UP, False: DOWN})[stated.index]
    assert (stated == planted).mean() >= 0.9


def test_what_everyone_knows(combined):
    gut = combined.votes().query("site == 'gut'").set_index(["disease", "microbe"])
    for disease, microbe, direction in [
        ("Colorectal Neoplasms", "Fusobacterium nucleatum", UP),
        ("Colorectal Neoplasms", "Parvimonas", UP),
        ("Crohn Disease", "Faecalibacterium prausnitzii", DOWN),
        ("Crohn Disease", "Escherichia coli", UP),
        ("Parkinson Disease", "Akkermansia", UP),
        ("Parkinson Disease", "Roseburia", DOWN),
    ]:
        assert gut.loc[(disease, microbe), "direction"] == direction
    assert combined.label(combined.leanings).loc["Asthma", "Streptococcus"] == -1


def test_a_pairs_own_papers_come_first_in_its_evidence(combined):
    own = combined.filter(disease="Asthma", microbe="Bacillota").records["study"].dropna()
    shown = mda.discover().evidence("asthma", "Firmicutes")
    known = shown[shown["reason"] == "known"]
    assert set(known["study"].dropna()) == set(own) and len(set(own)) >= 3
    assert known.index.tolist() == list(range(len(known)))


def test_a_comparison_without_controls_casts_no_vote():
    table = pd.DataFrame({"study": ["1", "2"], "direction": [DOWN, UP], "comparison": ["case-control", "other"]})
    assert counted(mda.read(table.assign(disease="Asthma", microbe="Dorea"))) == [[DOWN, 0, 1, 0, 0, 0]]


def test_a_paper_that_disbiome_gives_without_its_id_votes_once(combined):
    papers = set(combined.filter(disease=["Alzheimer's", "cirrhosis"]).records["study"])
    assert {"29051531", "24374295"} <= papers and not {"disbiome:391", "disbiome:349"} & papers


def test_the_evidence_has_every_paper_of_the_pair(combined):
    papers = set(combined.filter(disease="colorectal cancer", microbe="Fusobacterium").records["study"].dropna())
    shown = mda.discover(combined).evidence("colorectal cancer", "Fusobacterium")
    assert len(papers) > 20 and set(shown["study"].dropna()) == papers
