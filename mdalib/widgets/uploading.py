"""From an uploaded file to what was read, a comparison of methods, and predictions to download."""

from contextlib import suppress
from itertools import islice
from typing import Any

import ipywidgets as ipw
import pandas as pd

from mdalib.errors import UserError
from mdalib.evaluation import protocols
from mdalib.evaluation.runner import evaluate
from mdalib.evidence.associations import Associations
from mdalib.scout.candidates import discover
from mdalib.sources.catalogue import parse_options
from mdalib.sources.files import read
from mdalib.sources.files.reader import one_sheet
from mdalib.sources.files.roles import NAMES, Options
from mdalib.sources.vocabulary import unmatched
from mdalib.tables import files
from mdalib.tables.questions import OpenQuestions
from mdalib.widgets import markup
from mdalib.widgets.file_button import ChosenFile
from mdalib.widgets.panel import Panel, Progress
from mdalib.widgets.question_menus import QuestionMenus

METHODS = ("Scout", "RP3", "BRWMDA", "KATZHMDA", "Popularity", "DiseaseDegree")
COLUMN_MENUS = (*NAMES, "direction")
MENUS = ("sheet", *COLUMN_MENUS, "rows")
AUTOMATIC = ("automatic", "")


class Upload(Panel):
    """`data` is the table on screen: the last one uploaded, or until then the one given."""

    def __init__(self, data: Associations, seed: int) -> None:
        super().__init__()
        self._data: Associations | None = data
        self._seed, self._preview = seed, ""
        self._file = ChosenFile()
        controls = {
            **self._file.controls,
            "sheet": ipw.Dropdown(options=[AUTOMATIC]),
            **{role: ipw.Dropdown(options=[AUTOMATIC], description=f"{role} column") for role in COLUMN_MENUS},
            "rows": ipw.Dropdown(
                description="a matrix's rows", options=[AUTOMATIC, *((f"{side}s",) * 2 for side in NAMES)]
            ),
            "options": ipw.Text(placeholder="such as threshold=0.1", continuous_update=False),
            "answers": QuestionMenus(),
        }
        self.use(controls)
        self.start()

    @property
    def data(self) -> Associations:
        self.wait()
        if self._data is None:
            raise UserError("The uploaded file could not be read; see the message under the upload button.")
        return self._data

    def changed(self, name: str) -> None:
        """A new file starts from no choices, and a new sheet from no columns."""
        if name in ("file", "path"):
            self._file.take(name)
            for setting in (*MENUS, "options"):
                self.controls[setting].value = ""
        if name in ("file", "path", "sheet"):
            self.controls["answers"].clear()
            self._fill_menus(keep_sheets=name == "sheet")

    def _fill_menus(self, keep_sheets: bool) -> None:
        titles, rows, chosen = [], [], self.controls["sheet"].value
        with suppress(UserError):  # `answer` meets it again, and shows it
            sheets = files.sheets(self._file.path or "", chosen or None)
            titles, sheet = [title for title in sheets if title], next(iter(sheets.values()))
            with suppress(UserError):
                sheet = sheet if chosen else sheets[one_sheet(sheets, Options(), "")]
            rows = [[cell[:40] for cell in row[:12]] for row in islice(sheet.head, 7)]
            header = max(sheet.head[:10], key=lambda row: sum(map(bool, row)))
        if not keep_sheets:
            self.controls["sheet"].options = [AUTOMATIC, *zip(titles, titles, strict=True)]
            self.controls["sheet"].value = ""
        columns = [(title, title) for title in dict.fromkeys(header[:200]) if title] if rows else []
        for role in COLUMN_MENUS:
            self.controls[role].options = [AUTOMATIC, *columns, *([] if role in NAMES else [("none", "none")])]
            self.controls[role].value = ""
        first_rows = pd.DataFrame(rows).rename(columns=lambda place: f"column {place + 1}")
        self._preview = (
            markup.words(f"The first rows of {sheet.label}", "h4") + markup.table(first_rows) if rows else ""
        )

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        if self._file.path:
            self._data = None
            try:
                chosen = {setting: values[setting] for setting in MENUS if values[setting]}
                options = chosen | parse_options(values["options"]) | values["answers"]
                self._data = read(self._file.checked() or "", **options)
                self.controls["answers"].drop_unanswered()
            except OpenQuestions as error:
                return self.controls["answers"].ask(error) + self._preview
            except UserError as error:
                return markup.words(error, "b") + self._preview
        if (data := self._data) is None:
            return ""
        names = unmatched(data)
        predictions = discover(data, seed=self._seed).every_disease().assign(dataset=data.title)
        told = markup.words(data, "h4") + markup.words(data.understood) + self._preview
        if len(names):
            told += markup.words(f"{len(names)} names are not in MeSH or NCBI Taxonomy, and stay as they are:")
            told += markup.table(names.sort_values("suggestion", kind="stable").head(8))
        shown = predictions.nlargest(8, "probability")[["disease", "microbe", "probability", "direction", "reasons"]]
        forecast = markup.words("The likeliest new pairs", "h4") + markup.table(shown)
        return told + self._comparison(data, progress) + forecast + markup.download(predictions, "predictions.csv")

    def _comparison(self, data: Associations, progress: Progress) -> str:
        protocol = protocols.most_realistic(data)
        try:
            board = evaluate(METHODS, data, protocol, seed=self._seed, repeats=1, progress=progress).leaderboard()
        except UserError as error:
            return markup.words(f"The methods cannot be compared: {error}")
        return markup.words(f"Methods, under the protocol {protocol}", "h4") + markup.table(board)


def upload(data: Associations, seed: int = 0) -> Upload:
    """Upload a table, and choose its sheet and columns over a preview. Until then it shows `data`.

    Parameters
    ----------
    data : Associations
        The table of associations.
    seed : int, default 0
        For the random choices, so that they can be repeated.

    Returns
    -------
    Upload
        A widget, which shows when it ends a cell.

    Examples
    --------
    >>> panel = mda.widgets.upload(mda.simulate(12, 40, 90))
    """
    return Upload(data, seed)
