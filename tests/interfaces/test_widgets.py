import html
import re
import threading
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest
from panels import choose, downloaded, set_to

import mdalib as mda

ODD = ["=1+1", "<b>x</b>", "$x_1", r"$\nope{$"]


def test_the_tuner_prints_code_that_repeats_the_screen(small):
    panel = mda.widgets.tuner(small, ["KATZHMDA", "LRLSHMDA"])
    page = set_to(panel, method="LRLSHMDA", smoothing=10**0.45, microbe_similarity="cosine")
    assert "beta" not in panel.controls and "your settings" in page and "Popularity" in page
    displayed = []
    space = {"mda": mda, "data": small, "display": lambda *tables: displayed.extend(tables)}
    exec(html.unescape(re.search("<pre>(.*)</pre>", page, re.DOTALL)[1]), space)
    assert space["model"].changes == {"microbe_similarity": "cosine", "smoothing": 2.82}
    assert f"<td>{displayed[0]['global_auc'].iloc[0]:.3g}</td>" in page
    assert "did you mean" in set_to(panel, microbe_similarity="cosin")


def test_the_tuner_shows_another_disease_without_a_fit(small, monkeypatch):
    panel = mda.widgets.tuner(small, ["KATZHMDA"])
    set_to(panel, length=4)
    disease = small.diseases[0]
    best = mda.method("KATZHMDA", length=4).fit(small).top(disease, 1)["microbe"].iloc[0]
    assert disease != panel.controls["disease"].value
    monkeypatch.setattr("mdalib.integrity.is_intact", lambda: True)  # or the next line would switch the cache off
    monkeypatch.delattr(mda.Method, "run")
    listing = set_to(panel, disease=disease).split(f"Top candidates for {disease}")[1]
    assert re.search("<td>(.*?)</td>", listing)[1] == best


def test_a_slow_method_first_shows_a_labelled_estimate_from_some_folds(small, monkeypatch):
    monkeypatch.setattr("mdalib.widgets.tuning.SLOW_SECONDS", 0)
    monkeypatch.setattr("mdalib.widgets.tuning.ESTIMATE_SECONDS", 1e9)
    panel, pages = mda.widgets.tuner(small, ["KATZHMDA"]), []
    panel.output.observe(lambda change: pages.append(change["new"]), "value")
    final = set_to(panel, beta=0.1)
    half, tuned = small.n_pairs // 2, mda.method("KATZHMDA", beta=0.1)
    estimate = next(page for page in pages if f"Estimate from {half} of {small.n_pairs} folds" in page)
    pairs = mda.evaluate(tuned, small).pairs("KATZHMDA")
    drawn = pairs.iloc[np.random.default_rng(0).permutation(small.n_pairs)[:half]]
    expected = (1 - (drawn["above"] + drawn["tied"] / 2) / drawn["candidates"]).mean()
    assert re.search(r"your settings</td>\s*<td>(.*?)</td>", estimate)[1] == f"{round(expected, 2):g}"
    assert "Estimate" not in final and "<img" in final


def test_every_method_has_working_controls():
    panel = mda.widgets.tuner(mda.toy(), [name for name in mda.published() if name != "ABHMDA"])
    for name in panel.methods:
        assert f"mda.method(&#x27;{name}&#x27;)" in set_to(panel, method=name)


def test_a_slow_answer_neither_blocks_nor_shows_once_it_is_stale():
    gate, started, pages = threading.Event(), threading.Event(), []

    @dataclass(frozen=True)
    class Gated(mda.Method, listed=False):
        level: int = mda.parameter(1, between=(1, 9))

        def score(self, network):
            if self.level == 2:
                started.set()
                gate.wait(30)
            return network.diseases @ network.known

    panel = mda.widgets.tuner(mda.toy(), [Gated])
    panel.output.observe(lambda change: pages.append(change["new"]), "value")
    panel.controls["level"].value = 2
    assert started.wait(30) and "Working" in panel.output.value and "<table" not in panel.output.value
    panel.controls["level"].value = 3
    gate.set()
    panel.wait()
    assert "level=3" in pages[-1] and not any("level=2" in page for page in pages)


def test_odd_names_stay_text_in_every_widget_and_plot(small):
    names = dict(zip(small.diseases, ODD, strict=False)) | dict(zip(small.microbes, ODD, strict=False))
    data = mda.read(small.records.replace(names), name="<b>x</b>$^$")
    panels = [mda.widgets.discovery(mda.discover(data)), mda.widgets.data_browser(data)]
    panels += [mda.widgets.top_list(data), mda.widgets.tuner(data, ["RP3"])]
    mine = pd.DataFrame({"taxon": ODD, "log2FC": 1.0, "q": 0.01})
    panels += [mda.widgets.known(data, None, None, None), mda.widgets.comparison(data, mine, site=None)]
    pages = [set_to(panel, disease=disease) for panel in panels for disease in ODD]
    pages += [
        mda.widgets.upload(data).output.value,
        mda.widgets.similarity_browser(data).output.value,
        data._repr_html_(),
    ]
    for page in pages:
        assert "<b>x</b>" not in page and "Error" not in re.sub('base64,[^"]+', "", page) and "mathjax_ignore" in page
    assert set(downloaded(pages[0])["disease"]) == {"'=1+1"}
    assert r"\$x_1" in [text.get_text() for text in mda.plots.network(data, "$x_1").texts]


def test_an_upload_is_read_compared_and_predicted(small, simulated):
    def file(content):
        return [
            {
                "name": "mine.csv",
                "type": "",
                "size": 1,
                "content": memoryview(content.encode()),
                "last_modified": datetime.now(UTC),
            }
        ]

    panel = mda.widgets.upload(simulated)
    page = set_to(panel, file=file(small.records.to_csv(index=False)))
    assert panel.data == small and "Popularity" in page and set(downloaded(page)["disease"]) == set(small.diseases)
    assert "choose in the menus" in set_to(panel, file=file(",a,b\nc,1,0\nd,0,1\n"))
    with pytest.raises(mda.UserError, match="could not be read"):
        panel.data  # noqa: B018
    assert "2 diseases x 2 microbes" in choose(panel, "The rows are diseases")
    assert "choose in the menus" in set_to(panel, file=file(",e,f\ng,1,0\nh,0,1\n"))  # an option is for one file
    assert "2 diseases x 2 microbes" in set_to(panel, options="rows='diseases', name='x'")
    assert "past the limit" in set_to(panel, file=[{"name": "big.csv", "size": 10**9, "content": None}])


def test_each_published_method_has_its_own_colour():
    assert len({mda.plots.colour(name) for name in [*mda.published(), "Scout", "Popularity"]}) == 31


def test_the_forecast_and_the_candidates_ranked_by_it(simulated):
    disease = mda.cohorts(simulated).table["disease"].iloc[-1]
    page = set_to(mda.widgets.forecast(simulated), disease=disease, rank="species")
    expected = mda.forecast(disease, rank="species", data=simulated)
    assert downloaded(page)["effect"].tolist() == pytest.approx(expected["effect"].tolist())
    page = set_to(mda.widgets.discovery(mda.discover(simulated), disease), by="forecast")
    assert downloaded(page)["microbe"].equals(mda.predict(disease, simulated, n=15, by="forecast")["microbe"])
