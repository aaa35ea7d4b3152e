"""The notebooks in a real JupyterLab."""

import os
import re

import lab
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import mdalib as mda
from mdalib.batch import notebooks


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    """A page, the folder that it shows, and a function from a notebook's name to its address."""
    folder = tmp_path_factory.mktemp("lab")
    for path in notebooks.find(["05", "12", "14", "15", "16"]):
        source = path.read_text(encoding="utf-8").replace("dataset = None", "dataset = 'simulated'")
        (folder / path.name).write_text(source.replace('effort = \\"normal', 'effort = \\"quick'), encoding="utf-8")
    with lab.server(folder, dict(os.environ)) as address, sync_playwright() as playwright:
        page = lab.chromium(playwright).new_page()
        page.set_default_timeout(180_000)
        page.on("dialog", lambda dialog: dialog.accept())
        expect.set_options(timeout=180_000)
        yield page, folder, address


def answer(page):
    return page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .widget-html .mdalib")


@pytest.fixture(scope="module")
def own_data(jupyter):
    page, folder, address = jupyter
    lab.run_all(page, address("12_your_own_data.ipynb"))
    return page, folder


def test_an_upload_past_ten_megabytes_is_read_and_so_is_the_next(own_data, small):
    page, folder = own_data
    small.records.assign(note="words " * 22_000).to_csv(folder / "large.csv", index=False)
    assert (folder / "large.csv").stat().st_size > 12_600_000
    lab.upload(page, folder / "large.csv")
    expect(answer(page)).to_contain_text("large.csv: 12 diseases x 40 microbes")

    renamed = small.records.replace({small.diseases[0]: "<b>x</b> $a_1$"})
    renamed.to_csv(folder / "mine.csv", sep=";", index=False)
    lab.upload(page, folder / "mine.csv")
    expect(answer(page)).to_contain_text("Read mine.csv as records")
    expect(answer(page)).to_contain_text("<b>x</b> $a_1$")
    assert set(pd.read_csv(lab.download(page, "predictions.csv"))["disease"]) == set(renamed["disease"])


def test_the_sheet_and_columns_are_chosen_from_menus_or_as_the_message_says(own_data):
    page, folder = own_data
    with pd.ExcelWriter(folder / "book.xlsx") as book:
        pd.DataFrame({"Disease": "Asthma", "Taxon": ["Dorea", "Rothia"]}).to_excel(
            book, sheet_name="Results", index=False
        )
        pd.DataFrame({"Dx": "IBD", "Bug": ["Dorea", "Blautia", "Rothia"]}).to_excel(
            book, sheet_name="More", index=False
        )
    lab.upload(page, folder / "book.xlsx")
    expect(answer(page)).to_contain_text("sheet='Results'")
    page.get_by_label("options").fill("sheet='Results'")
    page.get_by_label("options").press("Enter")
    expect(answer(page)).to_contain_text("1 diseases x 2 microbes")

    lab.upload(page, folder / "book.xlsx")
    expect(answer(page)).to_contain_text("has tables on the sheets")
    expect(page.get_by_label("options")).to_have_value("")
    page.get_by_label("sheet", exact=True).select_option("More")
    expect(answer(page)).to_contain_text("The first rows of book.xlsx, sheet 'More'")
    page.get_by_label("disease column").select_option("Dx")
    page.get_by_label("microbe column").select_option("Bug")
    expect(answer(page)).to_contain_text("1 diseases x 3 microbes")


def test_run_all_leaves_an_uploads_results_and_two_uploads_never_mix(own_data, small):
    page, folder = own_data
    small.records.to_csv(folder / "first.csv", index=False)
    (folder / "second.csv").write_text("disease,microbe\nAsthma,Dorea\nIBD,Rothia\n")  # too small for a summary
    for name in ("first.csv", "second.csv"):
        lab.upload(page, folder / name)
        expect(answer(page)).to_contain_text(f"Read {name}")
        lab.run_from(page, "uploaded.data")
    lab.run_from(page, "dataset =")

    folders = {}
    for path in (folder / "results").rglob("predictions.csv"):
        tables = {own.name: set(pd.read_csv(own)["dataset"]) for own in path.parent.glob("*.csv")}
        (owner,) = set().union(*tables.values())
        folders[owner] = "summary.csv" in tables
    assert folders == {"simulated": True, "first.csv": True, "second.csv": False}


def test_a_result_file_is_uploaded_asked_about_and_downloaded_with_its_verdicts(jupyter, simulated):
    page, folder, address = jupyter
    known = mda.signature(simulated.best_studied, data=simulated).query("direction == 'increase'")["microbe"][:2]
    table = pd.DataFrame({"feature": known, "metadata": "arm", "value": "B", "coef": [1, -1], "qval": 0.01})
    table.to_csv(folder / "maaslin.tsv", sep="\t", index=False)
    lab.run_all(page, address("15_your_results.ipynb"))
    lab.upload(page, folder / "maaslin.tsv")
    expect(answer(page)).to_contain_text("cannot tell who the patients are")
    page.get_by_label("patients' group").fill("B")
    page.get_by_label("patients' group").press("Enter")
    expect(answer(page)).to_contain_text("Of 2 hits")
    verdicts = pd.read_csv(lab.download(page, "maaslin-compared.csv")).set_index("microbe")["verdict"]
    assert list(verdicts[known]) == ["replicates", "contradicts"]


def test_a_slider_moves_and_a_saved_notebook_reopens_with_its_still_picture(jupyter):
    page, _, address = jupyter
    lab.run_all(page, address("05_local_models.ipynb"))
    still = page.get_by_text("here is its default state")
    page.locator(".noUi-handle").last.press("ArrowRight")
    expect(still).to_be_hidden()
    expect(answer(page)).to_contain_text("graph_weight=0.51")
    expect(answer(page)).to_contain_text("your settings")
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

    page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => null)")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.goto(address("05_local_models.ipynb"))
    page.wait_for_function(lab.IDLE)
    expect(page.get_by_text("model not found")).to_have_count(1)
    expect(page.get_by_text("model not found")).to_be_hidden()
    expect(still).to_be_visible()


def choose_disease(page, disease):
    box = page.get_by_label(re.compile("^disease( or microbe)?$"))
    box.fill(disease)
    box.press("Enter")
    expect(answer(page)).to_contain_text(disease)


def test_another_diseases_signature_is_found_and_downloaded(jupyter, simulated):
    page, _, address = jupyter
    disease = simulated.matrix.sum(axis=1).nlargest(2).index[1]
    lab.run_all(page, address("14_what_is_known.ipynb"))
    page.get_by_label("site", exact=True).select_option(index=0)
    choose_disease(page, disease)
    expected = mda.signature(disease, data=simulated)
    assert (
        pd.read_csv(lab.download(page, disease.replace(" ", "_") + "*.csv"))["microbe"].tolist()
        == expected["microbe"].tolist()
    )


def test_another_disease_is_forecast_and_downloaded(jupyter, simulated):
    page, _, address = jupyter
    disease = simulated.matrix.sum(axis=1).nlargest(2).index[1]
    lab.run_all(page, address("16_against_patients.ipynb"))
    choose_disease(page, disease)
    expected = mda.forecast(disease, rank="species", data=simulated)
    assert pd.read_csv(lab.download(page, "*-forecast.csv"))["effect"].tolist() == pytest.approx(
        list(expected["effect"])
    )
