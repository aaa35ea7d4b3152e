"""The forecast widget: what a new study of any disease should find."""

from typing import Any

import ipywidgets as ipw

from mdalib import plots, text
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import COMMON, MEASURED_RANKS, Cohorts
from mdalib.scout.forecasting import answers
from mdalib.widgets import markup
from mdalib.widgets.panel import Panel, Progress, site_menu

SHOWN = 20


class Forecast(Panel):
    def __init__(
        self, data: Associations, cohorts: Cohorts | None, disease: str | None, site: str | None, rank: str
    ) -> None:
        super().__init__()
        self.data, self.cohorts = data, cohorts
        self.use(
            {
                "disease": ipw.Combobox(
                    disease or data.best_studied, options=list(data.diseases), continuous_update=False
                ),
                "site": site_menu(data, site, pooled=False),
                "rank": ipw.Dropdown(options=list(dict.fromkeys([*MEASURED_RANKS, rank])), value=rank),
                "order": ipw.Dropdown(options=[("surest direction", False), ("most its own", True)]),
                "common": ipw.Checkbox(False, description="common taxa only"),
            }
        )
        self.start()

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        asked = values["disease"], values["site"], values["rank"]
        table = answers.forecast(*asked, data=self.data, cohorts=self.cohorts)
        if values["common"] and table["prevalence"].notna().any():
            table = table[table["prevalence"] >= COMMON]
        if values["order"]:
            table = table.sort_values("own", key=abs, ascending=False, kind="stable")
        top, name = table.head(SHOWN), text.file_name(*table.loc[:, ["disease", "site", "rank"]].iloc[0], "forecast")
        return "".join(
            [
                markup.words(" ".join(table.notes)),
                markup.picture(lambda ax: plots.forecast(table, SHOWN, ax), 8.6, 1.4 + 0.2 * len(top), name=name),
                markup.downloads(table.assign(dataset=self.data.title), name),
                markup.table(top.loc[:, "microbe":"studies"].drop(columns="basis")),
                markup.words(answers.MEANING, "small"),
            ]
        )


def forecast(
    data: Associations,
    disease: str | None = None,
    site: str | None = None,
    rank: str = "genus",
    cohorts: Cohorts | None = None,
) -> Panel:
    """Type any disease, and download the changes that a new study of it should find.

    Parameters
    ----------
    data : Associations
        The table of associations.
    disease : str, optional
        A name, synonym, abbreviation or MeSH identifier.
    site : str, optional
        A group of body sites, such as "gut", or a specimen, such as "stool". By default it is the main site.
    rank : str, default "genus"
        A taxonomic rank, such as "genus".
    cohorts : Cohorts, optional
        Cohorts in place of the public ones; `mda.cohorts() + mda.read_cohort(...)` adds yours.

    Returns
    -------
    Panel
        A widget, which shows when it ends a cell.

    Examples
    --------
    >>> panel = mda.widgets.forecast(mda.load("combined"), "colorectal cancer")
    """
    return Forecast(data, cohorts, disease, site, rank)
