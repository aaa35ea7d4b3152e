import os
import shutil

import lab
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from mdalib.batch import notebooks


def test_run_all_upload_download_and_move_a_slider_in_jupyterlab(tmp_path, small):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    for path in notebooks.find(["05", "12"]):
        source = path.read_text(encoding="utf-8").replace("dataset = None", "dataset = 'simulated'")
        (tmp_path / path.name).write_text(source.replace('effort = \\"normal', 'effort = \\"quick'), encoding="utf-8")
    renamed = small.records.replace({small.diseases[0]: "<b>x</b> $a_1$"})
    renamed.to_csv(tmp_path / "mine.csv", sep=";", index=False)

    with lab.server(tmp_path, dict(os.environ)) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=lab.QUIET).new_page()
        page.set_default_timeout(180_000)
        page.on("dialog", lambda dialog: dialog.accept())
        expect.set_options(timeout=180_000)
        answer = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .widget-html .mdalib")

        lab.run_all(page, address("12_your_own_data.ipynb"))
        lab.upload(page, tmp_path / "mine.csv")
        expect(answer).to_contain_text("mine.csv: 12 diseases x 40 microbes")
        expect(answer).to_contain_text("<b>x</b> $a_1$")
        assert set(pd.read_csv(lab.download(page, "predictions.csv"))["disease"]) == set(renamed["disease"])

        lab.run_all(page, address("05_local_models.ipynb"))
        page.locator(".noUi-handle").last.press("ArrowRight")
        expect(answer).to_contain_text("disease_weight=0.51")
        expect(answer).to_contain_text("your settings")
        assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
