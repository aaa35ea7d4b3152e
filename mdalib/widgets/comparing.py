"""The widget that sets a file of results against the literature."""

from pathlib import Path
from typing import Any

import ipywidgets as ipw
import pandas as pd

from mdalib import plots, text
from mdalib.evidence.associations import Associations
from mdalib.evidence.selection import Papers, Selection
from mdalib.names import taxa
from mdalib.signatures.comparison import FLIPPED, SHOWN_NOT_FOUND, compared, significance
from mdalib.signatures.verdicts import UNRESOLVED
from mdalib.sources.catalogue import parse_options
from mdalib.sources.files.effects.reader import ASSUMED
from mdalib.sources.measured import cohorts_for
from mdalib.sources.results import as_results
from mdalib.sources.results.reader import Source
from mdalib.tables.questions import OpenQuestions
from mdalib.widgets import markup
from mdalib.widgets.file_button import ChosenFile
from mdalib.widgets.panel import Panel, Progress, site_menu
from mdalib.widgets.question_menus import QuestionMenus

COLUMNS = ["microbe", "verdict", "strength", "up", "down", "generic", "drugs", "studies"]


def _typed(description: str, placeholder: str, value: str = "") -> ipw.Text:
    return ipw.Text(value, description=description, placeholder=placeholder, continuous_update=False)


class Compared(Panel):
    def __init__(self, data: Associations, results: Source, disease: str | None, site: str | None, without: str):
        super().__init__()
        self.data, self._example, self._file = data, results, ChosenFile()
        self._read: tuple[Any, pd.DataFrame] | None = None
        controls = {
            "disease": ipw.Combobox(disease or data.best_studied, options=list(data.diseases), continuous_update=False),
            "site": site_menu(data, site),
            "without": _typed("your own paper", "its PubMed id or DOI, to leave it out", without),
            "term": _typed("term", "such as diagnosis"),
            "cases": _typed("patients' group", "such as CD"),
            "positive": ipw.Dropdown(
                description="above 0 is raised in",
                options=[("as the file says", ""), ("patients", "cases"), ("controls", "controls")],
            ),
            "options": _typed("options", "such as threshold=0.1"),
            "answers": QuestionMenus(),
        }
        self.use(self._file.controls | controls)
        self.start()

    def changed(self, name: str) -> None:
        """What was said of one file's columns does not hold for the next. The user's own paper stays theirs."""
        if name in self._file.controls:
            self._file.take(name)
            self._read = None
            for setting in ("term", "cases", "positive", "options"):
                self.controls[setting].value = ""
        # The boxes and the menus answer the same questions, and the later one holds.
        if name in (*self._file.controls, "term", "cases", "positive"):
            self.controls["answers"].clear()
        if name == "answers" and {"cases", "controls", "positive"} & set(self.controls["answers"].value):
            self.controls["cases"].value = ""

    def _results(self, values: dict[str, Any]) -> pd.DataFrame:
        options = {name: values[name] for name in ("term", "cases", "positive") if values[name]}
        asked = self._file.checked(), options | parse_options(values["options"]) | values["answers"]
        if self._read is None or self._read[0] != asked:
            self._read = asked, as_results(asked[0] or self._example, **asked[1])
        return self._read[1]

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        try:
            results = self._results(values)
        except OpenQuestions as error:
            return self.controls["answers"].ask(error)
        self.controls["answers"].drop_unanswered()
        asked = self.data, values["disease"], values["site"]
        selection = Selection(*asked, without=values["without"], cohorts=cohorts_for(self.data))
        table, missed = compared(results, selection)
        name = text.file_name(Path(self._file.checked() or "results").stem, "compared")
        warnings = [note for note in table.notes if note in (ASSUMED, FLIPPED, selection.warning)]
        parts = [
            *(f"<p>{markup.words(warning, 'b')}</p>" for warning in warnings),
            markup.words(results.attrs.get("understood", "").removeprefix(ASSUMED)),
            markup.words(" ".join(note for note in table.notes if note not in warnings)),
            markup.downloads(table.assign(dataset=self.data.title), name),
        ]
        if drawn := min((table["verdict"] != UNRESOLVED).sum(), 30):
            height = max(1.5 + 0.2 * drawn, 2.6)
            parts.append(markup.picture(lambda ax: plots.against_literature(table, 30, ax), 9.4, height, name=name))
        if len(table):
            table["your name"] = table["given"].map(taxa.last_name)
            table["studies"] = table["studies"].mask(table["verdict"].str.startswith("genus"), table["genus_studies"])
            columns = ["your name", "effect", significance(table), *COLUMNS]
            parts.append(markup.table(table[[column for column in columns if column in table]].head(200)))
        if len(missed):
            parts += [markup.words("Well known, tested and not found", "h4"), markup.table(missed[SHOWN_NOT_FOUND])]
        return "".join(parts)


def comparison(
    data: Associations, results: Source, disease: str | None = None, site: str | None = None, without: Papers = None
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
    site : str, optional
        A group of body sites, such as "gut", or a specimen, such as "stool". By default it is the main site.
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
