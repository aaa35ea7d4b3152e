"""From an uploaded file to what was read, a comparison of methods, and predictions to download."""

import tempfile
from pathlib import Path
from typing import Any

import ipywidgets as ipw

from mdalib.errors import UserError
from mdalib.evaluation import protocols
from mdalib.evaluation.runner import evaluate
from mdalib.evidence.associations import Associations
from mdalib.scout.candidates import discover
from mdalib.sources.catalogue import dataset
from mdalib.sources.vocabulary import unmatched
from mdalib.widgets import markup
from mdalib.widgets.panel import Panel, Progress

METHODS = ("Scout", "RP3", "BRWMDA", "KATZHMDA", "Popularity", "DiseaseDegree")


class Upload(Panel):
    """`data` is the table on screen: the last one uploaded, or until then the one given."""

    def __init__(self, data: Associations, seed: int) -> None:
        super().__init__()
        self._data: Associations | None = data
        self._seed = seed
        options = ipw.Text(placeholder="if asked, such as rows=diseases", continuous_update=False)
        self.use({"file": ipw.FileUpload(description="Upload a table"), "options": options})
        self.start()

    @property
    def data(self) -> Associations:
        self.wait()
        if self._data is None:
            raise UserError("The uploaded file could not be read; see the message under the upload button.")
        return self._data

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        for file in values["file"]:
            self._data = None
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, Path(file["name"]).name.replace(":", "_"))
                path.write_bytes(file["content"])
                self._data = dataset("::".join([str(path), *filter(None, values["options"].split("::"))]))
        if (data := self._data) is None:
            return ""
        names = unmatched(data)
        predictions = discover(data, seed=self._seed).every_disease().assign(dataset=data.title)
        read = markup.words(data, "h4") + markup.table(data.summary())
        if len(names):
            read += markup.words(f"{len(names)} names are not in MeSH or NCBI Taxonomy, and stay as they are:")
            read += markup.table(names.sort_values("suggestion", kind="stable").head(8))
        shown = predictions.nlargest(8, "probability")[["disease", "microbe", "probability", "direction", "reasons"]]
        forecast = markup.words("The likeliest new pairs", "h4") + markup.table(shown)
        return read + self._comparison(data, progress) + forecast + markup.download(predictions, "predictions.csv")

    def _comparison(self, data: Associations, progress: Progress) -> str:
        protocol = protocols.most_realistic(data)
        try:
            board = evaluate(METHODS, data, protocol, seed=self._seed, repeats=1, progress=progress).leaderboard()
        except UserError as error:
            return markup.words(f"The methods cannot be compared: {error}")
        return markup.words(f"Methods, under the protocol {protocol}", "h4") + markup.table(board)


def upload(data: Associations, seed: int = 0) -> Upload:
    """Upload a table. Until one is, it shows `data`."""
    return Upload(data, seed)
