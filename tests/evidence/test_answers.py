"""An answer is a DataFrame that shows what it rests on."""

import pickle

import pandas as pd
import pytest
from tables import papers

import mdalib as mda
from mdalib.evidence.answers import as_html

RESULTS = pd.DataFrame({"taxon": ["Fusobacterium", "Roseburia"], "log2FC": [2.123456, 0.1], "q": [0.001, 0.9]})
QUESTIONS = {
    "signature": lambda: mda.signature("CRC"),
    "microbe": lambda: mda.signature(microbe="Parvimonas"),
    "compare": lambda: mda.compare(RESULTS, "CRC"),
    "not_found": lambda: mda.not_found(RESULTS, "CRC"),
    "enrich": lambda: mda.enrich(["Parvimonas micra", "Fusobacterium nucleatum"]),
    "meta_analysis": lambda: mda.meta_analysis("CRC"),
    "forecast": lambda: mda.forecast("CRC"),
    "predict": lambda: mda.predict("CRC"),
    "votes": lambda: mda.load("combined").votes(),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_question_shows_its_notes_and_a_few_columns(name, combined, cohorts):
    found = QUESTIONS[name]()
    assert isinstance(found, mda.Answer) and isinstance(found.notes, list) and "newest from 20" in " ".join(found.notes)
    page = found._repr_html_()
    assert 6 <= page.count("</th>") <= 8 and page.index("newest from") < page.index("<table")
    assert name == "predict" or "https://pubmed.ncbi.nlm.nih.gov/" in page or name == "votes"
    assert repr(found).split()[:3] == found.notes[0].split()[:3]
    assert found.to_csv(index=False).splitlines()[0].split(",") == list(found.columns)


def test_notes_follow_the_rows_and_chosen_columns_are_all_shown(combined, cohorts):
    known = mda.signature("CRC")
    for part in (known.head(3), known.query("up > 9"), known.sort_values("up"), pickle.loads(pickle.dumps(known))):
        assert part.notes == known.notes and len(mda.papers(part))
    assert "participants" not in repr(known) and "participants" in repr(known[["microbe", "participants"]])
    assert "mine" in repr(known.assign(mine=1)) and "mean" in repr(known.describe())
    assert '<a href="https://pubmed.ncbi.nlm.nih.gov/25758642/" target="_blank">Feng 2015</a>' in known._repr_html_()
    assert mda.agreement("CRC").notes[0].startswith("The disease is Colorectal Neoplasms")


def test_a_users_text_stays_text():
    known = mda.signature("<i>A", data=papers("<i>A <script> <b>Zed+"))
    assert not any(tag in known._repr_html_() for tag in ("<i>", "<script>", "<b>"))
    assert "&lt;script&gt;" in known._repr_html_()


def test_a_chance_never_rounds_to_certainty():
    page = as_html(pd.DataFrame({"chance_up": [0.9991, 0.002, 0.62]}))
    assert all(cell in page for cell in ("&gt;99%", "&lt;1%", "62%"))


def test_a_turned_table_keeps_its_labels_and_joined_ones_name_their_papers(combined, cohorts):
    first = mda.signature("CRC").head(1)
    assert "direction" in repr(first.T) and "PMID" not in repr(pd.concat([first, first])[["studies"]])
