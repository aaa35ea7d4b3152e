"""The discovery widget: a disease's candidates, and the evidence for one of them."""

from typing import Any

import ipywidgets as ipw
import pandas as pd

from mdalib import plots, text
from mdalib.errors import UserError
from mdalib.names.ranks import RANKS
from mdalib.scout.candidates import MEANING, Discovery
from mdalib.widgets import markup
from mdalib.widgets.panel import Panel, Progress, site_menu


class Candidates(Panel):
    def __init__(self, scout: Discovery, disease: str | None) -> None:
        super().__init__()
        self.scout, data = scout, scout.data
        ranks = [rank for rank in RANKS if (data.microbe_info["rank"] == rank).any()]
        self.use(
            {
                "disease": ipw.Combobox(
                    disease or data.best_studied, options=list(data.diseases), continuous_update=False
                ),
                "site": site_menu(data),
                "rank": ipw.Dropdown(options=[("any", ""), *zip(ranks, ranks, strict=True)]),
                "specific": ipw.Checkbox(False, description="specific to this disease"),
                "by": ipw.Dropdown(
                    description="rank by",
                    options=[("chance of a report", "probability"), ("change in patients", "forecast")],
                ),
                "restatements": ipw.Checkbox(False, description="with relatives of known taxa"),
                "candidate": ipw.Select(rows=5, description="click for evidence"),
            }
        )
        self.changed("disease")
        self.start()

    def _candidates(self, values: dict[str, Any]) -> pd.DataFrame:
        return self.scout.microbes(n=15, **{name: own for name, own in values.items() if name != "candidate"})

    def changed(self, name: str) -> None:
        if name != "candidate":
            try:
                found = self._candidates(self._values())
                shown = found["probability"].map("{:.0%}".format)
                if self.controls["by"].value == "forecast":
                    shown = found["effect"].map("{:+.2f}".format)
                options = [(f"{value}  {name}", name) for value, name in zip(shown, found["microbe"], strict=True)]
            except UserError:  # `answer` meets it again, and shows it
                options = []
            self.controls["candidate"].options = options
            self.controls["candidate"].value = options[0][1] if options else None

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        table, microbe = self._candidates(values), values["candidate"]
        choice, name = self.scout.data.ask(values["disease"]), self.scout.data.title
        disease = choice.name
        if microbe is None:
            return markup.words("No candidate is left with these filters.")
        evidence = self.scout.evidence(disease, microbe, 8)
        reasons = self.scout.explain(disease, microbe, values["site"])[["factor", "facts"]]
        picture = markup.picture(lambda ax: plots.candidate_network(disease, microbe, evidence, ax), 5.6, 2.6)
        return "".join(
            [
                markup.words(" ".join(note for note in table.notes if note != MEANING)),
                markup.words(f"Candidates for {disease}, from {name}", "h4"),
                markup.table(table.drop(columns=["place", "reasons", "disease", "formerly"])),
                markup.words(MEANING, "small"),
                markup.download(
                    table.assign(dataset=name),
                    f"{text.file_name(disease, values['site'], values['rank'], 'candidates')}.csv",
                ),
                markup.words(f"Why might {microbe} be reported?", "h4"),
                markup.beside(markup.table(reasons), picture),
                markup.table(evidence.drop(columns=["year", "link", "formerly"])),
            ]
        )


def discovery(scout: Discovery, disease: str | None = None) -> Panel:
    """Search a disease, filter by site and rank, click a candidate for its evidence, and download the table.

    Parameters
    ----------
    scout : Discovery
        From `mda.discover`.
    disease : str, optional
        A name, synonym, abbreviation or MeSH identifier.

    Returns
    -------
    Panel
        A widget, which shows when it ends a cell.

    Examples
    --------
    >>> panel = mda.widgets.discovery(mda.discover("hmdad"), "Asthma")
    """
    return Candidates(scout, disease)
