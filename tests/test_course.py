"""What the notebooks promise a student."""

import nbformat
import numpy as np
import pytest

import mdalib as mda
from mdalib.batch import notebooks
from mdalib.style import line_styles

SOURCES = {path.stem: [cell.source for cell in nbformat.read(path, 4).cells] for path in notebooks.bundled()}


@pytest.mark.parametrize("name", mda.published())
def test_each_published_method_has_a_section(name):
    cells = [cell for notebook in SOURCES.values() for cell in notebook]
    (start,) = [place for place, cell in enumerate(cells) if cell.startswith(f"## {name}:")]
    assert "$$" in cells[start] and "on_toy" in cells[start + 1] and "Where it fails" in cells[start + 2]
    assert any(f'verdict_in_words("{name}"' in cell for cell in cells[start:])


@pytest.mark.parametrize("notebook", SOURCES)
def test_each_notebook_has_three_exercises_whose_solutions_explain(notebook):
    exercises = [cell for cell in SOURCES[notebook] if cell.startswith("**Exercise")]
    assert len(exercises) >= 3
    for exercise in exercises:
        assert exercise.split("</summary>")[1].split("```")[-1].removesuffix("</details>").strip(), exercise


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda A, Sd, Sm: None, r"\(3, 4\) on toy, not None"),
        (lambda A, Sd, Sm: A.T, r"not \(4, 3\)"),
        (lambda A, Sd, Sm: A, "For D1 and M3 you have 0, and the library has 2"),
        (lambda A, Sd, Sm: 0 * A + 6 * A.sum(axis=0), "all 6 times"),
        (lambda A, Sd, Sm: np.minimum(0 * A + A.sum(axis=0), 2), "On simulated"),  # right on the toy alone
    ],
)
def test_the_check_says_what_is_wrong(function, message):
    with pytest.raises(mda.UserError, match=message):
        mda.check(function, "Popularity")


def test_the_picture_around_a_disease_holds_it(combined):
    for disease in ("Cardiovascular Diseases", *combined.diseases[combined.known.sum(axis=1) == 1][-5:]):
        ax = mda.plots.network(combined, disease)
        assert any(disease.startswith(text.get_text().removesuffix("…") or "?") for text in ax.texts), disease


def test_no_two_curves_of_a_family_share_a_colour_or_a_marker():
    for _, family in mda.methods().loc[mda.published()].groupby("family"):
        styles = line_styles([*family.index, "your settings"]).values()
        assert len({style["color"] for style in styles}) == len({style["marker"] for style in styles}) == len(styles)
