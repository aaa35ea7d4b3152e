"""Small widgets for looking around: the data, its similarities, and a method's top list."""

from functools import cache
from typing import Any

import ipywidgets as ipw

from mdalib import plots
from mdalib.evidence.associations import Associations
from mdalib.methods import registry
from mdalib.similarity import similarity_matrix, terms
from mdalib.widgets import markup
from mdalib.widgets.panel import Panel, Progress


def disease_menu(data: Associations, disease: str | None = None) -> ipw.Dropdown:
    """A menu that opens at the given disease, or the best-studied one."""
    return ipw.Dropdown(options=list(data.diseases), value=data.find_disease(disease) if disease else data.best_studied)


def recipe_box(recipe: str, side: str) -> ipw.Combobox:
    """A box for any recipe, which suggests the usual ones."""
    words = terms()
    measures = list(words.index[(words["kind"] == "measure") & words["sides"].str.contains(side)])
    extra = "symptom" if side == "disease" else "functional"
    usual = [*measures, "logistic(gip)", "knn(gip, k=5)", f"mean(gip, {extra})", f"snf(gip, {extra})"]
    return ipw.Combobox(recipe, options=usual, continuous_update=False)


class DataBrowser(Panel):
    def __init__(self, data: Associations, disease: str | None) -> None:
        super().__init__()
        self.data = data
        self.use({"disease": disease_menu(data, disease)})
        self.start()

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        own = self.data.subset(self.data.rows == self.data.diseases.get_loc(values["disease"]))
        votes = own.votes().drop(columns=["disease", "dataset"], errors="ignore")
        support = votes.assign(papers=votes["up"] + votes["down"], others=votes["unnamed_up"] + votes["unnamed_down"])
        shown = votes.loc[support.nlargest(10, ["papers", "others"]).index]
        shown = shown[[name for name in shown if not name.startswith("unnamed") or shown[name].any()]]
        picture = markup.picture(lambda ax: plots.network(self.data, values["disease"], ax=ax), 6.2, 4)
        listing = markup.words(f"{len(own):,} records. The microbes with the most papers up or down:")
        download = markup.download(own.full_records.assign(dataset=self.data.title), "records.csv")
        return markup.beside(picture, listing + markup.table(shown) + download)


class SimilarityBrowser(Panel):
    def __init__(self, data: Associations) -> None:
        super().__init__()
        self.data = data
        self.use(
            {"side": ipw.Dropdown(options=["disease", "microbe"]), "recipe": recipe_box("logistic(gip)", "disease")}
        )
        self.start()

    def changed(self, name: str) -> None:
        if name == "side":
            self.use(self.controls | {"recipe": recipe_box("gip", self.controls["side"].value)})

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        table = similarity_matrix(self.data, values["recipe"], values["side"], fill=False)

        def draw(left: Any, right: Any) -> None:
            plots.similarity(table, f"{values['recipe']} on {self.data.title}", names=True, ax=left)
            plots.distributions({values["recipe"]: table}, ax=right)

        code = f"mda.similarity_matrix(data, {values['recipe']!r}, {values['side']!r}, fill=False)"
        return markup.picture(draw, 10, 4.4, 2) + markup.words(code, "pre")


class TopList(Panel):
    def __init__(self, data: Associations, method: str, disease: str | None) -> None:
        super().__init__()
        self.fit = cache(lambda name: registry.method(name).fit(data))
        names = ipw.Dropdown(options=list(registry.methods().index), value=registry.method(method).name)
        length = ipw.IntSlider(10, 5, 50, continuous_update=False)
        self.use({"method": names, "disease": disease_menu(data, disease), "length": length})
        self.start()

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        fitted = self.fit(values["method"])
        top = fitted.top(values["disease"], values["length"]).assign(dataset=fitted.data.title)
        return markup.table(top) + markup.download(top, "predictions.csv")


def data_browser(data: Associations, disease: str | None = None) -> Panel:
    """A disease's votes, its records to download, and its corner of the network.

    Parameters
    ----------
    data : Associations
        The table of associations.
    disease : str, optional
        A name, synonym, abbreviation or MeSH identifier.

    Returns
    -------
    Panel
        A widget, which shows when it ends a cell.

    Examples
    --------
    >>> panel = mda.widgets.data_browser(mda.load("hmdad"), "Asthma")
    """
    return DataBrowser(data, disease)


def similarity_browser(data: Associations) -> Panel:
    """Any recipe, as a heat map and a distribution.

    Parameters
    ----------
    data : Associations
        The table of associations.

    Returns
    -------
    Panel
        A widget, which shows when it ends a cell.

    Examples
    --------
    >>> panel = mda.widgets.similarity_browser(mda.load("hmdad"))
    """
    return SimilarityBrowser(data)


def top_list(data: Associations, method: str = "Scout", disease: str | None = None) -> Panel:
    """Any method's best candidates for a disease.

    Parameters
    ----------
    data : Associations
        The table of associations.
    method : str, default "Scout"
        A method, or its name from `mda.methods()`.
    disease : str, optional
        A name, synonym, abbreviation or MeSH identifier.

    Returns
    -------
    Panel
        A widget, which shows when it ends a cell.

    Examples
    --------
    >>> panel = mda.widgets.top_list(mda.load("hmdad"), "KATZHMDA", "Asthma")
    """
    return TopList(data, method, disease)
