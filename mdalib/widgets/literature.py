"""Two widgets for what is known: a disease's signature, and a result file against it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import ipywidgets as ipw
import pandas as pd

from mdalib import plots
from mdalib.errors import UserError
from mdalib.evidence.associations import Associations
from mdalib.evidence.literature import Filters, Papers
from mdalib.names import sites
from mdalib.names.ranks import RANKS
from mdalib.signatures import replication
from mdalib.signatures.comparison import FLIPPED, UNRESOLVED, compared
from mdalib.signatures.known import signature
from mdalib.sources.catalogue import parse_options
from mdalib.sources.results import as_results
from mdalib.sources.results.reader import Source
from mdalib.widgets import markup
from mdalib.widgets.file_button import ChosenFile
from mdalib.widgets.panel import Panel, Progress

SHOWN = 20


def _menu(choices: list[str], value: str | None = None) -> ipw.Dropdown:
    return ipw.Dropdown(
        options=[("any", ""), *((own, own) for own in choices)], value=value if value in choices else ""
    )


def _typed(description: str, placeholder: str, value: str = "") -> ipw.Text:
    return ipw.Text(value, description=description, placeholder=placeholder, continuous_update=False)


def _disease_and_site(data: Associations, disease: str | None, site: str | None) -> dict[str, ipw.Widget]:
    groups = sites.present(data.field("site"))
    return {
        "disease": ipw.Combobox(disease or data.best_studied, options=list(data.diseases), continuous_update=False),
        "site": _menu(groups, site and sites.group(site)),
    }


class Known(Panel):
    def __init__(self, data: Associations, disease: str | None, site: str | None, rank: str | None) -> None:
        super().__init__()
        self.data = data
        controls = {
            "rank": _menu([own for own in RANKS if (data.microbe_info["rank"] == own).any()], rank),
            "assay": _menu(sorted(set(data.field("assay")) - {None})),
            "since": ipw.BoundedIntText(0, max=9999, description="from the year"),
            "min_cases": ipw.BoundedIntText(0, max=10**6, description="fewest patients"),
        }
        self.use(_disease_and_site(data, disease, site) | controls)
        self.start()

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        asked = {name: value for name, value in values.items() if value or name == "disease"}
        table, told = signature(**asked, data=self.data), ""
        with suppress(UserError):  # too few papers to say
            told = replication.in_words(replication.agreement(**asked, data=self.data))
        top = table.head(SHOWN)
        return "".join(
            [
                markup.words(f"{table.attrs['told']} {told}"),
                markup.picture(lambda ax: plots.votes(top, SHOWN, ax), 7.2, 1.3 + 0.2 * len(top)),
                markup.download(table.assign(dataset=self.data.title), "signature.csv"),
                markup.table(top[[*top.loc[:, "microbe":"participants"], "cohorts", "pooled", "i2", "studies"]]),
            ]
        )


class Compared(Panel):
    def __init__(self, data: Associations, results: Source, disease: str | None, site: str | None, without: str):
        super().__init__()
        self.data, self._example, self._file = data, results, ChosenFile()
        self._read: tuple[Any, pd.DataFrame] | None = None
        controls = {
            "without": _typed("your own paper", "its PubMed id, to leave it out", without),
            "term": _typed("term", "if asked, such as diagnosis"),
            "cases": _typed("patients' group", "if asked, such as CD"),
            "positive": ipw.Dropdown(
                description="above 0 is raised in",
                options=[("as the file says", ""), ("patients", "cases"), ("controls", "controls")],
            ),
            "options": _typed("options", "if asked, such as threshold=0.1"),
        }
        self.use(self._file.controls | _disease_and_site(data, disease, site) | controls)
        self.start()

    def changed(self, name: str) -> None:
        """What was said of one file does not hold for the next."""
        if name in self._file.controls:
            self._file.take(name)
            self._read = None
            for setting in ("without", "term", "cases", "positive", "options"):
                self.controls[setting].value = ""

    def _results(self, values: dict[str, Any]) -> pd.DataFrame:
        options = {name: values[name] for name in ("term", "cases", "positive") if values[name]}
        asked = self._file.checked(), options | parse_options(values["options"])
        if self._read is None or self._read[0] != asked:
            self._read = asked, as_results(asked[0] or self._example, **asked[1])
        return self._read[1]

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        results = self._results(values)
        table, missed = compared(results, values["disease"], self.data, Filters(values["site"]), values["without"])
        name = Path(self._file.checked() or "results").stem
        parts = [markup.words(results.attrs.get("understood", "")), markup.words(table.attrs["told"])]
        if table.attrs["flipped"]:
            parts.insert(0, markup.words(FLIPPED, "b"))
        if drawn := min((table["verdict"] != UNRESOLVED).sum(), 30):
            parts.append(markup.picture(lambda ax: plots.against_literature(table, 30, ax), 8.6, 1.5 + 0.2 * drawn))
        columns = ["microbe", "match", "direction", "verdict", "up", "down", "generic", "genus_verdict", "studies"]
        parts += [
            markup.download(table.assign(dataset=self.data.title), f"{name}-compared.csv"),
            markup.table(table.reindex(columns=columns).dropna(axis=1, how="all").head(200)),
        ]
        if len(missed):
            parts += [markup.words("Well known, tested and not found", "h4"), markup.table(missed.iloc[:, :-1])]
        return "".join(parts)


def known(
    data: Associations, disease: str | None = None, site: str | None = "gut", rank: str | None = "genus"
) -> Panel:
    """Search a disease, filter its papers, and download its signature.

    Parameters
    ----------
    data : Associations
        The table of associations.
    disease : str, optional
        A name, synonym, abbreviation or MeSH identifier.
    site : str, default "gut"
        A group of body sites, such as "gut" or "mouth".
    rank : str, default "genus"
        A taxonomic rank, such as "genus".

    Returns
    -------
    Panel
        A widget, which shows when it ends a cell.

    Examples
    --------
    >>> panel = mda.widgets.known(mda.load("combined"), "colorectal cancer")
    """
    return Known(data, disease, site, rank)


def comparison(
    data: Associations, results: Source, disease: str | None = None, site: str | None = "gut", without: Papers = None
) -> Panel:
    """Upload a differential-abundance table, and download it with its verdicts. Until then it shows `results`.

    Parameters
    ----------
    data : Associations
        The table of associations.
    results : str or Path or DataFrame
        The table or file to show at first.
    disease : str, optional
        A name, synonym, abbreviation or MeSH identifier.
    site : str, default "gut"
        A group of body sites, such as "gut" or "mouth".
    without : list of int or str, optional
        PubMed ids of papers to leave out, such as your own.

    Returns
    -------
    Panel
        A widget, which shows when it ends a cell.

    Examples
    --------
    >>> mine = pd.DataFrame({"taxon": ["Fusobacterium"], "log2FC": [2.1], "q": [0.001]})
    >>> panel = mda.widgets.comparison(mda.load("combined"), mine, "colorectal cancer")
    """
    listed = without if isinstance(without, list | tuple) else [without or ""]
    return Compared(data, results, disease, site, ", ".join(map(str, listed)))
